// What the files that keep submissions share. A submission has a row in `submissions` for as long
// as it is kept, and one in `queue` while it is pending. Whoever changes both takes the queue's
// first, so writers wait for one another in one order.

#ifndef JUIZ_SERVICES_STORE_SUBMISSION_ROWS_H_
#define JUIZ_SERVICES_STORE_SUBMISSION_ROWS_H_

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "services/base/text.h"
#include "services/store/database.h"

namespace juiz {

// `submissions.state` is 1 while it is pending, 3 when it is done and 4 when it is cancelled.
// `queue.lease_until` is 0 while it waits. Statements spell these out, since a planner takes a
// partial index only for a constant.

// What listeners to the database hear.
inline constexpr absl::string_view kQueueGrew = "queued";
inline constexpr absl::string_view kLeaseWithdrawn = "withdrawn";
inline constexpr absl::string_view kDeliveryDue = "delivery";
// Followed by the submission's id.
inline constexpr absl::string_view kSubmissionChanged = "changed ";

inline absl::Status NotifyChanged(Sql& sql, const std::string& id) {
  return sql.Notify(absl::StrCat(kSubmissionChanged, id));
}

inline absl::Status NoSuchSubmission(const std::string& id) {
  return absl::NotFoundError(absl::StrCat("there is no submission ", Quoted(id),
                                          "; `juiz submissions` lists those there are"));
}

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_SUBMISSION_ROWS_H_
