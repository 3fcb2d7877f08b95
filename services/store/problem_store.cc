#include "services/store/problem_store.h"

#include <algorithm>

#include "absl/time/clock.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/store/collector.h"
#include "services/store/storage.h"

namespace juiz {
namespace {

// Noting each use would make every command wait for a sync.
constexpr int64_t kUseNotedEverySeconds = 600;

absl::Status NoSuchId(const std::string& id) {
  return absl::NotFoundError(absl::StrCat("there is no imported problem ", Quoted(id)));
}

absl::Status NoSuchVersion(const std::string& version) {
  return absl::NotFoundError(absl::StrCat("there is no version ", Quoted(version, 64),
                                          "; one with no id is kept only while there is room"));
}

}  // namespace

ProblemStore::ProblemStore(Database& database, const std::filesystem::path& folder,
                           int64_t spare_bytes)
    : storage_(std::make_unique<Storage>(database, folder)), spare_bytes_(spare_bytes) {}

ProblemStore::~ProblemStore() = default;

absl::StatusOr<std::unique_ptr<Draft>> ProblemStore::Begin(const Manifest& manifest) {
  return Draft::Begin(*storage_, manifest);
}

absl::StatusOr<ProblemStore::Version> ProblemStore::Open(const std::string& version) {
  int64_t number = 0;
  int64_t used_at = 0;
  std::string name;
  JUIZ_RETURN_IF_ERROR(storage_->database.Read([&](Sql& sql) {
    return sql.Run("SELECT number, used_at, name FROM versions WHERE digest = ?", {version},
                   [&](const Row& row) {
                     number = row.Integer(0);
                     used_at = row.Integer(1);
                     name = row.Bytes(2);
                   });
  }));
  if (number == 0) return NoSuchVersion(version);

  JUIZ_ASSIGN_OR_RETURN(Fd pin, storage_->pins.Pin(number));
  bool withdrawn = true;
  FileList files;
  const auto read_files = [&](Sql& sql) {
    JUIZ_RETURN_IF_ERROR(sql.Run("SELECT 1 FROM versions WHERE number = ? AND digest = ?",
                                 {number, version}, [&](const Row&) { withdrawn = false; }));
    return sql.Run("SELECT path, digest, size, executable FROM files WHERE version = ?", {number},
                   [&](const Row& row) {
                     files[row.Bytes(0)] = {{row.Bytes(1), row.Integer(2)}, row.Integer(3) != 0};
                   });
  };
  JUIZ_RETURN_IF_ERROR(storage_->database.Read(read_files));
  // It was collected or replaced before the pin took hold.
  if (withdrawn) return Open(version);

  if (const int64_t now = absl::ToUnixSeconds(absl::Now()); now > used_at + kUseNotedEverySeconds) {
    const auto note = [&](Sql& sql) {
      return sql.Run("UPDATE versions SET used_at = ? WHERE number = ?", {now, number});
    };
    // A full disk is no reason not to judge.
    storage_->database.Write(note).IgnoreError();
  }
  return Version{name, ToPackage(files, storage_->blobs, std::make_shared<Fd>(std::move(pin)))};
}

bool ProblemStore::IsWhole(const Version& version) const {
  return std::ranges::all_of(version.package, [&](const auto& entry) {
    return storage_->blobs.Has({entry.second.digest, entry.second.content.size()});
  });
}

absl::StatusOr<std::vector<ProblemStore::Listed>> ProblemStore::List() {
  std::vector<Listed> listed;
  JUIZ_RETURN_IF_ERROR(storage_->database.Read([&](Sql& sql) {
    return sql.Run(
        "SELECT id, digest, summary FROM problems JOIN versions ON digest = version_digest "
        "ORDER BY id",
        {}, [&](const Row& row) { listed.push_back({row.Bytes(0), row.Bytes(1), row.Bytes(2)}); });
  }));
  return listed;
}

absl::StatusOr<std::string> ProblemStore::VersionOf(const std::string& id) {
  absl::StatusOr<std::string> version = NoSuchId(id);
  JUIZ_RETURN_IF_ERROR(storage_->database.Read([&](Sql& sql) {
    return sql.Run("SELECT version_digest FROM problems WHERE id = ?", {id},
                   [&](const Row& row) { version = row.Bytes(0); });
  }));
  return version;
}

absl::Status ProblemStore::Point(const std::string& id, const std::string& version) {
  absl::Status found = NoSuchVersion(version);
  JUIZ_RETURN_IF_ERROR(storage_->database.Write([&](Sql& sql) {
    return sql.Run(
        "INSERT INTO problems SELECT ?, digest FROM versions WHERE digest = ? "
        "ON CONFLICT (id) DO UPDATE SET version_digest = excluded.version_digest RETURNING 1",
        {id, version}, [&](const Row&) { found = absl::OkStatus(); });
  }));
  return found;
}

absl::Status ProblemStore::Delete(const std::string& id) {
  absl::Status found = NoSuchId(id);
  JUIZ_RETURN_IF_ERROR(storage_->database.Write([&](Sql& sql) {
    return sql.Run("DELETE FROM problems WHERE id = ? RETURNING 1", {id},
                   [&](const Row&) { found = absl::OkStatus(); });
  }));
  return found;
}

absl::Status ProblemStore::Collect() { return CollectVersions(*storage_, spare_bytes_); }

}  // namespace juiz
