#include "services/authoring/verify.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "services/authoring/data_checks.h"
#include "services/authoring/submission_check.h"
#include "services/authoring/submission_times.h"
#include "services/base/status.h"
#include "services/base/text.h"

namespace juiz {
namespace {

using Loaded = std::shared_ptr<const LoadedProblem>;

constexpr double kOvertimeToFail = 5;

struct Solution {
  JurySubmission expected;
  // Empty, unless it is one of the plugin's solvers.
  std::string solver;
  CheckedSubmission checked;
};

// A plugin's solvers come first, and must be accepted.
std::vector<Solution> ListSolutions(const LoadedProblem& loaded) {
  std::vector<Solution> all;
  if (loaded.plugin != nullptr) {
    for (const std::string& solver : loaded.plugin->offer().solvers) {
      all.push_back({{.code = {.name = "solver " + solver},
                      .label = "accepted",
                      .permitted = {v1::VERDICT_ACCEPTED}},
                     solver});
    }
  }
  for (const JurySubmission& submission : loaded.problem.submissions) all.push_back({submission});
  return all;
}

// One that is meant to fail in some other way than by its time gets long enough to do so: on a slow
// host, even filling the memory may take longer than the limit.
double OvertimeFor(const Problem& problem, const JurySubmission& expected) {
  const bool must_fail =
      !expected.required.empty() || !expected.permitted.contains(v1::VERDICT_ACCEPTED);
  return must_fail && !expected.permitted.contains(v1::VERDICT_TIME_LIMIT_EXCEEDED)
             ? std::max(problem.time_margins.above, kOvertimeToFail)
             : problem.time_margins.above;
}

absl::StatusOr<EvaluationRequest> PlanFor(const Solution& solution, const Loaded& loaded,
                                          const Judge& judge) {
  if (!solution.solver.empty()) {
    v1::EvaluateStart start;
    start.set_solver(solution.solver);
    start.set_problem_tests(true);
    return PlanEvaluation(judge, loaded, start);
  }
  const JurySubmission& expected = solution.expected;
  PipelineSpec spec{.subject = PipelineSpec::NoProgram(), .limits = loaded->problem.limits};
  if (expected.outputs.empty()) {
    spec = SpecFor(judge, *loaded, expected.code);
    spec.limits.overtime = OvertimeFor(loaded->problem, expected);
  } else {
    spec.outputs = SourceOf(std::make_shared<OutputFiles>(expected.outputs));
  }
  using enum GroupScorer::Skipping;
  return EvaluationRequest{
      loaded, std::move(spec),
      MakeScorer(loaded->problem, expected.over_all_tests ? kNone : kByGroups)};
}

absl::Status Try(const Loaded& loaded, JuryRuns& runs, Solution& solution) {
  JUIZ_ASSIGN_OR_RETURN(EvaluationRequest request, PlanFor(solution, loaded, runs.judge()));
  JUIZ_ASSIGN_OR_RETURN(solution.checked,
                        CheckSubmission(std::move(request), solution.expected, runs));
  return absl::OkStatus();
}

// Runs again, with more time, the solutions that were stopped too soon to show whether a limit of
// `limit` seconds is too long or, for the side below, to show what they need.
absl::Status RetimeStopped(const Loaded& loaded, JuryRuns& runs, BoundingTime::Side side,
                           double limit, std::vector<Solution>& solutions) {
  const Problem& problem = loaded->problem;
  const bool below = side == BoundingTime::Side::kBelow;
  const auto is_open = [&](const BoundingTime& time) {
    return time.side == side && time.stopped &&
           (below ? std::isfinite(time.seconds) : !AllowsLimit(time, limit, problem.time_margins));
  };
  std::vector<Solution*> open;
  for (Solution& solution : solutions) {
    const bool had_enough = below && OvertimeFor(problem, solution.expected) >= kOvertimeToFail;
    if (!had_enough && std::ranges::any_of(solution.checked.times, is_open)) {
      open.push_back(&solution);
    }
  }
  return runs.ForEach("timing slow submissions", open.size(), [&](size_t i) -> absl::Status {
    JUIZ_ASSIGN_OR_RETURN(EvaluationRequest request, PlanFor(*open[i], loaded, runs.judge()));
    Limits& limits = request.pipeline.limits;
    limits.time *= limit / absl::ToDoubleSeconds(problem.limits.time);
    limits.overtime = below ? 1 : problem.time_margins.above;
    if (!limits.Check().ok()) return absl::OkStatus();
    return Retime(std::move(request), open[i]->expected, side, runs, open[i]->checked.times);
  });
}

// Only a package that is at fault needs more runs here. Their times change no verdict.
absl::StatusOr<LimitSuggestion> Suggest(const Loaded& loaded, JuryRuns& runs,
                                        std::vector<Solution>& solutions) {
  const double limit = absl::ToDoubleSeconds(loaded->problem.limits.time);
  const auto suggest = [&] {
    std::vector<BoundingTime> times;
    for (const Solution& solution : solutions) {
      times.insert(times.end(), solution.checked.times.begin(), solution.checked.times.end());
    }
    return SuggestTimeLimit(times, limit, loaded->problem.time_margins);
  };
  using enum BoundingTime::Side;
  JUIZ_RETURN_IF_ERROR(RetimeStopped(loaded, runs, kBelow, kOvertimeToFail * limit, solutions));
  if (const double untried = suggest().untried_seconds; untried > 0) {
    JUIZ_RETURN_IF_ERROR(RetimeStopped(loaded, runs, kAbove, untried, solutions));
  }
  return suggest();
}

v1::VerifySummary Summarize(const std::vector<v1::DataCheck>& data,
                            const std::vector<Solution>& solutions,
                            const LimitSuggestion& suggestion) {
  v1::VerifySummary summary;
  uint32_t judge_errors = 0;
  for (const Solution& solution : solutions) {
    const v1::SubmissionCheck& check = solution.checked.check;
    summary.set_matched(summary.matched() + (check.agreement() == v1::AGREEMENT_MATCH));
    summary.set_mismatched(summary.mismatched() + (check.agreement() == v1::AGREEMENT_MISMATCH));
    summary.set_skipped(summary.skipped() + (check.agreement() == v1::AGREEMENT_SKIPPED));
    judge_errors += check.summary().verdict() == v1::VERDICT_JUDGE_ERROR;
  }
  summary.set_ok(summary.mismatched() == 0);
  for (const v1::DataCheck& check : data) {
    if (check.agreement() == v1::AGREEMENT_MISMATCH) summary.set_ok(false);
    judge_errors += check.judge_errors();
  }
  summary.set_judge_errors(judge_errors);
  summary.set_suggested_time_limit_seconds(suggestion.seconds);
  summary.set_no_time_limit_fits(suggestion.none_fits);
  summary.set_time_limit_message(suggestion.message);
  return summary;
}

}  // namespace

absl::Status Verify(const Loaded& loaded, JuryRuns& runs,
                    absl::FunctionRef<absl::Status(const v1::VerifyResponse&)> send) {
  v1::VerifyResponse response;
  *response.mutable_problem() = Describe(*loaded);
  JUIZ_RETURN_IF_ERROR(send(response));

  // All go at once, so that no slot idles while another compiles. Those that may run out of time
  // start first, or the last of them would be left running alone.
  const std::vector<DataChecker> checkers = ListDataChecks(loaded);
  std::vector<v1::DataCheck> data(checkers.size());
  std::vector<Solution> solutions = ListSolutions(*loaded);
  std::vector<size_t> order(solutions.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_partition(order, [&](size_t i) {
    return solutions[i].expected.permitted.contains(v1::VERDICT_TIME_LIMIT_EXCEEDED);
  });
  JUIZ_RETURN_IF_ERROR(
      runs.ForEach("checking", data.size() + order.size(), [&](size_t i) -> absl::Status {
        if (i >= data.size()) return Try(loaded, runs, solutions[order[i - data.size()]]);
        JUIZ_ASSIGN_OR_RETURN(data[i], checkers[i](runs));
        return absl::OkStatus();
      }));

  for (const v1::DataCheck& check : data) {
    *response.mutable_data() = check;
    JUIZ_RETURN_IF_ERROR(send(response));
  }
  for (const Solution& solution : solutions) {
    *response.mutable_submission() = solution.checked.check;
    JUIZ_RETURN_IF_ERROR(send(response));
  }
  JUIZ_ASSIGN_OR_RETURN(const LimitSuggestion suggestion, Suggest(loaded, runs, solutions));
  *response.mutable_summary() = Summarize(data, solutions, suggestion);
  return send(response);
}

}  // namespace juiz
