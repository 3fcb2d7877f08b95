#ifndef JUIZ_SERVICES_API_GRPC_EXPORT_CALL_H_
#define JUIZ_SERVICES_API_GRPC_EXPORT_CALL_H_

#include "services/api/grpc/services.h"

namespace juiz {

// ExportProblem. Each call has a thread of its own.
RpcMethod ExportMethod(const Services& services);

}  // namespace juiz

#endif  // JUIZ_SERVICES_API_GRPC_EXPORT_CALL_H_
