#include "services/problem/formats/cms/scoring.h"

#include <algorithm>
#include <numeric>
#include <regex>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "services/base/package_limits.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/problem/formats/cms/test_pattern.h"
#include "services/problem/package_files.h"
#include "services/problem/read_budget.h"

namespace juiz::cms {
namespace {

constexpr int kMaxScoreDigits = 6;

std::string CodeName(size_t test) { return absl::StrFormat("%03d", test); }
std::string InputOf(size_t test) { return absl::StrCat("input/input", test, ".txt"); }

// CMS sorts tests by their names, so 1000 comes right after 100.
std::vector<size_t> InOrderOfNames(size_t count) {
  std::vector<size_t> tests(count);
  std::iota(tests.begin(), tests.end(), 0);
  std::ranges::sort(tests, {}, CodeName);
  return tests;
}

// Each command and each "#COPY:" is a test, and "#ST: points" starts a subtask.
absl::Status ReadGen(const Package& package, Scoring& scoring, std::vector<std::string>& notices) {
  JUIZ_ASSIGN_OR_RETURN(const std::string text, ReadText(package, "gen/GEN"));
  size_t count = 0;
  double total = 0;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    const std::pair<absl::string_view, absl::string_view> parts =
        absl::StrSplit(line, absl::MaxSplits('#', 1));
    absl::string_view comment = absl::StripAsciiWhitespace(parts.second);
    const bool has_command = !absl::StripAsciiWhitespace(parts.first).empty();
    const bool copies = absl::StartsWith(comment, "COPY:");
    const bool starts_subtask = absl::ConsumePrefix(&comment, "ST:");
    if (has_command && (copies || starts_subtask)) {
      AddNotice(notices, absl::StrCat("gen/GEN: ", Quoted(line),
                                      " counts as one test and no more; CMS would refuse it"));
    }
    if (has_command || copies) {
      if (!scoring.subtasks.empty()) scoring.subtasks.back().tests.push_back(count);
      if (++count > kMaxPackageFiles)
        return Refuse("gen/GEN has more tests than a package can hold");
    } else if (starts_subtask) {
      int points = 0;
      if (!absl::SimpleAtoi(comment, &points)) {
        return Refuse("gen/GEN: ", Quoted(line), " gives no whole number of points");
      }
      if (scoring.subtasks.empty() && count > 0) {
        return Refuse("gen/GEN: a test comes before the first subtask");
      }
      scoring.subtasks.push_back({.points = static_cast<double>(points)});
      total += points;
    }
  }
  if (!scoring.subtasks.empty() && total != kFullScore) {
    notices.push_back(absl::StrCat("gen/GEN: the subtasks are worth ", total,
                                   " points, and CMS would refuse any sum but 100"));
  }
  // CMS keeps only how many tests each subtask has.
  scoring.tests = InOrderOfNames(count);
  for (Subtask& subtask : scoring.subtasks) {
    for (size_t& test : subtask.tests) test = scoring.tests[test];
  }
  return absl::OkStatus();
}

// Gives each subtask its tests, in one of three ways.
class TestChooser {
 public:
  explicit TestChooser(const std::vector<size_t>& all) : all_(all) {}

  bool has_mixed_ways() const { return ways_.size() > 1; }

  absl::StatusOr<std::vector<size_t>> Choose(const YAML::Node& choice) {
    if (choice.IsSequence()) return ByNames(WordsOf(choice));
    // A scalar in quotes has the tag "!".
    if (size_t count = 0; choice.Tag() != "!" && absl::SimpleAtoi(choice.Scalar(), &count)) {
      return ByCount(count);
    }
    return ByPattern(choice.as<std::string>());
  }

 private:
  enum class Way { kCount, kNames, kPattern };

  absl::StatusOr<std::vector<size_t>> ByCount(size_t count) {
    ways_.insert(Way::kCount);
    if (count > all_.size() - next_) return Refuse("the subtasks count more tests than there are");
    std::vector<size_t> tests(count);
    for (size_t& test : tests) test = all_[next_++];
    return tests;
  }

  absl::StatusOr<std::vector<size_t>> ByNames(const std::vector<std::string>& names) {
    ways_.insert(Way::kNames);
    std::vector<size_t> tests;
    for (const std::string& name : names) {
      if (!absl::SimpleAtoi(name, &tests.emplace_back()) || tests.back() >= all_.size()) {
        return Refuse("there is no test ", Quoted(name));
      }
    }
    return tests;
  }

  absl::StatusOr<std::vector<size_t>> ByPattern(const std::string& pattern) {
    ways_.insert(Way::kPattern);
    JUIZ_ASSIGN_OR_RETURN(const std::regex regex, CompileTestPattern(pattern));
    std::vector<size_t> tests;
    for (const size_t test : all_) {
      if (MatchesStart(regex, CodeName(test))) tests.push_back(test);
    }
    return tests;
  }

  const std::vector<size_t>& all_;
  size_t next_ = 0;
  std::set<Way> ways_;
};

absl::Status ReadSubtasks(const YAML::Node& parameters, Scoring& scoring,
                          std::vector<std::string>& notices) {
  TestChooser chooser(scoring.tests);
  for (const YAML::Node& entry : parameters) {
    const bool is_list = entry.IsSequence() && entry.size() >= 2;
    const YAML::Node points = is_list ? entry[0] : Field(entry, "max_score");
    const YAML::Node choice = is_list ? entry[1] : Field(entry, "testcases");
    if (!points || !choice) {
      return Refuse(
          "each of score_type_parameters must be a list of points and tests, or have the keys "
          "max_score and testcases");
    }
    JUIZ_ASSIGN_OR_RETURN(auto tests, chooser.Choose(choice));
    SpendMemory(sizeof(Group) + tests.size() * (sizeof(size_t) + sizeof(Member)));
    scoring.subtasks.push_back({NumberOf(points), std::move(tests)});

    const std::string where = absl::StrCat("task.yaml: subtask", scoring.subtasks.size());
    NoteUnknownKeys(entry, "max_score testcases threshold always_show_testcases", where, notices);
    if (is_list ? entry.size() > 2 : Field(entry, "threshold").IsDefined()) {
      notices.push_back(where + ": its threshold is passed over, as this score type has none");
    }
    if (Field(entry, "always_show_testcases")) {
      notices.push_back(where + ": always_show_testcases is passed over, as all results are shown");
    }
  }
  if (chooser.has_mixed_ways()) {
    notices.emplace_back(
        "task.yaml: the subtasks mix counts, patterns and lists of tests, which CMS would refuse");
  }
  return scoring.subtasks.empty() ? Refuse("score_type_parameters lists no subtask")
                                  : absl::OkStatus();
}

absl::Status ReadScoreType(const YAML::Node& yaml, Scoring& scoring, Problem& problem) {
  const std::string type = TextField(yaml, "score_type").value_or("");
  const YAML::Node parameters = Field(yaml, "score_type_parameters");
  if (type == "Sum") {
    scoring.total = NumberOf(parameters) * static_cast<double>(scoring.tests.size());
    return absl::OkStatus();
  }
  // With no checker each test scores 0 or 1, and their product is their minimum.
  if (type == "GroupMul" && problem.checker) {
    return Unsupported("the score type \"GroupMul\" is not supported with a checker");
  }
  if (type != "GroupMin" && type != "GroupMul") {
    return Unsupported("the score type ", Quoted(type), " is not supported");
  }
  return ReadSubtasks(parameters, scoring, problem.notices);
}

int ReadPrecision(const YAML::Node& yaml, std::vector<std::string>& notices) {
  const YAML::Node value = Field(yaml, "score_precision");
  const int stated = value ? value.as<int>(-1) : 0;
  const int digits = std::clamp(stated, 0, kMaxScoreDigits);
  if (digits != stated) {
    notices.push_back(absl::StrCat("task.yaml: score_precision is no whole number from 0 to ",
                                   kMaxScoreDigits, ", so ", digits, " is used"));
  }
  return digits;
}

}  // namespace

absl::StatusOr<Scoring> ReadScoring(const Package& package, const YAML::Node& yaml,
                                    Problem& problem) {
  std::vector<std::string>& notices = problem.notices;
  Scoring scoring{.total = NumberField(yaml, "total_value").value_or(kFullScore),
                  .digits = ReadPrecision(yaml, notices)};
  const std::optional<double> stated = NumberField(yaml, "n_input");
  if (stated && (*stated < 0 || *stated > static_cast<double>(package.size()))) {
    return Refuse("n_input is ", *stated, ", but input/ does not hold that many tests");
  }
  // In CMS, score_type counts only together with score_type_parameters and n_input. It cannot load
  // a task with neither n_input nor gen/GEN, whose author must have meant the score type.
  const bool has_gen = package.contains("gen/GEN");
  const bool typed =
      Field(yaml, "score_type") && Field(yaml, "score_type_parameters") && (stated || !has_gen);
  if (has_gen && !typed) {
    JUIZ_RETURN_IF_ERROR(ReadGen(package, scoring, notices));
    if (stated && *stated != static_cast<double>(scoring.tests.size())) {
      return Refuse("n_input is ", *stated, ", but gen/GEN has ", scoring.tests.size(), " tests");
    }
  } else {
    auto count = static_cast<size_t>(stated.value_or(0));
    while (!stated && package.contains(InputOf(count))) ++count;
    scoring.tests = InOrderOfNames(count);
  }

  if (typed) {
    JUIZ_RETURN_IF_ERROR(ReadScoreType(yaml, scoring, problem));
    if (!stated) notices.emplace_back("task.yaml: CMS would need n_input beside score_type");
  } else if (Field(yaml, "score_type") || Field(yaml, "score_type_parameters")) {
    notices.emplace_back(
        "task.yaml: the score type is passed over, as it needs all of score_type, "
        "score_type_parameters and n_input");
  }
  if (Field(yaml, "total_value") && (typed || !scoring.subtasks.empty())) {
    notices.emplace_back(
        "task.yaml: total_value is passed over, as the subtasks or the score type give the points");
  }
  if (!std::ranges::is_sorted(scoring.tests)) {
    notices.emplace_back("as in CMS, tests are in the order of their names: 100, 1000, 101");
  }
  return scoring;
}

absl::Status AddTests(const Package& package, const Scoring& scoring, Problem& problem) {
  const size_t count = scoring.tests.size();
  GroupBuilder builder(problem, {.aggregation = Group::Aggregation::kSum});
  // A test is added once, whichever subtasks choose it.
  std::vector<std::optional<size_t>> added(count);
  const auto add = [&](size_t group, size_t test, double points) -> absl::Status {
    if (added[test]) {
      problem.groups[group].members.push_back({.test = added[test], .points = points});
      return absl::OkStatus();
    }
    JUIZ_ASSIGN_OR_RETURN(const PackageFile* input, NeedFile(package, InputOf(test)));
    JUIZ_ASSIGN_OR_RETURN(const PackageFile* answer,
                          NeedFile(package, absl::StrCat("output/output", test, ".txt")));
    added[test] = builder.AddTest(group, {.name = CodeName(test)}, input, answer, points);
    return absl::OkStatus();
  };

  double total = scoring.subtasks.empty() ? scoring.total : 0;
  if (scoring.subtasks.empty()) {
    for (const size_t test : scoring.tests) {
      JUIZ_RETURN_IF_ERROR(add(GroupBuilder::kRoot, test, total / static_cast<double>(count)));
    }
  }
  for (const Subtask& subtask : scoring.subtasks) {
    const std::string name = absl::StrCat("subtask", problem.groups.size());
    if (subtask.tests.empty()) return Refuse(name, " has no tests");
    const size_t group = builder.AddGroup(
        GroupBuilder::kRoot,
        {.name = name, .aggregation = Group::Aggregation::kMin, .max_score = subtask.points});
    for (const size_t test : subtask.tests) JUIZ_RETURN_IF_ERROR(add(group, test, subtask.points));
    total += subtask.points;
  }
  problem.groups[GroupBuilder::kRoot].max_score = total;
  for (Group& group : problem.groups) group.score_digits = scoring.digits;
  if (const auto left = std::ranges::count(added, std::optional<size_t>()); left > 0) {
    problem.notices.push_back(absl::StrCat("tests in no subtask are passed over: ", left));
  }
  if (package.contains(InputOf(count))) {
    problem.notices.push_back(absl::StrCat(
        InputOf(count), " and any after it are passed over: the task counts ", count, " tests"));
  }
  return absl::OkStatus();
}

}  // namespace juiz::cms
