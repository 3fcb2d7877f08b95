// The helper's small stand-in for services/base, which would bring Abseil with it.

#ifndef JUIZ_SERVICES_SANDBOX_HELPER_SYSTEM_H_
#define JUIZ_SERVICES_SANDBOX_HELPER_SYSTEM_H_

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "services/sandbox/helper/process_setup.h"

namespace juiz::helper {

inline constexpr int64_t kMillisecond = 1'000'000;
inline constexpr int64_t kSecond = 1000 * kMillisecond;
inline constexpr int64_t kMebibyte = 1 << 20;

// Sends the error to the library and exits. The helper never recovers from a failure: its exit ends
// the run, and the library starts another helper.
[[noreturn]] void Fail(std::string what, int error = errno);

// Has Fail call `action` first.
void BeforeFailing(std::function<void()> action);

// Fails with "cannot <action> <subject>" if a system call's result is negative.
template <typename Result>
Result Check(Result result, std::string_view action, std::string_view subject = "") {
  if (result >= 0) return result;
  const int error = errno;
  Fail(std::string("cannot ").append(action).append(subject.empty() ? "" : " ").append(subject),
       error);
}

class Descriptor {
 public:
  explicit Descriptor(long number = -1) : number_(static_cast<int>(number)) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (*this) close(number_);
  }

  explicit operator bool() const { return number_ >= 0; }
  int operator*() const { return number_; }

 private:
  int number_;
};

Descriptor MustOpen(const std::string& path, int flags, int folder = AT_FDCWD);

// A path that leads to the open file, even if it was opened with O_PATH.
inline std::string PathOfDescriptor(const Descriptor& file) {
  return "/proc/self/fd/" + std::to_string(*file);
}

// It is all zeros if the file is not open.
struct stat Examine(const Descriptor& file);

// The start of a small kernel file; empty if it cannot be read.
std::string ReadText(const Descriptor& file);
std::string ReadText(const std::string& path, int folder = AT_FDCWD);

void WriteText(const std::string& path, std::string_view text, int folder = AT_FDCWD);

// The number after the `key` that starts a line, or 0. An empty key gives the first number.
int64_t NumberAfter(std::string_view key, std::string_view text, int base = 10);

// The names in a folder; none if it cannot be read.
std::vector<std::string> List(const std::string& path, int folder = AT_FDCWD);

// CLOCK_MONOTONIC, in nanoseconds.
int64_t Now();

}  // namespace juiz::helper

#endif  // JUIZ_SERVICES_SANDBOX_HELPER_SYSTEM_H_
