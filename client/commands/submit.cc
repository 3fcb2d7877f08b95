#include <iostream>

#include "absl/time/clock.h"
#include "client/commands/commands.h"
#include "client/report/json.h"
#include "client/report/submission_view.h"
#include "client/transfer/input_file.h"
#include "client/transfer/output_sender.h"
#include "client/transfer/packages.h"
#include "services/base/api_limits.h"
#include "services/base/clock.h"
#include "services/base/random.h"
#include "services/base/status.h"
#include "services/base/text.h"

namespace juiz::client {
namespace {

constexpr absl::Duration kRetryEvery = absl::Milliseconds(250);
// A server that has never answered is more likely a wrong address than one that is restarting.
constexpr absl::Duration kRetryAtFirstFor = absl::Seconds(2);
constexpr absl::Duration kReconnectFor = absl::Minutes(2);

absl::StatusOr<v1::CreateSubmissionRequest> Prepare(Connection& connection,
                                                    SubmitArguments arguments) {
  const bool own_test = !arguments.input_file.empty();
  if (arguments.source.paths.empty() && arguments.outputs.empty()) {
    if (!own_test)
      return absl::InvalidArgumentError("give a problem and a file: juiz submit bits bits.cpp");
    arguments.source.paths = {std::exchange(arguments.problem, "")};
  }
  if (!own_test && arguments.limits.ByteSizeLong() > 0) {
    return absl::InvalidArgumentError(
        "a submission has its problem's limits; leave them out, or give --input");
  }
  v1::CreateSubmissionRequest request;
  JUIZ_ASSIGN_OR_RETURN(*request.mutable_problem(), ResolveProblem(connection, arguments.problem));
  if (!arguments.source.paths.empty()) {
    JUIZ_ASSIGN_OR_RETURN(*request.mutable_source(), ReadSource(arguments.source));
  }
  if (own_test) {
    v1::OwnTest& test = *request.mutable_own_test();
    *test.mutable_limits() = arguments.limits;
    JUIZ_ASSIGN_OR_RETURN(*test.mutable_input(), ReadWhole(arguments.input_file, kMaxOwnTestBytes));
    if (!arguments.answer_file.empty()) {
      JUIZ_ASSIGN_OR_RETURN(*test.mutable_answer(),
                            ReadWhole(arguments.answer_file, kMaxOwnTestBytes));
    }
  }
  request.set_idempotency_key(
      arguments.idempotency_key.empty() ? RandomUuid() : Printable(arguments.idempotency_key));
  request.set_webhook_url(Printable(arguments.webhook_url));
  request.set_stop_on_failure(arguments.stop_on_failure);
  return request;
}

absl::StatusOr<v1::Submission> CreateOnce(Connection& connection,
                                          const v1::CreateSubmissionRequest& request,
                                          const std::vector<OutputFile>& outputs) {
  if (outputs.empty()) {
    JUIZ_ASSIGN_OR_RETURN(const auto response, connection.CreateSubmission(request));
    return response.submission();
  }
  const auto write = [&](Send<v1::SubmitOutputsRequest> send, const Cancellation& cancellation) {
    v1::SubmitOutputsRequest message;
    *message.mutable_submission() = request;
    bool open = send(message);
    const auto send_piece = [&](v1::OutputPiece& piece) {
      message.mutable_output()->Swap(&piece);
      return open = open && send(message);
    };
    JUIZ_RETURN_IF_ERROR(SendOutputs(outputs, send_piece, cancellation));
    message.Clear();
    message.set_ends_outputs(true);
    if (open) send(message);
    return absl::OkStatus();
  };
  JUIZ_ASSIGN_OR_RETURN(const auto response, connection.SubmitOutputs(write));
  return response.submission();
}

absl::StatusOr<v1::Submission> Create(Connection& connection,
                                      const v1::CreateSubmissionRequest& request,
                                      const std::vector<OutputFile>& outputs) {
  for (const absl::Time deadline = SteadyNow() + kRetryAtFirstFor;; absl::SleepFor(kRetryEvery)) {
    absl::StatusOr<v1::Submission> response = CreateOnce(connection, request, outputs);
    if (response.ok()) return response;
    if (!absl::IsUnavailable(response.status()) || connection.is_private())
      return response.status();
    if (SteadyNow() < deadline) continue;
    return absl::UnavailableError(absl::StrCat(response.status().message(),
                                               "\nIn case it was stored, try again with --key ",
                                               request.idempotency_key()));
  }
}

// Shows a submission until it is done. `retry_for` applies until the server has first answered.
absl::StatusOr<Exit> Follow(Connection& connection, const std::string& id, bool json,
                            absl::Duration retry_for) {
  SubmissionView view(json);
  for (absl::Time deadline = absl::InfiniteFuture();; absl::SleepFor(kRetryEvery)) {
    v1::WatchSubmissionRequest request = view.Resumption();
    request.set_id(Printable(id));
    absl::Status status =
        connection.WatchSubmission(request, [&](const v1::WatchSubmissionResponse& response) {
          const v1::Submission& submission = response.submission();
          deadline = absl::InfiniteFuture();
          retry_for = kReconnectFor;
          view.Show(submission);
          // A private server lets nothing expire.
          if (connection.is_private() && !submission.obstacle().empty()) {
            return absl::FailedPreconditionError(
                "it stays queued for a server that can judge it; `juiz doctor` says what this "
                "machine lacks");
          }
          return absl::OkStatus();
        });
    if (status.ok()) return view.Conclude();
    const bool broken = absl::IsUnavailable(status) || absl::IsCancelled(status);
    if (!broken || connection.is_private() || SteadyNow() > deadline) return status;
    if (deadline == absl::InfiniteFuture()) deadline = SteadyNow() + retry_for;
  }
}

}  // namespace

absl::StatusOr<Exit> Submit(const Session& session, const SubmitArguments& arguments) {
  JUIZ_ASSIGN_OR_RETURN(const std::vector<OutputFile> outputs, ListOutputs(arguments.outputs));
  JUIZ_ASSIGN_OR_RETURN(const v1::CreateSubmissionRequest request,
                        Prepare(session.connection, arguments));
  JUIZ_ASSIGN_OR_RETURN(const v1::Submission submission,
                        Create(session.connection, request, outputs));
  if (!arguments.no_wait)
    return Follow(session.connection, submission.id(), session.json, kReconnectFor);
  if (session.json) {
    PrintJson(submission);
  } else {
    std::cout << Printable(submission.id()) << '\n';
  }
  WarnOfObstacle(submission.obstacle(), session.connection.is_private());
  return Exit::kDone;
}

absl::StatusOr<Exit> Status(const Session& session, const StatusArguments& arguments) {
  if (arguments.wait)
    return Follow(session.connection, arguments.id, session.json, kRetryAtFirstFor);
  v1::GetSubmissionRequest request;
  request.set_id(Printable(arguments.id));
  JUIZ_ASSIGN_OR_RETURN(const v1::GetSubmissionResponse response,
                        session.connection.GetSubmission(request));
  const v1::Submission& submission = response.submission();
  if (submission.state() == v1::SUBMISSION_STATE_DONE && submission.judgement().more_tests()) {
    return Follow(session.connection, arguments.id, session.json, kRetryAtFirstFor);
  }
  SubmissionView view(session.json);
  view.Show(submission);
  return view.Conclude();
}

}  // namespace juiz::client
