// The ICPC and Kattis problem package format: legacy, 2023-07-draft and 2025-09.

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/problem/formats/formats.h"
#include "services/problem/formats/icpc/folder.h"
#include "services/problem/formats/icpc/keys.h"
#include "services/problem/formats/icpc/parts.h"
#include "services/problem/formats/programs.h"
#include "services/problem/formats/yaml.h"
#include "services/problem/package_files.h"
#include "services/problem/read_budget.h"
#include "services/testset/naming.h"

namespace juiz {
namespace {

using Version = IcpcPlan::Version;

constexpr double kMaxTimeMargin = 10;
constexpr int kMaxPasses = 1000;

absl::Status CheckKeys(const YAML::Node& map, const std::set<std::string>& required,
                       const std::set<std::string>& optional) {
  for (const auto& entry : map) {
    const auto key = entry.first.as<std::string>();
    if (!required.contains(key) && !optional.contains(key)) {
      return Refuse("unknown key ", Quoted(key), "; correct or remove it");
    }
  }
  for (const std::string& key : required) {
    if (!map[key]) return Refuse(key, " is missing");
  }
  return absl::OkStatus();
}

absl::Status ReadVersion(const YAML::Node& yaml, IcpcPlan& plan, Problem& problem) {
  const std::string name =
      TextField(yaml, "problem_format_version").value_or(plan.juiz ? "2025-09" : "legacy");
  if (name == "2025-09" || name == "2025-09-draft") {
    plan.version = Version::k2025;
  } else if (name == "2023-07" || name == "2023-07-draft") {
    plan.version = Version::kDraft;
  } else if (name != "legacy" && name != "legacy-icpc") {
    return Unsupported("version ", Quoted(name), " of the format is not supported");
  }
  problem.format = "ICPC " + name;
  return absl::OkStatus();
}

absl::Status ReadType(const YAML::Node& yaml, IcpcPlan& plan, Problem& problem) {
  for (const char* key : {"type", "validation"}) {
    for (const std::string& word : WordsOf(Field(yaml, key))) {
      if (word == "scoring") {
        plan.scoring = true;
      } else if (word == "interactive") {
        plan.interactive = true;
      } else if (word == "custom") {
        plan.custom_validation = true;
      } else if (word == "score") {
        problem.checker_scores = true;
      } else if (word == "multi-pass") {
        plan.multi_pass = true;
      } else if (word == "submit-answer") {
        plan.submit_answer = true;
      } else if (word != "pass-fail" && word != "default") {
        return Refuse("unknown ", key, " ", Quoted(word));
      }
    }
  }
  plan.checker_flags = WordsOf(Field(yaml, "validator_flags"));
  for (const char* key : {"grading", "scoring"}) {
    plan.lower_is_better |= plan.scoring && TextField(Field(yaml, key), "objective") == "min";
    JUIZ_RETURN_IF_ERROR(ReadLegacyGrading(Field(yaml, key), plan.grading));
  }
  if (plan.submit_answer && (plan.interactive || plan.multi_pass)) {
    return Refuse("a submit-answer problem can be neither interactive nor multi-pass");
  }
  if (!plan.multi_pass) return absl::OkStatus();
  const double passes = NumberField(Field(yaml, "limits"), "validation_passes").value_or(2);
  if (passes < 1 || passes > kMaxPasses || passes != std::floor(passes)) {
    return Refuse("validation_passes must be a whole number from 1 to ", kMaxPasses);
  }
  plan.most_passes = static_cast<int>(passes);
  return absl::OkStatus();
}

// Reads the margins, and asks for the time limit to be measured by them if none is stated.
absl::Status ReadTimeMargins(const YAML::Node& limits, const IcpcPlan& plan, Problem& problem) {
  const bool legacy = plan.version == Version::kLegacy;
  const bool measured = !NumberField(limits, "time_limit");
  const YAML::Node multipliers = legacy ? limits : Field(limits, "time_multipliers");
  const char* const below_key = legacy ? "time_multiplier" : "ac_to_time_limit";
  const char* const above_key = legacy ? "time_safety_margin" : "time_limit_to_tle";
  TimeMargins& margins = problem.time_margins;
  margins = {.below = legacy ? 5.0 : 2.0,
             .above = legacy ? 2.0 : 1.5,
             .step = absl::Seconds(1),
             .binds_above = !legacy};
  const auto stated = [](const YAML::Node& value, double otherwise) {
    return !value || value.IsNull() ? otherwise : value.as<double>(NAN);
  };
  const auto note = [&](const char* key, const char* fault, double used) {
    problem.notices.push_back(
        absl::StrCat("problem.yaml: limits: ", key, " should be ", fault, "; ", used, " is used"));
  };

  const double above = NumberField(multipliers, above_key).value_or(margins.above);
  margins.above = std::clamp(above, 1.0, kMaxTimeMargin);
  if (margins.above != above) note(above_key, "from 1 to 10", margins.above);

  // Beside a stated limit, a bad value decides no verdict, and is no reason to refuse.
  const double below = measured ? NumberField(multipliers, below_key).value_or(margins.below)
                                : stated(Field(multipliers, below_key), margins.below);
  const double step = measured ? NumberField(limits, "time_resolution").value_or(1)
                               : stated(Field(limits, "time_resolution"), 1);
  const bool below_is_usable = std::isfinite(below) && below > 0;
  const bool step_is_usable = std::isfinite(step) && step >= 0.001;
  if (measured && (!below_is_usable || !step_is_usable)) {
    return Refuse("the time multiplier must be positive, and the resolution at least 0.001");
  }
  if (below_is_usable) margins.below = below;
  if (!below_is_usable || below < 1) note(below_key, "at least 1", margins.below);
  if (step_is_usable) {
    margins.step = absl::Seconds(step);
  } else {
    note("time_resolution", "at least 0.001", 1);
  }
  if (measured) problem.chores.timing = {margins.below, margins.step};
  return absl::OkStatus();
}

absl::Status ReadLimits(const YAML::Node& yaml, const IcpcPlan& plan, Problem& problem) {
  Limits& limits = problem.limits;
  if (yaml && !yaml.IsNull() && !yaml.IsMap()) return Refuse("limits must hold keys and values");
  if (!plan.juiz) {
    limits.memory_bytes = plan.version == Version::k2025 ? 2 * kGiB : kGiB;
    limits.output_bytes = 8 * kMiB;
  } else if (yaml.IsMap()) {
    // A mistyped limit must not pass for the default.
    JUIZ_RETURN_IF_ERROR(
        CheckKeys(yaml, {}, {"time_limit", "memory", "output", "validation_passes"}));
  }
  if (plan.submit_answer) limits.time = kOutputOnlyTime;
  if (const auto mib = NumberField(yaml, "memory")) limits.memory_bytes = std::llround(*mib * kMiB);
  if (const auto mib = NumberField(yaml, "output")) limits.output_bytes = std::llround(*mib * kMiB);
  if (const auto seconds = NumberField(yaml, "time_limit")) limits.time = absl::Seconds(*seconds);
  if (!plan.juiz && !plan.submit_answer) JUIZ_RETURN_IF_ERROR(ReadTimeMargins(yaml, plan, problem));
  return limits.Check();
}

// The draft changed over from testdata.yaml to test_group.yaml, so its files must tell.
void ChooseGroupRules(const Package& package, IcpcPlan& plan, Problem& problem) {
  plan.uses_testdata = plan.version == Version::kLegacy;
  if (plan.version != Version::kDraft) return;
  plan.uses_testdata =
      !HasDataFileNamed(package, "test_group.yaml") &&
      (!plan.scoring || IsLenient(package) || HasDataFileNamed(package, "testdata.yaml"));
  if (!plan.scoring) return;
  problem.notices.emplace_back(
      plan.uses_testdata
          ? "this draft is scored as problemtools scores it, by testdata.yaml and the legacy "
            "grader, and not as its specification says"
          : "this draft is scored as its specification says, by test_group.yaml or else out of 100 "
            "in equal shares, and not as problemtools scores it");
}

// A statement that cannot be read does not keep the problem from being judged.
void ReadStatement(const Package& package, bool has_title, Problem& problem) {
  std::map<absl::string_view, std::string> paths;
  for (const char* folder : {"statement/", "problem_statement/"}) {
    for (const auto& [path, file] : FilesUnder(package, folder)) {
      std::string& best = paths[ExtensionOf(path)];
      if (best.empty() || absl::StrContains(path, ".en.")) best = path;
    }
  }
  if (paths.contains(".md")) problem.statement = ReadText(package, paths[".md"]).value_or("");
  if (has_title || !paths.contains(".tex")) return;
  const std::string tex = ReadText(package, paths[".tex"]).value_or("");
  const std::pair<absl::string_view, absl::string_view> around =
      absl::StrSplit(tex, absl::MaxSplits("\\problemname{", 1));
  const absl::string_view title = around.second.substr(0, around.second.find('}'));
  if (!title.empty() && title.find_first_of("\\$\n") == absl::string_view::npos) {
    problem.title = std::string(title);
  }
}

absl::Status ReadContents(const Package& package, const IcpcPlan& plan, bool has_title,
                          Problem& problem) {
  if (HasFolder(package, "static_validator/")) {
    return Unsupported("static_validator/: static validators are not supported");
  }
  ReadStatement(package, has_title, problem);
  JUIZ_RETURN_IF_ERROR(ReadIcpcValidators(package, plan, problem));
  JUIZ_RETURN_IF_ERROR(ReadDomjudgeFiles(package, has_title, problem));
  JUIZ_ASSIGN_OR_RETURN(const IcpcData data, ReadIcpcData(package, plan, problem));
  JUIZ_RETURN_IF_ERROR(ReadIcpcGrader(package, plan, problem));
  ReadIcpcIncluded(package, plan.languages, problem);
  JUIZ_RETURN_IF_ERROR(ReadIcpcSubmissions(package, plan, data, problem));
  const std::pair<std::string, const char*> unread[] = {
      {"answer_validators/", "answers are checked only by the output validator"},
      {"output_visualizer/", "visualizers are not run"},
      {"submissions.json", "DOMjudge's authors and entry points are not read"}};
  for (const auto& [path, why] : unread) {
    if (path.ends_with('/') ? !HasFolder(package, path) : !package.contains(path)) continue;
    problem.notices.push_back(absl::StrCat(path, " is passed over: ", why));
  }
  // Only noise can break the margin below a limit that was measured by it.
  problem.time_margins.binds_below = problem.time_margins.binds_above && !problem.chores.timing;
  if (problem.chores.timing &&
      std::ranges::none_of(problem.submissions, &JurySubmission::has_say_in_time_limit)) {
    problem.chores.timing.reset();
    problem.notices.emplace_back(
        "the time limit is the default: none is stated, and no accepted submission can set one");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<JuizSettings> ReadJuizSettings(const Package& package) {
  JuizSettings settings;
  const auto read = [&](const YAML::Node& yaml) {
    JUIZ_RETURN_IF_ERROR(CheckKeys(yaml, {}, {"plugin", "schema", "comparison", "generated"}));
    settings.plugin = TextField(yaml, "plugin").value_or("");
    settings.schema = TextField(yaml, "schema").value_or("");
    if (const std::optional<std::string> comparison = TextField(yaml, "comparison")) {
      if (comparison != "lines") return Refuse("the comparison must be \"lines\"");
      settings.compares_lines = true;
    }
    for (const YAML::Node& entry : Field(yaml, "generated")) {
      JUIZ_RETURN_IF_ERROR(CheckKeys(entry, {"test", "generator", "seed"}, {}));
      settings.generated.push_back(
          {.name = entry["test"].as<std::string>(),
           .recipe = Recipe{entry["generator"].as<std::string>(), entry["seed"].as<uint64_t>()}});
    }
    return absl::OkStatus();
  };
  JUIZ_RETURN_IF_ERROR(ReadYaml(package, "juiz.yaml", read));
  return settings;
}

absl::Status ImportIcpcWith(Package package, const LanguageRegistry& languages,
                            std::optional<JuizSettings> juiz, Problem& problem) {
  IcpcPlan plan{.languages = languages, .juiz = std::move(juiz)};
  if (!plan.juiz) problem.dialect = "icpc";
  YAML::Node settings;
  IcpcConstants constants;
  bool has_title = false;
  const auto read = [&](const YAML::Node& yaml) {
    JUIZ_RETURN_IF_ERROR(ReadVersion(yaml, plan, problem));
    JUIZ_RETURN_IF_ERROR(ReadType(yaml, plan, problem));
    settings.reset(yaml);
    YAML::Node name = Field(yaml, "name");
    if (name.IsMap() && name.size() > 0) {
      name.reset(Field(name, "en") ? Field(name, "en") : name.begin()->second);
    }
    has_title = name.IsScalar();
    if (has_title) problem.title = name.Scalar();
    const Words allowed = WordsOf(Field(yaml, "languages"));
    if (!allowed.empty() && allowed[0] != "all") {
      problem.notices.emplace_back("problem.yaml: its list of languages is not enforced");
    }
    constants = ReadIcpcConstants(Field(yaml, "constants"));
    return ReadLimits(Field(yaml, "limits"), plan, problem);
  };
  if (package.contains("problem.yml") && !package.contains("problem.yaml")) {
    return Refuse("problem.yml must be named problem.yaml");
  }
  JUIZ_RETURN_IF_ERROR(package.contains("problem.yaml") ? ReadYaml(package, "problem.yaml", read)
                                                        : read(YAML::Node()));
  NoteUnbuiltTests(package, languages, problem);
  JUIZ_RETURN_IF_ERROR(PrepareIcpcFiles(package, plan, constants, problem));
  ChooseGroupRules(package, plan, problem);
  IcpcKeyChecker(package, plan, problem).CheckProblem(settings);
  return ReadContents(package, plan, has_title, problem);
}

absl::Status ImportIcpc(const Package& package, const LanguageRegistry& languages,
                        Problem& problem) {
  if (!package.contains("juiz.yaml"))
    return ImportIcpcWith(package, languages, std::nullopt, problem);
  JUIZ_ASSIGN_OR_RETURN(const JuizSettings juiz, ReadJuizSettings(package));
  if (!juiz.plugin.empty() || !juiz.generated.empty()) {
    problem.notices.emplace_back(
        "juiz.yaml: its plugin, and any test that the plugin generates, is passed over: plugins "
        "come only from the server's own folders");
  }
  return ImportIcpcWith(package, languages, JuizSettings{.compares_lines = juiz.compares_lines},
                        problem);
}

}  // namespace juiz
