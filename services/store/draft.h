#ifndef JUIZ_SERVICES_STORE_DRAFT_H_
#define JUIZ_SERVICES_STORE_DRAFT_H_

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/base/fd.h"
#include "services/problem/package.h"
#include "services/store/manifest.h"

namespace juiz {

struct Storage;

// A version on its way into a store, which must outlive it. Nobody else can see it until it is
// finished. If it is abandoned, the files that it committed serve the next attempt, until their
// room is needed.
class Draft {
 public:
  static absl::StatusOr<std::unique_ptr<Draft>> Begin(Storage& storage, const Manifest& manifest);
  ~Draft();

  // The manifest's files that the store lacked at the beginning, each once, by the order of paths.
  const std::vector<Blob>& missing() const { return missing_; }

  // Takes one of those. INVALID_ARGUMENT if the bytes are not the blob's.
  absl::Status Receive(const Blob& blob, ByteSource& bytes);

  // Adds a file that is not in the manifest. Thread-safe.
  absl::Status Add(const std::string& path, const Content& content);

  // Puts all that came so far on disk for good, and gives the whole package.
  absl::StatusOr<Package> Commit();

  // Makes what was committed the manifest's version. If the store has that version already, it
  // stays, unless `replace`. `summary` is for ProblemStore::List.
  absl::Status Finish(const std::string& summary, bool replace);

 private:
  Draft(Storage& storage, std::string version) : storage_(storage), version_(std::move(version)) {}

  std::filesystem::path StagingFolder() const;

  Storage& storage_;
  const std::string version_;
  int64_t number_ = 0;
  std::shared_ptr<const Fd> pin_;
  std::optional<BlobBatch> batch_;
  std::vector<Blob> missing_;
  int64_t uncommitted_bytes_ = 0;
  FileList files_;

  std::mutex mutex_;
  FileList added_;  // Since the last commit.
};

// The files, readable for as long as they live, since each holds `pin`.
Package ToPackage(const FileList& files, const BlobStore& blobs,
                  const std::shared_ptr<const Fd>& pin);

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_DRAFT_H_
