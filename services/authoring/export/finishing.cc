#include "services/authoring/export/finishing.h"

#include "services/base/files.h"
#include "services/base/status.h"
#include "services/problem/importer.h"

namespace juiz::exporting {
namespace {

// Juiz links programs in C and C++ statically, as a judge with no libraries in its sandbox needs.
absl::StatusOr<std::string> BuildExecutable(const Code& code, JuryRuns& runs) {
  std::string bytes;
  const auto build = [&](int64_t, const Cancellation& cancellation) -> absl::Status {
    JUIZ_ASSIGN_OR_RETURN(const CodeCompiler::Build built,
                          runs.judge().compiler().Compile(code, runs.judge().jury_limits(),
                                                          cancellation, {.is_jury_code = true}));
    if (built.program == nullptr) return absl::FailedPreconditionError("it does not compile");
    JUIZ_ASSIGN_OR_RETURN(bytes, ReadFile(built.program->entry().files / "solution"));
    return absl::OkStatus();
  };
  JUIZ_RETURN_IF_ERROR(runs.EachInSlot(1, Priority::kLive, build));
  return bytes;
}

// The folder for a solution that gets this result. It is empty if none would do: that of accepted
// solutions also sets the time limit, and this one was expected to fail.
std::string FolderFor(const v1::Summary& summary) {
  switch (summary.verdict()) {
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

absl::StatusOr<std::string> FindFolder(const std::shared_ptr<const LoadedProblem>& loaded,
                                       const Code& code, JuryRuns& runs) {
  std::string folder;
  JUIZ_RETURN_IF_ERROR(
      runs.Evaluate({loaded,
                     {code, loaded->problem.limits},
                     MakeScorer(loaded->problem, GroupScorer::Skipping::kByGroups)},
                    [&](EvaluationEvent& event) {
                      if (const auto* summary = std::get_if<v1::Summary>(&event)) {
                        folder = FolderFor(*summary);
                      }
                      return absl::OkStatus();
                    }));
  return folder;
}

}  // namespace

absl::Status BuildExecutables(Writing& writing, JuryRuns& runs) {
  for (const auto& [path, code] : writing.executables) {
    runs.Report("building " + path, 0, 1);
    absl::StatusOr<std::string> bytes = BuildExecutable(code, runs);
    if (absl::IsCancelled(bytes.status())) return bytes.status();
    if (bytes.ok()) {
      writing.Add(path, *std::move(bytes), /*executable=*/true);
      writing.Note(path, " is built for Linux on the processor of the machine that exported it");
    } else {
      writing.Note("build ", path, " from its source, as a static executable; Juiz could not: ",
                   CauseOf(bytes.status()));
    }
  }
  return absl::OkStatus();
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
    const absl::StatusOr<std::string> folder = FindFolder(loaded, code, runs);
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
