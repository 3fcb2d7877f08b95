#include "services/queue/queries.h"

#include "absl/strings/numbers.h"
#include "services/base/api_limits.h"
#include "services/base/status.h"
#include "services/queue/disclosure.h"
#include "services/store/submission_reader.h"

namespace juiz {
namespace {

constexpr int kDefaultPageSize = 50;

}  // namespace

absl::StatusOr<StoredSubmission> GetSubmission(Database& database, const Caller& caller,
                                               const SubmissionQuery& query) {
  StoredSubmission stored;
  JUIZ_RETURN_IF_ERROR(database.Read([&](Sql& sql) -> absl::Status {
    JUIZ_ASSIGN_OR_RETURN(const RunningNodes nodes, RunningNodes::Read(sql));
    JUIZ_ASSIGN_OR_RETURN(const SubmissionHead head, ReadHead(sql, nodes, caller, query.id));
    if (!query.origin.empty() && query.origin != head.origin.name)
      return NoSuchSubmission(query.id);
    stored.origin = head.origin;
    JUIZ_ASSIGN_OR_RETURN(stored.submission, ReadSubmission(sql, head));
    if (query.with_request) {
      JUIZ_ASSIGN_OR_RETURN(stored.request, ReadRequest(sql, head.number, &stored.origin));
    }
    if (!query.with_tests || !stored.submission.has_judgement() ||
        FeedbackFor(caller, stored.submission.own_test()) != Feedback::kFull) {
      return absl::OkStatus();
    }
    return ReadTests(sql, head.number, 0, *stored.submission.mutable_judgement());
  }));
  // A store that has never been written is not read at all.
  if (stored.submission.id().empty()) return NoSuchSubmission(query.id);
  Disclose(caller, stored.submission);
  return stored;
}

absl::StatusOr<v1::ListSubmissionsResponse> ListSubmissions(
    Database& database, const Caller& caller, const v1::ListSubmissionsRequest& request) {
  if (request.page_size() > kMaxPageSize) {
    return absl::InvalidArgumentError(
        absl::StrCat("a page may have ", kMaxPageSize, " submissions; ask for fewer"));
  }
  const size_t size = request.page_size() == 0 ? kDefaultPageSize : request.page_size();
  int64_t before = INT64_MAX;
  if (!request.page_token().empty() && !absl::SimpleAtoi(request.page_token(), &before)) {
    return absl::InvalidArgumentError(
        "the page token is not one that a list gave; start again with none");
  }
  v1::SubmissionFilter filter = request.filter();
  if (!caller.is_admin()) {
    if (!filter.owner().empty() && filter.owner() != caller.name) {
      return absl::PermissionDeniedError(
          "a submitter may list only its own submissions; leave the owner out");
    }
    filter.set_owner(caller.name);
  }

  std::vector<SubmissionHead> found;
  JUIZ_RETURN_IF_ERROR(database.Read([&](Sql& sql) -> absl::Status {
    JUIZ_ASSIGN_OR_RETURN(const RunningNodes nodes, RunningNodes::Read(sql));
    JUIZ_ASSIGN_OR_RETURN(found, FindSubmissions(sql, nodes, filter, before, size + 1));
    return absl::OkStatus();
  }));
  v1::ListSubmissionsResponse response;
  if (found.size() > size) {
    found.pop_back();
    response.set_next_page_token(absl::StrCat(found.back().number));
  }
  for (SubmissionHead& head : found) {
    v1::Submission& submission = *response.add_submissions() = std::move(head.submission);
    Disclose(caller, submission);
    if (!submission.has_judgement()) continue;
    v1::Judgement& judgement = *submission.mutable_judgement();
    judgement.mutable_summary()->clear_groups();
    if (judgement.has_compile()) judgement.mutable_compile()->clear_log();
  }
  return response;
}

}  // namespace juiz
