// Reading a generators.yaml.

#include "services/problem/test_plan.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "services/base/api_limits.h"
#include "services/base/digest.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/problem/formats/icpc/parts.h"
#include "services/problem/formats/icpc/plan_command.h"
#include "services/problem/formats/programs.h"
#include "services/problem/formats/yaml.h"
#include "services/problem/package_files.h"
#include "services/problem/read_budget.h"
#include "services/testset/naming.h"

namespace juiz {
namespace {

constexpr int kMaxPlanDepth = 16;
constexpr int64_t kMaxPlanCount = 100;
constexpr int kMaxPlanRetries = 1000;

// In the order in which their tests are numbered.
constexpr absl::string_view kTopFolders =
    "sample secret invalid_output invalid_outputs invalid_answer invalid_answers invalid_input "
    "invalid_inputs valid_output valid_outputs testing_tool_test fuzz";
constexpr absl::string_view kTestKeys =
    "generate copy count match in ans out yaml interaction hint desc in.statement ans.statement "
    "in.download ans.download";
constexpr absl::string_view kFolderKeys =
    "data include test_group.yaml testdata.yaml generators type version parallel "
    "gitignore_generated";
constexpr absl::string_view kInheritedKeys = " solution random_salt retries visualizer";

bool IsPlanFolder(const YAML::Node& entry) {
  static const Words& keys = *new Words(SplitWords(kTestKeys));
  return entry.IsMap() &&
         std::ranges::none_of(keys, [&](const std::string& key) { return !!Field(entry, key); });
}

// A folder's `data` is a map, or a list of maps whose entries are then numbered.
std::vector<std::pair<std::string, YAML::Node>> EntriesOfFolder(const YAML::Node& folder) {
  const YAML::Node data = Field(folder, "data");
  std::vector<std::pair<std::string, YAML::Node>> entries;
  if (!data || data.IsNull()) return entries;
  const bool numbered = data.IsSequence();
  for (const YAML::Node& map : numbered ? data.as<std::vector<YAML::Node>>() : std::vector{data}) {
    if (!map.IsMap() || (numbered && map.size() != 1)) {
      throw YAML::Exception(map.Mark(),
                            "`data` holds entries of the form `name: test`, one to each item of a "
                            "list; the keys of a test are indented beneath its name");
    }
    // Assigning to a node would change the document, so nodes cannot be sorted in place.
    std::map<std::string, YAML::Node> sorted;
    for (const auto& entry : map) {
      if (!sorted.emplace(entry.first.Scalar(), entry.second).second)
        throw YAML::Exception(entry.first.Mark(), Quoted(entry.first.Scalar()) + " is named twice");
    }
    for (const auto& entry : sorted) entries.emplace_back(entry);
    SpendMemory(sorted.size() * sizeof(PlannedTest));
  }
  return entries;
}

// The values of an entry's `count`. Empty if it has none.
std::vector<int64_t> CountsOf(const YAML::Node& entry) {
  const YAML::Node count = Field(entry, "count");
  if (!count || count.IsNull()) return {};
  std::vector<int64_t> values;
  if (count.IsSequence()) {
    for (const YAML::Node& value : count) values.push_back(value.as<int>());
  } else {
    const Words ends = absl::StrSplit(count.Scalar(), absl::MaxSplits("..=", 1));
    int first = 1;
    int last = 0;
    if ((ends.size() == 1 || absl::SimpleAtoi(ends[0], &first)) &&
        absl::SimpleAtoi(ends.back(), &last)) {
      for (int64_t i = first; i <= last && std::ssize(values) <= kMaxPlanCount; ++i)
        values.push_back(i);
    }
  }
  if (values.empty() || std::ssize(values) > kMaxPlanCount ||
      std::set(values.begin(), values.end()).size() != values.size()) {
    throw YAML::Exception(count.Mark(),
                          "`count` must stand for 1 to 100 different numbers, as 5, [2, 7] and "
                          "3..=8 do");
  }
  return values;
}

void CheckPlanDepth(const YAML::Node& node, int depth) {
  if (depth > kMaxPlanDepth) throw YAML::Exception(node.Mark(), "it is nested too deeply");
}

size_t CountNumberedTests(const YAML::Node& folder, int depth) {
  CheckPlanDepth(folder, depth);
  const bool numbered = Field(folder, "data").IsSequence();
  size_t count = 0;
  for (const auto& [key, entry] : EntriesOfFolder(folder)) {
    if (IsPlanFolder(entry)) {
      count += CountNumberedTests(entry, depth + 1);
    } else if (numbered) {
      count += std::max<size_t>(CountsOf(entry).size(), 1);
    }
  }
  return count;
}

// What was in quotes stays so, since "1" is not the number 1 to other tools.
void EmitYaml(const YAML::Node& node, int depth, YAML::Emitter& out) {
  CheckPlanDepth(node, depth);
  SpendMemory(sizeof(YAML::Node) + node.Scalar().size());
  if (node.IsMap()) {
    out << YAML::BeginMap;
    for (const auto& [key, value] : FieldsOf(node)) {
      EmitYaml(key, depth + 1, out);
      EmitYaml(value, depth + 1, out);
    }
    out << YAML::EndMap;
  } else if (node.IsSequence()) {
    out << YAML::BeginSeq;
    for (const YAML::Node& item : node) EmitYaml(item, depth + 1, out);
    out << YAML::EndSeq;
  } else if (node.IsNull()) {
    out << YAML::Null;
  } else {
    out << (node.Tag() == "!" ? YAML::DoubleQuoted : YAML::Auto) << node.Scalar();
  }
}

// The file that holds a text of the plan, or a map as YAML.
PackageFile FileOfNode(const YAML::Node& node) {
  YAML::Emitter out;
  if (!node.IsScalar()) EmitYaml(node, 0, out);
  std::string text = node.IsScalar() ? node.Scalar() : out.c_str();
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  SpendMemory(text.size());
  std::string digest = Digest(text);
  return {Content(std::move(text)), std::move(digest)};
}

std::string NumberedName(size_t number, size_t total, const std::string& key) {
  const int width = static_cast<int>(absl::StrCat(total).size());
  return absl::StrFormat("%0*d%s%s", width, number, key.empty() ? "" : "-", key);
}

absl::Status CheckPlanName(const std::string& name) {
  const auto allowed = [](char c) {
    return absl::ascii_isalnum(c) || c == '_' || c == '.' || c == '-';
  };
  if (name.empty() || name.size() > 200 || name[0] == '.' || name[0] == '-' ||
      !std::ranges::all_of(name, allowed) || name == "test_group" || name == "testdata") {
    return Refuse(Quoted(name),
                  " cannot name a test or a folder; a name has only a-z, A-Z, 0-9, "
                  "_, . and -, and does not start with the last two");
  }
  return absl::OkStatus();
}

// Otherwise a test with a mistyped key, or a folder with no `data`, would pass for an empty folder.
absl::Status CheckHasFolderKey(const YAML::Node& folder) {
  if (!folder.IsMap() || folder.size() == 0) return absl::OkStatus();
  for (const std::string& key : SplitWords(absl::StrCat(kFolderKeys, kInheritedKeys))) {
    if (Field(folder, key)) return absl::OkStatus();
  }
  return Refuse(Quoted(folder.begin()->first.Scalar()),
                " is no key of a test or of a folder; a folder lists its tests under `data`");
}

class PlanReader {
 public:
  PlanReader(const Package& package, const LanguageRegistry& languages)
      : package_(package), languages_(languages) {}

  absl::StatusOr<TestPlan> Read() {
    JUIZ_RETURN_IF_ERROR(ReadYamlIfPresent(package_, "problem.yaml", [&](const YAML::Node& yaml) {
      constants_ = ReadIcpcConstants(Field(yaml, "constants"));
      return absl::OkStatus();
    }));
    JUIZ_RETURN_IF_ERROR(ReadYaml(package_, kTestPlanPath, [&](const YAML::Node& yaml) {
      if (Field(yaml, "data").IsSequence())
        return Refuse("the top `data` must be a map, with keys such as `sample` and `secret`");
      bundles_.reset(Field(yaml, "generators"));
      numbered_tests_ = CountNumberedTests(yaml, 0);
      return ReadFolder("", yaml, {}).status();
    }));
    if (has_patterns_) Note("`match` is passed over: its patterns are not checked");
    return std::move(plan_);
  }

 private:
  // Indices of the plan's tests.
  using Tests = std::vector<size_t>;

  struct Inherited {
    std::optional<std::string> solution;
    std::string salt;
    int attempts = 1;
  };

  void Note(const std::string& notice) {
    AddNotice(plan_.notices, absl::StrCat(kTestPlanPath, ": ", notice));
  }

  absl::Status Inherit(const YAML::Node& entry, absl::string_view own_keys, const std::string& name,
                       Inherited& inherited) {
    NoteUnknownKeys(entry, absl::StrCat(own_keys, kInheritedKeys),
                    absl::StrCat(kTestPlanPath, name.empty() ? "" : ": ", name), plan_.notices);
    if (Field(entry, "solution")) {
      const std::string path = TextField(entry, "solution").value_or("");
      if (!path.empty() && path[0] != '/')
        return Refuse("`solution` must start with /, which stands for the problem's folder");
      inherited.solution = std::string(absl::StripPrefix(path, "/"));
    }
    inherited.salt = TextField(entry, "random_salt").value_or(inherited.salt);
    const double attempts = NumberField(entry, "retries").value_or(inherited.attempts);
    if (attempts < 1 || attempts > kMaxPlanRetries)
      return Refuse("`retries` must be from 1 to ", kMaxPlanRetries);
    inherited.attempts = static_cast<int>(attempts);
    return absl::OkStatus();
  }

  // Gives every test in it, at any depth. `name` is its path under data/.
  absl::StatusOr<Tests> ReadFolder(const std::string& name, const YAML::Node& folder,
                                   Inherited inherited) {
    JUIZ_RETURN_IF_ERROR(InEntry(name, Inherit(folder, kFolderKeys, name, inherited)));
    JUIZ_RETURN_IF_ERROR(InEntry(name, CheckHasFolderKey(folder)));
    const std::string prefix = name.empty() ? "" : name + "/";
    for (const char* file : {"test_group.yaml", "testdata.yaml"}) {
      const YAML::Node settings = Field(folder, file);
      if (settings && !settings.IsNull())
        plan_.settings[absl::StrCat("data/", prefix, file)] = FileOfNode(settings);
    }
    // A folder can include only what comes before it.
    Tests included;
    for (const std::string& key : WordsOf(Field(folder, "include"))) {
      if (by_key_.count(key) != 1) {
        return Refuse(name, ": it includes ", Quoted(key),
                      ", which must be the name of exactly one earlier test or folder");
      }
      const Tests& tests = by_key_.find(key)->second;
      SpendMemory(tests.size() * sizeof(size_t));
      included.insert(included.end(), tests.begin(), tests.end());
    }

    const size_t first = plan_.tests.size();
    JUIZ_RETURN_IF_ERROR(name.empty() ? ReadTopFolders(folder, inherited)
                                      : ReadEntries(prefix, folder, inherited));
    for (const size_t index : included) {
      const size_t original = plan_.tests[index].original.value_or(index);
      PlannedTest copy{.name = absl::StrCat(prefix, NameOf(plan_.tests[original].name)),
                       .original = original};
      const auto same = by_name_.find(copy.name);
      if (same != by_name_.end() && plan_.tests[same->second].original == original) continue;
      JUIZ_RETURN_IF_ERROR(Add(std::move(copy)));
    }
    Tests all;
    for (size_t i = first; i < plan_.tests.size(); ++i) all.push_back(i);
    return all;
  }

  absl::Status ReadTopFolders(const YAML::Node& top, const Inherited& inherited) {
    const Words known = SplitWords(kTopFolders);
    for (const auto& [key, entry] : EntriesOfFolder(top)) {
      if (std::ranges::count(known, key) == 0)
        return Refuse("the top `data` holds only folders such as `sample` and `secret`, not ",
                      Quoted(key));
      if (!entry.IsNull() && !IsPlanFolder(entry))
        return Refuse(key, ": a folder lists its tests under the key `data`");
    }
    for (const std::string& key : known) {
      const YAML::Node folder = Field(Field(top, "data"), key);
      if (!folder) continue;
      JUIZ_ASSIGN_OR_RETURN(Tests tests, ReadFolder(key, folder, inherited));
      by_key_.emplace(key, std::move(tests));
    }
    return absl::OkStatus();
  }

  absl::Status ReadEntries(const std::string& prefix, const YAML::Node& folder,
                           const Inherited& inherited) {
    const bool numbered = Field(folder, "data").IsSequence();
    const auto entries = EntriesOfFolder(folder);
    const auto folders = static_cast<size_t>(std::ranges::count_if(
        entries, [](const auto& entry) { return IsPlanFolder(entry.second); }));
    size_t folders_read = 0;
    for (const auto& [key, entry] : entries) {
      if (IsPlanFolder(entry)) {
        const std::string name = numbered ? NumberedName(++folders_read, folders, key) : key;
        JUIZ_RETURN_IF_ERROR(InEntry(prefix + name, CheckPlanName(name)));
        JUIZ_ASSIGN_OR_RETURN(Tests tests, ReadFolder(prefix + name, entry, inherited));
        by_key_.emplace(key, std::move(tests));
        continue;
      }
      const std::vector<int64_t> counts = CountsOf(entry);
      const size_t total = std::max<size_t>(counts.size(), 1);
      Tests tests;
      for (size_t i = 0; i < total; ++i) {
        // Tests are numbered through the whole plan, and folders within their parent.
        std::string name = numbered ? NumberedName(++tests_numbered_, numbered_tests_, key) : key;
        PlanRepetition repetition{.index = i, .total = total};
        if (!counts.empty()) {
          repetition.count = counts[i];
          absl::StrAppendFormat(&name, "-%0*d", CountWidth(counts), counts[i]);
        }
        PlannedTest test{.name = prefix + name, .is_repeat = i > 0};
        JUIZ_RETURN_IF_ERROR(InEntry(test.name, CheckPlanName(name)));
        JUIZ_RETURN_IF_ERROR(InEntry(test.name, ReadTest(entry, inherited, repetition, test)));
        tests.push_back(plan_.tests.size());
        JUIZ_RETURN_IF_ERROR(Add(std::move(test)));
      }
      by_key_.emplace(key, std::move(tests));
    }
    return absl::OkStatus();
  }

  // Only a run of numbers with no gap is padded.
  static int CountWidth(const std::vector<int64_t>& counts) {
    const auto [least, most] = std::ranges::minmax(counts);
    if (most - least + 1 != std::ssize(counts)) return 0;
    return static_cast<int>(std::max(absl::StrCat(least).size(), absl::StrCat(most).size()));
  }

  static absl::Status InEntry(const std::string& name, const absl::Status& status) {
    return name.empty() ? status : WithContext(Printable(name), status);
  }

  absl::Status Add(PlannedTest test) {
    SpendMemory(sizeof(PlannedTest) + 2 * test.name.size());
    if (std::ssize(plan_.tests) == kMaxTests)
      return Refuse("it has more than ", kMaxTests, " tests");
    if (!by_name_.emplace(test.name, plan_.tests.size()).second)
      return Refuse("two tests would be named ", test.name);
    plan_.tests.push_back(std::move(test));
    return absl::OkStatus();
  }

  absl::Status ReadTest(const YAML::Node& entry, Inherited inherited,
                        const PlanRepetition& repetition, PlannedTest& test) {
    if (entry.IsSequence()) return Refuse("a folder lists its tests under the key `data`");
    JUIZ_RETURN_IF_ERROR(Inherit(entry, kTestKeys, test.name, inherited));
    test.attempts = inherited.attempts;
    test.solution = test.is_judged() ? inherited.solution : "";
    if (!test.solution.value_or("").empty()) JUIZ_RETURN_IF_ERROR(AddProgram(*test.solution));
    has_patterns_ |= !!Field(entry, "match");

    std::optional<std::string> command = TextField(entry, "generate");
    std::optional<std::string> copied = TextField(entry, "copy");
    if (entry.IsScalar()) (entry.Scalar().ends_with(".in") ? copied : command) = entry.Scalar();
    if (command) {
      JUIZ_RETURN_IF_ERROR(
          ReadPlanCommand(WithIcpcConstants(*command, constants_).value_or(*command),
                          inherited.salt, repetition, test));
      const std::string path = InGenerators(test.generator);
      if (test.generator == "schema" && !HasProgram(path)) {
        JUIZ_RETURN_IF_ERROR(ReadSchemaArguments(repetition, test));
      } else {
        test.generator = path;
        JUIZ_RETURN_IF_ERROR(AddProgram(path));
      }
    }
    if (copied)
      JUIZ_RETURN_IF_ERROR(CopyFiles(InGenerators(absl::StripSuffix(*copied, ".in")), test));
    for (const std::string ending : kTestFileEndings) {
      const YAML::Node value = Field(entry, ending.substr(1));
      if (!value || value.IsNull()) continue;
      if (const std::optional<std::string> link = TextField(value, "link")) {
        test.links[ending] = "." + *link;
      } else if (value.IsScalar() || ending == ".yaml") {
        test.files[ending] = FileOfNode(value);
      } else {
        return Refuse("`", ending.substr(1), "` must be a text; put it in quotes");
      }
    }
    test.is_manual |= entry.IsNull();
    if (test.is_manual) return NeedFile(package_, test.path(".in")).status();
    const auto has = [&](const char* ending) { return test.files.contains(ending); };
    if (command || has(".in") || has(".in.statement") || has(".in.download"))
      return absl::OkStatus();
    return Refuse("it has no input; give it `generate`, `in`, or a `copy` with a .in file");
  }

  static std::string InGenerators(absl::string_view path) {
    return std::filesystem::path(absl::StrCat("generators/", path)).lexically_normal();
  }

  absl::Status CopyFiles(const std::string& stem, PlannedTest& test) {
    test.is_manual = stem == test.path("");
    if (test.is_manual) return absl::OkStatus();
    for (const char* ending : kTestFileEndings) {
      if (const PackageFile* file = FindFile(package_, stem + ending)) test.files[ending] = *file;
    }
    return test.files.empty() ? NeedFile(package_, stem + ".in").status() : absl::OkStatus();
  }

  YAML::Node BundleOf(const std::string& path) const {
    return Field(bundles_, std::string(absl::StripPrefix(path, "generators/")));
  }

  bool HasProgram(const std::string& path) const {
    return BundleOf(path) || package_.contains(path) || HasFolder(package_, path + "/");
  }

  // The plan's own `generators` may list the files of a program, with the main one first.
  absl::StatusOr<Code> ReadBundle(const std::string& path, const Words& files) const {
    Package bundle;
    for (const std::string& name : files) {
      JUIZ_ASSIGN_OR_RETURN(const PackageFile* file, NeedFile(package_, InGenerators(name)));
      bundle[absl::StrCat(path, "/", NameOf(name))] = *file;
    }
    JUIZ_ASSIGN_OR_RETURN(Code code, ReadProgram(bundle, languages_, path + "/"));
    if (LanguageOf(languages_, files[0]) != code.language) return code;
    std::ranges::stable_partition(
        code.files, [&](const CodeFile& file) { return file.name == NameOf(files[0]); });
    return code;
  }

  absl::Status AddProgram(const std::string& path) {
    if (plan_.programs.contains(path)) return absl::OkStatus();
    if (!HasProgram(path)) return Refuse("there is no program ", Quoted(path, 200));
    const Words files = WordsOf(BundleOf(path));
    JUIZ_ASSIGN_OR_RETURN(
        Code code, !files.empty() ? ReadBundle(path, files)
                                  : ReadProgram(package_, languages_,
                                                package_.contains(path) ? path : path + "/"));
    AddHeadersBeside(package_, languages_, code);
    for (CodeFile& file : code.files) {
      if (constants_.empty()) break;
      const std::string text = ReadIfShort(file.content, 1, kMaxSubmittedBytes);
      if (auto filled = WithIcpcConstants(text, constants_))
        file.content = Content(*std::move(filled));
    }
    if (!package_.contains("juiz.yaml")) {
      code.dialect = "icpc";
      // BAPCtools runs it on PyPy, where a set has another order than in CPython.
      if (code.language == "python") code.language = IcpcLanguage(languages_, "python3");
    }
    plan_.programs[path] = std::move(code);
    return absl::OkStatus();
  }

  const Package& package_;
  const LanguageRegistry& languages_;
  IcpcConstants constants_;
  YAML::Node bundles_;
  size_t numbered_tests_ = 0;
  size_t tests_numbered_ = 0;
  bool has_patterns_ = false;
  // The tests that each name in the plan stands for, before it is numbered.
  std::multimap<std::string, Tests> by_key_;
  std::map<std::string, size_t> by_name_;
  TestPlan plan_;
};

}  // namespace

absl::StatusOr<TestPlan> ReadTestPlan(const Package& package, const LanguageRegistry& languages) {
  return PlanReader(package, languages).Read();
}

bool HasOnlyTestPlan(const Package& package) {
  return package.contains(kTestPlanPath) &&
         std::ranges::none_of(FilesUnder(package, "data/secret/"),
                              [](const auto& file) { return file.first.ends_with(".in"); });
}

void NoteUnbuiltTests(const Package& package, const LanguageRegistry& languages, Problem& problem) {
  if (!package.contains(kTestPlanPath)) return;
  const absl::StatusOr<TestPlan> plan = ReadTestPlan(package, languages);
  if (!plan.ok()) return AddNotice(problem.notices, std::string(plan.status().message()));
  Words missing;
  for (const PlannedTest& test : plan->tests) {
    const auto has = [&](const char* ending) { return package.contains(test.path(ending)); };
    if (test.is_judged() && std::ranges::none_of(kTestFileEndings, has))
      missing.push_back(test.name);
  }
  if (missing.empty()) return;
  problem.notices.push_back(absl::StrCat("data/ lacks ", missing.size(), " of the tests in ",
                                         kTestPlanPath, ", such as ", missing[0],
                                         "; `juiz build` makes them"));
}

}  // namespace juiz
