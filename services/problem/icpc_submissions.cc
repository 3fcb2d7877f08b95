// The jury's submissions in an ICPC package, and the code that is compiled with any submission.

#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <set>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/problem/icpc_parts.h"
#include "services/problem/package_files.h"
#include "services/problem/sources.h"
#include "services/problem/yaml.h"
#include "services/testset/naming.h"

namespace juiz {
namespace {

using Verdicts = std::set<v1::Verdict>;

constexpr absl::string_view kFolder = "submissions/";
constexpr char kRulesPath[] = "submissions/submissions.yaml";
constexpr size_t kMaxAlternatives = 1000;

// The format has four verdicts, and each stands for some of ours.
Verdicts VerdictsOf(const std::vector<std::string>& names) {
  Verdicts verdicts;
  for (const std::string& name : names) {
    if (name == "AC") {
      verdicts.insert(v1::VERDICT_ACCEPTED);
    } else if (name == "WA") {
      verdicts.insert({v1::VERDICT_WRONG_ANSWER, v1::VERDICT_PRESENTATION_ERROR,
                       v1::VERDICT_OUTPUT_LIMIT_EXCEEDED});
    } else if (name == "TLE") {
      verdicts.insert(v1::VERDICT_TIME_LIMIT_EXCEEDED);
    } else if (name == "RTE") {
      verdicts.insert({v1::VERDICT_RUNTIME_ERROR, v1::VERDICT_MEMORY_LIMIT_EXCEEDED});
    } else {
      throw YAML::Exception(YAML::Mark::null_mark(), "unknown verdict " + Quoted(name));
    }
  }
  return verdicts;
}

// Sets what the name of its folder says of a submission. False if it says nothing.
bool ExpectByLabel(const IcpcPlan& plan, const Problem& problem, JurySubmission& submission) {
  const std::map<std::string, const char*> outcomes = {
      {"accepted", "AC"},           {"partiallyaccepted", "AC"}, {"wronganswer", "WA"},
      {"timelimitexceeded", "TLE"}, {"timelimit", "TLE"},        {"runtimeerror", "RTE"},
      {"runtimeexception", "RTE"},  {"runerror", "RTE"},         {"memorylimitexceeded", "RTE"},
      {"memorylimit", "RTE"},       {"bruteforce", "RTE TLE"},   {"rejected", "WA RTE TLE"}};
  std::string label = absl::AsciiStrToLower(submission.label);
  std::erase_if(label, [](char c) { return !absl::ascii_isalpha(c); });
  const auto outcome = outcomes.find(label);
  submission.over_all_tests = plan.version == IcpcPlan::Version::k2025;
  submission.permitted = OrAccepted(Failures());
  if (outcome == outcomes.end()) return false;

  const Verdicts verdicts = VerdictsOf(Words(outcome->second));
  if (label == "partiallyaccepted") {
    submission.full_score = false;
    if (!submission.over_all_tests) submission.permitted = verdicts;
  } else if (label == "accepted") {
    submission.permitted = verdicts;
    // Where a checker scores, the best solution known may fall short of the top.
    if (plan.scoring && !problem.checker_scores) submission.full_score = true;
  } else if (submission.over_all_tests) {
    submission.permitted = OrAccepted(verdicts);
    submission.required = verdicts;
  } else {
    submission.permitted = verdicts;
  }
  return true;
}

// The ids of the languages that one of the format's codes covers. Kattis runs the first.
std::vector<std::string> LanguagesOf(const std::string& code) {
  if (absl::StartsWith(code, "python3")) return {"pypy", "python"};
  return {code == "default" ? "" : code};
}

// "a.{c,py}" gives "a.c" and "a.py".
std::vector<std::string> ExpandBraces(const std::string& glob) {
  std::vector<std::string> globs;
  std::vector<std::string> open = {glob};
  for (size_t steps = 0; !open.empty(); ++steps) {
    if (steps > kMaxAlternatives) {
      throw YAML::Exception(YAML::Mark::null_mark(), Quoted(glob) + " has too many alternatives");
    }
    const std::string next = std::move(open.back());
    open.pop_back();
    const size_t right = next.find('}');
    const size_t left = next.rfind('{', right);
    if (right == std::string::npos || left == std::string::npos) {
      globs.push_back(next);
      continue;
    }
    const std::string choices = next.substr(left + 1, right - left - 1);
    for (const absl::string_view choice : absl::StrSplit(choices, ',')) {
      open.push_back(absl::StrCat(next.substr(0, left), choice, next.substr(right + 1)));
    }
  }
  return globs;
}

// Applies one entry of submissions.yaml. One that names a folder `replaces` that folder's defaults.
void ApplyRule(const YAML::Node& rule, bool replaces, JurySubmission& submission) {
  Code& code = submission.code;
  if (const auto language = TextField(rule, "language")) code.language = LanguagesOf(*language)[0];
  if (const auto entry = TextField(rule, "entrypoint")) {
    std::ranges::stable_partition(code.files, [&](const CodeFile& file) {
      return file.name == *entry || StemOf(file.name) == *entry;
    });
  }
  if (const YAML::Node names = Field(rule, "permitted")) {
    Verdicts permitted = VerdictsOf(WordsOf(names));
    if (!replaces) {
      std::erase_if(permitted,
                    [&](auto verdict) { return !submission.permitted.contains(verdict); });
    }
    submission.permitted = std::move(permitted);
    if (replaces) submission.full_score.reset();
  }
  if (const YAML::Node names = Field(rule, "required")) {
    // Of two requirements the stricter is kept.
    const Verdicts required = VerdictsOf(WordsOf(names));
    if (replaces || submission.required.empty() || required.size() < submission.required.size()) {
      submission.required = required;
    }
  }
}

absl::Status ApplyRules(const YAML::Node& rules, Problem& problem) {
  const std::vector<std::string> known =
      Words("language entrypoint permitted required authors model_solution use_for_time_limit");
  for (const bool replaces : {true, false}) {
    for (const auto& entry : rules) {
      const std::string glob = entry.first.Scalar();
      if (replaces != (glob.find_first_of("/*{") == std::string::npos)) continue;
      const std::vector<std::string> globs = ExpandBraces(glob);
      for (JurySubmission& submission : problem.submissions) {
        const std::string name = submission.code.name.substr(kFolder.size());
        const auto matches = [&](const std::string& pattern) {
          return fnmatch(pattern.c_str(), name.c_str(), FNM_PATHNAME | FNM_LEADING_DIR) == 0;
        };
        if (std::ranges::any_of(globs, matches)) ApplyRule(entry.second, replaces, submission);
      }
      if (!entry.second.IsMap()) continue;
      for (const auto& key : entry.second) {
        if (absl::c_linear_search(known, key.first.Scalar())) continue;
        problem.notices.push_back(absl::StrCat(kRulesPath, ": ", Quoted(key.first.Scalar()),
                                               " under ", Quoted(glob), " is not checked"));
      }
    }
  }
  return absl::OkStatus();
}

void ReadIncluded(const Package& package, Problem& problem) {
  for (const std::string& folder : EntriesOf(package, "include/")) {
    if (folder.back() != '/') continue;
    std::vector<CodeFile> files;
    for (const auto& [path, file] : FilesUnder(package, folder)) {
      files.push_back({path.substr(folder.size()), file.content});
    }
    const std::string code(NameOf(absl::StripSuffix(folder, "/")));
    for (const std::string& language : LanguagesOf(code)) problem.included[language] = files;
  }
}

}  // namespace

absl::Status ReadIcpcSubmissions(const Package& package, const IcpcPlan& plan, Problem& problem) {
  ReadIncluded(package, problem);
  const bool has_rules = plan.version == IcpcPlan::Version::k2025 && package.contains(kRulesPath);
  for (const std::string& folder : EntriesOf(package, std::string(kFolder))) {
    if (has_rules && folder == kRulesPath) continue;
    JurySubmission submission{.label = std::string(NameOf(absl::StripSuffix(folder, "/")))};
    if (folder.back() != '/') {
      if (!absl::StartsWith(submission.label, ".")) {
        problem.notices.push_back(folder + " is passed over: it is not in the folder of a verdict");
      }
      continue;
    }
    if (!ExpectByLabel(plan, problem, submission) && !has_rules) {
      submission.permitted.insert(v1::VERDICT_COMPILE_ERROR);
      problem.notices.push_back(folder + " is named for no verdict, so any will do there");
    }
    for (const std::string& path : EntriesOf(package, folder)) {
      if (absl::StartsWith(NameOf(path), ".")) continue;
      absl::StatusOr<Code> code = ReadProgram(package, path);
      if (!code.ok()) {
        problem.notices.push_back(absl::StrCat("passed over ", code.status().message()));
        continue;
      }
      submission.code = *std::move(code);
      if (submission.code.language == "python" && !plan.juiz) submission.code.language = "pypy";
      problem.submissions.push_back(submission);
    }
  }
  if (!has_rules) return absl::OkStatus();
  return ReadYaml(package, kRulesPath,
                  [&](const YAML::Node& rules) { return ApplyRules(rules, problem); });
}

}  // namespace juiz
