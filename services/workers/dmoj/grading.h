#ifndef JUIZ_SERVICES_WORKERS_DMOJ_GRADING_H_
#define JUIZ_SERVICES_WORKERS_DMOJ_GRADING_H_

#include "services/judge/judge.h"
#include "services/workers/dmoj/bridge.h"
#include "services/workers/dmoj/problem_folders.h"

namespace juiz::dmoj {

struct GradingContext {
  Judge& judge;
  ProblemFolders& problems;
  Bridge& bridge;
  WorkerStatus& status;
};

// Judges the submission that a submission-request describes, and tells the bridge of each step. It
// always ends with a packet that frees the judge. It blocks, and must not be called from a slot.
void Grade(const GradingContext& context, const Packet& request, const Cancellation& cancellation);

}  // namespace juiz::dmoj

#endif  // JUIZ_SERVICES_WORKERS_DMOJ_GRADING_H_
