// Transactions on one PostgreSQL connection, each of which checks the store's format.

#ifndef JUIZ_SERVICES_STORE_POSTGRES_TRANSACTION_H_
#define JUIZ_SERVICES_STORE_POSTGRES_TRANSACTION_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/store/database.h"
#include "services/store/postgres.h"
#include "services/store/postgres_connection.h"

namespace juiz {

// Brings the database up to this program's format. After an error, close the connection.
absl::Status MigratePostgres(PostgresConnection& connection, const PostgresOptions& options);

// Runs `work` as Database::Read or Database::Write does, and gives the news that it committed.
absl::StatusOr<std::vector<std::string>> RunTransaction(PostgresConnection& connection,
                                                        const PostgresOptions& options, bool writes,
                                                        Database::Work work);

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_POSTGRES_TRANSACTION_H_
