#include "services/authoring/export/subtasks.h"

#include <set>

#include "services/authoring/export/programs.h"
#include "services/base/status.h"
#include "services/problem/formats/group_builder.h"

namespace juiz::exporting {
namespace {

using Aggregation = Group::Aggregation;
using Rule = Subtask::Rule;
using TestSet = std::set<size_t>;

// Dependencies repeat tests, and this bounds the work and the package that come of it.
constexpr size_t kMostPlaces = 1'000'000;

class Flattener {
 public:
  explicit Flattener(const Writing& writing)
      : writing_(writing), problem_(writing.problem), checker_scores_(MayGivePoints(problem_)) {}

  absl::StatusOr<Scoring> Flatten() {
    const Group& root = problem_.groups[0];
    if (problem_.scorer) return writing_.Cannot("the scoring program ", problem_.scorer->code.name);
    if (root.lower_is_better) return writing_.Cannot("a score of which the lowest is best");
    if (root.unbounded || root.sums_checker_points) {
      return writing_.Cannot("a score that has no maximum");
    }
    if (problem_.checker_scores && problem_.score_rule == ScoreRule::kRequired) {
      return writing_.Cannot("a checker that gives scores to tests that state no worth");
    }
    if (root.aggregation == Aggregation::kAllOrNothing) {
      TestSet all;
      for (size_t test = 0; test < problem_.tests.size(); ++test) all.insert(test);
      JUIZ_RETURN_IF_ERROR(Add({.points = root.max_score}, all));
    } else if (root.scores_only_if_accepted && !Forgives(root) && !checker_scores_ &&
               std::ranges::none_of(root.members, [&](const Member& m) { return Forgives(m); })) {
      JUIZ_RETURN_IF_ERROR(Add({.points = root.max_score}, TestsOf(root)));
    } else {
      TestSet needed;
      for (const Member& member : root.members) {
        const bool is_needed = root.scores_only_if_accepted && !Forgives(root) && member.counts;
        if (is_needed && !Forgives(member)) needed.merge(TestsOf(member));
      }
      JUIZ_RETURN_IF_ERROR(AddGroup(root, 1, std::move(needed)));
    }
    if (scoring_.subtasks.empty()) return writing_.Cannot("a problem in which no test counts");
    const Subtask& first = scoring_.subtasks[0];
    scoring_.is_pass_fail = !scoring_.partial_credit && scoring_.subtasks.size() == 1 &&
                            (first.rule != Rule::kEach || first.tests.size() == 1) &&
                            first.points == kFullScore && !first.threshold &&
                            first.tests.size() == problem_.tests.size();
    return std::move(scoring_);
  }

 private:
  // Whether it may be accepted although one of its tests fails.
  bool Forgives(const Group& group) const {
    if (group.accept_if_any || group.verdict_rule == Group::VerdictRule::kAlwaysAccept) return true;
    return std::ranges::all_of(
        group.members, [&](const Member& member) { return !member.counts || Forgives(member); });
  }
  bool Forgives(const Member& member) const {
    return member.group && Forgives(problem_.groups[*member.group]);
  }

  // The tests that it takes to pass a group or a member.
  TestSet TestsOf(const Member& member) const {
    return member.test ? TestSet{*member.test} : TestsOf(problem_.groups[*member.group]);
  }
  const TestSet& TestsOf(const Group& group) const {
    const auto [place, is_new] = tests_of_.try_emplace(&group);
    TestSet& tests = place->second;
    if (!is_new) return tests;
    for (const size_t other : group.dependencies)
      tests.merge(TestSet(TestsOf(problem_.groups[other])));
    for (const Member& member : group.members) {
      if (member.counts) tests.merge(TestsOf(member));
    }
    return tests;
  }

  absl::Status Cannot(const Group& group, const char* feature) const {
    return writing_.Cannot(feature, group.name.empty() ? "" : ", as in the group ", group.name);
  }

  // `scale` multiplies its points, which it earns only if the `needed` tests pass.
  absl::Status AddGroup(const Group& group, double scale, TestSet needed) {
    for (const size_t other : group.dependencies)
      needed.merge(TestSet(TestsOf(problem_.groups[other])));
    const auto count = std::ranges::count_if(group.members, &Member::counts);
    if (count == 0) return absl::OkStatus();
    if (std::ranges::any_of(group.members,
                            [](const Member& m) { return m.points_if_failed != 0; })) {
      return Cannot(group, "points for a test that fails");
    }
    if (group.aggregation == Aggregation::kMax && count > 1) {
      return Cannot(group, "a score that is the highest of several");
    }
    const bool has_one_group =
        count == 1 && std::ranges::find_if(group.members, &Member::counts)->group;
    const bool adds_up = group.aggregation == Aggregation::kSum ||
                         group.aggregation == Aggregation::kAverage ||
                         group.aggregation == Aggregation::kMax ||
                         (group.aggregation == Aggregation::kMin && has_one_group);
    if (!adds_up) return AddWhole(group, scale, std::move(needed));

    if (group.aggregation == Aggregation::kAverage) scale /= static_cast<double>(count);
    for (const Member& member : group.members) {
      if (!member.counts) continue;
      JUIZ_RETURN_IF_ERROR(member.group
                               ? AddGroup(problem_.groups[*member.group], scale, needed)
                               : AddTest(group, *member.test, scale * member.points, needed));
      if ((group.stop_on_failure || member.is_vital) && !Forgives(member)) {
        needed.merge(TestsOf(member));
      }
    }
    return absl::OkStatus();
  }

  absl::Status AddTest(const Group& group, size_t test, double points, TestSet needed) {
    JUIZ_RETURN_IF_ERROR(AllowPartialCredit(group, points, needed));
    if (!needed.empty()) {
      needed.insert(test);
      return Add({.name = group.name, .points = points}, needed);
    }
    std::vector<Subtask>& subtasks = scoring_.subtasks;
    if (subtasks.empty() || subtasks.back().rule != Rule::kEach ||
        subtasks.back().name != group.name || subtasks.back().points != points) {
      subtasks.push_back({.name = group.name, .rule = Rule::kEach, .points = points});
    }
    subtasks.back().tests.push_back(test);
    return absl::OkStatus();
  }

  // Adds a group that earns nothing if any of its tests earns nothing.
  absl::Status AddWhole(const Group& group, double scale, TestSet needed) {
    Subtask subtask{
        .name = group.name, .points = group.max_score, .threshold = group.members[0].threshold};
    if (group.aggregation != Aggregation::kAllOrNothing) {
      std::set<double> worths;
      JUIZ_RETURN_IF_ERROR(AddWorths(group, worths));
      if (worths.size() > 1 && checker_scores_) {
        return Cannot(group, "the lowest of partial scores that are out of different points");
      }
      if (!worths.empty()) subtask.points = *worths.begin();
      if (group.aggregation == Aggregation::kProduct && checker_scores_)
        subtask.rule = Rule::kProduct;
      JUIZ_RETURN_IF_ERROR(AllowPartialCredit(group, subtask.points, needed));
    }
    subtask.points *= scale;
    needed.merge(TestSet(TestsOf(group)));
    return Add(std::move(subtask), needed);
  }

  absl::Status AddWorths(const Group& group, std::set<double>& worths) const {
    for (const Member& member : group.members) {
      if (!member.counts) continue;
      if (member.test) {
        worths.insert(member.points);
        continue;
      }
      const Group& inner = problem_.groups[*member.group];
      if (inner.aggregation != Aggregation::kMin)
        return Cannot(group, "the lowest of several sums");
      JUIZ_RETURN_IF_ERROR(AddWorths(inner, worths));
    }
    return absl::OkStatus();
  }

  absl::Status AllowPartialCredit(const Group& group, double points, const TestSet& needed) {
    if (!checker_scores_ || points == 0) return absl::OkStatus();
    scoring_.partial_credit = true;
    return needed.empty() ? absl::OkStatus()
                          : Cannot(group, "partial scores that depend on passing other tests");
  }

  absl::Status Add(Subtask subtask, const TestSet& tests) {
    places_ += tests.size();
    if (places_ > kMostPlaces) return writing_.Cannot("so many dependencies between tests");
    subtask.tests.assign(tests.begin(), tests.end());
    scoring_.subtasks.push_back(std::move(subtask));
    return absl::OkStatus();
  }

  const Writing& writing_;
  const Problem& problem_;
  const bool checker_scores_;
  mutable std::map<const Group*, TestSet> tests_of_;
  size_t places_ = 0;
  Scoring scoring_;
};

}  // namespace

absl::StatusOr<Scoring> FindSubtasks(const Writing& writing) {
  return Flattener(writing).Flatten();
}

}  // namespace juiz::exporting
