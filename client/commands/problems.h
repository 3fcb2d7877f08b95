// `juiz problems`.

#ifndef JUIZ_CLIENT_COMMANDS_PROBLEMS_H_
#define JUIZ_CLIENT_COMMANDS_PROBLEMS_H_

#include <string>

#include "client/session.h"

namespace juiz::client {

struct ProblemsArguments {
  // Empty lists them all.
  std::string problem;
};

absl::StatusOr<Exit> Problems(const Session& session, const ProblemsArguments& arguments);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_COMMANDS_PROBLEMS_H_
