// The steps of an export that compile or run something, after a writer has done its part.

#ifndef JUIZ_SERVICES_AUTHORING_EXPORT_FINISHING_H_
#define JUIZ_SERVICES_AUTHORING_EXPORT_FINISHING_H_

#include "absl/status/status.h"
#include "services/authoring/export/writing.h"
#include "services/authoring/jury_runs.h"

namespace juiz::exporting {

// Adds the executables that the writer asked for. One that cannot be built here gets a notice.
absl::Status BuildExecutables(Writing& writing, JuryRuns& runs);

// problemtools knows only the folders that name one outcome. So this judges each other solution on
// the ICPC package that was written, and moves it to the folder of what it gets.
absl::Status SortSolutions(Writing& writing, JuryRuns& runs);

}  // namespace juiz::exporting

#endif  // JUIZ_SERVICES_AUTHORING_EXPORT_FINISHING_H_
