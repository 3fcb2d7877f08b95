#include <algorithm>
#include <iostream>

#include "client/commands/commands.h"
#include "client/report/json.h"
#include "client/report/submission_view.h"
#include "services/base/api_limits.h"
#include "services/base/status.h"
#include "services/base/text.h"

namespace juiz::client {
namespace {

// A filter may name a deleted problem, so this is called only for one that matches nothing.
absl::Status CheckNotMistyped(Connection& connection, const v1::SubmissionFilter& filter) {
  if (filter.problem().empty()) return absl::OkStatus();
  const absl::Status known = connection.GetProblem(filter.problem()).status();
  return absl::IsNotFound(known) ? known : absl::OkStatus();
}

std::vector<std::string> RowOf(const v1::Submission& submission) {
  const v1::Summary& summary = submission.judgement().summary();
  const bool scored = submission.state() == v1::SUBMISSION_STATE_DONE && !submission.own_test() &&
                      submission.feedback_level() != v1::FEEDBACK_LEVEL_VERDICT;
  return {Printable(submission.id()),
          FormatMoment(submission.create_time()),
          Printable(submission.owner()),
          submission.own_test() ? "(own test)" : ShortProblemName(submission),
          Printable(submission.language()),
          scored ? absl::StrCat(summary.score()) : "",
          absl::StrCat(PaintedStatus(submission), submission.obstacle().empty() ? "" : ": ",
                       Printable(submission.obstacle()))};
}

}  // namespace

absl::StatusOr<Exit> Submissions(const Session& session, const SubmissionsArguments& arguments) {
  v1::ListSubmissionsRequest request;
  *request.mutable_filter() = arguments.filter;
  std::vector<std::vector<std::string>> rows = {
      {"id", "submitted", "owner", "problem", "language", "score", "verdict"}};
  int64_t left = arguments.most_listed == 0 ? INT64_MAX : arguments.most_listed;
  do {
    request.set_page_size(std::min<int64_t>(left, kMaxPageSize));
    JUIZ_ASSIGN_OR_RETURN(const v1::ListSubmissionsResponse page,
                          session.connection.ListSubmissions(request));
    if (page.submissions().empty() && request.page_token().empty()) {
      JUIZ_RETURN_IF_ERROR(CheckNotMistyped(session.connection, arguments.filter));
    }
    for (const v1::Submission& submission : page.submissions()) {
      session.json ? PrintJson(submission) : rows.push_back(RowOf(submission));
    }
    left -= page.submissions_size();
    request.set_page_token(page.next_page_token());
  } while (left > 0 && !request.page_token().empty());
  if (session.json) return Exit::kDone;
  if (rows.size() == 1) {
    std::cout << "no submissions\n";
  } else {
    PrintTable("lllllrl", rows);
  }
  if (!request.page_token().empty()) std::cout << "and more; --limit 0 lists them all\n";
  return Exit::kDone;
}

absl::StatusOr<Exit> Cancel(const Session& session, const CancelArguments& arguments) {
  v1::CancelSubmissionRequest request;
  request.set_id(Printable(arguments.id));
  const absl::StatusOr<v1::CancelSubmissionResponse> response =
      session.connection.CancelSubmission(request);
  if (absl::IsFailedPrecondition(response.status())) return Unusable(response.status());
  JUIZ_RETURN_IF_ERROR(response.status());
  const v1::Submission& submission = response->submission();
  if (session.json) {
    PrintJson(submission);
  } else {
    const bool was_rejudge = submission.state() == v1::SUBMISSION_STATE_DONE;
    std::cout << (was_rejudge ? "the rejudge is cancelled; it stays " : "")
              << PaintedStatus(submission) << '\n';
  }
  return Exit::kDone;
}

absl::StatusOr<Exit> Rejudge(const Session& session, const RejudgeArguments& arguments) {
  v1::RejudgeSubmissionsRequest request;
  *request.mutable_filter() = arguments.filter;
  const bool has_id = !arguments.id.empty();
  if (has_id + arguments.all + (request.filter().ByteSizeLong() > 0) != 1) {
    return absl::InvalidArgumentError(
        "give one of these: an id, filters such as --problem, or --all");
  }
  if (has_id) request.set_id(Printable(arguments.id));
  JUIZ_ASSIGN_OR_RETURN(const v1::RejudgeSubmissionsResponse response,
                        session.connection.RejudgeSubmissions(request));
  if (response.count() == 0)
    JUIZ_RETURN_IF_ERROR(CheckNotMistyped(session.connection, arguments.filter));
  if (session.json) {
    PrintJson(response);
  } else {
    std::cout << Counted(response.count(), "submission") << " queued again\n";
  }
  WarnOfObstacle(response.obstacle(), session.connection.is_private());
  return Exit::kDone;
}

}  // namespace juiz::client
