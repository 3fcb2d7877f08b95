#ifndef JUIZ_SERVICES_API_HTTP_HEALTH_H_
#define JUIZ_SERVICES_API_HTTP_HEALTH_H_

#include <atomic>
#include <filesystem>
#include <list>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "services/base/loop.h"
#include "services/judge/judge.h"
#include "services/store/store_monitor.h"
#include "services/workers/worker.h"

namespace juiz {

// NodeHealth says whether this node can take work and judge it, and logs each change of the store
// and the sandbox. Thread-safe.
class NodeHealth {
 public:
  // `database`, `judge` and `workers` must outlive it. The disk of `folder` must have room, unless
  // that is empty.
  NodeHealth(Database& database, const Judge& judge, std::filesystem::path folder,
             const std::list<WorkerStatus>& workers);

  // Never waits. Anybody may ask, so an error names the cause and leaves the details to the log.
  absl::Status Check() const;

 private:
  absl::Duration CheckSandbox();

  const Judge& judge_;
  const std::list<WorkerStatus>& workers_;
  const StoreMonitor store_;
  std::atomic<bool> sandbox_works_ = true;
  Loop loop_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_API_HTTP_HEALTH_H_
