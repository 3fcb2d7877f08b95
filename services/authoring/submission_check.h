// Holding a jury submission's results to what its package says of it.

#ifndef JUIZ_SERVICES_AUTHORING_SUBMISSION_CHECK_H_
#define JUIZ_SERVICES_AUTHORING_SUBMISSION_CHECK_H_

#include "absl/status/statusor.h"
#include "juiz/v1/verify.pb.h"
#include "services/authoring/jury_runs.h"

namespace juiz {

// Follows the evaluation that `start` begins on the problem's own tests. Its runs may go on to
// `overtime` times the limit, which shows how slow they are; they are judged by the limit itself.
absl::StatusOr<v1::SubmissionCheck> CheckSubmission(const Problem& problem,
                                                    const JurySubmission& expected, double overtime,
                                                    JuryRuns& runs, JuryRuns::Start start);

}  // namespace juiz

#endif  // JUIZ_SERVICES_AUTHORING_SUBMISSION_CHECK_H_
