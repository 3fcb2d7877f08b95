#ifndef JUIZ_SERVICES_STORE_POSTGRES_H_
#define JUIZ_SERVICES_STORE_POSTGRES_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "services/store/database.h"

namespace juiz {

// `url` is libpq's, postgresql://..., or else INVALID_ARGUMENT. No message shows its password. It
// connects when it is used, and again after a loss, with at most nine connections. A server that
// has stopped answering gives UNAVAILABLE within ten seconds. A transaction that is left idle for
// five is undone by the server. A server that is up, but has never let this program in, gives
// FAILED_PRECONDITION.
absl::StatusOr<std::unique_ptr<Database>> OpenPostgres(const std::string& url);

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_POSTGRES_H_
