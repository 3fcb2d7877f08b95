#include "services/rpc/call_gate.h"

#include "absl/strings/str_cat.h"
#include "services/base/api_limits.h"

namespace juiz {

void CallGate::Leave::operator()(CallGate* gate) const {
  const absl::MutexLock lock(&gate->mutex_);
  --gate->open_;
}

absl::StatusOr<CallGate::Pass> CallGate::Enter() {
  const absl::MutexLock lock(&mutex_);
  if (closed_) return absl::UnavailableError("the server is shutting down");
  if (open_ == kMaxOpenCalls) {
    return absl::ResourceExhaustedError(
        absl::StrCat("the server has ", kMaxOpenCalls, " calls open; try again shortly"));
  }
  ++open_;
  return Pass(this);
}

bool CallGate::CloseAndWait(absl::Duration timeout) {
  const absl::MutexLock lock(&mutex_);
  closed_ = true;
  const auto empty = [this] { return open_ == 0; };
  return mutex_.AwaitWithTimeout(absl::Condition(&empty), timeout);
}

}  // namespace juiz
