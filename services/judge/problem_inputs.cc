#include "services/judge/problem_inputs.h"

#include "services/base/status.h"
#include "services/blob/text_reader.h"
#include "services/schema/generate/generator.h"

namespace juiz {
namespace {

class ProblemInputs final : public InputSource {
 public:
  ProblemInputs(const LoadedProblem& loaded, const PipelineSpec& spec,
                const std::filesystem::path& spool_folder)
      : plugin_(loaded.plugin),
        settings_(loaded.problem.settings),
        spool_folder_(spool_folder),
        fills_answers_(spec.answers_may_be_missing) {
    const Limits limits = ForOwnCode(loaded.problem.limits, spec.limits);
    if (spec.validation) validator_ = MakeValidatorRunner(*spec.validation, limits);
    if (spec.answering_solver)
      solver_ = MakeSolverRunner(plugin_, *spec.answering_solver, limits, spool_folder);
  }

  bool IsReady(const Test& test) const override {
    return !test.recipe && test.fault.empty() && !validator_ && !NeedsWholeLines(test) &&
           (test.answer || (!solver_ && !fills_answers_));
  }

  Prepared Prepare(const Test& test, const Cancellation& cancellation) const override {
    if (!test.fault.empty()) return {{v1::VERDICT_INVALID_INPUT, test.fault}, Content()};
    Prepared prepared;
    auto& [outcome, made, answer] = prepared;
    if (test.recipe) {
      // The catalog takes no problem whose generators are missing.
      outcome = GenerateInput(*plugin_, *plugin_->FindGenerator(test.recipe->generator),
                              test.recipe->seed, schema::kMaxSize, spool_folder_, cancellation);
      made = std::move(outcome.output);
      if (!outcome.ended_well()) return prepared;
    }
    if (NeedsWholeLines(test)) {
      if (const absl::Status status = MakeLinesWhole(test, prepared); !status.ok())
        return {JudgeError(status)};
    }
    const Content& input = made ? *made : test.input;
    if (solver_ && !test.answer) {
      // A solver validates what it is given.
      outcome = solver_->RunOne(input, cancellation);
      if (outcome.verdict != v1::VERDICT_INVALID_INPUT)
        BlameJudge("the solver that gives the answer", outcome);
      answer = std::move(outcome.output);
    } else if (validator_) {
      outcome = validator_->RunOne(input, cancellation);
    }
    if (fills_answers_ && !test.answer && !answer) answer.emplace();
    return prepared;
  }

 private:
  bool NeedsWholeLines(const Test& test) const {
    return (test.settings ? *test.settings : settings_).text == TestSettings::Text::kWholeLines;
  }

  absl::Status MakeLinesWhole(const Test& test, Prepared& prepared) const {
    JUIZ_ASSIGN_OR_RETURN(prepared.input, WithWholeLines(test.input, spool_folder_));
    if (!test.answer) return absl::OkStatus();
    JUIZ_ASSIGN_OR_RETURN(prepared.answer, WithWholeLines(*test.answer, spool_folder_));
    return absl::OkStatus();
  }

  const std::shared_ptr<const Plugin> plugin_;
  const TestSettings& settings_;
  const std::filesystem::path& spool_folder_;
  const bool fills_answers_;
  std::unique_ptr<Runner> validator_;
  std::unique_ptr<Runner> solver_;
};

}  // namespace

std::unique_ptr<InputSource> MakeProblemInputs(const LoadedProblem& loaded,
                                               const PipelineSpec& spec,
                                               const std::filesystem::path& spool_folder) {
  return std::make_unique<ProblemInputs>(loaded, spec, spool_folder);
}

}  // namespace juiz
