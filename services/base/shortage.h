// A record of the last time that this process ran out of something that the host gives it: disk
// space, descriptors or processes. Such a failure reaches the queue as a judge error like any
// other, and by then the shortage may be over. ErrnoError keeps the record.

#ifndef JUIZ_SERVICES_BASE_SHORTAGE_H_
#define JUIZ_SERVICES_BASE_SHORTAGE_H_

#include "absl/status/status.h"
#include "absl/time/time.h"

namespace juiz {

// Records a failure that no submission can have caused.
void NoteShortage(const absl::Status& status);

// The last error that was recorded, if that was after `time`, a SteadyNow. It is RESOURCE_EXHAUSTED
// or UNAVAILABLE. OK otherwise.
absl::Status ShortageSince(absl::Time time);

}  // namespace juiz

#endif  // JUIZ_SERVICES_BASE_SHORTAGE_H_
