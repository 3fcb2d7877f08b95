#ifndef JUIZ_SERVICES_JUDGE_GROUP_SCORER_H_
#define JUIZ_SERVICES_JUDGE_GROUP_SCORER_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "services/judge/scorer.h"
#include "services/problem/group.h"

namespace juiz {

// Scores a problem's own tests by its tree of groups.
class GroupScorer final : public Scorer {
 public:
  enum class Skipping {
    kNone,          // The verdict and the score are still those of kByGroups.
    kByGroups,      // The tests that no group needs.
    kAfterFailure,  // Also all those after the first that fails.
  };

  // `groups` is not empty, and must outlive the scorer.
  GroupScorer(const std::vector<Group>& groups, size_t test_count, Skipping skipping);

  bool Needs(size_t test) const override;
  bool skips_by_groups() const override { return may_skip_; }
  void Add(const v1::TestResult& result) override;
  // No program can run while tests are being settled. So until Regrade, what a scoring program may
  // yet decide stops no test, and afterwards it leaves out those that should not have counted.
  bool needs_grader() const override { return needs_grader_; }
  void Regrade(const GroupGrader& grader) override;
  // The groups listed are those that hold tests themselves. Where a group's rules forgive a failure
  // that cost it points, the verdict is still that failure's. A group's score outside its range is
  // a judge error, which the summary's message explains.
  v1::Summary Finish() override;

  // After the last test, these give the root's verdict by its own rules, and any group's score.
  v1::Verdict Ruling() const { return root_.verdict; }
  double ScoreOf(size_t group) const { return nodes_[group].result.score(); }

 private:
  struct Membership {
    size_t group;
    size_t position;
  };
  struct Grade {
    v1::Verdict verdict = v1::VERDICT_SKIPPED;
    double score = 0;
    // It failed, and a group that stops on failure has no use for the members after it.
    bool stops = false;
    // The first failure that counts in it, even if the group's rules forgave that.
    std::optional<v1::Verdict> failure;
    // The score is the checker's own, and has no maximum.
    bool unbounded = false;
    // A scoring program may yet change it.
    bool provisional = false;
  };
  struct Node {
    std::vector<Membership> memberships;
    std::vector<size_t> dependents;
    // Members and dependencies that have no grade yet.
    size_t pending = 0;
    // There is one for each member.
    std::vector<Grade> grades;
    // The members after this one no longer count.
    size_t last_position = SIZE_MAX;
    // The verdict of a dependency that failed.
    std::optional<v1::Verdict> blocked_by;
    v1::GroupResult result;
  };

  void Reset();
  bool AnyIsOpen(const std::vector<Membership>& memberships) const;
  void SetGrade(Membership membership, Grade grade);
  void Settle(size_t group);
  Grade GradeOf(size_t group) const;
  void AskGrader(size_t group, Grade& grade);
  void HoldToRange(const Group& group, Grade& grade);
  void Fail(const std::string& message, Grade& grade);

  const std::vector<Group>& groups_;
  const Skipping skipping_;
  bool may_skip_;
  bool any_failed_ = false;
  // How far a score may stray from its range because a checker rounded each test's share.
  double slack_ = 0;
  std::vector<Node> nodes_;
  std::vector<std::vector<Membership>> memberships_of_tests_;
  Grade root_;
  v1::Summary summary_;

  bool needs_grader_ = false;
  // They are kept only for Regrade, without their messages.
  std::vector<v1::TestResult> results_;
  const GroupGrader* grader_ = nullptr;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_GROUP_SCORER_H_
