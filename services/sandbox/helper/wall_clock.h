#ifndef JUIZ_SERVICES_SANDBOX_HELPER_WALL_CLOCK_H_
#define JUIZ_SERVICES_SANDBOX_HELPER_WALL_CLOCK_H_

#include <cstdint>
#include <vector>

#include "services/sandbox/helper/confinement.h"
#include "services/sandbox/helper/system.h"

namespace juiz::helper {

// A WallClock holds a run to its wall time limit. It counts the time in which the run computes, and
// the time in which samples find it asleep. It leaves out the time in which the host keeps the run
// waiting: for a CPU, for the reader of a full pipe, or because the machine stands still.
class WallClock {
 public:
  // `descriptors` are those of the run. They and `confinement` must outlive the clock. With no
  // cgroup, the CPU time of a short-lived process may never be seen, so the clock samples that too.
  WallClock(int64_t limit, const Confinement& confinement,
            const std::vector<Descriptor>& descriptors, bool has_cgroup);

  // `cpu_time` is what the run has used so far. This calls Fail if the host has kept the run
  // waiting for so long that it may never end.
  void Sample(int64_t cpu_time);

  // The time since the start, whatever the run did in it.
  int64_t age() const { return Now() - start_; }
  // What is left of the limit, as of the last sample.
  int64_t left() const { return limit_ - used_; }

 private:
  bool IsAsleep(const std::vector<pid_t>& processes) const;
  bool WaitsToWrite() const;
  bool RunsNewProcess(const std::vector<pid_t>& processes) const;

  const int64_t limit_;
  const Confinement& confinement_;
  const std::vector<Descriptor>& descriptors_;
  const bool has_cgroup_;
  const int64_t start_ = Now();
  int64_t sampled_at_ = start_;
  std::vector<pid_t> sampled_processes_;
  // The time that counts besides the CPU time.
  int64_t sampled_ = 0;
  int64_t used_ = 0;
  // The time in which the supervisor was there to watch.
  int64_t watched_ = 0;
};

}  // namespace juiz::helper

#endif  // JUIZ_SERVICES_SANDBOX_HELPER_WALL_CLOCK_H_
