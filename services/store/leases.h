// How nodes share the queue. A node claims a submission for a time, by the database's clock, and
// each claim has the next attempt number. Whatever a node then writes names that attempt, and is
// refused if it is no longer the one under way: so one attempt alone gives the verdict. Each
// function but the last needs a transaction that writes.

#ifndef JUIZ_SERVICES_STORE_LEASES_H_
#define JUIZ_SERVICES_STORE_LEASES_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "juiz/v1/submission.pb.h"
#include "services/store/database.h"
#include "services/store/nodes.h"

namespace juiz {

struct Lease {
  int64_t number = 0;
  std::string id;
  int64_t attempt = 0;
  bool is_rejudge = false;
  // Since it was queued: how many of its leases ran out, and how many attempts the judge failed.
  int64_t crashes = 0;
  int64_t faults = 0;
  absl::Time start;
  absl::Duration waited;
  std::string owner;
};

// Says which submissions a node wants to claim.
struct ClaimRequest {
  AbilitySet abilities;
  // It claims either rejudges, or the live submissions of one owner.
  bool rejudges = false;
  std::string owner;
  int64_t count = 1;
  // If this is set, only that submission may be claimed, whether it is live or a rejudge.
  std::string id;
};

// An owner that has live submissions waiting which a node can judge.
struct WaitingOwner {
  std::string name;
  // How long the first of them has waited.
  absl::Duration waited;
  // As in OwnerUsage.
  int64_t stored_bytes = 0;
};

// It takes a few index lookups for each owner, however many submissions wait.
absl::StatusOr<std::vector<WaitingOwner>> ListWaitingOwners(Sql& sql, const AbilitySet& abilities);

absl::StatusOr<std::vector<Lease>> Claim(Sql& sql, const ClaimRequest& claim, absl::Duration term);

// These say whether the lease still stood. If not, they wrote nothing. Each may be repeated when it
// is not known to have been committed.
absl::StatusOr<bool> Renew(Sql& sql, const Lease& lease, absl::Duration term);
// Stores the judgement so far, and the results that are new since the last report. With a summary
// it is final: the lease ends, and the webhook's delivery is stored with it.
absl::StatusOr<bool> StoreReport(Sql& sql, const Lease& lease, v1::Judgement judgement,
                                 const v1::ResultBatch& results);
// The submission gets its place in the queue back.
absl::StatusOr<bool> Release(Sql& sql, const Lease& lease, bool as_fault);
// Moves a submission that was just released a few turns back among its owner's.
absl::Status Postpone(Sql& sql, const Lease& lease);

// Queues again the submissions whose leases ran out, and gives them. One that has now had
// `most_crashes` ends as a judge error instead.
absl::StatusOr<std::vector<Lease>> ReapLeases(Sql& sql, int64_t most_crashes);

// Gives each distinct set of needs among the waiting submissions, with one index lookup for each.
absl::StatusOr<std::vector<AbilitySet>> ListNeeds(Sql& sql);
// Ends at most `count` of those with these needs that have waited over `longest_wait`, and gives
// them. A live one is a judge error; a rejudge keeps the verdict that it had.
absl::StatusOr<std::vector<Lease>> Expire(Sql& sql, const AbilitySet& needs,
                                          absl::Duration longest_wait, const std::string& error,
                                          int64_t count);

// These two are for a submission whose row in the queue this transaction has written or locked.
// It leaves the queue with no new verdict: done, if it had one before, and otherwise cancelled.
absl::Status Dequeue(Sql& sql, const Lease& lease);
// Its needs become its language, its plugin if it has one, and `jury_needs`.
absl::Status ResetNeeds(Sql& sql, int64_t number, AbilitySet jury_needs);

struct QueueDepth {
  int64_t live = 0;
  int64_t rejudges = 0;
  int64_t judging = 0;
  // The age of the oldest live submission that waits.
  absl::Duration longest_wait;
};
absl::StatusOr<QueueDepth> MeasureQueue(Sql& sql);

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_LEASES_H_
