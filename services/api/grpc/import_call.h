#ifndef JUIZ_SERVICES_API_GRPC_IMPORT_CALL_H_
#define JUIZ_SERVICES_API_GRPC_IMPORT_CALL_H_

#include "services/api/grpc/call.h"
#include "services/library/library.h"

namespace juiz {

// ImportProblem and BuildTests, which both receive a package. Each call has a thread of its own.
RpcMethod ImportMethod(Library& library);
RpcMethod BuildTestsMethod(Library& library);

}  // namespace juiz

#endif  // JUIZ_SERVICES_API_GRPC_IMPORT_CALL_H_
