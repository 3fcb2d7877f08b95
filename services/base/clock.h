#ifndef JUIZ_SERVICES_BASE_CLOCK_H_
#define JUIZ_SERVICES_BASE_CLOCK_H_

#include <chrono>

#include "absl/time/time.h"

namespace juiz {

// A time to measure waits by: it never jumps when the host's clock is set, and is no date.
inline absl::Time SteadyNow() {
  return absl::UnixEpoch() + absl::FromChrono(std::chrono::steady_clock::now().time_since_epoch());
}

}  // namespace juiz

#endif  // JUIZ_SERVICES_BASE_CLOCK_H_
