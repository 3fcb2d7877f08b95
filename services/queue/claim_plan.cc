#include "services/queue/claim_plan.h"

#include <algorithm>
#include <tuple>

namespace juiz {
namespace {

// A caller that has used this much more than another takes no room from it. It is less than the
// scheduler's head start, so a newcomer has room at once.
constexpr absl::Duration kClearLead = absl::Seconds(1);
// What each submission that is held is expected to use. It spreads a round's claims among callers.
constexpr absl::Duration kExpectedPerLoad = absl::Milliseconds(10);
// A full node leaves a new submission for this long to the nodes that have a free slot.
constexpr absl::Duration kLeftToOtherNodes = absl::Milliseconds(100);
// These bound what a node holds: a few times its slots, and then only callers' first submissions.
constexpr int64_t kMostTimesFull = 3;
constexpr int64_t kMostFirstSubmissions = 32;

bool HasRoom(const CallerStanding& caller, const std::vector<const CallerStanding*>& holders,
             int64_t capacity, int64_t share) {
  const bool is_first = caller.held == 0;
  int64_t total = 0;
  int64_t before = 0;
  // A caller that is owed time has its next submission ready, so that it does not lose the slot.
  int64_t spare = 0;
  for (const CallerStanding* holder : holders) {
    total += holder->load();
    if (holder->used > caller.used + kClearLead) {
      spare = kSlotLoad;
    } else {
      // Against a caller that holds nothing, another's second submission has no right to a slot.
      before += is_first ? std::min(holder->load(), kSlotLoad) : holder->load();
    }
  }
  if (total >= capacity && *caller.waited < kLeftToOtherNodes) return false;
  return before < capacity + spare && caller.load() < share + spare &&
         total < kMostTimesFull * capacity + (is_first ? kMostFirstSubmissions * kSlotLoad : 0);
}

}  // namespace

std::vector<int64_t> PlanClaims(std::vector<CallerStanding> callers, int slots, int caller_slots) {
  std::vector<const CallerStanding*> holders;
  std::vector<CallerStanding*> candidates;
  for (CallerStanding& caller : callers) {
    if (caller.held > 0) holders.push_back(&caller);
    if (caller.waited) candidates.push_back(&caller);
  }
  const auto place = [](const CallerStanding* caller) {
    return std::tuple(caller->used + kExpectedPerLoad * caller->load(), -*caller->waited);
  };
  const auto is_later = [&](const CallerStanding* a, const CallerStanding* b) {
    return place(a) > place(b);
  };
  std::vector<int64_t> counts(callers.size());
  std::ranges::make_heap(candidates, is_later);
  while (!candidates.empty()) {
    std::ranges::pop_heap(candidates, is_later);
    CallerStanding& next = *candidates.back();
    if (!HasRoom(next, holders, slots * kSlotLoad, caller_slots * kSlotLoad)) {
      candidates.pop_back();
      continue;
    }
    if (next.held++ == 0) holders.push_back(&next);
    ++counts[&next - callers.data()];
    std::ranges::push_heap(candidates, is_later);
  }
  return counts;
}

}  // namespace juiz
