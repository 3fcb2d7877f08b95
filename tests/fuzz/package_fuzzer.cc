// The bytes are a package: each file is a line "@@path", and then its content. A problem that is
// read must be whole enough to judge, and anything else must be refused in words fit to show.

#include "absl/strings/str_split.h"
#include "services/base/digest.h"
#include "services/base/text.h"
#include "services/problem/importer.h"
#include "tests/fuzz/oracles.h"
#include "tests/support/support.h"

namespace juiz {
namespace {

using schema::Require;

// As the manifest of an import demands.
bool IsStorablePath(absl::string_view path) {
  for (const absl::string_view step : absl::StrSplit(path, '/')) {
    if (step.empty() || step == "." || step == ".." || step.find('\0') != step.npos) return false;
  }
  return path.size() <= 1024;
}

void CheckProblem(const Problem& problem) {
  Require(!problem.tests.empty() && !problem.groups.empty(), "a problem has tests and a root");
  Require(problem.limits.Check().ok(), "its limits are usable");
  for (size_t i = 0; i < problem.groups.size(); ++i) {
    for (const Member& member : problem.groups[i].members) {
      Require(member.test ? *member.test < problem.tests.size()
                          : member.group > i && member.group < problem.groups.size(),
              "a member is a test or a later group");
    }
    for (const size_t other : problem.groups[i].dependencies) {
      Require(other < i, "a group depends on earlier ones");
    }
  }
  for (const JuryProgram* program : problem.jury_programs()) {
    Require(!program->code.files.empty(), "a program has files");
  }
  for (const Chores::Generation& generation : problem.chores.generations) {
    Require(generation.test < problem.tests.size() &&
                generation.generator < problem.chores.generators.size(),
            "a generation names a test and a generator");
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const LanguageRegistry languages = Must(LanguageRegistry::Load());
  Package package;
  for (const absl::string_view file : absl::StrSplit(schema::AsBytes(data, size), "\n@@")) {
    const std::pair<std::string, std::string> parts =
        absl::StrSplit(file, absl::MaxSplits('\n', 1));
    if (!IsStorablePath(parts.first)) continue;
    package[parts.first] = {Content(parts.second), Digest(parts.second)};
  }
  const absl::StatusOr<Problem> problem = ReadPackage(package, languages, "untitled");
  const absl::string_view message = problem.status().message();
  Require(Printable(message) == message, "a refusal is printable");
  Require(!absl::IsResourceExhausted(problem.status()), "a small package is within the budget");
  if (problem.ok()) CheckProblem(*problem);
  return 0;
}

}  // namespace juiz
