// The methods that lead many runs. Each call has a thread of its own.

#ifndef JUIZ_SERVICES_API_GRPC_AUTHORING_CALLS_H_
#define JUIZ_SERVICES_API_GRPC_AUTHORING_CALLS_H_

#include "services/api/grpc/services.h"

namespace juiz {

RpcMethod VerifyMethod(const Services& services);
RpcMethod GenerateMethod(const Services& services);
RpcMethod StressMethod(const Services& services);
RpcMethod ShrinkMethod(const Services& services);

}  // namespace juiz

#endif  // JUIZ_SERVICES_API_GRPC_AUTHORING_CALLS_H_
