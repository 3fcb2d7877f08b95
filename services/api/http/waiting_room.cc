#include "services/api/http/waiting_room.h"

#include "absl/time/clock.h"
#include "services/base/clock.h"
#include "services/base/future.h"

namespace juiz {
namespace {

// The places beyond the capacity, which are for callers with fewer than kFewWaiting.
constexpr int kReserve = 128;
constexpr int kFewWaiting = 16;
constexpr absl::Duration kLongestWait = absl::Minutes(5);
// A caller that has closed only its own side looks like one that has left, so it gets this long.
constexpr absl::Duration kShortestWait = absl::Seconds(30);

}  // namespace

std::shared_ptr<void> WaitingRoom::Enter(const std::string& caller, int64_t caller_limit) {
  const absl::MutexLock lock(&mutex_);
  int& own = by_caller_[caller];
  if (closed_ || own >= caller_limit || waiting_ >= kCapacity + (own < kFewWaiting ? kReserve : 0))
    return nullptr;
  ++waiting_;
  ++own;
  return std::shared_ptr<int>(&own, [this](int* count) {
    const absl::MutexLock leaving(&mutex_);
    --waiting_;
    --*count;
  });
}

bool WaitingRoom::CloseAndWait(absl::Duration timeout) {
  const absl::MutexLock lock(&mutex_);
  closed_ = true;
  const auto empty = [this] { return waiting_ == 0; };
  return mutex_.AwaitWithTimeout(absl::Condition(&empty), timeout);
}

v1::Submission AwaitVerdict(Queue& queue, const Caller& caller, const HttpRequest& request,
                            v1::Submission submission) {
  const absl::Time start = SteadyNow();
  const auto may_wait = [&] {
    const absl::Duration waited = SteadyNow() - start;
    return waited < kLongestWait && !queue.closed() &&
           (waited < kShortestWait || !request.has_hung_up());
  };
  for (Watch watch{caller, submission.id()}; may_wait();) {
    Watchers::Ticket ticket = 0;
    auto coming = Ask<absl::StatusOr<WatchUpdate>>(
        [&](const auto& reply) { ticket = queue.Await(watch, reply); });
    while (coming.wait_for(std::chrono::seconds(1)) == std::future_status::timeout) {
      if (!may_wait()) queue.Abandon(ticket);
    }
    absl::StatusOr<WatchUpdate> update = coming.get();
    if (absl::IsNotFound(update.status()) || absl::IsDataLoss(update.status())) break;
    if (!update.ok()) {
      // The store may be back in a moment.
      if (may_wait()) absl::SleepFor(absl::Milliseconds(250));
      continue;
    }
    submission = std::move(update->submission);
    if (update->is_last) break;
    // Only the revision advances, so the last update has the tests however early they were stored.
    watch.revision = update->next.revision;
  }
  return submission;
}

}  // namespace juiz
