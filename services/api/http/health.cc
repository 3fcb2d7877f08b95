#include "services/api/http/health.h"

#include <spdlog/spdlog.h>

#include <utility>

#include "services/api/net/descriptors.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/sandbox/sandbox.h"

namespace juiz {
namespace {

void LogStoreHealth(const absl::Status& health) {
  if (health.ok()) return spdlog::info("the store takes writes again");
  spdlog::error("the store takes no writes: {}", Printable(health.message()));
}

}  // namespace

NodeHealth::NodeHealth(Database& database, const Judge& judge, std::filesystem::path folder,
                       const std::list<WorkerStatus>& workers)
    : judge_(judge),
      workers_(workers),
      store_(database, std::move(folder), LogStoreHealth),
      loop_([this] { return CheckSandbox(); }) {}

absl::Status NodeHealth::Check() const {
  if (!HasFreeDescriptors()) return absl::UnavailableError("the server is out of descriptors");
  JUIZ_RETURN_IF_ERROR(store_.health());
  // A server with no slots is not meant to run programs.
  if (judge_.slots() == 0) return absl::OkStatus();
  if (!judge_.CheckCanRunPrograms().ok()) {
    return absl::FailedPreconditionError(judge_.sandbox() == nullptr
                                             ? "programs cannot be confined here"
                                             : "programs cannot run from the data folder");
  }
  if (!sandbox_works_) return absl::UnavailableError("the sandbox runs no programs");
  for (const WorkerStatus& worker : workers_) JUIZ_RETURN_IF_ERROR(worker.Check());
  return absl::OkStatus();
}

absl::Duration NodeHealth::CheckSandbox() {
  if (judge_.sandbox() == nullptr) return absl::InfiniteDuration();
  const absl::Status status = judge_.sandbox()->CheckHealth();
  const bool worked = sandbox_works_.exchange(status.ok());
  if (worked && !status.ok())
    spdlog::error("the sandbox runs no programs: {}", Printable(status.message()));
  if (!worked && status.ok()) spdlog::info("the sandbox works again");
  return absl::Milliseconds(500);
}

}  // namespace juiz
