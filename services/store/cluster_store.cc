#include "services/store/cluster_store.h"

#include "services/base/status.h"
#include "services/store/chunks.h"
#include "services/store/sqlite.h"
#include "services/store/version_rows.h"

namespace juiz {
namespace {

constexpr absl::Duration kInUseFor = absl::Hours(1);

// Files gather in a draft of the cache's, where they are checked and can be run, and go on to the
// database from there. That draft is never finished: opening the version finds its files in place.
class ClusterDraft final : public Draft {
 public:
  ClusterDraft(Database& database, int64_t number, const Manifest& manifest,
               std::unique_ptr<Draft> local, const Cancellation& cancellation)
      : database_(database),
        number_(number),
        version_(manifest.Version()),
        listed_(manifest.files()),
        local_(std::move(local)),
        chunks_(database, number, cancellation) {}

  ~ClusterDraft() override {
    // If this fails, the draft ages as a dead machine's does.
    database_
        .Write([&](Sql& sql) {
          return sql.Run(
              "UPDATE versions SET used_at = 0 WHERE number = ?1 AND summary ISNULL "
              "AND used_at > 0",
              {number_});
        })
        .IgnoreError();
  }

  absl::Status Start() {
    JUIZ_ASSIGN_OR_RETURN(lacking_, chunks_.List(listed_));
    std::vector<Blob> stored = local_->missing();
    std::erase_if(stored, [&](const Blob& blob) { return lacking_.contains(blob.digest); });
    JUIZ_ASSIGN_OR_RETURN(const std::vector<Blob> damaged, chunks_.Download(stored, *local_));
    for (const Blob& blob : damaged) lacking_.insert(blob.digest);
    missing_ = local_->missing();
    std::erase_if(missing_, [&](const Blob& blob) { return !lacking_.contains(blob.digest); });
    return absl::OkStatus();
  }

  const std::vector<Blob>& missing() const override { return missing_; }

  absl::Status Receive(const Blob& blob, ByteSource& bytes) override {
    return local_->Receive(blob, bytes);
  }

  absl::Status Add(const std::string& path, const Content& content) override {
    return local_->Add(path, content);
  }

  absl::StatusOr<Package> Commit() override {
    JUIZ_ASSIGN_OR_RETURN(package_, local_->Commit());
    return package_;
  }

  absl::Status Finish(const std::string& summary, bool replace) override {
    FileList added;
    for (const auto& [path, file] : package_) {
      if (!listed_.contains(path)) added[path] = {{file.digest, file.content.size()}};
    }
    JUIZ_ASSIGN_OR_RETURN(auto also_lacking, chunks_.List(added));
    lacking_.merge(also_lacking);
    std::map<std::string, Content> contents;
    for (const auto& [path, file] : package_) {
      // What is being replaced may be damaged.
      if (replace || lacking_.contains(file.digest)) contents[file.digest] = file.content;
    }
    if (package_.size() < listed_.size()) return absl::FailedPreconditionError("nothing came");
    JUIZ_RETURN_IF_ERROR(chunks_.Upload(contents));
    return database_.Write(
        [&](Sql& sql) { return Publish(sql, number_, version_, summary, replace); });
  }

 private:
  Database& database_;
  const int64_t number_;
  const std::string version_;
  const FileList listed_;
  const std::unique_ptr<Draft> local_;
  Chunks chunks_;
  absl::flat_hash_set<std::string> lacking_;  // In the database.
  std::vector<Blob> missing_;                 // Both there and here.
  Package package_;
};

}  // namespace

ClusterStore::ClusterStore(Database& database, const std::filesystem::path& cache_folder,
                           int64_t spare_bytes)
    : ProblemStore(database),
      spare_bytes_(spare_bytes),
      cache_index_(OpenSqlite(cache_folder / "juiz.db")),
      cache_(*cache_index_, cache_folder, spare_bytes) {}

absl::StatusOr<std::unique_ptr<Draft>> ClusterStore::Begin(const Manifest& manifest,
                                                           const Cancellation& cancellation) {
  JUIZ_ASSIGN_OR_RETURN(std::unique_ptr<Draft> local, cache_.Begin(manifest, cancellation));
  JUIZ_ASSIGN_OR_RETURN(const int64_t number, database().WriteValue(InsertDraft, manifest.name()));
  auto draft =
      std::make_unique<ClusterDraft>(database(), number, manifest, std::move(local), cancellation);
  JUIZ_RETURN_IF_ERROR(draft->Start());
  return draft;
}

absl::StatusOr<ProblemStore::Version> ClusterStore::Open(const std::string& version,
                                                         const Cancellation& cancellation) {
  JUIZ_ASSIGN_OR_RETURN(const Edition edition, Resolve("@" + version));
  JUIZ_ASSIGN_OR_RETURN(const auto listing, ReadListing(database(), edition.number));
  // It has just been replaced.
  if (!listing) return Open(version, cancellation);
  const std::shared_ptr<void> turn = TakeTurn(edition.number, cancellation);
  if (turn == nullptr) return absl::CancelledError();
  JUIZ_ASSIGN_OR_RETURN(Version cached, OpenCached(edition.number, *listing, cancellation));
  cached.number = edition.number;
  return cached;
}

// The cache knows a version by all of its files, those that the import made too, so it never takes
// one edition for another.
absl::StatusOr<ProblemStore::Version> ClusterStore::OpenCached(int64_t number,
                                                               const Manifest& listing,
                                                               const Cancellation& cancellation) {
  const std::string key = listing.Version();
  absl::StatusOr<Version> cached = cache_.Open(key, cancellation);
  if (cached.ok() ? cached->CheckFiles().ok() : !absl::IsNotFound(cached.status())) return cached;

  JUIZ_RETURN_IF_ERROR(cache_.Scrub(listing));
  JUIZ_ASSIGN_OR_RETURN(const std::unique_ptr<Draft> draft, cache_.Begin(listing, cancellation));
  // Not before: the draft keeps the files that it shares with older versions.
  JUIZ_RETURN_IF_ERROR(cache_.Collect());
  JUIZ_ASSIGN_OR_RETURN(
      const std::vector<Blob> damaged,
      Chunks(database(), number, cancellation).Download(draft->missing(), *draft));
  JUIZ_RETURN_IF_ERROR(draft->Commit().status());
  if (!damaged.empty()) {
    return absl::DataLossError(absl::StrCat("the database's copy of the file ", damaged[0].digest,
                                            " is damaged; import the problem again"));
  }
  JUIZ_RETURN_IF_ERROR(draft->Finish("", /*replace=*/false));
  cached = cache_.Open(key, cancellation);
  if (cached.ok()) cached->downloaded = !draft->missing().empty();
  return cached;
}

std::shared_ptr<void> ClusterStore::TakeTurn(int64_t number, const Cancellation& cancellation) {
  const auto is_free = [&] { return !turns_.contains(number); };
  const absl::MutexLock lock(&mutex_);
  while (!mutex_.AwaitWithTimeout(absl::Condition(&is_free), absl::Milliseconds(100))) {
    if (cancellation.cancelled()) return nullptr;
  }
  turns_.insert(number);
  return {this, [number](ClusterStore* self) {
            const absl::MutexLock release(&self->mutex_);
            self->turns_.erase(number);
          }};
}

absl::Status ClusterStore::Scrub(const Manifest& manifest) {
  JUIZ_ASSIGN_OR_RETURN(const auto listing, FindListing(manifest.Version()));
  return cache_.Scrub(listing ? *listing : manifest);
}

absl::Status ClusterStore::Collect() {
  JUIZ_RETURN_IF_ERROR(cache_.Collect());
  return DropSpares(database(), spare_bytes_, [&](int64_t number) -> absl::StatusOr<bool> {
    JUIZ_ASSIGN_OR_RETURN(const bool withdrawn, Withdraw(database(), number, kInUseFor));
    if (withdrawn) JUIZ_RETURN_IF_ERROR(Chunks(database(), number, Cancellation()).Remove());
    return withdrawn;
  });
}

}  // namespace juiz
