#ifndef JUIZ_SERVICES_API_GRPC_UNARY_CALL_H_
#define JUIZ_SERVICES_API_GRPC_UNARY_CALL_H_

#include <functional>
#include <utility>

#include "services/api/grpc/call.h"
#include "services/queue/disclosure.h"
#include "services/queue/reply.h"

namespace juiz {

// A call of one request and one response.
template <typename Request, typename Response>
class UnaryCall final : public SingleRequestCall<Request> {
 public:
  // It must not block. The request lasts until the reply.
  using Answer = std::function<void(const Call&, const Request&, const Reply<Response>&)>;

  UnaryCall(Arrival arrival, Answer answer)
      : SingleRequestCall<Request>(std::move(arrival)), answer_(std::move(answer)) {}

 private:
  void OnRequest() override {
    answer_(*this, this->request(), [this](const absl::StatusOr<Response>& result) {
      if (result.ok()) return this->WriteLast(*result);
      this->End(DiscloseError(this->caller(), result.status()));
    });
  }

  const Answer answer_;
};

template <typename Request, typename Response>
RpcMethod UnaryMethod(Access access, const typename UnaryCall<Request, Response>::Answer& answer) {
  return MethodOf<UnaryCall<Request, Response>>(access, answer);
}

}  // namespace juiz

#endif  // JUIZ_SERVICES_API_GRPC_UNARY_CALL_H_
