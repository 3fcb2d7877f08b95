#ifndef JUIZ_SERVICES_JUDGE_SCHEDULER_H_
#define JUIZ_SERVICES_JUDGE_SCHEDULER_H_

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "absl/time/time.h"
#include "services/base/clock.h"

namespace juiz {

enum class Priority {
  kLive,
  // Rejudges and stress runs. They get only the slots that nothing live wants, and count against
  // no caller.
  kBackground,
};

// The slots: all that runs, compiles or checks anything takes one. A free slot goes to the caller
// that has used the least slot time, counting its jobs in progress, and one caller's jobs start in
// the order in which they come. No job is interrupted, so long work is posted as many short jobs.
// Thread-safe.
class Scheduler {
 public:
  // One caller holds at most `caller_slots` at once. Zero sets no such limit.
  explicit Scheduler(int slots, int caller_slots = 0, Clock clock = SteadyNow);
  // Runs the jobs that are left.
  ~Scheduler();

  int slots() const { return slots_; }
  int caller_slots() const { return caller_slots_; }
  int busy_slots() const;
  // Whether a live job could start if a slot were free.
  bool has_waiting_jobs() const;

  // The slot time that each caller would be taken to have used if it posted a job now. Only the
  // differences between them have a meaning.
  std::vector<absl::Duration> TimeUsedBy(const std::vector<std::string>& callers);

  // Any string names a caller. All work that names none is one caller's.
  void Post(std::function<void()> job, Priority priority = Priority::kLive,
            const std::string& caller = "");

 private:
  struct Job {
    std::function<void()> run;
    // It counts up, and decides between callers that have used the same time.
    int64_t number = 0;
  };
  struct Account {
    std::deque<Job> waiting;
    int held_slots = 0;
    absl::Duration used = -absl::InfiniteDuration();
    // The length of its longest recent job.
    absl::Duration job_length;

    bool is_idle() const { return held_slots == 0 && waiting.empty(); }
  };

  void Work();
  // The rest need the lock.
  void RunJob(std::deque<Job>& jobs, std::unique_lock<std::mutex>& lock);
  void Serve(Account& account, std::unique_lock<std::mutex>& lock);
  void AwaitNextJob(const Account& account, std::unique_lock<std::mutex>& lock);
  void UpdateAccounts();
  absl::Duration TimeUsed(const Account& account) const;
  bool CanStart(const Account& account) const;
  // Null if no live job can start.
  Account* NextAccount();

  const int slots_;
  const int caller_slots_;
  const Clock clock_;

  mutable std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable posted_;
  std::map<std::string, Account> accounts_;
  std::deque<Job> background_;
  // The least time that a busy caller has used. It never falls, and a newcomer starts near it.
  absl::Duration level_;
  absl::Time updated_;
  int64_t job_count_ = 0;
  int busy_ = 0;
  bool closing_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_SCHEDULER_H_
