#ifndef JUIZ_SERVICES_JUDGE_SCHEDULER_H_
#define JUIZ_SERVICES_JUDGE_SCHEDULER_H_

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace juiz {

enum class Priority {
  kLive,
  // Rejudges and stress runs. They get only the slots that nothing live wants.
  kBackground,
};

// The slots: all that runs, compiles or checks anything takes one. Jobs of one priority start in
// the order in which they come. An evaluation posts short jobs, a few at a time, so evaluations
// take turns. Thread-safe.
class Scheduler {
 public:
  explicit Scheduler(int slots);
  // Runs the jobs that are left.
  ~Scheduler();

  int slots() const { return static_cast<int>(threads_.size()); }
  int busy_slots() const;
  // Whether a live job waits for a slot.
  bool has_waiting_jobs() const;

  void Post(std::function<void()> job, Priority priority = Priority::kLive);

 private:
  void Work();

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> live_;
  std::deque<std::function<void()>> background_;
  int busy_ = 0;
  bool closing_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_SCHEDULER_H_
