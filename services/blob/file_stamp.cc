#include "services/blob/file_stamp.h"

#include <ctime>
#include <functional>
#include <string_view>

#include "services/base/files.h"

namespace juiz {
namespace {

// The precision of the coarsest file systems.
constexpr absl::Duration kCoarsestFileTime = absl::Seconds(2);

// The kernel takes files' times from this clock, which moves only every few milliseconds.
absl::Time FileClockNow() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME_COARSE, &now);
  return absl::TimeFromTimespec(now);
}

uint64_t BootNumber() {
  static const uint64_t number =
      std::hash<std::string>()(ReadFile("/proc/sys/kernel/random/boot_id").value_or(""));
  return number;
}

}  // namespace

FileStamp::FileStamp()
    : now_(FileClockNow()), value_(BootNumber() + absl::ToUnixSeconds(now_) / 3600) {}

void FileStamp::Add(const struct stat& file) {
  const absl::Time changed = absl::TimeFromTimespec(file.st_ctim);
  const int64_t facts[] = {static_cast<int64_t>(value_), static_cast<int64_t>(file.st_ino),
                           file.st_size, absl::ToUnixNanos(changed)};
  value_ = std::hash<std::string_view>()({reinterpret_cast<const char*>(facts), sizeof facts});
  const absl::Duration precision =
      file.st_ctim.tv_nsec == 0 ? kCoarsestFileTime : absl::ZeroDuration();
  // A time well in the future is from before the clock was set back.
  is_settled_ &= changed + precision < now_ || changed > now_ + kCoarsestFileTime;
}

}  // namespace juiz
