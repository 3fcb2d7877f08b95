#include "services/queue/node.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <map>

#include "services/base/clock.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/queue/events.h"
#include "services/store/faults.h"
#include "services/store/submission_reader.h"
#include "services/store/submission_rows.h"

namespace juiz {
namespace {

// A notification may be lost, and SQLite carries none between processes.
constexpr absl::Duration kPollEvery = absl::Milliseconds(500);
constexpr absl::Duration kPauseAfterFailure = absl::Milliseconds(250);
constexpr absl::Duration kPauseAfterHandingBack = absl::Seconds(1);
// Every run may wait for over a second, so a shorter pause of the machine fails no test.
constexpr absl::Duration kStall = absl::Milliseconds(750);
// How often a node that has no room looks for a caller who should go before those that it holds.
constexpr absl::Duration kLookEvery = absl::Milliseconds(100);
constexpr absl::Duration kQuick = absl::Milliseconds(10);
constexpr absl::Duration kNotQuickAfter = absl::Milliseconds(150);
// A submission that has lost this many nodes is judged alone, so that if it kills the next one no
// other takes the blame.
constexpr int64_t kSuspectCrashes = 2;
// The outputs of submissions that were accepted may take a caller this far past its storage limit.
// The rest of them then wait.
constexpr int64_t kStorageOverdraft = kGiB;
// No token can have this name.
constexpr char kAllRejudges[] = "(rejudges)";

std::string CallerOf(const Lease& lease) { return lease.is_rejudge ? kAllRejudges : lease.owner; }
bool IsSuspect(const Lease& lease) { return lease.crashes >= kSuspectCrashes; }
bool HasEnded(const Attempt& attempt) { return attempt.ending() != Attempt::Ending::kNone; }

}  // namespace

Node::Node(Database& database, Judge& judge, Library& library, Abilities& abilities,
           const QueueOptions& options, std::string name)
    : database_(database),
      judge_(judge),
      library_(library),
      abilities_(abilities),
      options_(options),
      name_(std::move(name)),
      loop_([this] { return Step(); }),
      listening_(database.Listen([this](absl::string_view news) {
        if (news.empty() || news == kQueueGrew) {
          queue_grew_ = true;
        } else if (news == kLeaseWithdrawn) {
          lease_withdrawn_ = true;
        } else {
          return;
        }
        loop_.Wake();
      })) {}

Node::~Node() {
  loop_.Stop();
  if (attempts_.empty()) return;
  for (Attempt& attempt : attempts_) {
    if (!HasEnded(attempt)) attempt.EndAsSurplus();
  }
  Round round;
  const absl::Status status = Transact(/*renewing=*/false, /*claiming=*/false, round);
  if (status.ok()) Commit(round);
  if (!status.ok()) spdlog::warn("the leases must run out, since {}", Printable(status.message()));
}

void Node::Want(const std::string& id) {
  {
    const std::lock_guard lock(mutex_);
    wanted_.insert(id);
  }
  queue_grew_ = true;
  loop_.Wake();
}

absl::Duration Node::Step() {
  const absl::Time start = SteadyNow();
  const bool stalled = start - std::exchange(last_step_, start) > kStall;
  ShedSurplus();
  absl::Time due = absl::InfiniteFuture();
  for (Attempt& attempt : attempts_) {
    if (stalled) attempt.NoteStall();
    if (!IsSuspect(attempt.lease()) || attempts_.size() == 1) attempt.Advance();
    if (attempt.ending() == Attempt::Ending::kHandBack) {
      abilities_.Forget();
      no_claim_before_ = SteadyNow() + kPauseAfterHandingBack;
    }
    due = std::min(due, attempt.due());
  }
  if (queue_grew_.exchange(false)) next_claim_ = absl::InfinitePast();
  if (lease_withdrawn_.exchange(false)) next_renewal_ = absl::InfinitePast();
  const absl::Time renew_at = attempts_.empty() ? absl::InfiniteFuture() : next_renewal_;
  const absl::Time claim_at = std::max(WhenToClaim(), no_claim_before_);
  const absl::Time now = SteadyNow();
  due = std::max(no_write_before_, std::min({due, renew_at, claim_at}));
  if (due > now) return attempts_.empty() ? due - now : std::min(due - now, kStall / 3);

  if (must_renew_alone_) {
    must_renew_alone_ = !RenewAll().ok();
    return kPauseAfterFailure;
  }
  Round round;
  const bool renewing = renew_at <= now || attempts_.empty();
  if (const absl::Status status = Transact(renewing, claim_at <= now, round); !status.ok()) {
    if (!std::exchange(store_is_failing_, true)) {
      spdlog::error("judging waits for the store: {}", Printable(status.message()));
    }
    // A lock on one submission's row fails every round, and must not cost the node its leases.
    must_renew_alone_ = HasFault(status, StoreFault::kLocked) && !attempts_.empty();
    no_write_before_ = SteadyNow() + kPauseAfterFailure;
    return kPauseAfterFailure;
  }
  if (std::exchange(store_is_failing_, false)) spdlog::info("the store works again");
  if (renewing) next_renewal_ = now + options_.lease / 4;
  if (claim_at <= now) {
    last_claim_ = now;
    more_may_wait_ = round.more_may_wait;
    next_claim_ = now + (more_may_wait_ ? kLookEvery : kPollEvery);
  }
  Commit(round);
  return absl::ZeroDuration();
}

// Once a caller's submission proves slow, those claimed beyond the slots are handed back. Otherwise
// other nodes could not take them.
void Node::ShedSurplus() {
  if (options_.is_private) return;
  // It has only the callers that have a slow submission.
  std::map<std::string, int> kept;
  for (Attempt& attempt : attempts_) {
    const std::string caller = CallerOf(attempt.lease());
    if (HasEnded(attempt) || (attempt.duration() <= kNotQuickAfter && !kept.contains(caller)))
      continue;
    quick_callers_.erase(caller);
    const int slots =
        attempt.lease().is_rejudge ? judge_.slots() : judge_.scheduler().caller_slots();
    if (++kept[caller] > slots && attempt.presumed_quick()) attempt.EndAsSurplus();
  }
}

absl::Status Node::Transact(bool renewing, bool claiming, Round& round) {
  const AbilitySet abilities = claiming ? abilities_.Current() : AbilitySet();
  const absl::Time now = SteadyNow();
  return database_.Write([&](Sql& sql) -> absl::Status {
    for (Attempt& attempt : attempts_) {
      bool stands = true;
      if (attempt.due() <= now) {
        JUIZ_ASSIGN_OR_RETURN(stands, attempt.Store(sql));
        round.stored.push_back(&attempt);
      }
      if (stands && renewing && !HasEnded(attempt)) {
        JUIZ_ASSIGN_OR_RETURN(stands, Renew(sql, attempt.lease(), options_.lease));
      }
      if (!stands) round.lost.insert(&attempt);
    }
    return claiming ? ClaimWork(sql, abilities, round) : absl::OkStatus();
  });
}

absl::Status Node::RenewAll() {
  return database_.Write([this](Sql& sql) -> absl::Status {
    for (const Attempt& attempt : attempts_)
      JUIZ_RETURN_IF_ERROR(Renew(sql, attempt.lease(), options_.lease).status());
    return absl::OkStatus();
  });
}

absl::Time Node::WhenToClaim() {
  bool any_ended = false;
  for (const Attempt& attempt : attempts_) {
    if (!HasEnded(attempt) && IsSuspect(attempt.lease())) return absl::InfiniteFuture();
    any_ended |= HasEnded(attempt);
  }
  if (options_.is_private) {
    const std::lock_guard lock(mutex_);
    if (wanted_.empty()) return absl::InfiniteFuture();
  }
  if (any_ended) return more_may_wait_ ? absl::InfinitePast() : next_claim_;
  if (options_.is_private || Room({}, /*with_rejudges=*/false) > 0) return next_claim_;
  return std::max(next_claim_, last_claim_ + kLookEvery);
}

int64_t Node::Room(const std::list<Attempt>& claimed, bool with_rejudges) const {
  int64_t room = judge_.slots() * kSlotLoad;
  for (const std::list<Attempt>* attempts : {&attempts_, &claimed}) {
    for (const Attempt& attempt : *attempts) {
      if (HasEnded(attempt) || (attempt.lease().is_rejudge && !with_rejudges)) continue;
      room -= LoadOfOne(quick_callers_.contains(CallerOf(attempt.lease())));
    }
  }
  return room;
}

absl::Status Node::ClaimWork(Sql& sql, const AbilitySet& abilities, Round& round) {
  if (options_.is_private) {
    std::unique_lock lock(mutex_);
    const std::set<std::string> wanted = wanted_;
    lock.unlock();
    for (const std::string& id : wanted)
      JUIZ_RETURN_IF_ERROR(Take(sql, {.abilities = abilities, .id = id}, round).status());
    return absl::OkStatus();
  }
  // Rejudges yield the slots, so they take no room from live work.
  JUIZ_RETURN_IF_ERROR(ClaimLive(sql, abilities, round));
  const int64_t load = LoadOfOne(quick_callers_.contains(kAllRejudges));
  const int64_t count = (Room(round.claimed, /*with_rejudges=*/true) + load - 1) / load;
  if (count > 0)
    return Take(sql, {.abilities = abilities, .rejudges = true, .count = count}, round).status();
  round.more_may_wait = true;
  return absl::OkStatus();
}

absl::StatusOr<std::vector<CallerStanding>> Node::ReadStandings(Sql& sql,
                                                                const AbilitySet& abilities) {
  JUIZ_ASSIGN_OR_RETURN(const std::vector<WaitingOwner> owners, ListWaitingOwners(sql, abilities));
  std::map<std::string, CallerStanding> by_name;
  for (const WaitingOwner& owner : owners) {
    if (options_.storage_limit == 0 ||
        owner.stored_bytes < options_.storage_limit + kStorageOverdraft)
      by_name[owner.name].waited = owner.waited;
  }
  for (const Attempt& attempt : attempts_) {
    if (!HasEnded(attempt) && !attempt.lease().is_rejudge) ++by_name[attempt.lease().owner].held;
  }
  std::vector<std::string> names;
  std::vector<CallerStanding> callers;
  for (auto& [name, caller] : by_name) {
    caller.name = names.emplace_back(name);
    caller.is_quick = quick_callers_.contains(name);
    callers.push_back(std::move(caller));
  }
  const std::vector<absl::Duration> times = judge_.scheduler().TimeUsedBy(names);
  for (size_t i = 0; i < callers.size(); ++i) callers[i].used = times[i];
  return callers;
}

absl::Status Node::ClaimLive(Sql& sql, const AbilitySet& abilities, Round& round) {
  JUIZ_ASSIGN_OR_RETURN(std::vector<CallerStanding> callers, ReadStandings(sql, abilities));
  // If a caller has fewer than were planned, the rest of its room goes to the others.
  for (bool fell_short = true; std::exchange(fell_short, false) && !round.holds_suspect;) {
    const std::vector<int64_t> counts =
        PlanClaims(callers, judge_.slots(), judge_.scheduler().caller_slots());
    for (size_t i = 0; i < callers.size(); ++i) {
      if (counts[i] == 0) continue;
      JUIZ_ASSIGN_OR_RETURN(
          const int64_t taken,
          Take(sql, {.abilities = abilities, .owner = callers[i].name, .count = counts[i]}, round));
      callers[i].held += taken;
      if (taken == counts[i]) continue;
      callers[i].waited.reset();
      fell_short = true;
    }
  }
  for (const CallerStanding& caller : callers) round.more_may_wait |= caller.waited.has_value();
  return absl::OkStatus();
}

absl::StatusOr<int64_t> Node::Take(Sql& sql, const ClaimRequest& claim, Round& round) {
  if (round.holds_suspect) return 0;
  JUIZ_ASSIGN_OR_RETURN(std::vector<Lease> leases, Claim(sql, claim, options_.lease));
  for (Lease& lease : leases) {
    if (round.holds_suspect) {
      JUIZ_RETURN_IF_ERROR(Release(sql, lease, /*as_fault=*/false).status());
      continue;
    }
    round.holds_suspect = IsSuspect(lease);
    absl::StatusOr<v1::CreateSubmissionRequest> request = ReadRequest(sql, lease.number);
    if (!absl::IsDataLoss(request.status())) JUIZ_RETURN_IF_ERROR(request.status());
    Attempt& attempt =
        round.claimed.emplace_back(database_, judge_, library_, abilities_, std::move(lease),
                                   std::move(request), name_, loop_.Waker());
    if (quick_callers_.contains(CallerOf(attempt.lease()))) attempt.PresumeQuick();
  }
  round.more_may_wait |= round.holds_suspect || std::ssize(leases) == claim.count;
  return std::ssize(leases);
}

void Node::Commit(Round& round) {
  for (Attempt* attempt : round.stored) attempt->Stored();
  attempts_.remove_if([&](const Attempt& attempt) {
    const bool lost = round.lost.contains(&attempt);
    if (!lost && !HasEnded(attempt)) return false;
    Announce(attempt, lost);
    if (lost) {
      next_claim_ = absl::InfinitePast();
    } else if (attempt.ending() == Attempt::Ending::kVerdict) {
      const std::string caller = CallerOf(attempt.lease());
      if (attempt.work() >= kQuick) {
        quick_callers_.erase(caller);
      } else if (quick_callers_.insert(caller).second) {
        next_claim_ = absl::InfinitePast();
      }
    }
    return true;
  });
  for (const Attempt& attempt : round.claimed) {
    const Lease& lease = attempt.lease();
    LogEvent("claimed", lease.id, {{"attempt", lease.attempt}});
    if (!lease.is_rejudge) options_.on_claim(lease.waited);
  }
  attempts_.splice(attempts_.end(), round.claimed);
}

void Node::Announce(const Attempt& attempt, bool lost) const {
  const Lease& lease = attempt.lease();
  if (lost) {
    LogEvent("lease_lost", lease.id, {{"attempt", lease.attempt}});
  } else if (attempt.ending() == Attempt::Ending::kVerdict) {
    const v1::Judgement& judgement = attempt.judgement();
    LogEvent("judged", lease.id,
             {{"attempt", lease.attempt},
              {"verdict", Verdict_Name(judgement.summary().verdict())},
              {"seconds", absl::ToDoubleSeconds(attempt.duration())}});
    options_.on_verdict(judgement.summary().verdict(), judgement.compile());
  } else if (attempt.trouble().ok()) {
    LogEvent("handed_back", lease.id, {{"attempt", lease.attempt}});
  } else {
    LogEvent(attempt.ending() == Attempt::Ending::kDropped ? "rejudge_dropped" : "handed_back",
             lease.id, {{"attempt", lease.attempt}, {"reason", attempt.trouble().message()}},
             /*is_warning=*/true);
  }
}

}  // namespace juiz
