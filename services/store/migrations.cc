#include "services/store/migrations.h"

#include <iterator>

#include "services/base/status.h"

namespace juiz {
namespace {

// One that has been released never changes: add the next.
constexpr const char* kMigrations[] = {
    // 1: problems.
    R"sql(
      CREATE TABLE versions (
        number INTEGER PRIMARY KEY AUTOINCREMENT,  -- What a pin names, so it is never used again.
        digest BLOB UNIQUE,  -- NULL in a draft, and once its files may be going.
        name BLOB NOT NULL,
        summary BLOB,
        bytes INTEGER NOT NULL,
        used_at INTEGER NOT NULL
      );
      CREATE TABLE files (
        version INTEGER NOT NULL,
        path BLOB NOT NULL,
        digest BLOB NOT NULL,
        size INTEGER NOT NULL,
        executable INTEGER NOT NULL,
        PRIMARY KEY (version, path)
      ) WITHOUT ROWID;
      CREATE INDEX files_by_digest ON files (digest, version);
      CREATE TABLE problems (
        id BLOB PRIMARY KEY,
        version_digest BLOB NOT NULL
      ) WITHOUT ROWID;
    )sql",
};
constexpr int64_t kFormat = std::ssize(kMigrations);

}  // namespace

absl::StatusOr<int64_t> CountPendingMigrations(Sql& sql) {
  JUIZ_ASSIGN_OR_RETURN(const int64_t format, sql.Integer("PRAGMA user_version"));
  if (format >= 0 && format <= kFormat) return kFormat - format;
  return absl::FailedPreconditionError(
      absl::StrCat("a newer Juiz wrote it, in format ", format, ", and this one knows up to ",
                   kFormat, "; upgrade, or choose another folder with --data"));
}

absl::Status Migrate(Sql& sql) {
  JUIZ_ASSIGN_OR_RETURN(const int64_t pending, CountPendingMigrations(sql));
  for (int64_t done = kFormat - pending; done < kFormat; ++done) {
    JUIZ_RETURN_IF_ERROR(
        sql.RunScript(absl::StrCat(kMigrations[done], "PRAGMA user_version = ", done + 1)));
  }
  return absl::OkStatus();
}

}  // namespace juiz
