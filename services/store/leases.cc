#include "services/store/leases.h"

#include <google/protobuf/util/time_util.h>

#include <algorithm>

#include "services/base/status.h"
#include "services/store/deliveries.h"
#include "services/store/submission_rows.h"
#include "services/store/submission_writer.h"

namespace juiz {
namespace {

using google::protobuf::util::TimeUtil;

constexpr char kLeaseColumns[] =
    "number, id, attempt, priority, crashes, faults, {now}, queued_at, owner";
// Matches a lease that still stands. Its parameters are the submission's number and the attempt.
constexpr char kStands[] =
    " WHERE number = ?1 AND attempt = ?2 AND lease_until > 0 RETURNING {now}";

absl::StatusOr<std::vector<Lease>> ReadLeases(Sql& sql, const std::string& statement,
                                              Sql::Parameters parameters) {
  std::vector<Lease> leases;
  JUIZ_RETURN_IF_ERROR(sql.Run(statement, parameters, [&](const Row& row) {
    leases.push_back({.number = row.Integer(0),
                      .id = row.Bytes(1),
                      .attempt = row.Integer(2),
                      .is_rejudge = row.Integer(3) != 0,
                      .crashes = row.Integer(4),
                      .faults = row.Integer(5),
                      .start = absl::FromUnixMillis(row.Integer(6)),
                      .waited = absl::Milliseconds(row.Integer(6) - row.Integer(7)),
                      .owner = row.Bytes(8)});
  }));
  return leases;
}

absl::Status StoreJudgement(Sql& sql, const Lease& lease, v1::Judgement& judgement) {
  judgement.set_attempt(lease.attempt);
  *judgement.mutable_start_time() =
      TimeUtil::MillisecondsToTimestamp(absl::ToUnixMillis(lease.start));
  return sql.Send(
      "INSERT INTO judgements VALUES (?1, ?2, ?3, ?4) ON CONFLICT (submission, attempt) "
      "DO UPDATE SET verdict = excluded.verdict, judgement = excluded.judgement",
      {lease.number, lease.attempt, int64_t{judgement.summary().verdict()},
       judgement.SerializeAsString()});
}

// Removes the reports of attempts that gave no verdict.
absl::Status DropUnfinishedWork(Sql& sql, int64_t number) {
  JUIZ_RETURN_IF_ERROR(
      sql.Send("DELETE FROM test_results WHERE submission = ?1 AND attempt IN "
               "(SELECT attempt FROM judgements WHERE submission = ?1 AND verdict = 0)",
               {number}));
  return sql.Send("DELETE FROM judgements WHERE submission = ?1 AND verdict = 0", {number});
}

// Stores the final judgement of a submission that has just left the queue, and its webhook.
absl::Status Conclude(Sql& sql, const Lease& lease, v1::Judgement& judgement, int64_t now) {
  *judgement.mutable_end_time() = TimeUtil::MillisecondsToTimestamp(now);
  JUIZ_RETURN_IF_ERROR(StoreJudgement(sql, lease, judgement));
  if (lease.attempt > 1) JUIZ_RETURN_IF_ERROR(DropUnfinishedWork(sql, lease.number));
  std::string url;
  JUIZ_RETURN_IF_ERROR(
      sql.Run("UPDATE submissions SET state = 3, attempt = ?2, attempts = ?2, verdict = ?3, "
              "ended_at = ?4 WHERE number = ?1 RETURNING webhook_url",
              {lease.number, lease.attempt, int64_t{judgement.summary().verdict()}, now},
              [&](const Row& row) { url = row.Bytes(0); }));
  if (!url.empty()) {
    JUIZ_RETURN_IF_ERROR(
        sql.Send("INSERT INTO deliveries (submission, attempt, state, tries, due_at, receiver) "
                 "VALUES (?1, ?2, 1, 0, ?3, ?4)",
                 {lease.number, lease.attempt, now, ReceiverOf(url)}));
    JUIZ_RETURN_IF_ERROR(sql.Notify(kDeliveryDue));
  }
  return NotifyChanged(sql, lease.id);
}

// The queue's row must be locked.
absl::Status GiveUp(Sql& sql, Lease lease, const std::string& error) {
  JUIZ_RETURN_IF_ERROR(sql.Send("DELETE FROM queue WHERE number = ?1", {lease.number}));
  ++lease.attempt;
  v1::Judgement judgement;
  judgement.mutable_summary()->set_verdict(v1::VERDICT_JUDGE_ERROR);
  judgement.set_error(error);
  return Conclude(sql, lease, judgement, absl::ToUnixMillis(lease.start));
}

// Gives the stored form of each set of needs that waits and that `abilities` meet.
absl::StatusOr<std::vector<std::string>> ListMetNeeds(Sql& sql, const AbilitySet& abilities) {
  JUIZ_ASSIGN_OR_RETURN(const std::vector<AbilitySet> waiting, ListNeeds(sql));
  std::vector<std::string> met;
  for (const AbilitySet& needs : waiting) {
    if (std::ranges::includes(abilities, needs)) met.push_back(EncodeAbilities(needs));
  }
  return met;
}

// Gives the condition that a row has one of these needs, and adds its parameters.
std::string NeedsOneOf(const std::vector<std::string>& met,
                       std::vector<Sql::Parameter>& parameters) {
  std::string condition;
  for (const std::string& needs : met) {
    parameters.emplace_back(needs);
    absl::StrAppend(&condition, condition.empty() ? "needs IN (?" : ", ?", parameters.size());
  }
  return condition + ")";
}

// The results of a problem's tests are left out, since their size could tell a submitter about
// them.
int64_t OutputBytes(const v1::Judgement& judgement, const v1::ResultBatch& results) {
  int64_t bytes = judgement.has_summary() ? std::ssize(judgement.compile().log()) : 0;
  for (const v1::TestResult& result : results.results()) {
    if (result.has_run()) bytes += std::ssize(result.output()) + std::ssize(result.run().errors());
  }
  return bytes;
}

}  // namespace

absl::StatusOr<std::vector<WaitingOwner>> ListWaitingOwners(Sql& sql, const AbilitySet& abilities) {
  std::vector<WaitingOwner> owners;
  JUIZ_ASSIGN_OR_RETURN(const std::vector<std::string> met, ListMetNeeds(sql, abilities));
  if (met.empty()) return owners;
  constexpr char kFromLive[] = " FROM queue WHERE lease_until = 0 AND priority = 0";
  std::vector<Sql::Parameter> parameters;
  const std::string statement = absl::StrCat(
      "WITH RECURSIVE found (name) AS (SELECT (SELECT owner", kFromLive,
      " ORDER BY owner LIMIT 1) "
      "UNION ALL SELECT (SELECT owner",
      kFromLive,
      " AND owner > name ORDER BY owner LIMIT 1) "
      "FROM found WHERE name IS NOT NULL) "
      "SELECT name, {now}, (SELECT queued_at",
      kFromLive, " AND owner = name AND ", NeedsOneOf(met, parameters),
      " ORDER BY turn, number LIMIT 1), "
      "(SELECT CAST(sum(bytes) AS BIGINT) FROM stored_bytes WHERE owner = name AND hour >= ",
      kFirstCountedHour, ") FROM found WHERE name IS NOT NULL");
  JUIZ_RETURN_IF_ERROR(sql.Run(statement, parameters, [&](const Row& row) {
    if (row.Integer(2) == 0) return;
    owners.push_back(
        {row.Bytes(0), absl::Milliseconds(row.Integer(1) - row.Integer(2)), row.Integer(3)});
  }));
  return owners;
}

absl::StatusOr<std::vector<Lease>> Claim(Sql& sql, const ClaimRequest& claim, absl::Duration term) {
  JUIZ_ASSIGN_OR_RETURN(const std::vector<std::string> met, ListMetNeeds(sql, claim.abilities));
  if (met.empty()) return std::vector<Lease>();
  std::vector<Sql::Parameter> parameters = {claim.count};
  const char* which = "priority = 1";
  if (!claim.id.empty()) {
    which = "number = (SELECT number FROM submissions WHERE id = ?2)";
    parameters.emplace_back(claim.id);
  } else if (!claim.rejudges) {
    which = "priority = 0 AND owner = ?2";
    parameters.emplace_back(claim.owner);
  }
  const std::string statement = absl::StrCat(
      "SELECT ", kLeaseColumns, " FROM queue WHERE lease_until = 0 AND ", which, " AND ",
      NeedsOneOf(met, parameters), " ORDER BY turn, number LIMIT ?1 {skip locked}");
  JUIZ_ASSIGN_OR_RETURN(std::vector<Lease> leases, ReadLeases(sql, statement, parameters));
  for (Lease& lease : leases) {
    JUIZ_RETURN_IF_ERROR(sql.Send(
        "UPDATE queue SET attempt = ?2, reports = 0, lease_until = {now} + ?3 WHERE number = ?1",
        {lease.number, ++lease.attempt, absl::ToInt64Milliseconds(term)}));
  }
  return leases;
}

absl::StatusOr<bool> Renew(Sql& sql, const Lease& lease, absl::Duration term) {
  JUIZ_ASSIGN_OR_RETURN(
      const int64_t now,
      sql.Integer(absl::StrCat("UPDATE queue SET lease_until = {now} + ?3", kStands),
                  {lease.number, lease.attempt, absl::ToInt64Milliseconds(term)}));
  return now != 0;
}

absl::StatusOr<bool> StoreReport(Sql& sql, const Lease& lease, v1::Judgement judgement,
                                 const v1::ResultBatch& results) {
  const bool is_final = judgement.has_summary();
  JUIZ_ASSIGN_OR_RETURN(
      const int64_t now,
      sql.Integer(
          absl::StrCat(is_final ? "DELETE FROM queue" : "UPDATE queue SET reports = reports + 1",
                       kStands),
          {lease.number, lease.attempt}));
  if (now == 0) return false;
  if (results.results_size() > 0) {
    JUIZ_RETURN_IF_ERROR(
        sql.Send("INSERT INTO test_results VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO NOTHING",
                 {lease.number, lease.attempt, int64_t{results.results().rbegin()->index()} + 1,
                  results.SerializeAsString()}));
  }
  if (!lease.is_rejudge) {
    JUIZ_RETURN_IF_ERROR(
        CountOutputBytes(sql, lease.number, judgement.node(), OutputBytes(judgement, results)));
  }
  if (is_final) {
    JUIZ_RETURN_IF_ERROR(Conclude(sql, lease, judgement, now));
  } else {
    JUIZ_RETURN_IF_ERROR(StoreJudgement(sql, lease, judgement));
    JUIZ_RETURN_IF_ERROR(NotifyChanged(sql, lease.id));
  }
  return true;
}

absl::StatusOr<bool> Release(Sql& sql, const Lease& lease, bool as_fault) {
  JUIZ_ASSIGN_OR_RETURN(
      const int64_t now,
      sql.Integer(absl::StrCat("UPDATE queue SET lease_until = 0, faults = faults + ?3", kStands),
                  {lease.number, lease.attempt, int64_t{as_fault}}));
  if (now == 0) return false;
  JUIZ_RETURN_IF_ERROR(sql.Notify(kQueueGrew));
  JUIZ_RETURN_IF_ERROR(NotifyChanged(sql, lease.id));
  return true;
}

absl::Status Postpone(Sql& sql, const Lease& lease) {
  constexpr int64_t kTurns = 16;
  return sql.Send("UPDATE queue SET turn = turn + ?2 WHERE number = ?1", {lease.number, kTurns});
}

absl::Status ResetNeeds(Sql& sql, int64_t number, AbilitySet jury_needs) {
  AbilitySet needs = std::move(jury_needs);
  JUIZ_RETURN_IF_ERROR(
      sql.Run("SELECT language, needs_plugin, problem FROM submissions WHERE number = ?1", {number},
              [&](const Row& row) {
                if (!row.Bytes(0).empty()) needs.insert(Ability::Language(row.Bytes(0)));
                if (row.Integer(1) != 0) needs.insert(Ability::Plugin(row.Bytes(2)));
              }));
  return sql.Send("UPDATE queue SET needs = ?2 WHERE number = ?1",
                  {number, EncodeAbilities(needs)});
}

absl::StatusOr<std::vector<Lease>> ReapLeases(Sql& sql, int64_t most_crashes) {
  JUIZ_ASSIGN_OR_RETURN(
      std::vector<Lease> leases,
      ReadLeases(
          sql,
          absl::StrCat("SELECT ", kLeaseColumns,
                       " FROM queue WHERE lease_until > 0 AND lease_until < {now} {skip locked}"),
          {}));
  for (Lease& lease : leases) {
    if (++lease.crashes >= most_crashes) {
      JUIZ_RETURN_IF_ERROR(
          GiveUp(sql, lease,
                 absl::StrCat("the server that was judging it died or fell silent ", lease.crashes,
                              " times; rejudge it to try again")));
      continue;
    }
    JUIZ_RETURN_IF_ERROR(
        sql.Send("UPDATE queue SET lease_until = 0, crashes = ?2 WHERE number = ?1",
                 {lease.number, lease.crashes}));
    JUIZ_RETURN_IF_ERROR(sql.Notify(kQueueGrew));
    JUIZ_RETURN_IF_ERROR(NotifyChanged(sql, lease.id));
  }
  return leases;
}

absl::StatusOr<std::vector<AbilitySet>> ListNeeds(Sql& sql) {
  std::vector<AbilitySet> all;
  // SELECT DISTINCT would read the whole queue.
  JUIZ_RETURN_IF_ERROR(sql.Run(
      "WITH RECURSIVE found (previous) AS ("
      "  SELECT (SELECT needs FROM queue WHERE lease_until + 0 = 0 ORDER BY needs LIMIT 1) "
      "  UNION ALL SELECT (SELECT needs FROM queue WHERE lease_until + 0 = 0 AND needs > previous "
      "                    ORDER BY needs LIMIT 1) FROM found WHERE previous IS NOT NULL) "
      "SELECT previous FROM found WHERE previous IS NOT NULL",
      {}, [&](const Row& row) { all.push_back(DecodeAbilities(row.Bytes(0))); }));
  return all;
}

absl::StatusOr<std::vector<Lease>> Expire(Sql& sql, const AbilitySet& needs,
                                          absl::Duration longest_wait, const std::string& error,
                                          int64_t count) {
  JUIZ_ASSIGN_OR_RETURN(
      std::vector<Lease> leases,
      ReadLeases(sql,
                 absl::StrCat("SELECT ", kLeaseColumns,
                              " FROM queue WHERE lease_until + 0 = 0 AND needs = ?1 "
                              "AND queued_at < {now} - ?2 LIMIT ?3 {skip locked}"),
                 {EncodeAbilities(needs), absl::ToInt64Milliseconds(longest_wait), count}));
  for (const Lease& lease : leases) {
    JUIZ_RETURN_IF_ERROR(lease.is_rejudge ? Dequeue(sql, lease) : GiveUp(sql, lease, error));
  }
  return leases;
}

absl::Status Dequeue(Sql& sql, const Lease& lease) {
  JUIZ_RETURN_IF_ERROR(sql.Send("DELETE FROM queue WHERE number = ?1", {lease.number}));
  JUIZ_RETURN_IF_ERROR(DropUnfinishedWork(sql, lease.number));
  // `attempt` names the judgement that stands, and `attempts` keeps a stale node out of the next.
  JUIZ_RETURN_IF_ERROR(sql.Send(
      "UPDATE submissions SET ended_at = {now}, attempts = ?2, "
      "state = CASE WHEN attempt = 0 THEN 4 ELSE 3 END, verdict = "
      "(SELECT verdict FROM judgements WHERE submission = ?1 AND attempt = submissions.attempt) "
      "WHERE number = ?1",
      {lease.number, lease.attempt}));
  return NotifyChanged(sql, lease.id);
}

absl::StatusOr<QueueDepth> MeasureQueue(Sql& sql) {
  QueueDepth depth;
  JUIZ_RETURN_IF_ERROR(
      sql.Run("SELECT count(*) FILTER (WHERE lease_until = 0 AND priority = 0), "
              "count(*) FILTER (WHERE lease_until = 0 AND priority = 1), "
              "count(*) FILTER (WHERE lease_until > 0), "
              "{now} - min(queued_at) FILTER (WHERE lease_until = 0 AND priority = 0) FROM queue",
              {}, [&](const Row& row) {
                depth = {row.Integer(0), row.Integer(1), row.Integer(2),
                         absl::Milliseconds(row.Integer(3))};
              }));
  return depth;
}

}  // namespace juiz
