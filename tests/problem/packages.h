// Tiny packages in memory, and what is read from them in a form that is easy to compare.

#ifndef JUIZ_TESTS_PROBLEM_PACKAGES_H_
#define JUIZ_TESTS_PROBLEM_PACKAGES_H_

#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "services/base/digest.h"
#include "services/problem/importer.h"
#include "tests/support/support.h"

namespace juiz {

using Files = std::map<std::string, std::string>;

// `files`, with `changes` laid over them.
inline Files With(const Files& files, Files changes) {
  changes.insert(files.begin(), files.end());
  return changes;
}

inline Package PackageOf(const Files& files) {
  Package package;
  for (const auto& [path, bytes] : files) package[path] = {Content(bytes), Digest(bytes)};
  return package;
}

inline const LanguageRegistry& BuiltInLanguages() {
  static const auto* const languages = new LanguageRegistry(Must(LanguageRegistry::Load()));
  return *languages;
}

inline Problem Read(const Files& files) {
  return Must(ReadPackage(PackageOf(files), BuiltInLanguages(), "untitled"));
}

inline std::string Refusal(const Files& files) {
  const absl::Status status =
      ReadPackage(PackageOf(files), BuiltInLanguages(), "untitled").status();
  return absl::IsInvalidArgument(status) ? std::string(status.message()) : "not refused";
}

// Such as "sum 100(easy: all 40(a b) hard: min! 60 after easy(c=60))": each group's name, its
// aggregation, "!" if it stops on a failure, its top score and its members with their points.
inline std::string Outline(const Problem& problem, size_t index = 0) {
  constexpr const char* kAggregations[] = {"sum", "min", "max", "avg", "all", "product"};
  const Group& group = problem.groups[index];
  std::string text = absl::StrCat(group.name, group.name.empty() ? "" : ": ",
                                  kAggregations[static_cast<int>(group.aggregation)],
                                  group.stop_on_failure ? "! " : " ", group.max_score);
  for (const size_t other : group.dependencies) text += " after " + problem.groups[other].name;
  std::vector<std::string> members;
  for (const Member& member : group.members) {
    std::string& shown = members.emplace_back(member.counts ? "" : "ignored ");
    shown += member.test ? problem.tests[*member.test].name : Outline(problem, *member.group);
    if (member.points != 0) absl::StrAppend(&shown, "=", member.points);
  }
  return absl::StrCat(text, "(", absl::StrJoin(members, " "), ")");
}

// Such as "cpp: main.cpp util.h".
inline std::string Outline(const Code& code) {
  std::string text = code.language + ":";
  for (const CodeFile& file : code.files) text += " " + file.name;
  return text;
}

inline const JurySubmission& SubmissionOf(const Problem& problem, const char* name) {
  for (const JurySubmission& submission : problem.submissions) {
    if (submission.code.name == name) return submission;
  }
  throw std::runtime_error(std::string("no submission ") + name);
}

inline Files Edited(Files files, const std::string& path, const char* from, const char* to) {
  absl::StrReplaceAll({{from, to}}, &files.at(path));
  return files;
}

}  // namespace juiz

#endif  // JUIZ_TESTS_PROBLEM_PACKAGES_H_
