#include "client/connection.h"

#include <grpcpp/create_channel_posix.h>
#include <grpcpp/grpcpp.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <thread>

#include "absl/synchronization/mutex.h"
#include "client/remote_channel.h"
#include "juiz/v1/judge.grpc.pb.h"
#include "juiz/v1/problem.grpc.pb.h"
#include "juiz/v1/submission.grpc.pb.h"
#include "services/base/api_limits.h"
#include "services/base/cli/hints.h"
#include "services/base/files.h"
#include "services/base/status.h"

namespace juiz::client {
namespace {

grpc::ChannelArguments ChannelSettings() {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(4 * kMaxMessageBytes);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 30'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 60'000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
  // http_proxy is set for the web, and would carry even a call to loopback away.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // A stream cannot be replayed, so there is no use in keeping what was sent.
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  // A fixed window bounds what piles up behind a slow pipe.
  arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  arguments.SetInt(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, 4 * kMiB);
  // A chunk comes in one frame and one read, and is acknowledged once.
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_FRAME_SIZE, kMiB);
  return arguments;
}

absl::Status FromGrpc(const grpc::Status& status, const grpc::ClientContext& context,
                      const std::string& server) {
  absl::Status result(static_cast<absl::StatusCode>(status.error_code()), status.error_message());
  const auto& trailers = context.GetServerTrailingMetadata();
  if (const auto found = trailers.find(kReasonTrailer); found != trailers.end()) {
    result = WithHint(WithReason({found->second.data(), found->second.size()}, result));
  }
  if (absl::IsUnauthenticated(result)) {
    return {result.code(),
            absl::StrCat(result.message(), "; set JUIZ_TOKEN, or give --token-file")};
  }
  if (!absl::IsUnavailable(result) && !absl::IsCancelled(result)) return result;
  return WithContext(absl::StrCat("no answer from ", server), result);
}

template <typename Stub, typename Request, typename Response>
absl::StatusOr<Response> Ask(Stub stub,
                             grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                          Response*),
                             const Request& request, const std::string& server) {
  grpc::ClientContext context;
  Response response;
  JUIZ_RETURN_IF_ERROR(FromGrpc((stub.*method)(&context, request, &response), context, server));
  return response;
}

template <typename Stream, typename Response>
absl::Status ReadAll(grpc::ClientContext& context, Stream& stream, Reader<Response> read) {
  absl::Status status;
  for (Response response; status.ok() && stream.Read(&response);) status = read(response);
  if (!status.ok()) context.TryCancel();
  return status;
}

template <typename Stub, typename Request, typename Response>
absl::Status Listen(Stub stub,
                    std::unique_ptr<grpc::ClientReader<Response>> (Stub::*method)(
                        grpc::ClientContext*, const Request&),
                    const Request& request, Reader<Response> read, const std::string& server) {
  grpc::ClientContext context;
  const auto stream = (stub.*method)(&context, request);
  absl::Status status = ReadAll(context, *stream, read);
  status.Update(FromGrpc(stream->Finish(), context, server));
  return status;
}

template <typename Stub, typename Request, typename Response>
absl::Status Converse(Stub stub,
                      std::unique_ptr<grpc::ClientReaderWriter<Request, Response>> (Stub::*method)(
                          grpc::ClientContext*),
                      Writer<Request> write, Reader<Response> read, const std::string& server) {
  grpc::ClientContext context;
  const auto stream = (stub.*method)(&context);
  Cancellation ended;
  absl::Status write_status;
  std::thread writer([&] {
    write_status = write([&](const Request& request) { return stream->Write(request); }, ended);
    if (write_status.ok()) {
      stream->WritesDone();
    } else if (ended.cancelled()) {
      write_status = absl::OkStatus();
    } else {
      context.TryCancel();
    }
  });

  const absl::Status read_status = ReadAll(context, *stream, read);
  ended.Cancel();
  writer.join();
  const grpc::Status status = stream->Finish();
  JUIZ_RETURN_IF_ERROR(read_status);
  JUIZ_RETURN_IF_ERROR(write_status);
  return FromGrpc(status, context, server);
}

}  // namespace

absl::StatusOr<std::unique_ptr<Connection>> Connection::Open(const Options& options) {
  // Debian builds Abseil with this debugging aid on, and gRPC pays for it at every lock.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  std::unique_ptr<Connection> connection(new Connection);
  if (!options.address.empty()) {
    connection->name_ = "the server at " + options.address;
    JUIZ_ASSIGN_OR_RETURN(connection->channel_, OpenRemoteChannel(options, ChannelSettings()));
    return connection;
  }

  // A socket with no name: nobody else can connect, and nothing is left to remove.
  JUIZ_ASSIGN_OR_RETURN(auto sockets, MakeSocketPair(SOCK_STREAM | SOCK_NONBLOCK));
  JUIZ_ASSIGN_OR_RETURN(Pipe lifeline, MakePipe());
  Child::Options server{.argv = {InstallRoot() / "libexec/juizd-private"},
                        .descriptors = {lifeline.read.get(), -1, 2, sockets.second.get()}};
  if (!options.data_folder.empty()) server.argv.push_back("--data=" + options.data_folder);
  if (!options.sandbox.empty()) server.argv.push_back("--sandbox=" + options.sandbox);
  absl::StatusOr<Child> child = Child::Spawn(server);
  if (!child.ok()) return absl::UnavailableError(child.status().message());
  connection->name_ = "the private server";
  connection->private_server_ = *std::move(child);
  connection->lifeline_ = std::move(lifeline.write);
  connection->channel_ = grpc::CreateCustomInsecureChannelFromFd("private", sockets.first.Release(),
                                                                 ChannelSettings());
  return connection;
}

Connection::~Connection() {
  lifeline_.Close();
  if (private_server_) private_server_->Wait(absl::Seconds(5));
}

bool Connection::RefusedToStart() {
  return private_server_ && private_server_->Wait(absl::Seconds(1)) == W_EXITCODE(2, 0);
}

absl::StatusOr<v1::ListProblemsResponse> Connection::ListProblems() {
  using Stub = v1::ProblemService::Stub;
  return Ask(Stub(channel_), &Stub::ListProblems, {}, name_);
}

absl::StatusOr<v1::Problem> Connection::GetProblem(const std::string& id) {
  using Stub = v1::ProblemService::Stub;
  v1::GetProblemRequest request;
  request.set_id(id);
  JUIZ_ASSIGN_OR_RETURN(const auto response,
                        Ask(Stub(channel_), &Stub::GetProblem, request, name_));
  return response.problem();
}

absl::Status Connection::ExportProblem(const v1::ExportProblemRequest& request,
                                       Reader<v1::ExportProblemResponse> read) {
  using Stub = v1::ProblemService::Stub;
  return Listen(Stub(channel_), &Stub::ExportProblem, request, read, name_);
}

absl::Status Connection::DeleteProblem(const std::string& id) {
  using Stub = v1::ProblemService::Stub;
  v1::DeleteProblemRequest request;
  request.set_id(id);
  return Ask(Stub(channel_), &Stub::DeleteProblem, request, name_).status();
}

absl::StatusOr<v1::GetCapabilitiesResponse> Connection::GetCapabilities(
    const v1::GetCapabilitiesRequest& request) {
  using Stub = v1::JudgeService::Stub;
  return Ask(Stub(channel_), &Stub::GetCapabilities, request, name_);
}

absl::Status Connection::Solve(Writer<v1::SolveRequest> write, Reader<v1::SolveResponse> read) {
  using Stub = v1::JudgeService::Stub;
  return Converse(Stub(channel_), &Stub::Solve, write, read, name_);
}

absl::Status Connection::Evaluate(Writer<v1::EvaluateRequest> write,
                                  Reader<v1::EvaluateResponse> read) {
  using Stub = v1::JudgeService::Stub;
  return Converse(Stub(channel_), &Stub::Evaluate, write, read, name_);
}

absl::Status Connection::Verify(const std::string& problem, Reader<v1::VerifyResponse> read) {
  v1::VerifyRequest request;
  request.set_problem(problem);
  using Stub = v1::JudgeService::Stub;
  return Listen(Stub(channel_), &Stub::Verify, request, read, name_);
}

absl::Status Connection::Generate(const v1::GenerateRequest& request,
                                  Reader<v1::GenerateResponse> read) {
  using Stub = v1::JudgeService::Stub;
  return Listen(Stub(channel_), &Stub::Generate, request, read, name_);
}

absl::Status Connection::Stress(const v1::StressRequest& request, Reader<v1::StressResponse> read) {
  using Stub = v1::JudgeService::Stub;
  return Listen(Stub(channel_), &Stub::Stress, request, read, name_);
}

absl::Status Connection::Shrink(Writer<v1::ShrinkRequest> write, Reader<v1::ShrinkResponse> read) {
  using Stub = v1::JudgeService::Stub;
  return Converse(Stub(channel_), &Stub::Shrink, write, read, name_);
}

absl::Status Connection::Validate(Writer<v1::ValidateRequest> write,
                                  Reader<v1::ValidateResponse> read) {
  using Stub = v1::JudgeService::Stub;
  return Converse(Stub(channel_), &Stub::Validate, write, read, name_);
}

absl::Status Connection::ImportProblem(Writer<v1::ImportProblemRequest> write,
                                       Reader<v1::ImportProblemResponse> read) {
  using Stub = v1::ProblemService::Stub;
  return Converse(Stub(channel_), &Stub::ImportProblem, write, read, name_);
}

absl::Status Connection::BuildTests(Writer<v1::BuildTestsRequest> write,
                                    Reader<v1::BuildTestsResponse> read) {
  using Stub = v1::ProblemService::Stub;
  return Converse(Stub(channel_), &Stub::BuildTests, write, read, name_);
}

absl::StatusOr<v1::CreateSubmissionResponse> Connection::CreateSubmission(
    const v1::CreateSubmissionRequest& request) {
  using Stub = v1::SubmissionService::Stub;
  return Ask(Stub(channel_), &Stub::CreateSubmission, request, name_);
}

absl::StatusOr<v1::SubmitOutputsResponse> Connection::SubmitOutputs(
    Writer<v1::SubmitOutputsRequest> write) {
  grpc::ClientContext context;
  v1::SubmitOutputsResponse response;
  const auto stream = v1::SubmissionService::Stub(channel_).SubmitOutputs(&context, &response);
  const absl::Status written =
      write([&](const v1::SubmitOutputsRequest& request) { return stream->Write(request); },
            Cancellation());
  if (written.ok()) {
    stream->WritesDone();
  } else {
    context.TryCancel();
  }
  const grpc::Status status = stream->Finish();
  JUIZ_RETURN_IF_ERROR(written);
  JUIZ_RETURN_IF_ERROR(FromGrpc(status, context, name_));
  return response;
}

absl::StatusOr<v1::GetSubmissionResponse> Connection::GetSubmission(
    const v1::GetSubmissionRequest& request) {
  using Stub = v1::SubmissionService::Stub;
  return Ask(Stub(channel_), &Stub::GetSubmission, request, name_);
}

absl::StatusOr<v1::ListSubmissionsResponse> Connection::ListSubmissions(
    const v1::ListSubmissionsRequest& request) {
  using Stub = v1::SubmissionService::Stub;
  return Ask(Stub(channel_), &Stub::ListSubmissions, request, name_);
}

absl::StatusOr<v1::CancelSubmissionResponse> Connection::CancelSubmission(
    const v1::CancelSubmissionRequest& request) {
  using Stub = v1::SubmissionService::Stub;
  return Ask(Stub(channel_), &Stub::CancelSubmission, request, name_);
}

absl::StatusOr<v1::RejudgeSubmissionsResponse> Connection::RejudgeSubmissions(
    const v1::RejudgeSubmissionsRequest& request) {
  using Stub = v1::SubmissionService::Stub;
  return Ask(Stub(channel_), &Stub::RejudgeSubmissions, request, name_);
}

absl::Status Connection::WatchSubmission(const v1::WatchSubmissionRequest& request,
                                         Reader<v1::WatchSubmissionResponse> read) {
  using Stub = v1::SubmissionService::Stub;
  return Listen(Stub(channel_), &Stub::WatchSubmission, request, read, name_);
}

}  // namespace juiz::client
