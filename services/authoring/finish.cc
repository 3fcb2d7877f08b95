#include "services/authoring/finish.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "services/authoring/bounded_draft.h"
#include "services/authoring/limit_finder.h"
#include "services/authoring/test_maker.h"
#include "services/authoring/test_plan/build.h"
#include "services/base/status.h"
#include "services/problem/chores.h"
#include "services/problem/importer.h"
#include "services/problem/test_plan.h"

namespace juiz {
namespace {

// One to a line.
constexpr char kNoticesPath[] = ".juiz/notices";

// If the package leaves its tests to a plan, this adds them to the draft and to `whole`. It gives
// the notices.
absl::StatusOr<std::vector<std::string>> FollowTestPlan(Package& whole, Draft& draft,
                                                        JuryRuns& runs) {
  std::vector<std::string> notices;
  // Most packages have no plan, and unwrapping one copies its whole list of files.
  const auto is_plan = [](const auto& file) { return file.first.ends_with(kTestPlanPath); };
  if (std::ranges::none_of(whole, is_plan)) return notices;
  const Package package = UnwrapIcpcPackage(whole);
  if (!HasOnlyTestPlan(package)) {
    JUIZ_ASSIGN_OR_RETURN(const TestLock lock, ReadTestLock(package));
    if (package.contains(kTestPlanPath) && !lock.generators.empty() &&
        lock.generators != DigestOfGenerators(package)) {
      notices.emplace_back(
          "generators/ has changed since the tests were built; `juiz build` brings them up to "
          "date");
    }
    return notices;
  }
  JUIZ_ASSIGN_OR_RETURN(TestBuild build, BuildTests(package, {}, draft, runs));
  BoundedDraft built(draft);
  for (const auto& [path, file] : build.files)
    JUIZ_RETURN_IF_ERROR(built.Add(kBuiltFolder + path, file.content));
  JUIZ_ASSIGN_OR_RETURN(whole, draft.Commit());
  return std::move(build.notices);
}

}  // namespace

absl::StatusOr<Problem> FinishPackage(Draft& draft, const std::string& name, JuryRuns& runs) {
  JUIZ_ASSIGN_OR_RETURN(Package package, draft.Commit());
  JUIZ_ASSIGN_OR_RETURN(std::vector<std::string> notices, FollowTestPlan(package, draft, runs));
  JUIZ_ASSIGN_OR_RETURN(Problem problem,
                        ReadUnfinishedPackage(package, runs.judge().languages(), name,
                                              {.cancellation = &runs.cancellation()}));
  if (IsReady(problem) && notices.empty()) return problem;
  package.clear();
  if (problem.chores.archive) {
    JUIZ_RETURN_IF_ERROR(UnpackTests(*problem.chores.archive, draft, runs));
    return FinishPackage(draft, name, runs);
  }

  // Each step needs those before it.
  JUIZ_RETURN_IF_ERROR(RunLimitScripts(problem, runs, notices));
  JUIZ_RETURN_IF_ERROR(GenerateInputs(problem, draft, runs));
  JUIZ_RETURN_IF_ERROR(WriteAnswers(problem, draft, runs));
  JUIZ_RETURN_IF_ERROR(TimeSubmissions(problem, runs, notices));

  if (problem.chores.timing || !problem.chores.limit_scripts.empty()) {
    JUIZ_RETURN_IF_ERROR(draft.Add(std::string(kLimitsPath), Content(SerializeLimits(problem))));
  }
  JUIZ_RETURN_IF_ERROR(draft.Add(kNoticesPath, Content(absl::StrJoin(notices, "\n"))));
  JUIZ_ASSIGN_OR_RETURN(package, draft.Commit());
  return ReadFinishedPackage(package, runs.judge().languages(), name, runs.cancellation());
}

absl::StatusOr<Problem> ReadFinishedPackage(const Package& package,
                                            const LanguageRegistry& languages,
                                            const std::string& name,
                                            const Cancellation& cancellation) {
  // What was imported must load on a slower node too.
  ReadBudget budget = {.cancellation = &cancellation};
  budget.cpu_time *= 6;
  JUIZ_ASSIGN_OR_RETURN(Problem problem, ReadUnfinishedPackage(package, languages, name, budget));
  // A release that read less of the package may have found no submission to time.
  if (problem.chores.timing && !package.contains(kNoticesPath)) {
    problem.chores.timing.reset();
    problem.notices.emplace_back(
        "the time limit is the default: import the package again to have it measured");
  }
  if (!IsReady(problem)) {
    return absl::FailedPreconditionError("some of its tests or limits have yet to be made");
  }
  if (const auto file = package.find(kNoticesPath); file != package.end()) {
    JUIZ_ASSIGN_OR_RETURN(const std::string text, file->second.content.ReadAll());
    for (const absl::string_view line : absl::StrSplit(text, '\n', absl::SkipEmpty())) {
      problem.notices.emplace_back(line);
    }
  }
  return problem;
}

}  // namespace juiz
