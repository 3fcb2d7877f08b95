#include "services/judge/scorer.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace juiz {
namespace {

// Of several verdicts, the first of the highest rank stands for them all.
int Rank(v1::Verdict verdict) {
  switch (verdict) {
    case v1::VERDICT_UNSPECIFIED:
      return 0;
    case v1::VERDICT_ACCEPTED:
      return 1;
    case v1::VERDICT_UNCHECKED:
      return 2;
    case v1::VERDICT_SKIPPED:
      return 3;
    default:
      return 4;
    case v1::VERDICT_JUDGE_ERROR:
      return 5;
  }
}

template <typename Totals>
void Count(v1::Verdict verdict, Totals& totals) {
  if (Rank(verdict) > Rank(totals.verdict())) totals.set_verdict(verdict);
  totals.set_passed(totals.passed() + (verdict == v1::VERDICT_ACCEPTED));
  totals.set_total(totals.total() + 1);
}

}  // namespace

double RoundPoints(double points) { return std::round(points * 1e6) / 1e6; }

void CountInGroup(const v1::TestResult& result, v1::GroupResult& group) {
  Count(result.verdict(), group);
  group.set_cpu_seconds(std::max(group.cpu_seconds(), result.cpu_seconds()));
  group.set_memory_bytes(std::max(group.memory_bytes(), result.memory_bytes()));
}

bool IsFailure(v1::Verdict verdict) { return Rank(verdict) > Rank(v1::VERDICT_SKIPPED); }

void CountInSummary(const v1::TestResult& result, v1::Summary& summary) {
  Count(result.verdict(), summary);
  summary.set_unchecked(summary.unchecked() + (result.verdict() == v1::VERDICT_UNCHECKED));
}

void EvenScorer::Add(const v1::TestResult& result) {
  v1::GroupResult*& group = groups_[result.group()];
  if (group == nullptr) {
    group = summary_.add_groups();
    group->set_name(result.group());
  }
  CountInGroup(result, *group);
  CountInSummary(result, summary_);
}

v1::Summary EvenScorer::Finish() {
  double score = 0;
  double max_score = 0;
  for (v1::GroupResult& group : *summary_.mutable_groups()) {
    const double points = 100.0 / summary_.groups_size();
    const double earned = group.verdict() == v1::VERDICT_ACCEPTED ? points : 0;
    group.set_score(RoundPoints(earned));
    group.set_max_score(RoundPoints(points));
    score += earned;
    max_score += points;
  }
  summary_.set_score(RoundPoints(score));
  summary_.set_max_score(RoundPoints(max_score));
  return std::move(summary_);
}

void PerTestScorer::Add(const v1::TestResult& result) {
  EvenScorer::Add(result);
  const double whole = result.verdict() == v1::VERDICT_ACCEPTED ? 1 : 0;
  scores_of_groups_[result.group()] +=
      result.has_fraction() ? std::clamp(result.fraction(), 0.0, 1.0) : whole;
}

v1::Summary PerTestScorer::Finish() {
  v1::Summary summary = EvenScorer::Finish();
  double score = 0;
  for (v1::GroupResult& group : *summary.mutable_groups()) {
    score += scores_of_groups_[group.name()];
    group.set_score(RoundPoints(scores_of_groups_[group.name()]));
    group.set_max_score(group.total());
  }
  summary.set_score(RoundPoints(score));
  summary.set_max_score(summary.total());
  return summary;
}

}  // namespace juiz
