#include "services/api/grpc/export_call.h"

#include "services/api/grpc/threaded_call.h"
#include "services/authoring/export/export.h"
#include "services/base/future.h"
#include "services/base/status.h"

namespace juiz {

RpcMethod ExportMethod(const Services& services) {
  using ExportCall = ThreadedCall<v1::ExportProblemResponse>;
  return MethodOf<ExportCall>(Access::kAdmin, [services](ExportCall& call) -> absl::Status {
    JUIZ_ASSIGN_OR_RETURN(const auto request, call.ReceiveOnly<v1::ExportProblemRequest>());
    const auto find = [&](auto done) { services.library.Find(request.problem(), std::move(done)); };
    JUIZ_ASSIGN_OR_RETURN(const auto loaded, Ask<Library::Found>(find).get());
    JuryRuns runs(services.judge, call.caller_gone(),
                  [&](const std::string& progress) { call.SendProgress(progress); });
    JUIZ_ASSIGN_OR_RETURN(const Package files,
                          services.library.ReadFiles(*loaded, call.caller_gone()));
    return Export(*loaded, files, request.format(), runs,
                  [&](const v1::ExportProblemResponse& response) { return call.Send(response); });
  });
}

}  // namespace juiz
