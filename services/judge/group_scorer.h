// Scoring by a problem's tree of groups, and which tests that still needs.

#ifndef JUIZ_SERVICES_JUDGE_GROUP_SCORER_H_
#define JUIZ_SERVICES_JUDGE_GROUP_SCORER_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "juiz/v1/result.pb.h"
#include "services/problem/group.h"

namespace juiz {

// It takes results in the order of the tests, so what it skips and what it scores are what one
// slot would give.
class GroupScorer {
 public:
  enum class Skipping {
    kNone,          // The verdict and the score are still those of kByGroups.
    kByGroups,      // The tests that no group needs.
    kAfterFailure,  // Also all those after the first that fails.
  };

  // `groups` is not empty, and must outlive the scorer.
  GroupScorer(const std::vector<Group>& groups, size_t test_count, Skipping skipping);

  // Whether Needs can ever be false.
  bool may_skip() const { return may_skip_; }

  // Once false, it stays so.
  bool Needs(size_t test) const;

  // The next test's result, which is "skipped" if it was not needed.
  void Add(const v1::TestResult& result);

  // After the last test, sets the verdict, the score and the groups of a summary of all the tests.
  // The groups listed are those that hold tests themselves. Where a group's rules forgive a failure
  // that cost it points, the verdict is still that failure's.
  void Finish(v1::Summary& summary) const;

  // Also after the last test: the root's verdict by its own rules, and any group's score.
  v1::Verdict Ruling() const { return root_.verdict; }
  double ScoreOf(size_t group) const { return nodes_[group].result.score(); }

 private:
  struct Place {
    size_t group;
    size_t position;
  };
  struct Grade {
    v1::Verdict verdict = v1::VERDICT_SKIPPED;
    double score = 0;
    // It failed, and a group that stops on failure has no use for the members after it.
    bool stops = false;
    // The first in it that has a say, even if that was forgiven.
    std::optional<v1::Verdict> failure;
  };
  struct Node {
    std::vector<Place> places;
    std::vector<size_t> dependents;
    // Members and dependencies that have no grade yet.
    size_t pending = 0;
    // Of each member.
    std::vector<Grade> grades;
    // The last member that has a say.
    size_t last_position = SIZE_MAX;
    // The verdict of a dependency that failed.
    std::optional<v1::Verdict> blocked_by;
    v1::GroupResult result;
  };

  bool AnyIsOpen(const std::vector<Place>& places) const;
  void Tell(Place place, Grade grade);
  void Settle(size_t group);
  Grade GradeOf(size_t group) const;

  const std::vector<Group>& groups_;
  const Skipping skipping_;
  bool may_skip_;
  bool any_failed_ = false;
  std::vector<Node> nodes_;
  std::vector<std::vector<Place>> places_of_tests_;
  Grade root_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_GROUP_SCORER_H_
