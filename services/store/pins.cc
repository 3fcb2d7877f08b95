#include "services/store/pins.h"

#include <fcntl.h>
#include <unistd.h>

#include "absl/time/clock.h"
#include "services/base/clock.h"
#include "services/base/status.h"
#include "services/store/lock_wait.h"

namespace juiz {

absl::StatusOr<Fd> Pins::Pin(int64_t version) const {
  const absl::Time deadline = SteadyNow() + kLockIsStuckAfter;
  do {
    JUIZ_ASSIGN_OR_RETURN(Fd pin, Lock(version, F_RDLCK));
    if (pin.valid()) {
      stuck_.compare_exchange_strong(version, 0);
      return pin;
    }
    absl::SleepFor(absl::Milliseconds(1));
  } while (stuck_ != version && SteadyNow() < deadline);
  stuck_ = version;
  return absl::UnavailableError(
      absl::StrCat("another process keeps ", file_.native(), " locked; resume or end it"));
}

absl::StatusOr<Fd> Pins::Claim(int64_t version) const { return Lock(version, F_WRLCK); }

absl::StatusOr<Fd> Pins::Lock(int64_t version, int16_t type) const {
  JUIZ_ASSIGN_OR_RETURN(Fd file, Open(file_, O_RDWR | O_CREAT));
  struct flock byte = {.l_type = type, .l_whence = SEEK_SET, .l_start = version, .l_len = 1};
  if (TEMP_FAILURE_RETRY(fcntl(file.get(), F_OFD_SETLK, &byte)) == 0) return file;
  if (errno == EAGAIN) return Fd();
  return ErrnoError("cannot lock " + file_.native());
}

}  // namespace juiz
