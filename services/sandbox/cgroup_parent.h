// The cgroup under which this process may make the cgroups of its runs.

#ifndef JUIZ_SERVICES_SANDBOX_CGROUP_PARENT_H_
#define JUIZ_SERVICES_SANDBOX_CGROUP_PARENT_H_

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/sandbox/types.h"

namespace juiz {

struct CgroupParent {
  CgroupVersion version = CgroupVersion::kNone;
  // One in each hierarchy. The first counts memory.
  std::vector<std::filesystem::path> folders;
};

// The cgroup that this process was started in, or a scope that systemd delegates on request. The
// error says why there is none.
//
// A v2 cgroup cannot both hold processes and give controllers to its children, so the processes in
// the parent move to a child of it, juiz-server, and stay there.
absl::StatusOr<CgroupParent> FindCgroupParent();

// Paths for one more cgroup in each hierarchy, which no other living process will choose.
std::vector<std::string> NameCgroup(const CgroupParent& parent);

// Removes the cgroups named by processes that have since died.
void RemoveAbandonedCgroups(const CgroupParent& parent);

}  // namespace juiz

#endif  // JUIZ_SERVICES_SANDBOX_CGROUP_PARENT_H_
