#ifndef JUIZ_SERVICES_STORE_POSTGRES_H_
#define JUIZ_SERVICES_STORE_POSTGRES_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "services/store/database.h"

namespace juiz {

struct PostgresOptions {
  // How long a call waits for a free connection, if this program has never had one.
  absl::Duration first_patience = absl::Seconds(30);
  // While a store is being copied into a database, its format is stored as a negative number, which
  // every release refuses. This accepts such a database, and refuses one with older or foreign
  // tables.
  bool receives_copy = false;
};

// `url` is libpq's, postgresql://..., or else INVALID_ARGUMENT. No message shows its password. It
// connects when it is used, and again after a loss, with at most nine connections, and with as few
// as one that it shares with other programs. The URL may name a pooler, in session or transaction
// mode. Listeners then hear only this program's news, as they do while connections are short.
//
// A server that has stopped answering, a lock that stays held and a lack of free connections each
// give UNAVAILABLE after ten seconds at most. A transaction that is left idle for five is undone by
// the server. A server that is up and has room, but has never let this program in, gives
// FAILED_PRECONDITION.
absl::StatusOr<std::unique_ptr<Database>> OpenPostgres(const std::string& url,
                                                       const PostgresOptions& options = {});

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_POSTGRES_H_
