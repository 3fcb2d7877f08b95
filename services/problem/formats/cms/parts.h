// What the parts of the CMS importer share.

#ifndef JUIZ_SERVICES_PROBLEM_FORMATS_CMS_PARTS_H_
#define JUIZ_SERVICES_PROBLEM_FORMATS_CMS_PARTS_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/language/registry.h"
#include "services/problem/formats/group_builder.h"
#include "services/problem/formats/yaml.h"

namespace juiz::cms {

// A test's number is that in the names of its files.
std::string CodeName(size_t test);
std::string InputOf(size_t test);

// gen_file.cc

struct GenFile {
  struct Line {
    // The generator's arguments, or else the path of the file that is copied.
    std::string text;
    bool copies = false;
    // It counts from 1, and is 0 if there are no subtasks.
    size_t subtask = 0;
  };

  // By the number of a test.
  std::vector<Line> tests;
  std::vector<double> subtask_points;
};

// Reads gen/GEN.
absl::StatusOr<GenFile> ReadGenFile(const Package& package, std::vector<std::string>& notices);

// programs.cc

// Sets the problem's kind, and reads its manager or its checker. `yaml` is task.yaml.
absl::Status ReadKind(const Package& package, const LanguageRegistry& languages,
                      const YAML::Node& yaml, Problem& problem);
// Reads sol/, after the kind.
absl::Status ReadSolutions(const Package& package, const LanguageRegistry& languages,
                           Problem& problem);
// The program of this name in gen/, with what it may include or import. NOT_FOUND if there is none.
absl::StatusOr<Code> ReadGenProgram(const Package& package, const LanguageRegistry& languages,
                                    const std::string& name);

// scoring.cc

struct Subtask {
  double points = 0;
  std::vector<size_t> tests;
  // It is set for the score type GroupThreshold.
  std::optional<double> threshold;
};

struct Scoring {
  // The numbers of all the tests, in the order in which CMS counts them.
  std::vector<size_t> tests;
  // If there are none, the tests share `total` evenly.
  std::vector<Subtask> subtasks;
  Group::Aggregation aggregation = Group::Aggregation::kMin;
  double total = kFullScore;
  // The decimal places of a score.
  int digits = 0;
};

// The problem has its kind already, and gets only notices.
absl::StatusOr<Scoring> ReadScoring(const Package& package, const YAML::Node& yaml,
                                    Problem& problem);

// tests.cc

// Fills the problem's tests and groups, and lists what must be generated. The solutions must be
// read first.
absl::Status AddTests(const Package& package, const LanguageRegistry& languages,
                      const YAML::Node& yaml, const Scoring& scoring, Problem& problem);

}  // namespace juiz::cms

#endif  // JUIZ_SERVICES_PROBLEM_FORMATS_CMS_PARTS_H_
