#include "services/queue/watchers.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/strip.h"
#include "services/base/clock.h"
#include "services/base/status.h"
#include "services/queue/disclosure.h"
#include "services/store/submission_reader.h"
#include "services/store/submission_rows.h"

namespace juiz {
namespace {

constexpr absl::Duration kReadEvery = absl::Milliseconds(250);
// With many watches, polling takes no more than this part of the time.
constexpr int kPollShare = 10;
constexpr size_t kMostInOneRead = 64;

absl::StatusOr<std::optional<WatchUpdate>> Observe(Sql& sql, const RunningNodes& nodes,
                                                   const Watch& watch) {
  JUIZ_ASSIGN_OR_RETURN(const SubmissionHead head, ReadHead(sql, nodes, watch.caller, watch.id));
  // Even an empty message would tell that a test has ended.
  const bool shows_tests = FeedbackFor(watch.caller, head.submission.own_test()) == Feedback::kFull;
  const std::string revision = absl::StrCat(shows_tests ? head.reports : 0, " ", head.revision);
  if (revision == watch.revision) return std::nullopt;
  WatchUpdate update{.next = watch};
  JUIZ_ASSIGN_OR_RETURN(update.submission, ReadSubmission(sql, head));
  v1::Submission& submission = update.submission;
  Watch& next = update.next;
  if (shows_tests && submission.has_judgement()) {
    v1::Judgement& judgement = *submission.mutable_judgement();
    if (std::exchange(next.attempt, judgement.attempt()) != judgement.attempt())
      next.tests_seen = 0;
    JUIZ_RETURN_IF_ERROR(ReadTests(sql, head.number, next.tests_seen, judgement));
    next.tests_seen += judgement.tests_size();
  }
  const bool more_tests = submission.judgement().more_tests();
  next.revision = more_tests ? "" : revision;
  update.is_last = !more_tests && (submission.state() == v1::SUBMISSION_STATE_DONE ||
                                   submission.state() == v1::SUBMISSION_STATE_CANCELLED);
  Disclose(watch.caller, submission);
  return update;
}

}  // namespace

Watchers::Watchers(Database& database, Abilities* own_abilities)
    : database_(database),
      own_abilities_(own_abilities),
      loop_([this] { return Step(); }),
      listening_(database.Listen([this](absl::string_view news) { Hear(news); })) {}

Watchers::Ticket Watchers::Await(Watch watch, Reply<WatchUpdate> reply) {
  const std::lock_guard lock(mutex_);
  const Ticket ticket = ++last_ticket_;
  by_id_.emplace(watch.id, ticket);
  waiters_[ticket] = {std::move(watch), std::move(reply)};
  to_look_at_.insert(ticket);
  loop_.Wake();
  return ticket;
}

void Watchers::Abandon(Ticket ticket) {
  const std::lock_guard lock(mutex_);
  abandoned_.push_back(ticket);
  loop_.Wake();
}

void Watchers::Close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  loop_.Wake();
}

void Watchers::Hear(absl::string_view news) {
  if (!absl::ConsumePrefix(&news, kSubmissionChanged)) return;
  const std::lock_guard lock(mutex_);
  for (auto entry = by_id_.lower_bound({std::string(news), 0});
       entry != by_id_.end() && entry->first == news; ++entry) {
    to_look_at_.insert(entry->second);
    loop_.Wake();
  }
}

absl::Duration Watchers::Step() {
  const absl::Time start = SteadyNow();
  std::unique_lock lock(mutex_);
  const bool closed = closed_;
  const bool polling = closed || start >= next_poll_;
  std::set<Ticket> tickets = std::exchange(to_look_at_, {});
  if (polling) {
    for (const auto& [ticket, waiter] : waiters_) tickets.insert(ticket);
  }
  const std::vector<Ticket> abandoned = std::exchange(abandoned_, {});
  lock.unlock();

  for (const Ticket ticket : abandoned) Answer(ticket, absl::CancelledError());
  while (!tickets.empty()) {
    std::vector<Ticket> some;
    while (!tickets.empty() && some.size() < kMostInOneRead)
      some.push_back(tickets.extract(tickets.begin()).value());
    if (!closed) Look(some);
    for (size_t i = 0; closed && i < some.size(); ++i) {
      Answer(some[i],
             absl::UnavailableError("the server is shutting down; watch again, on any node"));
    }
  }

  const absl::Time end = SteadyNow();
  lock.lock();
  if (polling)
    next_poll_ = end + std::clamp(kPollShare * (end - start), kReadEvery, absl::Seconds(10));
  return waiters_.empty() ? absl::InfiniteDuration() : next_poll_ - end;
}

void Watchers::Look(const std::vector<Ticket>& tickets) {
  struct Case {
    Ticket ticket;
    const Watch* watch;
    absl::StatusOr<std::optional<WatchUpdate>> found;
  };
  std::vector<Case> cases;
  {
    const std::lock_guard lock(mutex_);
    for (const Ticket ticket : tickets) {
      const auto waiter = waiters_.find(ticket);
      if (waiter == waiters_.end()) continue;
      cases.push_back({ticket, &waiter->second.watch, NoSuchSubmission(waiter->second.watch.id)});
    }
  }
  if (cases.empty()) return;
  const AbilitySet own = own_abilities_ == nullptr ? AbilitySet() : own_abilities_->Current();
  const absl::Status status = database_.Read([&](Sql& sql) -> absl::Status {
    JUIZ_ASSIGN_OR_RETURN(RunningNodes nodes, RunningNodes::Read(sql));
    if (own_abilities_ != nullptr) nodes.Add(own);
    for (Case& one : cases) {
      one.found = Observe(sql, nodes, *one.watch);
      if (absl::IsNotFound(one.found.status()) || absl::IsDataLoss(one.found.status())) continue;
      JUIZ_RETURN_IF_ERROR(one.found.status());
    }
    return absl::OkStatus();
  });
  for (Case& one : cases) {
    if (!status.ok() || !one.found.ok()) {
      Answer(one.ticket, status.ok() ? one.found.status() : status);
    } else if (one.found->has_value()) {
      Answer(one.ticket, **std::move(one.found));
    }
  }
}

void Watchers::Answer(Ticket ticket, absl::StatusOr<WatchUpdate> update) {
  std::unique_lock lock(mutex_);
  const auto waiter = waiters_.extract(ticket);
  if (waiter.empty()) return;
  by_id_.erase({waiter.mapped().watch.id, ticket});
  lock.unlock();
  waiter.mapped().reply(std::move(update));
}

}  // namespace juiz
