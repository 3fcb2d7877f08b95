#include "services/store/migrations.h"

#include <iterator>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace juiz {
namespace {

// One that has been released never changes: add the next, and a store for it in tests/compat/.
// Times are in milliseconds since 1970. Messages, states and verdicts are those of juiz.v1.
constexpr const char* kMigrations[] = {
    R"sql(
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
    )sql",
};

}  // namespace

int64_t LatestFormat() { return std::ssize(kMigrations); }

absl::Status CheckFormat(int64_t format, absl::string_view remedy) {
  if (format >= 0 && format <= LatestFormat()) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat("a newer Juiz wrote it, in format ", format,
                                                    ", and this one knows up to ", LatestFormat(),
                                                    "; upgrade, or ", remedy));
}

std::string MigrationsAfter(int64_t format) {
  return absl::StrJoin(std::begin(kMigrations) + format, std::end(kMigrations), "");
}

}  // namespace juiz
