#include "services/base/fd.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "services/base/status.h"

namespace juiz {

void Fd::Close() {
  if (valid()) close(Release());
}

absl::StatusOr<Fd> Open(const std::filesystem::path& path, int flags, int mode) {
  Fd fd(open(path.c_str(), flags | O_CLOEXEC, mode));
  if (!fd.valid()) return ErrnoError(path.native());
  return fd;
}

absl::StatusOr<Pipe> MakePipe() {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return ErrnoError("cannot make a pipe");
  return Pipe{Fd(ends[0]), Fd(ends[1])};
}

absl::StatusOr<std::pair<Fd, Fd>> MakeSocketPair(int type) {
  int ends[2];
  if (socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends) != 0) {
    return ErrnoError("cannot make a socket pair");
  }
  return std::pair(Fd(ends[0]), Fd(ends[1]));
}

absl::StatusOr<Fd> MakeMemoryFile() {
  Fd fd(memfd_create("juiz", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  if (!fd.valid()) return ErrnoError("cannot make a file in memory");
  return fd;
}

absl::Status Seal(const Fd& memory_file) {
  constexpr int kSeals = F_SEAL_SEAL | F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_WRITE;
  if (fcntl(memory_file.get(), F_ADD_SEALS, kSeals) != 0 ||
      lseek(memory_file.get(), 0, SEEK_SET) != 0) {
    return ErrnoError("cannot seal a file in memory");
  }
  return absl::OkStatus();
}

absl::StatusOr<Fd> MakeSealedFile(absl::string_view bytes) {
  JUIZ_ASSIGN_OR_RETURN(Fd fd, MakeMemoryFile());
  JUIZ_RETURN_IF_ERROR(WriteAll(fd.get(), bytes));
  JUIZ_RETURN_IF_ERROR(Seal(fd));
  return fd;
}

absl::StatusOr<size_t> ReadSome(int fd, char* buffer, size_t size) {
  const ssize_t count = TEMP_FAILURE_RETRY(read(fd, buffer, size));
  if (count < 0) return ErrnoError("cannot read");
  return static_cast<size_t>(count);
}

absl::Status WriteAll(int fd, absl::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(fd, bytes.data(), bytes.size()));
    if (count < 0) return ErrnoError("cannot write");
    bytes.remove_prefix(count);
  }
  return absl::OkStatus();
}

}  // namespace juiz
