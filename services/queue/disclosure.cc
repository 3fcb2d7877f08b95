#include "services/queue/disclosure.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "services/base/units.h"

namespace juiz {
namespace {

constexpr char kWithheldFailure[] = "the judge failed; an admin can see why";

v1::TestResult ForSubmitter(v1::TestResult& result) {
  v1::TestResult shown;
  shown.set_index(result.index());
  shown.set_group(result.group());
  shown.set_verdict(result.verdict());
  shown.set_cpu_seconds(result.cpu_seconds());
  shown.set_wall_seconds(result.wall_seconds());
  shown.set_memory_bytes(result.memory_bytes());
  shown.set_sample(result.sample());
  if (result.has_fraction()) shown.set_fraction(result.fraction());
  if (result.has_points()) shown.set_points(result.points());
  if (!result.sample()) return shown;
  shown.set_name(result.name());
  if (result.verdict() == v1::VERDICT_JUDGE_ERROR) return shown;
  shown.set_message(result.message());
  shown.set_feedback(result.feedback());
  shown.set_extended_feedback(result.extended_feedback());
  shown.set_output(std::move(*result.mutable_output()));
  if (result.has_difference()) *shown.mutable_difference() = result.difference();
  if (result.has_run()) *shown.mutable_run() = result.run();
  if (result.has_solution_run()) *shown.mutable_solution_run() = result.solution_run();
  return shown;
}

v1::Judgement ForSubmitter(v1::Judgement& judgement) {
  v1::Judgement shown;
  shown.set_attempt(judgement.attempt());
  shown.set_problem_version(judgement.problem_version());
  shown.set_test_count(judgement.test_count());
  shown.set_more_tests(judgement.more_tests());
  if (judgement.has_summary()) *shown.mutable_summary() = judgement.summary();
  if (!shown.summary().message().empty()) shown.mutable_summary()->set_message(kWithheldFailure);
  if (judgement.has_start_time()) *shown.mutable_start_time() = judgement.start_time();
  if (judgement.has_end_time()) *shown.mutable_end_time() = judgement.end_time();
  if (judgement.has_compile()) *shown.mutable_compile() = judgement.compile();
  if (shown.compile().verdict() == v1::VERDICT_JUDGE_ERROR) shown.mutable_compile()->clear_log();
  // The queue's own errors name no node; a node's may quote the package.
  if (!judgement.error().empty()) {
    shown.set_error(judgement.node().empty() ? judgement.error() : kWithheldFailure);
  }
  for (v1::TestResult& result : *judgement.mutable_tests())
    *shown.add_tests() = ForSubmitter(result);
  return shown;
}

// Gives 0.1, 0.2, 0.5, 1, 2, 5 and so on.
double RoundTimeUp(double seconds) {
  for (double tenths = 1;; tenths *= 10) {
    for (const int step : {1, 2, 5}) {
      if (!(seconds > step * tenths / 10)) return step * tenths / 10;
    }
  }
}

// Gives whole hundredths of the maximum or, if there is none, two significant digits. It rounds
// down so that only a full score looks full.
double RoundScoreDown(double score, double max_score) {
  if (score == 0 || score == max_score) return score;
  const double whole =
      max_score > 0 ? max_score : std::pow(10, std::floor(std::log10(std::abs(score))) + 1);
  // Scores are sums of numbers that were rounded to millionths.
  return std::floor(score / whole * 100 + 1e-4) * whole / 100;
}

void AddRoundedFigures(const v1::Summary& summary, v1::Judgement& shown) {
  shown.mutable_summary()->set_score(RoundScoreDown(summary.score(), summary.max_score()));
  shown.mutable_summary()->set_max_score(summary.max_score());
  shown.mutable_summary()->set_lower_is_better(summary.lower_is_better());
  double seconds = 0;
  uint64_t bytes = 0;
  for (const v1::GroupResult& group : summary.groups()) {
    seconds = std::max(seconds, group.cpu_seconds());
    bytes = std::max<uint64_t>(bytes, group.memory_bytes());
  }
  if (shown.compile().verdict() != v1::VERDICT_ACCEPTED) return;
  shown.set_cpu_seconds(RoundTimeUp(seconds));
  shown.set_memory_bytes(std::bit_ceil(std::max<uint64_t>(bytes, 16 * kMiB)));
}

// `full` is what a submitter with full feedback would see.
v1::Judgement AtLevel(Feedback feedback, v1::Judgement full) {
  if (feedback == Feedback::kFull) return full;
  v1::Judgement shown;
  shown.set_attempt(full.attempt());
  if (!full.has_summary()) return shown;
  shown.set_problem_version(full.problem_version());
  shown.set_test_count(full.test_count());
  shown.set_error(full.error());
  shown.mutable_summary()->set_verdict(full.summary().verdict());
  shown.mutable_summary()->set_message(full.summary().message());
  if (full.has_compile()) {
    // The compiler sees no test, but its time would help to work out that of the tests.
    v1::CompileResult& compile = *shown.mutable_compile() = full.compile();
    compile.clear_seconds();
    compile.clear_cached();
  }
  if (feedback == Feedback::kRounded) AddRoundedFigures(full.summary(), shown);
  return shown;
}

}  // namespace

void Disclose(const Caller& caller, v1::Submission& submission) {
  if (caller.is_admin()) return;
  const Feedback feedback = FeedbackFor(caller, submission.own_test());
  if (submission.has_judgement())
    *submission.mutable_judgement() =
        AtLevel(feedback, ForSubmitter(*submission.mutable_judgement()));
  for (v1::Judgement& judgement : *submission.mutable_earlier())
    judgement = AtLevel(feedback, ForSubmitter(judgement));
  if (feedback == Feedback::kFull) return;
  submission.set_feedback_level(feedback == Feedback::kRounded ? v1::FEEDBACK_LEVEL_ROUNDED
                                                               : v1::FEEDBACK_LEVEL_VERDICT);
  // A first try is due at the moment of the verdict.
  for (v1::Delivery& delivery : *submission.mutable_deliveries()) delivery.clear_next_try_time();
}

absl::Status DiscloseLookup(const Caller& caller, const absl::Status& status) {
  if (caller.is_admin() || !absl::IsFailedPrecondition(status)) return status;
  return absl::FailedPreconditionError("the problem could not be loaded; an admin can see why");
}

absl::Status DiscloseError(const Caller& caller, const absl::Status& status) {
  if (caller.is_admin()) return status;
  if (absl::IsUnavailable(status) || absl::IsAborted(status)) {
    return absl::UnavailableError("the server or its store is unavailable; try again");
  }
  if (absl::IsInternal(status) || absl::IsDataLoss(status) || absl::IsUnknown(status)) {
    return {status.code(), "the server failed; an admin can see why"};
  }
  return status;
}

void Disclose(const Caller& caller, v1::Problem& problem) {
  if (caller.is_admin()) return;
  v1::Problem shown;
  shown.set_id(problem.id());
  shown.set_title(problem.title());
  shown.set_version(problem.version());
  shown.set_test_count(problem.test_count());
  shown.set_statement(problem.statement());
  shown.set_submission_kind(problem.submission_kind());
  *shown.mutable_limits() = problem.limits();
  shown.mutable_samples()->Swap(problem.mutable_samples());
  problem = std::move(shown);
}

}  // namespace juiz
