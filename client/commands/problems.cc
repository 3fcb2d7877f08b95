#include "client/commands/problems.h"

#include <iostream>

#include "absl/strings/str_join.h"
#include "client/report/json.h"
#include "client/report/terminal.h"
#include "client/transfer/package_sender.h"
#include "services/base/status.h"
#include "services/base/text.h"

namespace juiz::client {
namespace {

void PrintOne(const v1::Problem& problem) {
  PrintFacts(problem);
  if (!problem.statement().empty()) std::cout << '\n' << PrintableLines(problem.statement());
}

void PrintAll(const v1::ListProblemsResponse& list) {
  std::vector<std::vector<std::string>> rows = {{"id", "title", "limits", "tests", "solvers"}};
  for (const v1::Problem& problem : list.problems()) {
    rows.push_back({Printable(problem.id()), Printable(problem.title()),
                    FormatLimits(problem.limits()), absl::StrCat(problem.test_count()),
                    Printable(absl::StrJoin(problem.solvers(), ", "))});
  }
  PrintTable("lllrl", rows);
}

}  // namespace

absl::StatusOr<Exit> Problems(const Session& session, const ProblemsArguments& arguments) {
  if (!arguments.problem.empty()) {
    JUIZ_ASSIGN_OR_RETURN(const std::string id,
                          ResolveProblem(session.connection, arguments.problem));
    JUIZ_ASSIGN_OR_RETURN(const v1::Problem problem, session.connection.GetProblem(id));
    // Those of a path were shown when it was sent.
    if (id == arguments.problem) WarnOfNotices(problem);
    session.json ? PrintJson(problem) : PrintOne(problem);
    return Exit::kDone;
  }
  JUIZ_ASSIGN_OR_RETURN(const v1::ListProblemsResponse list, session.connection.ListProblems());
  if (session.json) {
    for (const v1::Problem& problem : list.problems()) PrintJson(problem);
  } else {
    PrintAll(list);
  }
  for (const v1::SkippedProblem& skipped : list.skipped()) {
    Warn(Printable(absl::StrCat("skipped ", skipped.path(), ": ", skipped.reason())));
  }
  return Exit::kDone;
}

}  // namespace juiz::client
