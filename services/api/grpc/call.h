#ifndef JUIZ_SERVICES_API_GRPC_CALL_H_
#define JUIZ_SERVICES_API_GRPC_CALL_H_

#include <google/protobuf/message.h>
#include <grpcpp/generic/async_generic_service.h>

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "services/api/grpc/call_gate.h"
#include "services/api/net/connections.h"
#include "services/base/api_limits.h"

namespace juiz {

// What a call has once the gate has let it in.
struct Arrival {
  grpc::CallbackServerContext& context;
  CallGate& gate;
  Connections& connections;
  std::string peer;
  Caller caller;
  CallGate::Permit permit;
  int64_t most_message_bytes = kMaxMessageBytes;
  // Whether the connection is busy from the first request on.
  bool is_work = false;
  // Whether a request waits for memory. Nothing may end such a call before its OnRead.
  bool waits_for_memory = false;
};

// A Call is the server's side of one call of any method. To gRPC each is a two-way stream of bytes,
// since otherwise gRPC would read, inflate and parse a request before anybody had seen its token.
//
// One read and one write may be under way at a time. Every call ends with End or WriteLast.
class Call : public grpc::ServerGenericBidiReactor, public std::enable_shared_from_this<Call> {
 public:
  explicit Call(Arrival arrival) : arrival_(std::move(arrival)) {}

  // Starts the call, which owns itself until gRPC is done with it.
  static Call* Begin(const std::shared_ptr<Call>& call);

  const Caller& caller() const { return arrival_.caller; }
  const grpc::CallbackServerContext& context() const { return arrival_.context; }

  // OnWriteDone follows.
  void Write(const google::protobuf::Message& response);
  void WriteLast(const google::protobuf::Message& response);
  void WriteLast(const std::string& bytes);
  void End(const absl::Status& status);

 protected:
  // OnRead follows. The request counts against the server's memory until the next read.
  void Read(google::protobuf::Message& request);
  void Read(std::string& bytes);

 private:
  virtual void OnBegin() = 0;
  // False at the end of the caller's stream.
  virtual void OnRead(absl::StatusOr<bool> more) = 0;

  void OnReadDone(bool ok) final;
  void OnDone() final;

  void ReadBytes();
  absl::StatusOr<int64_t> InflateAndMeasure();
  absl::Status Parse(absl::StatusOr<RequestMemory::Reservation> reserved);
  void EndRead(const absl::Status& status);
  const grpc::ByteBuffer* Wrap(const grpc::Slice& bytes);

  Arrival arrival_;
  std::shared_ptr<Call> self_;
  std::shared_ptr<void> busy_;
  RequestMemory::Reservation request_memory_;
  // One of these two is what the read under way is for.
  google::protobuf::Message* message_ = nullptr;
  std::string* bytes_ = nullptr;
  grpc::ByteBuffer incoming_;
  grpc::ByteBuffer outgoing_;
};

// The error of a method of one request, given how the read of that request ended.
absl::Status CheckOnlyRequest(const absl::StatusOr<bool>& read);

// A call whose caller sends one request.
template <typename Request>
class SingleRequestCall : public Call {
 public:
  using Call::Call;

  const Request& request() const { return request_; }

 private:
  virtual void OnRequest() = 0;

  void OnBegin() final { Read(request_); }

  void OnRead(absl::StatusOr<bool> more) final {
    const absl::Status status = CheckOnlyRequest(more);
    status.ok() ? OnRequest() : End(status);
  }

  Request request_;
};

struct RpcMethod {
  Access access = Access::kAdmin;
  std::function<std::shared_ptr<Call>(Arrival)> make_call;
  // Whether an open call keeps its connection from being closed to make room for another.
  bool is_work = true;
};

// By their paths, such as /juiz.v1.JudgeService/Solve.
using RpcMethods = std::map<std::string, RpcMethod>;

// The method whose calls are each a `CallType(arrival, arguments...)`.
template <typename CallType, typename... Arguments>
RpcMethod MethodOf(Access access, const Arguments&... arguments) {
  return {access, [=](Arrival arrival) -> std::shared_ptr<Call> {
            return std::make_shared<CallType>(std::move(arrival), arguments...);
          }};
}

}  // namespace juiz

#endif  // JUIZ_SERVICES_API_GRPC_CALL_H_
