#include "services/base/loop.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <utility>

namespace juiz {

struct Loop::Bell {
  void Ring(bool to_stop) {
    {
      const std::lock_guard lock(mutex);
      rung = true;
      stopping |= to_stop;
    }
    changed.notify_one();
  }

  // False if the loop is to stop.
  bool Await(absl::Duration timeout) {
    std::unique_lock lock(mutex);
    changed.wait_for(lock, absl::ToChronoNanoseconds(std::min(timeout, absl::Hours(1))),
                     [this] { return rung; });
    rung = false;
    return !stopping;
  }

  std::mutex mutex;
  std::condition_variable changed;
  bool rung = false;
  bool stopping = false;
};

Loop::Loop(std::function<absl::Duration()> step)
    : bell_(std::make_shared<Bell>()), thread_([this, step = std::move(step)] {
        while (bell_->Await(step())) {
        }
      }) {}

void Loop::Stop() {
  bell_->Ring(/*to_stop=*/true);
  if (thread_.joinable()) thread_.join();
}

void Loop::Wake() const { bell_->Ring(/*to_stop=*/false); }

std::function<void()> Loop::Waker() const {
  return [bell = bell_] { bell->Ring(/*to_stop=*/false); };
}

}  // namespace juiz
