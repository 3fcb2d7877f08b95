#include <memory>
#include <mutex>

#include "juiz/v1/submission.pb.h"
#include "services/api/grpc/services.h"
#include "services/api/grpc/threaded_call.h"
#include "services/api/grpc/unary_call.h"
#include "services/api/judge0/origin.h"
#include "services/queue/queue.h"

namespace juiz {
namespace {

// It either waits for the queue or writes, never both.
class WatchCall final : public SingleRequestCall<v1::WatchSubmissionRequest> {
 public:
  WatchCall(Arrival arrival, Queue* queue)
      : SingleRequestCall(std::move(arrival)), queue_(*queue) {}

 private:
  void OnRequest() override {
    watch_ = {caller(), request().id(), request().attempt(), request().tests_seen()};
    Await();
  }

  void Await() {
    const std::lock_guard lock(mutex_);
    ticket_ = queue_.Await(watch_,
                           [this](absl::StatusOr<WatchUpdate> update) { Send(std::move(update)); });
    if (cancelled_) queue_.Abandon(ticket_);
  }

  void Send(absl::StatusOr<WatchUpdate> update) {
    // The call may end with the next step, and Await may not have let go of it yet.
    mutex_.lock();
    mutex_.unlock();
    if (!update.ok()) return End(DiscloseError(watch_.caller, update.status()));
    watch_ = std::move(update->next);
    v1::WatchSubmissionResponse response;
    response.mutable_submission()->Swap(&update->submission);
    update->is_last ? WriteLast(response) : Write(response);
  }

  void OnWriteDone(bool ok) override { ok ? Await() : End(absl::CancelledError()); }

  void OnCancel() override {
    const std::lock_guard lock(mutex_);
    cancelled_ = true;
    queue_.Abandon(ticket_);
  }

  Queue& queue_;
  Watch watch_;

  std::mutex mutex_;
  Watchers::Ticket ticket_ = 0;
  bool cancelled_ = false;
};

absl::StatusOr<v1::GetSubmissionResponse> ToGetResponse(absl::StatusOr<StoredSubmission> stored,
                                                        bool with_request) {
  JUIZ_RETURN_IF_ERROR(stored.ok() ? judge0::RestoreRecord(*stored) : stored.status());
  v1::GetSubmissionResponse response;
  response.mutable_submission()->Swap(&stored->submission);
  if (with_request) response.mutable_request()->Swap(&stored->request);
  return response;
}

absl::Status CheckHasNoServerField(const v1::CreateSubmissionRequest& request) {
  if (!request.has_judge0() && request.outputs_digest().empty()) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      "only the server sets `", request.has_judge0() ? "judge0" : "outputs_digest", "`"));
}

using OutputsCall = ThreadedCall<v1::SubmitOutputsResponse>;

absl::Status SubmitOutputs(Queue& queue, OutputsCall& call) {
  const auto out_of_order = [] {
    return absl::InvalidArgumentError("the first message, and no other, must be `submission`");
  };
  v1::SubmitOutputsRequest message;
  JUIZ_RETURN_IF_ERROR(call.Receive(message).status());
  if (!message.has_submission()) return out_of_order();
  v1::CreateSubmissionRequest request = message.submission();
  JUIZ_RETURN_IF_ERROR(CheckHasNoServerField(request));
  OutputFiles outputs;
  while (!message.ends_outputs()) {
    JUIZ_ASSIGN_OR_RETURN(const bool more, call.Receive(message));
    if (!more) return absl::InvalidArgumentError("the last message must set `ends_outputs`");
    if (message.has_submission()) return out_of_order();
    if (message.has_output())
      JUIZ_RETURN_IF_ERROR(outputs.Append(message.output().name(), message.output().content()));
  }
  JUIZ_ASSIGN_OR_RETURN(v1::CreateSubmissionResponse created,
                        queue.CreateWithOutputs(call.caller(), std::move(request), outputs));
  v1::SubmitOutputsResponse response;
  response.mutable_submission()->Swap(created.mutable_submission());
  return call.Send(response);
}

template <typename Request, typename Response>
RpcMethod QueueMethod(Access access, Queue& queue,
                      void (Queue::*method)(const Caller&, const Request&, Reply<Response>)) {
  return UnaryMethod<Request, Response>(
      access, [&queue, method](const Call& call, const Request& request, const auto& reply) {
        (queue.*method)(call.caller(), request, reply);
      });
}

}  // namespace

RpcMethods SubmissionMethods(Queue& queue) {
  const auto create = [&queue](const Call& call, const auto& request, const auto& reply) {
    if (const absl::Status status = CheckHasNoServerField(request); !status.ok())
      return reply(status);
    queue.Create(call.caller(), request, Origin(), reply);
  };
  const auto get = [&queue](const Call& call, const auto& request, const auto& reply) {
    const SubmissionQuery query{.id = request.id(),
                                .with_request = request.with_request(),
                                .with_tests = !request.with_request()};
    queue.Get(call.caller(), query, [=](absl::StatusOr<StoredSubmission> stored) {
      reply(ToGetResponse(std::move(stored), query.with_request));
    });
  };
  const OutputsCall::Work submit_outputs = [&queue](OutputsCall& call) {
    return DiscloseError(call.caller(), SubmitOutputs(queue, call));
  };
  const std::string service = "/juiz.v1.SubmissionService/";
  return {
      {service + "CreateSubmission",
       UnaryMethod<v1::CreateSubmissionRequest, v1::CreateSubmissionResponse>(Access::kSubmit,
                                                                              create)},
      {service + "SubmitOutputs", MethodOf<OutputsCall>(Access::kUpload, submit_outputs)},
      {service + "GetSubmission",
       UnaryMethod<v1::GetSubmissionRequest, v1::GetSubmissionResponse>(Access::kSubmitter, get)},
      {service + "WatchSubmission", MethodOf<WatchCall>(Access::kWatch, &queue)},
      {service + "ListSubmissions", QueueMethod(Access::kSubmitter, queue, &Queue::List)},
      {service + "CancelSubmission", QueueMethod(Access::kSubmitter, queue, &Queue::Cancel)},
      {service + "RejudgeSubmissions", QueueMethod(Access::kAdmin, queue, &Queue::Rejudge)},
  };
}

}  // namespace juiz
