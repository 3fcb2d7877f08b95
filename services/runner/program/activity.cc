#include "services/runner/program/activity.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "services/base/files.h"

namespace juiz {
namespace {

// The words of a file in /proc, leaving out the process's name and what comes before it.
std::vector<std::string> ProcWords(const std::filesystem::path& path) {
  const std::string text = ReadFile(path).value_or("");
  return absl::StrSplit(text.substr(text.rfind(')') + 1), absl::ByAnyChar(" \n"),
                        absl::SkipEmpty());
}

// It is 0 if there is no such number.
int64_t ProcNumber(const std::vector<std::string>& words, size_t index) {
  int64_t number = 0;
  return index < words.size() && absl::SimpleAtoi(words[index], &number) ? number : 0;
}

// Whether a sleeping thread waits only for a clock, another thread or a child.
bool IsPausing(const std::filesystem::path& thread) {
  const std::vector<std::string> call = ProcWords(thread / "syscall");
  if (call.size() < 3) return false;
  switch (ProcNumber(call, 0)) {
    case SYS_nanosleep:
    case SYS_clock_nanosleep:
    case SYS_futex:
    case SYS_wait4:
    case SYS_waitid:
      return true;
#ifdef SYS_select
    case SYS_select:
#endif
    case SYS_pselect6:
      // Python before 3.11 sleeps by selecting no descriptors.
      return call[1] == "0x0";
    default:
      return false;
  }
}

}  // namespace

Activity ObserveActivity(pid_t pid) {
  const std::filesystem::path folder = absl::StrCat("/proc/", pid);
  std::error_code error;
  std::filesystem::directory_iterator threads(folder / "task", error);
  if (error.value() == EMFILE || error.value() == ENFILE) return {.runnable = true};
  if (error) return {.asleep = kill(pid, 0) == 0 || errno != ESRCH};

  // These figures cover all its threads, and the children that it has waited for.
  const std::vector<std::string> totals = ProcWords(folder / "stat");
  const std::vector<std::string> io = ProcWords(folder / "io");
  int64_t ticks = 0;
  for (size_t field = 11; field <= 14; ++field) ticks += ProcNumber(totals, field);
  Activity all{.asleep = threads != std::filesystem::directory_iterator(),
               .pausing = true,
               .cpu_time = absl::Seconds(ticks) / sysconf(_SC_CLK_TCK),
               .bytes_read = ProcNumber(io, 1),
               .bytes_written = ProcNumber(io, 3)};
  for (; !error && threads != std::filesystem::directory_iterator(); threads.increment(error)) {
    const std::vector<std::string> stat = ProcWords(threads->path() / "stat");
    all.asleep = all.asleep && !stat.empty() && stat[0] == "S";
    all.runnable |= stat.empty() || stat[0] == "R";
    const std::vector<std::string> times = ProcWords(threads->path() / "schedstat");
    all.busy_time += absl::Nanoseconds(ProcNumber(times, 0) + ProcNumber(times, 1));
    all.pausing = all.pausing && all.asleep && IsPausing(threads->path());
    const std::vector<std::string> children = ProcWords(threads->path() / "children");
    for (size_t i = 0; i < children.size(); ++i) {
      const Activity child = ObserveActivity(ProcNumber(children, i));
      all.asleep &= child.asleep;
      all.pausing &= child.pausing;
      all.runnable |= child.runnable;
      all.busy_time += child.busy_time;
      all.cpu_time += child.cpu_time;
      all.bytes_read += child.bytes_read;
      all.bytes_written += child.bytes_written;
    }
  }
  all.pausing &= all.asleep;
  return all;
}

}  // namespace juiz
