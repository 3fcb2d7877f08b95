// The test cases and batches of a DMOJ problem.

#include <algorithm>
#include <cmath>

#include "services/base/status.h"
#include "services/problem/chores.h"
#include "services/problem/formats/dmoj/parts.h"
#include "services/problem/formats/group_builder.h"
#include "services/problem/package_files.h"
#include "services/problem/read_budget.h"

namespace juiz::dmoj {
namespace {

constexpr size_t kRoot = GroupBuilder::kRoot;

// How DMOJ numbers the next case and the last batch for a checker.
struct Numbering {
  int position = 0;
  int batch = 0;
};

Numbering CountCases(const YAML::Node& list) {
  Numbering count;
  for (const YAML::Node& entry : list) {
    const YAML::Node batched = Field(entry, "batched");
    count.position += batched ? static_cast<int>(batched.size()) : 1;
    count.batch += batched ? 1 : 0;
  }
  return count;
}

class CaseReader {
 public:
  CaseReader(const Reading& reading, const Config& root, Programs& programs)
      : package_(reading.package),
        problem_(reading.problem),
        root_(root),
        programs_(programs),
        builder_(problem_, {.aggregation = Group::Aggregation::kSum}) {}

  absl::Status Read() {
    const PackageFile* mark = FindFile(package_, kDmojMark);
    const YAML::Node pretests = root_["pretest_test_cases"];
    const bool only_pretests =
        mark != nullptr && mark->content.size() > 0 && pretests && pretests.size() > 0;
    YAML::Node cases = only_pretests ? pretests : root_["test_cases"];
    if (!cases || !cases.IsSequence()) {
      JUIZ_ASSIGN_OR_RETURN(const YAML::Node matched, MatchCases(package_, Config(cases, &root_)));
      cases.reset(matched);
    }
    // Pretests are judged first, but are numbered last.
    if (pretests && !only_pretests) {
      JUIZ_RETURN_IF_ERROR(AddList(pretests, CountCases(cases), /*are_pretests=*/true));
    }
    JUIZ_RETURN_IF_ERROR(AddList(cases, {}, /*are_pretests=*/false));
    // These are for the tests that a caller sends.
    JUIZ_ASSIGN_OR_RETURN(problem_.settings, SettingsOf(root_, 0, 0));
    return absl::OkStatus();
  }

 private:
  static absl::Status CheckIsList(const YAML::Node& list) {
    const auto is_case = [](const YAML::Node& entry) { return entry.IsMap(); };
    if (list.IsSequence() && std::all_of(list.begin(), list.end(), is_case))
      return absl::OkStatus();
    return Refuse("line ", list.Mark().line + 1,
                  ": test cases must be a list, and each must hold keys and values");
  }

  absl::Status AddList(const YAML::Node& list, Numbering next, bool are_pretests) {
    JUIZ_RETURN_IF_ERROR(CheckIsList(list));
    for (const YAML::Node& node : list) {
      const Config entry(node, &root_);
      double points = 0;
      if (Field(node, "batched")) {
        JUIZ_ASSIGN_OR_RETURN(points, AddBatch(entry, next));
      } else {
        points = are_pretests ? 0 : entry.Number("points", 1);
        JUIZ_RETURN_IF_ERROR(AddCase(kRoot, entry, points, next.position++, 0));
      }
      Group& root = problem_.groups[kRoot];
      root.max_score += points;
      root.members.back().is_vital = points == 0;
    }
    return absl::OkStatus();
  }

  // Gives what the batch is worth.
  absl::StatusOr<double> AddBatch(const Config& batch, Numbering& next) {
    // The root is group 0, so each batch's index is its number.
    const size_t number = problem_.groups.size();
    Group group{.name = absl::StrCat("batch", number),
                .aggregation = Group::Aggregation::kMin,
                .stop_on_failure = true,
                .stops_on_partial_credit = true};
    for (const YAML::Node& node : batch["dependencies"]) {
      const double other = NumberOf(node);
      if (other < 1 || other >= static_cast<double>(number) || other != std::floor(other))
        return Refuse("batch ", number, " depends on ", other, ", which is no earlier batch");
      group.dependencies.push_back(static_cast<size_t>(other));
    }
    const size_t index = builder_.AddGroup(kRoot, std::move(group));
    const YAML::Node cases = Field(batch.own(), "batched");
    JUIZ_RETURN_IF_ERROR(CheckIsList(cases));
    if (cases.size() == 0) return Refuse("batch ", number, " has no test cases");
    ++next.batch;
    double most = 0;
    for (const YAML::Node& node : cases) {
      if (Field(node, "batched")) return Refuse("batch ", number, " holds another batch");
      const Config test(node, &batch);
      const double points = test.Number("points", 1);
      JUIZ_RETURN_IF_ERROR(AddCase(index, test, points, next.position++, next.batch));
      problem_.groups[index].members.back().is_vital = points == 0;
      most = std::max(most, points);
    }
    return problem_.groups[index].max_score = most;
  }

  absl::StatusOr<TestSettings> SettingsOf(const Config& test, int position, int batch) {
    using Text = TestSettings::Text;
    TestSettings settings{.text =
                              test.Flag("binary_data", false) ? Text::kBinary : Text::kWholeLines};
    const double shown = test.Number("output_prefix_length", root_["signature_grader"] ? 0 : 64);
    settings.shown_output_bytes = static_cast<size_t>(std::clamp<double>(shown, 0, kMiB));
    JUIZ_RETURN_IF_ERROR(programs_.UseChecker(test, position, batch, settings));
    SpendMemory(sizeof(TestSettings));
    SpendMemory(settings.checker_arguments);
    return settings;
  }

  absl::Status AddCase(size_t group, const Config& config, double points, int position, int batch) {
    const std::string name = absl::StrCat(problem_.tests.size() + 1);
    if (points < 0) return Refuse("test case ", name, " is worth fewer than 0 points");
    JUIZ_ASSIGN_OR_RETURN(TestSettings settings, SettingsOf(config, position, batch));
    Test test{.name = name,
              .answer = Content(),
              .settings = std::make_shared<TestSettings>(std::move(settings))};
    const std::string input = config.Text("in");
    const std::string answer = config.Text("out");
    for (const auto& [path, content] : {std::pair(&input, &test.input), {&answer, &*test.answer}}) {
      if (path->empty()) continue;
      JUIZ_ASSIGN_OR_RETURN(const PackageFile* file, NeedDataFile(package_, *path));
      *content = file->content;
    }
    // With no files to compare it by, it is never merged with an equal case, as on DMOJ.
    const size_t index = builder_.AddTest(group, std::move(test), nullptr, nullptr, points);
    if (!config["generator"]) return absl::OkStatus();
    if (!input.empty() && (!config.List("generator_args").empty() || config["generator_in"]))
      return Refuse("test case ", name,
                    " has both a file and a generator's arguments for its input; remove one");
    if (!input.empty() && !answer.empty()) return absl::OkStatus();
    JUIZ_ASSIGN_OR_RETURN(Chores::Generation generation, programs_.ReadGeneration(config));
    generation.test = index;
    generation.makes_input = input.empty();
    generation.makes_answer = answer.empty();
    problem_.chores.generations.push_back(std::move(generation));
    return absl::OkStatus();
  }

  const Package& package_;
  Problem& problem_;
  const Config& root_;
  Programs& programs_;
  GroupBuilder builder_;
};

}  // namespace

absl::Status ReadCases(const Reading& reading, const Config& root, Programs& programs) {
  return CaseReader(reading, root, programs).Read();
}

}  // namespace juiz::dmoj
