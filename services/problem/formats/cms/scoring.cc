// How a CMS task is scored.

#include <algorithm>
#include <numeric>
#include <regex>
#include <set>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "services/base/package_limits.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/problem/formats/cms/parts.h"
#include "services/problem/formats/test_pattern.h"
#include "services/problem/package_files.h"
#include "services/problem/read_budget.h"

namespace juiz::cms {
namespace {

constexpr int kMaxScoreDigits = 6;

// CMS sorts tests by their names, so 1000 comes right after 100.
std::vector<size_t> InOrderOfNames(size_t count) {
  std::vector<size_t> tests(count);
  std::iota(tests.begin(), tests.end(), 0);
  std::ranges::sort(tests, {}, CodeName);
  return tests;
}

// CMS keeps only how many tests each subtask has.
void TakeSubtasks(const GenFile& gen, Scoring& scoring) {
  scoring.tests = InOrderOfNames(gen.tests.size());
  for (const double points : gen.subtask_points) scoring.subtasks.push_back({.points = points});
  for (size_t i = 0; i < gen.tests.size() && !scoring.subtasks.empty(); ++i) {
    scoring.subtasks[gen.tests[i].subtask - 1].tests.push_back(scoring.tests[i]);
  }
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

absl::Status ReadSubtasks(const YAML::Node& parameters, bool has_thresholds, Scoring& scoring,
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
    const bool states_threshold =
        is_list ? entry.size() > 2 : Field(entry, "threshold").IsDefined();
    if (has_thresholds) {
      if (!states_threshold) return Refuse("subtask", scoring.subtasks.size(), " has no threshold");
      scoring.subtasks.back().threshold = NumberOf(is_list ? entry[2] : Field(entry, "threshold"));
    } else if (states_threshold) {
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
  if (type != "GroupMin" && type != "GroupMul" && type != "GroupThreshold") {
    return Unsupported("the score type ", Quoted(type), " is not supported");
  }
  if (type == "GroupMul") scoring.aggregation = Group::Aggregation::kProduct;
  return ReadSubtasks(parameters, type == "GroupThreshold", scoring, problem.notices);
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

std::string CodeName(size_t test) { return absl::StrFormat("%03d", test); }
std::string InputOf(size_t test) { return absl::StrCat("input/input", test, ".txt"); }

absl::StatusOr<Scoring> ReadScoring(const Package& package, const YAML::Node& yaml,
                                    Problem& problem) {
  std::vector<std::string>& notices = problem.notices;
  Scoring scoring{.total = NumberField(yaml, "total_value").value_or(kFullScore),
                  .digits = ReadPrecision(yaml, notices)};
  const std::optional<double> stated = NumberField(yaml, "n_input");
  const bool has_gen = package.contains("gen/GEN");
  const auto most = static_cast<double>(has_gen ? kMaxPackageFiles : package.size());
  if (stated && (*stated < 0 || *stated > most)) {
    return Refuse("n_input is ", *stated, ", but input/ does not hold that many tests");
  }
  // In CMS, score_type counts only together with score_type_parameters and n_input. It cannot load
  // a task with neither n_input nor gen/GEN, whose author must have meant the score type.
  const bool typed =
      Field(yaml, "score_type") && Field(yaml, "score_type_parameters") && (stated || !has_gen);
  if (has_gen && !typed) {
    JUIZ_ASSIGN_OR_RETURN(const GenFile gen, ReadGenFile(package, notices));
    TakeSubtasks(gen, scoring);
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

}  // namespace juiz::cms
