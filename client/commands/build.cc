#include "client/commands/build.h"

#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>

#include "client/report/json.h"
#include "client/report/terminal.h"
#include "client/transfer/package_writer.h"
#include "client/transfer/packages.h"
#include "services/base/status.h"
#include "services/base/text.h"

namespace juiz::client {
namespace {

absl::StatusOr<Exit> BuildOne(const Session& session, const ContestProblem& problem,
                              const std::filesystem::path& folder, bool rebuild) {
  JUIZ_ASSIGN_OR_RETURN(const FileTree tree, problem.open());
  JUIZ_ASSIGN_OR_RETURN(PackageWriter writer, PackageWriter::Update(folder));
  std::vector<v1::BuildTestsResponse> reports;
  std::vector<v1::FileChange> changes;
  v1::BuildSummary summary;
  const auto read = [&](const v1::BuildTestsResponse& response) {
    if (response.has_piece()) return writer.Add("", response.piece());
    if (response.has_change()) changes.push_back(response.change());
    if (response.has_summary()) summary = response.summary();
    if (!response.has_missing() && !response.has_progress()) reports.push_back(response);
    return absl::OkStatus();
  };
  JUIZ_RETURN_IF_ERROR(SendTreeToBuild(session.connection, tree, problem.name, rebuild, read));
  JUIZ_RETURN_IF_ERROR(writer.Apply(changes));

  const Exit exit = summary.conflicts() > 0 ? Exit::kFailed : Exit::kDone;
  if (session.json) {
    if (!problem.path.empty())
      std::cout << nlohmann::json{{"problem", Printable(problem.path)}} << '\n';
    for (const v1::BuildTestsResponse& report : reports) PrintJson(report);
    return exit;
  }
  for (const v1::BuildTestsResponse& report : reports) {
    if (report.has_notice())
      Warn(absl::StrCat(Printable(problem.name), ": ", Printable(report.notice())));
  }
  std::erase_if(changes,
                [](const v1::FileChange& change) { return change.path().ends_with(".lock"); });
  const auto removed = std::ranges::count(changes, "", &v1::FileChange::new_digest);
  std::cout << Printable(problem.name) << ": " << Counted(summary.test_count(), "test")
            << "; generated " << Counted(summary.generator_runs(), "input") << " and "
            << Counted(summary.solution_runs(), "answer") << "; wrote "
            << Counted(std::ssize(changes) - removed, "file");
  if (removed > 0) std::cout << " and removed " << removed;
  std::cout << '\n' << std::flush;
  return exit;
}

}  // namespace

absl::StatusOr<Exit> Build(const Session& session, const BuildArguments& arguments) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (!fs::is_directory(arguments.path, error)) {
    return absl::InvalidArgumentError(Printable(arguments.path) +
                                      " is not a folder; tests are built into a problem's folder");
  }
  JUIZ_ASSIGN_OR_RETURN(std::vector<ContestProblem> problems, ListContest(arguments.path));
  const auto folder_of = [&](const ContestProblem& problem) {
    return fs::path(arguments.path) / problem.path;
  };
  std::erase_if(problems, [&](const ContestProblem& problem) {
    return !fs::exists(folder_of(problem) / "generators/generators.yaml", error);
  });
  if (problems.empty()) {
    return absl::InvalidArgumentError(
        Printable(arguments.path) +
        " has no generators/generators.yaml; docs/test-plan.md shows how to write one");
  }
  Exit exit = Exit::kDone;
  for (const ContestProblem& problem : problems) {
    const absl::StatusOr<Exit> built =
        BuildOne(session, problem, folder_of(problem), arguments.rebuild);
    const absl::Status& status = built.status();
    // One problem that cannot be built does not hold up the rest of a contest.
    const bool is_its_fault =
        absl::IsFailedPrecondition(status) || ExitFor(status) != Exit::kJudgeFailed;
    if (!built.ok() && (problem.path.empty() || !is_its_fault)) return status;
    if (!built.ok())
      Warn(absl::StrCat(Printable(problem.path),
                        " is not built: ", PrintableLines(status.message())));
    exit = std::max(exit, built.value_or(ExitFor(status)));
  }
  return exit;
}

}  // namespace juiz::client
