// Definitions shared by the code that stores submissions. A submission has a row in `submissions`
// for as long as it is kept, and one in `queue` while it is pending. Whoever changes both takes the
// queue's first, so writers wait for one another in one order.

#ifndef JUIZ_SERVICES_STORE_SUBMISSION_ROWS_H_
#define JUIZ_SERVICES_STORE_SUBMISSION_ROWS_H_

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "services/base/reasons.h"
#include "services/base/text.h"
#include "services/store/database.h"

namespace juiz {

// An Origin says which API took a submission. Only that API knows what the tag and the data mean.
struct Origin {
  // It is stored, so an API never changes its name. It is empty for SubmissionService.
  std::string name;
  // A number by which the API counts its submissions. Every read gives it.
  int64_t tag = 0;
  // It may be large, so it is read only with the request.
  std::string data;
};

// `submissions.state` is 1 while it is pending, 3 when it is done and 4 when it is cancelled.
// `queue.lease_until` is 0 while it waits. Statements spell these out, since a planner takes a
// partial index only for a constant.

// An owner's stored bytes are counted by the hour in which each submission was created. This is the
// first hour that still counts.
inline constexpr char kFirstCountedHour[] = "({now} / 3600000 - 23)";

// The notifications that the database's listeners get.
inline constexpr absl::string_view kQueueGrew = "queued";
inline constexpr absl::string_view kLeaseWithdrawn = "withdrawn";
inline constexpr absl::string_view kDeliveryDue = "delivery";
// The submission's id follows this one.
inline constexpr absl::string_view kSubmissionChanged = "changed ";

inline absl::Status NotifyChanged(Sql& sql, const std::string& id) {
  return sql.Notify(absl::StrCat(kSubmissionChanged, id));
}

inline absl::Status NoSuchSubmission(const std::string& id) {
  return WithReason(reason::kNoSuchSubmission,
                    absl::NotFoundError("there is no submission " + Quoted(id)));
}

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_SUBMISSION_ROWS_H_
