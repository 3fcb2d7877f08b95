// What the parts of the DMOJ importer share.

#ifndef JUIZ_SERVICES_PROBLEM_FORMATS_DMOJ_PARTS_H_
#define JUIZ_SERVICES_PROBLEM_FORMATS_DMOJ_PARTS_H_

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/language/registry.h"
#include "services/problem/formats/yaml.h"
#include "services/problem/problem.h"

namespace juiz::dmoj {

// config.cc

// A map of init.yml, which takes each key that it lacks from the map above it.
class Config {
 public:
  // `parent` must outlive it.
  explicit Config(const YAML::Node& map, const Config* parent = nullptr)
      : map_(map), parent_(parent) {}

  // A key may also be spelled with - for _. The node tests false if there is no value.
  YAML::Node operator[](const std::string& key) const;
  // Empty if there is no value.
  std::string Text(const std::string& key) const;
  bool Flag(const std::string& key, bool otherwise) const;
  double Number(const std::string& key, double otherwise) const;
  // The items of a list, or else the one value.
  Words List(const std::string& key) const;

  const YAML::Node& own() const { return map_; }

 private:
  YAML::Node map_;
  const Config* parent_;
};

// Refuses the first key, at any depth, that DMOJ would evaluate as Python.
absl::Status CheckHasNoCode(const YAML::Node& yaml);

// A map as JSON, with the types that a Python program would find in it.
std::string ToJson(const YAML::Node& map);

// A package that is being read, and the problem that it becomes.
struct Reading {
  const Package& package;
  const LanguageRegistry& languages;
  Problem& problem;
};

// case_files.cc

// A file of the problem's folder, or else of its archive.
absl::StatusOr<const PackageFile*> NeedDataFile(const Package& package, const std::string& name);

// Makes the list of test cases from the names in the archive. `formats` holds the patterns, if any.
absl::StatusOr<YAML::Node> MatchCases(const Package& package, const Config& formats);

// programs.cc

// Gives a problem each of its programs once, however many tests name it.
class Programs {
 public:
  explicit Programs(const Reading& reading) : reading_(reading) {}

  // Reads the signature grader or else the interactor, if there is one.
  absl::Status ReadKind(const Config& root);

  // Sets how the case is checked. A checker in Python is told `position` and `batch`.
  absl::Status UseChecker(const Config& test, int position, int batch, TestSettings& settings);

  // The run of the case's generator, less its test and what it makes.
  absl::StatusOr<Chores::Generation> ReadGeneration(const Config& test);

 private:
  absl::StatusOr<size_t> FindChecker(const std::string& name, const Config& arguments);

  const Reading& reading_;
  // The indices in the problem, by all that init.yml says of each.
  std::map<std::string, size_t> checkers_;
  std::map<std::string, size_t> generators_;
};

// cases.cc

// Fills the problem's tests and groups, and lists what must be generated.
absl::Status ReadCases(const Reading& reading, const Config& root, Programs& programs);

}  // namespace juiz::dmoj

#endif  // JUIZ_SERVICES_PROBLEM_FORMATS_DMOJ_PARTS_H_
