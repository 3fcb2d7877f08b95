#ifndef JUIZ_SERVICES_STORE_LISTENERS_H_
#define JUIZ_SERVICES_STORE_LISTENERS_H_

#include <list>
#include <memory>
#include <mutex>
#include <utility>

#include "services/store/database.h"

namespace juiz {

// Those who listen to a database. Thread-safe.
class Listeners {
 public:
  // Once the result has been destroyed, `listener` is not running and never will.
  std::shared_ptr<void> Add(Database::Listener listener) {
    const std::lock_guard lock(mutex_);
    const auto place = listeners_.insert(listeners_.end(), std::move(listener));
    return {this, [place](Listeners* self) {
              const std::lock_guard removal(self->mutex_);
              self->listeners_.erase(place);
            }};
  }

  void Tell(absl::string_view news) {
    const std::lock_guard lock(mutex_);
    for (const Database::Listener& listener : listeners_) listener(news);
  }

 private:
  std::mutex mutex_;
  std::list<Database::Listener> listeners_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_LISTENERS_H_
