#include "services/store/submission_reader.h"

#include <google/protobuf/util/time_util.h>

#include "services/base/status.h"
#include "services/base/units.h"

namespace juiz {
namespace {

using google::protobuf::util::TimeUtil;

// This and the largest result together stay under the 4 MiB that gRPC clients accept by default.
constexpr size_t kFullMessageBytes = kMiB;

// These are subqueries, since for a join a planner that thinks the queue empty would read all of
// it.
constexpr char kColumns[] =
    "SELECT number, id, owner, problem, language, own_test, created_at, state, "
    "coalesce((SELECT attempt FROM queue WHERE s.state = 1 AND number = s.number), attempt), "
    "(SELECT lease_until FROM queue WHERE s.state = 1 AND number = s.number), "
    "(SELECT reports FROM queue WHERE s.state = 1 AND number = s.number), "
    "(SELECT needs FROM queue WHERE s.state = 1 AND number = s.number), origin, origin_tag";
constexpr int kColumnCount = 14;

SubmissionHead ToHead(const Row& row, const RunningNodes& nodes) {
  SubmissionHead head{.number = row.Integer(0),
                      .attempt = static_cast<uint32_t>(row.Integer(8)),
                      .origin = {row.Bytes(12), row.Integer(13)},
                      .reports = row.Integer(10)};
  v1::Submission& submission = head.submission;
  submission.set_id(row.Bytes(1));
  submission.set_owner(row.Bytes(2));
  submission.set_problem(row.Bytes(3));
  submission.set_language(row.Bytes(4));
  submission.set_own_test(row.Integer(5) != 0);
  *submission.mutable_create_time() = TimeUtil::MillisecondsToTimestamp(row.Integer(6));
  submission.set_state(row.Integer(9) != 0 ? v1::SUBMISSION_STATE_JUDGING
                                           : static_cast<v1::SubmissionState>(row.Integer(7)));
  if (submission.state() == v1::SUBMISSION_STATE_QUEUED) {
    submission.set_obstacle(nodes.Obstacle(DecodeAbilities(row.Bytes(11))));
  }
  head.revision = absl::StrCat(submission.state(), " ", head.attempt, " ", submission.obstacle());
  return head;
}

absl::Status Decode(const std::string& bytes, google::protobuf::Message& message) {
  if (message.ParseFromString(bytes)) return absl::OkStatus();
  return absl::DataLossError(
      "a submission's record in the store is damaged; rejudge it, or submit it again");
}

absl::Status ReadDeliveries(Sql& sql, int64_t number, v1::Submission& submission) {
  return sql.Run(
      "SELECT attempt, state, tries, last_error, due_at FROM deliveries WHERE submission = ?1 "
      "ORDER BY attempt",
      {number}, [&](const Row& row) {
        v1::Delivery& delivery = *submission.add_deliveries();
        delivery.set_attempt(row.Integer(0));
        delivery.set_state(static_cast<v1::Delivery::State>(row.Integer(1)));
        delivery.set_tries(row.Integer(2));
        delivery.set_last_error(row.Bytes(3));
        if (delivery.state() != v1::Delivery::STATE_PENDING) return;
        *delivery.mutable_next_try_time() = TimeUtil::MillisecondsToTimestamp(row.Integer(4));
      });
}

}  // namespace

absl::StatusOr<SubmissionHead> ReadHead(Sql& sql, const RunningNodes& nodes, const Caller& caller,
                                        const std::string& id) {
  SubmissionHead head;
  JUIZ_RETURN_IF_ERROR(sql.Run(absl::StrCat(kColumns, " FROM submissions s WHERE id = ?1"), {id},
                               [&](const Row& row) { head = ToHead(row, nodes); }));
  if (head.number == 0 || (!caller.is_admin() && head.submission.owner() != caller.name)) {
    return NoSuchSubmission(id);
  }
  return head;
}

absl::StatusOr<v1::Submission> ReadSubmission(Sql& sql, const SubmissionHead& head) {
  v1::Submission submission = head.submission;
  if (head.attempt == 0) return submission;
  const bool has_current = submission.state() == v1::SUBMISSION_STATE_JUDGING ||
                           submission.state() == v1::SUBMISSION_STATE_DONE;
  if (has_current) submission.mutable_judgement()->set_attempt(head.attempt);
  absl::Status decoded;
  JUIZ_RETURN_IF_ERROR(sql.Run(
      "SELECT attempt, verdict, judgement FROM judgements WHERE submission = ?1 ORDER BY attempt",
      {head.number}, [&](const Row& row) {
        if (has_current && row.Integer(0) == head.attempt) {
          decoded.Update(Decode(row.Bytes(2), *submission.mutable_judgement()));
        } else if (row.Integer(1) != 0) {
          decoded.Update(Decode(row.Bytes(2), *submission.add_earlier()));
        }
      }));
  JUIZ_RETURN_IF_ERROR(decoded);
  if (submission.judgement().has_summary() || submission.earlier_size() > 0) {
    JUIZ_RETURN_IF_ERROR(ReadDeliveries(sql, head.number, submission));
  }
  return submission;
}

absl::Status ReadTests(Sql& sql, int64_t number, uint32_t first, v1::Judgement& judgement) {
  size_t bytes = 0;
  for (uint32_t next = first; next < judgement.test_count();) {
    std::string part;
    JUIZ_RETURN_IF_ERROR(
        sql.Run("SELECT results FROM test_results WHERE submission = ?1 AND attempt = ?2 "
                "AND end_index > ?3 ORDER BY end_index LIMIT 1",
                {number, int64_t{judgement.attempt()}, int64_t{next}},
                [&](const Row& row) { part = row.Bytes(0); }));
    if (part.empty()) break;
    if (bytes > 0 && bytes + part.size() > kFullMessageBytes) {
      judgement.set_more_tests(true);
      break;
    }
    bytes += part.size();
    v1::ResultBatch batch;
    JUIZ_RETURN_IF_ERROR(Decode(part, batch));
    // A write that was tried again may overlap the one before.
    for (v1::TestResult& result : *batch.mutable_results()) {
      if (result.index() < next) continue;
      next = result.index() + 1;
      *judgement.add_tests() = std::move(result);
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::CreateSubmissionRequest> ReadRequest(Sql& sql, int64_t number, Origin* origin) {
  v1::CreateSubmissionRequest request;
  absl::Status decoded =
      absl::DataLossError("a submission's source is missing from the store; submit it again");
  JUIZ_RETURN_IF_ERROR(sql.Run("SELECT request, origin_data FROM requests WHERE submission = ?1",
                               {number}, [&](const Row& row) {
                                 decoded = Decode(row.Bytes(0), request);
                                 if (origin != nullptr) origin->data = row.Bytes(1);
                               }));
  JUIZ_RETURN_IF_ERROR(decoded);
  return request;
}

absl::StatusOr<std::vector<SubmissionHead>> FindSubmissions(Sql& sql, const RunningNodes& nodes,
                                                            const v1::SubmissionFilter& filter,
                                                            int64_t before, int64_t count) {
  std::string conditions;
  std::vector<Sql::Parameter> parameters = {before, count};
  const auto match = [&](absl::string_view column, Sql::Parameter value) {
    parameters.push_back(value);
    absl::StrAppend(&conditions, " AND ", column, " = ?", parameters.size());
  };
  if (!filter.problem().empty()) match("problem", filter.problem());
  if (!filter.owner().empty()) match("owner", filter.owner());
  if (!filter.language().empty()) match("language", filter.language());
  if (filter.verdict() != 0) match("verdict", int64_t{filter.verdict()});
  switch (filter.state()) {
    case v1::SUBMISSION_STATE_UNSPECIFIED:
    case v1::SUBMISSION_STATE_DONE:
      break;
    case v1::SUBMISSION_STATE_QUEUED:
      conditions +=
          " AND state = 1 AND (SELECT lease_until FROM queue WHERE number = s.number) = 0";
      break;
    case v1::SUBMISSION_STATE_JUDGING:
      conditions += " AND number IN (SELECT number FROM queue WHERE lease_until > 0)";
      break;
    case v1::SUBMISSION_STATE_CANCELLED:
      conditions += " AND state = 4";
      break;
    default:
      return std::vector<SubmissionHead>();
  }
  // The filters' indexes are ordered by number + 0.
  const char* order = conditions.empty() ? "number" : "number + 0";
  // Nearly all are done, so any other index serves better than that of states.
  if (filter.state() == v1::SUBMISSION_STATE_DONE) conditions += " AND state + 0 = 3";

  std::vector<SubmissionHead> found;
  JUIZ_RETURN_IF_ERROR(
      sql.Run(absl::StrCat(
                  kColumns,
                  ", (SELECT judgement FROM judgements WHERE s.state = 3 AND submission = s.number "
                  "AND attempt = s.attempt) FROM submissions s WHERE ",
                  order, " < ?1", conditions, " ORDER BY ", order, " DESC LIMIT ?2"),
              parameters, [&](const Row& row) {
                v1::Submission& submission = found.emplace_back(ToHead(row, nodes)).submission;
                if (submission.state() != v1::SUBMISSION_STATE_DONE) return;
                // One that is damaged is listed with none, so that it can be found and rejudged.
                if (!submission.mutable_judgement()->ParseFromString(row.Bytes(kColumnCount)))
                  submission.clear_judgement();
              }));
  return found;
}

absl::StatusOr<OriginPage> ListOrigin(Sql& sql, const std::string& name, int64_t offset,
                                      int64_t count) {
  OriginPage page;
  JUIZ_ASSIGN_OR_RETURN(page.total,
                        sql.Integer("SELECT count(*) FROM submissions WHERE origin = ?1", {name}));
  JUIZ_RETURN_IF_ERROR(sql.Run(
      "SELECT id FROM submissions WHERE origin = ?1 ORDER BY number + 0 DESC LIMIT ?2 OFFSET ?3",
      {name, count, offset}, [&](const Row& row) { page.ids.push_back(row.Bytes(0)); }));
  return page;
}

absl::StatusOr<OriginCounts> CountOrigin(Sql& sql, const std::string& name) {
  OriginCounts counts;
  JUIZ_RETURN_IF_ERROR(
      sql.Run("SELECT origin_tag, verdict, created_at / 86400000, count(*) FROM submissions "
              "WHERE origin = ?1 GROUP BY 1, 2, 3",
              {name}, [&](const Row& row) {
                counts.by_tag[row.Integer(0)] += row.Integer(3);
                counts.by_verdict[row.Integer(1)] += row.Integer(3);
                counts.by_day[row.Integer(2)] += row.Integer(3);
              }));
  return counts;
}

}  // namespace juiz
