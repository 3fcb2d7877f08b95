// The tests and groups of an ICPC package.

#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/problem/formats/group_builder.h"
#include "services/problem/formats/icpc/folder.h"
#include "services/problem/formats/icpc/keys.h"
#include "services/problem/formats/icpc/parts.h"
#include "services/problem/formats/programs.h"
#include "services/problem/formats/yaml.h"
#include "services/problem/importer.h"
#include "services/problem/package_files.h"
#include "services/problem/read_budget.h"
#include "services/testset/naming.h"

namespace juiz {
namespace {

// "secret/easy" for "secret/easy/1".
std::string ParentOf(absl::string_view name) {
  return std::string(absl::StripSuffix(FolderOf(name), "/"));
}

// Whether the file is one that a test brings for the solution, whatever its name.
bool BelongsToTest(const Package& package, const std::string& path) {
  const size_t end = path.find(".files/");
  return end != path.npos && package.contains(path.substr(0, end) + ".in");
}

// Names what looks like a test but is not judged.
void NoteStrays(const Package& package, Problem& problem) {
  constexpr size_t kMostNamed = 5;
  std::vector<std::string> strays;
  for (const std::string& entry : EntriesOf(package, "data/")) {
    if (HoldsIcpcSelfTests(entry)) continue;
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
      if ((misnamed || alone) && !BelongsToTest(package, path)) strays.push_back(path);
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

class DataReader {
 public:
  DataReader(const Package& package, const IcpcPlan& plan, Problem& problem)
      : package_(package),
        plan_(plan),
        problem_(problem),
        settings_name_(plan.uses_testdata ? "testdata.yaml" : "test_group.yaml"),
        keys_(package, plan, problem),
        builder_(problem, {}) {}

  absl::StatusOr<IcpcData> Read() {
    const char* const other = plan_.uses_testdata ? "test_group.yaml" : "testdata.yaml";
    if (HasDataFileNamed(package_, other)) {
      return Refuse("data/ holds a ", other, ", which ", problem_.format,
                    " does not have; rename it, or change problem_format_version");
    }
    JUIZ_RETURN_IF_ERROR(Open("").status());
    for (Test& test : ListTests()) JUIZ_RETURN_IF_ERROR(AddTest(std::move(test)));

    // A test that a plugin generates may have an answer and no input.
    if (!plan_.juiz) NoteStrays(package_, problem_);
    NoteUnreadFiles();
    ReadIcpcSelfTests(package_, plan_, folders_.at("").inherited, settings_name_, problem_);

    // Tests that are sent with a solution are judged as the secret ones are.
    const auto secret = folders_.find("secret");
    problem_.settings = *(secret == folders_.end() ? folders_.at("") : secret->second).settings;

    JUIZ_ASSIGN_OR_RETURN(IcpcRules range_rules, ScoreIcpcGroups(folders_, plan_, problem_));
    JUIZ_RETURN_IF_ERROR(CheckNoGroupIsEmpty());
    return IcpcData{std::move(names_), std::move(range_rules)};
  }

 private:
  // With names only, in order.
  std::vector<Test> ListTests() const {
    std::vector<Test> tests = plan_.juiz ? plan_.juiz->generated : std::vector<Test>();
    for (const char* folder : {"data/sample/", "data/secret/"}) {
      for (const auto& [path, file] : FilesUnder(package_, folder)) {
        absl::string_view name = absl::StripPrefix(path, "data/");
        if (absl::ConsumeSuffix(&name, ".in") && !BelongsToTest(package_, path))
          tests.push_back({.name = std::string(name)});
      }
    }
    if (plan_.juiz) {
      std::ranges::stable_sort(tests, NaturalLess, &Test::name);
      return tests;
    }
    // Each folder is sorted by itself, and verifyproblem sorts the names of the answers.
    std::map<std::string, Test> sorted;
    for (Test& test : tests) {
      std::string key = test.name + (plan_.uses_testdata ? ".ans" : "");
      std::ranges::replace(key, '/', '\0');
      sorted[key] = std::move(test);
    }
    tests.clear();
    for (auto& [key, test] : sorted) tests.push_back(std::move(test));
    return tests;
  }

  // Reads the folder and those above it, the first time that each is met.
  absl::StatusOr<const DataFolder*> Open(const std::string& name) {
    if (const auto found = folders_.find(name); found != folders_.end()) return &found->second;
    SpendMemory(sizeof(DataFolder) + sizeof(Group) + 2 * name.size());
    DataFolder folder;
    if (!name.empty()) {
      JUIZ_ASSIGN_OR_RETURN(const DataFolder* parent, Open(ParentOf(name)));
      folder = {parent->group, parent->inherited.Copy(), parent->settings};
    }
    const std::string file = absl::StrCat("data/", name, name.empty() ? "" : "/", settings_name_);
    const bool has_file = package_.contains(file);
    const auto read = [&](const YAML::Node& yaml) {
      JUIZ_RETURN_IF_ERROR(folder.inherited.Read(yaml, problem_));
      keys_.CheckFolder(yaml, file);
      return plan_.scoring && !plan_.uses_testdata ? folder.scoring.Read(yaml) : absl::OkStatus();
    };
    JUIZ_RETURN_IF_ERROR(ReadYamlIfPresent(package_, file, read));
    if (has_file || name.empty()) {
      absl::StatusOr<TestSettings> settings = folder.inherited.ForTests(plan_, problem_);
      JUIZ_RETURN_IF_ERROR(WithContext(has_file ? file : "problem.yaml", settings.status()));
      folder.settings = std::make_shared<TestSettings>(*std::move(settings));
    }
    const bool is_group =
        plan_.uses_testdata || !plan_.scoring || has_file || ParentOf(name).empty();
    if (is_group && !name.empty()) folder.group = builder_.AddGroup(folder.group, {.name = name});
    return &(folders_[name] = std::move(folder));
  }

  absl::Status AddTest(Test test) {
    JUIZ_ASSIGN_OR_RETURN(const DataFolder* folder, Open(ParentOf(test.name)));
    const std::string base = "data/" + test.name;
    const std::string own_files = base + ".files/";
    for (const auto& [path, file] : FilesUnder(package_, own_files)) {
      AddFile(test.files, {path.substr(own_files.size()), file.content});
    }
    if (IsLinkSavedAsText(package_, base + ".in")) {
      return Refuse(base, ".in is a link that was saved as text; clone with core.symlinks=true");
    }
    test.settings = folder->settings;
    test.sample = absl::StartsWith(test.name, "sample/");
    if (plan_.version != IcpcPlan::Version::kLegacy) {
      const auto read = [&](const YAML::Node& yaml) {
        InheritedSettings own = folder->inherited.Copy();
        JUIZ_RETURN_IF_ERROR(own.Read(yaml, problem_));
        keys_.CheckTest(yaml, base + ".yaml");
        JUIZ_ASSIGN_OR_RETURN(TestSettings settings, own.ForTests(plan_, problem_));
        test.settings = std::make_shared<TestSettings>(std::move(settings));
        return absl::OkStatus();
      };
      JUIZ_RETURN_IF_ERROR(ReadYamlIfPresent(package_, base + ".yaml", read));
    }

    const PackageFile* answer = FindFile(package_, base + ".ans");
    if (answer == nullptr) {
      answer = FindFile(package_, base + ".out");
      if (answer != nullptr && !plan_.juiz) {
        keys_.Note(base + ".out", "a .out file is taken as the answer where there is no .ans");
      }
    }
    const PackageFile empty;
    const bool needs_none =
        plan_.interactive || (plan_.submit_answer && !problem_.checkers.empty());
    if (answer == nullptr && needs_none) answer = &empty;
    if (answer == nullptr && (!plan_.juiz || plan_.juiz->plugin.empty()) &&
        !package_.contains(kUnfinishedMark)) {
      return Refuse(base, ".ans is missing; add it, or remove the input");
    }
    const bool shown = test.sample && plan_.version != IcpcPlan::Version::kLegacy;
    size_t& index = names_.emplace_back(test.name, 0).second;
    index =
        builder_.AddTest(folder->group, std::move(test), FindFile(package_, base + ".in"), answer);
    if (shown) ReadShown(base, index);
    return absl::OkStatus();
  }

  // A sample's own answer may be a hint for the checker, which contestants must not see.
  void ReadShown(const std::string& base, size_t index) {
    if (const PackageFile* input = FindFile(package_, base + ".in.statement")) {
      problem_.shown[index].input = input->content;
    }
    if (const PackageFile* answer = FindFile(package_, base + ".ans.statement")) {
      problem_.shown[index].answer = answer->content;
    } else if (package_.contains(base + ".out") && package_.contains(base + ".ans")) {
      problem_.shown[index].answer = package_.at(base + ".out").content;
    }
    if (package_.contains(base + ".out") && package_.contains(base + ".ans") &&
        problem_.has_plain_outputs()) {
      SelfTest& own = problem_.self_tests.emplace_back(SelfTest{
          problem_.tests[index], package_.at(base + ".out").content, {v1::VERDICT_ACCEPTED}});
      own.test.name = absl::StrCat(absl::StripPrefix(base, "data/"), ".out");
    }
  }

  void NoteUnreadFiles() {
    std::set<std::string> own_settings;
    for (const auto& [name, index] : names_) own_settings.insert("data/" + name + ".yaml");
    for (const auto& [path, file] : FilesUnder(package_, "data/")) {
      const std::string folder = ParentOf(absl::StripPrefix(path, "data/"));
      const bool is_read = folders_.contains(folder);
      if (NameOf(path) == settings_name_) {
        if (!is_read && folder.starts_with("secret")) {
          problem_.notices.push_back(path + " is passed over: its folder has no tests");
        }
      } else if (!is_read) {
        continue;
      } else if (path.ends_with(".hint")) {
        keys_.Note(path, ".hint files are passed over: hints are not shown");
      } else if (own_settings.contains(path)) {
        if (plan_.version == IcpcPlan::Version::kLegacy) {
          keys_.Note(path, "a test's own YAML is passed over: the legacy format has none");
        }
      } else if (path.ends_with(".yaml") || path.ends_with(".yml")) {
        keys_.Note(path, absl::StrCat("a YAML file is passed over unless it is ", settings_name_,
                                      " or is named after a test"));
      }
    }
  }

  // Its points would silently be lost.
  absl::Status CheckNoGroupIsEmpty() const {
    if (plan_.uses_testdata || !plan_.scoring || package_.contains(kUnfinishedMark))
      return absl::OkStatus();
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
  const char* const settings_name_;
  IcpcKeyChecker keys_;
  GroupBuilder builder_;
  DataFolders folders_;
  IcpcTestNames names_;
};

}  // namespace

bool HasDataFileNamed(const Package& package, absl::string_view name) {
  return std::ranges::any_of(FilesUnder(package, "data/"), [&](const auto& entry) {
    return NameOf(entry.first) == name && !BelongsToTest(package, entry.first);
  });
}

absl::StatusOr<IcpcData> ReadIcpcData(const Package& package, const IcpcPlan& plan,
                                      Problem& problem) {
  return DataReader(package, plan, problem).Read();
}

}  // namespace juiz
