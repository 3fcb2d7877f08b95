#include <map>
#include <set>

#include "services/judge/conventions.h"
#include "services/judge/executions.h"

namespace juiz {
namespace {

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
        Invocation call = CallValidator(validator->convention, test, arguments);
        call.limits = compiled.limits;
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

}  // namespace

std::unique_ptr<Execution> MakeValidatorExecution(Validators validators, v1::TestResult passed,
                                                  std::shared_ptr<ValidatorBounds> bounds) {
  return std::make_unique<ValidatorExecution>(std::move(validators), std::move(passed),
                                              std::move(bounds));
}

}  // namespace juiz
