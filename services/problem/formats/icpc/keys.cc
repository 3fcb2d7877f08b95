#include "services/problem/formats/icpc/keys.h"

#include <algorithm>
#include <cmath>

#include "absl/algorithm/container.h"
#include "absl/strings/strip.h"
#include "services/base/text.h"
#include "services/problem/formats/yaml.h"
#include "services/problem/package_files.h"
#include "services/problem/read_budget.h"
#include "services/testset/naming.h"

namespace juiz {
namespace {

constexpr char kIcpcTestKeys[] =
    "args input_validator_args output_validator_args input_validator_flags output_validator_flags "
    "input_visualizer_args output_visualizer_args full_feedback hint description";
constexpr char kIcpcGroupScoreKeys[] = "max_score score_aggregation require_pass";
constexpr char kIcpcGraderScoreKeys[] = "accept_score reject_score range";
constexpr char kIcpcNotScoring[] = "the problem's type is not \"scoring\"";

}  // namespace

IcpcKeyChecker::IcpcKeyChecker(const Package& package, const IcpcPlan& plan, Problem& problem)
    : plan_(plan), problem_(problem) {
  for (const char* folder : {"input_validators/", "input_format_validators/", "output_validators/",
                             "output_validator/"}) {
    for (const std::string& entry : EntriesOf(package, folder)) {
      validator_names_.emplace(NameOf(absl::StripSuffix(entry, "/")));
      validator_names_.emplace(StemOf(absl::StripSuffix(entry, "/")));
    }
  }
}

void IcpcKeyChecker::Note(absl::string_view where, const std::string& text) {
  if (said_.insert(text).second) AddNotice(problem_.notices, absl::StrCat(where, ": ", text));
}

void IcpcKeyChecker::Check(const YAML::Node& map, absl::string_view where, absl::string_view known,
                           std::initializer_list<Reason> reasons) {
  if (map && !map.IsNull() && !map.IsMap()) {
    problem_.notices.push_back(
        absl::StrCat(where, " is passed over: it must hold keys and values"));
  }
  for (const auto& field : FieldsOf(map)) {
    const std::string& key = field.first.Scalar();
    const auto* const reason = std::ranges::find_if(reasons, [&](const Reason& any) {
      return any.applies && absl::c_linear_search(SplitWords(any.keys), key);
    });
    if (reason != reasons.end()) {
      if (!field.second.IsNull()) Note(where, absl::StrCat(key, " is passed over: ", reason->why));
    } else if (!absl::c_linear_search(SplitWords(known), key)) {
      Note(where, absl::StrCat("the unknown key ", Quoted(key), " is passed over"));
    }
  }
}

void IcpcKeyChecker::CheckProblem(const YAML::Node& yaml) {
  const auto states = [&](const char* key, const char* word) {
    return absl::c_linear_search(WordsOf(Field(yaml, key)), word);
  };
  Check(yaml, "problem.yaml",
        "problem_format_version type name uuid version credits author source source_url license "
        "rights_owner limits keywords languages allow_file_writing constants validation "
        "validator_flags grading scoring",
        {{"embargo_until", true, "the problem is open to all who may use the server"},
         {"libraries", true, "a solution has the libraries of its language"},
         {"allow_file_writing", !Field(yaml, "allow_file_writing").as<bool>(true),
          "a solution may always write files in its own folder"},
         {"constants", !Field(yaml, "constants").IsMap(), "it must hold keys and values"},
         {"grading scoring", !plan_.uses_testdata, "test_group.yaml sets the scores"}});
  if (plan_.scoring && states("type", "pass-fail")) {
    Note("problem.yaml", "the type may not be both pass-fail and scoring; it is taken as scoring");
  }
  if (!plan_.scoring && states("validation", "score")) {
    Note("problem.yaml", absl::StrCat("the validator's scores do not count: ", kIcpcNotScoring));
  }
  // With a juiz.yaml, a limit that is not followed has been refused.
  if (!plan_.juiz) CheckLimits(Field(yaml, "limits"));
  for (const std::string key : {"grading", "scoring"}) {
    if (plan_.uses_testdata) CheckGrading(Field(yaml, key), "problem.yaml: " + key);
  }
}

void IcpcKeyChecker::CheckLimits(const YAML::Node& yaml) {
  const std::string where = "problem.yaml: limits";
  const bool legacy = plan_.version == IcpcPlan::Version::kLegacy;
  Check(yaml, where,
        "time_limit time_multiplier time_multipliers time_safety_margin time_resolution memory "
        "output validation_passes",
        {{"code compilation_time compilation_memory validation_time validation_memory "
          "validation_output",
          true, "the judge has its own"},
         {"validation_passes", !plan_.multi_pass, "the problem is not multi-pass"},
         {"time_multipliers", legacy, "this version has time_multiplier and time_safety_margin"},
         {"time_multiplier time_safety_margin", !legacy, "this version has time_multipliers"}});
  if (!legacy) {
    Check(Field(yaml, "time_multipliers"), where + ": time_multipliers",
          "ac_to_time_limit time_limit_to_tle", {});
  }
  if (plan_.version != IcpcPlan::Version::k2025) return;
  if (Field(yaml, "output")) {
    Note(where, "output bounds only the standard output, and not the standard error or files");
  }
  const double steps =
      Field(yaml, "time_limit").as<double>(NAN) / Field(yaml, "time_resolution").as<double>(NAN);
  if (std::abs(steps - std::round(steps)) > 1e-6) {
    Note(where, "time_limit is used, although it must be a multiple of time_resolution");
  }
}

void IcpcKeyChecker::CheckGrading(const YAML::Node& yaml, const std::string& where) {
  Check(yaml, where, "on_reject accept_score reject_score range objective show_test_data_groups",
        {{kIcpcGraderScoreKeys, !plan_.scoring, kIcpcNotScoring},
         {"objective", Field(yaml, "objective").Scalar() != "max" && !plan_.lower_is_better,
          "a higher score is better"},
         {"show_test_data_groups", !Field(yaml, "show_test_data_groups").as<bool>(true),
          "the results of groups are always shown"}});
}

void IcpcKeyChecker::CheckFolder(const YAML::Node& yaml, const std::string& path) {
  constexpr char kGraderKeys[] = "on_reject grading grader_flags accept_score reject_score range";
  const std::string grader = Field(yaml, "grading").Scalar();
  Check(yaml, path, absl::StrCat(kIcpcTestKeys, " ", kGraderKeys, " ", kIcpcGroupScoreKeys),
        {{kGraderKeys, !plan_.uses_testdata, "it is a key of testdata.yaml"},
         {kIcpcGroupScoreKeys, plan_.uses_testdata, "it is a key of test_group.yaml"},
         {kIcpcGraderScoreKeys, !plan_.scoring, kIcpcNotScoring},
         {kIcpcGroupScoreKeys, !plan_.scoring, kIcpcNotScoring},
         {kIcpcGroupScoreKeys, !path.starts_with("data/secret/"),
          "only data/secret and its groups have scores"},
         {"static_validation_score static_validator_args", true, "there is no static validator"},
         {"grading", grader != "default" && grader != "custom", "it must be default or custom"},
         {"on_reject", Field(yaml, "on_reject").Scalar() == "worst_error",
          "it must be break or continue"}});
  CheckTestSettings(yaml, path);
}

void IcpcKeyChecker::CheckTest(const YAML::Node& yaml, const std::string& path) {
  Check(yaml, path, kIcpcTestKeys, {});
  CheckTestSettings(yaml, path);
}

void IcpcKeyChecker::CheckTestSettings(const YAML::Node& yaml, const std::string& path) {
  const bool sample = path.starts_with("data/sample/");
  if (const YAML::Node shown = Field(yaml, "full_feedback");
      shown && shown.as<bool>(!sample) != sample) {
    Note(path, "full_feedback is passed over: contestants see the samples, and no other test");
  }
  if (Field(yaml, "hint")) Note(path, "hint is passed over: hints are not shown");
  for (const std::string suffix : {"_validator_flags", "_validator_args"}) {
    const YAML::Node output = Field(yaml, "output" + suffix);
    CheckValidatorNames(Field(yaml, "input" + suffix), path);
    if (output.IsMap()) {
      Check(output, path, "name flags", {});
      const YAML::Node name = Field(output, "name");
      if (name && !validator_names_.contains(name.Scalar())) {
        Note(path, Quoted(name.Scalar()) + " names no validator, but its flags are used");
      }
    } else if (plan_.version == IcpcPlan::Version::k2025 && problem_.jury_programs().empty()) {
      const std::vector<std::string> flags = WordsOf(output);
      const auto most = std::max(absl::c_count(flags, "float_absolute_tolerance"),
                                 absl::c_count(flags, "float_relative_tolerance"));
      if (most + absl::c_count(flags, "float_tolerance") > 1) {
        Note(path, "a tolerance may be given only once; the last one counts");
      }
    }
  }
}

void IcpcKeyChecker::CheckValidatorNames(const YAML::Node& arguments, const std::string& path) {
  for (const auto& [key, value] : FieldsOf(arguments)) {
    if (key.Scalar() == "flags" && Field(arguments, "name")) continue;
    const std::string& name = key.Scalar() == "name" ? value.Scalar() : key.Scalar();
    if (validator_names_.contains(name)) continue;
    Note(path, Quoted(name) + " names no validator, so its arguments are passed over");
  }
}

}  // namespace juiz
