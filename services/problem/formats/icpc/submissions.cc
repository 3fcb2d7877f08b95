// The jury's submissions in an ICPC package.

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/problem/formats/icpc/parts.h"
#include "services/problem/formats/icpc/python2.h"
#include "services/problem/formats/programs.h"
#include "services/problem/formats/yaml.h"
#include "services/problem/package_files.h"
#include "services/problem/read_budget.h"
#include "services/testset/naming.h"

namespace juiz {
namespace {

using Verdicts = std::set<v1::Verdict>;

constexpr absl::string_view kFolder = "submissions/";

// Sets what the name of its folder says of a submission. False if it says nothing.
bool ExpectByLabel(const IcpcPlan& plan, const IcpcData& data, JurySubmission& submission) {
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

  const Verdicts verdicts = IcpcVerdicts(SplitWords(outcome->second));
  if (label == "partiallyaccepted") {
    submission.full_score = false;
    if (!submission.over_all_tests) submission.permitted = verdicts;
  } else if (label == "accepted") {
    submission.permitted = verdicts;
    submission.rules = data.range_rules;
  } else if (submission.over_all_tests) {
    submission.permitted = OrAccepted(verdicts);
    submission.required = verdicts;
  } else {
    submission.permitted = verdicts;
  }
  submission.sets_time_limit = submission.over_all_tests
                                   ? !submission.permitted.contains(v1::VERDICT_TIME_LIMIT_EXCEEDED)
                                   : label == "accepted";
  return true;
}

// Whether neither its folder nor submissions.yaml asks anything of its verdicts or its score.
bool MayGetAnyVerdict(const JurySubmission& submission) {
  const auto is_free = [](const auto& any) {
    return any.required.empty() && std::ranges::includes(any.permitted, OrAccepted(Failures()));
  };
  return is_free(submission) && !submission.full_score &&
         std::ranges::all_of(submission.rules, [&](const auto& rule) {
           return is_free(*rule) && rule->scored_groups.empty();
         });
}

// Sets what DOMjudge's line in its source says of its one verdict. False if there is no such line.
bool ExpectByAnnotation(JurySubmission& submission) {
  const Verdicts verdicts = DomjudgeExpectedResults(submission.code);
  if (verdicts.empty()) return false;
  submission.ignored_in_timing = true;
  if (submission.rules.empty()) {
    submission.over_all_tests = false;
    submission.permitted = verdicts;
  } else if (verdicts.contains(v1::VERDICT_ACCEPTED)) {
    submission.permitted = verdicts;
  } else {
    // Its rules need every test to run, and after the first failure any other may follow.
    submission.permitted.insert(verdicts.begin(), verdicts.end());
    submission.required = verdicts;
  }
  return true;
}

// `path` is that of one output, of an archive, or of a folder of outputs.
JurySubmission WithOutputs(const Package& package, const std::string& path,
                           JurySubmission submission) {
  SpendMemory(sizeof(JurySubmission));
  submission.code = {.name = std::string(absl::StripSuffix(path, "/"))};
  if (!path.ends_with('/')) {
    AddFile(submission.outputs, {std::string(NameOf(path)), package.at(path).content});
    return submission;
  }
  for (const auto& [inner, file] : FilesUnder(package, path)) {
    AddFile(submission.outputs, {inner.substr(path.size()), file.content});
  }
  return submission;
}

}  // namespace

Verdicts IcpcVerdicts(const std::vector<std::string>& names) {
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

std::string IcpcLanguage(const LanguageRegistry& languages, const std::string& code) {
  const Language* language = languages.FindByPlatformId("icpc", code);
  if (language == nullptr) language = languages.Find(code);
  if (language != nullptr) return language->id;
  return code == "default" ? "" : code;
}

absl::Status ReadIcpcSubmissions(const Package& package, const IcpcPlan& plan, const IcpcData& data,
                                 Problem& problem) {
  std::set<std::string> unknown_labels;
  const bool has_rules =
      plan.version == IcpcPlan::Version::k2025 && package.contains(kIcpcRulesPath);
  for (const std::string& folder : EntriesOf(package, std::string(kFolder))) {
    if (has_rules && folder == kIcpcRulesPath) continue;
    JurySubmission submission{.label = std::string(NameOf(absl::StripSuffix(folder, "/")))};
    if (folder.back() != '/') {
      if (folder == kIcpcRulesPath) {
        problem.notices.push_back(folder + " is passed over: it is read only in version 2025-09");
      } else if (!absl::StartsWith(submission.label, ".")) {
        problem.notices.push_back(folder + " is passed over: it is not in the folder of a verdict");
      }
      continue;
    }
    if (!ExpectByLabel(plan, data, submission)) {
      unknown_labels.insert(submission.label);
      if (!has_rules) submission.permitted.insert(v1::VERDICT_COMPILE_ERROR);
    }
    for (const std::string& path : EntriesOf(package, folder)) {
      if (absl::StartsWith(NameOf(path), ".")) continue;
      absl::StatusOr<Code> code = ReadProgram(package, plan.languages, path);
      if (!code.ok() && plan.submit_answer) {
        problem.submissions.push_back(WithOutputs(package, path, submission));
        continue;
      }
      if (!code.ok()) {
        problem.notices.push_back(absl::StrCat("passed over ", code.status().message()));
        continue;
      }
      submission.code = *std::move(code);
      if (plan.version == IcpcPlan::Version::kLegacy && submission.code.language == "python" &&
          IsPython2(ReadIfShort(submission.code.files[0].content, 0, kMiB))) {
        submission.code.language = "python2";
      }
      // The format's code for a Python file is python3, which Kattis runs on PyPy.
      if (submission.code.language == "python" && !plan.juiz) {
        submission.code.language = IcpcLanguage(plan.languages, "python3");
      }
      SpendMemory(sizeof(JurySubmission) + submission.rules.size() * sizeof(IcpcRules::value_type));
      problem.submissions.push_back(submission);
    }
  }
  if (has_rules) JUIZ_RETURN_IF_ERROR(ReadIcpcRules(package, plan.languages, data.tests, problem));

  std::set<std::string> noted;
  for (JurySubmission& submission : problem.submissions) {
    if (!unknown_labels.contains(submission.label) || !MayGetAnyVerdict(submission)) continue;
    if (ExpectByAnnotation(submission) || !noted.insert(submission.label).second) continue;
    problem.notices.push_back(absl::StrCat(
        kFolder, submission.label,
        "/ is named for no verdict, so any will do there unless a rule says otherwise"));
  }
  return absl::OkStatus();
}

}  // namespace juiz
