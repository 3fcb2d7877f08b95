// One run of a program, a solution or jury code, with its arguments and files.

#ifndef JUIZ_SERVICES_RUNNER_PROGRAM_INVOCATION_H_
#define JUIZ_SERVICES_RUNNER_PROGRAM_INVOCATION_H_

#include <csignal>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/runner/program/program.h"

namespace juiz {

// Bytes that a program is given.
struct Given {
  // Borrowed. Null means none.
  const Content* content = nullptr;
  // A file that a person saved is read as TextReader reads it; a program's output is not.
  bool verbatim = false;
};

struct Invocation {
  Limits limits;
  Words arguments;
  Given input;
  // By their names in the working folder.
  std::map<std::string, Given> files;
  // The files to bring back.
  Words collect;
  // If set, the file that is its output. What it prints on standard output is then dropped.
  std::string output_file;
  // For Invoke alone: standard error goes wherever standard output does.
  bool errors_to_output = false;
  // In place of the usual limits.
  std::optional<absl::Duration> wall_time;
  std::optional<int> processes;
};

struct Finished {
  // Or by itself, which looks the same. The host may have been short of memory.
  bool killed_from_outside() const { return signal == SIGKILL; }

  // As Program::Explain has it, with the output. A run that ends well but leaves no `output_file`
  // is a wrong answer.
  Outcome outcome;
  // If it ended by itself, within its limits.
  std::optional<int> exit_code;
  // What killed it, if that was not the sandbox. Otherwise zero.
  int signal = 0;
  Excerpt errors;
  // Those of `collect` that it left.
  std::map<std::string, Content> files;
};

// A run that was killed from outside, or held up by the judge, is made once more. An error is the
// judge's own, or CANCELLED.
absl::StatusOr<Finished> Invoke(const Program& program, const Invocation& invocation,
                                const Cancellation& cancellation);

// The halves of Invoke, for a caller that sees to the descriptors and runs the command itself.
struct StagedCommand {
  Command command;
  // What the command borrows.
  std::vector<Fd> files;
};
absl::StatusOr<StagedCommand> Stage(const Program& program, const Invocation& invocation);
Finished Gather(const Program& program, const Invocation& invocation, Captured run, Excerpt errors);

}  // namespace juiz

#endif  // JUIZ_SERVICES_RUNNER_PROGRAM_INVOCATION_H_
