#include "services/store/circuit_breaker.h"

#include "services/base/clock.h"

namespace juiz {

absl::Status CircuitBreaker::Run(absl::FunctionRef<absl::Status()> call) {
  constexpr absl::Duration kRefuseFor = absl::Seconds(1);
  const absl::Time began = SteadyNow();
  std::unique_lock lock(mutex_);
  const bool is_trial = !refusal_.ok();
  if (is_trial && (began < next_trial_ || std::exchange(trial_is_running_, true))) return refusal_;
  lock.unlock();

  absl::Status status = call();

  const absl::Time now = SteadyNow();
  const bool in_vain = now - began > long_wait_ && counts_(status);
  if (!in_vain && !is_trial) return status;
  lock.lock();
  if (is_trial) trial_is_running_ = false;
  refusal_ = in_vain ? status : absl::OkStatus();
  next_trial_ = now + kRefuseFor;
  return status;
}

}  // namespace juiz
