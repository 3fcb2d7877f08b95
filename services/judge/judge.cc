#include "services/judge/judge.h"

#include <algorithm>

#include "services/base/files.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/judge/wire_limits.h"
#include "services/runner/plugin/plugin_runner.h"

namespace juiz {
namespace {

constexpr uint32_t kReferenceSolver = 0;

// The problem's own code is held to limits only so that it ends. A slow machine, or a caller's
// tight limit, must not turn its work into a judge error.
Limits ForOwnCode(const Limits& own, const Limits& asked) {
  return {.time = 5 * std::max(own.time, asked.time),
          .memory_bytes = std::max(own.memory_bytes, asked.memory_bytes),
          .output_bytes = std::max(own.output_bytes, asked.output_bytes)};
}

}  // namespace

v1::Problem Describe(const LoadedProblem& loaded) {
  const Problem& problem = loaded.problem;
  v1::Problem described;
  described.set_id(problem.id);
  described.set_title(Printable(problem.title));
  *described.mutable_limits() = ToWire(problem.limits);
  described.set_comparison("tokens line by line");
  described.set_test_count(problem.tests.size());
  for (const std::string& solver : loaded.plugin->offer().solvers) described.add_solvers(solver);
  described.set_service(problem.plugin.service);
  return described;
}

Judge::Judge(const Options& options, std::filesystem::path spool_folder,
             std::unique_ptr<Workshop> workshop)
    : spool_folder_(std::move(spool_folder)),
      workshop_(std::move(workshop)),
      catalog_(options.plugin_folders, workshop_->sandbox()),
      scheduler_(options.slots) {}

absl::StatusOr<std::unique_ptr<Judge>> Judge::Open(const Options& options) {
  std::filesystem::path spool_folder = options.data_folder / "spool";
  JUIZ_RETURN_IF_ERROR(MakeFolders(spool_folder));
  std::vector<std::filesystem::path> hidden = options.plugin_folders;
  hidden.push_back(options.data_folder);
  JUIZ_ASSIGN_OR_RETURN(auto workshop, Workshop::Open(options.workshop, std::move(hidden),
                                                      options.data_folder / "cache", spool_folder));
  std::unique_ptr<Judge> judge(new Judge(options, std::move(spool_folder), std::move(workshop)));
  judge->catalog_.Refresh();
  return judge;
}

absl::StatusOr<std::shared_ptr<Evaluation>> Judge::Evaluate(const v1::EvaluateStart& start,
                                                            std::function<void()> on_progress) {
  JUIZ_ASSIGN_OR_RETURN(const auto loaded, catalog_.snapshot()->Find(start.problem()));
  JUIZ_ASSIGN_OR_RETURN(const Limits limits, FromWire(start.limits(), loaded->problem.limits));
  Evaluation::Options options{.return_outputs = start.return_outputs(),
                              .stop_on_failure = start.stop_on_failure(),
                              .on_progress = std::move(on_progress)};
  *options.started.mutable_problem() = Describe(*loaded);
  *options.started.mutable_problem()->mutable_limits() = ToWire(limits);
  JUIZ_RETURN_IF_ERROR(start.has_source() ? PlanSource(start.source(), *loaded, limits, options)
                                          : PlanSolver(start, *loaded, limits, options));
  return Start(loaded, start.own_tests(), std::move(options));
}

absl::StatusOr<std::shared_ptr<Evaluation>> Judge::Validate(const v1::ValidateStart& start,
                                                            std::function<void()> on_progress) {
  JUIZ_ASSIGN_OR_RETURN(const auto loaded, catalog_.snapshot()->Find(start.problem()));
  const auto prepare = [this, loaded](const Cancellation&) {
    std::unique_ptr<Pipeline> pipeline = NewPipeline(loaded->plugin);
    const Limits& limits = loaded->problem.limits;
    pipeline->runner = MakeValidatorRunner(loaded->plugin, ForOwnCode(limits, limits));
    pipeline->compare = false;
    return Evaluation::Preparation{std::move(pipeline)};
  };
  return Start(loaded, start.own_tests(),
               {.prepare = prepare, .on_progress = std::move(on_progress)});
}

std::unique_ptr<Pipeline> Judge::NewPipeline(const std::shared_ptr<const Plugin>& plugin) const {
  auto pipeline = std::make_unique<Pipeline>();
  pipeline->generate = [this, plugin](const Recipe& recipe, const Cancellation& cancellation) {
    // The catalog takes no problem whose generators are missing.
    return GenerateInput(*plugin, *plugin->FindGenerator(recipe.generator), recipe.seed,
                         spool_folder_, cancellation);
  };
  return pipeline;
}

absl::Status Judge::PlanSolver(const v1::EvaluateStart& start, const LoadedProblem& loaded,
                               const Limits& limits, Evaluation::Options& options) const {
  JUIZ_ASSIGN_OR_RETURN(const uint32_t solver, loaded.plugin->FindSolver(start.solver()));
  const std::vector<std::string>& solvers = loaded.plugin->offer().solvers;
  options.started.set_solver(solvers[solver]);
  // A generated test has no answer file, and no solver may vouch for itself.
  const bool has_second_opinion = start.own_tests() && solvers.size() > 1;
  options.prepare = [this, solver, limits, has_second_opinion, plugin = loaded.plugin,
                     relaxed = ForOwnCode(loaded.problem.limits, limits)](const Cancellation&) {
    std::unique_ptr<Pipeline> pipeline = NewPipeline(plugin);
    pipeline->runner = MakeSolverRunner(plugin, solver, limits, spool_folder_);
    if (has_second_opinion) {
      const uint32_t other = solver == kReferenceSolver ? 1 : kReferenceSolver;
      pipeline->reference = MakeSolverRunner(plugin, other, relaxed, spool_folder_);
    }
    return Evaluation::Preparation{std::move(pipeline)};
  };
  return absl::OkStatus();
}

absl::Status Judge::PlanSource(const v1::Source& source, const LoadedProblem& loaded,
                               const Limits& limits, Evaluation::Options& options) const {
  JUIZ_RETURN_IF_ERROR(workshop_->Check(source));
  options.prepare =
      [this, source, limits, plugin = loaded.plugin,
       relaxed = ForOwnCode(loaded.problem.limits, limits)](
          const Cancellation& cancellation) -> absl::StatusOr<Evaluation::Preparation> {
    JUIZ_ASSIGN_OR_RETURN(Workshop::Build build, workshop_->Compile(source, limits, cancellation));
    Evaluation::Preparation preparation{.compile = std::move(build.result)};
    if (build.runner == nullptr) return preparation;
    preparation.pipeline = NewPipeline(plugin);
    preparation.pipeline->runner = std::move(build.runner);
    preparation.pipeline->validator = MakeValidatorRunner(plugin, relaxed);
    preparation.pipeline->reference =
        MakeSolverRunner(plugin, kReferenceSolver, relaxed, spool_folder_);
    return preparation;
  };
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<Evaluation>> Judge::Start(
    const std::shared_ptr<const LoadedProblem>& loaded, bool own_tests,
    Evaluation::Options options) {
  if (!own_tests) return Evaluation::Start(scheduler_, std::move(options));
  if (loaded->problem.tests.empty()) {
    return absl::InvalidArgumentError("the problem has no tests of its own; name some");
  }
  options.scoring = loaded->problem.scoring;
  std::shared_ptr<Evaluation> evaluation = Evaluation::Start(scheduler_, std::move(options));
  JUIZ_RETURN_IF_ERROR(evaluation->Add({loaded, &loaded->problem.tests}));
  evaluation->Close();
  return evaluation;
}

void Judge::SolveTyped(std::shared_ptr<const LoadedProblem> loaded, std::string input,
                       const Cancellation& cancellation, std::function<void(Outcome)> done) {
  scheduler_.Post([loaded = std::move(loaded), input = std::move(input), &cancellation,
                   done = std::move(done)] {
    done(SolveMessage(*loaded->plugin, kReferenceSolver, input, loaded->problem.limits,
                      cancellation));
  });
}

void Judge::GetCapabilities(std::function<void(v1::GetCapabilitiesResponse)> done) {
  scheduler_.Post([this, done = std::move(done)] {
    v1::GetCapabilitiesResponse capabilities = workshop_->Survey();
    capabilities.set_version(JUIZ_VERSION);
    capabilities.set_slots(scheduler_.slots());
    done(std::move(capabilities));
  });
}

}  // namespace juiz
