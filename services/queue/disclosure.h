// Hides what a submitter may not know. Messages are built anew from what is allowed, so a field
// that is added later stays hidden until it is named here.

#ifndef JUIZ_SERVICES_QUEUE_DISCLOSURE_H_
#define JUIZ_SERVICES_QUEUE_DISCLOSURE_H_

#include "absl/status/status.h"
#include "juiz/v1/submission.pb.h"
#include "services/base/caller.h"

namespace juiz {

// The level at which a caller sees a submission. An own test has no secret.
inline Feedback FeedbackFor(const Caller& caller, bool own_test) {
  return caller.is_admin() || own_test ? Feedback::kFull : caller.feedback;
}

// Keeps only the verdict and cost of a secret test, since a message, a difference or an output
// could give the test away. It also removes all that is meant for the jury, and all that the
// caller's level of feedback withholds.
void Disclose(const Caller& caller, v1::Submission& submission);

// Hides why a problem does not load, since the reason may quote its package.
absl::Status DiscloseLookup(const Caller& caller, const absl::Status& status);

// Hides the store's own messages, which may name its host, its user or its files.
absl::Status DiscloseError(const Caller& caller, const absl::Status& status);

// Keeps the statement, samples and limits.
void Disclose(const Caller& caller, v1::Problem& problem);

}  // namespace juiz

#endif  // JUIZ_SERVICES_QUEUE_DISCLOSURE_H_
