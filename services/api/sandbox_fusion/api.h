// SandboxFusion's POST /run_code, in front of our judge. docs/sandbox-fusion.md lists the
// differences.

#ifndef JUIZ_SERVICES_API_SANDBOX_FUSION_API_H_
#define JUIZ_SERVICES_API_SANDBOX_FUSION_API_H_

#include "services/api/http/router.h"
#include "services/queue/queue.h"

namespace juiz::sandbox_fusion {

// It stores nothing. `queue` only gives the operator's rules for own tests, and says when the
// server stops. The arguments must outlive the result.
HttpApi MakeApi(Judge& judge, const Queue& queue);

}  // namespace juiz::sandbox_fusion

#endif  // JUIZ_SERVICES_API_SANDBOX_FUSION_API_H_
