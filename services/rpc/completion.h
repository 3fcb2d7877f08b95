#ifndef JUIZ_SERVICES_RPC_COMPLETION_H_
#define JUIZ_SERVICES_RPC_COMPLETION_H_

#include <optional>
#include <utility>

#include "absl/synchronization/mutex.h"

namespace juiz {

// The end of a read or a write, passed from gRPC's thread to the one that waits for it.
class Completion {
 public:
  void Set(bool ok) {
    const absl::MutexLock lock(&mutex_);
    ok_ = ok;
  }

  bool Await() {
    const auto ended = [this] { return ok_.has_value(); };
    const absl::MutexLock lock(&mutex_, absl::Condition(&ended));
    return *std::exchange(ok_, std::nullopt);
  }

 private:
  absl::Mutex mutex_;
  std::optional<bool> ok_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_RPC_COMPLETION_H_
