#include "services/store/draft.h"

#include "absl/container/flat_hash_set.h"
#include "absl/time/clock.h"
#include "services/base/status.h"
#include "services/base/units.h"
#include "services/store/storage.h"

namespace juiz {
namespace {

// The most that an interrupted import has to send again, apart from one file.
constexpr int64_t kCommitEveryBytes = 256 * kMiB;
// What a file is taken to cost beyond its bytes: the rest of its last block, and its row.
constexpr int64_t kFileOverheadBytes = 4 * kKiB;

absl::Status InsertFiles(Sql& sql, int64_t number, const FileList& files) {
  int64_t bytes = 0;
  absl::flat_hash_set<absl::string_view> counted;
  for (const auto& [path, file] : files) {
    bytes += kFileOverheadBytes + (counted.insert(file.blob.digest).second ? file.blob.size : 0);
    JUIZ_RETURN_IF_ERROR(
        sql.Run("INSERT INTO files VALUES (?, ?, ?, ?, ?)",
                {number, path, file.blob.digest, file.blob.size, int64_t{file.executable}}));
  }
  return sql.Run("UPDATE versions SET bytes = bytes + ? WHERE number = ?", {bytes, number});
}

}  // namespace

Package ToPackage(const FileList& files, const BlobStore& blobs,
                  const std::shared_ptr<const Fd>& pin) {
  Package package;
  for (const auto& [path, file] : files) {
    const auto& [digest, size] = file.blob;
    package.emplace_hint(package.end(), path,
                         PackageFile{.content = Content::AtPath(blobs.PathOf(digest), size, pin),
                                     .digest = digest,
                                     .executable = file.executable});
  }
  return package;
}

absl::StatusOr<std::unique_ptr<Draft>> Draft::Begin(Storage& storage, const Manifest& manifest) {
  std::unique_ptr<Draft> draft(new Draft(storage, manifest.Version()));
  draft->files_ = manifest.files();
  const auto insert = [&](Sql& sql) -> absl::Status {
    JUIZ_ASSIGN_OR_RETURN(
        draft->number_,
        sql.Integer("INSERT INTO versions (name, bytes, used_at) VALUES (?, 0, ?) RETURNING number",
                    {manifest.name(), absl::ToUnixSeconds(absl::Now())}));
    JUIZ_ASSIGN_OR_RETURN(Fd pin, storage.pins.Pin(draft->number_));
    draft->pin_ = std::make_shared<Fd>(std::move(pin));
    return InsertFiles(sql, draft->number_, manifest.files());
  };
  JUIZ_RETURN_IF_ERROR(storage.database.Write(insert));

  JUIZ_RETURN_IF_ERROR(MakeFolders(storage.blobs.folder()));
  JUIZ_RETURN_IF_ERROR(MakeFolders(draft->StagingFolder()));
  JUIZ_ASSIGN_OR_RETURN(TempDir staging, TempDir::Create(draft->StagingFolder()));
  draft->batch_.emplace(storage.blobs, std::move(staging));

  absl::flat_hash_set<absl::string_view> seen;
  for (const auto& [path, file] : manifest.files()) {
    if (seen.insert(file.blob.digest).second && !storage.blobs.Has(file.blob)) {
      draft->missing_.push_back(file.blob);
    }
  }
  return draft;
}

Draft::~Draft() {
  if (!batch_) return;
  batch_.reset();
  std::error_code left_to_the_collector;
  std::filesystem::remove(StagingFolder(), left_to_the_collector);
}

std::filesystem::path Draft::StagingFolder() const {
  return storage_.incoming / absl::StrCat(number_);
}

absl::Status Draft::Receive(const Blob& blob, ByteSource& bytes) {
  JUIZ_ASSIGN_OR_RETURN(const Blob received, batch_->Add(bytes, blob.digest));
  if (received.size != blob.size) return absl::InvalidArgumentError("it is not of its stated size");
  uncommitted_bytes_ += blob.size;
  if (uncommitted_bytes_ < kCommitEveryBytes) return absl::OkStatus();
  uncommitted_bytes_ = 0;
  return batch_->Commit();
}

absl::Status Draft::Add(const std::string& path, const Content& content) {
  ContentReader reader(content);
  JUIZ_ASSIGN_OR_RETURN(Blob blob, batch_->Add(reader));
  const std::lock_guard lock(mutex_);
  added_[path] = {.blob = std::move(blob)};
  return absl::OkStatus();
}

absl::StatusOr<Package> Draft::Commit() {
  if (!added_.empty()) {
    JUIZ_RETURN_IF_ERROR(
        storage_.database.Write([&](Sql& sql) { return InsertFiles(sql, number_, added_); }));
    files_.merge(added_);
  }
  JUIZ_RETURN_IF_ERROR(batch_->Commit());
  return ToPackage(files_, storage_.blobs, pin_);
}

absl::Status Draft::Finish(const std::string& summary, bool replace) {
  for (const auto& [path, file] : files_) {
    if (!storage_.blobs.Has(file.blob)) return absl::FailedPreconditionError(path + " never came");
  }
  return storage_.database.Write([&](Sql& sql) {
    if (replace) {
      JUIZ_RETURN_IF_ERROR(
          sql.Run("UPDATE versions SET digest = NULL WHERE digest = ?", {version_}));
    }
    return sql.Run(
        "UPDATE versions SET digest = ?1, summary = ?2 WHERE number = ?3 "
        "AND NOT EXISTS (SELECT 1 FROM versions WHERE digest = ?1)",
        {version_, summary, number_});
  });
}

}  // namespace juiz
