#ifndef JUIZ_SERVICES_API_GRPC_HEALTH_H_
#define JUIZ_SERVICES_API_GRPC_HEALTH_H_

#include <memory>
#include <mutex>
#include <set>

#include "services/api/grpc/call.h"

namespace juiz {

// The standard health service. gRPC's own would read a request of any size from anybody. It is
// thread-safe, and must outlive its calls.
class HealthService {
 public:
  RpcMethods Methods();

  void Set(bool serving);
  // Stops serving for good.
  void Close();

 private:
  class WatchCall;

  std::mutex mutex_;
  bool serving_ = true;
  bool closed_ = false;
  std::set<std::shared_ptr<WatchCall>> watches_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_API_GRPC_HEALTH_H_
