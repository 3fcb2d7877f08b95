#include "client/session.h"

#include "services/base/status.h"

namespace juiz::client {

absl::StatusOr<Exit> WithSession(const CommonArguments& common,
                                 absl::FunctionRef<absl::StatusOr<Exit>(const Session&)> command) {
  JUIZ_ASSIGN_OR_RETURN(const auto connection, Connection::Open(common.server));
  absl::StatusOr<Exit> result = command({common, *connection});
  if (!absl::IsUnavailable(result.status())) return result;
  if (connection->RefusedToStart()) return Exit::kWrongCall;
  return absl::UnavailableError(absl::StrCat(
      result.status().message(),
      connection->is_private()
          ? "\nTry again; `juiz doctor` checks this machine."
          : "\nCheck that juizd is up at that address, and that the address begins with https:// "
            "if it has TLS.\nWith no --server and no JUIZ_SERVER, juiz judges on this machine."));
}

}  // namespace juiz::client
