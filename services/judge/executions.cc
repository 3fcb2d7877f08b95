#include "services/judge/executions.h"

#include <map>
#include <set>

#include "services/blob/spool.h"
#include "services/blob/text_reader.h"
#include "services/judge/conventions.h"

namespace juiz {
namespace {

class BatchExecution final : public Execution {
 public:
  BatchExecution(std::unique_ptr<Runner> runner, v1::Verdict verdict)
      : runner_(std::move(runner)), verdict_(verdict) {}

  v1::TestResult Run(const ReadyTest& test, Content& output) const override {
    Outcome outcome = runner_->RunOne(test.input, test.cancellation);
    return Conclude(test, outcome, output);
  }

  size_t batch_size() const override { return runner_->batch_size(); }

  void RunBatch(absl::Span<const ReadyTest> tests, ReportResult report) const override {
    std::vector<const Content*> inputs;
    inputs.reserve(tests.size());
    for (const ReadyTest& test : tests) inputs.push_back(&test.input);
    runner_->Run(inputs, tests[0].cancellation, [&](Outcome& outcome) {
      Content output;
      v1::TestResult result = Conclude(tests[0], outcome, output);
      report(result, output);
    });
  }

 private:
  v1::TestResult Conclude(const ReadyTest& test, Outcome& outcome, Content& output) const {
    v1::TestResult result = ResultOf(test, outcome);
    if (outcome.ended_well()) {
      result.set_verdict(verdict_);
      output = std::move(outcome.output);
    }
    return result;
  }

  const std::unique_ptr<Runner> runner_;
  const v1::Verdict verdict_;
};

class ValidatorExecution final : public Execution {
 public:
  ValidatorExecution(Validators validators, v1::TestResult passed,
                     std::shared_ptr<ValidatorBounds> bounds)
      : validators_(std::move(validators)), passed_(std::move(passed)), bounds_(std::move(bounds)) {
    for (const auto& [validator, compiled] : validators_) {
      report_flags_[validator] = bounds_ ? ValidatorBounds::FlagFor(validator->code) : "";
    }
  }

  v1::TestResult Run(const ReadyTest& test, Content& /*output*/) const override {
    Reports reports;
    for (const auto& [validator, compiled] : validators_) {
      // A test that stands in several groups must be valid in each.
      std::set<Words> calls = {ArgumentsOf(*validator, test.settings)};
      for (const auto& settings : test.test.other_settings)
        calls.insert(ArgumentsOf(*validator, *settings));
      for (const Words& arguments : calls) {
        const Invocation call{compiled.limits, arguments, InputFile::Borrow(&test.input)};
        v1::TestResult result =
            Validate(*validator, *compiled.program, call, test.cancellation, reports);
        if (result.verdict() != v1::VERDICT_ACCEPTED) return result;
      }
    }
    for (const auto& [code, arguments, report] : reports) bounds_->Add(*code, arguments, report);
    return passed_;
  }

 private:
  struct BoundsReport {
    const Code* validator;
    Words arguments;
    Content text;
  };
  using Reports = std::vector<BoundsReport>;

  static constexpr char kReportFile[] = "bounds.report";

  // The flag for a report must never change a verdict, and a validator may count its arguments. So
  // a run with the flag stands only if it accepts the input and leaves a report.
  v1::TestResult Validate(const JuryProgram& validator, const Program& program,
                          const Invocation& call, const Cancellation& cancellation,
                          Reports& reports) const {
    const std::string& flag = report_flags_.at(&validator);
    const bool asks = !flag.empty() && !bounds_->GaveUpOn(validator.code);
    if (asks) {
      Invocation asking = call;
      asking.arguments.push_back(flag);
      asking.arguments.push_back(WorkingFolder() + "/" + kReportFile);
      asking.collect = {kReportFile};
      const Outcome run = Invoke(program, asking, cancellation);
      v1::TestResult result = ReadValidation(validator, run);
      if (result.verdict() == v1::VERDICT_ACCEPTED && run.files.contains(kReportFile)) {
        reports.push_back({&validator.code, call.arguments, run.files.at(kReportFile)});
        return result;
      }
    }
    v1::TestResult result = ReadValidation(validator, Invoke(program, call, cancellation));
    if (asks && result.verdict() == v1::VERDICT_ACCEPTED) bounds_->GiveUpOn(validator.code);
    return result;
  }

  static Words ArgumentsOf(const JuryProgram& validator, const TestSettings& settings) {
    const auto& arguments = settings.validator_arguments;
    auto found = arguments.find(validator.code.name);
    if (found == arguments.end()) found = arguments.find("");
    return found == arguments.end() ? Words() : found->second;
  }

  const Validators validators_;
  const v1::TestResult passed_;
  const std::shared_ptr<ValidatorBounds> bounds_;
  std::map<const JuryProgram*, std::string> report_flags_;
};

class AnswerExecution final : public Execution {
 public:
  explicit AnswerExecution(std::filesystem::path spool_folder)
      : spool_folder_(std::move(spool_folder)) {}

  v1::TestResult Run(const ReadyTest& test, Content& output) const override {
    if (test.answer == nullptr) return ResultOf({v1::VERDICT_INVALID_INPUT, "it has no answer"});
    TextReader text(*test.answer);
    Spool copy(spool_folder_, INT64_MAX);
    const absl::Status copied = Copy(text, copy);
    output = copy.Take();
    return ResultOf(copied.ok() ? Outcome() : JudgeError(copied));
  }

 private:
  const std::filesystem::path spool_folder_;
};

}  // namespace

std::unique_ptr<Execution> MakeBatchExecution(std::unique_ptr<Runner> runner, v1::Verdict verdict) {
  return std::make_unique<BatchExecution>(std::move(runner), verdict);
}

std::unique_ptr<Execution> MakeValidatorExecution(Validators validators, v1::TestResult passed,
                                                  std::shared_ptr<ValidatorBounds> bounds) {
  return std::make_unique<ValidatorExecution>(std::move(validators), std::move(passed),
                                              std::move(bounds));
}

std::unique_ptr<Execution> MakeAnswerExecution(std::filesystem::path spool_folder) {
  return std::make_unique<AnswerExecution>(std::move(spool_folder));
}

std::unique_ptr<Execution> MakeFixedExecution(v1::TestResult result) {
  return MakeValidatorExecution({}, std::move(result));
}

}  // namespace juiz
