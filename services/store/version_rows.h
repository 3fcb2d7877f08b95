// The rows that list versions and their files, wherever the files' bytes are. A version's row
// begins as a draft's, with no digest; gains one when it is published; and loses it when it is
// replaced, or withdrawn so that its files can go.

#ifndef JUIZ_SERVICES_STORE_VERSION_ROWS_H_
#define JUIZ_SERVICES_STORE_VERSION_ROWS_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "services/store/database.h"
#include "services/store/manifest.h"

namespace juiz {

// Excluded by whatever begins to refer to a version or a file, and whatever removes one because
// nothing does.
inline constexpr char kVersionsLock[] = "versions";

// Noting each use would make every command wait for a sync.
inline constexpr absl::Duration kUseNotedEvery = absl::Minutes(10);

// Gives the draft's number.
absl::StatusOr<int64_t> InsertDraft(Sql& sql, const std::string& name);
absl::Status InsertFiles(Sql& sql, int64_t number, const FileList& files);
absl::Status Publish(Sql& sql, int64_t number, const std::string& version,
                     const std::string& summary, bool replace);

// NOT_FOUND once it has been withdrawn. Otherwise it is not, until the transaction ends.
absl::Status NoteUse(Sql& sql, int64_t number);

// Nothing unless it is published.
absl::StatusOr<std::optional<Manifest>> ReadListing(Database& database, int64_t number);

// False unless it is spare, and with a `grace` that is not zero, unused for as long.
absl::StatusOr<bool> Withdraw(Database& database, int64_t number, absl::Duration grace);

// Offers spare versions to `drop`, which says whether it dropped one, until the rest fit their
// room.
absl::Status DropSpares(Database& database, int64_t spare_bytes,
                        absl::FunctionRef<absl::StatusOr<bool>(int64_t number)> drop);

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_VERSION_ROWS_H_
