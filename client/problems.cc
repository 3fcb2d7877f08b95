// `juiz problems`.

#include <iostream>

#include "absl/strings/str_join.h"
#include "client/commands.h"
#include "client/connection.h"
#include "client/json.h"
#include "client/terminal.h"
#include "services/base/status.h"
#include "services/base/text.h"

namespace juiz::client {
namespace {

std::string Solvers(const v1::Problem& problem) {
  return Printable(absl::StrJoin(problem.solvers(), ", "));
}

void PrintOne(const v1::Problem& problem) {
  const auto output = static_cast<int64_t>(problem.limits().output_bytes());
  PrintTable("ll", {{"id", Printable(problem.id())},
                    {"title", Printable(problem.title())},
                    {"limits", absl::StrCat(FormatLimits(problem.limits()), ", ",
                                            FormatBytes(output), " of output")},
                    {"comparison", Printable(problem.comparison())},
                    {"tests", absl::StrCat(problem.test_count())},
                    {"solvers", Solvers(problem)},
                    {"service", Printable(problem.service())}});
  if (!problem.statement().empty()) std::cout << '\n' << PrintableLines(problem.statement());
}

void PrintAll(const v1::ListProblemsResponse& list) {
  std::vector<std::vector<std::string>> rows = {{"id", "title", "limits", "tests", "solvers"}};
  for (const v1::Problem& problem : list.problems()) {
    rows.push_back({Printable(problem.id()), Printable(problem.title()),
                    FormatLimits(problem.limits()), absl::StrCat(problem.test_count()),
                    Solvers(problem)});
  }
  PrintTable("lllrl", rows);
}

}  // namespace

absl::StatusOr<Exit> Problems(Connection& connection, const Arguments& arguments) {
  if (!arguments.problem.empty()) {
    JUIZ_ASSIGN_OR_RETURN(const v1::Problem problem,
                          connection.GetProblem(Printable(arguments.problem)));
    arguments.json ? PrintJson(problem) : PrintOne(problem);
    return Exit::kDone;
  }
  JUIZ_ASSIGN_OR_RETURN(const v1::ListProblemsResponse list, connection.ListProblems());
  if (arguments.json) {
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
