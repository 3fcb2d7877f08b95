#ifndef JUIZ_SERVICES_RPC_THREADED_CALL_H_
#define JUIZ_SERVICES_RPC_THREADED_CALL_H_

#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <utility>

#include "absl/status/statusor.h"
#include "services/base/cancellation.h"
#include "services/base/text.h"
#include "services/rpc/call_gate.h"
#include "services/rpc/completion.h"
#include "services/rpc/grpc_status.h"

namespace juiz {

// A streaming call that waits for the disk or the judge at every step. It has a thread of its own,
// for which gRPC's callbacks only end each wait. Make it with std::make_shared, and call Enter.
template <typename Reactor, typename Response>
class ThreadedCall : public Reactor,
                     public std::enable_shared_from_this<ThreadedCall<Reactor, Response>> {
 public:
  // From here the call owns itself, until gRPC is done with it. If the gate refuses, the call is
  // finished and this says false; otherwise RunOnThread must follow.
  bool Enter(absl::StatusOr<CallGate::Pass> pass) {
    self_ = this->shared_from_this();
    pass_ = std::move(pass);
    if (pass_.ok()) return true;
    this->Finish(ToGrpc(pass_.status()));
    return false;
  }

  // The call ends with the result of `work`.
  void RunOnThread(std::function<absl::Status()> work) {
    std::thread([call = self_, task = std::move(work)]() mutable {
      const absl::Status status = task();
      // The server waits for Finish, after which the thread may touch nothing but the call.
      task = nullptr;
      call->Finish(ToGrpc(status));
    }).detach();
  }

  // Both wait until it is sent. One thread at a time.
  absl::Status Write(const Response& response) {
    this->StartWrite(&response);
    return written_.Await() ? absl::OkStatus() : absl::CancelledError();
  }
  void WriteProgress(const std::string& progress) {
    Response response;
    response.set_progress(Printable(progress));
    if (!Write(response).ok()) cancellation_.Cancel();
  }

  const Cancellation& caller_gone() const { return cancellation_; }

 private:
  void OnWriteDone(bool ok) override { written_.Set(ok); }
  void OnCancel() override { cancellation_.Cancel(); }
  void OnDone() override {
    pass_ = absl::CancelledError();
    const std::shared_ptr<ThreadedCall> last = std::move(self_);
  }

  std::shared_ptr<ThreadedCall> self_;
  absl::StatusOr<CallGate::Pass> pass_;
  Cancellation cancellation_;
  Completion written_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_RPC_THREADED_CALL_H_
