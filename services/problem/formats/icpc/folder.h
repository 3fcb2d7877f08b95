// The settings of a folder or a test under an ICPC package's data/.

#ifndef JUIZ_SERVICES_PROBLEM_FORMATS_ICPC_FOLDER_H_
#define JUIZ_SERVICES_PROBLEM_FORMATS_ICPC_FOLDER_H_

#include <yaml-cpp/yaml.h>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/problem/formats/icpc/parts.h"
#include "services/problem/problem.h"

namespace juiz {

// What a folder hands down to the folders and tests in it.
struct InheritedSettings {
  // Lays a testdata.yaml, a test_group.yaml or a test's own YAML over these.
  absl::Status Read(const YAML::Node& yaml, const Problem& problem);

  // A copy whose memory counts against the budget for reading.
  InheritedSettings Copy() const;

  absl::StatusOr<TestSettings> ForTests(const IcpcPlan& plan, const Problem& problem) const;

  std::vector<std::string> arguments;
  std::vector<std::string> checker_flags;
  // Of several output validators, the one that the flags name.
  std::optional<size_t> checker;
  std::map<std::string, std::vector<std::string>> validator_arguments;
  std::vector<std::string> grader_flags;
  bool has_custom_grader = false;
  LegacyGrading grading;
};

// What a test_group.yaml says of the score of its own folder.
struct GroupScoring {
  absl::Status Read(const YAML::Node& yaml);

  // It is infinite if the score is unbounded.
  std::optional<double> max_score;
  std::optional<Group::Aggregation> aggregation;
  std::vector<std::string> required_groups;
};

struct DataFolder {
  // Its own, or that of the folder above.
  size_t group = 0;
  InheritedSettings inherited;
  std::shared_ptr<const TestSettings> settings;
  GroupScoring scoring;
};

// By path under data/.
using DataFolders = std::map<std::string, DataFolder>;

// Sets how each of the problem's groups is scored. Returns IcpcData's `range_rules`.
absl::StatusOr<IcpcRules> ScoreIcpcGroups(const DataFolders& folders, const IcpcPlan& plan,
                                          Problem& problem);

// Whether this entry of data/ is a folder of tests for the validators, such as invalid_input/.
bool HoldsIcpcSelfTests(const std::string& entry);

// Reads those folders. `top` are the settings of data/ itself, and `settings_name` names the file
// that holds a folder's settings.
void ReadIcpcSelfTests(const Package& package, const IcpcPlan& plan, const InheritedSettings& top,
                       const std::string& settings_name, Problem& problem);

// Lays what `yaml` says over `grading`.
absl::Status ReadLegacyGrading(const YAML::Node& yaml, LegacyGrading& grading);

// Sets the rules of `group` as Kattis's default grader would follow them.
absl::Status ApplyGraderFlags(const std::vector<std::string>& flags, Group& group);

}  // namespace juiz

#endif  // JUIZ_SERVICES_PROBLEM_FORMATS_ICPC_FOLDER_H_
