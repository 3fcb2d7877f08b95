#include "juiz/v1/problem.grpc.pb.h"
#include "services/rpc/grpc_status.h"
#include "services/rpc/services.h"

namespace juiz {
namespace {

class ProblemService final : public v1::ProblemService::CallbackService {
 public:
  explicit ProblemService(Catalog& catalog) : catalog_(catalog) {}

  grpc::ServerUnaryReactor* ListProblems(grpc::CallbackServerContext* context,
                                         const v1::ListProblemsRequest*,
                                         v1::ListProblemsResponse* response) override {
    const std::shared_ptr<const Catalog::Snapshot> snapshot = catalog_.snapshot();
    for (const auto& [id, loaded] : snapshot->problems)
      *response->add_problems() = Describe(*loaded);
    for (const Catalog::Skipped& entry : snapshot->skipped) {
      v1::SkippedProblem& skipped = *response->add_skipped();
      skipped.set_path(entry.path.native());
      skipped.set_reason(entry.reason);
    }
    return Finish(context, absl::OkStatus());
  }

  grpc::ServerUnaryReactor* GetProblem(grpc::CallbackServerContext* context,
                                       const v1::GetProblemRequest* request,
                                       v1::GetProblemResponse* response) override {
    const auto loaded = catalog_.snapshot()->Find(request->id());
    if (loaded.ok()) {
      v1::Problem& problem = *response->mutable_problem() = Describe(**loaded);
      problem.set_statement((*loaded)->problem.statement);
      problem.set_descriptors((*loaded)->plugin->schema().Descriptors());
    }
    return Finish(context, loaded.status());
  }

 private:
  static grpc::ServerUnaryReactor* Finish(grpc::CallbackServerContext* context,
                                          const absl::Status& status) {
    grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
    reactor->Finish(ToGrpc(status));
    return reactor;
  }

  Catalog& catalog_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeProblemService(Judge& judge) {
  return std::make_unique<ProblemService>(judge.catalog());
}

}  // namespace juiz
