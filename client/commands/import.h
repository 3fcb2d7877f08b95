// `juiz import` and `juiz delete`.

#ifndef JUIZ_CLIENT_COMMANDS_IMPORT_H_
#define JUIZ_CLIENT_COMMANDS_IMPORT_H_

#include <string>

#include "client/session.h"

namespace juiz::client {

struct ImportArguments {
  std::string path;
  // Empty is the package's name.
  std::string id;
};

absl::StatusOr<Exit> Import(const Session& session, const ImportArguments& arguments);

struct DeleteArguments {
  std::string id;
};

absl::StatusOr<Exit> Delete(const Session& session, const DeleteArguments& arguments);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_COMMANDS_IMPORT_H_
