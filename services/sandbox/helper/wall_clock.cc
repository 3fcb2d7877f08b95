#include "services/sandbox/helper/wall_clock.h"

#include <poll.h>

#include <algorithm>
#include <utility>

#include "services/sandbox/helper/processes.h"

namespace juiz::helper {
namespace {

// After a longer gap between samples, the machine or the run's container was probably paused.
constexpr int64_t kLongestGap = 250 * kMillisecond;
// The host may keep a run waiting for this many times its limit, and this much longer.
constexpr int64_t kMaxWallStretch = 20;
constexpr int64_t kExtraWait = 60 * kSecond;

}  // namespace

WallClock::WallClock(int64_t limit, const Confinement& confinement,
                     const std::vector<Descriptor>& descriptors)
    : limit_(limit), confinement_(confinement), descriptors_(descriptors) {}

void WallClock::Sample(int64_t cpu_time) {
  if (limit_ >= protocol::kForever) return;
  const int64_t now = Now();
  const int64_t period = std::min(now - std::exchange(sampled_at_, now), kLongestGap);
  watched_ += period;
  // The pipes are looked at twice, since the run may fill one, or its reader empty it, meanwhile.
  if (!WaitsToWrite() && RunnableThreads(confinement_.ListProcesses(), 1).empty() &&
      !WaitsToWrite()) {
    asleep_ += period;
  }
  used_ = std::min(watched_, asleep_ + cpu_time);
  if (watched_ > kMaxWallStretch * limit_ + kExtraWait)
    Fail("the host is too busy to run the program", ETIME);
}

bool WallClock::WaitsToWrite() const {
  return std::ranges::any_of(descriptors_, [](const Descriptor& descriptor) {
    pollfd room{.fd = *descriptor, .events = POLLOUT};
    return poll(&room, 1, 0) == 0 && (fcntl(*descriptor, F_GETFL) & O_ACCMODE) == O_WRONLY;
  });
}

}  // namespace juiz::helper
