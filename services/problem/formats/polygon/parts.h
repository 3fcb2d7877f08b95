// What the parts of the Polygon importer share.

#ifndef JUIZ_SERVICES_PROBLEM_FORMATS_POLYGON_PARTS_H_
#define JUIZ_SERVICES_PROBLEM_FORMATS_POLYGON_PARTS_H_

#include <map>
#include <optional>
#include <pugixml.hpp>
#include <set>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "services/language/registry.h"
#include "services/problem/package.h"
#include "services/problem/problem.h"
#include "services/problem/read_budget.h"

namespace juiz::polygon {

using Node = pugi::xml_node;

// A package that is being read, and the problem that it becomes.
struct Reading {
  template <typename... Parts>
  void Notice(const Parts&... parts) const {
    AddNotice(problem.notices, absl::StrCat(parts...));
  }

  // Polygon's scripts call a testset with no name "tests".
  std::string testset_name() const {
    const std::string name = testset.attribute("name").value();
    return name.empty() ? "tests" : name;
  }

  // Whether <judging> or <properties> turns this on.
  bool Has(const char* property) const {
    const Node node =
        root.child("properties").find_child_by_attribute("property", "name", property);
    return node.attribute("value").as_bool() || root.child("judging").attribute(property).as_bool();
  }

  const Package& package;
  const LanguageRegistry& languages;
  Node root;
  // The one that is judged.
  Node testset;
  Problem& problem;
};

// What the sources of the checker and the interactor show. problem.xml says neither.
struct JuryTraits {
  // The checker reads --testset and --group. Any other may take them for its files.
  bool checker_takes_group = false;
  bool may_give_points = false;
  // A program that gives points can also accept an output without any.
  bool also_accepts = false;
};

// The indices of the problem's tests, by the name of their group. No set is empty.
using TestsByGroup = std::map<std::string, std::set<size_t>>;

// programs.cc

// The program whose <source> is a child of `node`.
absl::StatusOr<Code> ReadSource(const Reading& reading, Node node);
// Reads the checker, the interactor, the scorer and the validators, and sets the problem's kind.
absl::StatusOr<JuryTraits> ReadJuryPrograms(const Reading& reading);
// Gives the index of the generator with this name among the problem's, to which it may add.
absl::StatusOr<size_t> FindGenerator(const Reading& reading, const std::string& name);
// Reads the resources that are compiled with solutions.
absl::Status ReadGraders(const Reading& reading);

// tests.cc

// "tests/07" for "tests/%02d" and 7.
absl::StatusOr<std::string> PathOf(absl::string_view pattern, int number);
// What testlib is told of a test in this group.
inline Words GroupArguments(const std::string& testset, const std::string& group) {
  return {"--testset", testset, "--group", group};
}
// Reads the tests and groups, and lists the inputs that must be generated.
absl::StatusOr<TestsByGroup> ReadTests(const Reading& reading, JuryTraits jury);

// self_tests.cc

// Reads the tests of the checker and of the validators, after the problem's own.
void ReadSelfTests(const Reading& reading);

// solutions.cc

// Reads the solutions and their tags, after the graders. Gives the main one, if there is one.
std::optional<Code> ReadSolutions(const Reading& reading, const TestsByGroup& groups);

// notices.cc

// Gives a notice for each part of problem.xml that nothing above reads.
void NoticeUnusedParts(const Reading& reading);

}  // namespace juiz::polygon

#endif  // JUIZ_SERVICES_PROBLEM_FORMATS_POLYGON_PARTS_H_
