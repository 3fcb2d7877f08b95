#include "services/store/collector.h"

#include <vector>

#include "absl/strings/numbers.h"
#include "services/base/status.h"

namespace juiz {
namespace {

namespace fs = std::filesystem;

absl::Status ClearAbandonedUploads(Storage& storage) {
  std::error_code error;
  for (fs::directory_iterator entry(storage.incoming, error), end; entry != end;
       entry.increment(error)) {
    int64_t number = 0;
    if (!absl::SimpleAtoi(entry->path().filename().native(), &number)) continue;
    JUIZ_ASSIGN_OR_RETURN(const Fd claim, storage.pins.Claim(number));
    if (claim.valid()) fs::remove_all(entry->path(), error);
  }
  return absl::OkStatus();
}

absl::Status RemoveFiles(Sql& sql, const BlobStore& blobs, int64_t number) {
  absl::Status removed;
  JUIZ_RETURN_IF_ERROR(
      sql.Run("SELECT DISTINCT digest FROM files AS own WHERE version = ?1 "
              "AND NOT EXISTS (SELECT 1 FROM files WHERE digest = own.digest AND version < ?1) "
              "AND NOT EXISTS (SELECT 1 FROM files WHERE digest = own.digest AND version > ?1)",
              {number}, [&](const Row& row) { removed.Update(blobs.Remove(row.Bytes(0))); }));
  JUIZ_RETURN_IF_ERROR(removed);
  JUIZ_RETURN_IF_ERROR(sql.Run("DELETE FROM files WHERE version = ?", {number}));
  return sql.Run("DELETE FROM versions WHERE number = ?", {number});
}

// False if the version is in use, or has just been given an id.
absl::StatusOr<bool> Drop(Storage& storage, int64_t number) {
  JUIZ_ASSIGN_OR_RETURN(const Fd claim, storage.pins.Claim(number));
  if (!claim.valid()) return false;
  bool withdrawn = false;
  JUIZ_RETURN_IF_ERROR(storage.database.Write([&](Sql& sql) {
    return sql.Run(
        "UPDATE versions SET digest = NULL WHERE number = ? "
        "AND NOT EXISTS (SELECT 1 FROM problems WHERE version_digest = digest) RETURNING 1",
        {number}, [&](const Row&) { withdrawn = true; });
  }));
  if (!withdrawn) return false;
  JUIZ_RETURN_IF_ERROR(
      storage.database.Write([&](Sql& sql) { return RemoveFiles(sql, storage.blobs, number); }));
  return true;
}

}  // namespace

absl::Status CollectVersions(Storage& storage, int64_t spare_bytes) {
  struct Spare {
    int64_t number;
    int64_t bytes;
  };
  std::vector<Spare> spares;
  int64_t excess = -spare_bytes;
  JUIZ_RETURN_IF_ERROR(storage.database.Read([&](Sql& sql) {
    return sql.Run(
        "SELECT number, bytes FROM versions "
        "WHERE digest IS NULL OR digest NOT IN (SELECT version_digest FROM problems) "
        "ORDER BY digest IS NOT NULL, used_at, number",
        {}, [&](const Row& row) {
          spares.push_back({row.Integer(0), row.Integer(1)});
          excess += spares.back().bytes;
        });
  }));
  JUIZ_RETURN_IF_ERROR(ClearAbandonedUploads(storage));
  for (const Spare& spare : spares) {
    if (excess <= 0) break;
    JUIZ_ASSIGN_OR_RETURN(const bool dropped, Drop(storage, spare.number));
    if (dropped) excess -= spare.bytes;
  }
  return absl::OkStatus();
}

}  // namespace juiz
