#ifndef JUIZ_SERVICES_JUDGE_SCORING_PROGRAM_H_
#define JUIZ_SERVICES_JUDGE_SCORING_PROGRAM_H_

#include "services/base/cancellation.h"
#include "services/judge/scorer.h"
#include "services/problem/problem.h"

namespace juiz {

class Judge;

// Compiles and runs the problem's scoring program, in the slot of whoever calls the result. The
// arguments must outlive it.
GroupGrader MakeGroupGrader(const Judge& judge, const Problem& problem,
                            const Cancellation& cancellation);

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_SCORING_PROGRAM_H_
