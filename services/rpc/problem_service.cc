#include "juiz/v1/problem.grpc.pb.h"
#include "services/rpc/grpc_status.h"
#include "services/rpc/import_call.h"
#include "services/rpc/services.h"

namespace juiz {
namespace {

class ProblemService final : public v1::ProblemService::CallbackService {
 public:
  ProblemService(Library& library, CallGate& gate) : library_(library), gate_(gate) {}

  grpc::ServerUnaryReactor* ListProblems(grpc::CallbackServerContext* context,
                                         const v1::ListProblemsRequest*,
                                         v1::ListProblemsResponse* response) override {
    grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
    library_.List([reactor, response](absl::StatusOr<v1::ListProblemsResponse> list) {
      if (list.ok()) response->Swap(&*list);
      reactor->Finish(ToGrpc(list.status()));
    });
    return reactor;
  }

  grpc::ServerUnaryReactor* GetProblem(grpc::CallbackServerContext* context,
                                       const v1::GetProblemRequest* request,
                                       v1::GetProblemResponse* response) override {
    grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
    library_.Find(request->id(), [reactor, response](const Library::Found& found) {
      if (found.ok()) {
        const LoadedProblem& loaded = **found;
        v1::Problem& problem = *response->mutable_problem() = Describe(loaded);
        problem.set_statement(loaded.problem.statement);
        if (loaded.plugin) problem.set_descriptors(loaded.plugin->schema().Descriptors());
      }
      reactor->Finish(ToGrpc(found.status()));
    });
    return reactor;
  }

  ImportReactor* ImportProblem(grpc::CallbackServerContext*) override {
    return BeginImport(library_, gate_);
  }

  grpc::ServerUnaryReactor* DeleteProblem(grpc::CallbackServerContext* context,
                                          const v1::DeleteProblemRequest* request,
                                          v1::DeleteProblemResponse*) override {
    grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
    absl::StatusOr<CallGate::Pass> pass = gate_.Enter();
    if (!pass.ok()) {
      reactor->Finish(ToGrpc(pass.status()));
      return reactor;
    }
    library_.Delete(request->id(), [reactor, held = std::shared_ptr<CallGate>(*std::move(pass))](
                                       const absl::Status& status) mutable {
      held.reset();  // The gate may be gone once the call has ended.
      reactor->Finish(ToGrpc(status));
    });
    return reactor;
  }

 private:
  Library& library_;
  CallGate& gate_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeProblemService(Library& library, CallGate& gate) {
  return std::make_unique<ProblemService>(library, gate);
}

}  // namespace juiz
