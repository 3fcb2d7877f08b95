#include "services/judge/executions.h"

#include "services/base/clock.h"
#include "services/blob/spool.h"
#include "services/blob/text_reader.h"
#include "services/judge/solution_invocation.h"

namespace juiz {
namespace {

v1::TestResult Conclude(const ReadyTest& test, Outcome& outcome, v1::Verdict verdict,
                        Content& output) {
  v1::TestResult result = ResultOf(test, outcome);
  if (outcome.ended_well()) result.set_verdict(verdict);
  if (outcome.ended_well() || test.settings.scores_failed_runs) output = std::move(outcome.output);
  return result;
}

// A file that a person saved stands for the output that a program would have printed.
v1::TestResult AsOutput(const Content& file, const std::filesystem::path& spool_folder,
                        Content& output) {
  TextReader text(file);
  Spool copy(spool_folder, INT64_MAX);
  const absl::Status copied = Copy(text, copy);
  output = copy.Take();
  return ResultOf(copied.ok() ? Outcome() : JudgeError(copied));
}

class BatchExecution final : public Execution {
 public:
  BatchExecution(std::unique_ptr<Runner> runner, v1::Verdict verdict)
      : runner_(std::move(runner)), verdict_(verdict) {}

  v1::TestResult Run(const ReadyTest& test, Content& output) const override {
    Outcome outcome = runner_->RunOne(test.input, test.cancellation);
    return Conclude(test, outcome, verdict_, output);
  }

  size_t batch_size() const override { return runner_->batch_size(); }

  void RunBatch(absl::Span<const ReadyTest> tests, ReportResult report) const override {
    std::vector<const Content*> inputs;
    inputs.reserve(tests.size());
    for (const ReadyTest& test : tests) inputs.push_back(&test.input);
    runner_->Run(inputs, tests[0].cancellation, [&](Outcome& outcome) {
      Content output;
      v1::TestResult result = Conclude(tests[0], outcome, verdict_, output);
      report(result, output);
    });
  }

 private:
  const std::unique_ptr<Runner> runner_;
  const v1::Verdict verdict_;
};

class ProgramExecution final : public Execution {
 public:
  ProgramExecution(std::shared_ptr<const Program> program, Invocation call)
      : program_(std::move(program)), call_(std::move(call)) {}

  v1::TestResult Run(const ReadyTest& test, Content& output) const override {
    Invocation call = call_;
    call.input = InputFileOf(test);
    AddArgumentsAndFiles(test, call);
    Outcome outcome = Invoke(*program_, call, test.cancellation);
    return Conclude(test, outcome, v1::VERDICT_UNCHECKED, output);
  }

  // Quick tests share a turn in a slot, and slow ones spread over all the slots.
  size_t batch_size() const override { return 16; }

  void RunBatch(absl::Span<const ReadyTest> tests, ReportResult report) const override {
    const absl::Time deadline = SteadyNow() + absl::Milliseconds(5);
    for (const ReadyTest& test : tests) {
      Content output;
      v1::TestResult result = Run(test, output);
      report(result, output);
      if (test.cancellation.cancelled() || SteadyNow() > deadline) return;
    }
  }

 private:
  const std::shared_ptr<const Program> program_;
  const Invocation call_;
};

class GivenOutputExecution final : public Execution {
 public:
  GivenOutputExecution(std::shared_ptr<const std::map<std::string, Content>> outputs,
                       std::unique_ptr<Execution> program, std::filesystem::path spool_folder)
      : outputs_(std::move(outputs)),
        program_(std::move(program)),
        spool_folder_(std::move(spool_folder)) {}

  v1::TestResult Run(const ReadyTest& test, Content& output) const override {
    const auto given = outputs_->find(test.test.name);
    if (given == outputs_->end()) {
      if (program_ != nullptr && test.test.output != Test::Output::kHandedIn)
        return program_->Run(test, output);
      // Its answer is public, and it earns nothing.
      if (test.test.group == "sample" && test.test.points.value_or(0) == 0)
        return ResultOf({v1::VERDICT_ACCEPTED, "a sample needs no output"});
      return ResultOf({v1::VERDICT_WRONG_ANSWER, "no output was handed in for this test"});
    }
    if (const absl::Status text = CheckIsText(given->second); !text.ok())
      return ResultOf({v1::VERDICT_WRONG_ANSWER, absl::StrCat("the output ", text.message())});
    return AsOutput(given->second, spool_folder_, output);
  }

 private:
  const std::shared_ptr<const std::map<std::string, Content>> outputs_;
  const std::unique_ptr<Execution> program_;
  const std::filesystem::path spool_folder_;
};

class AnswerExecution final : public Execution {
 public:
  explicit AnswerExecution(std::filesystem::path spool_folder)
      : spool_folder_(std::move(spool_folder)) {}

  v1::TestResult Run(const ReadyTest& test, Content& output) const override {
    if (test.answer == nullptr) return ResultOf({v1::VERDICT_INVALID_INPUT, "it has no answer"});
    return AsOutput(*test.answer, spool_folder_, output);
  }

 private:
  const std::filesystem::path spool_folder_;
};

}  // namespace

std::unique_ptr<Execution> MakeBatchExecution(std::unique_ptr<Runner> runner, v1::Verdict verdict) {
  return std::make_unique<BatchExecution>(std::move(runner), verdict);
}

std::unique_ptr<Execution> MakeProgramExecution(std::shared_ptr<const Program> program,
                                                Invocation call) {
  return std::make_unique<ProgramExecution>(std::move(program), std::move(call));
}

std::unique_ptr<Execution> MakeGivenOutputExecution(
    std::shared_ptr<const std::map<std::string, Content>> outputs,
    std::unique_ptr<Execution> program, std::filesystem::path spool_folder) {
  return std::make_unique<GivenOutputExecution>(std::move(outputs), std::move(program),
                                                std::move(spool_folder));
}

std::unique_ptr<Execution> MakeAnswerExecution(std::filesystem::path spool_folder) {
  return std::make_unique<AnswerExecution>(std::move(spool_folder));
}

std::unique_ptr<Execution> MakeFixedExecution(v1::TestResult result) {
  return MakeValidatorExecution({}, std::move(result));
}

}  // namespace juiz
