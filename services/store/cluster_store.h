#ifndef JUIZ_SERVICES_STORE_CLUSTER_STORE_H_
#define JUIZ_SERVICES_STORE_CLUSTER_STORE_H_

#include <cstdint>
#include <filesystem>
#include <memory>
#include <set>
#include <string>

#include "absl/synchronization/mutex.h"
#include "services/store/folder_store.h"
#include "services/store/problem_store.h"

namespace juiz {

// The store of many machines: all of it is in the database that they share. Each has a cache of the
// versions that it opens, which is a FolderStore with no ids, and may be deleted while no server
// runs. No machine can see what another has open, so a version counts as in use for an hour.
class ClusterStore final : public ProblemStore {
 public:
  // Touches no disk. `database` must outlive it. `spare_bytes` is the room for the cache, beyond
  // what is open, and also for spare versions in the database.
  ClusterStore(Database& database, const std::filesystem::path& cache_folder, int64_t spare_bytes);

  absl::StatusOr<std::unique_ptr<Draft>> Begin(const Manifest& manifest,
                                               const Cancellation& cancellation) override;
  // Downloads what the cache lacks or has damaged. DATA_LOSS if the download is damaged too.
  absl::StatusOr<Version> Open(const std::string& version,
                               const Cancellation& cancellation) override;
  absl::Status Scrub(const Manifest& manifest) override;
  absl::Status Collect() override;

 private:
  // Keeps this process's other threads from downloading the version until the result is destroyed.
  // It waits for as long as a download makes progress, and gives null if it is cancelled.
  std::shared_ptr<void> TakeTurn(int64_t number, const Cancellation& cancellation);
  absl::StatusOr<Version> OpenCached(int64_t number, const Manifest& listing,
                                     const Cancellation& cancellation);

  const int64_t spare_bytes_;
  const std::unique_ptr<Database> cache_index_;
  FolderStore cache_;

  absl::Mutex mutex_;
  std::set<int64_t> turns_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_CLUSTER_STORE_H_
