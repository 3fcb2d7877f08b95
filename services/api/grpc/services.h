// The methods of the API. Each needs its arguments to outlive it.

#ifndef JUIZ_SERVICES_API_GRPC_SERVICES_H_
#define JUIZ_SERVICES_API_GRPC_SERVICES_H_

#include <string>

#include "services/api/grpc/call.h"
#include "services/judge/judge.h"
#include "services/library/library.h"

namespace juiz {

class Queue;

// What the handlers call.
struct Services {
  Judge& judge;
  Library& library;
  CallGate& gate;
};

RpcMethods JudgeMethods(const Services& services);
RpcMethods ProblemMethods(const Services& services);
RpcMethods SubmissionMethods(Queue& queue);

// The method at a path that depends on the plugins that are loaded: one of their own services, or
// reflection. If there is none, its calls end with UNIMPLEMENTED.
RpcMethod PluginMethod(const Services& services, const std::string& path);

}  // namespace juiz

#endif  // JUIZ_SERVICES_API_GRPC_SERVICES_H_
