// The kinds of problem in which a solution runs more than once on a test. Each run has a sandbox of
// its own, so only its input comes from the run before.

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "services/judge/conventions.h"
#include "services/judge/executions.h"

namespace juiz {
namespace {

ReadyTest LaterPass(const ReadyTest& test, const Content& input) {
  return {.test = test.test,
          .input = input,
          .answer = test.answer,
          .settings = test.settings,
          .cancellation = test.cancellation,
          .returns_failure = test.returns_failure,
          .is_later_pass = true,
          .feedback_folder = test.feedback_folder};
}

// The result of the pass with this number, with the most that it or an `earlier` one used.
v1::TestResult AfterPass(int number, v1::TestResult result, const v1::TestResult& earlier) {
  result.set_cpu_seconds(std::max(result.cpu_seconds(), earlier.cpu_seconds()));
  result.set_wall_seconds(std::max(result.wall_seconds(), earlier.wall_seconds()));
  result.set_memory_bytes(std::max(result.memory_bytes(), earlier.memory_bytes()));
  if (!result.message().empty())
    result.set_message(absl::StrCat("pass ", number, ": ", result.message()));
  return result;
}

class MultiPassExecution final : public Execution {
 public:
  MultiPassExecution(std::unique_ptr<Execution> pass, std::shared_ptr<const Checker> checker,
                     int most_passes)
      : pass_(std::move(pass)), checker_(std::move(checker)), most_passes_(most_passes) {}

  v1::TestResult Run(const ReadyTest& whole, Content& output) const override {
    std::map<std::string, Content> feedback;
    ReadyTest first = whole;
    first.feedback_folder = &feedback;
    v1::TestResult result = AfterPass(1, RunPass(first, output), {});
    for (int number = 2; result.verdict() == v1::VERDICT_ACCEPTED; ++number) {
      const auto next = feedback.extract(kNextPassInput);
      if (!next) break;
      if (number > most_passes_) {
        return JuryFailure(absl::StrCat("the jury's program asked for more than the ", most_passes_,
                                        " passes that the problem allows"),
                           result.jury_message());
      }
      result = AfterPass(number, RunPass(LaterPass(first, next.mapped()), output), result);
    }
    return result;
  }

 private:
  v1::TestResult RunPass(const ReadyTest& test, Content& output) const {
    output = Content();
    v1::TestResult result = pass_->Run(test, output);
    if (result.verdict() == v1::VERDICT_UNCHECKED) checker_->Check(test, output, result);
    return result;
  }

  const std::unique_ptr<Execution> pass_;
  const std::shared_ptr<const Checker> checker_;
  const int most_passes_;
};

class ChainedExecution final : public Execution {
 public:
  ChainedExecution(std::unique_ptr<Execution> first, std::unique_ptr<Execution> second)
      : first_(std::move(first)), second_(std::move(second)) {}

  v1::TestResult Run(const ReadyTest& test, Content& output) const override {
    Content passed_on;
    v1::TestResult first = AfterPass(1, first_->Run(test, passed_on), {});
    if (first.verdict() != v1::VERDICT_UNCHECKED && first.verdict() != v1::VERDICT_ACCEPTED)
      return first;
    v1::TestResult second = AfterPass(2, second_->Run(LaterPass(test, passed_on), output), first);
    PrependJuryMessage(first.jury_message(), second);
    return second;
  }

 private:
  const std::unique_ptr<Execution> first_;
  const std::unique_ptr<Execution> second_;
};

}  // namespace

std::unique_ptr<Execution> MakeMultiPassExecution(std::unique_ptr<Execution> pass,
                                                  std::shared_ptr<const Checker> checker,
                                                  int most_passes) {
  return std::make_unique<MultiPassExecution>(std::move(pass), std::move(checker), most_passes);
}

std::unique_ptr<Execution> MakeChainedExecution(std::unique_ptr<Execution> first,
                                                std::unique_ptr<Execution> second) {
  return std::make_unique<ChainedExecution>(std::move(first), std::move(second));
}

// CMS runs the steps side by side, joined by a pipe. A file does the same for one after the other.
std::unique_ptr<Execution> MakeTwoStepExecution(const LimitedProgram& solution) {
  const std::string name = "message";
  const std::string path = absl::StrCat(WorkingFolder(), "/", name);
  Invocation writing{.limits = solution.limits,
                     .arguments = {"0", path},
                     .files = {{name, InputFile()}},
                     .output_file = name,
                     .output_file_is_optional = true,
                     .stdin_file = "input.txt"};
  Invocation reading{.limits = solution.limits,
                     .arguments = {"1", path},
                     .input_file = name,
                     .stdout_file = "output.txt"};
  return MakeChainedExecution(MakeProgramExecution(solution.program, std::move(writing)),
                              MakeProgramExecution(solution.program, std::move(reading)));
}

}  // namespace juiz
