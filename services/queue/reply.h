#ifndef JUIZ_SERVICES_QUEUE_REPLY_H_
#define JUIZ_SERVICES_QUEUE_REPLY_H_

#include <functional>
#include <optional>

#include "absl/status/statusor.h"
#include "absl/strings/cord.h"
#include "absl/time/time.h"

namespace juiz {

// Takes the result of a call that does not wait. It is called once, at once or from another thread,
// and must not block.
template <typename Result>
using Reply = std::function<void(absl::StatusOr<Result>)>;

inline constexpr absl::string_view kRetryTimePayload = "juiz/retry-time";

// Tells a door when its caller may try again.
inline absl::Status WithRetryTime(absl::Status status, absl::Duration time) {
  status.SetPayload(kRetryTimePayload, absl::Cord(absl::string_view(absl::FormatDuration(time))));
  return status;
}

inline std::optional<absl::Duration> RetryTimeOf(const absl::Status& status) {
  absl::Duration time;
  const auto payload = status.GetPayload(kRetryTimePayload);
  if (!payload || !absl::ParseDuration(std::string(*payload), &time)) return std::nullopt;
  return time;
}

}  // namespace juiz

#endif  // JUIZ_SERVICES_QUEUE_REPLY_H_
