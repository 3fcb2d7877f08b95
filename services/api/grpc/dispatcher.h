#ifndef JUIZ_SERVICES_API_GRPC_DISPATCHER_H_
#define JUIZ_SERVICES_API_GRPC_DISPATCHER_H_

#include <grpcpp/generic/async_generic_service.h>

#include <string>

#include "services/api/grpc/services.h"
#include "services/api/net/connections.h"

namespace juiz {

// The Dispatcher is the only service that gRPC knows, so every call begins here. It takes the call
// through the gate, tells `connections` who is on its connection, and starts its method.
class Dispatcher final : public grpc::CallbackGenericService {
 public:
  Dispatcher(const Services& services, Connections& connections, RpcMethods methods)
      : services_(services), connections_(connections), methods_(std::move(methods)) {}

  grpc::ServerGenericBidiReactor* CreateReactor(
      grpc::GenericCallbackServerContext* context) override;

 private:
  absl::StatusOr<Call*> Begin(grpc::GenericCallbackServerContext& context);

  const Services services_;
  Connections& connections_;
  const RpcMethods methods_;
};

// The name by which the dispatcher will know the peer of a TCP socket. Empty if the peer has gone.
std::string TcpPeerName(int socket);

}  // namespace juiz

#endif  // JUIZ_SERVICES_API_GRPC_DISPATCHER_H_
