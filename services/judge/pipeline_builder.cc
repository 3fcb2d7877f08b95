#include "services/judge/pipeline_builder.h"

#include <algorithm>
#include <utility>

#include "services/base/status.h"
#include "services/judge/checkers.h"
#include "services/judge/conventions.h"
#include "services/judge/executions.h"
#include "services/judge/judge.h"
#include "services/judge/solution_invocation.h"
#include "services/runner/program/program_runner.h"
#include "services/schema/generate/generator.h"

namespace juiz {
namespace {

// Gives a test's own files, with whatever the problem's plugin or schema must add or check.
class ProblemInputs final : public InputSource {
 public:
  ProblemInputs(const LoadedProblem& loaded, const PipelineSpec& spec,
                const std::filesystem::path& spool_folder)
      : plugin_(loaded.plugin),
        spool_folder_(spool_folder),
        fills_answers_(spec.answers_may_be_missing) {
    const Limits limits = ForOwnCode(loaded.problem.limits, spec.limits);
    if (spec.validation) validator_ = MakeValidatorRunner(*spec.validation, limits);
    if (spec.answering_solver)
      solver_ = MakeSolverRunner(plugin_, *spec.answering_solver, limits, spool_folder);
  }

  bool IsReady(const Test& test) const override {
    return !test.recipe && test.fault.empty() && !validator_ &&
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
  const std::shared_ptr<const Plugin> plugin_;
  const std::filesystem::path& spool_folder_;
  const bool fills_answers_;
  std::unique_ptr<Runner> validator_;
  std::unique_ptr<Runner> solver_;
};

class PipelineBuilder {
 public:
  PipelineBuilder(const Judge& judge, const LoadedProblem& loaded, const PipelineSpec& spec,
                  const Cancellation& cancellation)
      : judge_(judge),
        loaded_(loaded),
        problem_(loaded.problem),
        spec_(spec),
        cancellation_(cancellation) {}

  absl::StatusOr<BuiltPipeline> Build() {
    BuiltPipeline built;
    if (const Code* code = std::get_if<Code>(&spec_.subject)) {
      const Harness* harness = spec_.harness ? spec_.harness->harness : nullptr;
      JUIZ_ASSIGN_OR_RETURN(CodeCompiler::Build build,
                            judge_.compiler().Compile(
                                harness ? WithTest(*code, *harness, harness->empty_test) : *code,
                                spec_.limits, cancellation_, {.problem = &problem_}));
      built.compile = std::move(build.result);
      solution_ = std::move(build.program);
      if (solution_ == nullptr) return built;
    }
    std::unique_ptr<Execution> execution =
        std::visit([this](const auto& subject) { return ExecutionFor(subject); }, spec_.subject);
    if (jury_failure_) execution = MakeFixedExecution(*jury_failure_);
    built.pipeline = std::make_unique<Pipeline>(
        std::make_unique<ProblemInputs>(loaded_, spec_, judge_.spool_folder()),
        std::move(execution), checker_, problem_.settings);
    return built;
  }

 private:
  // Each kind of problem has an overload here.
  std::unique_ptr<Execution> ExecutionFor(const BatchProblem& /*kind*/) {
    return MakeBatchExecution(MakeProgramRunner(
        solution_, SolutionInvocation(problem_, solution_->language().id, spec_.limits)));
  }

  std::unique_ptr<Execution> ExecutionFor(const InteractiveProblem& kind) {
    const auto& [code, convention] = kind.interactor;
    if (convention != Convention::kIcpc && convention != Convention::kTestlib) {
      return MakeFixedExecution(JuryFailure("only ICPC and testlib interactors are supported"));
    }
    return MakeInteractiveExecution(problem_, {solution_, spec_.limits},
                                    Require("the interactor", code, CompileJuryCode(code)));
  }

  // So has each subject of a PipelineSpec.
  std::unique_ptr<Execution> ExecutionFor(const Code& code) {
    UseProblemsChecker();
    if (spec_.harness) {
      if (!problem_.checker) checker_ = MakeValueChecker();
      return MakeHarnessExecution(judge_.compiler(), problem_, *spec_.harness, code,
                                  {solution_, spec_.limits});
    }
    return std::visit([this](const auto& kind) { return ExecutionFor(kind); }, problem_.kind);
  }

  std::unique_ptr<Execution> ExecutionFor(const PipelineSpec::Solver& solver) {
    UseProblemsChecker();
    return MakeBatchExecution(MakeSolverRunner(loaded_.plugin, solver.index, spec_.limits,
                                               judge_.spool_folder(), solver.strictness));
  }

  std::unique_ptr<Execution> ExecutionFor(const PipelineSpec::Answers& /*answers*/) {
    UseProblemsChecker();
    return MakeAnswerExecution(judge_.spool_folder());
  }

  std::unique_ptr<Execution> ExecutionFor(const Validation& validation) const {
    return MakeBatchExecution(
        MakeValidatorRunner(validation, ForOwnCode(problem_.limits, spec_.limits)),
        v1::VERDICT_ACCEPTED);
  }

  std::unique_ptr<Execution> ExecutionFor(const PipelineSpec::PackageValidators& options) {
    Validators validators;
    v1::TestResult passed;
    passed.set_verdict(v1::VERDICT_ACCEPTED);
    for (const JuryProgram& validator : problem_.validators) {
      if (const auto build = CompileJuryCode(validator.code); build.ok()) {
        validators.emplace_back(&validator, Require("the validator", validator.code, build));
      } else {
        passed.set_message(Printable(validator.code.name) +
                           " is in a language that cannot run here");
        if (options.all_must_run) passed.set_verdict(v1::VERDICT_JUDGE_ERROR);
      }
    }
    if (validators.empty() && !options.all_must_run) passed.set_verdict(v1::VERDICT_UNCHECKED);
    return MakeValidatorExecution(std::move(validators), std::move(passed), options.bounds);
  }

  void UseProblemsChecker() {
    checker_ = MakeComparingChecker();
    if (!problem_.checker) return;
    const Code& code = problem_.checker->code;
    checker_ = MakeProgramChecker(problem_, Require("the checker", code, CompileJuryCode(code)));
  }

  absl::StatusOr<CodeCompiler::Build> CompileJuryCode(const Code& code) const {
    return judge_.compiler().Compile(code, judge_.jury_limits(), cancellation_,
                                     {.is_jury_code = true});
  }

  // If there is no program, every test gets a judge error, and the result is never run.
  LimitedProgram Require(absl::string_view role, const Code& code,
                         const absl::StatusOr<CodeCompiler::Build>& build) {
    if (build.ok() && build->program != nullptr) return {build->program, judge_.jury_limits()};
    // The log quotes the jury's source, so it is for the jury alone.
    jury_failure_ = JuryFailure(absl::StrCat(role, " ", code.name, " could not be compiled"),
                                build.ok() ? build->result.log() : build.status().message());
    return {};
  }

  const Judge& judge_;
  const LoadedProblem& loaded_;
  const Problem& problem_;
  const PipelineSpec& spec_;
  const Cancellation& cancellation_;
  std::shared_ptr<const Program> solution_;
  std::shared_ptr<const Checker> checker_;
  std::optional<v1::TestResult> jury_failure_;
};

}  // namespace

absl::StatusOr<BuiltPipeline> BuildPipeline(const Judge& judge, const LoadedProblem& loaded,
                                            const PipelineSpec& spec,
                                            const Cancellation& cancellation) {
  return PipelineBuilder(judge, loaded, spec, cancellation).Build();
}

Limits ForOwnCode(const Limits& own, const Limits& asked) {
  return {.time = 5 * std::max(own.time, asked.time),
          .memory_bytes = std::max(own.memory_bytes, asked.memory_bytes),
          .output_bytes = std::max(own.output_bytes, asked.output_bytes)};
}

}  // namespace juiz
