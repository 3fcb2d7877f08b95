#include "services/authoring/export/solutions.h"

#include <set>

#include "services/base/status.h"
#include "services/judge/group_scorer.h"
#include "services/problem/importer.h"

namespace juiz::exporting {
namespace {

// The folder of the one failure that the submission must have, or "rejected", or "other".
std::string FolderOfFailure(const JurySubmission& submission) {
  const bool must_fail =
      !submission.required.empty() || !submission.permitted.contains(v1::VERDICT_ACCEPTED);
  if (!must_fail || submission.required.contains(v1::VERDICT_ACCEPTED)) return "other";
  std::set<std::string> folders;
  for (const v1::Verdict verdict : submission.permitted) {
    if (verdict == v1::VERDICT_ACCEPTED) continue;
    const bool crashes =
        verdict == v1::VERDICT_RUNTIME_ERROR || verdict == v1::VERDICT_MEMORY_LIMIT_EXCEEDED;
    folders.insert(verdict == v1::VERDICT_TIME_LIMIT_EXCEEDED ? "time_limit_exceeded"
                   : crashes                                  ? "run_time_error"
                                                              : "wrong_answer");
  }
  return folders.size() == 1 ? *folders.begin() : "rejected";
}

std::string FolderOfSolution(const JurySubmission& submission, const Problem& problem,
                             bool is_scored) {
  if (submission.permitted == std::set{v1::VERDICT_ACCEPTED}) {
    return submission.full_score == false ? "partially_accepted" : "accepted";
  }
  // Elsewhere, a label does not say whether a solution that fails earns any points.
  const bool earns_nothing =
      problem.groups[0].scores_only_if_accepted && !submission.over_all_tests;
  return is_scored && !earns_nothing ? "other" : FolderOfFailure(submission);
}

// The folder for a solution that gets this result. It is empty if none would do: that of accepted
// solutions also sets the time limit, and this one was expected to fail.
std::string FolderOfResult(v1::Verdict ruling, const v1::Summary& summary) {
  switch (ruling) {
    case v1::VERDICT_ACCEPTED:
      return summary.score() < summary.max_score() - 1e-6 ? "partially_accepted" : "";
    case v1::VERDICT_WRONG_ANSWER:
      return "wrong_answer";
    case v1::VERDICT_TIME_LIMIT_EXCEEDED:
      return "time_limit_exceeded";
    case v1::VERDICT_RUNTIME_ERROR:
    case v1::VERDICT_MEMORY_LIMIT_EXCEEDED:
      return "run_time_error";
    default:
      return "";
  }
}

absl::StatusOr<std::string> JudgeIntoFolder(const std::shared_ptr<const LoadedProblem>& loaded,
                                            const Code& code, JuryRuns& runs) {
  const Problem& problem = loaded->problem;
  constexpr auto kSkipping = GroupScorer::Skipping::kByGroups;
  // The summary names the first failure, but problemtools goes by the groups' rules, which forgive.
  GroupScorer groups(problem.groups, problem.tests.size(), kSkipping);
  std::string folder;
  const auto take = [&](EvaluationEvent& event) {
    for (const v1::TestResult& result : ResultsIn(event)) groups.Add(result);
    const auto* summary = std::get_if<v1::Summary>(&event);
    if (summary != nullptr && summary->verdict() != v1::VERDICT_COMPILE_ERROR) {
      folder = FolderOfResult(groups.Ruling(), *summary);
    }
    return absl::OkStatus();
  };
  JUIZ_RETURN_IF_ERROR(
      runs.Evaluate({loaded, {code, problem.limits}, MakeScorer(problem, kSkipping)}, take));
  return folder;
}

}  // namespace

void AddSolutions(Writing& writing, const std::string& folder, bool is_scored) {
  for (const JurySubmission& submission : writing.problem.submissions) {
    if (submission.code.files.empty()) continue;
    writing.AddProgram(folder + FolderOfSolution(submission, writing.problem, is_scored) + "/",
                       submission.code);
  }
}

absl::Status SortSolutions(Writing& writing, JuryRuns& runs) {
  if (!writing.HasFilesIn("submissions/other/") && !writing.HasFilesIn("submissions/rejected/")) {
    return absl::OkStatus();
  }
  Package package;
  for (const auto& [path, file] : writing.files) {
    package[path] = {.content = file.content, .executable = file.executable};
  }
  JUIZ_ASSIGN_OR_RETURN(Problem problem, ReadPackage(package, writing.languages, "",
                                                     {.cancellation = &runs.cancellation()}));
  const auto loaded = std::make_shared<const LoadedProblem>(LoadedProblem{std::move(problem)});
  const std::vector<JurySubmission>& submissions = loaded->problem.submissions;
  for (size_t i = 0; i < submissions.size(); ++i) {
    if (submissions[i].label != "other" && submissions[i].label != "rejected") continue;
    const Code& code = submissions[i].code;
    runs.Report("judging solutions", i, submissions.size());
    const absl::StatusOr<std::string> folder = JudgeIntoFolder(loaded, code, runs);
    if (absl::IsCancelled(folder.status())) return folder.status();
    if (folder.value_or("").empty()) {
      writing.Note("problemtools does not know the folder of ", code.name,
                   "; for that tool, move or remove it");
      continue;
    }
    std::erase_if(writing.files, [&](const auto& file) {
      return file.first == code.name || file.first.starts_with(code.name + "/");
    });
    writing.AddProgram(absl::StrCat("submissions/", *folder, "/"), code);
  }
  return absl::OkStatus();
}

}  // namespace juiz::exporting
