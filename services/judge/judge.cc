#include "services/judge/judge.h"

#include <set>

#include "services/base/files.h"
#include "services/base/reasons.h"
#include "services/base/status.h"
#include "services/judge/capabilities.h"
#include "services/judge/scoring_program.h"
#include "services/judge/wire_limits.h"

namespace juiz {

Judge::Judge(const Options& options, std::filesystem::path spool_folder,
             std::unique_ptr<CodeCompiler> compiler)
    : spool_folder_(std::move(spool_folder)),
      compiler_(std::move(compiler)),
      jury_limits_(options.jury_limits),
      scheduler_(options.slots, options.caller_slots) {}

absl::StatusOr<std::unique_ptr<Judge>> Judge::Open(const Options& options) {
  std::filesystem::path spool_folder = options.data_folder / "spool";
  JUIZ_RETURN_IF_ERROR(MakeFolders(spool_folder));
  std::vector<std::filesystem::path> hidden = options.hidden_folders;
  hidden.push_back(options.data_folder);
  JUIZ_ASSIGN_OR_RETURN(auto compiler,
                        CodeCompiler::Open(options.compiler, std::move(hidden),
                                           options.data_folder / "cache", spool_folder));
  return std::unique_ptr<Judge>(new Judge(options, std::move(spool_folder), std::move(compiler)));
}

absl::StatusOr<std::shared_ptr<Evaluation>> Judge::Evaluate(EvaluationRequest request,
                                                            std::function<void()> on_progress,
                                                            const std::string& caller) {
  const std::shared_ptr<const LoadedProblem>& loaded = request.loaded;
  const PipelineSpec& spec = request.pipeline;
  JUIZ_RETURN_IF_ERROR(spec.limits.Check());
  if (const Code* code = std::get_if<Code>(&spec.subject))
    JUIZ_RETURN_IF_ERROR(compiler_->LanguageOf(*code).status());
  JUIZ_RETURN_IF_ERROR(CheckHasSlots());
  if (request.problem_tests && loaded->problem.tests.empty()) {
    return absl::InvalidArgumentError(
        "the problem has no tests of its own; name some, or add some to its package");
  }
  v1::EvaluateStarted started;
  *started.mutable_problem() = Describe(*loaded);
  *started.mutable_problem()->mutable_limits() = ToWire(spec.limits);
  if (const auto* solver = std::get_if<PipelineSpec::Solver>(&spec.subject)) {
    started.set_solver(loaded->plugin->offer().solvers[solver->index]);
  }
  // The evaluation keeps this function, and with it the problem that its pipeline refers to.
  const auto build = [this, loaded, spec](const Cancellation& cancellation) {
    return BuildPipeline(*this, *loaded, spec, cancellation);
  };
  const auto regrade = [this, loaded](Scorer& scorer, const Cancellation& cancellation) {
    scorer.Regrade(MakeGroupGrader(*this, loaded->problem, cancellation));
  };
  std::shared_ptr<Evaluation> evaluation = Evaluation::Start(
      scheduler_, {std::move(started), build, std::move(request.scorer), request.return_outputs,
                   request.priority, std::move(on_progress), caller, request.return_failures,
                   request.problem_tests, regrade});
  if (request.problem_tests) {
    JUIZ_RETURN_IF_ERROR(evaluation->Add({loaded, &loaded->problem.tests}));
    evaluation->Close();
  }
  return evaluation;
}

void Judge::Run(RunRequest request, const Cancellation& cancellation,
                std::function<void(absl::StatusOr<RunResult>)> done, Priority priority,
                const std::string& caller) {
  absl::Status refusal = request.invocation.limits.Check();
  refusal.Update(CheckHasSlots());
  if (!refusal.ok()) return done(refusal);
  scheduler_.Post(
      [this, request = std::move(request), &cancellation, done = std::move(done)] {
        if (cancellation.cancelled()) return done(absl::CancelledError("cancelled"));
        const auto build = compiler_->Compile(request.code, request.invocation.limits, cancellation,
                                              request.compile);
        if (!build.ok()) return done(build.status());
        if (request.on_compiled) request.on_compiled(build->result);
        RunResult result{build->result, {v1::VERDICT_SKIPPED}};
        if (build->program)
          result.outcome = Invoke(*build->program, request.invocation, cancellation);
        if (cancellation.cancelled()) return done(absl::CancelledError("cancelled"));
        done(std::move(result));
      },
      priority, caller);
}

absl::Status Judge::CheckHasSlots() const {
  if (slots() > 0) return absl::OkStatus();
  return WithReason(reason::kNoSlots,
                    absl::FailedPreconditionError("this server has no slots, so it runs nothing"));
}

Limits Judge::LimitsFor(const Problem& problem, const Code& code) const {
  const std::string language = compiler_->LanguageOf(code).value_or("");
  const auto own = problem.language_limits.find(language);
  Limits limits = own == problem.language_limits.end() ? problem.limits : own->second;
  const auto rules = problem.language_rules.find(language);
  if (rules != problem.language_rules.end())
    limits.output_bytes = std::max(limits.output_bytes, rules->second.least_output_bytes);
  return limits;
}

void Judge::GetCapabilities(const v1::GetCapabilitiesRequest& request,
                            std::function<void(absl::StatusOr<v1::GetCapabilitiesResponse>)> done) {
  std::set<std::string> named;
  for (const std::string& name : request.languages()) {
    const absl::StatusOr<const Language*> language = languages().Choose(name, "");
    if (!language.ok()) {
      done(language.status());
      return;
    }
    named.insert((*language)->id);
  }
  // Each language is tested in a job of its own. The last to let go of the response sends it.
  const std::shared_ptr<v1::GetCapabilitiesResponse> response(
      new v1::GetCapabilitiesResponse(SurveyHost(*compiler_)),
      [done = std::move(done)](v1::GetCapabilitiesResponse* finished) {
        done(std::move(*std::unique_ptr<v1::GetCapabilitiesResponse>(finished)));
      });
  response->set_version(JUIZ_VERSION);
  response->set_slots(slots());
  if (!CheckCanRunPrograms().ok()) return;
  for (const Language& language : languages().supported()) {
    if (!named.empty() && !named.contains(language.id)) continue;
    const bool is_main = !language.is_optional() && !language.jury_only;
    const bool tests = request.test_all() || !named.empty() || is_main;
    scheduler_.Post([this, &language, tests, response, entry = response->add_languages()] {
      *entry = SurveyLanguage(*compiler_, language, tests);
    });
  }
}

absl::Status Judge::CheckCanRunPrograms() const {
  JUIZ_RETURN_IF_ERROR(CheckHasSlots());
  return compiler_->toolchains().status();
}

}  // namespace juiz
