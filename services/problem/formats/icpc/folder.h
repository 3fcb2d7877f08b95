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

  std::vector<std::string> checker_flags;
  std::map<std::string, std::vector<std::string>> validator_arguments;
  std::vector<std::string> grader_flags;
  LegacyGrading grading;
};

// What a test_group.yaml says of the score of its own folder.
struct GroupScoring {
  absl::Status Read(const YAML::Node& yaml);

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

// Lays what `yaml` says over `grading`.
absl::Status ReadLegacyGrading(const YAML::Node& yaml, LegacyGrading& grading);

// Sets the rules of `group` as Kattis's default grader would follow them.
absl::Status ApplyGraderFlags(const std::vector<std::string>& flags, Group& group);

}  // namespace juiz

#endif  // JUIZ_SERVICES_PROBLEM_FORMATS_ICPC_FOLDER_H_
