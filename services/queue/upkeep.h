#ifndef JUIZ_SERVICES_QUEUE_UPKEEP_H_
#define JUIZ_SERVICES_QUEUE_UPKEEP_H_

#include <map>
#include <string>

#include "absl/time/time.h"
#include "services/base/loop.h"
#include "services/queue/abilities.h"
#include "services/queue/options.h"
#include "services/store/database.h"
#include "services/store/nodes.h"

namespace juiz {

// Upkeep does a shared queue's periodic work, on every node alike. It announces that the node is
// running, takes back the leases that ran out, ends the submissions that nobody can judge, and
// deletes those past their retention. A private server only takes leases back. The arguments must
// outlive it.
class Upkeep {
 public:
  // `abilities` is null for a node that others are not to count on. The node is announced when this
  // returns, if the store allows.
  Upkeep(Database& database, Abilities* abilities, const QueueOptions& options, std::string node);
  ~Upkeep();

 private:
  absl::Status Announce();
  absl::Duration Step();
  absl::Status Reap();
  // These say whether more is left to do.
  absl::StatusOr<bool> ExpireBlocked();
  absl::StatusOr<bool> DeleteOld();

  Database& database_;
  Abilities* const abilities_;
  const QueueOptions& options_;
  const std::string node_;

  absl::Time next_announcement_ = absl::InfinitePast();
  absl::Time next_sweep_ = absl::InfinitePast();
  // When this node first saw that no node meets these needs. The wait starts again after an outage,
  // or the first node to come back would end all the submissions that wait for the second.
  std::map<AbilitySet, absl::Time> blocked_since_;
  absl::Status last_failure_;
  bool failure_is_logged_ = false;

  Loop loop_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_QUEUE_UPKEEP_H_
