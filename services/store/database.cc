#include "services/store/database.h"

#include <sqlite3.h>
#include <unistd.h>

#include "absl/cleanup/cleanup.h"
#include "services/base/files.h"
#include "services/base/status.h"
#include "services/store/migrations.h"

namespace juiz {
namespace {

constexpr int kBusyMilliseconds = 60'000;

absl::Status InTransaction(Sql& sql, const char* begin, Database::Work work) {
  JUIZ_RETURN_IF_ERROR(sql.Run(begin));
  absl::Status status = work(sql);
  if (status.ok()) status = sql.Run("COMMIT");
  // This fails only where SQLite has rolled back by itself.
  if (!status.ok()) sql.Run("ROLLBACK").IgnoreError();
  return status;
}

}  // namespace

int64_t Row::Integer(int column) const { return sqlite3_column_int64(statement_, column); }

std::string Row::Bytes(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return {bytes, bytes + sqlite3_column_bytes(statement_, column)};
}

Sql::Sql(sqlite3* connection) : connection_(connection, sqlite3_close) {}

absl::Status Sql::LastError() const {
  const int code = sqlite3_errcode(connection_.get());
  const char* file = sqlite3_db_filename(connection_.get(), "main");
  const std::string message =
      absl::StrCat(absl::NullSafeStringView(file), ": ", sqlite3_errmsg(connection_.get()));
  if (code == SQLITE_FULL) return absl::ResourceExhaustedError(message);
  return code == SQLITE_BUSY ? absl::AbortedError(message) : absl::InternalError(message);
}

absl::Status Sql::Run(const char* statement, Parameters parameters,
                      absl::FunctionRef<void(const Row&)> visit) {
  auto& compiled = statements_.try_emplace(statement, nullptr, sqlite3_finalize).first->second;
  if (compiled == nullptr) {
    sqlite3_stmt* fresh = nullptr;
    if (sqlite3_prepare_v2(connection_.get(), statement, -1, &fresh, nullptr) != SQLITE_OK) {
      return LastError();
    }
    compiled.reset(fresh);
  }
  const absl::Cleanup reset = [&] { sqlite3_reset(compiled.get()); };
  int place = 0;
  for (const auto& parameter : parameters) {
    const auto* bytes = std::get_if<absl::string_view>(&parameter);
    // A null pointer would be bound as NULL.
    const int bound =
        bytes == nullptr
            ? sqlite3_bind_int64(compiled.get(), ++place, std::get<int64_t>(parameter))
            : sqlite3_bind_blob64(compiled.get(), ++place, bytes->empty() ? "" : bytes->data(),
                                  bytes->size(), SQLITE_STATIC);
    if (bound != SQLITE_OK) return LastError();
  }
  int step = SQLITE_ROW;
  while ((step = sqlite3_step(compiled.get())) == SQLITE_ROW) visit(Row(compiled.get()));
  return step == SQLITE_DONE ? absl::OkStatus() : LastError();
}

absl::StatusOr<int64_t> Sql::Integer(const char* statement, Parameters parameters) {
  int64_t value = 0;
  JUIZ_RETURN_IF_ERROR(Run(statement, parameters, [&](const Row& row) { value = row.Integer(0); }));
  return value;
}

absl::Status Sql::RunScript(const std::string& script) {
  const int result = sqlite3_exec(connection_.get(), script.c_str(), nullptr, nullptr, nullptr);
  return result == SQLITE_OK ? absl::OkStatus() : LastError();
}

absl::Status Database::Read(Work work) {
  if (access(file_.c_str(), F_OK) != 0 && errno == ENOENT) return absl::OkStatus();
  return Transact("BEGIN", work);
}

absl::Status Database::Write(Work work) { return Transact("BEGIN IMMEDIATE", work); }

absl::Status Database::Transact(const char* begin, Work work) {
  const std::lock_guard lock(mutex_);
  if (sql_ == nullptr) JUIZ_RETURN_IF_ERROR(Connect());
  return InTransaction(*sql_, begin, [&](Sql& sql) {
    // A later program may have taken the folder over while this one ran.
    JUIZ_RETURN_IF_ERROR(WithContext(file_.native(), CountPendingMigrations(sql).status()));
    return work(sql);
  });
}

absl::Status Database::Connect() {
  JUIZ_RETURN_IF_ERROR(MakeFolders(file_.parent_path()));
  sqlite3* connection = nullptr;
  const int opened = sqlite3_open(file_.c_str(), &connection);
  auto sql = std::make_unique<Sql>(connection);
  if (opened != SQLITE_OK) {
    return absl::InternalError(absl::StrCat(file_.native(), ": ", sqlite3_errstr(opened)));
  }
  sqlite3_busy_timeout(connection, kBusyMilliseconds);

  const absl::StatusOr<int64_t> pending = CountPendingMigrations(*sql);
  if (absl::IsFailedPrecondition(pending.status())) {
    return WithContext(file_.native(), pending.status());
  }
  JUIZ_RETURN_IF_ERROR(pending.status());
  // Not a write-ahead log: a private server ends without closing, so every command would begin by
  // replaying the log.
  JUIZ_RETURN_IF_ERROR(
      sql->RunScript("PRAGMA journal_mode = PERSIST; PRAGMA journal_size_limit = 1048576; "
                     "PRAGMA synchronous = FULL"));
  if (*pending > 0) JUIZ_RETURN_IF_ERROR(InTransaction(*sql, "BEGIN IMMEDIATE", Migrate));
  sql_ = std::move(sql);
  return absl::OkStatus();
}

}  // namespace juiz
