// A test plan says how to make each of a package's tests. docs/test-plan.md describes its format,
// which is that of BAPCtools.

#ifndef JUIZ_SERVICES_PROBLEM_TEST_PLAN_H_
#define JUIZ_SERVICES_PROBLEM_TEST_PLAN_H_

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "juiz/v1/stress.pb.h"
#include "services/language/registry.h"
#include "services/problem/code.h"
#include "services/problem/package.h"

namespace juiz {

inline constexpr char kTestPlanPath[] = "generators/generators.yaml";

// The endings of the files that a test may have.
inline constexpr std::array kTestFileEndings = {
    ".in",           ".ans",  ".out",          ".yaml",          ".interaction",
    ".hint",         ".desc", ".in.statement", ".ans.statement", ".in.download",
    ".ans.download", ".png",  ".jpg",          ".svg",           ".pdf"};

// A generator that writes files, in place of printing the input, gives them this name.
inline constexpr char kGeneratedName[] = "testcase";

struct PlannedTest {
  // Whether solutions are judged on it. The others try the package's own validators.
  bool is_judged() const { return name.starts_with("sample/") || name.starts_with("secret/"); }
  bool is_generated() const { return !generator.empty() || from_schema; }
  std::string path(absl::string_view ending) const { return absl::StrCat("data/", name, ending); }
  // The generator's arguments on an attempt, counted from 0.
  Words Arguments(int attempt) const;

  // Its path under data/, with no ending.
  std::string name;
  // If it is set, the test is a copy of that earlier one, and has nothing else.
  std::optional<size_t> original;

  // At most one of these is set: the name of one of the plan's generators, or what to ask of the
  // package's schema.
  std::string generator;
  std::optional<v1::Inputs> from_schema;
  // They may still hold "{seed}".
  Words arguments;
  uint32_t seed = 0;
  int attempts = 1;

  // By ending. They replace those of the generator.
  std::map<std::string, PackageFile> files;
  // From an ending to that of another file of the test, which it copies.
  std::map<std::string, std::string> links;
  // Whether its input is the one that a person keeps in data/.
  bool is_manual = false;
  // Whether the plan asks for the same input as the test before it has.
  bool is_repeat = false;
  // The path of the program that writes the answer. It is empty if none may, and it is unset if any
  // accepted submission may.
  std::optional<std::string> solution;
};

struct TestPlan {
  std::vector<PlannedTest> tests;
  // The settings of its folders, by their paths in the package.
  Package settings;
  // The generators and the solutions, by their paths.
  std::map<std::string, Code> programs;
  std::vector<std::string> notices;
};

// Reads the plan of a package that lies in no wrapper folder. Nothing is run. INVALID_ARGUMENT
// names the entry at fault.
absl::StatusOr<TestPlan> ReadTestPlan(const Package& package, const LanguageRegistry& languages);

// Whether a package that lies in no wrapper folder leaves all its secret tests to its plan.
bool HasOnlyTestPlan(const Package& package);

}  // namespace juiz

#endif  // JUIZ_SERVICES_PROBLEM_TEST_PLAN_H_
