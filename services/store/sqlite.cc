#include "services/store/sqlite.h"

#include <fcntl.h>
#include <sqlite3.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <mutex>

#include "absl/cleanup/cleanup.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_replace.h"
#include "services/base/fd.h"
#include "services/base/files.h"
#include "services/base/reasons.h"
#include "services/base/status.h"
#include "services/store/circuit_breaker.h"
#include "services/store/faults.h"
#include "services/store/listeners.h"
#include "services/store/lock_wait.h"
#include "services/store/migrations.h"
#include "services/store/pool.h"

namespace juiz {
namespace {

namespace fs = std::filesystem;

constexpr int kReaders = 4;
constexpr absl::Duration kConnectionPatience = absl::Seconds(20);
// Longer than a stuck lock is waited for. It is for the waits that a LockWait does not see: those
// behind a disk that hangs, and SQLite's own for the index of its log.
constexpr absl::Duration kLongWait = absl::Seconds(8);
constexpr int kCheckpointPages = 512;
constexpr int kTruncatePages = 768;
constexpr int kTruncateWaitMilliseconds = 3;

std::string Translate(absl::string_view statement) {
  return absl::StrReplaceAll(
      statement, {{"{now}", "CAST(round((julianday('now') - 2440587.5) * 86400000) AS INTEGER)"},
                  {"{lock}", ""},
                  {"{skip locked}", ""},
                  {"{serial}", "INTEGER PRIMARY KEY AUTOINCREMENT"},
                  {"{clustered}", "WITHOUT ROWID"}});
}

int PauseForLock(void* wait, int tries) {
  return static_cast<LockWait*>(wait)->Pause(tries) ? 1 : 0;
}

// A private server ends without closing, so each command begins by reading the whole log. After an
// ordinary checkpoint the next write starts the log again, but only if a process has lived through
// both; a log that grows on regardless is cut.
int KeepLogShort(void* wait, sqlite3* connection, const char* name, int pages) {
  if (pages < kCheckpointPages) return SQLITE_OK;
  const int mode = pages < kTruncatePages ? SQLITE_CHECKPOINT_PASSIVE : SQLITE_CHECKPOINT_TRUNCATE;
  sqlite3_busy_timeout(connection, kTruncateWaitMilliseconds);
  // The commit stands whatever comes of this, and the next one tries again.
  sqlite3_wal_checkpoint_v2(connection, name, mode, nullptr, nullptr);
  sqlite3_busy_handler(connection, PauseForLock, wait);
  return SQLITE_OK;
}

// 0 if there is no such file.
ino_t InodeOf(const std::string& path) {
  struct stat file{};
  return stat(path.c_str(), &file) == 0 ? file.st_ino : 0;
}

class SqliteRow final : public Row {
 public:
  explicit SqliteRow(sqlite3_stmt* statement) : statement_(statement) {}

  int64_t Integer(int column) const override { return sqlite3_column_int64(statement_, column); }

  std::string Bytes(int column) const override {
    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_, column));
    return {bytes, bytes + sqlite3_column_bytes(statement_, column)};
  }

 private:
  sqlite3_stmt* statement_;
};

class Connection final : public Sql {
 public:
  // `wait` must outlive it.
  Connection(fs::path file, LockWait& wait) : file_(std::move(file)), wait_(wait) {}

  ~Connection() override {
    if (connection_ != nullptr && CheckedFormat().ok()) SetCheckpointOnClose(true);
  }

  absl::Status Open(bool exclusive) {
    JUIZ_RETURN_IF_ERROR(MakeFolders(file_.parent_path().parent_path()));
    if (mkdir(file_.parent_path().c_str(), 0700) != 0 && errno != EEXIST) {
      return ErrnoError("cannot create " + file_.parent_path().native());
    }
    JUIZ_ASSIGN_OR_RETURN(folder_, juiz::Open(file_.parent_path(), O_RDONLY | O_DIRECTORY));
    sqlite3* opened = nullptr;
    errno = 0;
    const int result =
        sqlite3_open_v2(file_.c_str(), &opened,
                        SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
    connection_.reset(opened);
    if (result != SQLITE_OK) return LastError();
    sqlite3_busy_handler(opened, PauseForLock, &wait_);
    // It would change a file in a later format.
    SetCheckpointOnClose(false);
    // The log's index keeps its room, without which a full disk could not even be read.
    int persist = 1;
    sqlite3_file_control(opened, "main", SQLITE_FCNTL_PERSIST_WAL, &persist);
    // Every connection of every release holds a shared lock on the file for as long as it is open.
    if (exclusive) JUIZ_RETURN_IF_ERROR(RunScript("PRAGMA locking_mode = EXCLUSIVE"));

    JUIZ_ASSIGN_OR_RETURN(const int64_t format, CheckedFormat());
    JUIZ_RETURN_IF_ERROR(RunScript(
        "PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 4194304; PRAGMA temp_store = 2"));
    sqlite3_wal_hook(opened, KeepLogShort, &wait_);
    // The log takes the file's mode.
    if (format < LatestFormat() && chmod(file_.c_str(), 0600) != 0) {
      return ErrnoError(file_.native());
    }
    JUIZ_RETURN_IF_ERROR(StartLog());
    // A read is what opens the log.
    if (format == LatestFormat()) return CheckedFormat().status();
    return Write([&](Sql&) { return Migrate(); });
  }

  absl::Status Read(Database::Work work) { return Transact("BEGIN", work); }

  // Before SQLite 3.51.3, a checkpoint that overlaps another connection's commit can lose that
  // commit (the "WAL-reset bug"). Ours run within a commit, so one lock keeps the two apart.
  absl::Status Write(Database::Work work) {
    for (int tries = 0; flock(folder_.get(), LOCK_EX | LOCK_NB) != 0; ++tries) {
      if (errno != EWOULDBLOCK) return ErrnoError("cannot lock " + file_.parent_path().native());
      if (!wait_.Pause(tries)) return Busy();
    }
    const absl::Cleanup unlock = [&] { flock(folder_.get(), LOCK_UN); };
    return Transact("BEGIN IMMEDIATE", work);
  }

  // Gives the notifications of the last transaction.
  std::vector<std::string> TakeNews() { return std::exchange(news_, {}); }

  absl::Status Send(absl::string_view statement, Parameters parameters) override {
    return Run(statement, parameters);
  }

  absl::Status RunScript(const std::string& script) override {
    const int result =
        sqlite3_exec(connection_.get(), Translate(script).c_str(), nullptr, nullptr, nullptr);
    return result == SQLITE_OK ? absl::OkStatus() : LastError();
  }

  absl::Status Exclude(absl::string_view /*name*/) override { return absl::OkStatus(); }

  absl::Status Notify(absl::string_view news) override {
    news_.emplace_back(news);
    return absl::OkStatus();
  }

 private:
  using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

  absl::Status Transact(absl::string_view begin, Database::Work work) {
    news_.clear();
    JUIZ_RETURN_IF_ERROR(Run(begin));
    const absl::Cleanup undo = [&] {
      if (sqlite3_get_autocommit(connection_.get()) == 0) Run("ROLLBACK").IgnoreError();
    };
    // A later program may have taken the folder over while this one ran.
    JUIZ_RETURN_IF_ERROR(CheckedFormat().status());
    wait_.Reset();
    JUIZ_RETURN_IF_ERROR(work(*this));
    return Run("COMMIT");
  }

  absl::Status Execute(absl::string_view statement, Parameters parameters, Visitor visit) override {
    errno = 0;
    JUIZ_ASSIGN_OR_RETURN(sqlite3_stmt* const compiled, Compile(statement));
    const absl::Cleanup reset = [&] {
      sqlite3_reset(compiled);
      sqlite3_clear_bindings(compiled);
    };
    int place = 0;
    for (const Parameter& parameter :
         parameters.subspan(0, sqlite3_bind_parameter_count(compiled))) {
      const auto* bytes = std::get_if<absl::string_view>(&parameter);
      // A null pointer would be bound as NULL.
      const int bound =
          bytes == nullptr
              ? sqlite3_bind_int64(compiled, ++place, std::get<int64_t>(parameter))
              : sqlite3_bind_blob64(compiled, ++place, bytes->empty() ? "" : bytes->data(),
                                    bytes->size(), SQLITE_STATIC);
      if (bound != SQLITE_OK) return LastError();
    }
    int step = SQLITE_ROW;
    while ((step = sqlite3_step(compiled)) == SQLITE_ROW) visit(SqliteRow(compiled));
    return step == SQLITE_DONE ? absl::OkStatus() : LastError();
  }

  absl::StatusOr<sqlite3_stmt*> Compile(absl::string_view statement) {
    if (const auto found = statements_.find(statement); found != statements_.end()) {
      return found->second.get();
    }
    sqlite3_stmt* compiled = nullptr;
    if (sqlite3_prepare_v3(connection_.get(), Translate(statement).c_str(), -1,
                           SQLITE_PREPARE_PERSISTENT, &compiled, nullptr) != SQLITE_OK) {
      return LastError();
    }
    statements_.try_emplace(statement, compiled, sqlite3_finalize);
    return compiled;
  }

  // Of two processes that change the journal's mode together, SQLite refuses one without waiting.
  absl::Status StartLog() {
    for (int tries = 0;; ++tries) {
      absl::Status status = RunScript("PRAGMA journal_mode = WAL");
      if (!HasFault(status, StoreFault::kLocked) || !wait_.Pause(tries)) return status;
    }
  }

  absl::StatusOr<int64_t> CheckedFormat() {
    JUIZ_ASSIGN_OR_RETURN(const int64_t format, Integer("PRAGMA user_version"));
    JUIZ_RETURN_IF_ERROR(
        WithReason(reason::kUnusableDataFolder,
                   WithContext(file_.native(), CheckFormat(format, "choose another folder"))));
    return format;
  }

  absl::Status Migrate() {
    JUIZ_ASSIGN_OR_RETURN(const int64_t format, CheckedFormat());
    JUIZ_RETURN_IF_ERROR(MigrateFrom(*this, format));
    return RunScript(absl::StrCat("PRAGMA user_version = ", LatestFormat()));
  }

  void SetCheckpointOnClose(bool on) {
    sqlite3_db_config(connection_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, on ? 0 : 1, nullptr);
  }

  absl::Status Busy() const {
    return WithFault(StoreFault::kLocked,
                     absl::UnavailableError(absl::StrCat("another process keeps ", file_.native(),
                                                         " locked; resume or end it")));
  }

  absl::Status LastError() const {
    // Not sqlite3_system_errno, which a failed commit does not set.
    const bool no_room = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
    const int code = sqlite3_errcode(connection_.get());
    if (code == SQLITE_FULL || (no_room && (code == SQLITE_IOERR || code == SQLITE_CANTOPEN))) {
      return absl::ResourceExhaustedError(
          absl::StrCat("the disk that holds ", file_.native(), " is full; free some space"));
    }
    if (code == SQLITE_BUSY || code == SQLITE_PROTOCOL) return Busy();
    const auto error = [&](const char* remedy) {
      return absl::InternalError(
          absl::StrCat(file_.native(), ": ", sqlite3_errmsg(connection_.get()), remedy));
    };
    if (code == SQLITE_CANTOPEN || code == SQLITE_READONLY) {
      const absl::Status unusable = WithReason(
          reason::kUnusableDataFolder, error("; run as its owner, or choose another folder"));
      return code == SQLITE_READONLY ? WithFault(StoreFault::kReadOnly, unusable) : unusable;
    }
    return error(code == SQLITE_CORRUPT || code == SQLITE_NOTADB ? "; restore it from a backup"
                                                                 : "");
  }

  const fs::path file_;
  LockWait& wait_;
  Fd folder_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_{nullptr, sqlite3_close};
  absl::flat_hash_map<std::string, Statement> statements_;
  std::vector<std::string> news_;
};

class Sqlite final : public Database {
 public:
  Sqlite(fs::path file, bool exclusive)
      : file_(std::move(file)),
        exclusive_(exclusive),
        // A program that keeps an exclusive user out is not waited for any longer for being at
        // work.
        writer_(exclusive ? "" : file_.native() + "-wal", 1),
        readers_(file_.native() + "-wal", kReaders) {}

  absl::Status Read(Work work) override {
    if (!used_ && access(file_.c_str(), F_OK) != 0 && errno == ENOENT) return absl::OkStatus();
    return Use(exclusive_ ? writer_ : readers_,
               [&](Connection& connection) { return connection.Read(work); });
  }

  absl::Status Write(Work work) override {
    return Use(writer_, [&](Connection& connection) {
      JUIZ_RETURN_IF_ERROR(connection.Write(work));
      JUIZ_RETURN_IF_ERROR(CheckInPlace());
      for (const std::string& news : connection.TakeNews()) listeners_.Tell(news);
      return absl::OkStatus();
    });
  }

  std::shared_ptr<void> Listen(Listener listener) override {
    return listeners_.Add(std::move(listener));
  }

 private:
  // Reading and writing each have their own, so that reads go on while the write lock is stuck.
  struct Connections {
    Connections(fs::path log, int size) : wait(std::move(log)), pool(size) {}

    LockWait wait;
    Pool<Connection> pool;
    CircuitBreaker breaker{kLongWait, absl::IsUnavailable};
  };

  absl::Status Use(Connections& connections, absl::FunctionRef<absl::Status(Connection&)> use) {
    return connections.breaker.Run([&] {
      const auto place = connections.pool.Take(kConnectionPatience);
      if (place == nullptr) {
        return absl::UnavailableError(
            absl::StrCat("earlier calls are still waiting for ", file_.native(), "; try again"));
      }
      JUIZ_RETURN_IF_ERROR(Connect(*place, connections.wait));
      return use(**place);
    });
  }

  absl::Status Connect(std::unique_ptr<Connection>& place, LockWait& wait) {
    if (used_) JUIZ_RETURN_IF_ERROR(CheckInPlace());
    if (place != nullptr) return absl::OkStatus();
    auto connection = std::make_unique<Connection>(file_, wait);
    JUIZ_RETURN_IF_ERROR(connection->Open(exclusive_));
    place = std::move(connection);
    std::call_once(first_use_, [&] {
      inodes_ = Inodes();
      used_ = true;
    });
    return absl::OkStatus();
  }

  std::pair<ino_t, ino_t> Inodes() const {
    return {InodeOf(file_.native()), InodeOf(file_.native() + "-wal")};
  }

  // SQLite would go on writing to a file that has lost its name.
  absl::Status CheckInPlace() const {
    if (Inodes() == inodes_) return absl::OkStatus();
    return absl::UnavailableError(absl::StrCat(
        file_.native(), " or its log was deleted or replaced while in use; restart the server"));
  }

  const fs::path file_;
  const bool exclusive_;
  std::once_flag first_use_;
  std::atomic<bool> used_ = false;
  std::pair<ino_t, ino_t> inodes_;
  Listeners listeners_;
  Connections writer_;
  Connections readers_;
};

}  // namespace

std::unique_ptr<Database> OpenSqlite(fs::path file) {
  return std::make_unique<Sqlite>(std::move(file), /*exclusive=*/false);
}

std::unique_ptr<Database> OpenSqliteExclusively(fs::path file) {
  return std::make_unique<Sqlite>(std::move(file), /*exclusive=*/true);
}

}  // namespace juiz
