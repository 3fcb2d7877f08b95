#ifndef JUIZ_TESTS_SUPPORT_OUTER_CAP_H_
#define JUIZ_TESTS_SUPPORT_OUTER_CAP_H_

#include <sys/types.h>

#include <cstdint>
#include <thread>

#include "absl/synchronization/notification.h"
#include "absl/time/time.h"
#include "services/base/units.h"

namespace juiz {

// An OuterCap protects the machine from a test that provokes a runaway fault. While it lives, it
// watches a process and its descendants, and kills them all if they pass a limit. It needs no
// cgroup, and unlike a limit on address space it works under the sanitizers.
class OuterCap {
 public:
  struct Limits {
    int64_t resident_bytes = 3 * kGiB;
    int processes = 500;
    absl::Duration time = absl::Minutes(4);
  };

  explicit OuterCap(pid_t root) : OuterCap(root, Limits{}) {}
  OuterCap(pid_t root, const Limits& limits);
  ~OuterCap();

 private:
  absl::Notification done_;
  std::thread watcher_;
};

}  // namespace juiz

#endif  // JUIZ_TESTS_SUPPORT_OUTER_CAP_H_
