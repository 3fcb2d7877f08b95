#ifndef JUIZ_SERVICES_JUIZD_PLATFORMS_H_
#define JUIZ_SERVICES_JUIZD_PLATFORMS_H_

#include <list>
#include <memory>
#include <optional>
#include <vector>

#include "services/juizd/flags.h"
#include "services/workers/dmoj/worker.h"
#include "services/workers/domjudge/worker.h"

namespace juiz {

using Workers = std::vector<std::unique_ptr<Worker>>;

// The contest platforms that the flags name.
class Platforms {
 public:
  // Checks the flags and reads the secrets. It takes those out of the environment, so call it
  // before any thread or process starts.
  static absl::StatusOr<Platforms> Read(const Flags& flags);

  const std::list<WorkerStatus>& statuses() const { return statuses_; }

  // It fails if the judge cannot run programs. This and the arguments must outlive the result.
  absl::StatusOr<Workers> Start(Judge& judge, Library& library);

 private:
  std::optional<domjudge::Options> domjudge_;
  std::optional<dmoj::Options> dmoj_;
  // One for each of those that is set, in that order.
  std::list<WorkerStatus> statuses_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUIZD_PLATFORMS_H_
