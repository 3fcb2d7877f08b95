#ifndef JUIZ_SERVICES_AUTHORING_EXPORT_EXPORT_H_
#define JUIZ_SERVICES_AUTHORING_EXPORT_EXPORT_H_

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "juiz/v1/problem.pb.h"
#include "services/authoring/jury_runs.h"
#include "services/problem/package.h"

namespace juiz {

// Writes a problem as a package in another format. `files` are those from which it was read. `send`
// takes what the ExportProblem call answers, but for progress, and gets nothing if the problem is
// refused. The errors are that call's. It blocks its caller, which must not be a slot.
absl::Status Export(const LoadedProblem& loaded, const Package& files,
                    v1::ExportProblemRequest::Format format, JuryRuns& runs,
                    absl::FunctionRef<absl::Status(const v1::ExportProblemResponse&)> send);

}  // namespace juiz

#endif  // JUIZ_SERVICES_AUTHORING_EXPORT_EXPORT_H_
