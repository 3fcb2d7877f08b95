#ifndef JUIZ_SERVICES_RPC_VERIFY_CALL_H_
#define JUIZ_SERVICES_RPC_VERIFY_CALL_H_

#include <grpcpp/support/server_callback.h>

#include "juiz/v1/verify.pb.h"
#include "services/rpc/call_gate.h"
#include "services/store/library.h"

namespace juiz {

using VerifyReactor = grpc::ServerWriteReactor<v1::VerifyResponse>;

// Serves one call of Verify, on a thread of its own. It owns itself until gRPC is done with it.
VerifyReactor* BeginVerify(const grpc::CallbackServerContext& context,
                           const v1::VerifyRequest& request, Library& library, CallGate& gate);

}  // namespace juiz

#endif  // JUIZ_SERVICES_RPC_VERIFY_CALL_H_
