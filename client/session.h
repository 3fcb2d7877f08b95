#ifndef JUIZ_CLIENT_SESSION_H_
#define JUIZ_CLIENT_SESSION_H_

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "client/connection.h"
#include "client/exit.h"

namespace juiz::client {

// The flags that every command takes.
struct CommonArguments {
  Connection::Options server;
  // Those that name the server, as a shell would take them again: " --server ADDR".
  std::string server_flags;
  bool json = false;
};

// What a command works with. A command prints its results, and returns its exit status or an error.
struct Session : CommonArguments {
  Connection& connection;
};

// Runs `command` on the server that `common` names, or on a private one.
absl::StatusOr<Exit> WithSession(const CommonArguments& common,
                                 absl::FunctionRef<absl::StatusOr<Exit>(const Session&)> command);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_SESSION_H_
