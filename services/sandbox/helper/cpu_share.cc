#include "services/sandbox/helper/cpu_share.h"

#include <sys/resource.h>
#include <sys/syscall.h>

#include <cmath>

#include "services/sandbox/helper/filter.h"
#include "services/sandbox/helper/processes.h"

namespace juiz::helper {
namespace {

// The scheduler divides a thread's weight by this for each step of niceness.
constexpr double kWeightStep = 1.25;

}  // namespace

void LimitToOneShare(const std::vector<pid_t>& processes) {
  const std::vector<pid_t> threads = RunnableThreads(processes);
  if (threads.size() < 2) return;
  const long niceness =
      getpriority(PRIO_PROCESS, 0) + std::lround(std::log(threads.size()) / std::log(kWeightStep));
  for (const pid_t thread : threads) KeyedCall(SYS_setpriority, PRIO_PROCESS, thread, niceness);
}

}  // namespace juiz::helper
