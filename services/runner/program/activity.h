#ifndef JUIZ_SERVICES_RUNNER_PROGRAM_ACTIVITY_H_
#define JUIZ_SERVICES_RUNNER_PROGRAM_ACTIVITY_H_

#include <sys/types.h>

#include <cstdint>

#include "absl/time/time.h"

namespace juiz {

// What a process, its threads and its children are doing, as far as /proc tells.
struct Activity {
  // They all wait for something. A process that has ended is not asleep, and one that /proc hides
  // is taken to be.
  bool asleep = false;
  // They are asleep, and none waits to read or write. So they need no peer to go on.
  bool pausing = false;
  // One of them is running or waits for a CPU, or that cannot be ruled out.
  bool runnable = false;
  // The time that those still alive have spent on a CPU, or waiting for one.
  absl::Duration busy_time;
  absl::Duration cpu_time;
  int64_t bytes_read = 0;
  int64_t bytes_written = 0;
};

Activity ObserveActivity(pid_t pid);

}  // namespace juiz

#endif  // JUIZ_SERVICES_RUNNER_PROGRAM_ACTIVITY_H_
