#include "services/rpc/verify_call.h"

#include "services/authoring/verify.h"
#include "services/base/status.h"
#include "services/rpc/threaded_call.h"

namespace juiz {
namespace {

using VerifyCall = ThreadedCall<VerifyReactor, v1::VerifyResponse>;

absl::Status Run(VerifyCall& call, Judge& judge, const Library::Found& found) {
  JUIZ_RETURN_IF_ERROR(found.status());
  JuryRuns runs(judge, call.caller_gone(),
                [&](const std::string& progress) { call.WriteProgress(progress); });
  return Verify(*found, runs,
                [&](const v1::VerifyResponse& response) { return call.Write(response); });
}

}  // namespace

VerifyReactor* BeginVerify(const grpc::CallbackServerContext& context,
                           const v1::VerifyRequest& request, Library& library, CallGate& gate) {
  const auto call = std::make_shared<VerifyCall>();
  if (!call->Enter(gate.Enter(context))) return call.get();
  library.Find(request.problem(), [call, &library](Library::Found found) {
    call->RunOnThread([call, &library, problem = std::move(found)] {
      return Run(*call, library.judge(), problem);
    });
  });
  return call.get();
}

}  // namespace juiz
