#include "services/judge/requests.h"

#include <cmath>
#include <utility>

#include "services/base/api_limits.h"
#include "services/base/reasons.h"
#include "services/base/status.h"
#include "services/judge/input_rules.h"
#include "services/judge/judge.h"
#include "services/judge/sanitizers.h"
#include "services/judge/validator_bounds.h"
#include "services/judge/wire_limits.h"

namespace juiz {
namespace {

// Adds to the summary the bounds that no input reached.
class CoverageScorer final : public EvenScorer {
 public:
  // `coverage` is null if the problem has no schema.
  CoverageScorer(std::shared_ptr<SharedCoverage> coverage,
                 PipelineSpec::PackageValidators validators)
      : coverage_(std::move(coverage)), validators_(std::move(validators)) {}

  v1::Summary Finish() override {
    v1::Summary summary = EvenScorer::Finish();
    if (coverage_ != nullptr) {
      for (const std::string& gap : coverage_->Gaps()) summary.add_unreached(Printable(gap));
    }
    if (validators_.rules != nullptr) {
      for (const std::string& gap : validators_.rules->Gaps())
        summary.add_unreached(Printable(gap));
    }
    for (const std::string& gap : validators_.bounds->Gaps()) summary.add_unreached(Printable(gap));
    return summary;
  }

 private:
  const std::shared_ptr<SharedCoverage> coverage_;
  const PipelineSpec::PackageValidators validators_;
};

absl::StatusOr<Comparison> ReadComparison(const v1::Comparison& wire) {
  Comparison comparison{.ignore_case = wire.ignore_case()};
  if (wire.has_absolute_tolerance()) comparison.absolute_tolerance = wire.absolute_tolerance();
  if (wire.has_relative_tolerance()) comparison.relative_tolerance = wire.relative_tolerance();
  for (const double tolerance : {wire.absolute_tolerance(), wire.relative_tolerance()}) {
    if (!(tolerance >= 0 && std::isfinite(tolerance)))
      return absl::InvalidArgumentError("a tolerance must be a number that is not negative");
  }
  if (!v1::Comparison::Kind_IsValid(wire.kind()))
    return absl::InvalidArgumentError("this server has no such kind of comparison");
  if (wire.kind() == v1::Comparison::KIND_TOKENS) comparison.kind = Comparison::Kind::kTokens;
  if (wire.kind() != v1::Comparison::KIND_EXACT) return comparison;
  if (comparison != Comparison())
    return absl::InvalidArgumentError("an exact comparison can have no tolerance, nor ignore case");
  return Comparison{.kind = Comparison::Kind::kExact};
}

absl::StatusOr<JuryProgram> ReadChecker(const Judge& judge, const v1::Checker& wire) {
  if (!v1::Checker::Convention_IsValid(wire.convention()))
    return absl::InvalidArgumentError("this server has no such convention for a checker");
  JuryProgram checker;
  if (wire.convention() == v1::Checker::CONVENTION_TESTLIB)
    checker.convention = Convention::kTestlib;
  if (wire.convention() == v1::Checker::CONVENTION_CMS) checker.convention = Convention::kCms;
  JUIZ_ASSIGN_OR_RETURN(checker.code, CodeCompiler::Admit(wire.source()));
  JUIZ_RETURN_IF_ERROR(WithContext("the checker", judge.NameLanguage(checker.code).status()));
  const std::string& name = checker.code.files[0].name;
  checker.code.name = name.empty() ? "of the request" : Printable(name);
  return checker;
}

// The problem, or else an empty one, with the request's way of checking in place of its own.
absl::StatusOr<std::shared_ptr<const LoadedProblem>> AsRequested(
    const Judge& judge, std::shared_ptr<const LoadedProblem> loaded,
    const v1::EvaluateStart& start) {
  if (loaded == nullptr) {
    if (start.problem_tests()) return absl::InvalidArgumentError("problem_tests needs a problem");
    loaded = std::make_shared<LoadedProblem>();
  }
  const bool checks = start.has_comparison() || start.has_checker();
  if ((checks || start.has_harness()) && !loaded->problem.has_plain_outputs()) {
    return absl::InvalidArgumentError(
        "the problem is interactive or has passes, so it takes no comparison, checker or harness");
  }
  if (start.has_harness() && !loaded->problem.is_batch())
    return absl::InvalidArgumentError("only a batch problem takes a harness");
  if (!checks) return loaded;
  auto changed = std::make_shared<LoadedProblem>(*loaded);
  Problem& problem = changed->problem;
  problem.checkers.clear();
  problem.checker_scores = start.has_checker();
  problem.score_rule = ScoreRule::kFree;
  JUIZ_ASSIGN_OR_RETURN(const Comparison comparison, ReadComparison(start.comparison()));
  // What the solution is given stays as it is.
  const auto replaced = [&](const TestSettings& own) {
    return TestSettings{.comparison = comparison, .arguments = own.arguments, .text = own.text};
  };
  problem.settings = replaced(problem.settings);
  for (Test& test : problem.tests) {
    if (test.settings) test.settings = std::make_shared<TestSettings>(replaced(*test.settings));
  }
  if (start.has_checker()) {
    JUIZ_ASSIGN_OR_RETURN(problem.checkers.emplace_back(), ReadChecker(judge, start.checker()));
  }
  return changed;
}

absl::StatusOr<HarnessSpec> ReadHarness(const Judge& judge, const v1::EvaluateStart& start,
                                        const Code& code) {
  const v1::Harness& wire = start.harness();
  if (!wire.has_call() && !wire.has_assertions())
    return absl::InvalidArgumentError("the harness must be a call or assertions");
  const std::string& function = wire.call().function();
  if (wire.has_call() &&
      (function.empty() || std::ssize(function) > kMaxKeyBytes || Printable(function) != function))
    return absl::InvalidArgumentError("a call needs the name of a function");
  if (wire.has_assertions() && start.has_checker())
    return absl::InvalidArgumentError("assertions give no output for a checker to check");
  JUIZ_ASSIGN_OR_RETURN(const std::string id, judge.NameLanguage(code));
  const Language& language = *judge.languages().Find(id);
  const char* kind = wire.has_call() ? "call" : "assertions";
  if (!language.harnesses.contains(kind)) {
    return absl::InvalidArgumentError(absl::StrCat(Printable(language.name), " has no harness for ",
                                                   wire.has_call() ? "calls" : kind));
  }
  return HarnessSpec{&language.harnesses.at(kind), function};
}

std::unique_ptr<Scorer> ScorerFor(const Problem& problem, const v1::EvaluateStart& start) {
  using enum GroupScorer::Skipping;
  if (start.partial_credit()) {
    if (start.problem_tests() && problem.states_points()) return MakeScorer(problem, kNone);
    return std::make_unique<PerTestScorer>();
  }
  if (!start.problem_tests()) return std::make_unique<EvenScorer>(start.stop_on_failure());
  return MakeScorer(problem, start.stop_on_failure() ? kAfterFailure : kByGroups);
}

}  // namespace

std::unique_ptr<Scorer> MakeScorer(const Problem& problem, GroupScorer::Skipping skipping) {
  if (problem.groups.empty())
    return std::make_unique<EvenScorer>(skipping == GroupScorer::Skipping::kAfterFailure);
  return std::make_unique<GroupScorer>(problem.groups, problem.tests.size(), skipping);
}

absl::StatusOr<uint32_t> FindSolver(const LoadedProblem& loaded, const std::string& name) {
  if (loaded.plugin != nullptr && loaded.problem.is_batch()) return loaded.plugin->FindSolver(name);
  return WithReason(reason::kSourceNeeded,
                    absl::InvalidArgumentError(absl::StrCat(
                        loaded.plugin == nullptr ? "the problem has no solver of its own"
                                                 : "a plugin's solver serves only a batch problem",
                        "; give a source to judge")));
}

PipelineSpec SpecFor(const Judge& judge, const LoadedProblem& loaded, Code code) {
  PipelineSpec spec{.limits = judge.LimitsFor(loaded.problem, code)};
  spec.subject = std::move(code);
  if (loaded.plugin != nullptr) {
    spec.validation = {loaded.schema, loaded.plugin};
    spec.answering_solver = kReferenceSolver;
  }
  return spec;
}

absl::Status CheckHandedIn(const Problem& problem, bool has_source, bool has_outputs) {
  if (has_outputs && !problem.takes_outputs())
    return absl::InvalidArgumentError("the problem takes a program, not outputs");
  if (problem.takes_program() || (has_outputs && !has_source)) return absl::OkStatus();
  return WithReason(
      reason::kOutputsNeeded,
      absl::InvalidArgumentError("the problem takes no program; hand in its outputs"));
}

absl::Status CheckIsForContestants(const Judge& judge, const Code& code) {
  const Language* language = judge.languages().Find(judge.NameLanguage(code).value_or(""));
  if (language == nullptr || !language->jury_only) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("a solution cannot be in the language ",
                                                 Quoted(language->id),
                                                 ", which is for the jury's own programs"));
}

absl::StatusOr<EvaluationRequest> PlanEvaluation(const Judge& judge,
                                                 std::shared_ptr<const LoadedProblem> loaded,
                                                 const v1::EvaluateStart& start,
                                                 OutputSource outputs) {
  JUIZ_ASSIGN_OR_RETURN(loaded, AsRequested(judge, std::move(loaded), start));
  const Problem& problem = loaded->problem;
  if (outputs && !start.problem_tests())
    return absl::InvalidArgumentError("outputs are judged only on the problem's own tests");
  if (start.problem_tests())
    JUIZ_RETURN_IF_ERROR(CheckHandedIn(problem, start.has_source(), outputs != nullptr));
  PipelineSpec spec{.limits = problem.limits};
  if (start.has_source()) {
    JUIZ_ASSIGN_OR_RETURN(Code code, CodeCompiler::Admit(start.source()));
    if (start.problem_tests()) JUIZ_RETURN_IF_ERROR(CheckIsForContestants(judge, code));
    spec = SpecFor(judge, *loaded, code);
    if (start.has_harness()) {
      JUIZ_ASSIGN_OR_RETURN(spec.harness, ReadHarness(judge, start, code));
      // The problem's schema and solver know only its own form of input.
      spec.validation.reset();
      spec.answering_solver.reset();
    }
    if (start.sanitize()) {
      JUIZ_ASSIGN_OR_RETURN(const std::string language, judge.NameLanguage(code));
      JUIZ_RETURN_IF_ERROR(CheckCanSanitize(*judge.languages().Find(language)));
      spec.sanitizes = true;
      spec.limits = WithRoomForSanitizers(spec.limits);
    }
  } else if (start.sanitize()) {
    return absl::InvalidArgumentError("the sanitizers need a source");
  } else if (start.has_harness() || start.wall_seconds() != 0) {
    return absl::InvalidArgumentError("a harness or a limit on wall time needs a source");
  } else if (outputs) {
    spec.subject = PipelineSpec::NoProgram();
  } else {
    JUIZ_ASSIGN_OR_RETURN(const uint32_t solver, FindSolver(*loaded, start.solver()));
    spec.subject = PipelineSpec::Solver{solver};
    // A generated test has no answer file, and no solver may vouch for itself.
    if (start.problem_tests() && loaded->plugin->offer().solvers.size() > 1) {
      spec.answering_solver = solver == kReferenceSolver ? 1 : kReferenceSolver;
    }
  }
  if (problem.takes_outputs() && start.problem_tests())
    spec.outputs = outputs ? std::move(outputs) : SourceOf(std::make_shared<OutputFiles>());
  JUIZ_ASSIGN_OR_RETURN(spec.limits, FromWire(start.limits(), spec.limits));
  if (const double wall = start.wall_seconds(); wall != 0) {
    if (!(wall >= 0.001 && wall <= 3600))
      return absl::InvalidArgumentError("the wall time limit must be from 0.001 to 3600 seconds");
    spec.limits.wall = absl::Seconds(wall);
  }
  spec.records_transcripts = start.return_transcripts();
  if (spec.records_transcripts && (PartnerIn(problem.kind) == nullptr ||
                                   std::holds_alternative<CommunicationProblem>(problem.kind)))
    return absl::InvalidArgumentError("only a problem with an interactor has transcripts");
  spec.answers_may_be_missing = start.has_checker();
  if (start.partial_credit() && start.stop_on_failure())
    return absl::InvalidArgumentError("partial_credit cannot go with stop_on_failure");
  return EvaluationRequest{.loaded = std::move(loaded),
                           .pipeline = std::move(spec),
                           .scorer = ScorerFor(problem, start),
                           .problem_tests = start.problem_tests(),
                           .return_outputs = start.return_outputs(),
                           .return_failures = start.return_failures()};
}

absl::StatusOr<EvaluationRequest> PlanValidation(std::shared_ptr<const LoadedProblem> loaded,
                                                 bool problem_tests, bool strict) {
  PipelineSpec::PackageValidators validators{.bounds = std::make_shared<ValidatorBounds>()};
  if (loaded->schema == nullptr && strict)
    return absl::InvalidArgumentError(
        "a strict validation needs a schema; add a schema.proto to the package");
  if (strict || (loaded->schema != nullptr && !loaded->schema->input().groups.empty())) {
    JUIZ_ASSIGN_OR_RETURN(validators.rules, InputRules::Open(*loaded, strict, problem_tests));
  }
  EvaluationRequest request{.pipeline = {validators, loaded->problem.limits},
                            .problem_tests = problem_tests};
  std::shared_ptr<SharedCoverage> coverage;
  if (loaded->schema != nullptr) {
    coverage = std::make_shared<SharedCoverage>(loaded->schema);
    Validation validation{.schema = loaded->schema, .plugin = loaded->plugin, .coverage = coverage};
    if (loaded->uses_validators() || validators.rules != nullptr) {
      request.pipeline.validation = std::move(validation);
    } else {
      request.pipeline.subject = std::move(validation);
    }
  } else if (!loaded->uses_validators()) {
    return absl::InvalidArgumentError(
        "the problem has no input validator that can be run, and no schema; add a schema.proto or "
        "an input validator to its package");
  }
  request.scorer = std::make_unique<CoverageScorer>(std::move(coverage), std::move(validators));
  request.loaded = std::move(loaded);
  return request;
}

}  // namespace juiz
