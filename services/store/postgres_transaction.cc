#include "services/store/postgres_transaction.h"

#include "services/base/reasons.h"
#include "services/base/status.h"
#include "services/store/migrations.h"

namespace juiz {
namespace {

constexpr size_t kMostUnanswered = 512;
constexpr absl::Duration kMigrationPatience = absl::Minutes(10);
constexpr char kSelectFormat[] = "SELECT format FROM juiz_format";
// Those that belong to an extension do not count.
constexpr char kHasTables[] =
    "SELECT count(*) > 0 FROM pg_class AS c JOIN pg_namespace AS n ON n.oid = relnamespace "
    "WHERE relkind = 'r' AND nspname = current_schema() "
    "AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = c.oid AND deptype = 'e')";

class Transaction final : public Sql {
 public:
  Transaction(PostgresConnection& connection, const PostgresOptions& options)
      : connection_(connection), receives_copy_(options.receives_copy) {}
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;

  absl::Status Migrate() {
    JUIZ_ASSIGN_OR_RETURN(const bool exists, Integer("SELECT to_regclass('juiz_format') NOTNULL"));
    if (exists) {
      JUIZ_ASSIGN_OR_RETURN(format_, Integer(kSelectFormat));
      if (format_ >= LatestFormat() || format_ < 0) return CheckKnown();
    }
    if (receives_copy_) {
      JUIZ_ASSIGN_OR_RETURN(const bool has_tables, Integer(kHasTables));
      if (has_tables) {
        return absl::FailedPreconditionError(
            "the database already holds other data, of an earlier release or of another program; "
            "choose an empty database");
      }
    }
    JUIZ_RETURN_IF_ERROR(connection_.Begin(/*writes=*/true));
    JUIZ_RETURN_IF_ERROR(Exclude("migration"));
    // Every transaction reads this table first, so the lock waits for those of older programs, and
    // their next ones see the new format.
    JUIZ_RETURN_IF_ERROR(
        connection_.RunScript("CREATE TABLE IF NOT EXISTS juiz_format (format INTEGER NOT NULL);"
                              "LOCK TABLE juiz_format"));
    JUIZ_ASSIGN_OR_RETURN(format_, Integer(kSelectFormat));
    JUIZ_RETURN_IF_ERROR(CheckKnown());
    if (format_ < 0) return RunScript("ROLLBACK");
    JUIZ_RETURN_IF_ERROR(RunScript("SET LOCAL statement_timeout = 0"));
    JUIZ_RETURN_IF_ERROR(MigrateFrom(*this, format_));
    // A database that is made for a copy is closed to servers from its first moment.
    return RunScript(absl::StrCat("DELETE FROM juiz_format; INSERT INTO juiz_format VALUES (",
                                  receives_copy_ ? -LatestFormat() : LatestFormat(), "); COMMIT"));
  }

  absl::Status RunScript(const std::string& script) override {
    JUIZ_RETURN_IF_ERROR(failure_);
    return failure_ = connection_.RunScript(script, kMigrationPatience);
  }

  // The beginning and the check of the format travel with the first statement.
  absl::Status Transact(bool writes, Database::Work work) {
    failure_ = connection_.Begin(writes);
    failure_.Update(connection_.Queue(kSelectFormat, {}, &visit_format_));
    absl::Status status = work(*this);
    if (status.ok()) status = checked_ ? failure_ : Await();
    if (status.ok() && writes) return Run("COMMIT");
    if (connection_.lost()) return status;
    connection_.Flush().IgnoreError();
    connection_.Queue("ROLLBACK").IgnoreError();
    // A rollback changes nothing, so its answer can wait. But the answer about the format must come
    // while this lives, and a pooler drops its own connection if a client leaves an answer unread.
    (!checked_ || connection_.is_pooled() ? connection_.Await() : connection_.Flush())
        .IgnoreError();
    return status;
  }

  std::vector<std::string> TakeNews() { return std::move(news_); }

  absl::Status Send(absl::string_view statement, Parameters parameters) override {
    JUIZ_RETURN_IF_ERROR(failure_);
    failure_ = connection_.Queue(statement, parameters);
    // The server's limit on an idle transaction runs only from such a point.
    if (failure_.ok()) failure_ = connection_.Flush();
    return connection_.unanswered() < kMostUnanswered ? failure_ : Await();
  }

  absl::Status Exclude(absl::string_view name) override {
    return Send("SELECT pg_advisory_xact_lock(('x' || encode(sha256(?1), 'hex'))::bit(64)::int8)",
                {name});
  }

  absl::Status Notify(absl::string_view news) override {
    news_.emplace_back(news);
    return Send("SELECT pg_notify('juiz', convert_from(?1, 'UTF8'))", {news});
  }

 private:
  absl::Status CheckKnown() const {
    if (format_ == -LatestFormat()) {
      if (receives_copy_) return absl::OkStatus();
      return absl::FailedPreconditionError(
          "the database holds an unfinished copy of a data folder; let `juizd migrate` finish, or "
          "run it again");
    }
    return WithReason(reason::kUnusableDatabase,
                      WithContext("the database", CheckFormat(format_, "choose another")));
  }

  absl::Status Execute(absl::string_view statement, Parameters parameters, Visitor visit) override {
    JUIZ_RETURN_IF_ERROR(failure_);
    const auto if_known = [&](const Row& row) {
      if (format_ == LatestFormat() || CheckKnown().ok()) visit(row);
    };
    const Visitor guarded = if_known;
    failure_ = connection_.Queue(statement, parameters, &guarded);
    return Await();
  }

  absl::Status Await() {
    JUIZ_RETURN_IF_ERROR(failure_);
    const absl::Status answer = connection_.Await();
    checked_ = true;
    // A later format comes first, since it explains any other error.
    failure_ = CheckKnown();
    failure_.Update(answer);
    return failure_;
  }

  PostgresConnection& connection_;
  const bool receives_copy_;
  std::vector<std::string> news_;
  // Kept, because the server answers the COMMIT of a failed transaction with no error.
  absl::Status failure_;
  bool checked_ = false;
  int64_t format_ = 0;
  const std::function<void(const Row&)> note_format_ = [this](const Row& row) {
    format_ = row.Integer(0);
  };
  const Visitor visit_format_ = note_format_;
};

}  // namespace

absl::Status MigratePostgres(PostgresConnection& connection, const PostgresOptions& options) {
  return Transaction(connection, options).Migrate();
}

absl::StatusOr<std::vector<std::string>> RunTransaction(PostgresConnection& connection,
                                                        const PostgresOptions& options, bool writes,
                                                        Database::Work work) {
  Transaction transaction(connection, options);
  JUIZ_RETURN_IF_ERROR(transaction.Transact(writes, work));
  return transaction.TakeNews();
}

}  // namespace juiz
