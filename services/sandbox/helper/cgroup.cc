#include "services/sandbox/helper/cgroup.h"

#include <sys/stat.h>
#include <sys/syscall.h>

#include <algorithm>
#include <span>

namespace juiz::helper {
namespace {

Descriptor OpenParent(const std::string& path) {
  return MustOpen(path.substr(0, path.rfind('/')), O_PATH);
}

bool Exists(const char* name, const Descriptor& folder) {
  return faccessat(*folder, name, F_OK, 0) == 0;
}

}  // namespace

void RemoveCgroup(const std::string& path, int folder) {
  // A process that has been reaped may take a moment more to leave.
  for (int attempt = 0; attempt < 1000; ++attempt) {
    if (unlinkat(folder, path.c_str(), AT_REMOVEDIR) == 0 || errno != EBUSY) return;
    usleep(1000);
  }
}

Cgroup::Cgroup(const protocol::Setup& setup) : v2_(setup.cgroup_version == CgroupVersion::kV2) {
  // Docker's default profile refuses the only call that starts a process inside a cgroup.
  if (v2_ && syscall(SYS_clone3, nullptr, 0) < 0 && errno == ENOSYS) Fail("cannot call clone3");
  const std::string& memory = setup.cgroup_folders.front();
  name_ = memory.substr(memory.rfind('/') + 1);
  parent_ = OpenParent(memory);
  for (const std::string& path : std::span(setup.cgroup_folders).subspan(1)) {
    Make(OpenParent(path));
    const Descriptor folder = MustOpen(path, O_PATH);
    other_tasks_.push_back(MustOpen("tasks", O_WRONLY, *folder));
    shares_cpu_ |= Exists("cpu.shares", folder);
    if (!Exists("cpuacct.usage", folder)) continue;
    counts_cpu_apart_ = true;
    cpu_time_ = MustOpen("cpuacct.usage", O_RDONLY, *folder);
  }
  Renew();
  shares_cpu_ |= Exists(v2_ ? "cpu.weight" : "cpu.shares", folder_);
}

void Cgroup::Make(const Descriptor& parent) const {
  RemoveCgroup(name_, *parent);
  Check(mkdirat(*parent, name_.c_str(), 0755), "make the cgroup", name_);
}

void Cgroup::Renew() {
  Make(parent_);
  folder_ = MustOpen(name_, O_RDONLY | O_DIRECTORY, *parent_);
  hard_limit_ = INT64_MAX;
  // Swapping would hide memory from the limit.
  if (v2_) {
    if (Exists("memory.swap.max", folder_)) WriteText("memory.swap.max", "0", *folder_);
    peak_ = Descriptor(openat(*folder_, "memory.peak", O_RDONLY | O_CLOEXEC));
  } else {
    WriteText("memory.swappiness", "0", *folder_);
    peak_ = MustOpen("memory.max_usage_in_bytes", O_RDONLY, *folder_);
  }
  members_ = MustOpen(v2_ ? "cgroup.procs" : "tasks", O_WRONLY, *folder_);
  if (!counts_cpu_apart_)
    cpu_time_ = MustOpen(v2_ ? "cpu.stat" : "cpuacct.usage", O_RDONLY, *folder_);
}

void Cgroup::SetHardLimit(int64_t bytes) {
  if (std::exchange(hard_limit_, bytes) == bytes) return;
  WriteText(v2_ ? "memory.max" : "memory.limit_in_bytes", std::to_string(bytes), *folder_);
}

bool Cgroup::Join() const {
  // A thread that moves itself skips the global lock, and its wait of milliseconds, that moving a
  // whole process takes.
  const auto join = [](const Descriptor& tasks) { return write(*tasks, "0", 1) == 1; };
  return v2_ || (join(members_) && std::ranges::all_of(other_tasks_, join));
}

std::vector<int> Cgroup::JoinFiles() const {
  std::vector<int> files = {*members_};
  for (const Descriptor& tasks : other_tasks_) files.push_back(*tasks);
  return files;
}

int64_t Cgroup::CpuTime() const {
  const std::string text = ReadText(cpu_time_);
  return v2_ ? NumberAfter("usage_usec ", text) * 1000 : NumberAfter("", text);
}

Cgroup::Memory Cgroup::CurrentMemory() const {
  const std::string text = ReadText("memory.stat", *folder_);
  return {.anonymous = v2_ ? NumberAfter("anon ", text)
                           : NumberAfter("rss ", text) + NumberAfter("swap ", text),
          .shared = NumberAfter("shmem ", text),
          .cache = NumberAfter(v2_ ? "file " : "cache ", text)};
}

std::optional<int64_t> Cgroup::PeakMemory() const {
  if (!peak_) return std::nullopt;
  return NumberAfter("", ReadText(peak_));
}

bool Cgroup::KilledForMemory() const {
  const char* events = v2_ ? "memory.events" : "memory.oom_control";
  return NumberAfter("oom_kill ", ReadText(events, *folder_)) > 0;
}

bool Cgroup::ReachedHardLimit() const {
  // `oom_kill` counts the host's kills too, but `oom` only this cgroup's own shortages. v1 lacks
  // it.
  if (v2_) return NumberAfter("oom ", ReadText("memory.events", *folder_)) > 0;
  return *PeakMemory() + kMebibyte >= hard_limit_;
}

}  // namespace juiz::helper
