#include "services/sandbox/helper/processes.h"

#include <ctime>
#include <string>
#include <string_view>

#include "services/sandbox/helper/system.h"

namespace juiz::helper {
namespace {

std::string Folder(pid_t process) { return "/proc/" + std::to_string(process) + "/"; }

// The number in a line of fields parted by spaces, counting from 0.
int64_t Field(std::string_view line, int index) {
  for (; index > 0; --index) line.remove_prefix(line.find(' ') + 1);
  return NumberAfter("", line);
}

// What follows the name, which the program chooses and which ends at the last parenthesis.
std::string ReadStat(const std::string& folder) {
  const std::string text = ReadText(folder + "stat");
  return text.substr(text.rfind(')') + 1);
}

// Once the first thread has exited, only the others' folders show the process's memory.
std::string ReadMemoryFile(pid_t process, const std::string& name) {
  const auto has_figures = [](const std::string& text) {
    return text.find(" kB\n") != std::string::npos;
  };
  std::string text = ReadText(Folder(process) + name);
  if (has_figures(text)) return text;
  const std::string threads = Folder(process) + "task/";
  for (const std::string& thread : List(threads)) {
    text = ReadText(std::string(threads).append(thread).append("/").append(name));
    if (has_figures(text)) break;
  }
  return text;
}

}  // namespace

int64_t OwnCpuTime(pid_t process) {
  clockid_t clock = 0;
  timespec time{};
  if (clock_getcpuclockid(process, &clock) != 0 || clock_gettime(clock, &time) != 0) return 0;
  return time.tv_sec * kSecond + time.tv_nsec;
}

int64_t ChildrenCpuTime(pid_t process) {
  const std::string fields = ReadStat(Folder(process));
  return (Field(fields, 14) + Field(fields, 15)) * (kSecond / sysconf(_SC_CLK_TCK));
}

Resident ResidentMemory(pid_t process) {
  const std::string text = ReadMemoryFile(process, "status");
  return {.anonymous = (NumberAfter("RssAnon:", text) + NumberAfter("VmSwap:", text)) << 10,
          .shared = NumberAfter("RssShmem:", text) << 10,
          .files = NumberAfter("RssFile:", text) << 10,
          .page_tables = NumberAfter("VmPTE:", text) << 10};
}

Resident ProportionalMemory(pid_t process) {
  const std::string text = ReadMemoryFile(process, "smaps_rollup");
  // A process that has executed a file which it cannot read is closed to its own user.
  if (text.empty()) return ResidentMemory(process);
  return {.anonymous = (NumberAfter("Pss_Anon:", text) + NumberAfter("SwapPss:", text)) << 10,
          .shared = NumberAfter("Pss_Shmem:", text) << 10,
          .files = NumberAfter("Pss_File:", text) << 10,
          .page_tables = ResidentMemory(process).page_tables};
}

std::vector<pid_t> RunnableThreads(const std::vector<pid_t>& processes, size_t most) {
  std::vector<pid_t> runnable;
  for (const pid_t process : processes) {
    const std::string threads = Folder(process) + "task/";
    for (const std::string& thread : List(threads)) {
      if (!ReadStat(threads + thread + "/").starts_with(" R")) continue;
      runnable.push_back(static_cast<pid_t>(NumberAfter("", thread)));
      if (runnable.size() == most) return runnable;
    }
  }
  return runnable;
}

bool HasRun(pid_t process) { return Field(ReadText(Folder(process) + "schedstat"), 2) > 0; }

}  // namespace juiz::helper
