// Running one test as a DOMjudge server says.

#ifndef JUIZ_SERVICES_WORKERS_DOMJUDGE_TEST_RUN_H_
#define JUIZ_SERVICES_WORKERS_DOMJUDGE_TEST_RUN_H_

#include <filesystem>
#include <string>

#include "services/judge/command_runner.h"
#include "services/workers/domjudge/downloads.h"

namespace juiz::domjudge {

// What a test is run with.
struct TestSetup {
  const CommandRunner& runner;
  // What the compile script left.
  const CacheEntry& program;
  const BuiltScript& run;
  // It is not used if the problem is interactive.
  const Program& compare;
  const TestFiles& files;
  const Settings& settings;
};

// How a test ended, in its last pass.
struct TestReport {
  // DOMjudge's word for the verdict.
  std::string result;
  absl::Duration cpu_time;
  // For an interactive test, this is the transcript.
  Content output;
  Content errors;
  std::string judge_message;
  std::string team_message;
  std::string system_message;
  std::string metadata;
  std::string compare_metadata;
};

// It needs a slot.
absl::StatusOr<TestReport> RunTest(const Task& task, const TestSetup& setup,
                                   const Cancellation& cancellation);

// The limits of a script's run. Both of its outputs go to one place.
Invocation ScriptInvocation(const Script& script);

// A run's figures, as the lines that the server's pages read.
std::string MetadataOf(const Outcome& outcome);

}  // namespace juiz::domjudge

#endif  // JUIZ_SERVICES_WORKERS_DOMJUDGE_TEST_RUN_H_
