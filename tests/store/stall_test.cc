// A store that takes no writes: calls fail with the cause, health follows, and nothing is lost.

#include <gmock/gmock.h>
#include <sys/file.h>
#include <sys/wait.h>

#include <csignal>
#include <future>

#include "absl/time/clock.h"
#include "services/base/status.h"
#include "services/blob/blob_store.h"
#include "services/store/pins.h"
#include "tests/store/background.h"
#include "tests/support/contest.h"
#include "tests/support/http.h"

namespace juiz {
namespace {

using testing::HasSubstr;

class Stall : public testing::Test {
 protected:
  void Begin(bool on_postgres) {
    contest_.emplace(on_postgres);
    node_ = Start();
  }

  std::unique_ptr<Contest::Node> Start(const std::vector<std::string>& launcher = {}) const {
    return contest_->Start({"--slots", "0", "--metrics", "127.0.0.1:0"}, 0, launcher);
  }

  bool HealthComesToSay(const std::string& text) const {
    return Eventually([&] {
      return HttpClient(AddressOf(*node_, "metrics")).Call("/health") == text + "\n" &&
             node_->IsHealthy() == (text == "serving");
    });
  }

  // If each call waited in its turn, the last would pass its deadline.
  void ExpectCallsToFail(const std::string& id, const std::string& cause) const {
    const Platform platform(node_->address(), "", absl::Seconds(40));
    std::vector<std::future<absl::Status>> calls(60);
    for (size_t i = 0; i < calls.size(); ++i) {
      calls[i] = std::async(std::launch::async, [&, i] {
        return (i % 2 == 0 ? platform.Create(InCOn("", "")) : platform.Cancel(id)).status();
      });
    }
    for (auto& call : calls) {
      const absl::Status status = call.get();
      EXPECT_TRUE(absl::IsUnavailable(status)) << status;
      EXPECT_THAT(status.ToString(), HasSubstr(cause));
    }
  }

  void ExpectRecovery(const std::string& id) const {
    EXPECT_TRUE(HealthComesToSay("serving"));
    EXPECT_TRUE(Eventually([&] { return node_->Create(InCOn("", "")).ok(); }));
    const auto judge = contest_->Start({"--slots", "1"}, 1);
    EXPECT_EQ(VerdictOf(Must(node_->Await(id))), v1::VERDICT_UNCHECKED);
  }

  std::string Submit() const { return Must(node_->Create(InCOn("1 2", SumProgram()))).id(); }

  static void ExpectToStop(TestServer& server) {
    server.process().Signal(SIGTERM);
    EXPECT_EQ(server.process().Wait(absl::Seconds(40)), 0);
  }

  const OuterCap cap_{getpid()};
  std::optional<Contest> contest_;
  std::unique_ptr<Contest::Node> node_;
};

// Stops the server at a moment when it holds SQLite's write lock.
bool FreezeInAWrite(const Contest::Node& server) {
  const auto holds_lock = [&] {
    return absl::StrContains(Must(ReadFile("/proc/locks")),
                             absl::StrCat("FLOCK  ADVISORY  WRITE ", server.pid(), " "));
  };
  return Eventually([&] {
    const auto call = std::async(std::launch::async, [&] {
      Platform(server.address(), "", absl::Milliseconds(200))
          .Create(InCOn(std::string(500'000, '1'), ""))
          .IgnoreError();
    });
    while (!holds_lock()) {
      if (call.wait_for(std::chrono::seconds(0)) == std::future_status::ready) return false;
    }
    kill(server.pid(), SIGSTOP);
    waitpid(server.pid(), nullptr, WUNTRACED);
    if (holds_lock()) return true;
    kill(server.pid(), SIGCONT);
    return false;
  });
}

TEST_F(Stall, AFrozenServerHoldsSqlitesLock) {
  Begin(/*on_postgres=*/false);
  const std::string id = Submit();
  const auto stopping = Start();
  const auto frozen = Start();
  ASSERT_TRUE(FreezeInAWrite(*frozen));
  ExpectCallsToFail(id, "juiz.db locked");
  EXPECT_TRUE(HealthComesToSay("another process keeps the store locked"));
  Must(node_->Get(id));
  ExpectToStop(*stopping);
  frozen->process().Signal(SIGCONT);
  ExpectRecovery(id);
}

TEST_F(Stall, AnIdleNodeNoticesATransactionInSqlitesShell) {
  Begin(/*on_postgres=*/false);
  const std::string id = Submit();
  {
    const Background shell({"sqlite3", contest_->DataOf(0) / "store/juiz.db"},
                           ".timeout 60000\nBEGIN IMMEDIATE;\n");
    EXPECT_TRUE(HealthComesToSay("another process keeps the store locked"));
    ExpectCallsToFail(id, "juiz.db locked");
  }
  ExpectRecovery(id);
}

TEST_F(Stall, ASessionLocksATableOfPostgres) {
  Begin(/*on_postgres=*/true);
  const std::string id = Submit();
  {
    const Background shell({TestPostgres::Programs() / "psql", "-X", contest_->postgres()->url()},
                           "BEGIN; LOCK TABLE queue IN EXCLUSIVE MODE;\n");
    ASSERT_TRUE(shell.Prints("LOCK TABLE"));
    ExpectCallsToFail(id, "the database is unavailable");
    EXPECT_TRUE(HealthComesToSay("another process keeps the store locked"));
    Must(node_->Get(id));
  }
  ExpectRecovery(id);
}

TEST_F(Stall, ALockOnOneSubmissionCostsNoLease) {
  Begin(/*on_postgres=*/true);
  const std::string id = Submit();
  const auto judge = [&] {
    const Background shell({TestPostgres::Programs() / "psql", "-X", contest_->postgres()->url()},
                           "BEGIN; SELECT 'held' FROM submissions FOR UPDATE;\n");
    EXPECT_TRUE(shell.Prints("held"));
    auto started = contest_->Start({"--slots", "1", "--lease-time", "12"}, 1);
    absl::SleepFor(absl::Seconds(17));
    return started;
  }();
  EXPECT_EQ(VerdictOf(Must(node_->Await(id))), v1::VERDICT_UNCHECKED);
  EXPECT_THAT(judge->Log() + node_->Log(), testing::Not(HasSubstr("lease_ran_out")));
  EXPECT_THAT(judge->Log(), HasSubstr("judging waits for the store"));
}

TEST_F(Stall, PostgresIsFrozen) {
  Begin(/*on_postgres=*/true);
  const std::string id = Submit();
  const auto stopping = Start();
  contest_->postgres()->Freeze();
  ExpectCallsToFail(id, "the database is unavailable");
  EXPECT_TRUE(HealthComesToSay("the store does not answer"));
  ExpectToStop(*stopping);
  contest_->postgres()->Thaw();
  ExpectRecovery(id);
}

TEST_F(Stall, AnIdleNodeNoticesThatPostgresIsReadOnly) {
  Begin(/*on_postgres=*/true);
  const std::string id = Submit();
  contest_->Query("ALTER SYSTEM SET default_transaction_read_only = on");
  contest_->Query("SELECT pg_reload_conf()");
  EXPECT_TRUE(Eventually([&] { return !node_->IsHealthy(); }));
  EXPECT_THAT(node_->Create(InCOn("", "")).status().ToString(), HasSubstr("read-only"));
  contest_->Query("ALTER SYSTEM RESET default_transaction_read_only");
  contest_->Query("SELECT pg_reload_conf()");
  ExpectRecovery(id);
}

TEST_F(Stall, AnIdleNodeNoticesAFullDisk) {
  contest_.emplace(/*on_postgres=*/false);
  const std::string data = contest_->DataOf(0);
  Must(MakeFolders(data));
  node_ = Start({"unshare", "--user", "--map-root-user", "--mount", "sh", "-c",
                 R"(mount -t tmpfs -o size=16m small "$0" && exec "$@")", data});
  const std::string filler = absl::StrCat("/proc/", node_->pid(), "/root", data, "/filler");
  ASSERT_FALSE(WriteFile(filler, std::string(16 * kMiB, 'x')).ok());
  EXPECT_TRUE(HealthComesToSay("the disk is full"));
  std::filesystem::remove(filler);
  EXPECT_TRUE(HealthComesToSay("serving"));
}

TEST_F(Stall, AStuckLockOnProblemsFilesIsGivenUp) {
  const TempDir folder = Must(TempDir::Create());
  const Pins pins(folder.path() / "pins");
  Fd claim = Must(pins.Claim(7));
  Fd lock = Must(Open(folder.path(), O_RDONLY));
  ASSERT_EQ(flock(lock.get(), LOCK_EX), 0);
  auto blobs = std::async(std::launch::async, [&] { return BlobStore::Open(folder.path()); });
  for (int i = 0; i < 100; ++i) EXPECT_TRUE(absl::IsUnavailable(pins.Pin(7).status()));
  EXPECT_TRUE(absl::IsUnavailable(blobs.get().status()));
  EXPECT_TRUE(Must(pins.Pin(8)).valid());
  claim.Close();
  lock.Close();
  EXPECT_TRUE(Must(pins.Pin(7)).valid());
  Must(BlobStore::Open(folder.path()));
}

}  // namespace
}  // namespace juiz
