#include "services/store/postgres_pool.h"

#include <algorithm>
#include <random>

#include "services/base/clock.h"
#include "services/store/faults.h"

namespace juiz {
namespace {

// A connection that has rested for longer is tried before it is trusted.
constexpr absl::Duration kTrustedFor = absl::Seconds(1);
constexpr absl::Duration kTrialPatience = absl::Seconds(2);
// Less than the server's own limit, which is there for a node that is frozen.
constexpr absl::Duration kLongestIdle = absl::Seconds(5);
constexpr absl::Duration kAdjustEvery = absl::Seconds(1);
constexpr absl::Duration kShortageLasts = absl::Seconds(5);
constexpr absl::Duration kTurn = absl::Milliseconds(200);
constexpr absl::Duration kIdleInTurn = absl::Milliseconds(10);
constexpr absl::Duration kRetryWithin = absl::Milliseconds(80);
// A pooler in session mode queues its clients unseen, and serves one only when another leaves.
constexpr absl::Duration kLifeBehindPooler = absl::Seconds(2);

// It is random, so that nodes do not fall into step.
absl::Duration RetryPause() {
  std::random_device random;
  return kRetryWithin * std::uniform_real_distribution(0.25, 1.0)(random);
}

}  // namespace

PostgresPool::PostgresPool(int size, Opener open)
    : size_(size),
      open_(std::move(open)),
      allowance_(size),
      closer_([this] { return CloseIdle(); }) {}

absl::StatusOr<std::shared_ptr<PostgresConnection>> PostgresPool::Take(absl::Time deadline) {
  Entry entry;
  std::unique_lock lock(mutex_);
  waiters_.push_back(&entry);
  for (absl::Time now = SteadyNow(); now < deadline; now = SteadyNow()) {
    const bool may_open = count_ < allowance_ && now >= next_open_;
    if (waiters_.front() != &entry || (idle_.empty() && !may_open)) {
      const absl::Time wake = next_open_ > now ? std::min(next_open_, deadline) : deadline;
      changed_.wait_for(lock, absl::ToChronoNanoseconds(wake - now));
      continue;
    }
    waiters_.pop_front();
    changed_.notify_all();
    const bool reuses = !idle_.empty();
    absl::Status status = reuses ? Reuse(entry, lock) : Open(entry, lock);
    if (status.ok()) status = AdjustAllowance(*entry.connection, lock);
    if (status.ok()) {
      return std::shared_ptr<PostgresConnection>(
          entry.connection.release(), [this, opened = entry.opened](PostgresConnection* lent) {
            Give({std::unique_ptr<PostgresConnection>(lent), opened, SteadyNow()});
          });
    }
    Close(entry);
    if (HasFault(status, StoreFault::kNoFreeConnection)) {
      last_refusal_ = status;
      next_open_ = SteadyNow() + RetryPause();
      NoteShortage();
    } else if (!reuses) {
      return status;
    }
    waiters_.push_front(&entry);
  }
  std::erase(waiters_, &entry);
  changed_.notify_all();
  if (!last_refusal_.ok()) return last_refusal_;
  return absl::UnavailableError(
      "the database is unavailable: every connection is waiting; try again");
}

bool PostgresPool::MayKeep(int count) const {
  const std::lock_guard lock(mutex_);
  return !is_pooled_ && allowance_ >= count;
}

absl::Status PostgresPool::Reuse(Entry& entry, std::unique_lock<std::mutex>& lock) {
  // The last one used, so that a quiet node keeps few.
  entry = std::move(idle_.back());
  idle_.pop_back();
  lock.unlock();
  PostgresConnection& connection = *entry.connection;
  absl::Status status = connection.Await(kTrialPatience);
  // A pooler may take its time to find a server, and itself checks that the server works.
  const bool is_trusted = connection.is_pooled() || SteadyNow() - entry.used < kTrustedFor;
  if (status.ok() && (!is_trusted || connection.HasInput())) {
    status = connection.Queue("SELECT 1");
    if (status.ok()) status = connection.Await(kTrialPatience);
  }
  lock.lock();
  if (status.ok()) return status;
  // The others have rested for longer still, and trying each would take too long.
  for (Entry& other : std::exchange(idle_, {})) Close(other);
  return status;
}

absl::Status PostgresPool::Open(Entry& entry, std::unique_lock<std::mutex>& lock) {
  ++count_;
  lock.unlock();
  absl::StatusOr<std::unique_ptr<PostgresConnection>> connection = open_();
  lock.lock();
  last_refusal_ = absl::OkStatus();
  if (!connection.ok()) return connection.status();
  entry = {*std::move(connection), SteadyNow(), SteadyNow()};
  is_pooled_ = entry.connection->is_pooled();
  if (entry.connection->was_queued()) NoteShortage();
  return absl::OkStatus();
}

absl::Status PostgresPool::AdjustAllowance(PostgresConnection& connection,
                                           std::unique_lock<std::mutex>& lock) {
  if (SteadyNow() < next_adjustment_) return absl::OkStatus();
  next_adjustment_ = SteadyNow() + kAdjustEvery;
  // A pooler does not show its limits, so the node feels its way up by one at a time.
  int64_t free = 2;
  if (!connection.is_pooled()) {
    lock.unlock();
    const absl::StatusOr<int64_t> counted = connection.CountFreeConnections();
    lock.lock();
    if (connection.lost()) return counted.status();
    // A role that may not look learns of a shortage only by being refused.
    free = counted.value_or(size_ + 1);
  }
  if (free <= 0) {
    NoteShortage();
  } else if (SteadyNow() > shortage_until_) {
    allowance_ = static_cast<int>(std::min<int64_t>(count_ + free - 1, size_));
    changed_.notify_all();
  }
  return absl::OkStatus();
}

void PostgresPool::NoteShortage() {
  allowance_ = std::clamp(count_ / 2, 1, allowance_);
  shortage_until_ = SteadyNow() + kShortageLasts;
  closer_.Wake();
}

bool PostgresPool::TakesTurns() const { return allowance_ == 1 && SteadyNow() < shortage_until_; }

absl::Time PostgresPool::CloseTime(const Entry& entry) const {
  if (entry.connection->lost() || count_ > allowance_) return absl::InfinitePast();
  if (TakesTurns()) return std::min(entry.opened + kTurn, entry.used + kIdleInTurn);
  return is_pooled_ ? entry.opened + kLifeBehindPooler : entry.used + kLongestIdle;
}

void PostgresPool::Close(Entry& entry) {
  // Another node that is waiting tries again within this time. A pooler keeps its own line.
  if (entry.connection != nullptr && TakesTurns() && !is_pooled_) {
    next_open_ = SteadyNow() + std::min(SteadyNow() - entry.opened, kRetryWithin);
  }
  entry.connection.reset();
  --count_;
  changed_.notify_all();
}

void PostgresPool::Give(Entry entry) {
  const std::lock_guard lock(mutex_);
  if (CloseTime(entry) <= entry.used) return Close(entry);
  idle_.push_back(std::move(entry));
  changed_.notify_all();
  if (TakesTurns()) closer_.Wake();
}

absl::Duration PostgresPool::CloseIdle() {
  const std::lock_guard lock(mutex_);
  absl::Duration pause = absl::Milliseconds(500);
  for (Entry& entry : std::exchange(idle_, {})) {
    const absl::Duration left = CloseTime(entry) - SteadyNow();
    if (left <= absl::ZeroDuration()) {
      Close(entry);
    } else {
      pause = std::min(pause, left);
      idle_.push_back(std::move(entry));
    }
  }
  return pause;
}

}  // namespace juiz
