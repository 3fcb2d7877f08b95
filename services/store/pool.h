#ifndef JUIZ_SERVICES_STORE_POOL_H_
#define JUIZ_SERVICES_STORE_POOL_H_

#include <deque>
#include <memory>
#include <utility>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"

namespace juiz {

// A fixed number of places for connections, which callers get in the order in which they ask.
// Thread-safe.
template <typename Connection>
class Pool {
 public:
  // Empty until a caller puts a connection there.
  using Place = std::unique_ptr<Connection>;

  explicit Pool(int size) : places_(size) {
    for (Place& place : places_) free_.push_back(&place);
  }

  // The caller's own until the result is destroyed. Null if none came free within `timeout`.
  std::shared_ptr<Place> Take(absl::Duration timeout) {
    const absl::MutexLock lock(&mutex_);
    Waiter waiter;
    if (free_.empty()) {
      const absl::Time deadline = absl::Now() + timeout;
      waiters_.push_back(&waiter);
      while (waiter.place == nullptr && !waiter.served.WaitWithDeadline(&mutex_, deadline)) {
      }
      if (waiter.place == nullptr) {
        std::erase(waiters_, &waiter);
        return nullptr;
      }
    } else {
      // The last one used, so that a quiet program makes one connection.
      waiter.place = free_.back();
      free_.pop_back();
    }
    return {waiter.place, [this](Place* place) { Give(place); }};
  }

 private:
  struct Waiter {
    Place* place = nullptr;
    absl::CondVar served;
  };

  void Give(Place* place) {
    const absl::MutexLock lock(&mutex_);
    if (waiters_.empty()) return free_.push_back(place);
    waiters_.front()->place = place;
    waiters_.front()->served.Signal();
    waiters_.pop_front();
  }

  std::vector<Place> places_;
  absl::Mutex mutex_;
  std::vector<Place*> free_;
  std::deque<Waiter*> waiters_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_POOL_H_
