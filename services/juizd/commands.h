// What `juizd` does. Of their errors, INVALID_ARGUMENT and NOT_FOUND are the operator's.

#ifndef JUIZ_SERVICES_JUIZD_COMMANDS_H_
#define JUIZ_SERVICES_JUIZD_COMMANDS_H_

#include "absl/status/status.h"
#include "services/juizd/flags.h"

namespace juiz {

// Until it is told to stop.
absl::Status Serve(const Flags& flags);

absl::Status ManageTokens(const Flags& flags);

// Copies the data folder's store to PostgreSQL.
absl::Status MigrateStore(const Flags& flags);

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUIZD_COMMANDS_H_
