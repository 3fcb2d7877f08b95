// Notices for the parts of problem.xml that Juiz does not use.

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <vector>

#include "absl/strings/str_join.h"
#include "services/base/text.h"
#include "services/problem/formats/polygon/parts.h"
#include "services/problem/package_files.h"

namespace juiz::polygon {
namespace {

// Each field is a list of words. An element with the attribute "*" may hold anything.
struct KnownElements {
  const char* parents;
  const char* names;
  const char* attributes = "";
};

// What is read, is refused, has a notice of its own, or only describes the problem.
constexpr auto kKnownElements = std::to_array<KnownElements>({
    {"problem", "names tags properties files assets"},
    {"problem", "statements tutorials documents materials stresses", "*"},
    {"names", "name", "language value main"},
    {"tags", "tag", "value"},
    {"properties", "property", "name value"},
    {"problem", "judging",
     "cpu-name cpu-speed input-file output-file run-count output-only "
     "treat-points-from-checker-as-percent"},
    {"judging", "testset", "name"},
    {"testset", "time-limit memory-limit test-count input-path-pattern answer-path-pattern"},
    {"testset", "tests groups"},
    {"tests", "test", "method cmd from-file sample group points description"},
    {"groups", "group", "name points points-policy feedback-policy"},
    {"group", "dependencies"},
    {"dependencies", "dependency", "group"},
    {"files", "resources executables"},
    {"files", "attachments", "*"},
    {"resources", "file", "path type for-types main"},
    {"file", "stages assets"},
    {"stages", "stage", "name"},
    {"assets", "asset", "name"},
    {"executables", "executable"},
    {"assets", "checker", "name type"},
    {"assets", "interactor scorer validator validators solutions"},
    {"interactor", "runs"},
    {"runs", "run"},
    {"validators", "validator"},
    {"checker validator", "testset", "*"},
    {"checker interactor scorer validator executable solution", "source binary copy", "path type"},
    {"solutions", "solution", "tag note"},
    {"solution", "extra-tags"},
    {"extra-tags", "extra-tag", "group testset tag"},
});

// An element's attributes, by its parent's name and its own.
using Vocabulary = std::map<std::pair<std::string, std::string>, Words>;

// Adds the paths of what is unknown in `node`.
void FindUnknown(const Vocabulary& vocabulary, Node node, const Words& attributes,
                 std::set<std::string>& paths) {
  if (attributes == Words{"*"}) return;
  for (const pugi::xml_attribute attribute : node.attributes()) {
    if (std::ranges::count(attributes, attribute.name()) > 0) continue;
    paths.insert(absl::StrCat(node.path(), "/@", attribute.name()));
  }
  for (const Node child : node.children()) {
    if (child.type() != pugi::node_element) continue;
    const auto known = vocabulary.find({node.name(), child.name()});
    if (known == vocabulary.end()) {
      paths.insert(child.path());
    } else {
      FindUnknown(vocabulary, child, known->second, paths);
    }
  }
}

void NoticeUnknown(const Reading& reading) {
  Vocabulary vocabulary;
  for (const KnownElements& known : kKnownElements) {
    for (const std::string& parent : SplitWords(known.parents)) {
      for (const std::string& name : SplitWords(known.names)) {
        vocabulary[{parent, name}] = SplitWords(known.attributes);
      }
    }
  }
  std::set<std::string> paths;
  FindUnknown(vocabulary, reading.root, {"revision", "short-name", "url"}, paths);
  for (const std::string& path : paths) reading.Notice("problem.xml: ", path, " is ignored");

  for (const Node property : reading.root.child("properties").children("property")) {
    const absl::string_view name = property.attribute("name").value();
    if (name != "tests-wellformed" && name != "output-only" &&
        name != "treat-points-from-checker-as-percent") {
      reading.Notice("the property ", Quoted(name), " is ignored");
    }
  }
}

}  // namespace

void NoticeUnusedParts(const Reading& reading) {
  const Node root = reading.root;
  for (const Node other : root.child("judging").children("testset")) {
    if (other == reading.testset) continue;
    reading.Notice("the testset ", Quoted(other.attribute("name").value()), " is passed over");
  }
  const auto limits_feedback = [](Node group) {
    return absl::string_view(group.attribute("feedback-policy").as_string("complete")) !=
           "complete";
  };
  if (reading.testset.child("groups").find_child(limits_feedback)) {
    reading.Notice("feedback-policy is not followed: a submitter sees each test's verdict");
  }

  std::vector<std::string> unused;
  for (const Node list :
       {root.child("statements"), root.child("tutorials"), root.child("documents"),
        root.child("materials"), root.child("files").child("attachments")}) {
    if (list.first_child()) unused.emplace_back(list.name());
  }
  if (root.child("stresses").child("stress-count").text().as_int() > 0) {
    unused.emplace_back("stresses");
  }
  if (!unused.empty()) reading.Notice("these parts are not used: ", absl::StrJoin(unused, ", "));
  NoticeUnknown(reading);
}

}  // namespace juiz::polygon
