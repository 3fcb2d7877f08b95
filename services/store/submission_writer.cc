#include "services/store/submission_writer.h"

#include <algorithm>
#include <vector>

#include "services/base/status.h"
#include "services/store/leases.h"
#include "services/store/output_pieces.h"

namespace juiz {
namespace {

// This much is counted for a submission's rows, and covers a small output too.
constexpr int64_t kRowBytes = 1024;

constexpr char kOrAddBytes[] =
    " ON CONFLICT (owner, hour, writer) DO UPDATE SET bytes = stored_bytes.bytes + excluded.bytes";
// The writers of stored_bytes that are not nodes. The first is guarded by ExcludeOwner, and the
// second by an exclusion of its own name.
constexpr absl::string_view kIntakeWriter = "intake";
constexpr absl::string_view kDeletionWriter = "deletion";

}  // namespace

int64_t NewSubmission::bytes() const {
  return kRowBytes + std::ssize(request) + std::ssize(origin.data) + output_bytes;
}

absl::Status ExcludeOwner(Sql& sql, const std::string& owner) {
  return sql.Exclude("owner " + owner);
}

absl::StatusOr<std::optional<KeyedSubmission>> FindByKey(Sql& sql, const std::string& owner,
                                                         const std::string& idempotency_key) {
  std::optional<KeyedSubmission> found;
  // IS TRUE hides the owner's index, which a plan made for an empty table may prefer.
  JUIZ_RETURN_IF_ERROR(sql.Run(
      "SELECT id, (SELECT request FROM requests WHERE submission = number) FROM submissions "
      "WHERE idempotency_key = ?2 AND (owner = ?1) IS TRUE",
      {owner, idempotency_key}, [&](const Row& row) { found = {row.Bytes(0), row.Bytes(1)}; }));
  return found;
}

absl::StatusOr<OwnerUsage> ReadOwnerUsage(Sql& sql, const std::string& owner) {
  OwnerUsage usage;
  // Those being judged count too, since they may be handed back.
  JUIZ_RETURN_IF_ERROR(sql.Run(
      absl::StrCat(
          "SELECT (SELECT max(turn) FROM queue WHERE lease_until > 0 AND priority = 0 AND owner = "
          "?1), "
          "(SELECT max(turn) FROM queue WHERE lease_until = 0 AND priority = 0 AND owner = ?1), "
          "(SELECT min(turn) FROM queue WHERE lease_until = 0 AND priority = 0 AND owner = ?1), "
          "3600000 - {now} % 3600000, "
          "(SELECT CAST(sum(bytes) AS BIGINT) FROM stored_bytes WHERE owner = ?1 AND hour >= ",
          kFirstCountedHour, ")"),
      {owner}, [&](const Row& row) {
        usage = {.next_turn = std::max(row.Integer(0), row.Integer(1)) + 1,
                 .span = row.Integer(2) == 0 ? 0 : row.Integer(1) - row.Integer(2) + 1,
                 .bytes = row.Integer(4),
                 .rest_of_hour = absl::Milliseconds(row.Integer(3))};
      }));
  return usage;
}

absl::StatusOr<Backlog> CountBacklog(Sql& sql, const std::string& owner) {
  Backlog backlog;
  JUIZ_RETURN_IF_ERROR(sql.Run(
      "SELECT count(*), {now} - min(queued_at) FROM queue "
      "WHERE lease_until = 0 AND priority = 0 AND owner = ?1",
      {owner},
      [&](const Row& row) { backlog = {row.Integer(0), absl::Milliseconds(row.Integer(1))}; }));
  return backlog;
}

absl::StatusOr<absl::Time> InsertSubmission(Sql& sql, const NewSubmission& submission,
                                            int64_t turn) {
  const bool needs_plugin = submission.needs.contains(Ability::Plugin(submission.problem));
  if (submission.output_bytes > 0) JUIZ_RETURN_IF_ERROR(KeepUpload(sql, submission.id));
  int64_t number = 0;
  int64_t now = 0;
  JUIZ_RETURN_IF_ERROR(sql.Run(
      "INSERT INTO submissions (id, owner, idempotency_key, problem, language, own_test, "
      "needs_plugin, webhook_url, origin, origin_tag, feedback, bytes, created_at, state, "
      "attempt) "
      "VALUES (?1, ?2, nullif(?3, ?4), ?5, ?6, ?7, ?8, ?9, nullif(?10, ?4), ?11, ?12, ?13, "
      "{now}, 1, 0) "
      "RETURNING number, created_at",
      {submission.id, submission.owner, submission.idempotency_key, absl::string_view(),
       submission.problem, submission.language, int64_t{submission.own_test}, int64_t{needs_plugin},
       submission.webhook_url, submission.origin.name, submission.origin.tag,
       static_cast<int64_t>(submission.feedback), submission.bytes()},
      [&](const Row& row) {
        number = row.Integer(0);
        now = row.Integer(1);
      }));
  JUIZ_RETURN_IF_ERROR(sql.Send("INSERT INTO requests VALUES (?1, ?2, ?3)",
                                {number, submission.request, submission.origin.data}));
  JUIZ_RETURN_IF_ERROR(sql.Send(
      "INSERT INTO queue (number, id, owner, needs, priority, turn, queued_at, attempt) "
      "VALUES (?1, ?2, ?3, ?4, 0, ?5, ?6, 0)",
      {number, submission.id, submission.owner, EncodeAbilities(submission.needs), turn, now}));
  JUIZ_RETURN_IF_ERROR(sql.Notify(kQueueGrew));
  return absl::FromUnixMillis(now);
}

absl::Status CountNewBytes(Sql& sql, const std::string& owner, int64_t bytes) {
  return sql.Send(
      absl::StrCat("INSERT INTO stored_bytes VALUES (?1, {now} / 3600000, ?2, ?3)", kOrAddBytes),
      {owner, kIntakeWriter, bytes});
}

absl::Status CountOutputBytes(Sql& sql, int64_t number, const std::string& node, int64_t bytes) {
  if (bytes < kRowBytes) return absl::OkStatus();
  JUIZ_RETURN_IF_ERROR(
      sql.Send("UPDATE submissions SET bytes = bytes + ?2 WHERE number = ?1", {number, bytes}));
  return sql.Send(
      absl::StrCat("INSERT INTO stored_bytes SELECT owner, created_at / 3600000, ?2, ?3 "
                   "FROM submissions WHERE number = ?1",
                   kOrAddBytes),
      {number, node, bytes});
}

absl::Status ForgetOldBytes(Sql& sql) {
  JUIZ_RETURN_IF_ERROR(sql.Exclude(kDeletionWriter));
  return sql.Send(absl::StrCat("DELETE FROM stored_bytes WHERE hour < ", kFirstCountedHour), {});
}

absl::StatusOr<Cancelled> CancelSubmission(Sql& sql, int64_t number, MayCancel may_cancel) {
  std::string id;
  bool is_rejudge = false;
  int64_t attempt = 0;
  JUIZ_RETURN_IF_ERROR(sql.Run("SELECT id, priority, attempt FROM queue WHERE number = ?1 {lock}",
                               {number}, [&](const Row& row) {
                                 id = row.Bytes(0);
                                 is_rejudge = row.Integer(1) != 0;
                                 attempt = row.Integer(2);
                               }));
  if (id.empty()) return Cancelled::kNotPending;
  if (is_rejudge && may_cancel < MayCancel::kRejudges) return Cancelled::kIsRejudge;
  if (attempt > 0 && may_cancel < MayCancel::kLive) return Cancelled::kWasClaimed;
  JUIZ_RETURN_IF_ERROR(Dequeue(sql, {.number = number, .id = id, .attempt = attempt}));
  JUIZ_RETURN_IF_ERROR(sql.Notify(kLeaseWithdrawn));
  return Cancelled::kYes;
}

absl::Status RejudgeSubmission(Sql& sql, int64_t number) {
  bool pending = false;
  JUIZ_RETURN_IF_ERROR(sql.Run("UPDATE queue SET lease_until = 0 WHERE number = ?1 RETURNING 1",
                               {number}, [&](const Row&) { pending = true; }));
  if (pending) {
    JUIZ_RETURN_IF_ERROR(sql.Notify(kLeaseWithdrawn));
  } else {
    JUIZ_ASSIGN_OR_RETURN(
        const int64_t reopened,
        sql.Integer("UPDATE submissions SET state = 1, verdict = NULL, ended_at = NULL "
                    "WHERE number = ?1 AND state <> 1 RETURNING 1",
                    {number}));
    if (reopened == 0) return absl::OkStatus();
    JUIZ_RETURN_IF_ERROR(sql.Send(
        "INSERT INTO queue (number, id, owner, priority, turn, queued_at, attempt) "
        "SELECT number, id, owner, 1, number, {now}, attempts FROM submissions WHERE number = ?1",
        {number}));
    // The checker may have changed. The node that claims it finds out what that needs now.
    JUIZ_RETURN_IF_ERROR(ResetNeeds(sql, number, /*jury_needs=*/{}));
  }
  return sql.Notify(kQueueGrew);
}

absl::StatusOr<bool> DeleteSubmission(Sql& sql, int64_t number) {
  JUIZ_RETURN_IF_ERROR(sql.Exclude(kDeletionWriter));
  std::optional<std::string> owner;
  std::string id;
  int64_t hour = 0;
  int64_t bytes = 0;
  JUIZ_RETURN_IF_ERROR(
      sql.Run("DELETE FROM submissions WHERE number = ?1 AND state <> 1 "
              "RETURNING owner, created_at / 3600000, bytes, id",
              {number}, [&](const Row& row) {
                owner = row.Bytes(0);
                hour = row.Integer(1);
                bytes = row.Integer(2);
                id = row.Bytes(3);
              }));
  if (!owner) return false;
  JUIZ_RETURN_IF_ERROR(
      sql.Send(absl::StrCat("INSERT INTO stored_bytes VALUES (?1, ?2, ?3, ?4)", kOrAddBytes),
               {*owner, hour, kDeletionWriter, -bytes}));
  for (const char* table : {"requests", "judgements", "test_results", "deliveries"}) {
    JUIZ_RETURN_IF_ERROR(
        sql.Send(absl::StrCat("DELETE FROM ", table, " WHERE submission = ?1"), {number}));
  }
  JUIZ_RETURN_IF_ERROR(DeletePieces(sql, id));
  return true;
}

absl::StatusOr<int64_t> DeleteOldSubmissions(Sql& sql, absl::Duration age, int64_t count) {
  // It comes before the locks on rows, as it does in DeleteSubmission.
  JUIZ_RETURN_IF_ERROR(sql.Exclude(kDeletionWriter));
  std::vector<int64_t> old;
  JUIZ_RETURN_IF_ERROR(
      sql.Run("SELECT number FROM submissions WHERE ended_at < {now} - ?1 "
              "AND NOT EXISTS (SELECT 1 FROM deliveries WHERE submission = number AND "
              "deliveries.state = 1) "
              "ORDER BY ended_at LIMIT ?2 {skip locked}",
              {absl::ToInt64Milliseconds(age), count},
              [&](const Row& row) { old.push_back(row.Integer(0)); }));
  for (const int64_t number : old) JUIZ_RETURN_IF_ERROR(DeleteSubmission(sql, number).status());
  return std::ssize(old);
}

}  // namespace juiz
