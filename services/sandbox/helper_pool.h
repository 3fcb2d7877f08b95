#ifndef JUIZ_SERVICES_SANDBOX_HELPER_POOL_H_
#define JUIZ_SERVICES_SANDBOX_HELPER_POOL_H_

#include <atomic>
#include <filesystem>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "services/sandbox/cgroup_parent.h"
#include "services/sandbox/helper_process.h"
#include "services/sandbox/protocol.h"

namespace juiz {

// Keeps helpers between runs. Thread-safe.
class HelperPool {
 public:
  // `cgroups` holds the reason if there are none to use.
  HelperPool(std::filesystem::path program, absl::StatusOr<CgroupParent> cgroups,
             protocol::Setup setup, absl::Duration patience);
  ~HelperPool();

  // Returns an idle helper, if possible one whose last run was like `run`, or else a new helper.
  absl::StatusOr<std::unique_ptr<Helper>> Take(const protocol::Run& run);

  void Return(std::unique_ptr<Helper> helper);

  const std::filesystem::path& program() const { return program_; }
  const absl::StatusOr<CgroupParent>& cgroups() const { return cgroups_; }

  // Whether the last run failed to start or to report.
  std::atomic<bool> failing = false;

 private:
  std::unique_ptr<Helper> TakeIdle(const protocol::Run& run);

  const std::filesystem::path program_;
  const absl::StatusOr<CgroupParent> cgroups_;
  // It names no cgroup, since each helper has its own.
  const protocol::Setup setup_;
  const absl::Duration patience_;
  absl::Mutex mutex_;
  // The most recently used is last.
  std::vector<std::unique_ptr<Helper>> idle_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_SANDBOX_HELPER_POOL_H_
