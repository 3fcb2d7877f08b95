#include "services/problem/formats/icpc/folder.h"

#include <cmath>

#include "absl/strings/numbers.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/problem/formats/yaml.h"
#include "services/problem/package_files.h"
#include "services/problem/read_budget.h"
#include "services/testset/naming.h"

namespace juiz {
namespace {

absl::Status ReadComparisonFlags(const std::vector<std::string>& flags, Comparison& comparison) {
  for (size_t i = 0; i < flags.size(); ++i) {
    const std::string& flag = flags[i];
    const bool absolute = flag == "float_tolerance" || flag == "float_absolute_tolerance";
    const bool relative = flag == "float_tolerance" || flag == "float_relative_tolerance";
    if (flag == "case_sensitive") {
      comparison.ignore_case = false;
    } else if (flag == "space_change_sensitive") {
      comparison.strict_spacing = true;
    } else if (absolute || relative) {
      double tolerance = 0;
      ++i;
      if (i == flags.size() || !absl::SimpleAtod(flags[i], &tolerance) ||
          !std::isfinite(tolerance) || tolerance < 0) {
        return Refuse(flag, " must be followed by a number that is not negative");
      }
      if (absolute) comparison.absolute_tolerance = tolerance;
      if (relative) comparison.relative_tolerance = tolerance;
    } else {
      return Refuse("the default output validator has no flag ", Quoted(flag));
    }
  }
  return absl::OkStatus();
}

std::map<std::string, std::vector<std::string>> ValidatorArguments(const YAML::Node& yaml,
                                                                   const Problem& problem) {
  if (!yaml.IsMap()) return {{"", WordsOf(yaml)}};
  std::map<std::string, std::vector<std::string>> arguments;
  for (const JuryProgram& validator : problem.validators) {
    const std::string& path = validator.code.name;
    SpendMemory(sizeof(std::string) + path.size());
    for (const absl::string_view name : {StemOf(path), NameOf(path)}) {
      if (const YAML::Node own = Field(yaml, std::string(name))) arguments[path] = WordsOf(own);
      // The legacy format's way to name one.
      if (TextField(yaml, "name") == name) arguments[path] = WordsOf(Field(yaml, "flags"));
    }
  }
  return arguments;
}

std::optional<size_t> FindChecker(const std::string& name, const Problem& problem) {
  for (size_t i = 0; problem.checkers.size() > 1 && i < problem.checkers.size(); ++i) {
    const std::string& path = problem.checkers[i].code.name;
    CheckReadBudget();
    if (name == NameOf(path) || name == StemOf(path)) return i;
  }
  return std::nullopt;
}

}  // namespace

absl::Status InheritedSettings::Read(const YAML::Node& yaml, const Problem& problem) {
  if (const auto grader = TextField(yaml, "grading")) has_custom_grader = grader == "custom";
  if (Field(yaml, "scoring")) {
    return Unsupported("the key \"scoring\", of an early draft of the format, is not supported");
  }
  if (const YAML::Node words = Field(yaml, "args")) arguments = WordsOf(words);
  for (const std::string suffix : {"_validator_flags", "_validator_args"}) {
    if (const YAML::Node flags = Field(yaml, "output" + suffix)) {
      checker_flags = WordsOf(flags.IsMap() ? Field(flags, "flags") : flags);
      checker = FindChecker(TextField(flags, "name").value_or(""), problem);
    }
    if (const YAML::Node flags = Field(yaml, "input" + suffix)) {
      validator_arguments = ValidatorArguments(flags, problem);
    }
  }
  if (const YAML::Node flags = Field(yaml, "grader_flags")) grader_flags = WordsOf(flags);
  return ReadLegacyGrading(yaml, grading);
}

InheritedSettings InheritedSettings::Copy() const {
  SpendMemory(arguments);
  SpendMemory(checker_flags);
  SpendMemory(grader_flags);
  for (const auto& [validator, words] : validator_arguments) {
    SpendMemory(sizeof(std::string) + validator.size());
    SpendMemory(words);
  }
  return *this;
}

absl::StatusOr<TestSettings> InheritedSettings::ForTests(const IcpcPlan& plan,
                                                         const Problem& problem) const {
  TestSettings settings{.validator_arguments = validator_arguments, .arguments = arguments};
  if (checker) settings.checkers = std::vector{*checker};
  if (!plan.juiz || !plan.juiz->compares_lines) {
    settings.comparison = {.kind = Comparison::Kind::kTokens, .ignore_case = true};
  }
  SpendMemory(plan.checker_flags);
  std::vector<std::string> flags = plan.checker_flags;
  flags.insert(flags.end(), checker_flags.begin(), checker_flags.end());
  if (!problem.jury_programs().empty()) {
    settings.checker_arguments = std::move(flags);
  } else {
    JUIZ_RETURN_IF_ERROR(ReadComparisonFlags(flags, settings.comparison));
  }
  return settings;
}

absl::Status GroupScoring::Read(const YAML::Node& yaml) {
  max_score = TextField(yaml, "max_score") == "unbounded" ? std::optional<double>(INFINITY)
                                                          : NumberField(yaml, "max_score");
  if (max_score && *max_score < 0) return Refuse("max_score must not be negative");
  if (const std::optional<std::string> name = TextField(yaml, "score_aggregation")) {
    if (name == "pass-fail") aggregation = Group::Aggregation::kAllOrNothing;
    if (name == "sum") aggregation = Group::Aggregation::kSum;
    if (name == "min") aggregation = Group::Aggregation::kMin;
    if (!aggregation) return Refuse("unknown score_aggregation ", Quoted(*name));
  }
  required_groups = WordsOf(Field(yaml, "require_pass"));
  return absl::OkStatus();
}

absl::Status ReadLegacyGrading(const YAML::Node& yaml, LegacyGrading& grading) {
  if (const std::optional<std::string> rule = TextField(yaml, "on_reject")) {
    if (rule == "break" || rule == "first_error") {
      grading.stop_on_failure = true;
    } else if (rule == "continue" || rule == "grade") {
      grading.stop_on_failure = false;
    } else if (rule != "worst_error") {
      return Refuse("unknown on_reject ", Quoted(*rule));
    }
  }
  if (const auto score = NumberField(yaml, "accept_score")) grading.accept_score = score;
  if (const auto score = NumberField(yaml, "reject_score")) grading.reject_score = score;
  if (const std::vector<std::string> range = WordsOf(Field(yaml, "range")); !range.empty()) {
    ScoreRange& ends = grading.range.emplace(ScoreRange());
    if (range.size() != 2 || !absl::SimpleAtod(range[1], &ends.most)) {
      return Refuse("range must be two numbers");
    }
    if (!absl::SimpleAtod(range[0], &ends.least)) ends.least = NAN;
  }
  return absl::OkStatus();
}

absl::Status ApplyGraderFlags(const std::vector<std::string>& flags, Group& group) {
  using Aggregation = Group::Aggregation;
  using Rule = Group::VerdictRule;
  const std::map<std::string, Aggregation> aggregations = {{"sum", Aggregation::kSum},
                                                           {"avg", Aggregation::kAverage},
                                                           {"min", Aggregation::kMin},
                                                           {"max", Aggregation::kMax}};
  const std::map<std::string, Rule> rules = {{"worst_error", Rule::kWorstFailure},
                                             {"no_errors", Rule::kWorstFailure},
                                             {"first_error", Rule::kFirstFailure},
                                             {"always_accept", Rule::kAlwaysAccept}};
  group.aggregation = Aggregation::kSum;
  group.verdict_rule = Rule::kWorstFailure;
  for (const std::string& flag : flags) {
    if (aggregations.contains(flag)) {
      group.aggregation = aggregations.at(flag);
    } else if (rules.contains(flag)) {
      group.verdict_rule = rules.at(flag);
    } else if (flag == "accept_if_any_accepted") {
      group.accept_if_any = true;
    } else if (flag != "ignore_sample") {
      return Refuse("the default grader has no flag ", Quoted(flag));
    }
  }
  return absl::OkStatus();
}

}  // namespace juiz
