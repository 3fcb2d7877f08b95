#ifndef JUIZ_SERVICES_BASE_CANCELLATION_H_
#define JUIZ_SERVICES_BASE_CANCELLATION_H_

#include <atomic>

namespace juiz {

// Tells long work that nobody wants its result any more. The work looks at it every few
// milliseconds. Thread-safe.
class Cancellation {
 public:
  void Cancel() { cancelled_.store(true, std::memory_order_relaxed); }
  bool cancelled() const { return cancelled_.load(std::memory_order_relaxed); }

 private:
  std::atomic<bool> cancelled_ = false;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_BASE_CANCELLATION_H_
