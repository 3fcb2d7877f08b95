// Building the jury's programs for a judge that does not compile them itself.

#ifndef JUIZ_SERVICES_AUTHORING_EXPORT_EXECUTABLES_H_
#define JUIZ_SERVICES_AUTHORING_EXPORT_EXECUTABLES_H_

#include "absl/status/status.h"
#include "services/authoring/export/writing.h"
#include "services/authoring/jury_runs.h"

namespace juiz::exporting {

// Adds the executables that the writer asked for. One that cannot be built here gets a notice.
absl::Status BuildExecutables(Writing& writing, JuryRuns& runs);

}  // namespace juiz::exporting

#endif  // JUIZ_SERVICES_AUTHORING_EXPORT_EXECUTABLES_H_
