// How the groups of an ICPC package are scored.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "absl/algorithm/container.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/problem/formats/group_builder.h"
#include "services/problem/formats/icpc/folder.h"
#include "services/problem/formats/programs.h"
#include "services/problem/package_files.h"
#include "services/problem/read_budget.h"

namespace juiz {
namespace {

class IcpcScoring {
 public:
  IcpcScoring(const DataFolders& folders, const IcpcPlan& plan, Problem& problem)
      : folders_(folders), plan_(plan), problem_(problem), best_(problem.groups.size()) {}

  absl::StatusOr<IcpcRules> Apply() {
    if (plan_.version == IcpcPlan::Version::kLegacy) problem_.score_rule = ScoreRule::kRequired;
    if (!plan_.uses_testdata) problem_.score_rule = ScoreRule::kBounded;
    // A group's members come after it.
    for (size_t group = problem_.groups.size(); group-- > 0;) {
      JUIZ_RETURN_IF_ERROR(WithContext("data/" + problem_.groups[group].name, Score(group)));
    }
    if (plan_.uses_testdata) IgnoreSampleIfAsked();
    if (plan_.uses_testdata && plan_.scoring) {
      FinishGradedRoot();
      problem_.groups[kRoot].lower_is_better = plan_.lower_is_better;
      for (size_t group = 0; group < problem_.groups.size(); ++group) HoldToRange(group);
    }
    if (plan_.juiz) {
      for (Group& group : problem_.groups) group.stop_on_failure = false;
    }
    return std::move(range_rules_);
  }

 private:
  using Aggregation = Group::Aggregation;

  static constexpr size_t kRoot = GroupBuilder::kRoot;
  // Scores that differ by less are equal but for rounding.
  static constexpr double kSlack = 1e-6;

  template <typename... Parts>
  void Note(const Group& group, const Parts&... parts) {
    AddNotice(problem_.notices, absl::StrCat("data/", group.name, ": ", parts...));
  }

  absl::Status Score(size_t index) {
    Group& group = problem_.groups[index];
    const DataFolder& folder = folders_.at(group.name);
    group.stop_on_failure = true;
    if (plan_.uses_testdata) {
      const InheritedSettings& own = folder.inherited;
      if (own.has_custom_grader) group.scorer_arguments = own.grader_flags;
      JUIZ_RETURN_IF_ERROR(
          ApplyGraderFlags(own.has_custom_grader ? Words() : own.grader_flags, group));
      group.stop_on_failure = Grading(group, &LegacyGrading::stop_on_failure).value_or(true);
    }
    if (plan_.scoring) return plan_.uses_testdata ? ScoreByGrader(index) : ScoreByMaximum(index);
    group.aggregation = Aggregation::kAllOrNothing;
    group.max_score = index == kRoot || group.name == "secret" ? kFullScore : 0;
    return absl::OkStatus();
  }

  // The score of a solution that gets the most from each member.
  double BestScore(const Group& group) const {
    if (group.aggregation == Aggregation::kAllOrNothing) return group.max_score;
    std::vector<double> scores;
    scores.reserve(group.members.size());
    for (const Member& member : group.members) {
      scores.push_back(member.group ? best_[*member.group] : member.points);
    }
    if (scores.empty()) return 0;
    if (group.aggregation == Aggregation::kMin) return std::ranges::min(scores);
    if (group.aggregation == Aggregation::kMax) return std::ranges::max(scores);
    const double sum = std::accumulate(scores.begin(), scores.end(), 0.0);
    return group.aggregation == Aggregation::kSum ? sum : sum / static_cast<double>(scores.size());
  }

  void NoteIfOutOfReach(size_t index) {
    const Group& group = problem_.groups[index];
    if (best_[index] > group.max_score - kSlack) return;
    Note(group, "no solution can earn more than ", best_[index], " of its ", group.max_score,
         " points");
  }

  // The rules of testdata.yaml.

  template <typename T>
  std::optional<T> Grading(const Group& group, std::optional<T> LegacyGrading::* key) const {
    return plan_.grading.*key ? plan_.grading.*key : folders_.at(group.name).inherited.grading.*key;
  }

  ScoreRange RangeOf(const Group& group) const {
    return Grading(group, &LegacyGrading::range).value_or(ScoreRange());
  }

  absl::Status ScoreByGrader(size_t index) {
    Group& group = problem_.groups[index];
    for (Member& member : group.members) {
      if (!member.test) continue;
      member.points = Grading(group, &LegacyGrading::accept_score).value_or(1);
      member.points_if_failed = Grading(group, &LegacyGrading::reject_score).value_or(0);
    }
    const double top = RangeOf(group).most;
    const bool is_scored_by_program = problem_.checker_scores || group.scorer_arguments;
    group.max_score = is_scored_by_program && std::isfinite(top) ? top : BestScore(group);
    best_[index] = group.max_score;
    // A draft's checker need not give a score, so there accept_score stands for the most.
    const bool tests_are_unbounded = problem_.checker_scores && group.name != "sample" &&
                                     plan_.version == IcpcPlan::Version::kLegacy;
    const auto is_unbounded = [&](const Member& member) {
      return member.group ? problem_.groups[*member.group].unbounded : tests_are_unbounded;
    };
    group.unbounded = !std::isfinite(top) &&
                      (group.scorer_arguments || std::ranges::any_of(group.members, is_unbounded));
    return absl::OkStatus();
  }

  void IgnoreSampleIfAsked() {
    const auto asks = [this](const Group& group) {
      return !group.scorer_arguments &&
             absl::c_linear_search(folders_.at(group.name).inherited.grader_flags, "ignore_sample");
    };
    const auto inner = std::find_if(problem_.groups.begin() + 1, problem_.groups.end(), asks);
    if (inner != problem_.groups.end()) {
      Note(*inner, "it has or inherits ignore_sample, which counts only in data/ itself");
    }
    Group& root = problem_.groups[kRoot];
    if (!asks(root) || root.members.size() != 2 || !root.members[0].group ||
        !folders_.contains("secret")) {
      return;
    }
    ignores_sample_ = true;
    const Group& secret = problem_.groups[folders_.at("secret").group];
    root.max_score = best_[kRoot] = secret.max_score;
    root.unbounded &= secret.unbounded;
    if (!root.stop_on_failure) {
      root.members[0].counts = false;
      return;
    }
    // The sample's verdict is then all that the grader is given.
    Note(root, "in spite of ignore_sample, a failed sample ends the judging: on_reject is break");
    Group& sample = problem_.groups[*root.members[0].group];
    sample.aggregation = Aggregation::kAllOrNothing;
    sample.max_score = 0;
    sample.unbounded = false;
    root.accept_if_any = false;
    if (plan_.scoring) root.aggregation = Aggregation::kSum;
  }

  void FinishGradedRoot() {
    Group& root = problem_.groups[kRoot];
    root.scores_only_if_accepted = true;
    if (std::ranges::none_of(problem_.groups, [](const Group& group) {
          return group.accept_if_any || group.scorer_arguments ||
                 group.verdict_rule == Group::VerdictRule::kAlwaysAccept;
        })) {
      Note(root, "a solution that fails a test earns nothing, since no grader_flags has ",
           "accept_if_any_accepted or always_accept");
    }
    // The top of an inner group's range is often only inherited, so it is no maximum.
    if (const double top = RangeOf(root).most; std::isfinite(top) && top > root.max_score) {
      root.max_score = top;
      NoteIfOutOfReach(kRoot);
    }
  }

  void HoldToRange(size_t index) {
    Group& group = problem_.groups[index];
    if (ignores_sample_ && group.name.starts_with("sample")) return;
    const ScoreRange range = RangeOf(group);
    if (std::isunordered(range.least, range.most) || range.least > range.most) {
      Note(group, "scores are not held to its range, which must be two numbers, the lower first");
    } else if (problem_.checker_scores || group.scorer_arguments) {
      group.range = range;
    } else if (best_[index] > range.most + kSlack) {
      // problemtools accepts such a solution, and finds fault with the package.
      Note(group, "a right solution earns ", best_[index], ", but its range ends at ", range.most);
      SubmissionRule rule{.name = "the range of data/" + group.name,
                          .permitted = OrAccepted(Failures()),
                          .scored_groups = {index},
                          .least_score = std::isfinite(range.least) ? range.least : 0,
                          .most_score = range.most};
      rule.permitted.insert(v1::VERDICT_SKIPPED);
      range_rules_.push_back(std::make_shared<const SubmissionRule>(std::move(rule)));
    }
  }

  // The rules of test_group.yaml.

  absl::Status ScoreByMaximum(size_t index) {
    Group& group = problem_.groups[index];
    const auto secret = folders_.find("secret");
    if (index == kRoot) {
      group.aggregation = Aggregation::kSum;
      group.stop_on_failure = false;
      if (secret != folders_.end()) {
        group.max_score = problem_.groups[secret->second.group].max_score;
        group.unbounded = problem_.groups[secret->second.group].unbounded;
      }
    }
    if (!group.name.starts_with("secret") || secret == folders_.end()) return absl::OkStatus();

    const DataFolder& folder = folders_.at(group.name);
    const bool is_secret = group.name == "secret";
    const bool secret_passes_or_fails =
        secret->second.scoring.aggregation == Aggregation::kAllOrNothing;
    const double most = folder.scoring.max_score.value_or(is_secret                ? kFullScore
                                                          : secret_passes_or_fails ? 0
                                                                                   : INFINITY);
    const auto tests =
        std::ranges::count_if(group.members, [](const Member& m) { return !m.group; });
    if (tests > 0 && tests < std::ssize(group.members)) {
      return Refuse("it holds both tests and groups, so its score is not defined; ",
                    "move the tests into a group");
    }

    group.aggregation = AggregationOf(group.name);
    group.unbounded = std::isinf(most);
    group.max_score = group.unbounded ? 0 : most;
    if (problem_.checker_scores) group.range = {0, most};
    const bool passes_or_fails = group.aggregation == Aggregation::kAllOrNothing;
    if (group.unbounded) JUIZ_RETURN_IF_ERROR(CheckMayBeUnbounded(group, secret->second));
    // A group that fails may still have points, and so does not settle a minimum.
    group.stop_on_failure =
        passes_or_fails || (group.aggregation == Aggregation::kMin && tests > 0);
    const double shares = group.aggregation == Aggregation::kSum ? static_cast<double>(tests) : 1;
    for (Member& member : group.members) {
      if (!member.test) continue;
      if (passes_or_fails) {
        problem_.tests[*member.test].unscored = true;
      } else {
        member.points = group.max_score / shares;
        problem_.tests[*member.test].unbounded |= group.unbounded;
      }
    }
    best_[index] = tests > 0 ? group.max_score : BestScore(group);
    if (best_[index] > most + kSlack) {
      return Refuse("its groups are worth ", best_[index], ", more than its max_score of ",
                    group.max_score);
    }
    NoteIfOutOfReach(index);
    if (!is_secret && tests == 0) {
      Note(group, "a group may not hold groups; they are scored as those of data/secret are");
    }
    if (secret_passes_or_fails && !passes_or_fails) {
      Note(group, "it must be pass-fail, as data/secret is; only its verdict counts");
    }
    return AddDependencies(folder, group);
  }

  absl::Status CheckMayBeUnbounded(const Group& group, const DataFolder& secret) const {
    if (!std::isinf(secret.scoring.max_score.value_or(0))) {
      return Refuse("it needs a max_score, since that of data/secret is not unbounded");
    }
    if (group.aggregation == Aggregation::kAllOrNothing) {
      return Refuse("a pass-fail group needs a max_score; add one, or set score_aggregation");
    }
    return problem_.checker_scores
               ? absl::OkStatus()
               : Refuse("its score is unbounded, but there is no output validator to give one");
  }

  Aggregation AggregationOf(const std::string& name) const {
    if (!name.starts_with("secret")) return Aggregation::kAllOrNothing;
    return folders_.at(name).scoring.aggregation.value_or(
        name == "secret" ? Aggregation::kSum : Aggregation::kAllOrNothing);
  }

  absl::Status AddDependencies(const DataFolder& folder, Group& group) {
    for (const std::string& name : folder.scoring.required_groups) {
      const auto found = folders_.find(name);
      if (found == folders_.end() && name == "sample") continue;
      if (found == folders_.end() || found->second.group >= folder.group ||
          problem_.groups[found->second.group].name != name || name.empty() ||
          group.name.starts_with(name + "/")) {
        return Refuse("require_pass names ", Quoted(name), ", which is not an earlier group");
      }
      if (AggregationOf(name) != Aggregation::kAllOrNothing) {
        Note(group, "require_pass may name only pass-fail groups; all the tests of ", name,
             " must be accepted");
      }
      group.dependencies.push_back(found->second.group);
    }
    return absl::OkStatus();
  }

  const DataFolders& folders_;
  const IcpcPlan& plan_;
  Problem& problem_;
  // By group, the most that a solution can earn. Its stated maximum may be higher.
  std::vector<double> best_;
  bool ignores_sample_ = false;
  IcpcRules range_rules_;
};

}  // namespace

absl::StatusOr<IcpcRules> ScoreIcpcGroups(const DataFolders& folders, const IcpcPlan& plan,
                                          Problem& problem) {
  return IcpcScoring(folders, plan, problem).Apply();
}

}  // namespace juiz
