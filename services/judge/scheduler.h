#ifndef JUIZ_SERVICES_JUDGE_SCHEDULER_H_
#define JUIZ_SERVICES_JUDGE_SCHEDULER_H_

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace juiz {

// The slots: all that runs, compiles or checks anything takes one. Jobs start in the order in which
// they come. An evaluation posts short jobs, a few at a time, so evaluations take turns.
// Thread-safe.
class Scheduler {
 public:
  explicit Scheduler(int slots);
  // Runs the jobs that are left.
  ~Scheduler();

  int slots() const { return static_cast<int>(threads_.size()); }

  void Post(std::function<void()> job);

 private:
  void Work();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> jobs_;
  bool closing_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_SCHEDULER_H_
