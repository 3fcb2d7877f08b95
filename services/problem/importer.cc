#include "services/problem/importer.h"

#include <algorithm>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "services/base/api_limits.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/problem/chores.h"
#include "services/problem/formats/formats.h"
#include "services/problem/package_files.h"
#include "services/testset/package_marks.h"

namespace juiz {
namespace {

constexpr size_t kMaxNotices = 1000;

using Importer = absl::Status (*)(const Package&, const LanguageRegistry&, Problem&);

Importer ImporterOf(PackageFormat format) {
  switch (format) {
    case PackageFormat::kIcpc:
      return ImportIcpc;
    case PackageFormat::kPolygon:
      return ImportPolygon;
    case PackageFormat::kCms:
      return ImportCms;
    case PackageFormat::kBoca:
      return ImportBoca;
    case PackageFormat::kDmoj:
      return ImportDmoj;
    case PackageFormat::kBare:
      break;
  }
  return ImportBareTests;
}

Package Within(const Package& package, const std::string& folder) {
  Package inner;
  for (const auto& [path, file] : FilesUnder(package, folder)) {
    if (absl::StartsWith(path, kChoresFolder)) continue;
    inner.emplace_hint(inner.end(), path.substr(folder.size()), file);
  }
  return inner;
}

// A clone made without Git LFS has a pointer of about 130 bytes in place of each large file.
absl::Status CheckTestsWereFetched(const Problem& problem) {
  const auto is_pointer = [](const Content& content) {
    return ReadIfShort(content, 120, 140).starts_with("version https://git-lfs.");
  };
  for (const Test& test : problem.tests) {
    if (is_pointer(test.input) || (test.answer && is_pointer(*test.answer))) {
      return Refuse("the test ", test.name, " is a Git LFS pointer; run git lfs pull");
    }
  }
  return absl::OkStatus();
}

void NoteLongAnswers(Problem& problem) {
  // A checker may accept a shorter output, and limits that have yet to be found say nothing.
  if (!problem.jury_programs().empty() || !problem.chores.limit_scripts.empty()) return;
  const auto test = std::ranges::find_if(problem.tests, [&](const Test& any) {
    return any.answer && any.answer->size() > problem.limits.output_bytes;
  });
  if (test == problem.tests.end()) return;
  problem.notices.push_back(absl::StrCat("the answer of ", test->name,
                                         " is longer than the output limit of ",
                                         FormatBytes(problem.limits.output_bytes)));
}

enum class Reading { kStrict, kLenient, kUnfinished };

absl::StatusOr<Problem> ReadMarked(const Package& package, const MarkedFolder& marked,
                                   Reading reading, const LanguageRegistry& languages,
                                   const std::string& name) {
  Package inner = Within(package, marked.folder);
  for (const auto& [path, file] : FilesUnder(package, kBuiltFolder))
    inner[std::string(absl::StripPrefix(path, kBuiltFolder))] = file;
  if (reading == Reading::kLenient) MakeLenient(inner);
  if (reading == Reading::kUnfinished) inner.try_emplace(kUnfinishedMark);
  // Only this importer needs the result of a chore before it can go on.
  if (marked.format == PackageFormat::kDmoj) {
    for (const auto& file : FilesUnder(package, kChoresFolder)) inner.insert(file);
  }
  Problem problem{.title = name};
  JUIZ_RETURN_IF_ERROR(ImporterOf(marked.format)(inner, languages, problem));
  if (problem.chores.archive) return problem;
  if (problem.tests.empty() && reading != Reading::kUnfinished)
    return Refuse("this ", problem.format, " package has no tests; add or generate them");
  if (std::ssize(problem.groups) > kMaxGroups) {
    return Refuse("the tests are in more than ", kMaxGroups, " groups; merge some");
  }
  JUIZ_RETURN_IF_ERROR(problem.limits.Check());
  JUIZ_RETURN_IF_ERROR(CheckTestsWereFetched(problem));
  JUIZ_RETURN_IF_ERROR(TakeChoreResults(package, problem));
  if (problem.tests.empty()) problem.chores = {};
  SetTestPoints(problem);
  NoteLongAnswers(problem);
  return problem;
}

absl::StatusOr<MarkedFolder> FindProblem(const Package& package) {
  const auto find = [&](bool heeds_dmoj) {
    return FindPackages(
        [&](const std::string& path) {
          if (!heeds_dmoj && path.ends_with("init.yml")) return false;
          return path.back() == '/' ? HasFolder(package, path) : package.contains(path);
        },
        [&](const std::string& folder) { return EntriesOf(package, folder); });
  };
  // A package that release 1.0.0 stored may have an init.yml beside its problem.
  std::vector<MarkedFolder> found = find(/*heeds_dmoj=*/false);
  if (package.contains(kDmojMark)) found = {{"", PackageFormat::kDmoj}};
  if (found.empty()) found = find(/*heeds_dmoj=*/true);
  if (found.size() > 1) {
    return Refuse("this is a folder of several problems (", found.size(), "), such as ",
                  Quoted(found[0].folder), " and ", Quoted(found[1].folder), ": name one of them");
  }
  return found.empty() ? MarkedFolder{"", PackageFormat::kBare} : found[0];
}

absl::StatusOr<Problem> Read(const Package& package, const LanguageRegistry& languages,
                             const std::string& name, bool may_be_unfinished) {
  JUIZ_ASSIGN_OR_RETURN(const MarkedFolder marked, FindProblem(package));
  const auto read = [&](Reading reading) {
    return ReadMarked(package, marked, reading, languages, name);
  };
  absl::StatusOr<Problem> strict = read(Reading::kStrict);
  if (!absl::IsInvalidArgument(strict.status())) return strict;
  const bool rules_changed =
      marked.format == PackageFormat::kIcpc || marked.format == PackageFormat::kCms;
  if (absl::StatusOr<Problem> lenient = rules_changed ? read(Reading::kLenient) : strict.status();
      lenient.ok()) {
    lenient->notices.push_back(absl::StrCat(
        "YAML merge keys, and the format's rules for the names of tests and for drafts, "
        "are ignored, because with them the package would be refused: ",
        strict.status().message()));
    return lenient;
  }
  if (!may_be_unfinished) return strict;
  absl::StatusOr<Problem> unfinished = read(Reading::kUnfinished);
  if (!unfinished.ok()) return unfinished;
  unfinished->notices.push_back(
      absl::StrCat("the package is unfinished: ", strict.status().message()));
  return unfinished;
}

absl::StatusOr<Problem> ReadWithBudget(const Package& package, const LanguageRegistry& languages,
                                       const std::string& name, const ReadBudget& budget,
                                       bool may_be_unfinished) {
  // Messages, notices and titles hold the package's own names and words, which may be any bytes.
  absl::StatusOr<Problem> problem;
  JUIZ_RETURN_IF_ERROR(ReadWithin(budget, package, [&] {
    problem = Read(package, languages, name, may_be_unfinished);
    return absl::OkStatus();
  }));
  if (!problem.ok()) {
    return absl::Status(problem.status().code(), Printable(problem.status().message()));
  }
  problem->title = Printable(problem->title);
  if (const size_t count = problem->notices.size(); count > kMaxNotices) {
    problem->notices.resize(kMaxNotices);
    problem->notices.push_back(absl::StrCat("and ", count - kMaxNotices, " more notices"));
  }
  for (std::string& notice : problem->notices) notice = Printable(notice);
  return problem;
}

}  // namespace

Package UnwrapIcpcPackage(const Package& package) {
  const absl::StatusOr<MarkedFolder> marked = FindProblem(package);
  if (!marked.ok() || marked->format != PackageFormat::kIcpc) return {};
  return Within(package, marked->folder);
}

absl::StatusOr<Problem> ReadPackage(const Package& package, const LanguageRegistry& languages,
                                    const std::string& name, const ReadBudget& budget) {
  return ReadWithBudget(package, languages, name, budget, /*may_be_unfinished=*/false);
}

absl::StatusOr<Problem> ReadUnfinishedPackage(const Package& package,
                                              const LanguageRegistry& languages,
                                              const std::string& name, const ReadBudget& budget) {
  return ReadWithBudget(package, languages, name, budget, /*may_be_unfinished=*/true);
}

}  // namespace juiz
