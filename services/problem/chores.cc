#include "services/problem/chores.h"

#include <algorithm>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "services/base/digest.h"
#include "services/base/status.h"
#include "services/problem/package_files.h"
#include "services/problem/read_budget.h"

namespace juiz {
namespace {

// Stands where a language's id would, on the line of the problem's own limits.
constexpr char kAnyLanguage[] = "*";

std::string LimitsLine(const std::string& language, const Limits& limits) {
  return absl::StrCat(language, " ", absl::ToInt64Nanoseconds(limits.time), " ",
                      limits.memory_bytes, " ", limits.output_bytes, "\n");
}

absl::Status TakeLimits(const Package& package, Problem& problem) {
  JUIZ_ASSIGN_OR_RETURN(const std::string text, ReadText(package, kLimitsPath));
  for (const absl::string_view line : absl::StrSplit(text, '\n', absl::SkipEmpty())) {
    const std::vector<std::string> words = SplitWords(line);
    Limits limits;
    int64_t nanoseconds = 0;
    if (words.size() != 4 || !absl::SimpleAtoi(words[1], &nanoseconds) ||
        !absl::SimpleAtoi(words[2], &limits.memory_bytes) ||
        !absl::SimpleAtoi(words[3], &limits.output_bytes)) {
      return Refuse(kLimitsPath, " is damaged; remove it, and import again");
    }
    limits.time = absl::Nanoseconds(nanoseconds);
    JUIZ_RETURN_IF_ERROR(WithContext(kLimitsPath, limits.Check()));
    (words[0] == kAnyLanguage ? problem.limits : problem.language_limits[words[0]]) = limits;
  }
  problem.chores.timing.reset();
  problem.chores.limit_scripts.clear();
  return absl::OkStatus();
}

absl::StatusOr<std::string> DigestOfInput(const Test& test) {
  Digester digester;
  ContentReader reader(test.input);
  for (absl::string_view piece = reader.Next(); !piece.empty(); piece = reader.Next()) {
    CheckReadBudget();
    digester.Add(piece);
  }
  JUIZ_RETURN_IF_ERROR(reader.status());
  return digester.Finish();
}

// Release 1.0.0 stored one answer for equal tests that are now kept apart. `made` are the tests
// that have a stored answer.
absl::Status ShareAnswers(const std::vector<const Test*>& made, Problem& problem) {
  absl::flat_hash_set<int64_t> sizes;
  for (const Test& test : problem.tests) {
    if (!test.answer) sizes.insert(test.input.size());
  }
  absl::flat_hash_map<std::string, const Test*> by_digest;
  for (const Test* test : made) {
    if (!sizes.contains(test->input.size())) continue;
    JUIZ_ASSIGN_OR_RETURN(const std::string digest, DigestOfInput(*test));
    by_digest.try_emplace(digest, test);
  }
  for (Test& test : problem.tests) {
    if (test.answer || by_digest.empty()) continue;
    JUIZ_ASSIGN_OR_RETURN(const std::string digest, DigestOfInput(test));
    if (const auto same = by_digest.find(digest); same != by_digest.end()) {
      test.answer = same->second->answer;
    }
  }
  return absl::OkStatus();
}

}  // namespace

std::string InputPath(const Test& test) {
  return absl::StrCat(kChoresFolder, "inputs/", test.name);
}

std::string AnswerPath(const Test& test) {
  return absl::StrCat(kChoresFolder, "answers/", test.name);
}

std::string SerializeLimits(const Problem& problem) {
  std::string text = LimitsLine(kAnyLanguage, problem.limits);
  for (const auto& [language, limits] : problem.language_limits) {
    text += LimitsLine(language, limits);
  }
  return text;
}

bool IsReady(const Problem& problem) {
  const Chores& chores = problem.chores;
  return !chores.archive && chores.generations.empty() && !chores.main_solution && !chores.timing &&
         chores.limit_scripts.empty();
}

absl::Status TakeChoreResults(const Package& package, Problem& problem) {
  Chores& chores = problem.chores;
  std::erase_if(chores.generations, [&](const Chores::Generation& generation) {
    Test& test = problem.tests[generation.test];
    const PackageFile* input = FindFile(package, InputPath(test));
    const PackageFile* answer = FindFile(package, AnswerPath(test));
    if ((generation.makes_input && input == nullptr) ||
        (generation.makes_answer && answer == nullptr))
      return false;
    if (generation.makes_input) test.input = input->content;
    if (generation.makes_answer) test.answer = answer->content;
    return true;
  });
  if (chores.generations.empty()) chores.generators.clear();

  if (chores.main_solution) {
    std::vector<const Test*> made;
    for (Test& test : problem.tests) {
      const PackageFile* answer = FindFile(package, AnswerPath(test));
      if (answer == nullptr || test.answer) continue;
      test.answer = answer->content;
      made.push_back(&test);
    }
    if (chores.generations.empty()) JUIZ_RETURN_IF_ERROR(ShareAnswers(made, problem));
    const auto has_answer = [](const Test& test) { return test.answer.has_value(); };
    if (std::ranges::all_of(problem.tests, has_answer)) chores.main_solution.reset();
  }
  return package.contains(kLimitsPath) ? TakeLimits(package, problem) : absl::OkStatus();
}

}  // namespace juiz
