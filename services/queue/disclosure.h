// What a submitter may know. Messages are built anew from what is allowed, so a field that is added
// later stays hidden until it is named here.

#ifndef JUIZ_SERVICES_QUEUE_DISCLOSURE_H_
#define JUIZ_SERVICES_QUEUE_DISCLOSURE_H_

#include "absl/status/status.h"
#include "juiz/v1/submission.pb.h"
#include "services/base/caller.h"

namespace juiz {

// Nothing of a secret test but its verdict and cost: a message or a difference could carry the
// test, or the program's output, which could be the test again. Nothing meant for the jury.
void Disclose(const Caller& caller, v1::Submission& submission);

// The error of looking for a problem. Why a package does not load may quote it.
absl::Status DiscloseLookup(const Caller& caller, const absl::Status& status);

// The error of any call. The store's own words may name its host, its user or its files.
absl::Status DiscloseError(const Caller& caller, const absl::Status& status);

// The statement, samples and limits.
void Disclose(const Caller& caller, v1::Problem& problem);

}  // namespace juiz

#endif  // JUIZ_SERVICES_QUEUE_DISCLOSURE_H_
