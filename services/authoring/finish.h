// Finishing an import: running what a package says must be run before it can judge.

#ifndef JUIZ_SERVICES_AUTHORING_FINISH_H_
#define JUIZ_SERVICES_AUTHORING_FINISH_H_

#include <string>

#include "absl/status/statusor.h"
#include "services/authoring/jury_runs.h"
#include "services/base/cancellation.h"
#include "services/problem/problem.h"
#include "services/store/draft.h"

namespace juiz {

// Reads the package in `draft`, does its chores, and adds their results to it. It blocks its
// caller, which must not be a slot. INVALID_ARGUMENT if it is no package that can be judged, and
// FAILED_PRECONDITION if its own code fails or cannot be run.
absl::StatusOr<Problem> FinishPackage(Draft& draft, const std::string& name, JuryRuns& runs);

// Reads a package that FinishPackage has been through, with the notices that it left.
absl::StatusOr<Problem> ReadFinishedPackage(const Package& package,
                                            const LanguageRegistry& languages,
                                            const std::string& name,
                                            const Cancellation& cancellation);

}  // namespace juiz

#endif  // JUIZ_SERVICES_AUTHORING_FINISH_H_
