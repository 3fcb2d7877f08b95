// `juiz new`.

#ifndef JUIZ_CLIENT_COMMANDS_NEW_H_
#define JUIZ_CLIENT_COMMANDS_NEW_H_

#include <string>

#include "client/session.h"

namespace juiz::client {

struct NewArguments {
  // The new folder, whose name is the id.
  std::string path;
  bool with_plugin = false;
};

// It needs no server.
absl::StatusOr<Exit> New(const CommonArguments& common, const NewArguments& arguments);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_COMMANDS_NEW_H_
