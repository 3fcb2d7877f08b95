// Streaming calls that wait for the disk or the judge at every step. Each has a thread of its own,
// for which gRPC's callbacks only end each wait.

#ifndef JUIZ_SERVICES_API_GRPC_THREADED_CALL_H_
#define JUIZ_SERVICES_API_GRPC_THREADED_CALL_H_

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "services/api/grpc/call.h"
#include "services/base/cancellation.h"
#include "services/base/status.h"
#include "services/base/text.h"

namespace juiz {

// The end of a read or a write, passed from gRPC's thread to the one that waits for it.
class Completion {
 public:
  void Set(absl::StatusOr<bool> result) {
    const absl::MutexLock lock(&mutex_);
    result_ = std::move(result);
  }

  absl::StatusOr<bool> Await() {
    const auto ended = [this] { return result_.has_value(); };
    const absl::MutexLock lock(&mutex_, absl::Condition(&ended));
    return *std::exchange(result_, std::nullopt);
  }

 private:
  absl::Mutex mutex_;
  std::optional<absl::StatusOr<bool>> result_;
};

// A call that ends with the status that its work gives.
template <typename Response>
class ThreadedCall final : public Call {
 public:
  // The server waits only for the end of the call, so it must own nothing that is the server's.
  using Work = std::function<absl::Status(ThreadedCall&)>;

  ThreadedCall(Arrival arrival, Work work) : Call(std::move(arrival)), work_(std::move(work)) {}

  // Waits for the next message. At the end of the stream it clears `request` and says false.
  absl::StatusOr<bool> Receive(google::protobuf::Message& request) {
    Read(request);
    absl::StatusOr<bool> more = read_.Await();
    if (!more.value_or(false)) request.Clear();
    return more;
  }

  // The same, for a method of one request.
  template <typename Request>
  absl::StatusOr<Request> ReceiveOnly() {
    Request request;
    JUIZ_RETURN_IF_ERROR(CheckOnlyRequest(Receive(request)));
    return request;
  }

  // Both wait until the message is sent, and are for one thread at a time.
  absl::Status Send(const Response& response) {
    Write(response);
    return written_.Await().value_or(false) ? absl::OkStatus() : absl::CancelledError();
  }
  void SendProgress(const std::string& progress) {
    Response response;
    response.set_progress(Printable(progress));
    if (!Send(response).ok()) cancellation_.Cancel();
  }

  const Cancellation& caller_gone() const { return cancellation_; }

 private:
  void OnBegin() override {
    std::thread([this, held = shared_from_this()] { End(work_(*this)); }).detach();
  }
  void OnRead(absl::StatusOr<bool> more) override { read_.Set(std::move(more)); }
  void OnWriteDone(bool ok) override { written_.Set(ok); }
  void OnCancel() override { cancellation_.Cancel(); }

  const Work work_;
  Cancellation cancellation_;
  Completion read_;
  Completion written_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_API_GRPC_THREADED_CALL_H_
