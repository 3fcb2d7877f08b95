#include "services/queue/commands.h"

#include <vector>

#include "services/base/reasons.h"
#include "services/base/status.h"
#include "services/queue/disclosure.h"
#include "services/queue/events.h"
#include "services/store/submission_reader.h"
#include "services/store/submission_writer.h"

namespace juiz {
namespace {

// Small, since on SQLite each keeps new submissions waiting.
constexpr int64_t kRejudgedAtOnce = 100;
constexpr int kTries = 5;

// Two transactions that each change many submissions can come to wait for one another.
absl::Status WriteWithRetries(Database& database, Database::Work work) {
  absl::Status status = database.Write(work);
  for (int i = 1; i < kTries && absl::IsAborted(status); ++i) status = database.Write(work);
  return absl::IsAborted(status) ? absl::UnavailableError(status.message()) : status;
}

MayCancel WhatMayCancel(const Caller& caller, const v1::Submission& submission) {
  if (caller.is_admin()) return MayCancel::kRejudges;
  return FeedbackFor(caller, submission.own_test()) == Feedback::kFull ? MayCancel::kLive
                                                                       : MayCancel::kUnclaimed;
}

}  // namespace

absl::StatusOr<v1::CancelSubmissionResponse> CancelForCaller(
    Database& database, const Caller& caller, const v1::CancelSubmissionRequest& request) {
  v1::CancelSubmissionResponse response;
  JUIZ_RETURN_IF_ERROR(WriteWithRetries(database, [&](Sql& sql) -> absl::Status {
    JUIZ_ASSIGN_OR_RETURN(SubmissionHead head, ReadHead(sql, RunningNodes(), caller, request.id()));
    JUIZ_ASSIGN_OR_RETURN(
        const Cancelled cancelled,
        CancelSubmission(sql, head.number, WhatMayCancel(caller, head.submission)));
    if (cancelled == Cancelled::kIsRejudge)
      return absl::PermissionDeniedError("only an admin may cancel a rejudge");
    if (cancelled == Cancelled::kWasClaimed) {
      return absl::PermissionDeniedError(
          "judging has begun, and only a token with full feedback may cancel after that");
    }
    JUIZ_ASSIGN_OR_RETURN(head, ReadHead(sql, RunningNodes(), caller, request.id()));
    if (cancelled == Cancelled::kNotPending &&
        head.submission.state() != v1::SUBMISSION_STATE_CANCELLED) {
      return WithReason(reason::kAlreadyJudged,
                        absl::FailedPreconditionError(
                            "the submission has its verdict, so it cannot be cancelled"));
    }
    JUIZ_ASSIGN_OR_RETURN(*response.mutable_submission(), ReadSubmission(sql, head));
    return absl::OkStatus();
  }));
  LogEvent("cancelled", request.id(), {{"caller", caller.name}});
  Disclose(caller, *response.mutable_submission());
  return response;
}

absl::StatusOr<v1::RejudgeSubmissionsResponse> RejudgeForCaller(
    Database& database, const Caller& caller, const v1::RejudgeSubmissionsRequest& request) {
  if (!request.has_id() && !request.has_filter())
    return absl::InvalidArgumentError("name a submission, or give a filter");
  const bool with_cancelled =
      request.has_id() || request.filter().state() == v1::SUBMISSION_STATE_CANCELLED;
  v1::RejudgeSubmissionsResponse response;
  std::vector<SubmissionHead> page;
  do {
    const int64_t before = page.empty() ? INT64_MAX : page.back().number;
    std::vector<std::string> queued;
    const auto queue_page = [&](Sql& sql) -> absl::Status {
      queued.clear();
      JUIZ_ASSIGN_OR_RETURN(const RunningNodes nodes, RunningNodes::Read(sql));
      if (request.has_id()) {
        page.resize(1);
        JUIZ_ASSIGN_OR_RETURN(page[0], ReadHead(sql, nodes, caller, request.id()));
      } else {
        JUIZ_ASSIGN_OR_RETURN(
            page, FindSubmissions(sql, nodes, request.filter(), before, kRejudgedAtOnce));
      }
      for (const SubmissionHead& head : page) {
        if (head.submission.state() == v1::SUBMISSION_STATE_CANCELLED && !with_cancelled) continue;
        JUIZ_RETURN_IF_ERROR(RejudgeSubmission(sql, head.number));
        queued.push_back(head.submission.id());
      }
      if (queued.empty() || !response.obstacle().empty()) return absl::OkStatus();
      JUIZ_ASSIGN_OR_RETURN(const SubmissionHead first, ReadHead(sql, nodes, caller, queued[0]));
      response.set_obstacle(first.submission.obstacle());
      return absl::OkStatus();
    };
    JUIZ_RETURN_IF_ERROR(WriteWithRetries(database, queue_page));
    for (const std::string& id : queued) LogEvent("rejudging", id, {{"caller", caller.name}});
    response.set_count(response.count() + queued.size());
  } while (std::ssize(page) == kRejudgedAtOnce);
  return response;
}

}  // namespace juiz
