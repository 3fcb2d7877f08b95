// `juiz solve`.

#ifndef JUIZ_CLIENT_COMMANDS_SOLVE_H_
#define JUIZ_CLIENT_COMMANDS_SOLVE_H_

#include <string>

#include "client/session.h"

namespace juiz::client {

struct SolveArguments {
  std::string problem;
  std::string input_file = "-";
  std::string solver;
  v1::Limits limits;
};

absl::StatusOr<Exit> Solve(const Session& session, const SolveArguments& arguments);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_COMMANDS_SOLVE_H_
