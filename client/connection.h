#ifndef JUIZ_CLIENT_CONNECTION_H_
#define JUIZ_CLIENT_CONNECTION_H_

#include <memory>
#include <optional>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "juiz/v1/judge.pb.h"
#include "services/base/cancellation.h"
#include "services/base/child.h"
#include "services/base/fd.h"

namespace grpc {
class Channel;
}

namespace juiz::client {

// Sends one request, and says whether the call is still open.
template <typename Request>
using Send = absl::FunctionRef<bool(const Request&)>;

// The two halves of a stream. The writer runs on a thread of its own, and is cancelled when the
// call ends. An error from either cancels the call and becomes its status.
template <typename Request>
using Writer = absl::FunctionRef<absl::Status(Send<Request>, const Cancellation&)>;
template <typename Response>
using Reader = absl::FunctionRef<absl::Status(const Response&)>;

// A server, reached over gRPC.
class Connection {
 public:
  // With no address, starts a private server that lives as long as the connection. An empty
  // `data_folder` leaves the choice to it.
  static absl::StatusOr<std::unique_ptr<Connection>> Open(const std::string& address,
                                                          const std::string& data_folder);
  ~Connection();

  // After a call found the server unavailable: whether it was a private one that refused its
  // settings. It has then said why.
  bool RefusedToStart();

  absl::StatusOr<v1::ListProblemsResponse> ListProblems();
  absl::StatusOr<v1::Problem> GetProblem(const std::string& id);
  absl::Status DeleteProblem(const std::string& id);
  absl::StatusOr<v1::GetCapabilitiesResponse> GetCapabilities();

  absl::Status Solve(Writer<v1::SolveRequest> write, Reader<v1::SolveResponse> read);
  absl::Status Evaluate(Writer<v1::EvaluateRequest> write, Reader<v1::EvaluateResponse> read);
  absl::Status Verify(const std::string& problem, Reader<v1::VerifyResponse> read);
  absl::Status Validate(Writer<v1::ValidateRequest> write, Reader<v1::ValidateResponse> read);
  absl::Status ImportProblem(Writer<v1::ImportProblemRequest> write,
                             Reader<v1::ImportProblemResponse> read);

 private:
  Connection() = default;

  std::string name_;
  std::optional<Child> private_server_;
  Fd lifeline_;  // The private server ends when this is closed.
  std::shared_ptr<grpc::Channel> channel_;
};

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_CONNECTION_H_
