// Folders of built files on disk, by key.

#ifndef JUIZ_SERVICES_RUNNER_PROGRAM_BUILD_CACHE_H_
#define JUIZ_SERVICES_RUNNER_PROGRAM_BUILD_CACHE_H_

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "services/base/cancellation.h"
#include "services/runner/program/cache_entry.h"
#include "services/sandbox/command.h"

namespace juiz {

// What a build made.
struct Build {
  bool succeeded = false;
  std::string log;
  std::vector<CollectedFile> files;
  // It was stopped for its time or its memory.
  bool passed_limit = false;
};

// Any number of threads and processes may share one folder. An entry appears whole or not at all.
// One that is found damaged, as it may be after a power cut, is built again, even if it is pinned.
class BuildCache {
 public:
  struct Result {
    // Null if the build did not succeed.
    std::shared_ptr<const CacheEntry> entry;
    std::string log;
    // Whether another call did the building.
    bool reused = false;
  };

  // Past `max_bytes`, the entries that were used least recently go, unless they are pinned. The
  // folder is made when it is first needed. `patience` is how long a call waits for another's
  // build.
  BuildCache(std::filesystem::path folder, int64_t max_bytes,
             absl::Duration patience = absl::Seconds(20))
      : folder_(std::move(folder)), max_bytes_(max_bytes), patience_(patience) {}

  const std::filesystem::path& folder() const { return folder_; }

  // The entry for `key`, a digest, calling `build` if there is none and nobody else is building it.
  // A build that does not succeed is not kept, but those who were waiting for it get its log. If
  // it returns an error or takes too long, or its process dies, one of them builds instead.
  absl::StatusOr<Result> Get(const std::string& key, const Cancellation& cancellation,
                             absl::FunctionRef<absl::StatusOr<Build>()> build) const;
  // The entry for `key`, if it is there.
  std::optional<Result> Find(const std::string& key) const;
  // Removes it at once. Those who pin it find out when they check it.
  void Forget(const std::string& key) const;

 private:
  absl::StatusOr<Result> Store(const std::string& key, Build build) const;
  absl::Status MakeRoom(int64_t bytes) const;
  int64_t EvictDownTo(int64_t bytes) const;

  const std::filesystem::path folder_;
  const int64_t max_bytes_;
  const absl::Duration patience_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_RUNNER_PROGRAM_BUILD_CACHE_H_
