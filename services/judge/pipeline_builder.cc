#include "services/judge/pipeline_builder.h"

#include <algorithm>
#include <utility>

#include "services/base/status.h"
#include "services/judge/checkers.h"
#include "services/judge/conventions.h"
#include "services/judge/executions.h"
#include "services/judge/input_rules.h"
#include "services/judge/judge.h"
#include "services/judge/output_matching.h"
#include "services/judge/problem_inputs.h"
#include "services/judge/sanitizers.h"
#include "services/judge/solution_invocation.h"

namespace juiz {
namespace {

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
    if (spec_.outputs) {
      JUIZ_ASSIGN_OR_RETURN(built.compile, ReadOutputs());
      if (outputs_ == nullptr) return built;
    }
    if (const Code* code = std::get_if<Code>(&spec_.subject)) {
      const Harness* harness = spec_.harness ? spec_.harness->harness : nullptr;
      Code whole = harness ? WithTest(*code, *harness, harness->empty_test) : *code;
      if (spec_.sanitizes) {
        JUIZ_ASSIGN_OR_RETURN(const std::string language, judge_.NameLanguage(whole));
        AddSanitizers(*judge_.languages().Find(language), whole);
      }
      JUIZ_ASSIGN_OR_RETURN(
          CodeCompiler::Build build,
          judge_.compiler().Compile(whole, spec_.limits, cancellation_, {.problem = &problem_}));
      if (spec_.sanitizes && build.program == nullptr) {
        JUIZ_RETURN_IF_ERROR(CheckSanitizersLinked(build.result.log()));
      }
      if (built.compile) build.result.mutable_log()->insert(0, built.compile->log());
      built.compile = std::move(build.result);
      solution_ = std::move(build.program);
      if (solution_ == nullptr) return built;
    }
    std::unique_ptr<Execution> execution =
        std::visit([this](const auto& subject) { return ExecutionFor(subject); }, spec_.subject);
    if (spec_.sanitizes)
      execution = MakeSanitizedExecution(std::move(execution), std::get<Code>(spec_.subject));
    if (jury_failure_) execution = MakeFixedExecution(*jury_failure_);
    built.pipeline =
        std::make_unique<Pipeline>(MakeProblemInputs(loaded_, spec_, judge_.spool_folder()),
                                   std::move(execution), checker_, problem_.settings);
    return built;
  }

 private:
  // Outputs that cannot be judged are a compile error, as a source that cannot be run is.
  absl::StatusOr<v1::CompileResult> ReadOutputs() {
    JUIZ_ASSIGN_OR_RETURN(std::shared_ptr<const OutputFiles> files, spec_.outputs());
    absl::StatusOr<MatchedOutputs> matched =
        MatchOutputs(problem_, judge_.languages(), std::move(files));
    v1::CompileResult result;
    if (absl::IsInvalidArgument(matched.status())) {
      result.set_verdict(v1::VERDICT_COMPILE_ERROR);
      result.set_log(std::string(matched.status().message()));
      return result;
    }
    JUIZ_RETURN_IF_ERROR(matched.status());
    result.set_verdict(v1::VERDICT_ACCEPTED);
    result.set_log(matched->warnings);
    outputs_ = std::make_shared<MatchedOutputs>(*std::move(matched));
    return result;
  }

  Invocation SolutionCall() const {
    return SolutionInvocation(problem_, solution_->language().id, spec_.limits);
  }

  // One run of the solution, with the interactor if there is one.
  std::unique_ptr<Execution> SingleRun(const JuryProgram* interactor) {
    if (interactor == nullptr) return MakeProgramExecution(solution_, SolutionCall());
    if (interactor->convention == Convention::kBoca || interactor->convention == Convention::kCms) {
      return MakeFixedExecution(JuryFailure("this convention has no interactors"));
    }
    return MakeInteractiveExecution(problem_, {solution_, spec_.limits},
                                    Require("the interactor", *interactor),
                                    spec_.records_transcripts);
  }

  // Each kind of problem has an overload here.
  std::unique_ptr<Execution> ExecutionFor(const BatchProblem& /*kind*/) {
    return SingleRun(nullptr);
  }

  std::unique_ptr<Execution> ExecutionFor(const InteractiveProblem& kind) {
    return SingleRun(&kind.interactor);
  }

  std::unique_ptr<Execution> ExecutionFor(const MultiPassProblem& kind) {
    return MakeMultiPassExecution(SingleRun(PartnerIn(problem_.kind)), checker_, kind.most_passes);
  }

  std::unique_ptr<Execution> ExecutionFor(const RunTwiceProblem& kind) {
    const auto run = [&](size_t number) {
      return SingleRun(kind.is_interactive.at(number) ? PartnerIn(problem_.kind) : nullptr);
    };
    return MakeChainedExecution(run(0), run(1));
  }

  std::unique_ptr<Execution> ExecutionFor(const TwoStepProblem& /*kind*/) {
    return MakeTwoStepExecution({solution_, spec_.limits});
  }

  std::unique_ptr<Execution> ExecutionFor(const CommunicationProblem& kind) {
    return MakeCommunicationExecution(problem_, {solution_, spec_.limits},
                                      Require("the manager", kind.manager));
  }

  std::unique_ptr<Execution> ExecutionFor(const OutputOnlyProblem& /*kind*/) {
    std::unique_ptr<Execution> program = solution_ != nullptr ? SingleRun(nullptr) : nullptr;
    if (outputs_ == nullptr) return program;
    return MakeGivenOutputExecution({outputs_, &outputs_->by_test}, std::move(program),
                                    judge_.spool_folder());
  }

  // So has each subject of a PipelineSpec.
  std::unique_ptr<Execution> ExecutionFor(const Code& code) {
    UseProblemsChecker(&code);
    if (spec_.harness) {
      if (problem_.checkers.empty()) checker_ = MakeValueChecker();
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

  std::unique_ptr<Execution> ExecutionFor(const PipelineSpec::Answers& answers) {
    UseProblemsChecker();
    if (answers.instead == nullptr) return MakeAnswerExecution(judge_.spool_folder());
    return MakeGivenOutputExecution(answers.instead, nullptr, judge_.spool_folder());
  }

  std::unique_ptr<Execution> ExecutionFor(const PipelineSpec::NoProgram& /*subject*/) {
    UseProblemsChecker();
    return ExecutionFor(OutputOnlyProblem());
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
    // Release 1.0.0 ran no Checktestdata, so a schema can do without it.
    bool is_checked = spec_.validation.has_value();
    for (const JuryProgram& validator : problem_.validators) {
      if (!loaded_.uses_validators()) break;
      if (const auto build = CompileJuryCode(validator.code); build.ok()) {
        validators.emplace_back(&validator, Require("the validator", validator.code, build));
        continue;
      }
      const bool is_optional = validator.convention == Convention::kChecktestdata;
      passed.set_message(Printable(validator.code.name) +
                         (is_optional ? " needs the program checktestdata, which cannot run here"
                                      : " is in a language that cannot run here"));
      if (is_optional) continue;
      is_checked = false;
      if (options.all_must_run) {
        passed.set_verdict(v1::VERDICT_JUDGE_ERROR);
        break;
      }
    }
    if (validators.empty() && !is_checked && !options.all_must_run)
      passed.set_verdict(v1::VERDICT_UNCHECKED);
    auto execution =
        MakeValidatorExecution(std::move(validators), std::move(passed), options.bounds);
    return options.rules ? MakeRulesExecution(options.rules, std::move(execution))
                         : std::move(execution);
  }

  void UseProblemsChecker(const Code* source = nullptr) {
    std::vector<LimitedProgram> programs;
    programs.reserve(problem_.checkers.size());
    for (const JuryProgram& checker : problem_.checkers)
      programs.push_back(Require("the checker", checker));
    CheckedSource checked;
    if (source != nullptr) checked = {source->files[0].content, &solution_->language()};
    checker_ = MakeProblemChecker(problem_, std::move(programs), std::move(checked));
  }

  absl::StatusOr<CodeCompiler::Build> CompileJuryCode(const Code& code) const {
    return judge_.compiler().Compile(code, judge_.jury_limits(), cancellation_,
                                     {.is_jury_code = true});
  }

  LimitedProgram Require(absl::string_view role, const JuryProgram& program) {
    return Require(role, program.code, CompileJuryCode(program.code));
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
  std::shared_ptr<const MatchedOutputs> outputs_;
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
