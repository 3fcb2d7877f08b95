// Tests and nothing else, as OBI publishes them.

#include <map>
#include <string>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "services/base/status.h"
#include "services/problem/formats/formats.h"
#include "services/problem/formats/group_builder.h"
#include "services/problem/formats/programs.h"
#include "services/problem/importer.h"
#include "services/problem/package_files.h"
#include "services/testset/naming.h"
#include "services/testset/testset.h"

namespace juiz {
namespace {

// Some files show that comparing outputs with the answers is not how these tests are judged.
absl::Status CheckIsBare(const LanguageRegistry& languages, const std::string& path) {
  constexpr const char* kOtherFormats[] = {"problem.conf", "problem.json"};
  constexpr const char* kJuryPrograms[] = {"check",  "checker",    "corretor", "correttore",
                                           "grader", "interactor", "manager"};
  if (absl::c_linear_search(kOtherFormats, NameOf(path))) {
    return Unsupported(path, " belongs to a package format that is not supported");
  }
  if (absl::c_linear_search(kJuryPrograms, absl::AsciiStrToLower(StemOf(path))) &&
      !LanguageOf(languages, path).empty()) {
    return Refuse(path, ": bare tests do not say how to call a jury's program; remove it, or make ",
                  "an ICPC, Polygon, BOCA, CMS or DMOJ package");
  }
  return absl::OkStatus();
}

bool HoldsSamples(const std::string& group) {
  constexpr const char* kNames[] = {"sample", "samples", "example", "examples"};
  return absl::c_linear_search(kNames, absl::AsciiStrToLower(NameOf(group)));
}

}  // namespace

absl::Status ImportBareTests(const Package& package, const LanguageRegistry& languages,
                             Problem& problem) {
  std::vector<std::string> paths;
  for (const auto& [path, file] : package) {
    JUIZ_RETURN_IF_ERROR(CheckIsBare(languages, path));
    paths.push_back(path);
  }
  Pairing pairing = PairTests(paths);
  if (pairing.tests.empty()) {
    if (absl::c_count_if(paths, IsArchiveName) > 0) {
      return Refuse("this is a folder of archives, perhaps of several problems: name one of them");
    }
    // A schema or a generator can make tests for such a folder.
    const auto is_work = [&](const std::string& path) {
      return ExtensionOf(path) == ".proto" || !LanguageOf(languages, path).empty();
    };
    if (package.contains(kUnfinishedMark) && absl::c_any_of(paths, is_work)) {
      problem.format = "bare tests";
      return absl::OkStatus();
    }
    return Refuse("this is no ICPC, Polygon, BOCA, CMS or DMOJ package, and it holds no tests; ",
                  "docs/tests.md says how to name them");
  }
  problem.format = "bare tests";
  problem.groups_share_evenly = true;
  problem.notices = std::move(pairing.warnings);

  std::map<std::string, size_t> groups;
  for (const TestFiles& files : pairing.tests) groups[files.group] = GroupBuilder::kRoot;
  const bool flat = groups.size() == 1 && groups.contains("");
  const double points = kFullScore / static_cast<double>(groups.size());
  GroupBuilder builder(
      problem, {.aggregation = flat ? Group::Aggregation::kAllOrNothing : Group::Aggregation::kSum,
                .max_score = kFullScore});
  for (const TestFiles& files : pairing.tests) {
    size_t& group = groups[files.group];
    if (!flat && group == GroupBuilder::kRoot) {
      group = builder.AddGroup(GroupBuilder::kRoot, {.name = files.group, .max_score = points});
    }
    builder.AddTest(group, {.name = files.name, .sample = HoldsSamples(files.group)},
                    FindFile(package, files.input),
                    files.answer ? FindFile(package, *files.answer) : nullptr);
  }
  return absl::OkStatus();
}

}  // namespace juiz
