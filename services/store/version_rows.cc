#include "services/store/version_rows.h"

#include <vector>

#include "absl/container/flat_hash_set.h"
#include "services/base/status.h"
#include "services/base/units.h"

namespace juiz {
namespace {

// What a file is taken to cost beyond its bytes: the rest of its last block, and its row.
constexpr int64_t kFileOverheadBytes = 4 * kKiB;

// A condition on a row of versions. A pending submission may name its problem as "@" and a version.
constexpr char kIsSpare[] =
    "(digest IS NULL OR (digest NOT IN (SELECT version_digest FROM problems) AND digest NOT IN "
    "(SELECT DISTINCT substr(problem, 2) FROM submissions "
    "WHERE state = 1 AND length(problem) = 65)))";

}  // namespace

absl::StatusOr<int64_t> InsertDraft(Sql& sql, const std::string& name) {
  return sql.Integer(
      "INSERT INTO versions (name, bytes, used_at) VALUES (?1, 0, {now}) RETURNING number", {name});
}

absl::Status InsertFiles(Sql& sql, int64_t number, const FileList& files) {
  JUIZ_RETURN_IF_ERROR(sql.Exclude(kVersionsLock));
  JUIZ_RETURN_IF_ERROR(NoteUse(sql, number));
  int64_t bytes = 0;
  absl::flat_hash_set<absl::string_view> counted;
  for (const auto& [path, file] : files) {
    bytes += kFileOverheadBytes + (counted.insert(file.blob.digest).second ? file.blob.size : 0);
    JUIZ_RETURN_IF_ERROR(
        sql.Send("INSERT INTO files VALUES (?1, ?2, ?3, ?4, ?5)",
                 {number, path, file.blob.digest, file.blob.size, int64_t{file.executable}}));
  }
  return sql.Run("UPDATE versions SET bytes = bytes + ?1 WHERE number = ?2", {bytes, number});
}

absl::Status Publish(Sql& sql, int64_t number, const std::string& version,
                     const std::string& summary, bool replace) {
  JUIZ_RETURN_IF_ERROR(sql.Exclude(kVersionsLock));
  JUIZ_RETURN_IF_ERROR(NoteUse(sql, number));
  if (replace) {
    JUIZ_RETURN_IF_ERROR(sql.Run("UPDATE versions SET digest = NULL WHERE digest = ?1", {version}));
  }
  return sql.Run(
      "UPDATE versions SET digest = ?1, summary = ?2 WHERE number = ?3 "
      "AND NOT EXISTS (SELECT 1 FROM versions WHERE digest = ?1)",
      {version, summary, number});
}

absl::Status NoteUse(Sql& sql, int64_t number) {
  JUIZ_ASSIGN_OR_RETURN(const bool noted,
                        sql.Integer("UPDATE versions SET used_at = {now} "
                                    "WHERE number = ?1 AND used_at >= 0 RETURNING 1",
                                    {number}));
  if (noted) return absl::OkStatus();
  return absl::NotFoundError("the package was removed to make room; import it again");
}

absl::StatusOr<std::optional<Manifest>> ReadListing(Database& database, int64_t number) {
  std::optional<std::string> name;
  FileList files;
  const auto read = [&](Sql& sql) {
    JUIZ_RETURN_IF_ERROR(sql.Run("SELECT name FROM versions WHERE number = ?1 AND digest NOTNULL",
                                 {number}, [&](const Row& row) { name = row.Bytes(0); }));
    return sql.Run("SELECT path, digest, size, executable FROM files WHERE version = ?1", {number},
                   [&](const Row& row) {
                     files[row.Bytes(0)] = {{row.Bytes(1), row.Integer(2)}, row.Integer(3) != 0};
                   });
  };
  JUIZ_RETURN_IF_ERROR(database.Read(read));
  if (!name) return std::nullopt;
  for (const auto& [path, file] : files) {
    // It is about to be a file's name.
    if (!IsDigest(file.blob.digest))
      return absl::DataLossError("a list of files is damaged; restore the store from a backup");
  }
  return Manifest(*std::move(name), std::move(files));
}

absl::StatusOr<bool> Withdraw(Database& database, int64_t number, absl::Duration grace) {
  return database.WriteValue([&](Sql& sql) -> absl::StatusOr<bool> {
    JUIZ_RETURN_IF_ERROR(sql.Exclude(kVersionsLock));
    return sql.Integer(
        absl::StrCat("UPDATE versions SET digest = NULL, used_at = -1 WHERE number = ?1 "
                     "AND (?2 = 0 OR used_at < {now} - ?2) AND ",
                     kIsSpare, " RETURNING 1"),
        {number, absl::ToInt64Milliseconds(grace)});
  });
}

absl::Status DropSpares(Database& database, int64_t spare_bytes,
                        absl::FunctionRef<absl::StatusOr<bool>(int64_t number)> drop) {
  struct Spare {
    int64_t number;
    int64_t bytes;
  };
  std::vector<Spare> spares;
  int64_t excess = -spare_bytes;
  JUIZ_RETURN_IF_ERROR(database.Read([&](Sql& sql) {
    return sql.Run(absl::StrCat("SELECT number, bytes FROM versions WHERE ", kIsSpare,
                                " ORDER BY digest IS NOT NULL, used_at, number"),
                   {}, [&](const Row& row) {
                     spares.push_back({row.Integer(0), row.Integer(1)});
                     excess += spares.back().bytes;
                   });
  }));
  for (const Spare& spare : spares) {
    if (excess <= 0) break;
    JUIZ_ASSIGN_OR_RETURN(const bool dropped, drop(spare.number));
    if (dropped) excess -= spare.bytes;
  }
  return absl::OkStatus();
}

}  // namespace juiz
