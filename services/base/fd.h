// Owned file descriptors. Every descriptor made here is closed on exec.

#ifndef JUIZ_SERVICES_BASE_FD_H_
#define JUIZ_SERVICES_BASE_FD_H_

#include <cstddef>
#include <filesystem>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace juiz {

class Fd {
 public:
  Fd() = default;
  explicit Fd(int fd) : fd_(fd) {}
  Fd(Fd&& other) noexcept : fd_(other.Release()) {}
  Fd& operator=(Fd&& other) noexcept {
    std::swap(fd_, other.fd_);
    other.Close();
    return *this;
  }
  ~Fd() { Close(); }

  int get() const { return fd_; }
  bool valid() const { return fd_ >= 0; }
  int Release() { return std::exchange(fd_, -1); }
  void Close();

 private:
  int fd_ = -1;
};

struct Pipe {
  Fd read;
  Fd write;
};

absl::StatusOr<Fd> Open(const std::filesystem::path& path, int flags, int mode = 0666);
absl::StatusOr<Pipe> MakePipe();

// Both ends of a Unix socket of `type`, such as SOCK_STREAM.
absl::StatusOr<std::pair<Fd, Fd>> MakeSocketPair(int type);

// A file in memory, which `Seal` can make unchangeable for whoever holds it.
absl::StatusOr<Fd> MakeMemoryFile();

// Forbids any change to a memory file, and rewinds it.
absl::Status Seal(const Fd& memory_file);

absl::StatusOr<Fd> MakeSealedFile(absl::string_view bytes);

// Reads once, at most `size` bytes. Zero means the end.
absl::StatusOr<size_t> ReadSome(int fd, char* buffer, size_t size);

absl::Status WriteAll(int fd, absl::string_view bytes);

}  // namespace juiz

#endif  // JUIZ_SERVICES_BASE_FD_H_
