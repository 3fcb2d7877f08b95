#ifndef JUIZ_SERVICES_SANDBOX_HELPER_METER_H_
#define JUIZ_SERVICES_SANDBOX_HELPER_METER_H_

#include <sys/resource.h>
#include <sys/types.h>

#include <cstdint>
#include <map>
#include <vector>

#include "services/sandbox/helper/cgroup.h"
#include "services/sandbox/protocol.h"

namespace juiz::helper {

// Measures one run, from its cgroup if it has one and from /proc if not. The figures only grow.
//
// No counter of the kernel's is the peak of a program's own memory: a cgroup's includes page cache,
// and a process's includes mapped files. So the meter samples the exact figure, and at the end
// catches a peak between samples with the least of several figures that cannot be below it.
class Meter {
 public:
  // Just before the program starts. `cgroup` may be null.
  Meter(const protocol::Run& run, Cgroup* cgroup);

  void Sample();
  void SampleWaiting();
  void AddReaped(int status, const rusage& usage);
  // Once every process has been reaped.
  void Finish();

  int64_t cpu_time() const { return cpu_time_; }
  int64_t peak_memory() const { return peak_memory_; }
  // For how long the run was held up for want of a CPU.
  int64_t waiting_time() const { return waiting_time_; }
  // Whether the cgroup must be renewed before another run.
  bool cgroup_spent() const { return cgroup_spent_; }

 private:
  void SampleCpuTime(const std::vector<pid_t>& processes);
  void SampleMemory(const std::vector<pid_t>& processes);
  int64_t WrittenBytes() const;
  int64_t PeakFromCgroup(int64_t cgroup_peak) const;
  int64_t PeakFromProcesses() const;

  const protocol::Run& run_;
  Cgroup* const cgroup_;
  int64_t cgroup_cpu_time_before_ = 0;
  int64_t given_bytes_ = 0;

  int64_t cpu_time_ = 0;
  int64_t peak_memory_ = 0;
  int64_t waiting_time_ = 0;
  bool cgroup_spent_ = false;

  bool lost_a_process_ = false;
  int64_t reaped_cpu_time_ = 0;
  int64_t largest_resident_bytes_ = 0;
  int64_t faulted_bytes_ = 0;

  std::map<pid_t, int64_t> run_delays_;
  // Without a cgroup.
  std::map<pid_t, int64_t> living_cpu_times_;
  int64_t seen_cpu_time_ = 0;
  int64_t mapped_file_bytes_ = 0;
  int64_t previous_memory_ = 0;
};

}  // namespace juiz::helper

#endif  // JUIZ_SERVICES_SANDBOX_HELPER_METER_H_
