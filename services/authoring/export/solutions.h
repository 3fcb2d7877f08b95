// The folders in which the jury's solutions are written.

#ifndef JUIZ_SERVICES_AUTHORING_EXPORT_SOLUTIONS_H_
#define JUIZ_SERVICES_AUTHORING_EXPORT_SOLUTIONS_H_

#include <string>

#include "absl/status/status.h"
#include "services/authoring/export/writing.h"
#include "services/authoring/jury_runs.h"

namespace juiz::exporting {

// Adds the jury's solutions under `folder`, in the subfolders that the ICPC format names for
// verdicts. `is_scored` says that the package accepts a solution that earns any points.
void AddSolutions(Writing& writing, const std::string& folder, bool is_scored);

// problemtools knows only the folders that name one outcome. So this judges each other solution on
// the ICPC package that was written, and moves it to the folder of what it gets.
absl::Status SortSolutions(Writing& writing, JuryRuns& runs);

}  // namespace juiz::exporting

#endif  // JUIZ_SERVICES_AUTHORING_EXPORT_SOLUTIONS_H_
