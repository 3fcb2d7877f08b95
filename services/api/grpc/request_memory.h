#ifndef JUIZ_SERVICES_API_GRPC_REQUEST_MEMORY_H_
#define JUIZ_SERVICES_API_GRPC_REQUEST_MEMORY_H_

#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "services/base/caller.h"
#include "services/base/loop.h"
#include "services/base/units.h"

namespace juiz {

// RequestMemory bounds the memory that parsed requests take while they are served. Its error is
// RESOURCE_EXHAUSTED. It is thread-safe, and must outlive what it gives out.
class RequestMemory {
 public:
  // The limits on open calls are enough for requests of this size, so they are not counted.
  static constexpr int64_t kSmallBytes = 16 * kKiB;

  // The bytes are counted for as long as it lives.
  using Reservation = std::shared_ptr<void>;
  using Done = std::function<void(absl::StatusOr<Reservation>)>;

  // Calls `done` at once, unless there is no room and the request `may_wait`. Then it calls it from
  // another thread, once there is room or the wait has been too long.
  void Reserve(const Caller& caller, int64_t bytes, bool may_wait, Done done);

 private:
  struct Waiter {
    Caller caller;
    int64_t bytes;
    absl::Time deadline;
    Done done;
  };

  // It needs `mutex_`.
  absl::StatusOr<Reservation> TryReserve(const Caller& caller, int64_t bytes);
  absl::Duration ServeWaiter();

  std::mutex mutex_;
  std::map<std::string, int64_t> by_caller_;
  int64_t bytes_ = 0;
  std::list<Waiter> waiters_;
  int64_t waiting_bytes_ = 0;
  // It starts when a request first waits.
  std::optional<Loop> loop_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_API_GRPC_REQUEST_MEMORY_H_
