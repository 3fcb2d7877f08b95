// The part of verifying a package that looks at its tests, and not at its submissions.

#ifndef JUIZ_SERVICES_AUTHORING_DATA_CHECKS_H_
#define JUIZ_SERVICES_AUTHORING_DATA_CHECKS_H_

#include <functional>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "juiz/v1/verify.pb.h"
#include "services/authoring/jury_runs.h"

namespace juiz {

using DataChecker = std::function<absl::StatusOr<v1::DataCheck>(JuryRuns&)>;

// The checks of the inputs and of the answers, and then those of the validators and of the checkers
// if the package has tests for them.
std::vector<DataChecker> ListDataChecks(const std::shared_ptr<const LoadedProblem>& loaded);

}  // namespace juiz

#endif  // JUIZ_SERVICES_AUTHORING_DATA_CHECKS_H_
