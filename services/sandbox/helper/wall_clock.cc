#include "services/sandbox/helper/wall_clock.h"

#include <poll.h>

#include <algorithm>
#include <utility>

#include "services/sandbox/helper/processes.h"

namespace juiz::helper {
namespace {

// After a longer gap between samples, the machine or the run's container was probably paused.
constexpr int64_t kLongestGap = 250 * kMillisecond;
// A process that lives longer than this shows its CPU time to a later sample.
constexpr int64_t kLongestUnseenRun = 10 * kMillisecond;
// The host may keep a run waiting for this many times its limit, and this much longer.
constexpr int64_t kMaxWallStretch = 20;
constexpr int64_t kExtraWait = 60 * kSecond;

}  // namespace

WallClock::WallClock(int64_t limit, const Confinement& confinement,
                     const std::vector<Descriptor>& descriptors, bool has_cgroup)
    : limit_(limit),
      confinement_(confinement),
      descriptors_(descriptors),
      has_cgroup_(has_cgroup) {}

void WallClock::Sample(int64_t cpu_time) {
  if (limit_ >= protocol::kForever) return;
  const int64_t now = Now();
  const int64_t period = std::min(now - std::exchange(sampled_at_, now), kLongestGap);
  watched_ += period;
  std::vector<pid_t> processes = confinement_.ListProcesses();
  // On a busy host the run may move on while it is looked at, and so seem asleep in every part.
  if (IsAsleep(processes) && confinement_.ListProcesses() == processes && IsAsleep(processes)) {
    sampled_ += period;
  } else if (!has_cgroup_ && RunsNewProcess(processes)) {
    sampled_ += std::min(period, kLongestUnseenRun);
  }
  sampled_processes_ = std::move(processes);
  used_ = std::min(watched_, sampled_ + cpu_time);
  if (watched_ > kMaxWallStretch * limit_ + kExtraWait)
    Fail("the host is too busy to run the program", ETIME);
}

bool WallClock::IsAsleep(const std::vector<pid_t>& processes) const {
  // A call that the supervisor has yet to answer waits for the host too.
  pollfd held{.fd = confinement_.waiting_calls(), .events = POLLIN};
  return !WaitsToWrite() && RunnableThreads(processes, 1).empty() && poll(&held, 1, 0) == 0;
}

bool WallClock::RunsNewProcess(const std::vector<pid_t>& processes) const {
  return !sampled_processes_.empty() && std::ranges::any_of(processes, [this](pid_t process) {
    return std::ranges::count(sampled_processes_, process) == 0 && HasRun(process);
  });
}

bool WallClock::WaitsToWrite() const {
  return std::ranges::any_of(descriptors_, [](const Descriptor& descriptor) {
    pollfd room{.fd = *descriptor, .events = POLLOUT};
    return poll(&room, 1, 0) == 0 && (fcntl(*descriptor, F_GETFL) & O_ACCMODE) == O_WRONLY;
  });
}

}  // namespace juiz::helper
