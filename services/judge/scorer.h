// How the results of tests become a verdict and a score, and which tests that still needs.

#ifndef JUIZ_SERVICES_JUDGE_SCORER_H_
#define JUIZ_SERVICES_JUDGE_SCORER_H_

#include <functional>
#include <memory>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "juiz/v1/result.pb.h"
#include "services/problem/group.h"

namespace juiz {

// Whether the verdict counts against the solution or the test, as unchecked and skipped do not.
bool IsFailure(v1::Verdict verdict);

// Rounds to six places, so that thirds of 100 add up to 100.
double RoundPoints(double points);

// These add a test to the counts and the worst verdict, and to a group's time and memory.
void CountInGroup(const v1::TestResult& result, v1::GroupResult& group);
void CountInSummary(const v1::TestResult& result, v1::Summary& summary);

struct GroupRuling {
  v1::Verdict verdict = v1::VERDICT_UNSPECIFIED;
  double score = 0;
};

// Runs a problem's scoring program on one group. `members` are those of the group that count and
// were judged, and `tests` are all the results so far. The verdict is unspecified if the program
// gives none. An error's message is for the jury.
using GroupGrader = std::function<absl::StatusOr<GroupRuling>(
    const Group& group, absl::Span<const GroupRuling> members,
    absl::Span<const v1::TestResult> tests)>;

// A Scorer takes results in the order of their tests, so what it skips and what it scores are what
// one slot would give. It is for one thread at a time.
class Scorer {
 public:
  virtual ~Scorer() = default;

  // Once this is false for a test, it stays so.
  virtual bool Needs(size_t test) const = 0;
  // Whether the problem's groups may make it skip tests.
  virtual bool skips_by_groups() const { return false; }

  // Takes the next test's result, which is "skipped" if the test was not needed.
  virtual void Add(const v1::TestResult& result) = 0;
  // Whether a program must score the results, in which case Regrade must come before Finish.
  virtual bool needs_grader() const { return false; }
  // It waits for `grader`, so its caller needs a slot.
  virtual void Regrade(const GroupGrader& /*grader*/) {}
  // Call it once, after the last test.
  virtual v1::Summary Finish() = 0;
};

// The groups that the tests name share 100 points evenly, and one earns its share when all its
// tests are accepted. Memory grows with the number of groups, not of tests.
class EvenScorer : public Scorer {
 public:
  explicit EvenScorer(bool stop_on_failure = false) : stop_on_failure_(stop_on_failure) {}

  bool Needs(size_t /*test*/) const override {
    return !stop_on_failure_ || !IsFailure(summary_.verdict());
  }
  void Add(const v1::TestResult& result) override;
  v1::Summary Finish() override;

 private:
  const bool stop_on_failure_;
  v1::Summary summary_;
  absl::flat_hash_map<std::string, v1::GroupResult*> groups_;
};

// Each test earns one point if it is accepted, or the part of one that the checker gives.
class PerTestScorer final : public EvenScorer {
 public:
  void Add(const v1::TestResult& result) override;
  v1::Summary Finish() override;

 private:
  absl::flat_hash_map<std::string, double> scores_of_groups_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_SCORER_H_
