#ifndef JUIZ_SERVICES_STORE_LOCK_WAIT_H_
#define JUIZ_SERVICES_STORE_LOCK_WAIT_H_

#include <filesystem>
#include <mutex>
#include <utility>

#include "absl/time/time.h"

namespace juiz {

// A lock whose holder has done nothing for this long is taken to be stuck.
inline constexpr absl::Duration kLockIsStuckAfter = absl::Seconds(5);

// A LockWait decides how long to go on trying for a lock that another process holds. All who want
// the lock share one, so that once it is stuck each of them tries only once. Thread-safe.
class LockWait {
 public:
  // A change to `file` shows that the lock's holders are at work, and earns them more time.
  explicit LockWait(std::filesystem::path file) : file_(std::move(file)) {}

  // Call it after each try that fails, with the number of the caller's earlier tries. It sleeps for
  // a moment, or gives false if it is time to give up.
  bool Pause(int tries);

  // Call it once the lock has been taken.
  void Reset();

 private:
  const std::filesystem::path file_;

  std::mutex mutex_;
  std::filesystem::file_time_type modified_;
  absl::Time unchanged_since_;
  absl::Time last_try_ = absl::InfinitePast();
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_LOCK_WAIT_H_
