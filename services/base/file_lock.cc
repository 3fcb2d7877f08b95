#include "services/base/file_lock.h"

#include <sys/file.h>

#include "absl/time/clock.h"
#include "services/base/clock.h"
#include "services/base/status.h"

namespace juiz {

absl::Status LockWithin(const Fd& file, int how, absl::Duration timeout,
                        const Cancellation& cancellation) {
  const absl::Time deadline = SteadyNow() + timeout;
  while (flock(file.get(), how | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) return ErrnoError("cannot lock a file");
    if (cancellation.cancelled()) return absl::CancelledError("cancelled");
    if (SteadyNow() >= deadline)
      return absl::UnavailableError("another process holds its lock, and may be frozen");
    absl::SleepFor(absl::Milliseconds(2));
  }
  return absl::OkStatus();
}

}  // namespace juiz
