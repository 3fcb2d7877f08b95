// A Pipeline is what happens to a test in a slot: its input is made ready, it is run, and its
// output is checked. Each step is a small interface, and pipeline_builder.h picks their
// implementations.

#ifndef JUIZ_SERVICES_JUDGE_PIPELINE_H_
#define JUIZ_SERVICES_JUDGE_PIPELINE_H_

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "juiz/v1/judge.pb.h"
#include "services/problem/problem.h"
#include "services/runner/runner.h"

namespace juiz {

// A test whose input and answer are at hand.
struct ReadyTest {
  bool is_binary() const { return settings.text == TestSettings::Text::kBinary; }

  const Test& test;
  const Content& input;
  // Null if there is none.
  const Content* answer;
  const TestSettings& settings;
  const Cancellation& cancellation;
  // Whether a failure is to come with its run and its output.
  bool returns_failure = false;
  // The input is what an earlier pass made, so not a byte of it may be changed.
  bool is_later_pass = false;
  // If set, an ICPC checker or interactor finds these files in its feedback folder, and what it
  // leaves there takes their place.
  std::map<std::string, Content>* feedback_folder = nullptr;
};

// Takes a result, which does not name its test yet, and the output of a run that ended well.
using ReportResult = absl::FunctionRef<void(v1::TestResult&, Content&)>;

// Where a test's input and answer come from.
class InputSource {
 public:
  struct Prepared {
    // Unless this ended well, it is the test's result, and nothing is run.
    Outcome outcome;
    // Each of these replaces the test's own.
    std::optional<Content> input;
    std::optional<Content> answer;
  };

  virtual ~InputSource() = default;
  // Whether the test can be run as it is. Only such tests are run in batches.
  virtual bool IsReady(const Test& test) const = 0;
  virtual Prepared Prepare(const Test& test, const Cancellation& cancellation) const = 0;
};

// How a whole test is run. Each kind of problem has one.
class Execution {
 public:
  virtual ~Execution() = default;
  // If the verdict is "unchecked", the output that this sets goes to the checker. Any other is
  // final. The output of a failed run is set only if the test's settings score such runs.
  virtual v1::TestResult Run(const ReadyTest& test, Content& output) const = 0;

  // The most tests that are worth giving to RunBatch.
  virtual size_t batch_size() const { return 1; }
  // Runs some of the first tests, at least one, and reports each in order.
  virtual void RunBatch(absl::Span<const ReadyTest> tests, ReportResult report) const {
    Content output;
    v1::TestResult result = Run(tests[0], output);
    report(result, output);
  }
};

// How an output is checked.
class Checker {
 public:
  virtual ~Checker() = default;
  // Sets the verdict, the score and the messages of `result`. The test has an answer.
  virtual void Check(const ReadyTest& test, const Content& output,
                     v1::TestResult& result) const = 0;
};

// Immutable, so every slot uses the same one at once. Its parts must allow that.
class Pipeline {
 public:
  // With no `checker`, the verdicts of the execution are final. `settings` are for the tests that
  // have none of their own.
  Pipeline(std::unique_ptr<const InputSource> inputs, std::unique_ptr<const Execution> execution,
           std::shared_ptr<const Checker> checker, TestSettings settings = {})
      : inputs_(std::move(inputs)),
        execution_(std::move(execution)),
        checker_(std::move(checker)),
        settings_(std::move(settings)) {}

  size_t batch_size() const { return execution_->batch_size(); }

  // Judges some of the first tests, at least one, and reports each in order.
  void Run(absl::Span<const Test> tests, const Cancellation& cancellation, ReportResult report,
           bool returns_failures = false) const;

 private:
  void Check(const ReadyTest& test, Content& output, v1::TestResult& result) const;

  const std::unique_ptr<const InputSource> inputs_;
  const std::unique_ptr<const Execution> execution_;
  const std::shared_ptr<const Checker> checker_;
  const TestSettings settings_;
};

struct BuiltPipeline {
  // Null if `compile` reports a failure.
  std::unique_ptr<const Pipeline> pipeline;
  // Set if the solution is a source.
  std::optional<v1::CompileResult> compile;
};

// The verdict, the figures and the ending of a run, with the start and end of its standard error.
v1::TestResult ResultOf(const Outcome& outcome);
// The same for a solution's run, with all that the caller wants to know if the test fails.
v1::TestResult ResultOf(const ReadyTest& test, const Outcome& outcome);

// Makes a failed test "invalid input" if the file is not text, since no solution could then read or
// match it. `name` is "the input" or "the answer".
void BlameUnlessText(absl::string_view name, const Content& file, v1::TestResult& result);

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_PIPELINE_H_
