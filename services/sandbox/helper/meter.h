#ifndef JUIZ_SERVICES_SANDBOX_HELPER_METER_H_
#define JUIZ_SERVICES_SANDBOX_HELPER_METER_H_

#include <sys/resource.h>
#include <sys/types.h>

#include <cstdint>
#include <map>
#include <vector>

#include "services/sandbox/helper/cgroup.h"
#include "services/sandbox/helper/confinement.h"

namespace juiz::helper {

// Measures one run, from its cgroup if it has one and from /proc if not. The figures only grow.
//
// The kernel has no counter for the peak of a program's own memory: a cgroup's peak includes page
// cache, and a process's includes mapped files. So the meter samples the exact figure. To catch a
// peak between two samples, it finally takes the least of several upper bounds on that peak.
class Meter {
 public:
  // Construct it just before the program starts. `cgroup` may be null.
  Meter(const protocol::Run& run, const Confinement& confinement, Cgroup* cgroup);

  // A forked program starts with this much of its interpreter's memory, which is not its own.
  void LeaveOut(int64_t inherited_bytes) { inherited_bytes_ = inherited_bytes; }

  void Sample();
  void AddReaped(int status, const rusage& usage);
  // Call this once every process has been reaped.
  void Finish();

  int64_t cpu_time() const { return cpu_time_; }
  int64_t peak_memory() const { return peak_memory_; }
  // Whether the cgroup must be renewed before another run.
  bool cgroup_dirty() const { return cgroup_dirty_; }

 private:
  void SampleCpuTime(const std::vector<pid_t>& processes);
  void SampleMemory(const std::vector<pid_t>& processes);
  int64_t FileBytes() const { return confinement_.DiskUsed().bytes_in_memory; }
  int64_t PeakFromCgroup(int64_t cgroup_peak) const;
  int64_t PeakFromProcesses() const;

  const protocol::Run& run_;
  const Confinement& confinement_;
  Cgroup* const cgroup_;
  int64_t cgroup_cpu_time_before_ = 0;
  int64_t placed_bytes_ = 0;

  int64_t cpu_time_ = 0;
  int64_t peak_memory_ = 0;
  bool cgroup_dirty_ = false;

  bool saw_sigkill_ = false;
  int64_t reaped_cpu_time_ = 0;
  int64_t largest_resident_bytes_ = 0;
  int64_t faulted_bytes_ = 0;

  // These serve when there is no cgroup.
  std::map<pid_t, int64_t> living_cpu_times_;
  int64_t seen_cpu_time_ = 0;
  int64_t mapped_file_bytes_ = 0;
  int64_t previous_memory_ = 0;
  int64_t inherited_bytes_ = 0;
};

}  // namespace juiz::helper

#endif  // JUIZ_SERVICES_SANDBOX_HELPER_METER_H_
