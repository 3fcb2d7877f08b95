#ifndef JUIZ_CLIENT_COMMANDS_BUILD_H_
#define JUIZ_CLIENT_COMMANDS_BUILD_H_

#include <string>

#include "client/session.h"

namespace juiz::client {

struct BuildArguments {
  std::string path;
  bool rebuild = false;
};

absl::StatusOr<Exit> Build(const Session& session, const BuildArguments& arguments);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_COMMANDS_BUILD_H_
