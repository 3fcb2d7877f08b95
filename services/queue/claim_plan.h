// Decides whose submissions a node claims. The scheduler shares the slots by the time that callers
// have used, but only among the submissions that the node holds. So the node has room for a caller
// as long as the work that would go before that caller's does not fill the slots.

#ifndef JUIZ_SERVICES_QUEUE_CLAIM_PLAN_H_
#define JUIZ_SERVICES_QUEUE_CLAIM_PLAN_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"

namespace juiz {

// The load that fills one slot. Quick submissions take about as long as a node's round, so it holds
// several for each slot. Otherwise it holds one, and leaves the rest to other nodes.
inline constexpr int64_t kSlotLoad = 8;
inline int64_t LoadOfOne(bool is_quick) { return is_quick ? 1 : kSlotLoad; }

// A caller that has live submissions on this node, or waiting in the store.
struct CallerStanding {
  std::string name;
  // As the scheduler gives it.
  absl::Duration used;
  bool is_quick = false;
  // How many of its submissions the node holds.
  int64_t held = 0;
  // How long its next submission has waited, if it has one.
  std::optional<absl::Duration> waited;

  int64_t load() const { return held * LoadOfOne(is_quick); }
};

// Gives how many more submissions to claim for each caller.
std::vector<int64_t> PlanClaims(std::vector<CallerStanding> callers, int slots, int caller_slots);

}  // namespace juiz

#endif  // JUIZ_SERVICES_QUEUE_CLAIM_PLAN_H_
