#include "services/testset/unread_links.h"

#include <fnmatch.h>

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "services/base/text.h"
#include "services/testset/naming.h"
#include "services/testset/package_marks.h"
#include "services/testset/testset.h"

namespace juiz {
namespace {

constexpr size_t kMaxLinkNotices = 20;

// Each list holds shell patterns, with spaces between them.

// Names of files that are for people, that a build left, or that judging can do without.
constexpr char kNeverRead[] =
    "readme* license* *.md *.tex *.sty *.cls *.ftl *.html *.css *.pdf *.png *.jpg *.jpeg *.gif "
    "*.svg *.eps *.desc *.hint *.interaction *.download *.o *.pyc *.class *.exe *.ctd *.viva";
// Other names that no folder has.
constexpr char kSurelyFiles[] =
    "makefile *.statement *.txt *.log *.zip *.c *.cc *.cpp *.h *.java *.py *.sh";
// Files that keep tests from being judged as bare ones.
constexpr char kNotBare[] = "check* corret* grader* interactor* manager* problem.conf problem.json";

// The paths in a package at or under which its importer reads.
const char* PartsThatAreRead(PackageFormat format) {
  switch (format) {
    case PackageFormat::kIcpc:
      return "problem.yaml problem.yml juiz.yaml domjudge-problem.ini .timelimit data/*.yaml "
             "data/sample data/secret submissions include graders input_*validators "
             "output_validator* static_validator*";
    case PackageFormat::kPolygon:
      return "problem.xml files solutions *tests* check* interactor* valid* *.h";
    case PackageFormat::kCms:
      return "task.yaml gen/GEN input output sol check cor";
    case PackageFormat::kBoca:
      return "description/problem.info input output limits compare compile run interactor*";
    case PackageFormat::kDmoj:
    case PackageFormat::kBare:
      break;
  }
  return "*";
}

// Whether `path` matches one of the patterns, or lies in a folder that does, or leads to one.
bool MatchesAny(absl::string_view path, absl::string_view patterns) {
  const std::string whole(path);
  const std::vector<std::string> each = absl::StrSplit(patterns, ' ');
  return std::ranges::any_of(each, [&](const std::string& pattern) {
    return pattern.starts_with(whole + "/") ||
           fnmatch(pattern.c_str(), whole.c_str(), FNM_PATHNAME | FNM_LEADING_DIR | FNM_CASEFOLD) ==
               0;
  });
}

bool MayBeFolder(const BadLink& link) {
  if (link.target != BadLink::Target::kUnknown) return link.target == BadLink::Target::kFolder;
  const absl::string_view name = NameOf(link.path);
  return !MatchesAny(name, kNeverRead) && !MatchesAny(name, kSurelyFiles);
}

bool IsHiddenOrCache(absl::string_view path) {
  const std::string steps = absl::StrCat("/", path, "/");
  return absl::StrContains(steps, "/.") || absl::StrContains(steps, "/__pycache__/");
}

// `path` is the link's, within its package.
bool PackageReads(PackageFormat format, absl::string_view path, const BadLink& link) {
  if (!MatchesAny(path, PartsThatAreRead(format))) return false;
  if (IsHiddenOrCache(path)) return path == ".timelimit";
  // Any file in these is a test, or is given to a program.
  if (MatchesAny(path, "input output include") || absl::StrContains(path, ".files/")) return true;
  if (MayBeFolder(link)) return true;
  if (absl::StartsWith(path, "data/"))
    return MatchesAny(NameOf(path), "*.in *.ans *.out *.yaml *.statement");
  return !MatchesAny(NameOf(path), kNeverRead);
}

}  // namespace

absl::StatusOr<std::vector<std::string>> PassOverUnreadLinks(const FileTree& tree,
                                                             bool builds_tests) {
  std::vector<std::string> notices;
  if (tree.bad_links().empty()) return notices;
  const std::vector<std::string> paths = tree.FilesAndBadLinks();
  const PathIndex index(paths);
  const std::vector<MarkedFolder> packages =
      FindPackages([&](const std::string& path) { return index.Has(path); },
                   [&](const std::string& folder) { return index.EntriesOf(folder); });
  absl::flat_hash_set<std::string> of_bare_tests;
  if (packages.empty()) {
    for (const TestFiles& test : PairTests(paths).tests) {
      of_bare_tests.insert({test.input, test.answer.value_or("")});
    }
  }

  const auto is_read = [&](const BadLink& link) {
    const absl::string_view path = link.path;
    for (const auto& [folder, format] : packages) {
      if (link.path.starts_with(folder))
        return PackageReads(format, path.substr(folder.size()), link);
    }
    if (!packages.empty()) return false;
    return of_bare_tests.contains(path) ||
           (!IsHiddenOrCache(path) && (MayBeFolder(link) || MatchesAny(NameOf(path), kNotBare)));
  };
  for (const BadLink& link : tree.bad_links()) {
    if (builds_tests && link.path.starts_with("data/")) continue;
    if (is_read(link)) return RefuseLink(link.path, link.fault);
    if (notices.size() == kMaxLinkNotices) continue;
    notices.push_back(absl::StrCat(Quoted(link.path, 200),
                                   " is passed over: judging does not read it, and it is a link ",
                                   link.fault));
  }
  if (const size_t more = tree.bad_links().size() - notices.size(); more > 0) {
    notices.push_back(absl::StrCat("and ", more, " more links that judging does not read"));
  }
  return notices;
}

}  // namespace juiz
