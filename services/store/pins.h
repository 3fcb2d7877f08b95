#ifndef JUIZ_SERVICES_STORE_PINS_H_
#define JUIZ_SERVICES_STORE_PINS_H_

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <utility>

#include "absl/status/statusor.h"
#include "services/base/fd.h"

namespace juiz {

// Tells the processes that share a store which versions are in use. A pin is a lock on one byte of
// a file, held by a descriptor, so the kernel takes it away from a process that dies.
class Pins {
 public:
  explicit Pins(std::filesystem::path file) : file_(std::move(file)) {}

  // Any number may pin a version at once. It waits for a claim to end, after which the version may
  // be gone. UNAVAILABLE if the claim is stuck.
  absl::StatusOr<Fd> Pin(int64_t version) const;

  // Keeps pins out. It never waits: the descriptor is not valid if the version is pinned or
  // claimed.
  absl::StatusOr<Fd> Claim(int64_t version) const;

 private:
  absl::StatusOr<Fd> Lock(int64_t version, int16_t type) const;

  std::filesystem::path file_;
  // The last version that was waited for in vain. Nobody waits for it again.
  mutable std::atomic<int64_t> stuck_ = 0;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_PINS_H_
