#include "services/store/pins.h"

#include <fcntl.h>
#include <unistd.h>

#include "services/base/status.h"

namespace juiz {

absl::StatusOr<Fd> Pins::Pin(int64_t version) const { return Lock(version, F_OFD_SETLKW, F_RDLCK); }

absl::StatusOr<Fd> Pins::Claim(int64_t version) const {
  return Lock(version, F_OFD_SETLK, F_WRLCK);
}

absl::StatusOr<Fd> Pins::Lock(int64_t version, int command, int16_t type) const {
  JUIZ_ASSIGN_OR_RETURN(Fd file, Open(file_, O_RDWR | O_CREAT));
  struct flock byte = {.l_type = type, .l_whence = SEEK_SET, .l_start = version, .l_len = 1};
  if (TEMP_FAILURE_RETRY(fcntl(file.get(), command, &byte)) == 0) return file;
  if (errno == EAGAIN) return Fd();
  return ErrnoError("cannot lock " + file_.native());
}

}  // namespace juiz
