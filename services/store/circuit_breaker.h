#ifndef JUIZ_SERVICES_STORE_CIRCUIT_BREAKER_H_
#define JUIZ_SERVICES_STORE_CIRCUIT_BREAKER_H_

#include <functional>
#include <mutex>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/time/time.h"

namespace juiz {

// A CircuitBreaker keeps a line of callers from waiting in vain one after another. Once a call has
// failed after a long wait, all calls get its error at once for a second. Then one call at a time
// is let through, until one does not fail in that way. Thread-safe.
class CircuitBreaker {
 public:
  // `counts` says which errors are meant.
  CircuitBreaker(absl::Duration long_wait, std::function<bool(const absl::Status&)> counts)
      : long_wait_(long_wait), counts_(std::move(counts)) {}

  absl::Status Run(absl::FunctionRef<absl::Status()> call);

 private:
  const absl::Duration long_wait_;
  const std::function<bool(const absl::Status&)> counts_;

  std::mutex mutex_;
  absl::Status refusal_;
  absl::Time next_trial_;
  bool trial_is_running_ = false;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_CIRCUIT_BREAKER_H_
