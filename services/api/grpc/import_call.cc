#include "services/api/grpc/import_call.h"

#include "services/api/grpc/remote_package.h"
#include "services/authoring/package_pieces.h"

namespace juiz {
namespace {

using ImportCall = ThreadedCall<v1::ImportProblemResponse>;
using BuildCall = ThreadedCall<v1::BuildTestsResponse>;

absl::Status SendBuild(const TestBuild& build, BuildCall& call) {
  const auto send = [&](const v1::BuildTestsResponse& response) { return call.Send(response); };
  v1::BuildTestsResponse response;
  for (const std::string& notice : build.notices) {
    response.set_notice(notice);
    JUIZ_RETURN_IF_ERROR(send(response));
  }
  for (const auto& [path, file] : build.files) {
    ContentReader bytes(file.content);
    JUIZ_RETURN_IF_ERROR(
        SendPieces<v1::BuildTestsResponse>(path, /*executable=*/false, bytes, send));
  }
  for (const v1::FileChange& change : build.changes) {
    *response.mutable_change() = change;
    JUIZ_RETURN_IF_ERROR(send(response));
  }
  *response.mutable_summary() = build.summary;
  return send(response);
}

}  // namespace

RpcMethod ImportMethod(Library& library) {
  return MethodOf<ImportCall>(Access::kImport, [&library](ImportCall& call) -> absl::Status {
    RemotePackage<v1::ImportProblemRequest, v1::ImportProblemResponse> package(call);
    JUIZ_ASSIGN_OR_RETURN(const auto first, package.Open());
    JUIZ_ASSIGN_OR_RETURN(const auto loaded,
                          library.Import(first.manifest().id(), package.manifest(), package));
    v1::ImportProblemResponse response;
    *response.mutable_problem() = Describe(*loaded);
    return call.Send(response);
  });
}

RpcMethod BuildTestsMethod(Library& library) {
  return MethodOf<BuildCall>(Access::kImport, [&library](BuildCall& call) -> absl::Status {
    RemotePackage<v1::BuildTestsRequest, v1::BuildTestsResponse> package(call);
    JUIZ_ASSIGN_OR_RETURN(const auto first, package.Open());
    if (!first.manifest().id().empty())
      return absl::InvalidArgumentError("a build stores no problem, so its manifest takes no id");
    JUIZ_ASSIGN_OR_RETURN(const TestBuild build,
                          library.BuildTests(package.manifest(), first.rebuild(), package));
    return SendBuild(build, call);
  });
}

}  // namespace juiz
