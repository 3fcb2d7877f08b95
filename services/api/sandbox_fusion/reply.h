// Writing the reply to POST /run_code.

#ifndef JUIZ_SERVICES_API_SANDBOX_FUSION_REPLY_H_
#define JUIZ_SERVICES_API_SANDBOX_FUSION_REPLY_H_

#include "services/api/sandbox_fusion/request.h"

namespace juiz::sandbox_fusion {

// A reply whose status is Success or Failed. An error is the judge's own fault.
absl::StatusOr<Json> ShowResult(const ReplyForm& form, const RunResult& result);

// A reply whose status is SandboxError. It says nothing of the program.
Json ShowFault(absl::string_view message);

}  // namespace juiz::sandbox_fusion

#endif  // JUIZ_SERVICES_API_SANDBOX_FUSION_REPLY_H_
