// What an ICPC package's files undergo before they are read.

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "services/base/api_limits.h"
#include "services/base/status.h"
#include "services/problem/formats/icpc/parts.h"
#include "services/problem/formats/yaml.h"
#include "services/problem/package_files.h"
#include "services/problem/read_budget.h"
#include "services/testset/naming.h"

namespace juiz {
namespace {

// No larger file can be part of a program.
constexpr int64_t kMaxFilledBytes = 16 * kMaxSubmittedBytes;

bool IsOfIcpcProgram(const std::string& path) {
  return path.starts_with("output_validator/") || path.starts_with("output_validators/") ||
         path.starts_with("input_validators/") || path.starts_with("input_format_validators/") ||
         path.starts_with("include/") || path.starts_with("graders/") ||
         (path.starts_with("submissions/") && path != kIcpcRulesPath);
}

// Here and below, a name at the top is not looked at: it hides nothing that is judged, and DOMjudge
// keeps its time limit under one that starts with a period.
bool HasPeriodOrDashName(absl::string_view path) {
  return absl::StrContains(path, "/.") || absl::StrContains(path, "/-");
}

bool HasAllowedNames(absl::string_view path) {
  // The format's own table of languages has this ending.
  path = absl::StripSuffix(path, ".c++");
  return !HasPeriodOrDashName(path) &&
         std::ranges::all_of(path.substr(std::min(path.find('/'), path.size())), [](char c) {
           return absl::ascii_isalnum(c) || absl::StrContains("_.-/", c);
         });
}

void NoteOddNames(const char* what, const char* fate, const std::vector<std::string>& paths,
                  Problem& problem) {
  if (paths.empty()) return;
  problem.notices.push_back(absl::StrCat(
      what, " under a name that the format does not allow are ", fate, " (", paths.size(),
      "), such as ", paths[0],
      "; a name has only a-z, A-Z, 0-9, _, . and -, and does not start with the last two"));
}

// problemtools, which judges the versions before 2025-09, reports an odd name but uses the file.
void DropAuxiliaryFiles(Package& package, const IcpcPlan& plan, Problem& problem) {
  const bool is_2025 = plan.version == IcpcPlan::Version::k2025;
  // The samples alone would accept wrong solutions.
  const bool keeps_secret = std::ranges::any_of(package, [](const auto& entry) {
    const std::string& path = entry.first;
    return path.starts_with("data/secret/") && path.ends_with(".in") && HasAllowedNames(path);
  });
  const bool drops_tests = is_2025 && keeps_secret && !plan.juiz && !IsLenient(package);

  struct Paths {
    std::vector<std::string> inputs;
    std::vector<std::string> programs;
  };
  Paths dropped;
  Paths kept;
  std::erase_if(package, [&](const auto& entry) {
    const std::string& path = entry.first;
    if (HasAllowedNames(path)) return false;
    const bool is_data = path.starts_with("data/");
    const bool drops = (is_2025 && HasPeriodOrDashName(path)) || (drops_tests && is_data);
    Paths& paths = drops ? dropped : kept;
    if (is_data && path.ends_with(".in")) paths.inputs.push_back(path);
    if (IsOfIcpcProgram(path) && !absl::StrContains(path, "/.")) paths.programs.push_back(path);
    return drops;
  });
  NoteOddNames("inputs", "passed over", dropped.inputs, problem);
  NoteOddNames("files of programs", "passed over", dropped.programs, problem);
  if (plan.juiz) return;
  NoteOddNames("inputs", "still used", kept.inputs, problem);
  NoteOddNames("files of programs", "still used", kept.programs, problem);
}

absl::Status FillConstants(Package& package, const IcpcPlan& plan, const IcpcConstants& constants) {
  if (constants.empty()) return absl::OkStatus();
  const bool fills_testdata = plan.version == IcpcPlan::Version::kDraft && !IsLenient(package);
  for (auto& [path, file] : package) {
    const bool takes_constants = path.starts_with("data/")
                                     ? NameOf(path) == "test_group.yaml" ||
                                           (fills_testdata && NameOf(path) == "testdata.yaml")
                                     : IsOfIcpcProgram(path) || ExtensionOf(path) == ".md";
    if (!takes_constants || file.content.size() > kMaxFilledBytes) continue;
    CheckReadBudget();
    JUIZ_ASSIGN_OR_RETURN(const std::string bytes, file.content.ReadAll());
    if (absl::StrContains(bytes, '\0')) continue;
    if (std::optional<std::string> filled = WithIcpcConstants(bytes, constants)) {
      file = {.content = Content(*std::move(filled))};
    }
  }
  return absl::OkStatus();
}

}  // namespace

IcpcConstants ReadIcpcConstants(const YAML::Node& yaml) {
  IcpcConstants constants;
  if (!yaml.IsMap()) return constants;
  for (const auto& entry : yaml) {
    const auto add = [&](const std::string& suffix, const YAML::Node& value) {
      const std::string mark = absl::StrCat("{{", entry.first.Scalar(), suffix, "}}");
      SpendMemory(sizeof(IcpcConstants::value_type) + mark.size() + value.Scalar().size());
      constants[mark] = value.as<std::string>();
    };
    const YAML::Node value = entry.second.IsMap() ? Field(entry.second, "value") : entry.second;
    add("", value);
    add(".value", value);
    if (!entry.second.IsMap()) continue;
    for (const auto& variant : entry.second) add("." + variant.first.Scalar(), variant.second);
  }
  return constants;
}

std::optional<std::string> WithIcpcConstants(absl::string_view text,
                                             const IcpcConstants& constants) {
  std::string filled;
  size_t copied = 0;
  for (size_t from = 0, close = 0; (close = text.find("}}", from)) != text.npos; from = close + 2) {
    const size_t open = text.substr(from, close - from).rfind("{{");
    if (open == text.npos) continue;
    const size_t start = from + open;
    const auto constant = constants.find(std::string(text.substr(start, close + 2 - start)));
    if (constant == constants.end()) continue;
    SpendMemory(start - copied + constant->second.size());
    absl::StrAppend(&filled, text.substr(copied, start - copied), constant->second);
    copied = close + 2;
  }
  if (copied == 0) return std::nullopt;
  SpendMemory(text.size() - copied);
  absl::StrAppend(&filled, text.substr(copied));
  return filled;
}

absl::Status PrepareIcpcFiles(Package& package, const IcpcPlan& plan,
                              const IcpcConstants& constants, Problem& problem) {
  DropAuxiliaryFiles(package, plan, problem);
  return FillConstants(package, plan, constants);
}

}  // namespace juiz
