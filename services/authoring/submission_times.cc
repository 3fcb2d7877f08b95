#include "services/authoring/submission_times.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "services/base/status.h"
#include "services/base/text.h"
#include "services/judge/reference.h"

namespace juiz {

SubmissionTimes::SubmissionTimes(const Judge& judge, const EvaluationRequest& request,
                                 const JurySubmission& expected) {
  const Problem& problem = request.loaded->problem;
  const Limits& limits = request.pipeline.limits;
  const Language* language =
      judge.languages().Find(judge.compiler().LanguageOf(expected.code).value_or(""));
  const Allowances allowances = language != nullptr ? language->allowances : Allowances();
  most_seconds_ = absl::ToDoubleSeconds(allowances.AddTo(limits).time) * limits.overtime;
  const double scale =
      absl::FDivDuration(judge.LimitsFor(problem, expected.code).time, problem.limits.time);

  const auto watch = [&](const SubmissionRule* rule, BoundingTime::Side side) {
    watched_.push_back({rule,
                        {.side = side,
                         .submission = Printable(expected.code.name),
                         .factor = allowances.time_factor * scale,
                         .extra_seconds = absl::ToDoubleSeconds(allowances.extra_time)}});
  };
  using enum BoundingTime::Side;
  const std::set too_slow = {v1::VERDICT_TIME_LIMIT_EXCEEDED};
  if (problem.takes_outputs() && !problem.takes_program()) return;
  if (!expected.ignored_in_timing) {
    if (expected.sets_time_limit || IsLabelledAccepted(expected)) watch(nullptr, kBelow);
    if (expected.required == too_slow ||
        (!expected.over_all_tests && expected.permitted == too_slow)) {
      watch(nullptr, kAbove);
    }
  }
  for (const auto& rule : expected.rules) {
    if (rule->ignored_in_timing) continue;
    if (rule->sets_time_limit || rule->permitted == std::set{v1::VERDICT_ACCEPTED}) {
      watch(rule.get(), kBelow);
    }
    if (rule->required == too_slow) watch(rule.get(), kAbove);
  }
}

void SubmissionTimes::Add(const v1::TestResult& result) {
  if (result.verdict() == v1::VERDICT_SKIPPED) return;
  const bool stopped = result.verdict() == v1::VERDICT_TIME_LIMIT_EXCEEDED;
  double seconds = stopped ? std::max(result.cpu_seconds(), most_seconds_) : result.cpu_seconds();
  // One that waits for ever, as for an answer to a query that it never flushed, uses no CPU time.
  if (stopped && result.solution_run().ending() == v1::Run::ENDING_WALL_LIMIT) seconds = INFINITY;
  for (auto& [rule, time, ran] : watched_) {
    if (rule != nullptr && !rule->Covers(result.index())) continue;
    if (ran && std::pair(stopped, seconds) <= std::pair(time.stopped, time.seconds)) continue;
    ran = true;
    time.test = Printable(result.name());
    time.seconds = seconds;
    time.stopped = stopped;
  }
}

bool SubmissionTimes::AllStopped(BoundingTime::Side side) const {
  return std::ranges::all_of(
      watched_, [side](const Watched& one) { return one.time.side != side || one.time.stopped; });
}

std::vector<BoundingTime> SubmissionTimes::Times() const {
  std::vector<BoundingTime> times;
  for (const Watched& one : watched_) {
    if (one.ran) times.push_back(one.time);
  }
  return times;
}

absl::Status Retime(EvaluationRequest request, const JurySubmission& expected,
                    BoundingTime::Side side, JuryRuns& runs, std::vector<BoundingTime>& times) {
  SubmissionTimes measured(runs.judge(), request, expected);
  bool broken = false;
  bool enough = false;
  const absl::Status status = runs.Evaluate(std::move(request), [&](const EvaluationEvent& event) {
    if (const auto* compile = std::get_if<v1::CompileResult>(&event)) {
      broken = compile->verdict() != v1::VERDICT_ACCEPTED;
    }
    for (const v1::TestResult& result : ResultsIn(event)) {
      broken |= result.verdict() == v1::VERDICT_JUDGE_ERROR;
      measured.Add(result);
    }
    enough = broken || measured.AllStopped(side);
    return enough ? absl::CancelledError() : absl::OkStatus();
  });
  if (!enough) JUIZ_RETURN_IF_ERROR(status);
  if (broken) return absl::OkStatus();
  std::erase_if(times, [side](const BoundingTime& time) { return time.side == side; });
  for (BoundingTime& time : measured.Times()) {
    if (time.side == side) times.push_back(std::move(time));
  }
  return absl::OkStatus();
}

}  // namespace juiz
