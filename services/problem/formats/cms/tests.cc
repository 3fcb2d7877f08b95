// The tests and groups of a CMS task, and the runs that make the tests which it lacks.

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/problem/formats/cms/parts.h"
#include "services/problem/formats/programs.h"
#include "services/problem/importer.h"
#include "services/problem/package_files.h"
#include "services/problem/read_budget.h"

namespace juiz::cms {
namespace {

class TestAdder {
 public:
  TestAdder(const Package& package, const LanguageRegistry& languages, const Scoring& scoring,
            Problem& problem)
      : package_(package),
        languages_(languages),
        scoring_(scoring),
        problem_(problem),
        builder_(problem, {.aggregation = Group::Aggregation::kSum}),
        added_(scoring.tests.size()) {
    // Its notices have been given, if it has a say in the score.
    std::vector<std::string> unheard;
    gen_ = ReadGenFile(package, unheard);
  }

  absl::Status Add(const YAML::Node& yaml) {
    JUIZ_RETURN_IF_ERROR(
        ReadOutputTests(yaml, "output_optional_testcases", Test::Output::kHandedInOrProgram));
    JUIZ_RETURN_IF_ERROR(ReadOutputTests(yaml, "output_only_testcases", Test::Output::kHandedIn));
    JUIZ_RETURN_IF_ERROR(AddGroups());
    if (const auto left = std::ranges::count(added_, std::optional<size_t>()); left > 0) {
      problem_.notices.push_back(absl::StrCat("tests in no subtask are passed over: ", left));
    }
    if (package_.contains(InputOf(added_.size()))) {
      problem_.notices.push_back(absl::StrCat(InputOf(added_.size()),
                                              " and any after it are passed over: the task counts ",
                                              added_.size(), " tests"));
    }
    return absl::OkStatus();
  }

 private:
  absl::Status ReadOutputTests(const YAML::Node& yaml, const char* key, Test::Output output) {
    const std::string list = TextField(yaml, key).value_or("");
    for (const absl::string_view word : absl::StrSplit(list, ',', absl::SkipWhitespace())) {
      size_t test = 0;
      if (!absl::SimpleAtoi(word, &test) || test >= added_.size())
        return Refuse(key, ": there is no test ", Quoted(word));
      outputs_[test] = output;
    }
    return absl::OkStatus();
  }

  absl::Status AddGroups() {
    const auto count = static_cast<double>(added_.size());
    double total = scoring_.subtasks.empty() ? scoring_.total : 0;
    if (scoring_.subtasks.empty()) {
      for (const size_t test : scoring_.tests)
        JUIZ_RETURN_IF_ERROR(AddMember(GroupBuilder::kRoot, test, {.points = total / count}));
    }
    for (const Subtask& subtask : scoring_.subtasks) {
      const std::string name = absl::StrCat("subtask", problem_.groups.size());
      if (subtask.tests.empty()) return Refuse(name, " has no tests");
      const size_t group = builder_.AddGroup(
          GroupBuilder::kRoot,
          {.name = name, .aggregation = scoring_.aggregation, .max_score = subtask.points});
      for (const size_t test : subtask.tests) JUIZ_RETURN_IF_ERROR(AddMember(group, test, subtask));
      total += subtask.points;
    }
    problem_.groups[GroupBuilder::kRoot].max_score = total;
    for (Group& group : problem_.groups) group.score_digits = scoring_.digits;
    return absl::OkStatus();
  }

  // A test is added once, whichever subtasks choose it.
  absl::Status AddMember(size_t group, size_t number, const Subtask& subtask) {
    if (added_[number]) {
      problem_.groups[group].members.push_back({.test = added_[number], .points = subtask.points});
    } else {
      JUIZ_ASSIGN_OR_RETURN(added_[number], AddTest(group, number, subtask.points));
    }
    if (!subtask.threshold) return absl::OkStatus();
    problem_.groups[group].members.back().threshold = subtask.threshold;
    std::optional<double>& highest = problem_.tests[*added_[number]].threshold;
    highest = std::max(highest, subtask.threshold);
    return absl::OkStatus();
  }

  absl::StatusOr<size_t> AddTest(size_t group, size_t number, double points) {
    const GenFile::Line* line =
        gen_.ok() && number < gen_->tests.size() ? &gen_->tests[number] : nullptr;
    const PackageFile* input = FindFile(package_, InputOf(number));
    if (input == nullptr && line == nullptr) {
      return package_.contains("gen/GEN") && !gen_.ok()
                 ? gen_.status()
                 : NeedFile(package_, InputOf(number)).status();
    }
    if (input == nullptr && line->copies) {
      JUIZ_ASSIGN_OR_RETURN(
          input, NeedFile(package_, std::filesystem::path(line->text).lexically_normal()));
    }
    JUIZ_ASSIGN_OR_RETURN(const PackageFile* answer, FindAnswer(number));

    Test test{.name = CodeName(number)};
    TestSettings settings;
    if (problem_.takes_outputs() && problem_.takes_program()) {
      test.output = outputs_.contains(number) ? outputs_.at(number) : Test::Output::kProgram;
      settings.checker_arguments = {test.output == Test::Output::kHandedIn ? "outputonly"
                                                                           : "batch"};
    }
    if (line != nullptr && line->subtask > 0)
      settings.validator_arguments[""] = {absl::StrCat(line->subtask)};
    SpendMemory(sizeof(TestSettings));
    test.settings = std::make_shared<TestSettings>(std::move(settings));
    const size_t index = builder_.AddTest(group, std::move(test), input, answer, points);
    if (input == nullptr) JUIZ_RETURN_IF_ERROR(Generate(index, number, *line));
    return index;
  }

  // Null if the main solution, or the author of an unfinished package, is to write it.
  absl::StatusOr<const PackageFile*> FindAnswer(size_t number) {
    const std::string path = absl::StrCat("output/output", number, ".txt");
    if (const PackageFile* answer = FindFile(package_, path)) return answer;
    if (std::holds_alternative<CommunicationProblem>(problem_.kind)) return &empty_;
    if (problem_.chores.main_solution) return nullptr;
    // A task often has it in several languages, of which C and C++ are the likeliest to be at hand.
    const JurySubmission* main = nullptr;
    for (const JurySubmission& submission : problem_.submissions) {
      if (submission.full_score &&
          (main == nullptr || IsCOrCpp(languages_, submission.code.language)))
        main = &submission;
    }
    if (main == nullptr || !package_.contains("gen/GEN")) {
      if (package_.contains(kUnfinishedMark)) return nullptr;
      return NeedFile(package_, path);
    }
    problem_.chores.main_solution = main->code;
    return nullptr;
  }

  absl::Status Generate(size_t index, size_t number, const GenFile::Line& line) {
    if (problem_.chores.generators.empty()) {
      absl::StatusOr<Code> generator = ReadGenProgram(package_, languages_, "generatore");
      if (absl::IsNotFound(generator.status()))
        return Refuse(InputOf(number),
                      " is missing, and there is no gen/generatore to make it; add one of them");
      JUIZ_RETURN_IF_ERROR(generator.status());
      problem_.chores.generators.push_back(*std::move(generator));
    }
    problem_.chores.generations.push_back(
        {.test = index, .generator = 0, .arguments = SplitWords(line.text)});
    SpendMemory(problem_.chores.generations.back().arguments);
    return absl::OkStatus();
  }

  const Package& package_;
  const LanguageRegistry& languages_;
  const Scoring& scoring_;
  Problem& problem_;
  GroupBuilder builder_;
  absl::StatusOr<GenFile> gen_;
  const PackageFile empty_;
  // These are keyed by the number of a test. The first has its index.
  std::vector<std::optional<size_t>> added_;
  std::map<size_t, Test::Output> outputs_;
};

}  // namespace

absl::Status AddTests(const Package& package, const LanguageRegistry& languages,
                      const YAML::Node& yaml, const Scoring& scoring, Problem& problem) {
  return TestAdder(package, languages, scoring, problem).Add(yaml);
}

}  // namespace juiz::cms
