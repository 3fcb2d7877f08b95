#ifndef JUIZ_SERVICES_RPC_CALL_GATE_H_
#define JUIZ_SERVICES_RPC_CALL_GATE_H_

#include <memory>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"

namespace juiz {

// Counts the calls that do work, to bound them and to wait for them at shutdown. Thread-safe.
class CallGate {
 public:
  struct Leave {
    void operator()(CallGate* gate) const;
  };
  using Pass = std::unique_ptr<CallGate, Leave>;

  // RESOURCE_EXHAUSTED when too many are open, UNAVAILABLE once closed.
  absl::StatusOr<Pass> Enter();

  // Lets no more in, and says whether those inside have left within `timeout`.
  bool CloseAndWait(absl::Duration timeout);

 private:
  absl::Mutex mutex_;
  int open_ = 0;
  bool closed_ = false;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_RPC_CALL_GATE_H_
