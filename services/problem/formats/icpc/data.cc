// The tests and groups of an ICPC package.

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <memory>
#include <numeric>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/problem/formats/group_builder.h"
#include "services/problem/formats/icpc/folder.h"
#include "services/problem/formats/icpc/parts.h"
#include "services/problem/formats/yaml.h"
#include "services/problem/package_files.h"
#include "services/testset/naming.h"

namespace juiz {
namespace {

constexpr size_t kRoot = GroupBuilder::kRoot;

// "secret/easy" for "secret/easy/1".
std::string ParentOf(absl::string_view name) {
  return std::string(absl::StripSuffix(FolderOf(name), "/"));
}

// Of any version.
constexpr char kFolderKeys[] =
    "on_reject grading grader_flags accept_score reject_score range input_validator_flags "
    "output_validator_flags input_validator_args output_validator_args static_validator_args "
    "input_visualizer_args output_visualizer_args static_validation_score args max_score "
    "score_aggregation require_pass full_feedback hint description";

// Names what looks like a test but is not judged.
void NoteStrays(const Package& package, Problem& problem) {
  constexpr size_t kMostNamed = 5;
  std::vector<std::string> strays;
  for (const std::string& entry : EntriesOf(package, "data/")) {
    if (entry != "data/sample/" && entry != "data/secret/") {
      if (entry.back() == '/' || ExtensionOf(entry) == ".in") strays.push_back(entry);
      continue;
    }
    for (const auto& [path, file] : FilesUnder(package, entry)) {
      const std::string name = absl::AsciiStrToLower(NameOf(path));
      const bool misnamed =
          !path.ends_with(".in") && (name.ends_with(".in") || name.ends_with(".in.txt"));
      const bool alone =
          path.ends_with(".ans") && !package.contains(path.substr(0, path.size() - 3) + "in");
      if (misnamed || alone) strays.push_back(path);
    }
  }
  for (size_t i = 0; i < std::min(strays.size(), kMostNamed); ++i) {
    problem.notices.push_back(
        strays[i] + " is passed over: a test is a .in file in data/sample or data/secret");
  }
  if (strays.size() > kMostNamed) {
    problem.notices.push_back(
        absl::StrCat("so are ", strays.size() - kMostNamed, " more in data/"));
  }
}

// Where links cannot be made, git writes each as a file that holds its target.
bool IsLinkSavedAsText(const Package& package, const std::string& path) {
  const PackageFile* file = FindFile(package, path);
  const std::string text = file == nullptr ? "" : ReadIfShort(file->content, 4, 256);
  return text.ends_with(".in") &&
         package.contains((std::filesystem::path(path).parent_path() / text).lexically_normal());
}

bool HasFileNamed(const Package& package, absl::string_view name) {
  return std::ranges::any_of(FilesUnder(package, "data/"),
                             [&](const auto& entry) { return NameOf(entry.first) == name; });
}

class DataReader {
 public:
  DataReader(const Package& package, const IcpcPlan& plan, Problem& problem)
      : package_(package),
        plan_(plan),
        problem_(problem),
        // The draft changed over from the one file to the other.
        legacy_(plan.version == IcpcPlan::Version::kLegacy ||
                (plan.version == IcpcPlan::Version::kDraft &&
                 !HasFileNamed(package, "test_group.yaml"))),
        builder_(problem, {}) {}

  absl::StatusOr<IcpcTestNames> Read() {
    const char* const other = legacy_ ? "test_group.yaml" : "testdata.yaml";
    if (HasFileNamed(package_, other)) {
      return Refuse("data/ holds a ", other, ", which ", problem_.format,
                    " does not have; rename it, or change problem_format_version");
    }
    JUIZ_RETURN_IF_ERROR(Open("").status());
    for (Test& test : ListTests()) JUIZ_RETURN_IF_ERROR(AddTest(std::move(test)));

    // A test that a plugin generates may have an answer and no input.
    if (!plan_.juiz) NoteStrays(package_, problem_);
    if (plan_.version == IcpcPlan::Version::kLegacy) problem_.score_rule = ScoreRule::kRequired;
    if (!legacy_) problem_.score_rule = ScoreRule::kBounded;

    // Tests that are sent with a solution are judged as the secret ones are.
    const auto secret = folders_.find("secret");
    problem_.settings = *(secret == folders_.end() ? folders_.at("") : secret->second).settings;

    // A group's members come after it.
    for (size_t group = problem_.groups.size(); group-- > 0;) {
      JUIZ_RETURN_IF_ERROR(WithContext("data/" + problem_.groups[group].name, Score(group)));
    }
    if (legacy_) IgnoreSampleIfAsked();
    if (plan_.juiz) {
      for (Group& group : problem_.groups) group.stop_on_failure = false;
    }
    JUIZ_RETURN_IF_ERROR(CheckNoGroupIsEmpty());
    return std::move(names_);
  }

 private:
  struct Folder {
    // Its own, or that of the folder above.
    size_t group = kRoot;
    InheritedSettings inherited;
    std::shared_ptr<const TestSettings> settings;
    GroupScoring scoring;
  };

  // With names only, in order.
  std::vector<Test> ListTests() const {
    std::vector<Test> tests = plan_.juiz ? plan_.juiz->generated : std::vector<Test>();
    for (const char* folder : {"data/sample/", "data/secret/"}) {
      for (const auto& [path, file] : FilesUnder(package_, folder)) {
        absl::string_view name = absl::StripPrefix(path, "data/");
        if (absl::ConsumeSuffix(&name, ".in")) tests.push_back({.name = std::string(name)});
      }
    }
    if (plan_.juiz) {
      std::ranges::stable_sort(tests, NaturalLess, &Test::name);
      return tests;
    }
    // Each folder is sorted by itself, and verifyproblem sorts the names of the answers.
    std::map<std::string, Test> sorted;
    for (Test& test : tests) {
      std::string key = test.name + (legacy_ ? ".ans" : "");
      std::ranges::replace(key, '/', '\0');
      sorted[key] = std::move(test);
    }
    tests.clear();
    for (auto& [key, test] : sorted) tests.push_back(std::move(test));
    return tests;
  }

  // Reads the folder and those above it, the first time that each is met.
  absl::StatusOr<const Folder*> Open(const std::string& name) {
    if (const auto found = folders_.find(name); found != folders_.end()) return &found->second;
    Folder folder;
    if (!name.empty()) {
      JUIZ_ASSIGN_OR_RETURN(const Folder* parent, Open(ParentOf(name)));
      folder = {parent->group, parent->inherited, parent->settings};
    }
    const std::string file = absl::StrCat("data/", name, name.empty() ? "" : "/",
                                          legacy_ ? "testdata.yaml" : "test_group.yaml");
    const bool has_file = package_.contains(file);
    const auto read = [&](const YAML::Node& yaml) {
      JUIZ_RETURN_IF_ERROR(folder.inherited.Read(yaml, problem_));
      NoteUnknownKeys(yaml, kFolderKeys, file, problem_.notices);
      return plan_.scoring && !legacy_ ? folder.scoring.Read(yaml) : absl::OkStatus();
    };
    JUIZ_RETURN_IF_ERROR(ReadYamlIfPresent(package_, file, read));
    if (has_file || name.empty()) {
      absl::StatusOr<TestSettings> settings = folder.inherited.ForTests(plan_, problem_);
      JUIZ_RETURN_IF_ERROR(WithContext(has_file ? file : "problem.yaml", settings.status()));
      folder.settings = std::make_shared<TestSettings>(*std::move(settings));
    }
    const bool is_group = legacy_ || !plan_.scoring || has_file || ParentOf(name).empty();
    if (is_group && !name.empty()) folder.group = builder_.AddGroup(folder.group, {.name = name});
    return &(folders_[name] = std::move(folder));
  }

  absl::Status AddTest(Test test) {
    JUIZ_ASSIGN_OR_RETURN(const Folder* folder, Open(ParentOf(test.name)));
    const std::string base = "data/" + test.name;
    if (HasFolder(package_, base + ".files/")) {
      return Unsupported(base, ".files: tests that bring files of their own are not supported");
    }
    if (IsLinkSavedAsText(package_, base + ".in")) {
      return Refuse(base, ".in is a link that was saved as text; clone with core.symlinks=true");
    }
    test.settings = folder->settings;
    test.sample = absl::StartsWith(test.name, "sample/");
    if (plan_.version != IcpcPlan::Version::kLegacy) {
      const auto read = [&](const YAML::Node& yaml) {
        InheritedSettings own = folder->inherited;
        JUIZ_RETURN_IF_ERROR(own.Read(yaml, problem_));
        JUIZ_ASSIGN_OR_RETURN(TestSettings settings, own.ForTests(plan_, problem_));
        test.settings = std::make_shared<TestSettings>(std::move(settings));
        return absl::OkStatus();
      };
      JUIZ_RETURN_IF_ERROR(ReadYamlIfPresent(package_, base + ".yaml", read));
    }

    const PackageFile* answer = FindFile(package_, base + ".ans");
    if (answer == nullptr) answer = FindFile(package_, base + ".out");
    const PackageFile empty;
    if (answer == nullptr && plan_.interactive) answer = &empty;
    if (answer == nullptr && (!plan_.juiz || plan_.juiz->plugin.empty())) {
      return Refuse(base, ".ans is missing; add it, or remove the input");
    }
    size_t& index = names_.emplace_back(test.name, 0).second;
    index =
        builder_.AddTest(folder->group, std::move(test), FindFile(package_, base + ".in"), answer);
    return absl::OkStatus();
  }

  absl::Status Score(size_t index) {
    Group& group = problem_.groups[index];
    const Folder& folder = folders_.at(group.name);
    group.stop_on_failure = true;
    if (legacy_) {
      JUIZ_RETURN_IF_ERROR(ApplyGraderFlags(folder.inherited.grader_flags, group));
      group.stop_on_failure = Grading(folder, &LegacyGrading::stop_on_failure).value_or(true);
    }
    if (plan_.scoring)
      return legacy_ ? ScoreByGrader(folder, group) : ScoreByMaximum(folder, group);
    group.aggregation = Group::Aggregation::kAllOrNothing;
    group.max_score = index == kRoot || group.name == "secret" ? kFullScore : 0;
    return absl::OkStatus();
  }

  template <typename T>
  std::optional<T> Grading(const Folder& folder, std::optional<T> LegacyGrading::* key) const {
    return plan_.grading.*key ? plan_.grading.*key : folder.inherited.grading.*key;
  }

  // The score of a solution that gets the most from each member.
  double BestScore(const Group& group) const {
    std::vector<double> scores;
    for (const Member& member : group.members) {
      if (!member.counts) continue;
      scores.push_back(member.group ? problem_.groups[*member.group].max_score : member.points);
    }
    if (scores.empty()) return 0;
    if (group.aggregation == Group::Aggregation::kMin) return std::ranges::min(scores);
    if (group.aggregation == Group::Aggregation::kMax) return std::ranges::max(scores);
    const double sum = std::accumulate(scores.begin(), scores.end(), 0.0);
    return group.aggregation == Group::Aggregation::kSum ? sum
                                                         : sum / static_cast<double>(scores.size());
  }

  absl::Status ScoreByGrader(const Folder& folder, Group& group) {
    for (Member& member : group.members) {
      if (!member.test) continue;
      member.points = Grading(folder, &LegacyGrading::accept_score).value_or(1);
      member.points_if_failed = Grading(folder, &LegacyGrading::reject_score).value_or(0);
    }
    group.max_score = BestScore(group);
    if (!problem_.checker_scores) return absl::OkStatus();
    const double best = Grading(folder, &LegacyGrading::best_score).value_or(INFINITY);
    if (std::isfinite(best)) {
      group.max_score = best;
    } else if (plan_.version == IcpcPlan::Version::kLegacy && group.name != "sample" &&
               std::ranges::any_of(group.members, [](const Member& m) { return !m.group; })) {
      return Unsupported("scores from a checker, with no top to their range, are not supported");
    }
    return absl::OkStatus();
  }

  absl::Status ScoreByMaximum(const Folder& folder, Group& group) {
    const bool is_root = group.name.empty();
    const bool is_secret = group.name == "secret";
    if (!is_root && !absl::StartsWith(group.name, "secret")) return absl::OkStatus();
    group.aggregation = folder.scoring.aggregation.value_or(
        is_root || is_secret ? Group::Aggregation::kSum : Group::Aggregation::kAllOrNothing);
    group.stop_on_failure = group.aggregation != Group::Aggregation::kSum;
    if (is_root) {
      group.max_score = BestScore(group);
      return absl::OkStatus();
    }

    const bool secret_passes_or_fails =
        folders_.at("secret").scoring.aggregation == Group::Aggregation::kAllOrNothing;
    if (!folder.scoring.max_score && !is_secret && !secret_passes_or_fails) {
      return Unsupported("it has no max_score, and unbounded scoring is not supported");
    }
    group.max_score = folder.scoring.max_score.value_or(is_secret ? kFullScore : 0);
    const auto tests =
        std::ranges::count_if(group.members, [](const Member& m) { return !m.group; });
    if (tests > 0 && tests < std::ssize(group.members)) {
      return Refuse("it holds both tests and groups, so its score is not defined; ",
                    "move the tests into a group");
    }
    if (group.aggregation != Group::Aggregation::kAllOrNothing && tests > 0) {
      const double shares =
          group.aggregation == Group::Aggregation::kSum ? static_cast<double>(tests) : 1;
      for (Member& member : group.members) member.points = group.max_score / shares;
    } else if (group.aggregation != Group::Aggregation::kAllOrNothing) {
      const double best = BestScore(group);
      if (best > group.max_score + 1e-6) {
        return Refuse("its groups are worth ", best, ", more than its max_score of ",
                      group.max_score);
      }
      group.max_score = best;
    }
    return AddDependencies(folder, group);
  }

  absl::Status AddDependencies(const Folder& folder, Group& group) const {
    for (const std::string& name : folder.scoring.required_groups) {
      const auto found = folders_.find(name);
      if (found == folders_.end() && name == "sample") continue;
      if (found == folders_.end() || found->second.group >= folder.group ||
          problem_.groups[found->second.group].name != name || name.empty() ||
          absl::StartsWith(group.name, name + "/")) {
        return Refuse("require_pass names ", Quoted(name), ", which is not an earlier group");
      }
      group.dependencies.push_back(found->second.group);
    }
    return absl::OkStatus();
  }

  void IgnoreSampleIfAsked() {
    Group& root = problem_.groups[kRoot];
    if (!absl::c_linear_search(folders_.at("").inherited.grader_flags, "ignore_sample") ||
        root.members.size() != 2 || !root.members[0].group || !folders_.contains("secret")) {
      return;
    }
    root.max_score = problem_.groups[folders_.at("secret").group].max_score;
    if (!root.stop_on_failure) {
      root.members[0].counts = false;
      return;
    }
    // A sample that fails ends the judging, and then its verdict is all that the grader is given.
    Group& sample = problem_.groups[*root.members[0].group];
    sample.aggregation = Group::Aggregation::kAllOrNothing;
    sample.max_score = 0;
    root.accept_if_any = false;
    if (plan_.scoring) root.aggregation = Group::Aggregation::kSum;
  }

  // Its points would silently be lost.
  absl::Status CheckNoGroupIsEmpty() const {
    if (legacy_ || !plan_.scoring) return absl::OkStatus();
    for (const std::string& entry : EntriesOf(package_, "data/secret/")) {
      if (package_.contains(entry + "test_group.yaml") &&
          !folders_.contains(ParentOf(absl::StripPrefix(entry, "data/")))) {
        return Refuse(entry, " is a group with no tests; add some, or remove it");
      }
    }
    return absl::OkStatus();
  }

  const Package& package_;
  const IcpcPlan& plan_;
  Problem& problem_;
  // Whether folders are set by testdata.yaml, rather than by test_group.yaml.
  const bool legacy_;
  GroupBuilder builder_;
  // By path under data/.
  std::map<std::string, Folder> folders_;
  IcpcTestNames names_;
};

}  // namespace

absl::StatusOr<IcpcTestNames> ReadIcpcData(const Package& package, const IcpcPlan& plan,
                                           Problem& problem) {
  return DataReader(package, plan, problem).Read();
}

}  // namespace juiz
