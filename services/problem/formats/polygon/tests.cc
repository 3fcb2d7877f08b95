// The tests and groups of a Polygon package.

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "services/base/api_limits.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/problem/formats/group_builder.h"
#include "services/problem/formats/polygon/parts.h"
#include "services/problem/package_files.h"

namespace juiz::polygon {
namespace {

// The points that an all-or-nothing <group> states, or else 0. Its tests need not have points of
// their own.
double PointsOfWhole(Node rules) {
  double points = 0;
  const bool whole =
      absl::string_view(rules.attribute("points-policy").value()) == "complete-group";
  return whole && absl::SimpleAtod(rules.attribute("points").value(), &points) &&
                 std::isfinite(points)
             ? points
             : 0;
}

class TestsReader {
 public:
  TestsReader(const Reading& reading, JuryTraits jury)
      : reading_(reading),
        jury_(jury),
        package_(reading.package),
        testset_(reading.testset),
        problem_(reading.problem),
        builder_(problem_, {}) {}

  absl::StatusOr<TestsByGroup> Read() {
    std::vector<Entry> entries;
    for (const Node node : testset_.child("tests").children("test")) {
      entries.push_back({node, static_cast<int>(entries.size()) + 1});
      if (const double points = entries.back().points(); !std::isfinite(points) || points < 0) {
        return Refuse("test ", entries.size(), " is not worth a number of points");
      }
    }
    const unsigned count = testset_.child("test-count").text().as_uint(entries.size());
    // Old packages only count their tests.
    while (entries.size() < std::min<size_t>(count, package_.size())) {
      entries.push_back({{}, static_cast<int>(entries.size()) + 1});
    }
    if (entries.size() != count) return Refuse("test-count is not the number of the tests");

    for (const Entry& entry : entries) batches_[entry.group()].entries.push_back(entry);
    ReadGroupRules();
    // These are for the tests that a caller sends.
    if (jury_.checker_takes_group) problem_.settings.checker_arguments = ArgumentsFor("");
    const auto is_worth_points = [](const Entry& entry) { return entry.points() > 0; };
    const auto states_points = [](Node rules) { return PointsOfWhole(rules) > 0; };
    const bool scored = std::ranges::any_of(entries, is_worth_points) ||
                        testset_.child("groups").find_child(states_points);
    JUIZ_RETURN_IF_ERROR(scored ? ReadScored(entries) : ReadUnscored(entries));
    if (reading_.Has("treat-points-from-checker-as-percent"))
      problem_.score_rule = ScoreRule::kPercent;
    if (problem_.scorer)
      problem_.groups[GroupBuilder::kRoot].scorer_arguments = Words{reading_.testset_name()};
    return std::move(tests_by_group_);
  }

 private:
  struct Entry {
    double points() const {
      double value = 0;
      return absl::SimpleAtod(node.attribute("points").as_string("0"), &value) ? value : NAN;
    }
    std::string group() const { return node.attribute("group").value(); }

    Node node;
    int number;
  };

  struct Batch {
    double points() const {
      double sum = 0;
      for (const Entry& entry : entries) sum += entry.points();
      return sum;
    }

    Node rules;
    std::vector<Entry> entries;
    std::optional<size_t> group;
  };

  Words ArgumentsFor(const std::string& group) const {
    return GroupArguments(reading_.testset_name(), group);
  }

  // Gives each batch its <group>, with a notice for whatever in that has no effect.
  void ReadGroupRules() {
    const Node groups = testset_.child("groups");
    std::set<std::string> declared;
    for (const Node rules : groups.children("group"))
      declared.insert(rules.attribute("name").value());
    for (const Node rules : groups.children("group")) {
      const std::string name = rules.attribute("name").value();
      const auto notice = [&](const auto&... parts) {
        reading_.Notice("the group ", Quoted(name), parts...);
      };
      CheckReadBudget();
      const auto batch = batches_.find(name);
      const bool has_tests = batch != batches_.end();
      if (has_tests) batch->second.rules = rules;
      const double sum = has_tests ? batch->second.points() : 0;
      const bool whole = PointsOfWhole(rules) > 0;
      double stated = 0;
      if (!absl::SimpleAtod(rules.attribute("points").as_string("0"), &stated) ||
          !std::isfinite(stated) || stated < 0) {
        notice(" states no valid number of points, so it is worth its tests' ", sum);
      } else if (stated > 0 && !has_tests) {
        notice(" has no tests, so its points are ignored");
      } else if (stated > 0 && std::abs(stated - sum) > 1e-6 && (sum > 0 || !whole)) {
        notice(" states ", stated, " points and its tests ", sum, "; it is worth ",
               whole ? stated : sum);
      }
      for (const Node node : rules.child("dependencies").children("dependency")) {
        const std::string other = node.attribute("group").value();
        if (declared.contains(other) || batches_.contains(other)) continue;
        notice(" depends on ", Quoted(other), ", which does not exist; that is ignored");
      }
    }
  }

  // Points count only if they are the checker's one way to accept. Beside _ok they mark an output
  // that is partly right, and their sum could beat the score of a right solution.
  absl::Status ReadUnscored(const std::vector<Entry>& entries) {
    for (const Entry& entry : entries) JUIZ_RETURN_IF_ERROR(AddTest(GroupBuilder::kRoot, entry, 0));
    Group& root = problem_.groups[GroupBuilder::kRoot];
    if (problem_.scorer) {
      problem_.score_rule = ScoreRule::kUnstated;
      root.aggregation = Group::Aggregation::kSum;
      root.unbounded = true;
      return absl::OkStatus();
    }
    const bool sums = jury_.may_give_points && !jury_.also_accepts &&
                      !reading_.Has("treat-points-from-checker-as-percent");
    problem_.score_rule = sums ? ScoreRule::kUnstated : ScoreRule::kBounded;
    root.max_score = kFullScore;
    root.stop_on_failure = !sums;
    root.sums_checker_points = sums;
    if (sums) {
      reading_.Notice("no test is worth points, so if the checker gives any, the score is their ",
                      "sum, with no maximum");
    } else if (jury_.may_give_points) {
      reading_.Notice("no test is worth points and the checker can accept without them, so an ",
                      "output that it gives points is a wrong answer, and earns none");
    }
    return absl::OkStatus();
  }

  absl::Status ReadScored(const std::vector<Entry>& entries) {
    if (std::ssize(batches_) > kMaxGroups) {
      return Refuse("the tests are in more than ", kMaxGroups, " groups");
    }
    problem_.groups[GroupBuilder::kRoot].aggregation = Group::Aggregation::kSum;
    for (const Entry& entry : entries) JUIZ_RETURN_IF_ERROR(AddGroup(entry.group(), 0).status());
    if (!std::ranges::is_sorted(problem_.tests, NaturalLess, &Test::name)) {
      reading_.Notice("the tests run group by group, not in the order of their numbers, so the ",
                      "first failure may differ from Polygon's");
    }
    const auto takes_lowest = [](const Group& group) {
      return group.aggregation == Group::Aggregation::kMin && group.max_score > 0;
    };
    if (jury_.may_give_points && std::ranges::any_of(problem_.groups, takes_lowest)) {
      reading_.Notice("in a complete-group, the checker scores each test out of the group's ",
                      "points, and the group earns the lowest score");
    }
    return absl::OkStatus();
  }

  // Adds the group, after those on which it depends, unless it is there already.
  absl::StatusOr<size_t> AddGroup(const std::string& name, int depth) {
    constexpr int kMaxDepth = 200;
    Batch& batch = batches_.at(name);
    if (batch.group) return *batch.group;
    if (depth > kMaxDepth) return Refuse("group ", Quoted(name), " depends on itself");

    Group group{.name = name, .aggregation = Group::Aggregation::kSum};
    for (const Node node : batch.rules.child("dependencies").children("dependency")) {
      const std::string other = node.attribute("group").value();
      // A group with no tests cannot fail.
      if (!batches_.contains(other)) continue;
      JUIZ_ASSIGN_OR_RETURN(const size_t dependency, AddGroup(other, depth + 1));
      group.dependencies.push_back(dependency);
    }
    group.max_score = batch.points();
    if (const double stated = PointsOfWhole(batch.rules); stated > 0) group.max_score = stated;
    const double points = group.max_score;
    const absl::string_view policy = batch.rules.attribute("points-policy").as_string("each-test");
    const bool whole = policy == "complete-group";
    if (!whole && policy != "each-test") {
      return Unsupported("the points policy ", Quoted(policy), " is not supported");
    }
    if (whole) group.aggregation = Group::Aggregation::kMin;
    group.stop_on_failure = whole;

    problem_.groups[GroupBuilder::kRoot].max_score += points;
    const size_t index = builder_.AddGroup(GroupBuilder::kRoot, std::move(group));
    batch.group = index;
    for (const Entry& entry : batch.entries) {
      JUIZ_RETURN_IF_ERROR(AddTest(index, entry, whole ? points : entry.points()));
    }
    return index;
  }

  absl::Status AddTest(size_t group, const Entry& entry, double points) {
    JUIZ_ASSIGN_OR_RETURN(const std::string input_path,
                          PathOf(testset_.child_value("input-path-pattern"), entry.number));
    JUIZ_ASSIGN_OR_RETURN(const std::string answer_path,
                          PathOf(testset_.child_value("answer-path-pattern"), entry.number));
    std::shared_ptr<const TestSettings>& settings = settings_[entry.group()];
    if (settings == nullptr) {
      const Words arguments = ArgumentsFor(entry.group());
      SpendMemory(arguments);
      settings = std::make_shared<TestSettings>(
          TestSettings{.checker_arguments = jury_.checker_takes_group ? arguments : Words(),
                       .validator_arguments = {{"", arguments}}});
    }
    const PackageFile* input = FindFile(package_, input_path);
    // A checker's points are out of one group's worth, and a scorer expects every test, so equal
    // tests must then stay apart. A file with no digest equals no other.
    PackageFile unique;
    if (input != nullptr && (jury_.may_give_points || problem_.scorer)) {
      unique.content = input->content;
      input = &unique;
    }
    const size_t test = builder_.AddTest(group,
                                         {.name = absl::StrFormat("%02d", entry.number),
                                          .settings = settings,
                                          .sample = entry.node.attribute("sample").as_bool()},
                                         input, FindFile(package_, answer_path), points);
    tests_by_group_[entry.group()].insert(test);
    if (problem_.scorer) problem_.tests[test].group = entry.group();
    if (input != nullptr) return absl::OkStatus();

    const absl::string_view command = entry.node.attribute("cmd").value();
    std::vector<std::string> words = SplitWords(command);
    if (words.empty()) return Refuse(input_path, " is missing; use the full package");
    if (command.find_first_of("\"'") != absl::string_view::npos) {
      return Refuse("test ", entry.number, ": a generator's command with quotes is not supported; ",
                    "use the full package");
    }
    JUIZ_ASSIGN_OR_RETURN(const size_t generator, FindGenerator(reading_, words[0]));
    words.erase(words.begin());
    SpendMemory(words);
    problem_.chores.generations.push_back(
        {test, generator, std::move(words), entry.node.attribute("from-file").value()});
    return absl::OkStatus();
  }

  const Reading& reading_;
  const JuryTraits jury_;
  const Package& package_;
  const Node testset_;
  Problem& problem_;
  GroupBuilder builder_;
  // These are keyed by the name of a group.
  TestsByGroup tests_by_group_;
  std::map<std::string, Batch> batches_;
  std::map<std::string, std::shared_ptr<const TestSettings>> settings_;
};

}  // namespace

absl::StatusOr<std::string> PathOf(absl::string_view pattern, int number) {
  const size_t start = pattern.find('%');
  const size_t end = pattern.find('d', start);
  int width = 0;
  if (end == absl::string_view::npos ||
      !absl::SimpleAtoi(absl::StrCat("0", pattern.substr(start + 1, end - start - 1)), &width) ||
      width > 16) {
    return Refuse("the path pattern ", Quoted(pattern), " is not like \"tests/%02d\"");
  }
  return absl::StrFormat("%s%0*d%s", pattern.substr(0, start), width, number,
                         pattern.substr(end + 1));
}

absl::StatusOr<TestsByGroup> ReadTests(const Reading& reading, JuryTraits jury) {
  return TestsReader(reading, jury).Read();
}

}  // namespace juiz::polygon
