#ifndef JUIZ_SERVICES_SANDBOX_HELPER_CGROUP_H_
#define JUIZ_SERVICES_SANDBOX_HELPER_CGROUP_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "services/sandbox/helper/system.h"
#include "services/sandbox/protocol.h"

namespace juiz::helper {

// Does nothing if there is no such cgroup.
void RemoveCgroup(const std::string& path, int folder = AT_FDCWD);

// The cgroup, v1 or v2, that a helper uses for one run after another. The helper itself stays
// outside.
class Cgroup {
 public:
  // A cgroup whose peak is below this is as good as new, and making one costs half a small run.
  static constexpr int64_t kNegligibleBytes = 4 * kMebibyte;

  struct Memory {
    int64_t anonymous = 0;
    // Shared mappings and files in memory.
    int64_t shared = 0;
    // Page cache, with `shared`.
    int64_t cache = 0;
  };

  // This opens the host's files, so it must run before the supervisor is confined.
  explicit Cgroup(const protocol::Setup& setup);

  // Starts the memory figures afresh. The cgroup must be empty.
  void Renew();

  // The kernel kills a run that holds more than this.
  void SetHardLimit(int64_t bytes);

  // On v2, clone3 starts a process in this folder. On v1 it is -1, and the process calls Join.
  int clone_folder() const { return v2_ ? *folder_ : -1; }
  // Safe between vfork and exec.
  bool Join() const;
  // A process that was started elsewhere joins by writing "0" to each of these.
  std::vector<int> JoinFiles() const;

  // Whether the kernel gives it one share of the CPU, however many threads it holds.
  bool shares_cpu() const { return shares_cpu_; }

  // Only differences within a run mean anything.
  int64_t CpuTime() const;
  Memory CurrentMemory() const;
  // Absent on v2 before Linux 5.19.
  std::optional<int64_t> PeakMemory() const;
  // Whether a process was killed, either at the hard limit or because the host was short of memory.
  bool KilledForMemory() const;
  bool ReachedHardLimit() const;

 private:
  void Make(const Descriptor& parent) const;

  const bool v2_;
  std::string name_;
  Descriptor parent_;
  Descriptor folder_;
  Descriptor peak_;
  Descriptor cpu_time_;
  Descriptor members_;
  // One for each further hierarchy of v1.
  std::vector<Descriptor> other_tasks_;
  bool counts_cpu_apart_ = false;
  bool shares_cpu_ = false;
  int64_t hard_limit_ = 0;
};

}  // namespace juiz::helper

#endif  // JUIZ_SERVICES_SANDBOX_HELPER_CGROUP_H_
