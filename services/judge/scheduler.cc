#include "services/judge/scheduler.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace juiz {
namespace {

// A caller that was idle starts at most this far behind the others, however long it was away.
constexpr absl::Duration kHeadStart = absl::Seconds(2);
// A caller that stays busy keeps this much credit for each slot. It is what the caller can be owed
// after waiting for the longest run of an own test.
constexpr absl::Duration kMostCreditPerSlot = absl::Minutes(1);
// A slot waits for a caller's next job for this part of the length of the job that it would start
// otherwise, which bounds the time that is wasted.
constexpr int kPatienceDivisor = 20;
constexpr absl::Duration kMostPatience = absl::Milliseconds(500);

}  // namespace

Scheduler::Scheduler(int slots, int caller_slots, Clock clock)
    : slots_(slots),
      caller_slots_(caller_slots == 0 ? slots : std::min(slots, caller_slots)),
      clock_(std::move(clock)),
      updated_(clock_()) {
  threads_.reserve(slots);
  for (int i = 0; i < slots; ++i) threads_.emplace_back([this] { Work(); });
}

Scheduler::~Scheduler() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  has_work_.notify_all();
  posted_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

bool Scheduler::has_waiting_jobs() const {
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(accounts_,
                             [this](const auto& entry) { return CanStart(entry.second); });
}

int Scheduler::busy_slots() const {
  const std::lock_guard lock(mutex_);
  return busy_;
}

std::vector<absl::Duration> Scheduler::TimeUsedBy(const std::vector<std::string>& callers) {
  const Account newcomer;
  std::vector<absl::Duration> times;
  times.reserve(callers.size());
  const std::lock_guard lock(mutex_);
  UpdateAccounts();
  for (const std::string& caller : callers) {
    const auto found = accounts_.find(caller);
    times.push_back(TimeUsed(found == accounts_.end() ? newcomer : found->second));
  }
  return times;
}

void Scheduler::Post(std::function<void()> job, Priority priority, const std::string& caller) {
  // It notifies under the lock, since the job's end may let its poster's owner destroy this.
  const std::lock_guard lock(mutex_);
  if (priority == Priority::kLive) {
    UpdateAccounts();
    Account& account = accounts_[caller];
    account.used = TimeUsed(account);
    account.waiting.push_back({std::move(job), ++job_count_});
    posted_.notify_all();
  } else {
    background_.push_back({std::move(job)});
  }
  has_work_.notify_one();
}

void Scheduler::Work() {
  std::unique_lock lock(mutex_);
  while (true) {
    UpdateAccounts();
    if (Account* account = NextAccount()) {
      Serve(*account, lock);
    } else if (!background_.empty()) {
      RunJob(background_, lock);
    } else if (closing_) {
      return;
    } else {
      has_work_.wait(lock);
    }
  }
}

void Scheduler::RunJob(std::deque<Job>& jobs, std::unique_lock<std::mutex>& lock) {
  std::function<void()> job = std::move(jobs.front().run);
  jobs.pop_front();
  ++busy_;
  lock.unlock();
  job();
  job = nullptr;  // What it held may post as it goes.
  lock.lock();
  --busy_;
}

void Scheduler::Serve(Account& account, std::unique_lock<std::mutex>& lock) {
  const absl::Time start = updated_;
  ++account.held_slots;
  RunJob(account.waiting, lock);
  UpdateAccounts();
  account.job_length = std::max(updated_ - start, account.job_length / 2);
  AwaitNextJob(account, lock);
  --account.held_slots;
}

// A caller's next submission comes a moment after its last has ended. If the slot went to another
// caller's long job in each such gap, the two would take turns by jobs and not by time. So a caller
// that is owed time keeps the slot for that moment, and is charged for it.
void Scheduler::AwaitNextJob(const Account& account, std::unique_lock<std::mutex>& lock) {
  const Account* rival = account.waiting.empty() ? NextAccount() : nullptr;
  if (rival == nullptr || rival->used <= account.used) return;
  const absl::Duration patience =
      std::min({rival->job_length / kPatienceDivisor, kMostPatience, rival->used - account.used});
  posted_.wait_for(lock, absl::ToChronoMicroseconds(patience),
                   [&] { return closing_ || !account.waiting.empty() || NextAccount() != rival; });
  UpdateAccounts();
}

// Charges for the slots that are held, raises the level, and forgets the callers that owe nothing.
void Scheduler::UpdateAccounts() {
  const absl::Time now = clock_();
  const absl::Duration passed = now - std::exchange(updated_, now);
  absl::Duration least_waiting = absl::InfiniteDuration();
  absl::Duration most_running = -absl::InfiniteDuration();
  for (auto& [caller, account] : accounts_) {
    account.used += passed * account.held_slots;
    if (CanStart(account)) least_waiting = std::min(least_waiting, account.used);
    if (account.held_slots > 0) most_running = std::max(most_running, account.used);
  }
  // A busy caller that needs few slots would otherwise fall behind the others without bound.
  const absl::Duration lowest =
      (least_waiting == absl::InfiniteDuration() ? most_running : least_waiting) -
      kMostCreditPerSlot * slots_;
  absl::Duration least_busy = absl::InfiniteDuration();
  for (auto& [caller, account] : accounts_) {
    if (account.is_idle()) continue;
    account.used = std::max(account.used, lowest);
    least_busy = std::min(least_busy, account.used);
  }
  if (least_busy != absl::InfiniteDuration()) level_ = std::max(level_, least_busy);
  std::erase_if(accounts_, [this](const auto& entry) {
    return entry.second.is_idle() && entry.second.used <= level_ - kHeadStart;
  });
}

absl::Duration Scheduler::TimeUsed(const Account& account) const {
  return account.is_idle() ? std::max(account.used, level_ - kHeadStart) : account.used;
}

bool Scheduler::CanStart(const Account& account) const {
  return !account.waiting.empty() && account.held_slots < caller_slots_;
}

Scheduler::Account* Scheduler::NextAccount() {
  const auto place = [](const Account& account) {
    return std::tuple(account.used, account.waiting.front().number);
  };
  Account* next = nullptr;
  for (auto& [caller, account] : accounts_) {
    if (CanStart(account) && (next == nullptr || place(account) < place(*next))) next = &account;
  }
  return next;
}

}  // namespace juiz
