#include "services/store/migrations.h"

#include <iterator>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace juiz {
namespace {

// One that has been released never changes: add the next.
constexpr const char* kMigrations[] = {
    // 1: problems.
    R"sql(
      CREATE TABLE versions (
        number {serial},  -- What a pin names, so it is never used again.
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
      ) {clustered};
      CREATE INDEX files_by_digest ON files (digest, version);
      CREATE TABLE problems (
        id BLOB PRIMARY KEY,
        version_digest BLOB NOT NULL
      ) {clustered};
    )sql",
    // 2: the bytes of a cluster's files.
    R"sql(
      CREATE TABLE chunks (
        digest BLOB NOT NULL,
        place INTEGER NOT NULL,
        bytes BLOB NOT NULL,
        PRIMARY KEY (digest, place)
      );
    )sql",
};

}  // namespace

int64_t LatestFormat() { return std::ssize(kMigrations); }

absl::Status CheckFormat(int64_t format, absl::string_view remedy) {
  if (format >= 0 && format <= LatestFormat()) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat("a newer Juiz wrote it, in format ", format,
                                                    ", and this one knows up to ", LatestFormat(),
                                                    "; upgrade, or ", remedy));
}

std::string MigrationsAfter(int64_t format) {
  return absl::StrJoin(std::begin(kMigrations) + format, std::end(kMigrations), "");
}

}  // namespace juiz
