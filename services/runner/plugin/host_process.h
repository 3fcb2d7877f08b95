#ifndef JUIZ_SERVICES_RUNNER_PLUGIN_HOST_PROCESS_H_
#define JUIZ_SERVICES_RUNNER_PLUGIN_HOST_PROCESS_H_

#include <sys/types.h>

#include <cstdint>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "services/base/child.h"
#include "services/runner/runner.h"
#include "services/sandbox/sandbox.h"

namespace juiz {

// The process of a plugin host, seen from outside. It is killed on destruction.
class HostProcess {
 public:
  // With no sandbox it is a plain child. `memory_bytes` is only a backstop: the caller watches the
  // figures below, and holds each test to its limits.
  static absl::StatusOr<HostProcess> Start(Sandbox* sandbox, const std::vector<int>& descriptors,
                                           int64_t memory_bytes);

  // All three are zero once the process has ended.
  absl::Duration CpuTime() const;
  absl::Duration TimeWaitingForCpu() const;
  int64_t PeakMemory() const;

  // For a process that has closed its socket: ends it, and says why it went.
  Outcome Reap();

 private:
  HostProcess(std::variant<Child, Process> process, pid_t pid)
      : process_(std::move(process)), pid_(pid) {}

  std::variant<Child, Process> process_;
  pid_t pid_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_RUNNER_PLUGIN_HOST_PROCESS_H_
