#include "services/store/lock_wait.h"

#include "absl/time/clock.h"
#include "services/base/clock.h"

namespace juiz {

bool LockWait::Pause(int tries) {
  constexpr absl::Duration kPause = absl::Milliseconds(1);
  constexpr absl::Duration kLongestWait = absl::Seconds(15);
  // After so long without a try, the lock may well have changed hands.
  constexpr absl::Duration kForgetAfter = absl::Seconds(2);

  std::error_code missing_counts_as_unchanged;
  const auto modified = std::filesystem::last_write_time(file_, missing_counts_as_unchanged);
  {
    const std::lock_guard lock(mutex_);
    const absl::Time now = SteadyNow();
    if (modified != modified_ || now - last_try_ > kForgetAfter) unchanged_since_ = now;
    modified_ = modified;
    last_try_ = now;
    if (now - unchanged_since_ > kLockIsStuckAfter || tries * kPause > kLongestWait) return false;
  }
  absl::SleepFor(kPause);
  return true;
}

void LockWait::Reset() {
  const std::lock_guard lock(mutex_);
  last_try_ = absl::InfinitePast();
}

}  // namespace juiz
