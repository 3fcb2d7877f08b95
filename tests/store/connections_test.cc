// Nodes that have few connections to PostgreSQL, or that reach it through PgBouncer.

#include <gmock/gmock.h>

#include <csignal>
#include <future>

#include "services/store/postgres.h"
#include "tests/store/background.h"
#include "tests/store/pgbouncer.h"
#include "tests/support/contest.h"

namespace juiz {
namespace {

using testing::HasSubstr;

class Connections : public testing::Test {
 protected:
  void Begin(const std::string& setting = "max_connections=100") {
    contest_.emplace(true, std::vector<std::string>{"fsync=off", setting});
  }

  // Gives the URL for a role that is no superuser, since no limit binds one.
  std::string MakeRole(const std::string& attributes) {
    contest_->Query("CREATE ROLE node LOGIN " + attributes);
    contest_->Query("ALTER DATABASE postgres OWNER TO node; GRANT ALL ON SCHEMA public TO node");
    return contest_->postgres()->url() + "&user=node";
  }

  std::vector<std::string> Juizd(const std::string& url) const {
    return {InstallRoot() / "bin/juizd", "--listen=127.0.0.1:0", "--slots=0", "--data",
            contest_->DataOf(0),         "--database",           url};
  }

  // Only the first of three nodes judges, and all of them are called at once.
  void ExpectEveryCallToSucceed(const std::string& url) {
    std::vector<std::unique_ptr<Contest::Node>> nodes(3);
    for (int i = 0; i < 3; ++i) {
      nodes[i] = contest_->Start({"--database", url, "--slots", i == 0 ? "1" : "0"}, i);
    }
    const OuterCap cap(getpid());
    contest_->ImportSum(*nodes[1]);
    std::vector<std::future<void>> callers(18);
    for (size_t i = 0; i < callers.size(); ++i) {
      callers[i] = std::async(std::launch::async, [&, i] {
        for (int round = 0; round < 3; ++round) {
          const std::string id = Must(nodes[i % 3]->Create(InC("sum", SumProgram()))).id();
          Must(nodes[(i + 1) % 3]->Get(id));
          EXPECT_EQ(VerdictOf(Must(nodes[(i + 2) % 3]->Await(id))), v1::VERDICT_ACCEPTED);
        }
      });
    }
    for (auto& caller : callers) caller.get();
    for (const auto& node : nodes) EXPECT_TRUE(node->IsHealthy()) << node->Log();
    nodes.clear();
    std::string count;
    // The server may not yet have seen that the nodes' connections are closed.
    Eventually([&] {
      count = RunProgram({TestPostgres::Programs() / "psql", "-XAtc",
                          "SELECT count(*) FROM judgements WHERE verdict > 0", url})
                  .out;
      return !count.empty();
    });
    EXPECT_EQ(count, "54\n");
  }

  std::optional<Contest> contest_;
};

TEST_F(Connections, ThreeNodesShareOne) {
  Begin();
  ExpectEveryCallToSucceed(MakeRole("CONNECTION LIMIT 1"));
}

TEST_F(Connections, ThreeNodesShareWhatTheServerHas) {
  // Three of these are kept for superusers.
  Begin("max_connections=5");
  ExpectEveryCallToSucceed(MakeRole(""));
}

TEST_F(Connections, ANodeThatHasThemAllMakesRoomForAnother) {
  Begin();
  const std::string url = MakeRole("");
  const auto first = contest_->Start({"--database", url, "--slots", "0"});
  contest_->Query("ALTER DATABASE postgres CONNECTION LIMIT 1");
  const auto second = contest_->Start({"--database", url, "--slots", "0"}, 1);
  Must(first->Get(Must(second->Create(InCOn("", SumProgram()))).id()));
}

TEST_F(Connections, WithNoneFreeANodeWaitsToStart) {
  Begin();
  const std::string url = MakeRole("CONNECTION LIMIT 0");
  Background stopped(Juizd(url));
  ASSERT_TRUE(stopped.Prints("too many connections")) << stopped.Output();
  stopped.process().Signal(SIGTERM);
  EXPECT_TRUE(stopped.process().Wait(absl::Seconds(30)));

  Background node(Juizd(url));
  ASSERT_TRUE(node.Prints("waiting for the store")) << node.Output();
  contest_->Query("ALTER ROLE node CONNECTION LIMIT 1");
  EXPECT_TRUE(node.Prints("listening on")) << node.Output();
}

TEST_F(Connections, AWrongPasswordIsFinalEvenWithNoneFree) {
  const TempDir folder = Must(TempDir::Create());
  std::filesystem::permissions(folder.path(), std::filesystem::perms{0755});
  const std::string rules = folder.path() / "hba";
  Must(WriteFile(rules, "local all node scram-sha-256\nlocal all juiz trust\n"));
  std::filesystem::permissions(rules, std::filesystem::perms{0644});
  Begin("hba_file=" + rules);
  const Finished node =
      RunProgram(Juizd(MakeRole("PASSWORD 'right' CONNECTION LIMIT 0") + "&password=wrong"));
  EXPECT_EQ(node.status, 3);
  EXPECT_THAT(node.err, HasSubstr("password authentication failed"));
}

TEST_F(Connections, PgBouncerInTransactionMode) {
  Begin();
  const TestPgBouncer pooler(*contest_->postgres(),
                             "pool_mode = transaction\ndefault_pool_size = 2");
  ExpectEveryCallToSucceed(pooler.url());
}

TEST_F(Connections, PgBouncerInSessionModeWithFewerConnectionsThanNodes) {
  Begin();
  const TestPgBouncer pooler(*contest_->postgres(), "pool_mode = session\ndefault_pool_size = 1");
  ExpectEveryCallToSucceed(pooler.url());
}

TEST_F(Connections, BehindPgBouncerCommitsAreSynchronousAndTheSessionIsLeftClean) {
  Begin("synchronous_commit=off");
  const TestPgBouncer pooler(*contest_->postgres(),
                             "pool_mode = transaction\ndefault_pool_size = 1");
  const auto database = Must(OpenPostgres(pooler.url()));
  EXPECT_EQ(Must(database->WriteValue([](Sql& sql) {
              return sql.Integer("SELECT current_setting('synchronous_commit') = 'on'");
            })),
            1);
  EXPECT_EQ(
      TestPostgres::Query(pooler.url(),
                          "SELECT current_setting('synchronous_commit'), "
                          "current_setting('lock_timeout'), count(*) FROM pg_prepared_statements"),
      "off|0|0");
}

TEST_F(Connections, PgBouncerInStatementModeOrAWrongPasswordIsRefusedAtTheStart) {
  Begin();
  const TestPgBouncer pooler(*contest_->postgres(), "pool_mode = statement");
  for (const auto& [password, reason] :
       {std::pair("right", "session or transaction mode"), {"wrong", "authentication failed"}}) {
    const Finished node = RunProgram(Juizd(pooler.url(password)));
    EXPECT_EQ(node.status, 3);
    EXPECT_THAT(node.err, HasSubstr(reason));
  }
}

}  // namespace
}  // namespace juiz
