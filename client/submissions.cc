// `juiz submissions`, `juiz cancel` and `juiz rejudge`.

#include <algorithm>
#include <iostream>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "client/commands.h"
#include "client/connection.h"
#include "client/json.h"
#include "client/submission_view.h"
#include "services/base/api_limits.h"
#include "services/base/status.h"
#include "services/base/text.h"

namespace juiz::client {
namespace {

// Takes "wrong-answer", "wrong answer" or "VERDICT_WRONG_ANSWER". Empty is the first value.
absl::StatusOr<int> ParseValue(const google::protobuf::EnumDescriptor& type,
                               absl::string_view prefix, const std::string& text) {
  if (text.empty()) return 0;
  const auto plain = [&](absl::string_view name) {
    return absl::StrReplaceAll(absl::AsciiStrToLower(absl::StripPrefix(name, prefix)),
                               {{"_", "-"}, {" ", "-"}});
  };
  std::vector<std::string> names;
  for (int i = 1; i < type.value_count(); ++i) {
    if (names.emplace_back(plain(type.value(i)->name())) == plain(text))
      return type.value(i)->number();
  }
  return absl::InvalidArgumentError(
      absl::StrCat(Quoted(text), " is not one of ", absl::StrJoin(names, ", ")));
}

absl::StatusOr<v1::SubmissionFilter> FilterOf(const Arguments& arguments) {
  v1::SubmissionFilter filter;
  filter.set_problem(Printable(arguments.problem));
  filter.set_language(Printable(arguments.language));
  filter.set_owner(Printable(arguments.owner));
  JUIZ_ASSIGN_OR_RETURN(const int state, ParseValue(*v1::SubmissionState_descriptor(),
                                                    "SUBMISSION_STATE_", arguments.state));
  JUIZ_ASSIGN_OR_RETURN(const int verdict,
                        ParseValue(*v1::Verdict_descriptor(), "VERDICT_", arguments.verdict));
  filter.set_state(static_cast<v1::SubmissionState>(state));
  filter.set_verdict(static_cast<v1::Verdict>(verdict));
  return filter;
}

std::vector<std::string> RowOf(const v1::Submission& submission) {
  const v1::Summary& summary = submission.judgement().summary();
  const bool scored = submission.state() == v1::SUBMISSION_STATE_DONE && !submission.own_test();
  return {Printable(submission.id()),
          FormatMoment(submission.create_time()),
          Printable(submission.owner()),
          submission.own_test() ? "(own test)" : ShortProblemName(submission),
          Printable(submission.language()),
          scored ? absl::StrCat(summary.score()) : "",
          absl::StrCat(PaintedStanding(submission), submission.obstacle().empty() ? "" : ": ",
                       Printable(submission.obstacle()))};
}

}  // namespace

absl::StatusOr<Exit> Submissions(Connection& connection, const Arguments& arguments) {
  v1::ListSubmissionsRequest request;
  JUIZ_ASSIGN_OR_RETURN(*request.mutable_filter(), FilterOf(arguments));
  std::vector<std::vector<std::string>> rows = {
      {"id", "submitted", "owner", "problem", "language", "score", "verdict"}};
  int64_t left = arguments.most_listed == 0 ? INT64_MAX : arguments.most_listed;
  do {
    request.set_page_size(std::min<int64_t>(left, kMaxPageSize));
    JUIZ_ASSIGN_OR_RETURN(const v1::ListSubmissionsResponse page,
                          connection.ListSubmissions(request));
    for (const v1::Submission& submission : page.submissions()) {
      arguments.json ? PrintJson(submission) : rows.push_back(RowOf(submission));
    }
    left -= page.submissions_size();
    request.set_page_token(page.next_page_token());
  } while (left > 0 && !request.page_token().empty());
  if (arguments.json) return Exit::kDone;
  if (rows.size() == 1) {
    std::cout << "no submissions\n";
  } else {
    PrintTable("lllllrl", rows);
  }
  if (!request.page_token().empty()) std::cout << "and more; --limit 0 lists them all\n";
  return Exit::kDone;
}

absl::StatusOr<Exit> Cancel(Connection& connection, const Arguments& arguments) {
  v1::CancelSubmissionRequest request;
  request.set_id(Printable(arguments.submission));
  const absl::StatusOr<v1::CancelSubmissionResponse> response =
      connection.CancelSubmission(request);
  if (absl::IsFailedPrecondition(response.status())) return Unusable(response.status());
  JUIZ_RETURN_IF_ERROR(response.status());
  const v1::Submission& submission = response->submission();
  if (arguments.json) {
    PrintJson(submission);
  } else {
    const bool was_rejudge = submission.state() == v1::SUBMISSION_STATE_DONE;
    std::cout << (was_rejudge ? "the rejudge is cancelled; it stays " : "")
              << PaintedStanding(submission) << '\n';
  }
  return Exit::kDone;
}

absl::StatusOr<Exit> Rejudge(Connection& connection, const Arguments& arguments) {
  v1::RejudgeSubmissionsRequest request;
  JUIZ_ASSIGN_OR_RETURN(*request.mutable_filter(), FilterOf(arguments));
  const bool has_id = !arguments.submission.empty();
  if (has_id + arguments.all + (request.filter().ByteSizeLong() > 0) != 1) {
    return absl::InvalidArgumentError(
        "give one of these: an id, filters such as --problem, or --all");
  }
  if (has_id) request.set_id(Printable(arguments.submission));
  JUIZ_ASSIGN_OR_RETURN(const v1::RejudgeSubmissionsResponse response,
                        connection.RejudgeSubmissions(request));
  if (arguments.json) {
    PrintJson(response);
  } else {
    std::cout << Counted(response.count(), "submission") << " queued again\n";
  }
  WarnOfObstacle(response.obstacle(), connection.is_private());
  return Exit::kDone;
}

}  // namespace juiz::client
