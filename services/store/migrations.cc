#include "services/store/migrations.h"

#include <iterator>
#include <vector>

#include "juiz/v1/submission.pb.h"
#include "services/base/status.h"
#include "services/store/nodes.h"

namespace juiz {
namespace {

// A migration that has been released never changes: add the next, and a store in tests/compat/.
// Times are in milliseconds since 1970. Messages, states and verdicts are those of juiz.v1.
constexpr char kFirstTables[] = R"sql(
      CREATE TABLE versions (
        number {serial},  -- What a pin names, so it is never used again.
        digest BLOB UNIQUE,  -- NULL in a draft, and once its files may be going.
        name BLOB NOT NULL,
        summary BLOB,  -- A Problem. NULL in a draft.
        bytes INTEGER NOT NULL,
        used_at INTEGER NOT NULL  -- 0 in an abandoned draft, and -1 once its files may be going.
      );
      CREATE TABLE files (
        version INTEGER NOT NULL,
        path BLOB NOT NULL,
        digest BLOB NOT NULL,
        size INTEGER NOT NULL,
        executable INTEGER NOT NULL,
        PRIMARY KEY (version, path)
      ) {clustered};
      CREATE INDEX files_by_digest ON files (digest, version);
      CREATE TABLE problems (
        id BLOB PRIMARY KEY,
        version_digest BLOB NOT NULL
      ) {clustered};
      -- The bytes of a cluster's files.
      CREATE TABLE chunks (
        digest BLOB NOT NULL,
        place INTEGER NOT NULL,
        bytes BLOB NOT NULL,
        PRIMARY KEY (digest, place)
      );

      CREATE TABLE submissions (
        number {serial},
        id BLOB NOT NULL UNIQUE,
        owner BLOB NOT NULL,
        idempotency_key BLOB,
        problem BLOB NOT NULL,
        language BLOB NOT NULL,
        own_test INTEGER NOT NULL,
        language_need BLOB NOT NULL,
        plugin_need BLOB NOT NULL,
        jury_need BLOB NOT NULL,
        webhook_url BLOB NOT NULL,
        judge0_language INTEGER NOT NULL DEFAULT 0,  -- Not 0 if it came through that API.
        created_at INTEGER NOT NULL,
        state INTEGER NOT NULL,
        attempt INTEGER NOT NULL,  -- That of the last final judgement, or 0.
        attempts INTEGER NOT NULL DEFAULT 0,  -- As of when it last left the queue.
        verdict INTEGER,
        ended_at INTEGER
      );
      CREATE UNIQUE INDEX submissions_by_key ON submissions (idempotency_key, owner)
        WHERE idempotency_key IS NOT NULL;
      -- Lists are ordered by number + 0, which only these can give. Offered the primary key, a
      -- planner may walk through every submission in search of a few. Of two that
      -- fit, SQLite takes the later.
      CREATE INDEX submissions_by_language ON submissions (language, (number + 0));
      CREATE INDEX submissions_by_verdict ON submissions (verdict, (number + 0))
        WHERE verdict IS NOT NULL;
      CREATE INDEX submissions_by_owner ON submissions (owner, (number + 0));
      CREATE INDEX submissions_by_problem ON submissions (problem, (number + 0));
      CREATE INDEX submissions_by_state ON submissions (state, (number + 0));
      CREATE INDEX submissions_by_problem_verdict ON submissions (problem, verdict, (number + 0))
        WHERE verdict IS NOT NULL;
      CREATE INDEX submissions_by_end ON submissions (ended_at) WHERE ended_at IS NOT NULL;
      CREATE INDEX submissions_of_judge0 ON submissions (number) WHERE judge0_language > 0;
      CREATE TABLE requests (
        submission INTEGER PRIMARY KEY,
        request BLOB NOT NULL  -- A CreateSubmissionRequest.
      );
      -- Apart from the submissions, so that claiming never depends on how many are stored.
      CREATE TABLE queue (
        number INTEGER PRIMARY KEY,
        id BLOB NOT NULL,
        owner BLOB NOT NULL,
        language_need BLOB NOT NULL,
        plugin_need BLOB NOT NULL,
        jury_need BLOB NOT NULL,
        priority INTEGER NOT NULL,  -- 0 for a live submission, 1 for a rejudge.
        turn INTEGER NOT NULL,
        queued_at INTEGER NOT NULL,
        attempt INTEGER NOT NULL,
        lease_until INTEGER NOT NULL DEFAULT 0,  -- 0 while it waits.
        reports INTEGER NOT NULL DEFAULT 0,
        crashes INTEGER NOT NULL DEFAULT 0,
        faults INTEGER NOT NULL DEFAULT 0
      );
      CREATE INDEX queue_in_order ON queue (priority, turn, number) WHERE lease_until = 0;
      CREATE INDEX queue_by_owner ON queue (owner, priority, turn) WHERE lease_until = 0;
      CREATE INDEX queue_by_lease ON queue (lease_until) WHERE lease_until > 0;
      CREATE TABLE judgements (
        submission INTEGER NOT NULL,
        attempt INTEGER NOT NULL,
        verdict INTEGER NOT NULL,  -- 0 until it is final.
        judgement BLOB NOT NULL,  -- A Judgement, with no tests.
        PRIMARY KEY (submission, attempt)
      );
      CREATE TABLE test_results (
        submission INTEGER NOT NULL,
        attempt INTEGER NOT NULL,
        end_index INTEGER NOT NULL,  -- One past that of the last result.
        results BLOB NOT NULL,  -- A ResultBatch.
        PRIMARY KEY (submission, attempt, end_index)
      );
      CREATE TABLE deliveries (
        submission INTEGER NOT NULL,
        attempt INTEGER NOT NULL,
        state INTEGER NOT NULL,
        tries INTEGER NOT NULL,
        due_at INTEGER NOT NULL,
        receiver BLOB NOT NULL,  -- The URL's host, between slashes.
        last_error BLOB,
        PRIMARY KEY (submission, attempt)
      ) {clustered};
      CREATE INDEX deliveries_due ON deliveries (due_at) WHERE state = 1;
      CREATE TABLE nodes (
        name BLOB PRIMARY KEY,
        abilities BLOB NOT NULL,
        lease_until INTEGER NOT NULL
      );
      CREATE TABLE tokens (
        digest BLOB PRIMARY KEY,  -- SHA-256, in hexadecimal like every digest.
        name BLOB NOT NULL,
        role INTEGER NOT NULL,
        created_at INTEGER NOT NULL,
        revoked INTEGER NOT NULL
      );
  )sql";

absl::Status CreateTables(Sql& sql) { return sql.RunScript(kFirstTables); }

// Format 1 kept Judge0's record inside the request.
absl::Status ExtractOriginData(Sql& sql, int64_t number) {
  v1::CreateSubmissionRequest request;
  bool is_whole = false;
  JUIZ_RETURN_IF_ERROR(
      sql.Run("SELECT request FROM requests WHERE submission = ?1", {number},
              [&](const Row& row) { is_whole = request.ParseFromString(row.Bytes(0)); }));
  // A damaged request is reported when it is read, and must not stop the upgrade.
  if (!is_whole) return absl::OkStatus();
  const std::string data = request.judge0().SerializeAsString();
  request.clear_judge0();
  return sql.Send("UPDATE requests SET request = ?2, origin_data = ?3 WHERE submission = ?1",
                  {number, request.SerializeAsString(), data});
}

// Format 1 wrote each need as "<the language ID>" or "<the plugin of ID>".
absl::Status ConvertNeeds(Sql& sql) {
  std::vector<std::pair<int64_t, std::string>> converted;
  JUIZ_RETURN_IF_ERROR(
      sql.Run("SELECT number, language, needs_plugin, problem, substr(queue.jury_need, 15) "
              "FROM queue JOIN submissions USING (number)",
              {}, [&](const Row& row) {
                AbilitySet needs = {Ability::Language(row.Bytes(1))};
                if (row.Integer(2) != 0) needs.insert(Ability::Plugin(row.Bytes(3)));
                const std::string jury = row.Bytes(4);
                if (!jury.empty()) needs.insert(Ability::Language(jury.substr(0, jury.size() - 1)));
                converted.emplace_back(row.Integer(0), EncodeAbilities(needs));
              }));
  for (const auto& [number, needs] : converted)
    JUIZ_RETURN_IF_ERROR(
        sql.Send("UPDATE queue SET needs = ?2 WHERE number = ?1", {number, needs}));
  return absl::OkStatus();
}

absl::Status AddOriginsAndNeeds(Sql& sql) {
  JUIZ_RETURN_IF_ERROR(sql.RunScript(R"sql(
      DROP INDEX submissions_of_judge0;
      ALTER TABLE submissions RENAME COLUMN judge0_language TO origin_tag;
      ALTER TABLE submissions ADD COLUMN origin BLOB;  -- NULL for SubmissionService.
      ALTER TABLE submissions ADD COLUMN needs_plugin INTEGER NOT NULL DEFAULT 0;
      ALTER TABLE requests ADD COLUMN origin_data BLOB;
      ALTER TABLE queue ADD COLUMN needs BLOB;  -- As EncodeAbilities writes them.
      UPDATE submissions SET origin = CAST('judge0' AS BLOB) WHERE origin_tag > 0;
      UPDATE submissions SET needs_plugin = 1 WHERE length(plugin_need) > 0;
      CREATE INDEX submissions_by_origin ON submissions (origin, (number + 0))
        WHERE origin IS NOT NULL;
      -- Nodes of format 1 can write nothing more, so their work is handed back at no cost.
      DELETE FROM nodes;
      UPDATE queue SET lease_until = 0 WHERE lease_until > 0;
  )sql"));
  std::vector<int64_t> numbers;
  JUIZ_RETURN_IF_ERROR(sql.Run("SELECT number FROM submissions WHERE origin IS NOT NULL", {},
                               [&](const Row& row) { numbers.push_back(row.Integer(0)); }));
  for (const int64_t number : numbers) JUIZ_RETURN_IF_ERROR(ExtractOriginData(sql, number));
  JUIZ_RETURN_IF_ERROR(ConvertNeeds(sql));
  for (const char* table : {"submissions", "queue"}) {
    for (const char* column : {"language_need", "plugin_need", "jury_need"})
      JUIZ_RETURN_IF_ERROR(
          sql.RunScript(absl::StrCat("ALTER TABLE ", table, " DROP COLUMN ", column)));
  }
  // The + 0 keeps a planner from choosing this index for a claim, which must go in order of turns.
  return sql.RunScript("CREATE INDEX queue_by_needs ON queue (needs) WHERE lease_until + 0 = 0");
}

absl::Status AddSharesAndFeedback(Sql& sql) {
  return sql.RunScript(R"sql(
      ALTER TABLE tokens ADD COLUMN feedback INTEGER NOT NULL DEFAULT 0;
      ALTER TABLE submissions ADD COLUMN feedback INTEGER NOT NULL DEFAULT 0;  -- For its webhook.
      ALTER TABLE submissions ADD COLUMN bytes INTEGER NOT NULL DEFAULT 0;  -- In stored_bytes.
      -- Each writer has rows of its own, so that none waits for another.
      CREATE TABLE stored_bytes (
        owner BLOB NOT NULL,
        hour INTEGER NOT NULL,  -- Since 1970. The submissions were created in it.
        writer BLOB NOT NULL,
        bytes INTEGER NOT NULL,
        PRIMARY KEY (owner, hour, writer)
      ) {clustered};
      -- Live submissions are claimed by owner, so a turn orders only those of one owner.
      DROP INDEX queue_in_order;
      DROP INDEX queue_by_owner;
      CREATE INDEX queue_by_owner ON queue (owner, turn, number)
        WHERE lease_until = 0 AND priority = 0;
      CREATE INDEX queue_of_rejudges ON queue (turn, number)
        WHERE lease_until = 0 AND priority = 1;
      -- Older nodes can write nothing more, so their work is handed back at no cost.
      DELETE FROM nodes;
      UPDATE queue SET lease_until = 0 WHERE lease_until > 0;
  )sql");
}

absl::Status AddOutputs(Sql& sql) {
  return sql.RunScript(R"sql(
      -- The files that came with a submission. Pieces in a row with one name make up a file.
      CREATE TABLE output_pieces (
        submission_id BLOB NOT NULL,
        piece INTEGER NOT NULL,
        name BLOB NOT NULL,
        content BLOB NOT NULL,
        PRIMARY KEY (submission_id, piece)
      );
      -- The outputs whose submissions have yet to be stored.
      CREATE TABLE uploads (
        submission_id BLOB PRIMARY KEY,
        written_at INTEGER NOT NULL
      );
      -- Older nodes can write nothing more, so their work is handed back at no cost.
      DELETE FROM nodes;
      UPDATE queue SET lease_until = 0 WHERE lease_until > 0;
  )sql");
}

constexpr absl::Status (*kMigrations[])(Sql&) = {CreateTables, AddOriginsAndNeeds,
                                                 AddSharesAndFeedback, AddOutputs};

}  // namespace

int64_t LatestFormat() { return std::ssize(kMigrations); }

absl::Status CheckFormat(int64_t format, absl::string_view remedy) {
  if (format >= 0 && format <= LatestFormat()) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat("a newer Juiz wrote it, in format ", format,
                                                    ", and this one knows up to ", LatestFormat(),
                                                    "; upgrade, or ", remedy));
}

absl::Status MigrateFrom(Sql& sql, int64_t format) {
  for (; format < LatestFormat(); ++format) JUIZ_RETURN_IF_ERROR(kMigrations[format](sql));
  return absl::OkStatus();
}

}  // namespace juiz
