// Figures about processes, from /proc. A process may end at any moment, and then reads as zero.

#ifndef JUIZ_SERVICES_SANDBOX_HELPER_PROCESSES_H_
#define JUIZ_SERVICES_SANDBOX_HELPER_PROCESSES_H_

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace juiz::helper {

// The CPU time of all the threads of a process.
int64_t OwnCpuTime(pid_t process);

// The CPU time of the children that a process has waited for.
int64_t ChildrenCpuTime(pid_t process);

struct Resident {
  // In memory or in swap.
  int64_t anonymous = 0;
  // Shared mappings, and mapped files that live in memory.
  int64_t shared = 0;
  int64_t files = 0;
  int64_t page_tables = 0;
};

Resident ResidentMemory(pid_t process);

// The same, with a page that several processes share divided among them. Slow.
Resident ProportionalMemory(pid_t process);

// The threads of these processes that are running or waiting for a CPU, but no more than `most`.
std::vector<pid_t> RunnableThreads(const std::vector<pid_t>& processes, size_t most = SIZE_MAX);

// Whether the process's first thread has been on a CPU yet.
bool HasRun(pid_t process);

}  // namespace juiz::helper

#endif  // JUIZ_SERVICES_SANDBOX_HELPER_PROCESSES_H_
