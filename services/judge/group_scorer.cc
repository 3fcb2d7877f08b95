#include "services/judge/group_scorer.h"

#include <algorithm>
#include <numeric>

#include "absl/strings/str_format.h"
#include "services/base/text.h"
#include "services/judge/decimal.h"

namespace juiz {
namespace {

// Of a group's verdicts, the first of the highest severity stands for them all.
int Severity(v1::Verdict verdict, Group::VerdictRule rule) {
  constexpr v1::Verdict kOrder[] = {v1::VERDICT_ACCEPTED,
                                    v1::VERDICT_UNCHECKED,
                                    v1::VERDICT_SKIPPED,
                                    v1::VERDICT_PRESENTATION_ERROR,
                                    v1::VERDICT_WRONG_ANSWER,
                                    v1::VERDICT_OUTPUT_LIMIT_EXCEEDED,
                                    v1::VERDICT_TIME_LIMIT_EXCEEDED,
                                    v1::VERDICT_MEMORY_LIMIT_EXCEEDED,
                                    v1::VERDICT_RUNTIME_ERROR,
                                    v1::VERDICT_INVALID_INPUT,
                                    v1::VERDICT_JUDGE_ERROR};
  if (rule != Group::VerdictRule::kWorstFailure && IsFailure(verdict) &&
      verdict != v1::VERDICT_JUDGE_ERROR) {
    verdict = v1::VERDICT_WRONG_ANSWER;
  }
  return std::ranges::find(kOrder, verdict) - std::begin(kOrder);
}

double Aggregate(const Group& group, const std::vector<double>& scores) {
  using enum Group::Aggregation;
  if (scores.empty()) return 0;
  if (group.aggregation == kMin) return std::ranges::min(scores);
  if (group.aggregation == kMax) return std::ranges::max(scores);
  if (group.aggregation == kProduct) {
    double product = group.max_score;
    for (const double score : scores) product *= product == 0 ? 0 : score / group.max_score;
    return product;
  }
  const double sum = std::accumulate(scores.begin(), scores.end(), 0.0);
  return group.aggregation == kAverage ? sum / std::ssize(scores) : sum;
}

// The result as a group with this threshold sees it, where it is all or nothing.
v1::TestResult HeldToThreshold(v1::TestResult result, double threshold) {
  if (!result.has_fraction() && result.verdict() != v1::VERDICT_ACCEPTED) return result;
  const double outcome = result.has_fraction() ? result.fraction() : 1;
  result.clear_score();
  result.set_verdict(outcome > 0 && outcome <= threshold ? v1::VERDICT_ACCEPTED
                                                         : v1::VERDICT_WRONG_ANSWER);
  return result;
}

v1::TestResult WithoutTexts(const v1::TestResult& result) {
  v1::TestResult kept;
  kept.set_index(result.index());
  kept.set_verdict(result.verdict());
  kept.set_cpu_seconds(result.cpu_seconds());
  kept.set_memory_bytes(result.memory_bytes());
  if (result.has_points()) kept.set_points(result.points());
  if (result.has_fraction()) kept.set_fraction(result.fraction());
  if (result.has_solution_run()) {
    *kept.mutable_solution_run() = result.solution_run();
    kept.mutable_solution_run()->clear_errors();
  }
  return kept;
}

double Earned(const Member& member, const v1::TestResult& result) {
  if (result.has_points()) return result.points();
  if (result.has_fraction()) return member.points * result.fraction();
  if (result.verdict() == v1::VERDICT_ACCEPTED) return member.points;
  return IsFailure(result.verdict()) ? member.points_if_failed : 0;
}

// Printing rounds the exact binary value and sends a tie to the even digit, as Python's `round`
// does in CMS. Adding 0 takes the sign off a zero.
double Reported(double score, std::optional<int> digits) {
  if (!digits) return RoundPoints(score);
  return ReadDecimal(absl::StrFormat("%.*f", *digits, score)).value_or(score) + 0.0;
}

}  // namespace

GroupScorer::GroupScorer(const std::vector<Group>& groups, size_t test_count, Skipping skipping)
    : groups_(groups),
      skipping_(skipping),
      may_skip_(skipping == Skipping::kAfterFailure),
      memberships_of_tests_(test_count) {
  Reset();
}

void GroupScorer::Reset() {
  nodes_.assign(groups_.size(), {});
  memberships_of_tests_.assign(memberships_of_tests_.size(), {});
  summary_.Clear();
  any_failed_ = false;
  slack_ = 0;
  std::vector<size_t> empty;
  for (size_t index = 0; index < groups_.size(); ++index) {
    const Group& group = groups_[index];
    needs_grader_ |= group.scorer_arguments.has_value();
    Node& node = nodes_[index];
    node.pending = group.members.size() + group.dependencies.size();
    node.grades.resize(group.members.size());
    slack_ += 1e-6 * std::ssize(group.members);
    if (node.pending == 0) empty.push_back(index);
    for (size_t position = 0; position < group.members.size(); ++position) {
      const Member& member = group.members[position];
      (member.test ? memberships_of_tests_[*member.test] : nodes_[*member.group].memberships)
          .push_back({index, position});
    }
    for (const size_t dependency : group.dependencies) {
      nodes_[dependency].dependents.push_back(index);
    }
    may_skip_ |=
        skipping_ != Skipping::kNone && (group.stop_on_failure || !group.dependencies.empty() ||
                                         std::ranges::any_of(group.members, &Member::is_vital));
  }
  for (const size_t index : empty) Settle(index);
}

bool GroupScorer::Needs(size_t test) const {
  if (!may_skip_) return true;
  if (skipping_ == Skipping::kAfterFailure && any_failed_) return false;
  return AnyIsOpen(memberships_of_tests_[test]);
}

// What belongs to no group, as the root does, is always needed.
bool GroupScorer::AnyIsOpen(const std::vector<Membership>& memberships) const {
  return memberships.empty() || std::ranges::any_of(memberships, [this](Membership membership) {
           const Node& node = nodes_[membership.group];
           return !node.blocked_by && membership.position <= node.last_position &&
                  AnyIsOpen(node.memberships);
         });
}

void GroupScorer::Add(const v1::TestResult& result) {
  if (needs_grader_) results_.push_back(WithoutTexts(result));
  any_failed_ |= IsFailure(result.verdict());
  CountInSummary(result, summary_);
  for (const Membership membership : memberships_of_tests_[result.index()]) {
    const Group& group = groups_[membership.group];
    const Member& member = group.members[membership.position];
    std::optional<v1::TestResult> held;
    if (member.threshold) held = HeldToThreshold(WithoutTexts(result), *member.threshold);
    const v1::TestResult& seen = held ? *held : result;
    CountInGroup(seen, nodes_[membership.group].result);
    const bool failed = IsFailure(seen.verdict());
    // After partial credit, the other tests still decide how much the group earns.
    const bool partial =
        (seen.fraction() > 0 || seen.points() > 0) && !group.stops_on_partial_credit;
    SetGrade(membership, {seen.verdict(), Earned(member, seen), failed && !partial,
                          failed ? std::optional(seen.verdict()) : std::nullopt});
  }
}

void GroupScorer::Regrade(const GroupGrader& grader) {
  grader_ = &grader;
  const std::vector<v1::TestResult> results = std::exchange(results_, {});
  Reset();
  for (const v1::TestResult& result : results) Add(result);
  grader_ = nullptr;
}

void GroupScorer::SetGrade(Membership membership, Grade grade) {
  const Group& group = groups_[membership.group];
  Node& node = nodes_[membership.group];
  node.grades[membership.position] = grade;
  // Where the worst failure counts, a presentation error may yet give way to any other.
  const bool mild = grade.verdict == v1::VERDICT_PRESENTATION_ERROR &&
                    group.verdict_rule == Group::VerdictRule::kWorstFailure;
  const Member& member = group.members[membership.position];
  const bool is_fatal = member.is_vital && grade.failure.has_value();
  const bool ends_group = (group.stop_on_failure && !mild) || is_fatal;
  if (grade.stops && !grade.provisional && ends_group && member.counts &&
      membership.position <= node.last_position) {
    node.last_position = membership.position;
    // A vital member of a group also ends the groups that hold that group.
    for (const auto [outer, position] : is_fatal ? node.memberships : std::vector<Membership>())
      nodes_[outer].last_position = std::min(nodes_[outer].last_position, position);
  }
  if (--node.pending == 0) Settle(membership.group);
}

void GroupScorer::Settle(size_t group_index) {
  const Group& group = groups_[group_index];
  Node& node = nodes_[group_index];
  Grade grade = GradeOf(group_index);
  grade.unbounded |= group.unbounded;
  if (group.scorer_arguments) AskGrader(group_index, grade);
  grade.provisional |= std::ranges::any_of(node.grades, &Grade::provisional);
  if (!node.blocked_by && !group.members.empty() && !grade.provisional) HoldToRange(group, grade);
  if (group.scores_only_if_accepted && grade.verdict != v1::VERDICT_ACCEPTED) grade.score = 0;
  const bool is_root = group_index == 0;
  if (is_root) root_ = grade;
  const double max_score = grade.unbounded ? 0 : group.max_score;
  node.result.set_name(group.name);
  node.result.set_score(Reported(grade.score, group.score_digits));
  node.result.set_max_score(Reported(max_score, is_root ? group.score_digits : std::nullopt));
  const bool partial =
      grade.verdict == v1::VERDICT_ACCEPTED && RoundPoints(grade.score) < RoundPoints(max_score);
  node.result.set_verdict(node.blocked_by ? v1::VERDICT_SKIPPED
                          : partial       ? grade.failure.value_or(grade.verdict)
                                          : grade.verdict);
  for (const size_t index : node.dependents) {
    Node& dependent = nodes_[index];
    // Tests that are run to get their answers are unchecked, and all of them must run.
    if (grade.verdict != v1::VERDICT_ACCEPTED && grade.verdict != v1::VERDICT_UNCHECKED &&
        !grade.provisional && !dependent.blocked_by) {
      dependent.blocked_by = grade.verdict;
    }
    if (--dependent.pending == 0) Settle(index);
  }
  for (const Membership membership : node.memberships) SetGrade(membership, grade);
}

GroupScorer::Grade GroupScorer::GradeOf(size_t group_index) const {
  const Group& group = groups_[group_index];
  const Node& node = nodes_[group_index];
  if (node.blocked_by) return {*node.blocked_by, 0, IsFailure(*node.blocked_by)};

  v1::Verdict verdict = v1::VERDICT_ACCEPTED;
  bool any_accepted = false;
  bool any_skipped = false;
  std::optional<v1::Verdict> failure;
  std::vector<double> scores;
  for (size_t i = 0; i < group.members.size() && i <= node.last_position; ++i) {
    if (!group.members[i].counts) continue;
    const Grade& grade = node.grades[i];
    if (Severity(grade.verdict, group.verdict_rule) > Severity(verdict, group.verdict_rule)) {
      verdict = grade.verdict;
    }
    if (!failure) failure = grade.failure;
    any_accepted |= grade.verdict == v1::VERDICT_ACCEPTED;
    any_skipped |= grade.verdict == v1::VERDICT_SKIPPED;
    scores.push_back(grade.score);
  }
  if (group.stops_on_partial_credit && node.last_position < group.members.size() - 1)
    scores.push_back(0);
  // A group that the caller cut short keeps the verdict that says why.
  const bool forgives = (group.accept_if_any && any_accepted) ||
                        group.verdict_rule == Group::VerdictRule::kAlwaysAccept;
  if (forgives && !any_skipped && IsFailure(verdict) && verdict != v1::VERDICT_JUDGE_ERROR) {
    verdict = v1::VERDICT_ACCEPTED;
  }
  if (group.sums_checker_points) {
    const double sum = std::accumulate(scores.begin(), scores.end(), 0.0);
    if (sum > 0) return {verdict, sum, IsFailure(verdict), failure, /*unbounded=*/true};
  }
  const double score = group.aggregation != Group::Aggregation::kAllOrNothing
                           ? Aggregate(group, scores)
                       : verdict == v1::VERDICT_ACCEPTED ? group.max_score
                                                         : 0;
  return {verdict, score, IsFailure(verdict), failure};
}

void GroupScorer::AskGrader(size_t group_index, Grade& grade) {
  const Group& group = groups_[group_index];
  const Node& node = nodes_[group_index];
  grade.provisional = grader_ == nullptr;
  if (grade.provisional || node.blocked_by || grade.verdict == v1::VERDICT_JUDGE_ERROR) return;
  std::vector<GroupRuling> members;
  bool any_skipped = false;
  for (size_t i = 0; i < group.members.size() && i <= node.last_position; ++i) {
    const Grade& member = node.grades[i];
    if (!group.members[i].counts) continue;
    if (member.verdict == v1::VERDICT_UNCHECKED) return;
    any_skipped |= member.verdict == v1::VERDICT_SKIPPED;
    if (member.verdict != v1::VERDICT_SKIPPED) members.push_back({member.verdict, member.score});
  }
  if (members.empty()) return;
  const absl::StatusOr<GroupRuling> ruling = (*grader_)(group, members, results_);
  if (!ruling.ok()) return Fail(PrintableLines(ruling.status().message()), grade);
  const bool passes = ruling->verdict == v1::VERDICT_ACCEPTED && !any_skipped;
  const bool only_passes_or_fails = group.aggregation == Group::Aggregation::kAllOrNothing;
  grade.score = !only_passes_or_fails ? ruling->score : passes ? group.max_score : 0;
  // A group that the caller cut short keeps the verdict that says why.
  if (ruling->verdict == v1::VERDICT_UNSPECIFIED || any_skipped) return;
  grade.verdict = ruling->verdict;
  grade.stops = IsFailure(grade.verdict);
  if (grade.stops && !grade.failure) grade.failure = grade.verdict;
}

void GroupScorer::HoldToRange(const Group& group, Grade& grade) {
  // A solution may lose points by failing, so only one that never failed must reach the bottom.
  const bool flawless = grade.verdict == v1::VERDICT_ACCEPTED && !grade.failure;
  const bool judged = grade.verdict == v1::VERDICT_ACCEPTED || IsFailure(grade.verdict);
  const bool above = judged && grade.score > group.range.most + slack_;
  if (!above && !(flawless && grade.score < group.range.least - slack_)) return;
  Fail(absl::StrFormat("the checker's scores give %s %.10g points, but the package allows %s %.10g",
                       group.name.empty() ? "the solution" : "the group " + Printable(group.name),
                       grade.score, above ? "at most" : "no fewer than",
                       above ? group.range.most : group.range.least),
       grade);
}

void GroupScorer::Fail(const std::string& message, Grade& grade) {
  if (summary_.verdict() != v1::VERDICT_JUDGE_ERROR) {
    summary_.set_verdict(v1::VERDICT_JUDGE_ERROR);
    summary_.set_message(message);
  }
  grade = {v1::VERDICT_JUDGE_ERROR, 0, /*stops=*/true, v1::VERDICT_JUDGE_ERROR};
}

v1::Summary GroupScorer::Finish() {
  v1::Summary summary = summary_;
  // A judge error stands wherever it was. So does the failure, in a test that has no say, that
  // made the caller skip the rest.
  if (summary.verdict() != v1::VERDICT_JUDGE_ERROR && root_.verdict != v1::VERDICT_SKIPPED) {
    summary.set_verdict(nodes_[0].result.verdict());
  }
  summary.set_score(nodes_[0].result.score());
  summary.set_max_score(nodes_[0].result.max_score());
  summary.set_lower_is_better(groups_[0].lower_is_better);

  for (const Node& node : nodes_) {
    if (node.result.total() > 0) *summary.add_groups() = node.result;
  }
  return summary;
}

}  // namespace juiz
