// The store's format. Its version is the number of migrations that a database has had.

#ifndef JUIZ_SERVICES_STORE_MIGRATIONS_H_
#define JUIZ_SERVICES_STORE_MIGRATIONS_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "services/store/database.h"

namespace juiz {

// FAILED_PRECONDITION if the database has had some that this program does not know.
absl::StatusOr<int64_t> CountPendingMigrations(Sql& sql);

// Needs a transaction that writes.
absl::Status Migrate(Sql& sql);

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_MIGRATIONS_H_
