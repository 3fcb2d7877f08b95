#ifndef JUIZ_SERVICES_PROBLEM_LIMITS_H_
#define JUIZ_SERVICES_PROBLEM_LIMITS_H_

#include <cstdint>

#include "absl/time/time.h"
#include "services/base/units.h"

namespace juiz {

// What a solution may use on one test.
struct Limits {
  absl::Duration time = absl::Seconds(1);  // User plus system.
  int64_t memory_bytes = 256 * kMiB;
  int64_t output_bytes = 64 * kMiB;

  // How long a run may last when it is not using its CPU time, as when it sleeps.
  absl::Duration wall_time() const { return 2 * time + absl::Seconds(1); }
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_PROBLEM_LIMITS_H_
