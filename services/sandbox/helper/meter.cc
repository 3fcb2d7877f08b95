#include "services/sandbox/helper/meter.h"

#include <sys/wait.h>

#include <algorithm>

#include "services/sandbox/helper/processes.h"

namespace juiz::helper {
namespace {

void Raise(int64_t& figure, int64_t value) { figure = std::max(figure, value); }

int64_t Excess(int64_t value, int64_t allowance) { return std::max<int64_t>(0, value - allowance); }

int64_t Nanoseconds(timeval time) { return time.tv_sec * kSecond + time.tv_usec * 1000; }

// The memory that is allowed for a run's page tables, pipes and kernel stacks.
int64_t KernelAllowance(const protocol::Limits& limits) {
  return limits.memory_bytes / 64 + 16 * kMebibyte;
}

// A cgroup is charged for the files that a run writes too, so its limit cannot be the run's. This
// higher limit stops what the samples do not see.
int64_t HardLimit(const protocol::Limits& limits) {
  return limits.memory_bytes + limits.disk_bytes + KernelAllowance(limits);
}

}  // namespace

Meter::Meter(const protocol::Run& run, const Confinement& confinement, Cgroup* cgroup)
    : run_(run), confinement_(confinement), cgroup_(cgroup) {
  if (run.file_count > 0) placed_bytes_ = FileBytes();
  if (cgroup_ == nullptr) return;
  cgroup_->SetHardLimit(HardLimit(run.limits));
  cgroup_cpu_time_before_ = cgroup_->CpuTime();
}

void Meter::Sample() {
  if (cgroup_ == nullptr) {
    const std::vector<pid_t> processes = confinement_.ListProcesses();
    SampleCpuTime(processes);
    SampleMemory(processes);
    return;
  }
  Raise(cpu_time_, cgroup_->CpuTime() - cgroup_cpu_time_before_);
  // Files may grow or go while the cgroup is read, and its figures lag a little. So shared memory
  // counts only once two samples have seen it.
  const Cgroup::Memory memory = cgroup_->CurrentMemory();
  const int64_t shared = Excess(memory.shared, Excess(FileBytes(), placed_bytes_));
  Raise(peak_memory_, memory.anonymous + std::min(shared, std::exchange(previous_memory_, shared)));
}

void Meter::SampleCpuTime(const std::vector<pid_t>& processes) {
  // The kernel's sums miss the children of a process that ignores SIGCHLD, and the samples miss
  // each process's last moments.
  int64_t summed = reaped_cpu_time_;
  std::map<pid_t, int64_t> times;
  for (const pid_t process : processes) {
    const int64_t own = OwnCpuTime(process);
    summed += own + ChildrenCpuTime(process);
    seen_cpu_time_ += Excess(own, living_cpu_times_[process]);
    times[process] = own;
  }
  living_cpu_times_ = std::move(times);
  Raise(cpu_time_, std::max(summed, seen_cpu_time_));
}

void Meter::SampleMemory(const std::vector<pid_t>& processes) {
  const int64_t mappable = run_.input_bytes + FileBytes();
  const auto total = [&](auto measure) {
    int64_t anonymous = 0;
    int64_t shared = 0;
    int64_t page_tables = 0;
    for (const pid_t process : processes) {
      const Resident resident = measure(process);
      anonymous += resident.anonymous;
      page_tables += resident.page_tables;
      shared += resident.shared;
      Raise(mapped_file_bytes_, resident.files);
    }
    return Excess(anonymous, inherited_bytes_) + Excess(shared, mappable) +
           Excess(page_tables, KernelAllowance(run_.limits));
  };
  int64_t memory = total(ResidentMemory);
  if (processes.size() == 1) Raise(peak_memory_, memory);
  // A forked child shares its parent's pages, and for a moment a spawned one shows them all as its
  // own. Neither may end a run.
  if (processes.size() > 1 && memory > run_.limits.memory_bytes) memory = total(ProportionalMemory);
  Raise(peak_memory_, std::min(memory, std::exchange(previous_memory_, memory)));
}

void Meter::AddReaped(int status, const rusage& usage) {
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) saw_sigkill_ = true;
  reaped_cpu_time_ += Nanoseconds(usage.ru_utime) + Nanoseconds(usage.ru_stime);
  Raise(largest_resident_bytes_, usage.ru_maxrss << 10);
  faulted_bytes_ += (usage.ru_minflt + usage.ru_majflt) * getpagesize();
}

void Meter::Finish() {
  Raise(cpu_time_, reaped_cpu_time_);
  std::optional<int64_t> cgroup_peak;
  if (cgroup_ != nullptr) {
    Raise(cpu_time_, cgroup_->CpuTime() - cgroup_cpu_time_before_);
    cgroup_peak = cgroup_->PeakMemory();
    cgroup_dirty_ = !cgroup_peak || *cgroup_peak > Cgroup::kNegligibleBytes;
  }
  // With huge pages off, each page of a program's own took a fault.
  const int64_t bound = std::min(largest_resident_bytes_, faulted_bytes_);
  Raise(peak_memory_,
        std::min(bound, cgroup_peak ? PeakFromCgroup(*cgroup_peak) : PeakFromProcesses()));

  if (cgroup_ == nullptr || !(cgroup_dirty_ || saw_sigkill_) || !cgroup_->KilledForMemory()) return;
  if (!cgroup_->ReachedHardLimit() && peak_memory_ <= run_.limits.memory_bytes) {
    Fail("the host killed the program, which was within its limit", ENOMEM);
  }
  Raise(peak_memory_, run_.limits.memory_bytes + 1);
}

// Unless files were deleted, the cache is now at least as large as it was at the peak.
int64_t Meter::PeakFromCgroup(int64_t cgroup_peak) const {
  return cgroup_dirty_ ? cgroup_peak - cgroup_->CurrentMemory().cache : cgroup_peak;
}

// Nothing now tells whether the input was mapped, so assume in the program's favour that it was.
int64_t Meter::PeakFromProcesses() const {
  const int64_t mappable = mapped_file_bytes_ + run_.input_bytes + FileBytes();
  const int64_t own = largest_resident_bytes_ - mappable - inherited_bytes_;
  // Page tables count, as they do in a cgroup's peak.
  return std::max(own + own / (getpagesize() / 8), kMebibyte);
}

}  // namespace juiz::helper
