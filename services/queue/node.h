#ifndef JUIZ_SERVICES_QUEUE_NODE_H_
#define JUIZ_SERVICES_QUEUE_NODE_H_

#include <atomic>
#include <list>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "services/base/loop.h"
#include "services/queue/abilities.h"
#include "services/queue/attempt.h"
#include "services/queue/claim_plan.h"
#include "services/queue/options.h"
#include "services/store/database.h"

namespace juiz {

// Takes submissions from the store to the pipeline, and their results back. One thread does it, in
// rounds: each is one transaction that stores what has been found, renews leases and claims more,
// so a busy node syncs once for many submissions. The arguments must outlive it.
class Node {
 public:
  Node(Database& database, Judge& judge, Library& library, Abilities& abilities,
       const QueueOptions& options, std::string name);
  // Stores the verdicts that it has, and hands the other leases back.
  ~Node();

  // For a private server: the submission is to be judged here, unless another node has it.
  void Want(const std::string& id);

 private:
  // What a round's transaction did.
  struct Round {
    std::vector<Attempt*> stored;
    std::set<const Attempt*> lost;
    std::list<Attempt> claimed;
    bool more_may_wait = false;
    bool holds_suspect = false;
  };

  absl::Duration Step();
  void ShedSurplus();
  absl::Status Transact(bool renewing, bool claiming, Round& round);
  absl::Status RenewAll();
  absl::Time WhenToClaim();
  // The room that its attempts leave, as a load. It is negative if they more than fill the slots.
  int64_t Room(const std::list<Attempt>& claimed, bool with_rejudges) const;
  absl::StatusOr<std::vector<CallerStanding>> ReadStandings(Sql& sql, const AbilitySet& abilities);
  absl::Status ClaimWork(Sql& sql, const AbilitySet& abilities, Round& round);
  absl::Status ClaimLive(Sql& sql, const AbilitySet& abilities, Round& round);
  // Adds the claims to the round, and says how many they were.
  absl::StatusOr<int64_t> Take(Sql& sql, const ClaimRequest& claim, Round& round);
  void Commit(Round& round);
  void Announce(const Attempt& attempt, bool lost) const;

  Database& database_;
  Judge& judge_;
  Library& library_;
  Abilities& abilities_;
  const QueueOptions& options_;
  const std::string name_;

  std::list<Attempt> attempts_;
  // The callers whose last submission was quick. All rejudges count as one caller here.
  std::set<std::string> quick_callers_;
  bool more_may_wait_ = false;
  bool store_is_failing_ = false;
  bool must_renew_alone_ = false;
  absl::Time last_step_ = absl::InfiniteFuture();
  absl::Time next_renewal_ = absl::InfinitePast();
  absl::Time next_claim_ = absl::InfinitePast();
  absl::Time last_claim_ = absl::InfinitePast();
  absl::Time no_claim_before_ = absl::InfinitePast();
  absl::Time no_write_before_ = absl::InfinitePast();

  std::atomic<bool> queue_grew_ = false;
  std::atomic<bool> lease_withdrawn_ = false;
  std::mutex mutex_;
  std::set<std::string> wanted_;

  Loop loop_;
  const std::shared_ptr<void> listening_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_QUEUE_NODE_H_
