// Decides whether a request may become a submission.

#ifndef JUIZ_SERVICES_QUEUE_ADMISSION_H_
#define JUIZ_SERVICES_QUEUE_ADMISSION_H_

#include <string>

#include "absl/status/status.h"
#include "juiz/v1/submission.pb.h"
#include "services/base/caller.h"
#include "services/library/library.h"
#include "services/queue/options.h"
#include "services/store/submission_writer.h"

namespace juiz {

namespace reason {
inline constexpr char kOwnTestsOff[] = "OWN_TESTS_OFF";
inline constexpr char kStorageLimit[] = "STORAGE_LIMIT";
}  // namespace reason

struct Admission {
  NewSubmission submission;
  // A request that is refused now may have been taken before, so its key is looked up all the same.
  absl::Status refusal;
  // This node lacks the problem. The refusal is dropped if another node has a plugin of that id.
  bool may_be_plugin = false;
};

// `found` is the request's problem, or one with nothing in it if it names none.
Admission AdmitRequest(const Judge& judge, const QueueOptions& options, const Caller& caller,
                       const v1::CreateSubmissionRequest& request, const Origin& origin,
                       const Library::Found& found);

}  // namespace juiz

#endif  // JUIZ_SERVICES_QUEUE_ADMISSION_H_
