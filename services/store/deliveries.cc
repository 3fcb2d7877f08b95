#include "services/store/deliveries.h"

#include <google/protobuf/util/time_util.h>

#include "absl/strings/str_split.h"
#include "services/base/status.h"
#include "services/store/submission_reader.h"

namespace juiz {

std::string ReceiverOf(const std::string& url) {
  const std::vector<absl::string_view> parts =
      absl::StrSplit(url, absl::ByAnyChar("/?#"), absl::SkipEmpty());
  const absl::string_view host = parts.size() < 2 ? "" : parts[1];
  return absl::StrCat("/", host.substr(host.rfind('@') + 1), "/");
}

absl::StatusOr<std::vector<DueDelivery>> ClaimDeliveries(Sql& sql, int64_t count,
                                                         const std::string& busy_receivers,
                                                         absl::Duration term) {
  std::vector<DueDelivery> due;
  JUIZ_RETURN_IF_ERROR(sql.Run(
      "SELECT submission, attempt, tries FROM deliveries WHERE state = 1 AND due_at <= {now} "
      "AND instr(?2, receiver) = 0 ORDER BY due_at LIMIT ?1 {skip locked}",
      {count, " " + busy_receivers}, [&](const Row& row) {
        due.push_back({row.Integer(0), row.Integer(1), row.Integer(2) + 1});
      }));
  for (DueDelivery& delivery : due) {
    JUIZ_RETURN_IF_ERROR(sql.Send(
        "UPDATE deliveries SET tries = ?3, due_at = {now} + ?4 "
        "WHERE submission = ?1 AND attempt = ?2",
        {delivery.number, delivery.attempt, delivery.tries, absl::ToInt64Milliseconds(term)}));
    JUIZ_RETURN_IF_ERROR(
        sql.Run("SELECT webhook_url, id, owner, problem, language, judgement, origin, feedback, "
                "own_test, created_at "
                "FROM submissions JOIN judgements ON submission = number "
                "WHERE number = ?1 AND judgements.attempt = ?2",
                {delivery.number, delivery.attempt}, [&](const Row& row) {
                  v1::Submission& submission = delivery.submission;
                  submission.set_id(row.Bytes(1));
                  submission.set_state(v1::SUBMISSION_STATE_DONE);
                  submission.set_owner(row.Bytes(2));
                  submission.set_problem(row.Bytes(3));
                  submission.set_language(row.Bytes(4));
                  // A damaged judgement leaves the URL empty, so the delivery is seen to fail.
                  if (submission.mutable_judgement()->ParseFromString(row.Bytes(5)))
                    delivery.url = row.Bytes(0);
                  delivery.origin = row.Bytes(6);
                  delivery.feedback = static_cast<Feedback>(row.Integer(7));
                  submission.set_own_test(row.Integer(8) != 0);
                  *submission.mutable_create_time() =
                      google::protobuf::util::TimeUtil::MillisecondsToTimestamp(row.Integer(9));
                }));
    if (delivery.origin.empty()) continue;
    const absl::Status read =
        ReadTests(sql, delivery.number, 0, *delivery.submission.mutable_judgement());
    if (!absl::IsDataLoss(read)) JUIZ_RETURN_IF_ERROR(read);
  }
  return due;
}

absl::Status SettleDelivery(Sql& sql, const DueDelivery& delivery, const DeliveryResult& result) {
  return sql.Send(
      "UPDATE deliveries SET state = ?4, last_error = ?5, due_at = {now} + ?6 "
      "WHERE submission = ?1 AND attempt = ?2 AND state = 1 AND (tries = ?3 OR ?4 = 2)",
      {delivery.number, delivery.attempt, delivery.tries, int64_t{result.state}, result.error,
       absl::ToInt64Milliseconds(result.retry_after)});
}

absl::StatusOr<int64_t> CountPendingDeliveries(Sql& sql) {
  return sql.Integer("SELECT count(*) FROM deliveries WHERE state = 1");
}

}  // namespace juiz
