#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <atomic>
#include <csignal>
#include <future>
#include <limits>
#include <thread>

#include "services/base/cli/hints.h"
#include "services/base/status.h"
#include "services/base/units.h"
#include "tests/store/databases.h"

namespace juiz {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr char kInsert[] = "INSERT INTO notes (amount, body) VALUES (?1, ?2)";
constexpr char kCount[] = "SELECT count(*) FROM notes";

class News {
 public:
  explicit News(Database& database)
      : listening_(database.Listen([this](absl::string_view news) {
          const std::lock_guard lock(mutex_);
          heard_.emplace_back(news);
        })) {}

  // Once there are as many.
  std::vector<std::string> Take(size_t count) {
    Eventually([&] {
      const std::lock_guard lock(mutex_);
      return heard_.size() >= count;
    });
    const std::lock_guard lock(mutex_);
    return std::exchange(heard_, {});
  }

 private:
  std::mutex mutex_;
  std::vector<std::string> heard_;
  std::shared_ptr<void> listening_;
};

class Contract : public DatabaseTest {
 protected:
  void SetUp() override {
    Must(WriteOne(*database_, "CREATE TABLE notes (number {serial}, amount INTEGER, body BLOB)"));
  }

  absl::Status Insert(int64_t amount, const std::string& body = "") {
    return WriteOne(*database_, kInsert, {amount, body});
  }
  int64_t Count() { return Must(ReadOne(*database_, kCount)); }
};
JUIZ_TEST_ON_BOTH_DATABASES(Contract);

TEST_P(Contract, SpeaksOneDialect) {
  const std::vector<std::pair<int64_t, std::string>> rows = {
      {std::numeric_limits<int64_t>::min(), ""},
      {std::numeric_limits<int64_t>::max(), std::string("\0\xFF'?1\\", 6)},
      {-7, std::string(3 * kMiB, 'x')}};
  for (const auto& [amount, body] : rows) Must(Insert(amount, body));
  std::vector<std::pair<int64_t, std::string>> read;
  Must(database_->Read([&](Sql& sql) {
    return sql.Run("SELECT amount, body FROM notes WHERE body IS NOT NULL ORDER BY number", {},
                   [&](const Row& row) { read.emplace_back(row.Integer(0), row.Bytes(1)); });
  }));
  EXPECT_TRUE(read == rows);

  const auto value = [&](const char* statement, Sql::Parameters parameters = {}) {
    return Must(ReadOne(*database_, statement, parameters));
  };
  EXPECT_EQ(value("SELECT instr(body, ?1) FROM notes WHERE number = 2", {"\xFF'"}), 2);
  EXPECT_EQ(value("SELECT length(body) FROM notes WHERE amount = ?2", {"unused", -7}), 3 * kMiB);
  EXPECT_EQ(value("SELECT sum(amount) FROM notes WHERE number = 0"), 0);
  for (const int64_t amount : {int64_t{0}, int64_t{-7}, int64_t{100'000'000}, kGiB * kGiB}) {
    EXPECT_EQ(value("SELECT sum(?1) FROM notes", {amount}), 3 * amount);
  }
  EXPECT_EQ(value("SELECT 2 > 1"), 1);
  const int64_t before = absl::ToUnixMillis(absl::Now());
  const int64_t now = value("SELECT {now}");
  EXPECT_GE(now, before - 1);
  EXPECT_LE(now, absl::ToUnixMillis(absl::Now()) + 1);

  Must(WriteOne(*database_, "DELETE FROM notes"));
  Must(Insert(0));
  EXPECT_EQ(value("SELECT number FROM notes"), 4);
}

TEST_P(Contract, UndoesAWriteThatFails) {
  EXPECT_TRUE(absl::IsCancelled(database_->Write([](Sql& sql) {
    JUIZ_RETURN_IF_ERROR(sql.Send(kInsert, {1, ""}));
    return absl::CancelledError();
  })));
  for (const char* wrong : {"INSERT INTO notes (number) VALUES (-1)", "SELECT * FROM nothing"}) {
    EXPECT_TRUE(absl::IsInternal(database_->Write([&](Sql& sql) {
      JUIZ_RETURN_IF_ERROR(sql.Run("INSERT INTO notes (number) VALUES (-1)"));
      JUIZ_RETURN_IF_ERROR(sql.Send(wrong, {}));
      return sql.Send("INSERT INTO notes (number) VALUES (-2)", {});
    })));
  }
  EXPECT_EQ(Count(), 0);
  Must(WriteOne(*database_, "INSERT INTO notes (number) VALUES (-2)"));
  Must(database_->Write([](Sql& sql) {
    for (int i = 0; i < 2000; ++i) JUIZ_RETURN_IF_ERROR(sql.Send(kInsert, {i, ""}));
    return absl::OkStatus();
  }));
  EXPECT_EQ(Count(), 2001);
}

TEST_P(Contract, AReadSeesOneSnapshotAndWaitsForNoWriter) {
  const auto other = Connect();
  Must(database_->Read([&](Sql& reading) {
    EXPECT_EQ(Must(reading.Integer(kCount)), 0);
    Must(other->Write([&](Sql& writing) {
      JUIZ_RETURN_IF_ERROR(writing.Run(kInsert, {1, ""}));
      EXPECT_EQ(std::async(std::launch::async, [&] { return Count(); }).get(), 0);
      return absl::OkStatus();
    }));
    EXPECT_EQ(Must(reading.Integer(kCount)), 0);
    return absl::OkStatus();
  }));
  EXPECT_EQ(Count(), 1);
}

TEST_P(Contract, LocksLoseNoUpdate) {
  for (int i = 0; i < 3; ++i) Must(Insert(0));
  const auto add_one = [](Sql& sql, const char* select, int64_t number) -> absl::Status {
    JUIZ_ASSIGN_OR_RETURN(const int64_t amount, sql.Integer(select, {number}));
    return sql.Send("UPDATE notes SET amount = ?1 WHERE number = ?2", {amount + 1, number});
  };
  const auto other = Connect();
  std::atomic<int> unskipped = 0;
  std::vector<std::jthread> threads(12);
  for (size_t i = 0; i < threads.size(); ++i) {
    threads[i] = std::jthread([&, database = i % 2 == 0 ? database_.get() : other.get()] {
      for (int round = 0; round < 5; ++round) {
        Must(database->Write([&](Sql& sql) {
          return add_one(sql, "SELECT amount FROM notes WHERE number = ?1 {lock}", 1);
        }));
        Must(database->Write([&](Sql& sql) {
          JUIZ_RETURN_IF_ERROR(sql.Exclude("second"));
          return add_one(sql, "SELECT amount FROM notes WHERE number = ?1", 2);
        }));
        Must(database->Write([&](Sql& sql) {
          if (Must(sql.Integer("SELECT 1 FROM notes WHERE number = 3 {skip locked}")) == 0) {
            return absl::OkStatus();
          }
          ++unskipped;
          return add_one(sql, "SELECT amount FROM notes WHERE number = ?1", 3);
        }));
      }
    });
  }
  threads.clear();
  const auto amount = [&](int64_t number) {
    return Must(ReadOne(*database_, "SELECT amount FROM notes WHERE number = ?1", {number}));
  };
  EXPECT_THAT((std::vector{amount(1), amount(2), amount(3)}),
              ElementsAre(60, 60, unskipped.load()));
}

TEST_P(Contract, TellsNewsOnlyOnceItIsCommitted) {
  News news(*database_);
  if (OnPostgres()) {
    EXPECT_THAT(news.Take(1), ElementsAre(""));
  }
  EXPECT_FALSE(database_
                   ->Write([](Sql& sql) {
                     JUIZ_RETURN_IF_ERROR(sql.Notify("undone"));
                     return absl::CancelledError();
                   })
                   .ok());
  const std::string longest(7000, '\'');
  Must(database_->Write([&](Sql& sql) {
    JUIZ_RETURN_IF_ERROR(sql.Notify("first"));
    return sql.Notify(longest);
  }));
  EXPECT_THAT(news.Take(2), ElementsAre("first", longest));
}

TEST_P(Contract, RefusesALaterFormatAndLeavesItUntouched) {
  Must(Insert(1));
  EXPECT_EQ(Count(), 1);
  Must(WriteOne(*Connect(),
                OnPostgres() ? "UPDATE juiz_format SET format = 99" : "PRAGMA user_version = 99"));
  const auto contents = [&] {
    if (OnPostgres())
      return TestPostgres::Query(postgres_->url(), "TABLE notes; TABLE juiz_format");
    return Must(ReadFile(Folder() / "juiz.db")) + Must(ReadFile(Folder() / "juiz.db-wal"));
  };
  const std::string before = contents();
  // One that was running, and then one that starts.
  for (int i = 0; i < 2; ++i) {
    EXPECT_THAT(ReadOne(*database_, kCount).status().ToString(),
                HasSubstr("a newer Juiz wrote it, in format 99"));
    EXPECT_TRUE(absl::IsFailedPrecondition(Insert(2)));
    EXPECT_TRUE(absl::IsFailedPrecondition(
        database_->Write([](Sql& sql) { return sql.Send("DELETE FROM notes", {}); })));
    database_ = Connect();
  }
  EXPECT_TRUE(contents() == before);
}

class Fresh : public DatabaseTest {};
JUIZ_TEST_ON_BOTH_DATABASES(Fresh);

TEST_P(Fresh, ManyMayStartTogether) {
  std::vector<std::future<absl::Status>> starts(8);
  for (size_t i = 0; i < starts.size(); ++i) {
    starts[i] = std::async(std::launch::async, [&, id = absl::StrCat(i)] {
      return WriteOne(*Connect(), "INSERT INTO problems VALUES (?1, ?1)", {id});
    });
  }
  for (auto& start : starts) EXPECT_EQ(start.get(), absl::OkStatus());
  EXPECT_EQ(Must(ReadOne(*database_, "SELECT count(*) FROM problems")), starts.size());
}

class SqliteOnly : public Contract {
 protected:
  // Runs `work` in a process that ends as a private server does. Gives what waitpid does.
  int InProcess(absl::FunctionRef<bool()> work) {
    database_.reset();
    const pid_t pid = fork();
    database_ = Connect();
    if (pid == 0) _exit(work() ? 0 : 1);
    int status = -1;
    waitpid(pid, &status, 0);
    return status;
  }
};
INSTANTIATE_TEST_SUITE_P(On, SqliteOnly, testing::Values("Sqlite"));

TEST_P(SqliteOnly, OnlyItsOwnerCanReadIt) {
  EXPECT_EQ(fs::status(Folder()).permissions(), fs::perms::owner_all);
  for (const char* name : {"juiz.db", "juiz.db-wal", "juiz.db-shm"}) {
    EXPECT_EQ(fs::status(Folder() / name).permissions(), fs::perms{0600}) << name;
  }
}

TEST_P(SqliteOnly, AcknowledgesNothingIntoAFileThatIsGone) {
  for (const char* name : {"juiz.db-wal", "juiz.db"}) {
    database_ = Connect();
    EXPECT_TRUE(absl::IsUnavailable(database_->Write([&](Sql& sql) {
      fs::remove(Folder() / name);
      return sql.Run(kInsert, {1, ""});
    })));
    EXPECT_TRUE(absl::IsUnavailable(ReadOne(*database_, kCount).status()));
    EXPECT_TRUE(absl::IsUnavailable(Insert(2)));
    EXPECT_FALSE(fs::exists(Folder() / name));
  }
}

TEST_P(SqliteOnly, ProcessesThatNeverCloseKeepTheLogShort) {
  for (int i = 0; i < 20; ++i) {
    ASSERT_EQ(InProcess([&] { return Insert(i, std::string(kMiB / 2, 'x')).ok(); }), 0);
    EXPECT_LT(fs::file_size(Folder() / "juiz.db-wal"), 4 * kMiB);
  }
  EXPECT_EQ(Count(), 20);
}

TEST_P(SqliteOnly, AWriterKeepsOthersOutUntilItsCheckpointIsDone) {
  const Fd folder = Must(Open(Folder(), O_RDONLY));
  Must(database_->Write([&](Sql&) {
    EXPECT_NE(flock(folder.get(), LOCK_EX | LOCK_NB), 0);
    return absl::OkStatus();
  }));
  ASSERT_EQ(flock(folder.get(), LOCK_EX | LOCK_NB), 0);
  auto waiting = std::async(std::launch::async, [&] { return Insert(1); });
  EXPECT_EQ(waiting.wait_for(std::chrono::milliseconds(50)), std::future_status::timeout);
  EXPECT_EQ(Count(), 0);
  flock(folder.get(), LOCK_UN);
  EXPECT_EQ(waiting.get(), absl::OkStatus());
}

TEST_P(SqliteOnly, AKilledWriterLeavesWhatItCommittedAndNoMore) {
  const int status = InProcess([&] {
    Must(Insert(1));
    return database_
        ->Write([](Sql& sql) {
          // More than fits in memory, so some of it is in the log.
          JUIZ_RETURN_IF_ERROR(sql.Run(kInsert, {2, std::string(8 * kMiB, 'x')}));
          raise(SIGKILL);
          return absl::OkStatus();
        })
        .ok();
  });
  EXPECT_TRUE(WIFSIGNALED(status));
  Must(Insert(3));
  EXPECT_EQ(Must(ReadOne(*database_, "SELECT sum(amount) FROM notes")), 4);
}

TEST_P(SqliteOnly, WithNoRoomWritesFailClearlyAndReadsGoOn) {
  const int status = InProcess([&] {
    std::signal(SIGXFSZ, SIG_IGN);
    const rlimit room{kMiB, kMiB};
    setrlimit(RLIMIT_FSIZE, &room);
    int64_t stored = 0;
    absl::Status full;
    while ((full = Insert(0, std::string(100 * kKiB, 'x'))).ok()) ++stored;
    EXPECT_TRUE(absl::IsResourceExhausted(full)) << full;
    EXPECT_THAT(full.ToString(), HasSubstr("is full"));
    EXPECT_EQ(Count(), stored);
    return !HasFailure();
  });
  EXPECT_EQ(status, 0);
  EXPECT_GT(Count(), 0);
  Must(Insert(0, std::string(kMiB, 'x')));
}

class PostgresOnly : public Contract {};
INSTANTIATE_TEST_SUITE_P(On, PostgresOnly, testing::Values("Postgres"));

TEST_P(PostgresOnly, OutlivesARestartAndACrash) {
  News news(*database_);
  EXPECT_THAT(news.Take(1), ElementsAre(""));
  EXPECT_EQ(Count(), 0);
  postgres_->Stop();
  postgres_->Start();
  Must(Insert(1));
  EXPECT_EQ(Count(), 1);
  EXPECT_THAT(news.Take(1), ElementsAre(""));

  Must(Insert(2));
  postgres_->Crash();
  EXPECT_TRUE(absl::IsUnavailable(Insert(3)));
  postgres_->Start();
  EXPECT_THAT(news.Take(1), ElementsAre(""));
  EXPECT_TRUE(Eventually([&] { return ReadOne(*database_, kCount).ok(); }));
  EXPECT_EQ(Count(), 2);
  Must(Connect()->Write([](Sql& sql) { return sql.Notify("back"); }));
  EXPECT_THAT(news.Take(1), ElementsAre("back"));
}

TEST_P(PostgresOnly, GivesUpOnASilentServer) {
  auto news = std::make_unique<News>(*database_);
  news->Take(1);
  EXPECT_EQ(Count(), 0);
  postgres_->Freeze();
  std::vector<std::future<absl::Status>> calls(20);
  for (size_t i = 0; i < calls.size(); ++i) {
    calls[i] = std::async(std::launch::async, [&, i] {
      return i % 2 == 0 ? Insert(1, std::string(kMiB, 'x')) : ReadOne(*database_, kCount).status();
    });
  }
  for (auto& call : calls) EXPECT_EQ(call.get().code(), absl::StatusCode::kUnavailable);
  news.reset();
  database_ = Connect();
  postgres_->Thaw();
  EXPECT_EQ(Count(), 0);
}

TEST_P(PostgresOnly, AFrozenClientLosesItsLocksAndItsWrite) {
  Must(Insert(0));
  const auto other = Connect();
  const absl::Status frozen = database_->Write([&](Sql& sql) {
    JUIZ_RETURN_IF_ERROR(sql.Run("UPDATE notes SET amount = 1"));
    JUIZ_RETURN_IF_ERROR(sql.Send(kInsert, {1, ""}));
    EXPECT_TRUE(Eventually([&] { return WriteOne(*other, "UPDATE notes SET amount = 2").ok(); }));
    return absl::OkStatus();
  });
  EXPECT_TRUE(absl::IsUnavailable(frozen)) << frozen;
  EXPECT_EQ(Must(ReadOne(*other, "SELECT sum(amount) FROM notes")), 2);
}

TEST_P(PostgresOnly, ARefusalIsFinalOnlyIfItHasNeverLetUsIn) {
  for (const char* wrong : {"&user=nobody", "&dbname=nothing", "&sslmode=perhaps"}) {
    const absl::Status status = WriteOne(*Must(OpenPostgres(postgres_->url() + wrong)), "SELECT 1");
    EXPECT_TRUE(absl::IsFailedPrecondition(status)) << status;
    EXPECT_THAT(WithHint(status).ToString(), HasSubstr("--database"));
  }
  TestPostgres::Query(postgres_->url(), "CREATE ROLE node SUPERUSER LOGIN");
  const auto node = Must(OpenPostgres(postgres_->url() + "&user=node"));
  Must(WriteOne(*node, "SELECT 1"));
  TestPostgres::Query(postgres_->url(), "ALTER ROLE node NOLOGIN");
  TestPostgres::Query(
      postgres_->url(),
      "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE usename = 'node'");
  EXPECT_TRUE(absl::IsUnavailable(ReadOne(*node, kCount).status()));
}

TEST_P(PostgresOnly, SortsTheServersErrorsByWhatTheCallerMayDo) {
  using Code = absl::StatusCode;
  for (const auto& [state, code] : {std::pair("53100", Code::kResourceExhausted),
                                    {"40P01", Code::kAborted},
                                    {"57014", Code::kUnavailable},
                                    {"58030", Code::kUnavailable},
                                    {"23505", Code::kInternal}}) {
    EXPECT_EQ(
        WriteOne(*database_, absl::StrCat("DO 'BEGIN RAISE SQLSTATE ''", state, "''; END'")).code(),
        code)
        << state;
    Must(Insert(0));
  }
}

TEST(PostgresUrl, NoMessageShowsThePassword) {
  const TempDir empty = Must(TempDir::Create());
  const std::string nowhere = "?host=" + empty.path().native();
  for (const char* wrong :
       {"postgresql://u:hush@hush@/db", "postgresql://u:hush/hush@/db", "postgresql://u:hush%@/db",
        "postgresql://u:hush@[/db", "mysql://u:hush@/db", "password=hush"}) {
    const absl::Status status = OpenPostgres(wrong).status();
    EXPECT_TRUE(absl::IsInvalidArgument(status)) << wrong;
    EXPECT_THAT(status.ToString(), Not(HasSubstr("hush")));
  }
  const absl::Status status =
      WriteOne(*Must(OpenPostgres("postgresql://u:hush%40@/db" + nowhere)), "SELECT 1");
  EXPECT_TRUE(absl::IsUnavailable(status));
  EXPECT_THAT(status.ToString(), testing::AllOf(HasSubstr(empty.path()), Not(HasSubstr("hush"))));
}

}  // namespace
}  // namespace juiz
