// submissions/submissions.yaml, of the 2025-09 format.

#include <fnmatch.h>

#include <algorithm>
#include <memory>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "services/base/api_limits.h"
#include "services/base/text.h"
#include "services/problem/formats/icpc/parts.h"
#include "services/problem/formats/programs.h"
#include "services/problem/formats/yaml.h"
#include "services/problem/package_files.h"
#include "services/problem/read_budget.h"
#include "services/testset/naming.h"

namespace juiz {
namespace {

constexpr size_t kMaxAlternatives = 1000;
constexpr size_t kMaxGlobBytes = 16 * kKiB;
// What a test takes in the set of those that a rule covers.
constexpr size_t kBytesPerCoveredTest = 48;

[[noreturn]] void Fail(const YAML::Node& where, const std::string& message) {
  throw YAML::Exception(where.Mark(), message);
}

// A pattern matches a path, and all that is under a folder that it matches.
class Glob {
 public:
  // "a.{c,py}" stands for "a.c" and "a.py".
  explicit Glob(const YAML::Node& key) {
    if (key.Scalar().size() > kMaxGlobBytes)
      Fail(key, Quoted(key.Scalar()) + " is over 16 KiB long");
    std::vector<std::string> open = {std::string(absl::StripSuffix(key.Scalar(), "/"))};
    for (size_t steps = 0; !open.empty(); ++steps) {
      const std::string next = std::move(open.back());
      open.pop_back();
      const size_t right = next.find('}');
      const size_t left = next.rfind('{', right);
      if (right == std::string::npos || left == std::string::npos) {
        patterns_.push_back(next);
        continue;
      }
      const std::string choices = next.substr(left + 1, right - left - 1);
      for (const absl::string_view choice : absl::StrSplit(choices, ',')) {
        if (steps + open.size() >= kMaxAlternatives)
          Fail(key, Quoted(key.Scalar()) + " has too many alternatives");
        open.push_back(absl::StrCat(next.substr(0, left), choice, next.substr(right + 1)));
      }
    }
  }

  bool Covers(const std::string& path) const { return Matches(path, FNM_LEADING_DIR); }
  bool Names(const std::string& path) const { return Matches(path, 0); }

 private:
  bool Matches(const std::string& path, int flags) const {
    return std::ranges::any_of(patterns_, [&](const std::string& pattern) {
      CheckReadBudget();
      return fnmatch(pattern.c_str(), path.c_str(), FNM_PATHNAME | flags) == 0;
    });
  }

  std::vector<std::string> patterns_;
};

constexpr char kIcpcRuleKeys[] = "permitted required score message use_for_time_limit";

template <typename... Parts>
void NoteOfRules(Problem& problem, const Parts&... parts) {
  AddNotice(problem.notices, absl::StrCat(kIcpcRulesPath, ": ", parts...));
}

bool OptsOutOfTiming(const YAML::Node& yaml) {
  const YAML::Node use = Field(yaml, "use_for_time_limit");
  return use && !use.as<bool>(true);
}

bool ForbidsSlowness(const std::set<v1::Verdict>& permitted) {
  return !permitted.contains(v1::VERDICT_TIME_LIMIT_EXCEEDED);
}

// Reads a rule into `rules`. `rule` has its name and its tests, and `groups` are those whose scores
// it may bound.
void AddRule(const YAML::Node& yaml, SubmissionRule rule, std::vector<size_t> groups,
             IcpcRules& rules, Problem& problem) {
  SpendMemory(sizeof(SubmissionRule) + rule.name.size() +
              (rule.tests.size() + groups.size()) * kBytesPerCoveredTest);
  rule.permitted = OrAccepted(Failures());
  const SubmissionRule blank = rule;
  if (const YAML::Node names = Field(yaml, "permitted")) {
    rule.permitted = IcpcVerdicts(WordsOf(names));
  }
  if (const YAML::Node names = Field(yaml, "required")) {
    rule.required = IcpcVerdicts(WordsOf(names));
  }
  const std::optional<std::string> use = TextField(yaml, "use_for_time_limit");
  if (use == "lower") rule.permitted.erase(v1::VERDICT_TIME_LIMIT_EXCEEDED);
  if (use && use != "lower" && use != "upper" && !OptsOutOfTiming(yaml)) {
    NoteOfRules(problem, "use_for_time_limit under ", Quoted(rule.name),
                " is passed over: it must be false, lower or upper");
  }
  rule.ignored_in_timing = OptsOutOfTiming(yaml);
  rule.sets_time_limit = ForbidsSlowness(rule.permitted) && !rule.ignored_in_timing;
  rule.message = TextField(yaml, "message").value_or("");
  if (const YAML::Node score = Field(yaml, "score")) {
    if (score.IsSequence() && score.size() != 2) Fail(score, "a range of scores has two ends");
    if (groups.empty()) Fail(score, "only a group has a score");
    rule.least_score = NumberOf(score.IsSequence() ? score[0] : score);
    rule.most_score = NumberOf(score.IsSequence() ? score[1] : score);
    rule.scored_groups = std::move(groups);
  }
  rules.push_back(std::make_shared<const SubmissionRule>(std::move(rule)));
  if (use != "upper") return;
  // It holds besides what the rule itself requires.
  SubmissionRule upper = blank;
  upper.required = {v1::VERDICT_TIME_LIMIT_EXCEEDED};
  rules.push_back(std::make_shared<const SubmissionRule>(std::move(upper)));
}

// `entry` is a file, with or without its extension, or a class such as "pkg.Solve". False if the
// program has no such thing.
bool StartAt(const std::string& entry, Code& code) {
  if (code.files.empty() || code.language == kBuildScriptLanguage) return false;
  const auto put_first = [&](const auto& is_entry) {
    return std::ranges::stable_partition(code.files, is_entry, &CodeFile::name).begin() !=
           code.files.begin();
  };
  if (put_first([&](const std::string& name) { return name == entry; })) return true;
  const std::string last = entry.substr(entry.rfind('.') + 1);
  const bool is_java = code.files[0].name.ends_with(".java");
  if (is_java) code.entry_point = entry;
  const std::string extension(ExtensionOf(code.files[0].name));
  const std::string path = absl::StrReplaceAll(entry, {{".", "/"}}) + extension;
  if (put_first([&](const std::string& name) { return name == path; }) ||
      put_first([&](const std::string& name) { return NameOf(name) == last + extension; })) {
    return true;
  }
  // A class need not have a file of its own.
  return is_java && std::ranges::any_of(code.files, [&](const CodeFile& file) {
           return absl::StrContains(ReadIfShort(file.content, 0, kMaxSubmittedBytes), last);
         });
}

// Sets what an entry says of the program itself, and of the defaults of its folder.
void Amend(const LanguageRegistry& languages, const YAML::Node& yaml, bool names_folder,
           JurySubmission& submission, Problem& problem) {
  Code& code = submission.code;
  const bool has_language = !code.files.empty() && code.language != kBuildScriptLanguage;
  if (const auto name = TextField(yaml, "language"); name && has_language) {
    code.language = IcpcLanguage(languages, *name);
    const Language* language = languages.Find(code.language);
    if (language != nullptr && language->ExtensionOf(code.files[0].name).empty()) {
      PutMainFileFirst(languages, code);
    }
  }
  if (const auto entry = TextField(yaml, "entrypoint"); entry && !StartAt(*entry, code)) {
    NoteOfRules(problem, "the entrypoint ", Quoted(*entry), " names nothing in ", code.name);
  }
  if (const YAML::Node names = Field(yaml, "permitted"); names && names_folder) {
    submission.permitted = IcpcVerdicts(WordsOf(names));
    submission.sets_time_limit = ForbidsSlowness(submission.permitted);
    submission.full_score.reset();
  }
  if (const YAML::Node names = Field(yaml, "required"); names && names_folder) {
    submission.required = IcpcVerdicts(WordsOf(names));
  }
  if (OptsOutOfTiming(yaml)) {
    submission.sets_time_limit = false;
    submission.ignored_in_timing = true;
  }
  if (Field(yaml, "score")) submission.full_score.reset();
}

// An entry's rule for all the tests, then its rules for some.
IcpcRules ReadRules(const std::string& name, const YAML::Node& yaml, const IcpcTestNames& tests,
                    Problem& problem) {
  IcpcRules rules;
  if (!yaml.IsMap()) {
    if (!yaml.IsNull()) {
      NoteOfRules(problem, Quoted(name), " is passed over: it must hold keys and values");
    }
    return rules;
  }
  AddRule(yaml, {.name = name}, {0}, rules, problem);
  const std::vector<std::string> known =
      SplitWords(absl::StrCat(kIcpcRuleKeys, " language entrypoint authors model_solution"));
  for (const auto& entry : FieldsOf(yaml)) {
    if (absl::c_linear_search(known, entry.first.Scalar())) continue;
    const Glob glob(entry.first);
    std::set<size_t> covered;
    for (const auto& [path, index] : tests) {
      if (glob.Covers(path)) covered.insert(index);
    }
    if (covered.empty() || !entry.second.IsMap()) {
      NoteOfRules(problem, Quoted(entry.first.Scalar()), " under ", Quoted(name),
                  " is no key and no test");
      continue;
    }
    std::vector<size_t> groups;
    for (size_t i = 1; i < problem.groups.size(); ++i) {
      if (glob.Names(problem.groups[i].name)) groups.push_back(i);
    }
    const std::string rule_name = absl::StrCat(name, " on ", entry.first.Scalar());
    NoteUnknownKeys(entry.second, kIcpcRuleKeys, absl::StrCat(kIcpcRulesPath, ": ", rule_name),
                    problem.notices);
    AddRule(entry.second, {.name = rule_name, .tests = std::move(covered)}, std::move(groups),
            rules, problem);
  }
  return rules;
}

void ApplyEntry(const LanguageRegistry& languages, const YAML::Node& key, const YAML::Node& yaml,
                bool names_folder, const IcpcTestNames& tests, Problem& problem) {
  const Glob glob(key);
  const auto rules = ReadRules(key.Scalar(), yaml, tests, problem);
  bool matched = false;
  for (JurySubmission& submission : problem.submissions) {
    const std::string& path = submission.code.name;
    if (!glob.Covers(path.substr(path.find('/') + 1))) continue;
    matched = true;
    Amend(languages, yaml, names_folder, submission, problem);
    SpendMemory(rules.size() * sizeof(IcpcRules::value_type));
    submission.rules.insert(submission.rules.end(), rules.begin(), rules.end());
  }
  const std::vector<std::string> standard =
      SplitWords("accepted rejected wrong_answer time_limit_exceeded run_time_error brute_force");
  if (matched || absl::c_linear_search(standard, key.Scalar())) return;
  NoteOfRules(problem, Quoted(key.Scalar()), " matches no submission");
}

}  // namespace

absl::Status ReadIcpcRules(const Package& package, const LanguageRegistry& languages,
                           const IcpcTestNames& tests, Problem& problem) {
  return ReadYaml(package, kIcpcRulesPath, [&](const YAML::Node& yaml) {
    // A folder's entry replaces its defaults, and the other entries add to them.
    for (const bool names_folder : {true, false}) {
      for (const auto& entry : FieldsOf(yaml)) {
        if (names_folder != (entry.first.Scalar().find_first_of("/*{") == std::string::npos)) {
          continue;
        }
        ApplyEntry(languages, entry.first, entry.second, names_folder, tests, problem);
      }
    }
    return absl::OkStatus();
  });
}

}  // namespace juiz
