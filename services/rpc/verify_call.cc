#include "services/rpc/verify_call.h"

#include <thread>

#include "services/authoring/verify.h"
#include "services/base/status.h"
#include "services/rpc/completion.h"
#include "services/rpc/grpc_status.h"

namespace juiz {
namespace {

class VerifyCall final : public VerifyReactor {
 public:
  static VerifyReactor* Begin(const std::string& problem, Library& library, CallGate& gate) {
    const auto call = std::make_shared<VerifyCall>();
    call->self_ = call;
    call->pass_ = gate.Enter();
    if (!call->pass_.ok()) {
      call->Finish(ToGrpc(call->pass_.status()));
      return call.get();
    }
    library.Find(problem, [call, &library](Library::Found found) {
      // The server waits for Finish, after which the thread touches nothing but the call.
      std::thread([call, &library, found = std::move(found)]() mutable {
        const absl::Status status = call->Run(library.judge(), found);
        found = absl::CancelledError();
        call->Finish(ToGrpc(status));
      }).detach();
    });
    return call.get();
  }

 private:
  void OnWriteDone(bool ok) override { written_.Set(ok); }
  void OnCancel() override { cancellation_.Cancel(); }
  void OnDone() override {
    pass_ = absl::CancelledError();
    const std::shared_ptr<VerifyCall> last = std::move(self_);
  }

  absl::Status Run(Judge& judge, const Library::Found& found) {
    JUIZ_RETURN_IF_ERROR(found.status());
    const auto write = [this](const v1::VerifyResponse& response) {
      StartWrite(&response);
      return written_.Await() ? absl::OkStatus() : absl::CancelledError();
    };
    JuryRuns runs(judge, cancellation_, [&](const std::string& progress) {
      v1::VerifyResponse response;
      response.set_progress(progress);
      if (!write(response).ok()) cancellation_.Cancel();
    });
    return Verify(*found, runs, write);
  }

  std::shared_ptr<VerifyCall> self_;
  absl::StatusOr<CallGate::Pass> pass_;
  Cancellation cancellation_;
  Completion written_;
};

}  // namespace

VerifyReactor* BeginVerify(const v1::VerifyRequest& request, Library& library, CallGate& gate) {
  return VerifyCall::Begin(request.problem(), library, gate);
}

}  // namespace juiz
