#include "services/runner/program/named_pipe.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>

#include "services/base/status.h"

namespace juiz {

absl::StatusOr<NamedPipe> NamedPipe::Create(const std::filesystem::path& path) {
  // A program may run as another user. The folder keeps everybody else out.
  if (mkfifo(path.c_str(), 0600) != 0 || chmod(path.c_str(), 0666) != 0)
    return ErrnoError("cannot make a named pipe");
  std::error_code error;
  return NamedPipe(std::filesystem::canonical(path, error));
}

void NamedPipe::ServeSurvivor() {
  const auto open_as = [this](int mode) {
    return Fd(open(path_.c_str(), mode | O_NONBLOCK | O_CLOEXEC));
  };
  if (!read_end_.valid()) read_end_ = open_as(O_RDONLY);
  // A writer that comes and goes wakes a reader that waits to open the pipe.
  if (!open_as(O_WRONLY).valid()) return;
  // From then on, the pipe shows a hang-up unless the survivor has it open for writing.
  std::array<char, 64 << 10> dropped;
  constexpr int kMostReads = 256;
  pollfd state{.fd = read_end_.get(), .events = POLLIN};
  for (int i = 0; i < kMostReads && poll(&state, 1, i > 0) == 1 && state.revents == POLLIN; ++i) {
    if (read(state.fd, dropped.data(), dropped.size()) <= 0) break;
  }
}

}  // namespace juiz
