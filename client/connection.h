#ifndef JUIZ_CLIENT_CONNECTION_H_
#define JUIZ_CLIENT_CONNECTION_H_

#include <memory>
#include <optional>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "juiz/v1/judge.pb.h"
#include "juiz/v1/submission.pb.h"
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
  struct Options {
    // With none, a private server is started, and lives as long as the connection.
    std::string address;
    // These two are for the private server. Empty leaves the choice to it.
    std::string data_folder;
    std::string sandbox;
    // For https://, in place of the system's authorities.
    std::string ca_file;
    std::string token;
    // If set, the token is read from it.
    std::string token_file;
  };

  static absl::StatusOr<std::unique_ptr<Connection>> Open(const Options& options);
  ~Connection();

  bool is_private() const { return private_server_.has_value(); }

  // After a call found the server unavailable: whether it was a private one that refused its
  // settings. It has then said why.
  bool RefusedToStart();

  absl::StatusOr<v1::ListProblemsResponse> ListProblems();
  absl::StatusOr<v1::Problem> GetProblem(const std::string& id);
  absl::Status DeleteProblem(const std::string& id);
  absl::StatusOr<v1::GetCapabilitiesResponse> GetCapabilities(
      const v1::GetCapabilitiesRequest& request = {});

  absl::Status Solve(Writer<v1::SolveRequest> write, Reader<v1::SolveResponse> read);
  absl::Status Evaluate(Writer<v1::EvaluateRequest> write, Reader<v1::EvaluateResponse> read);
  absl::Status Verify(const std::string& problem, Reader<v1::VerifyResponse> read);
  absl::Status Validate(Writer<v1::ValidateRequest> write, Reader<v1::ValidateResponse> read);
  absl::Status Generate(const v1::GenerateRequest& request, Reader<v1::GenerateResponse> read);
  absl::Status Stress(const v1::StressRequest& request, Reader<v1::StressResponse> read);
  absl::Status Shrink(Writer<v1::ShrinkRequest> write, Reader<v1::ShrinkResponse> read);
  absl::Status ImportProblem(Writer<v1::ImportProblemRequest> write,
                             Reader<v1::ImportProblemResponse> read);
  absl::Status BuildTests(Writer<v1::BuildTestsRequest> write, Reader<v1::BuildTestsResponse> read);
  absl::Status ExportProblem(const v1::ExportProblemRequest& request,
                             Reader<v1::ExportProblemResponse> read);

  absl::StatusOr<v1::CreateSubmissionResponse> CreateSubmission(
      const v1::CreateSubmissionRequest& request);
  absl::StatusOr<v1::SubmitOutputsResponse> SubmitOutputs(Writer<v1::SubmitOutputsRequest> write);
  absl::StatusOr<v1::ListSubmissionsResponse> ListSubmissions(
      const v1::ListSubmissionsRequest& request);
  absl::StatusOr<v1::CancelSubmissionResponse> CancelSubmission(
      const v1::CancelSubmissionRequest& request);
  absl::StatusOr<v1::RejudgeSubmissionsResponse> RejudgeSubmissions(
      const v1::RejudgeSubmissionsRequest& request);
  absl::StatusOr<v1::GetSubmissionResponse> GetSubmission(const v1::GetSubmissionRequest& request);
  absl::Status WatchSubmission(const v1::WatchSubmissionRequest& request,
                               Reader<v1::WatchSubmissionResponse> read);

 private:
  Connection() = default;

  std::string name_;
  std::optional<Child> private_server_;
  Fd lifeline_;  // The private server ends when this is closed.
  std::shared_ptr<grpc::Channel> channel_;
};

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_CONNECTION_H_
