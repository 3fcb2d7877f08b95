#include "services/judge/scheduler.h"

#include <utility>

namespace juiz {

Scheduler::Scheduler(int slots) {
  threads_.reserve(slots);
  for (int i = 0; i < slots; ++i) threads_.emplace_back([this] { Work(); });
}

Scheduler::~Scheduler() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

bool Scheduler::has_waiting_jobs() const {
  const std::lock_guard lock(mutex_);
  return !live_.empty();
}

int Scheduler::busy_slots() const {
  const std::lock_guard lock(mutex_);
  return busy_;
}

void Scheduler::Post(std::function<void()> job, Priority priority) {
  {
    const std::lock_guard lock(mutex_);
    (priority == Priority::kLive ? live_ : background_).push_back(std::move(job));
  }
  changed_.notify_one();
}

void Scheduler::Work() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [this] { return closing_ || !live_.empty() || !background_.empty(); });
    std::deque<std::function<void()>>& jobs = live_.empty() ? background_ : live_;
    if (jobs.empty()) return;
    std::function<void()> job = std::move(jobs.front());
    jobs.pop_front();
    ++busy_;
    lock.unlock();
    job();
    job = nullptr;  // What it held may post as it goes.
    lock.lock();
    --busy_;
  }
}

}  // namespace juiz
