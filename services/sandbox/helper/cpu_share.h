#ifndef JUIZ_SERVICES_SANDBOX_HELPER_CPU_SHARE_H_
#define JUIZ_SERVICES_SANDBOX_HELPER_CPU_SHARE_H_

#include <sys/types.h>

#include <vector>

namespace juiz::helper {

// Lowers the priority of the busy threads of these processes, so that together they get the share
// of the CPU that one thread would. It does the work of a cgroup's cpu controller where there is
// none. Only root can raise a priority again, so a run keeps the lowest that it has had.
void LimitToOneShare(const std::vector<pid_t>& processes);

}  // namespace juiz::helper

#endif  // JUIZ_SERVICES_SANDBOX_HELPER_CPU_SHARE_H_
