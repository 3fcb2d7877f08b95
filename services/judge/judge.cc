#include "services/judge/judge.h"

#include <algorithm>
#include <future>

#include "services/base/files.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/blob/spool.h"
#include "services/blob/text_reader.h"
#include "services/judge/compare.h"
#include "services/judge/wire_limits.h"
#include "services/runner/failures.h"
#include "services/runner/plugin/plugin_runner.h"
#include "services/runner/program/program_runner.h"
#include "services/schema/generate/generator.h"

namespace juiz {
namespace {

constexpr uint32_t kReferenceSolver = 0;

std::string DescribeChecking(const Problem& problem) {
  const auto name = [](const JuryProgram& program) { return Printable(program.code.name); };
  if (problem.interactor) {
    return absl::StrCat("interactive, with the interactor ", name(*problem.interactor),
                        problem.checker ? " and the checker " + name(*problem.checker) : "");
  }
  if (problem.checker) return "the checker " + name(*problem.checker);
  const Comparison& usual = problem.settings.comparison;
  const auto comparison_of = [&](const Test& test) -> const Comparison& {
    return test.settings ? test.settings->comparison : usual;
  };
  const Comparison& last = problem.tests.empty() ? usual : comparison_of(problem.tests.back());
  const bool uniform = std::ranges::all_of(
      problem.tests, [&](const Test& test) { return comparison_of(test) == last; });
  return Describe(last) + (uniform ? "" : "; some tests differ");
}

Evaluation::Options OptionsFor(const LoadedProblem& loaded, const Limits& limits) {
  Evaluation::Options options;
  *options.started.mutable_problem() = Describe(loaded);
  *options.started.mutable_problem()->mutable_limits() = ToWire(limits);
  return options;
}

std::unique_ptr<GroupScorer> ScoreByGroups(const Problem& problem, GroupScorer::Skipping skipping) {
  if (problem.groups.empty()) return nullptr;
  return std::make_unique<GroupScorer>(problem.groups, problem.tests.size(), skipping);
}

}  // namespace

Limits ForOwnCode(const Limits& own, const Limits& asked) {
  return {.time = 5 * std::max(own.time, asked.time),
          .memory_bytes = std::max(own.memory_bytes, asked.memory_bytes),
          .output_bytes = std::max(own.output_bytes, asked.output_bytes)};
}

v1::Problem Describe(const LoadedProblem& loaded) {
  const Problem& problem = loaded.problem;
  v1::Problem described;
  described.set_id(problem.id);
  described.set_title(Printable(problem.title));
  *described.mutable_limits() = ToWire(problem.limits);
  described.set_comparison(DescribeChecking(problem));
  described.set_format(Printable(problem.format));
  described.set_version(loaded.version);
  for (const std::string& notice : problem.notices) described.add_notices(Printable(notice));
  described.set_test_count(problem.tests.size());
  if (loaded.plugin == nullptr) return described;
  for (const std::string& solver : loaded.plugin->offer().solvers) described.add_solvers(solver);
  described.set_service(problem.plugin.service);
  return described;
}

Judge::Judge(const Options& options, std::filesystem::path spool_folder,
             std::unique_ptr<Workshop> workshop)
    : spool_folder_(std::move(spool_folder)),
      workshop_(std::move(workshop)),
      jury_(*workshop_, options.jury_limits),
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

absl::StatusOr<std::shared_ptr<Evaluation>> Judge::Evaluate(const Loaded& loaded,
                                                            const v1::EvaluateStart& start,
                                                            std::function<void()> on_progress,
                                                            Priority priority) {
  const Problem& problem = loaded->problem;
  Code code;
  Limits limits = problem.limits;
  if (start.has_source()) {
    JUIZ_ASSIGN_OR_RETURN(code, Workshop::Admit(start.source()));
    JUIZ_RETURN_IF_ERROR(workshop_->LanguageOf(code).status());
    limits = LimitsFor(problem, code);
  }
  JUIZ_ASSIGN_OR_RETURN(limits, FromWire(start.limits(), limits));

  Evaluation::Options options = OptionsFor(*loaded, limits);
  options.return_outputs = start.return_outputs();
  options.stop_on_failure = start.stop_on_failure();
  options.priority = priority;
  options.on_progress = std::move(on_progress);
  if (start.problem_tests()) {
    options.groups =
        ScoreByGroups(problem, start.stop_on_failure() ? GroupScorer::Skipping::kAfterFailure
                                                       : GroupScorer::Skipping::kByGroups);
  }
  if (start.has_source()) {
    PlanCode(std::move(code), loaded, limits, options);
  } else {
    JUIZ_RETURN_IF_ERROR(PlanSolver(start, loaded, limits, options));
  }
  return Start(loaded, start.problem_tests(), std::move(options));
}

absl::StatusOr<std::shared_ptr<Evaluation>> Judge::EvaluateCode(
    const Loaded& loaded, const Code& code, const Limits& limits, bool run_every_test,
    bool return_outputs, std::function<void()> on_progress) {
  JUIZ_RETURN_IF_ERROR(limits.Check());
  JUIZ_RETURN_IF_ERROR(workshop_->LanguageOf(code).status());
  Evaluation::Options options = OptionsFor(*loaded, limits);
  options.return_outputs = return_outputs;
  options.on_progress = std::move(on_progress);
  options.groups =
      ScoreByGroups(loaded->problem, run_every_test ? GroupScorer::Skipping::kNone
                                                    : GroupScorer::Skipping::kByGroups);
  PlanCode(code, loaded, limits, options);
  return Start(loaded, /*problem_tests=*/true, std::move(options));
}

absl::StatusOr<std::shared_ptr<Evaluation>> Judge::Validate(const Loaded& loaded,
                                                            const v1::ValidateStart& start,
                                                            std::function<void()> on_progress) {
  if (loaded->schema == nullptr && loaded->problem.validators.empty()) {
    return absl::FailedPreconditionError(
        "the problem has no input validator that can be run, and no schema");
  }
  Evaluation::Options options{.on_progress = std::move(on_progress)};
  Validation validation{loaded->schema, loaded->plugin};
  if (loaded->schema != nullptr) {
    validation.coverage = std::make_shared<SharedCoverage>(loaded->schema);
    options.conclude = [coverage = validation.coverage](v1::Summary& summary) {
      for (const std::string& gap : coverage->Gaps()) summary.add_unreached(Printable(gap));
    };
  }
  options.prepare = [this, loaded, validation](const Cancellation& cancellation) {
    std::unique_ptr<Pipeline> pipeline = PrepareValidators(*loaded, cancellation);
    if (loaded->schema != nullptr) {
      const Limits& limits = loaded->problem.limits;
      (pipeline->conduct ? pipeline->validator : pipeline->runner) =
          MakeValidatorRunner(validation, ForOwnCode(limits, limits));
    }
    return Evaluation::Preparation{std::move(pipeline)};
  };
  return Start(loaded, start.problem_tests(), std::move(options));
}

absl::StatusOr<std::shared_ptr<Evaluation>> Judge::CheckAnswers(const Loaded& loaded,
                                                                std::function<void()> on_progress) {
  if (loaded->problem.interactor)
    return absl::FailedPreconditionError("the problem is interactive");
  const auto echo_answer = [this](const Trial& trial, Content& output) {
    v1::TestResult result;
    result.set_verdict(v1::VERDICT_INVALID_INPUT);
    result.set_message("it has no answer");
    if (trial.answer == nullptr) return result;
    TextReader text(*trial.answer);
    Spool copy(spool_folder_, INT64_MAX);
    const absl::Status copied = Copy(text, copy);
    output = copy.Take();
    result.set_verdict(copied.ok() ? v1::VERDICT_UNCHECKED : v1::VERDICT_JUDGE_ERROR);
    result.set_message(Printable(copied.message()));
    return result;
  };
  const auto prepare = [this, loaded, echo_answer](const Cancellation& cancellation) {
    std::unique_ptr<Pipeline> pipeline = NewPipeline(loaded->plugin);
    pipeline->conduct = echo_answer;
    if (loaded->plugin != nullptr) {
      const Limits& limits = loaded->problem.limits;
      pipeline->reference = MakeSolverRunner(loaded->plugin, kReferenceSolver,
                                             ForOwnCode(limits, limits), spool_folder_);
    }
    jury_.AddChecker(loaded->problem, *pipeline, cancellation);
    return Evaluation::Preparation{std::move(pipeline)};
  };
  return Start(loaded, /*problem_tests=*/true,
               {.prepare = prepare, .on_progress = std::move(on_progress)});
}

absl::Status Judge::CheckHasSlots() const {
  if (slots() > 0) return absl::OkStatus();
  return absl::FailedPreconditionError(
      "this server has no slots, so it runs nothing; use `juiz submit`, or a server that judges");
}

Limits Judge::LimitsFor(const Problem& problem, const Code& code) const {
  const auto own = problem.language_limits.find(workshop_->LanguageOf(code).value_or(""));
  return own == problem.language_limits.end() ? problem.limits : own->second;
}

Outcome Judge::RunCode(const Code& code, std::vector<std::string> arguments, const Content& input,
                       std::string output_file, const Cancellation& cancellation) {
  if (slots() == 0) return JudgeError(CheckHasSlots());
  const auto done = std::make_shared<std::promise<Outcome>>();
  std::future<Outcome> outcome = done->get_future();
  scheduler_.Post([&, done] {
    done->set_value(
        jury_.Run(code, std::move(arguments), input, std::move(output_file), cancellation));
  });
  return outcome.get();
}

std::unique_ptr<Pipeline> Judge::NewPipeline(const std::shared_ptr<const Plugin>& plugin) const {
  auto pipeline = std::make_unique<Pipeline>();
  if (plugin == nullptr) return pipeline;
  pipeline->generate = [this, plugin](const Recipe& recipe, const Cancellation& cancellation) {
    // The catalog takes no problem whose generators are missing.
    return GenerateInput(*plugin, *plugin->FindGenerator(recipe.generator), recipe.seed,
                         schema::kMaxSize, spool_folder_, cancellation);
  };
  return pipeline;
}

absl::Status Judge::PlanSolver(const v1::EvaluateStart& start, const Loaded& loaded,
                               const Limits& limits, Evaluation::Options& options) const {
  if (loaded->plugin == nullptr) {
    return absl::InvalidArgumentError(
        "the problem has no solver of its own; give a source to judge");
  }
  if (loaded->problem.interactor) {
    return absl::InvalidArgumentError("a plugin's solver cannot talk to an interactor");
  }
  JUIZ_ASSIGN_OR_RETURN(const uint32_t solver, loaded->plugin->FindSolver(start.solver()));
  const std::vector<std::string>& solvers = loaded->plugin->offer().solvers;
  options.started.set_solver(solvers[solver]);
  // A generated test has no answer file, and no solver may vouch for itself.
  const bool has_second_opinion = start.problem_tests() && solvers.size() > 1;
  options.prepare = [this, solver, limits, has_second_opinion,
                     loaded](const Cancellation& cancellation) {
    std::unique_ptr<Pipeline> pipeline = PrepareSolver(*loaded, solver, limits, cancellation);
    if (has_second_opinion) {
      const uint32_t other = solver == kReferenceSolver ? 1 : kReferenceSolver;
      pipeline->reference = MakeSolverRunner(
          loaded->plugin, other, ForOwnCode(loaded->problem.limits, limits), spool_folder_);
    }
    return Evaluation::Preparation{std::move(pipeline)};
  };
  return absl::OkStatus();
}

void Judge::PlanCode(Code code, const Loaded& loaded, const Limits& limits,
                     Evaluation::Options& options) const {
  options.prepare =
      [this, code = std::move(code), limits,
       loaded](const Cancellation& cancellation) -> absl::StatusOr<Evaluation::Preparation> {
    JUIZ_ASSIGN_OR_RETURN(Evaluation::Preparation preparation,
                          PrepareCode(*loaded, code, limits, cancellation));
    if (preparation.pipeline != nullptr && loaded->plugin != nullptr) {
      const Limits relaxed = ForOwnCode(loaded->problem.limits, limits);
      preparation.pipeline->validator =
          MakeValidatorRunner({loaded->schema, loaded->plugin}, relaxed);
      preparation.pipeline->reference =
          MakeSolverRunner(loaded->plugin, kReferenceSolver, relaxed, spool_folder_);
    }
    return preparation;
  };
}

absl::StatusOr<Evaluation::Preparation> Judge::PrepareCode(const LoadedProblem& loaded,
                                                           const Code& code, const Limits& limits,
                                                           const Cancellation& cancellation) const {
  const Problem& problem = loaded.problem;
  JUIZ_ASSIGN_OR_RETURN(Workshop::Build build,
                        workshop_->Compile(code, problem, limits, cancellation));
  Evaluation::Preparation preparation{.compile = std::move(build.result)};
  if (build.program == nullptr) return preparation;
  preparation.pipeline = NewPipeline(loaded.plugin);
  Pipeline& pipeline = *preparation.pipeline;
  if (problem.interactor) {
    jury_.AddInteractor(problem, std::move(build.program), limits, pipeline, cancellation);
  } else {
    pipeline.runner = MakeProgramRunner(std::move(build.program), limits,
                                        {problem.input_file, problem.output_file});
  }
  jury_.AddChecker(problem, pipeline, cancellation);
  return preparation;
}

std::unique_ptr<Pipeline> Judge::PrepareSolver(const LoadedProblem& loaded, uint32_t solver,
                                               const Limits& limits,
                                               const Cancellation& cancellation) const {
  std::unique_ptr<Pipeline> pipeline = NewPipeline(loaded.plugin);
  pipeline->runner = MakeSolverRunner(loaded.plugin, solver, limits, spool_folder_);
  jury_.AddChecker(loaded.problem, *pipeline, cancellation);
  return pipeline;
}

std::unique_ptr<Pipeline> Judge::PrepareValidators(const LoadedProblem& loaded,
                                                   const Cancellation& cancellation) const {
  std::unique_ptr<Pipeline> pipeline = NewPipeline(loaded.plugin);
  if (loaded.plugin == nullptr && !loaded.problem.validators.empty()) {
    jury_.AddValidators(loaded.problem, *pipeline, cancellation);
  }
  pipeline->compare = false;
  return pipeline;
}

absl::StatusOr<std::shared_ptr<Evaluation>> Judge::Start(
    const std::shared_ptr<const LoadedProblem>& loaded, bool problem_tests,
    Evaluation::Options options) {
  JUIZ_RETURN_IF_ERROR(CheckHasSlots());
  if (!problem_tests) return Evaluation::Start(scheduler_, std::move(options));
  if (loaded->problem.tests.empty()) {
    return absl::InvalidArgumentError("the problem has no tests of its own; name some");
  }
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
