// `juiz solve`.

#include <fcntl.h>
#include <unistd.h>

#include <iostream>

#include "client/commands.h"
#include "client/connection.h"
#include "client/input_file.h"
#include "client/json.h"
#include "client/terminal.h"
#include "services/base/api_limits.h"
#include "services/base/status.h"
#include "services/base/text.h"

namespace juiz::client {

absl::StatusOr<Exit> Solve(Connection& connection, const Arguments& arguments) {
  const std::string path = arguments.files.empty() ? "-" : arguments.files[0];
  JUIZ_ASSIGN_OR_RETURN(InputFile input, InputFile::Open(path, kMaxTestFileBytes));
  const auto write = [&](Send<v1::SolveRequest> send, const Cancellation& cancellation) {
    // The first message goes alone, so a wrong id is refused before anything is typed.
    v1::SolveRequest request;
    request.set_problem(Printable(arguments.problem));
    request.set_solver(Printable(arguments.solver));
    *request.mutable_limits() = arguments.limits;
    while (send(request) && !input.ended()) {
      request.Clear();
      JUIZ_RETURN_IF_ERROR(input.Read(*request.mutable_input(), cancellation));
    }
    return absl::OkStatus();
  };

  // If the answer goes into a pipe, a whole chunk should fit at once. Failing only loses speed.
  fcntl(STDOUT_FILENO, F_SETPIPE_SZ, 2 * kChunkBytes);
  v1::TestResult result;
  result.set_verdict(v1::VERDICT_JUDGE_ERROR);
  std::string output;
  JUIZ_RETURN_IF_ERROR(connection.Solve(write, [&](const v1::SolveResponse& response) {
    if (response.has_result()) result = response.result();
    if (arguments.json) output += response.output();
    if (arguments.json) return absl::OkStatus();
    return Unusable(WithContext("standard output", WriteAll(STDOUT_FILENO, response.output())));
  }));

  if (arguments.json) {
    result.set_name(path);
    result.set_output(std::move(output));
    PrintJson(result);
  } else if (result.verdict() != v1::VERDICT_UNCHECKED) {
    std::cerr << "juiz: " << (path == "-" ? "" : Printable(path) + ": ")
              << VerdictName(result.verdict()) << ": " << PrintableLines(result.message()) << '\n';
  }
  return ExitFor(result.verdict(), true);
}

}  // namespace juiz::client
