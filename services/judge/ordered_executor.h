#ifndef JUIZ_SERVICES_JUDGE_ORDERED_EXECUTOR_H_
#define JUIZ_SERVICES_JUDGE_ORDERED_EXECUTOR_H_

#include <algorithm>
#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "services/base/cancellation.h"
#include "services/base/units.h"
#include "services/judge/scheduler.h"

namespace juiz {

// An OrderedExecutor runs numbered jobs on all of a scheduler's slots, and hands their results back
// in order, so what comes of them does not depend on the number of slots. No slot ever waits for
// the taker: when too many results are held, only the job that they all wait for may run.
//
// A subclass says what the jobs are. It must be owned by a shared_ptr. Thread-safe.
template <typename Result>
class OrderedExecutor : public std::enable_shared_from_this<OrderedExecutor<Result>> {
 public:
  // What one turn in a slot gave.
  struct Batch {
    Result result;
    // How many consecutive jobs it covers.
    int64_t count = 1;
    // The memory that it holds until it is taken.
    int64_t bytes = 0;
  };

  // `on_progress` is called from a slot, with no lock held, when Take has something new. The
  // slot time counts against `caller`.
  OrderedExecutor(Scheduler& scheduler, Priority priority, std::function<void()> on_progress,
                  std::string caller = "")
      : scheduler_(scheduler),
        priority_(priority),
        caller_(std::move(caller)),
        on_progress_(std::move(on_progress)) {}
  virtual ~OrderedExecutor() = default;

  // Adds the next `count` jobs. A batch never spans two calls.
  void AddJobs(int64_t count) {
    const std::lock_guard lock(mutex_);
    if (count > 0) waiting_[added_] = count;
    added_ += count;
    waiting_count_ += count;
    Dispatch();
  }

  // The next batch, if it is ready.
  std::optional<Batch> Take() {
    const std::lock_guard lock(mutex_);
    auto next = finished_.extract(taken_);
    if (!next || cancelled_) return std::nullopt;
    taken_ += next.mapped().count;
    held_bytes_ -= next.mapped().bytes;
    Dispatch();
    return std::move(next.mapped());
  }

  // Cancels the jobs that are running, and starts no more.
  void CancelJobs() {
    const std::lock_guard lock(mutex_);
    cancelled_ = true;
    for (auto& [first, cancellation] : running_) cancellation.Cancel();
  }

  // The same, but it returns only when no job is running.
  void CancelJobsAndWait() {
    CancelJobs();
    std::unique_lock lock(mutex_);
    idle_.wait(lock, [this] { return running_.empty(); });
  }

 protected:
  // Runs in a slot, and does some of the `count` jobs from `first`, at least one. If they are not
  // `needed`, it only gives results that say so.
  virtual Batch Run(int64_t first, int64_t count, bool needed,
                    const Cancellation& cancellation) = 0;

  // The others are called with the executor's lock held, so they must be quick.
  //
  // The most jobs that are worth giving to one call of Run.
  virtual int64_t batch_size() const { return 1; }
  // Once this is false for a job, it must stay so. A batch that starts there is then cancelled.
  virtual bool Needs(int64_t job) const = 0;
  // Whether a job will often turn out not to be needed. Such jobs run one to a batch, so that each
  // can be cancelled alone, and they run ahead only on slots that no other work wants.
  virtual bool IsSpeculative() const { return false; }
  // Sees each result in order, as soon as all those before it are known.
  virtual void Settle(Result& /*result*/) {}

  Scheduler& scheduler_;
  const Priority priority_;
  const std::string caller_;
  const std::function<void()> on_progress_;

 private:
  static constexpr int64_t kMaxHeldBytes = 16 * kMiB;

  bool MayRun() const {
    return !cancelled_ && !waiting_.empty() &&
           (held_bytes_ < kMaxHeldBytes || waiting_.begin()->first == taken_);
  }

  void Dispatch() {
    if (!MayRun()) return;
    const int64_t wanted = std::min<int64_t>(
        priority_ == Priority::kLive ? scheduler_.caller_slots() : scheduler_.slots(),
        waiting_count_ + std::ssize(running_));
    for (; turns_ < wanted; ++turns_) {
      scheduler_.Post([self = this->shared_from_this()] { self->TakeTurn(); }, priority_, caller_);
    }
  }

  // How many of the `count` waiting jobs from `first` one turn takes.
  int64_t ShareOf(int64_t first, int64_t count) const {
    int64_t needless = 0;
    while (needless < count && !Needs(first + needless)) ++needless;
    if (needless > 0 || IsSpeculative()) return std::max<int64_t>(needless, 1);
    return std::clamp<int64_t>(waiting_count_ / scheduler_.slots(), 1,
                               std::min(count, batch_size()));
  }

  void GiveBack(int64_t first, int64_t count) {
    if (count > 0) waiting_[first] = count;
    waiting_count_ += count;
  }

  void TakeTurn() {
    std::unique_lock lock(mutex_);
    // If this turn gives way, the one that is running dispatches again when it ends.
    if (!MayRun() || (IsSpeculative() && !running_.empty() && scheduler_.has_waiting_jobs())) {
      --turns_;
      return;
    }
    const auto [first, count] = *waiting_.begin();
    const int64_t share = ShareOf(first, count);
    const bool needed = Needs(first);
    waiting_.erase(first);
    waiting_count_ -= count;
    GiveBack(first + share, count - share);
    const Cancellation& cancellation = running_[first];

    lock.unlock();
    Batch batch = Run(first, share, needed, cancellation);
    lock.lock();

    running_.erase(first);
    GiveBack(first + batch.count, share - batch.count);
    held_bytes_ += batch.bytes;
    finished_.emplace(first, std::move(batch));
    for (auto next = finished_.find(settled_); next != finished_.end();
         next = finished_.find(settled_)) {
      Settle(next->second.result);
      settled_ += next->second.count;
    }
    for (auto& [job, other] : running_) {
      if (!Needs(job)) other.Cancel();
    }
    --turns_;
    Dispatch();
    const bool next_is_ready = first == taken_;
    lock.unlock();
    idle_.notify_all();
    if (next_is_ready) on_progress_();
  }

  std::mutex mutex_;
  std::condition_variable idle_;
  bool cancelled_ = false;
  // Each of these is keyed by its first job. `waiting_` holds numbers of consecutive jobs.
  std::map<int64_t, int64_t> waiting_;
  std::map<int64_t, Cancellation> running_;
  std::map<int64_t, Batch> finished_;
  // The turns that are posted or running.
  int turns_ = 0;
  int64_t added_ = 0;
  int64_t waiting_count_ = 0;
  int64_t settled_ = 0;
  int64_t taken_ = 0;
  int64_t held_bytes_ = 0;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_ORDERED_EXECUTOR_H_
