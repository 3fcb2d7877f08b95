#include "services/api/grpc/request_memory.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "services/base/clock.h"
#include "services/base/text.h"

namespace juiz {
namespace {

// A submitter's request may bring its caller's share up to the first, and the total up to the
// second. An admin's may bring the total up to the third, so submitters cannot keep admins out.
constexpr int64_t kMostBytesOfSubmitter = 128 * kMiB;
constexpr int64_t kMostBytesForSubmitters = 256 * kMiB;
constexpr int64_t kMostBytesForAdmins = 320 * kMiB;
// A request that waits is not parsed or copied yet, so it costs much less than one that is served.
constexpr int64_t kMostWaitingBytes = 384 * kMiB;
constexpr absl::Duration kLongestWaitForMemory = absl::Seconds(20);

}  // namespace

void RequestMemory::Reserve(const Caller& caller, int64_t bytes, bool may_wait, Done done) {
  if (bytes <= kSmallBytes) return done(Reservation());
  std::unique_lock lock(mutex_);
  absl::StatusOr<Reservation> reserved = TryReserve(caller, bytes);
  if (reserved.ok() || !may_wait || waiting_bytes_ + bytes > kMostWaitingBytes) {
    lock.unlock();
    return done(std::move(reserved));
  }
  waiting_bytes_ += bytes;
  waiters_.push_back({caller, bytes, SteadyNow() + kLongestWaitForMemory, std::move(done)});
  if (!loop_) loop_.emplace([this] { return ServeWaiter(); });
  loop_->Wake();
}

absl::StatusOr<RequestMemory::Reservation> RequestMemory::TryReserve(const Caller& caller,
                                                                     int64_t bytes) {
  int64_t& own = by_caller_[caller.name];
  const bool is_past_own = !caller.is_admin() && own + bytes > kMostBytesOfSubmitter;
  const int64_t most = caller.is_admin() ? kMostBytesForAdmins : kMostBytesForSubmitters;
  if (is_past_own || bytes_ + bytes > most) {
    return absl::ResourceExhaustedError(absl::StrCat(
        is_past_own ? "this caller's" : "all", " open requests may take at most ",
        FormatBytes(is_past_own ? kMostBytesOfSubmitter : most), "; try again shortly"));
  }
  own += bytes;
  bytes_ += bytes;
  return Reservation(&own, [this, bytes](int64_t* share) {
    const std::lock_guard lock(mutex_);
    *share -= bytes;
    bytes_ -= bytes;
    if (!waiters_.empty()) loop_->Wake();
  });
}

absl::Duration RequestMemory::ServeWaiter() {
  std::unique_lock lock(mutex_);
  const absl::Time now = SteadyNow();
  for (auto waiter = waiters_.begin(); waiter != waiters_.end(); ++waiter) {
    absl::StatusOr<Reservation> reserved = TryReserve(waiter->caller, waiter->bytes);
    if (!reserved.ok() && now < waiter->deadline) continue;
    const Done done = std::move(waiter->done);
    waiting_bytes_ -= waiter->bytes;
    waiters_.erase(waiter);
    lock.unlock();
    done(std::move(reserved));
    return absl::ZeroDuration();
  }
  return waiters_.empty() ? absl::InfiniteDuration() : waiters_.front().deadline - now;
}

}  // namespace juiz
