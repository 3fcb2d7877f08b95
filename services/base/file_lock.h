#ifndef JUIZ_SERVICES_BASE_FILE_LOCK_H_
#define JUIZ_SERVICES_BASE_FILE_LOCK_H_

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "services/base/cancellation.h"
#include "services/base/fd.h"

namespace juiz {

// Takes a flock, where `how` is LOCK_SH or LOCK_EX. Its holder may be frozen, so the wait has a
// limit, after which the error is UNAVAILABLE.
absl::Status LockWithin(const Fd& file, int how, absl::Duration timeout,
                        const Cancellation& cancellation = {});

}  // namespace juiz

#endif  // JUIZ_SERVICES_BASE_FILE_LOCK_H_
