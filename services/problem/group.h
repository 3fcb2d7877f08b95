// How the results of a problem's own tests become a verdict and a score.

#ifndef JUIZ_SERVICES_PROBLEM_GROUP_H_
#define JUIZ_SERVICES_PROBLEM_GROUP_H_

#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace juiz {

struct Member {
  // Exactly one is set: an index into the problem's tests, or into its groups. A test may be a
  // member of several groups.
  std::optional<size_t> test;
  std::optional<size_t> group;
  // What a test earns when it is accepted, times the checker's fraction if it gives one. A checker
  // that gives points overrides it.
  double points = 0;
  double points_if_failed = 0;
  // If false, it is judged and shown but has no say in this group's verdict or score.
  bool counts = true;
  // If it fails, the members after it are skipped, whatever the group's own rule.
  bool is_vital = false;
  // If set, a test passes only if the checker's fraction is above 0 and at most this.
  std::optional<double> threshold;
};

struct ScoreRange {
  double least = -INFINITY;
  double most = INFINITY;
};

struct Group {
  enum class Aggregation {
    kSum,
    kMin,
    kMax,
    kAverage,
    kAllOrNothing,  // `max_score` if every member is accepted, else 0.
    kProduct,       // `max_score`, times the part of it that each member earns.
  };
  enum class VerdictRule {
    kFirstFailure,
    kWorstFailure,  // Runtime error, then memory, time and output limits, then wrong answer.
    kAlwaysAccept,
  };

  std::string name;
  // In the order in which they are judged.
  std::vector<Member> members;
  Aggregation aggregation = Aggregation::kAllOrNothing;
  double max_score = 0;
  VerdictRule verdict_rule = VerdictRule::kFirstFailure;
  // Its verdict is accepted if that of any member is.
  bool accept_if_any = false;
  // Its members after the first that fails are skipped.
  bool stop_on_failure = false;
  // A test that fails stops it even if it earns partial credit, and those after it earn nothing.
  bool stops_on_partial_credit = false;
  // Earlier groups. Unless all are accepted, this one is skipped and earns nothing.
  std::vector<size_t> dependencies;
  // It earns nothing unless its own rules accept it.
  bool scores_only_if_accepted = false;
  // A score outside this is the checker's fault, and so a judge error.
  ScoreRange range;
  // If the checker gives its tests any points, it earns their sum instead, and has no maximum.
  bool sums_checker_points = false;
  // Its score has no maximum, so `max_score` is not reported.
  bool unbounded = false;
  // It is set only for the root, whose best score is then the bottom of its range.
  bool lower_is_better = false;
  // If set, the problem's scoring program gives its verdict and score, and gets these arguments.
  std::optional<std::vector<std::string>> scorer_arguments;
  // If set, its score is reported with this many decimal places, and a tie goes to the even digit.
  // So is the root's maximum. Its parent still counts the exact score.
  std::optional<int> score_digits;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_PROBLEM_GROUP_H_
