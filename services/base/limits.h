#ifndef JUIZ_SERVICES_BASE_LIMITS_H_
#define JUIZ_SERVICES_BASE_LIMITS_H_

#include <algorithm>
#include <cstdint>
#include <optional>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "services/base/units.h"

namespace juiz {

// What a solution may use on one test.
struct Limits {
  absl::Duration time = absl::Seconds(1);  // User plus system.
  int64_t memory_bytes = 256 * kMiB;
  int64_t output_bytes = 64 * kMiB;
  // A program is stopped only at this multiple of `time`, for a caller who wants to know how slow
  // it is. That caller must itself hold the result to `time`.
  double overtime = 1;
  // It replaces the usual limit on wall time, and gets no allowance.
  std::optional<absl::Duration> wall;

  // How long a run may last when it is not using its CPU time, as when it sleeps.
  absl::Duration wall_time() const {
    return wall.value_or(std::max(2.0, overtime) * time + absl::Seconds(1));
  }

  absl::Status Check() const {
    if (time < absl::Milliseconds(1) || time > absl::Hours(1)) {
      return absl::InvalidArgumentError("the time limit must be from 0.001 to 3600 seconds");
    }
    if (memory_bytes < kMiB || memory_bytes > 64 * kGiB) {
      return absl::InvalidArgumentError("the memory limit must be from 1 MiB to 64 GiB");
    }
    if (output_bytes < 1 || output_bytes > kGiB) {
      return absl::InvalidArgumentError("the output limit must be from 1 byte to 1 GiB");
    }
    return absl::OkStatus();
  }
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_BASE_LIMITS_H_
