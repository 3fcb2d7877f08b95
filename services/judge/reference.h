// What gives the answers to a problem's inputs.

#ifndef JUIZ_SERVICES_JUDGE_REFERENCE_H_
#define JUIZ_SERVICES_JUDGE_REFERENCE_H_

#include <memory>
#include <optional>
#include <vector>

#include "services/judge/requests.h"

namespace juiz {

// Whether the submission is meant to pass every test.
bool IsLabelledAccepted(const JurySubmission& submission);

// The package's accepted submissions. Those in the languages that start fastest come first.
std::vector<Code> AcceptedSubmissions(const Problem& problem);

// The first of those whose language is installed. If none is, the first of all is left to say what
// is missing.
std::optional<Code> ChooseReference(const Judge& judge, const Problem& problem);

// An evaluation that returns the answers to the tests that it is given. They come from the
// request's source, or else from the plugin's solver, or else from an accepted submission. The
// errors are those of the Solve RPC.
absl::StatusOr<EvaluationRequest> PlanSolving(const Judge& judge,
                                              std::shared_ptr<const LoadedProblem> loaded,
                                              const v1::SolveRequest& request);

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_REFERENCE_H_
