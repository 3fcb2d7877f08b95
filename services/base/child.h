#ifndef JUIZ_SERVICES_BASE_CHILD_H_
#define JUIZ_SERVICES_BASE_CHILD_H_

#include <sys/types.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace juiz {

// A trusted child process, with no confinement. It is killed and reaped on destruction.
class Child {
 public:
  struct Options {
    // argv[0] is a path, or a name to find on PATH.
    std::vector<std::string> argv;
    // The child's descriptors 0, 1, 2 and on. A negative one, or a missing one below 3, is
    // /dev/null.
    std::vector<int> descriptors;
    // NAME=value pairs; the parent's when absent.
    std::optional<std::vector<std::string>> environment;
  };

  // The child leads a process group of its own, so a terminal's Ctrl-C reaches only the parent. It
  // starts with no signal blocked or ignored.
  static absl::StatusOr<Child> Spawn(const Options& options);

  Child(Child&& other) noexcept
      : pid_(std::exchange(other.pid_, -1)), wait_status_(other.wait_status_) {}
  Child& operator=(Child&& other) noexcept {
    std::swap(pid_, other.pid_);
    std::swap(wait_status_, other.wait_status_);
    return *this;
  }
  ~Child();

  pid_t pid() const { return pid_; }

  // Sends `signal` to the child's process group, unless the child has been reaped.
  void Signal(int signal);

  // The status that waitpid gives, or nothing if the child still runs after `timeout`.
  std::optional<int> Wait(absl::Duration timeout = absl::InfiniteDuration());

 private:
  explicit Child(pid_t pid) : pid_(pid) {}

  pid_t pid_;
  std::optional<int> wait_status_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_BASE_CHILD_H_
