// The store's format: the number of migrations that a database has had.

#ifndef JUIZ_SERVICES_STORE_MIGRATIONS_H_
#define JUIZ_SERVICES_STORE_MIGRATIONS_H_

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace juiz {

int64_t LatestFormat();

// FAILED_PRECONDITION for one that this program does not know. `remedy` is what else to do than
// upgrade.
absl::Status CheckFormat(int64_t format, absl::string_view remedy);

// The script that brings a known format up to the latest, in the SQL of database.h.
std::string MigrationsAfter(int64_t format);

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_MIGRATIONS_H_
