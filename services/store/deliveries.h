// The webhooks that are to be sent. Each was stored in its verdict's transaction.

#ifndef JUIZ_SERVICES_STORE_DELIVERIES_H_
#define JUIZ_SERVICES_STORE_DELIVERIES_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "juiz/v1/submission.pb.h"
#include "services/base/caller.h"
#include "services/store/database.h"

namespace juiz {

inline constexpr absl::Duration kDeliveryTimeout = absl::Seconds(15);
inline constexpr int64_t kMostDeliveryTries = 80;

struct DueDelivery {
  int64_t number = 0;
  int64_t attempt = 0;
  // It counts this try.
  int64_t tries = 0;
  std::string url;
  // It has the judgement of that attempt. The tests are read only if it has an origin.
  v1::Submission submission;
  std::string origin;
  // That of the token that made the submission.
  Feedback feedback = Feedback::kFull;
};

// Names the host of a URL so that a list of them is their concatenation.
std::string ReceiverOf(const std::string& url);

// Takes at most `count` that are due, but none for `busy_receivers`, and keeps other nodes from
// them for `term`.
absl::StatusOr<std::vector<DueDelivery>> ClaimDeliveries(Sql& sql, int64_t count,
                                                         const std::string& busy_receivers,
                                                         absl::Duration term);

struct DeliveryResult {
  v1::Delivery::State state = v1::Delivery::STATE_DELIVERED;
  std::string error;
  // It matters only if the delivery stays pending.
  absl::Duration retry_after;
};

// A failure is passed over if another node has tried since.
absl::Status SettleDelivery(Sql& sql, const DueDelivery& delivery, const DeliveryResult& result);

absl::StatusOr<int64_t> CountPendingDeliveries(Sql& sql);

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_DELIVERIES_H_
