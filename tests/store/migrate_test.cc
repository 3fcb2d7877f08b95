// `juizd migrate`, from the store that release 1.0.0 wrote.

#include <gmock/gmock.h>

#include <csignal>
#include <fstream>
#include <sstream>

#include "tests/store/background.h"
#include "tests/store/pgbouncer.h"
#include "tests/support/contest.h"

namespace juiz {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Migrate : public testing::Test {
 protected:
  void SetUp() override {
    const fs::path release = SourceRoot() / "tests/compat/format-1";
    Must(MakeFolders(source_.DataOf(0)));
    ASSERT_EQ(RunProgram({"tar", "--no-same-owner", "-xzf", release / "Sqlite.tar.gz", "-C",
                          source_.DataOf(0)})
                  .status,
              0);
    std::istringstream(Must(ReadFile(release / "Sqlite.tokens"))) >> jury_ >> site_ >> revoked_;
  }

  std::vector<std::string> Command() const {
    return {InstallRoot() / "bin/juizd", "migrate",    "--data",
            source_.DataOf(0),           "--database", url_};
  }

  void ExpectOutcome(int status, const std::string& text) const {
    const Finished finished = RunProgram(Command());
    EXPECT_EQ(finished.status, status) << finished.err;
    EXPECT_THAT(finished.out + finished.err, HasSubstr(text));
  }

  // All that a server shows of the submissions.
  std::string Show(const Contest& contest) const {
    const auto node = contest.Start({"--slots", "0"});
    const Platform jury(node->address(), jury_);
    const v1::ListSubmissionsResponse list = Must(jury.List());
    std::string all;
    for (const v1::Submission& listed : list.submissions()) {
      all += Must(jury.Get(listed.id())).SerializeAsString();
      all += Must(jury.GetRequest(listed.id())).SerializeAsString();
    }
    return all;
  }

  // Runs `body` for each row that is inserted into a table of the target.
  void AddTrigger(const std::string& table, const std::string& body) const {
    ASSERT_EQ(target_.Token({"list"}).status, 0);
    target_.Query(
        absl::StrCat("CREATE FUNCTION meddle() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN ", body,
                     "; RETURN NEW; END'; CREATE TRIGGER meddle BEFORE INSERT ON ", table,
                     " FOR EACH ROW EXECUTE FUNCTION meddle()"));
  }

  const OuterCap cap_{getpid()};
  Contest source_{/*on_postgres=*/false};
  Contest target_{/*on_postgres=*/true};
  std::string url_ = target_.postgres()->url();
  std::string jury_;
  std::string site_;
  std::string revoked_;
};

TEST_F(Migrate, CopiesEverythingAndTheClusterCarriesOn) {
  source_.Query("UPDATE sqlite_sequence SET seq = 500; CREATE TABLE of_a_backup_tool (a TEXT)");
  ExpectOutcome(0, "submissions: 13 (pending: 2), tokens: 3\nThe copy is complete");
  const std::string dump = source_.Query(".dump");
  ExpectOutcome(0, "already holds this copy");
  EXPECT_EQ(source_.Query(".dump"), dump);
  EXPECT_TRUE(Show(target_) == Show(source_));
  EXPECT_EQ(target_.Query("SELECT count(*) FROM deliveries WHERE state = 1"), "1");

  const auto node = target_.Start({"--slots", "1"});
  const Platform jury(node->address(), jury_);
  EXPECT_TRUE(absl::IsUnauthenticated(Platform(node->address(), revoked_).List().status()));
  const v1::ListSubmissionsResponse list = Must(jury.List());
  EXPECT_EQ(Must(jury.Await(list.submissions(0).id())).judgement().summary().score(), 40);
  const v1::Submission first = Must(jury.Get(list.submissions().rbegin()->id()));
  const Platform site(node->address(), site_);
  v1::CreateSubmissionRequest again = Must(jury.GetRequest(first.id()));
  again.set_idempotency_key("first");
  EXPECT_EQ(Must(site.Create(again)).id(), first.id());

  const std::string replaced = "@" + first.earlier(0).problem_version();
  EXPECT_EQ(jury.Judge(InC(replaced, SumProgram())).judgement().summary().score(), 40);
  EXPECT_EQ(target_.Query("SELECT max(number) > 500 FROM submissions"), "t");
  EXPECT_EQ(target_.Query("SELECT nextval('versions_number_seq')"), "501");
  ExpectOutcome(3, "already holds other data");
}

TEST_F(Migrate, AfterAKillNoServerUsesTheDatabaseUntilItIsRunAgain) {
  AddTrigger("tokens", "PERFORM pg_sleep(1)");
  Background killed(Command());
  ASSERT_TRUE(killed.Prints("checked submissions")) << killed.Output();
  killed.process().Signal(SIGKILL);
  killed.process().Wait();
  EXPECT_THAT([&] { target_.Start(); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("unfinished copy")));
  EXPECT_THAT(target_.Token({"add", "x", "--role", "admin"}).err, HasSubstr("unfinished copy"));

  target_.Query("DROP TRIGGER meddle ON tokens");
  source_.NewToken("later", "admin");
  ExpectOutcome(0, "tokens: 4\nThe copy is complete");
  EXPECT_TRUE(Show(target_) == Show(source_));
}

TEST_F(Migrate, NoticesOneWrongByteInTheCopy) {
  AddTrigger("chunks",
             "IF length(NEW.bytes) > 0 THEN NEW.bytes = set_byte(NEW.bytes, 0, 0); END IF");
  ExpectOutcome(3, "chunks differs");
  EXPECT_THAT(target_.Token({"list"}).err, HasSubstr("unfinished copy"));
}

TEST_F(Migrate, NamesADamagedFileUnlessNoProblemUsesIt) {
  for (const fs::path& file : fs::directory_iterator(source_.DataOf(0) / "store/files")) {
    fs::permissions(file, fs::perms::owner_write, fs::perm_options::add);
    std::ofstream(file, std::ios::in) << '\1';
  }
  ExpectOutcome(3, "of the package");
  source_.Query("DELETE FROM problems");
  ExpectOutcome(0, "The copy is complete");
}

TEST_F(Migrate, RefusesASourceThatIsInUse) {
  {
    // Like a server of release 1.0.0, it takes no lock but SQLite's own.
    const Background shell({"sqlite3", source_.DataOf(0) / "store/juiz.db"},
                           "SELECT 'open' FROM tokens;\n");
    ASSERT_TRUE(shell.Prints("open"));
    ExpectOutcome(3, "stop it first");
    EXPECT_EQ(source_.Query("PRAGMA user_version"), "1");
    EXPECT_THAT(target_.Token({"list"}).err, HasSubstr("unfinished copy"));
  }
  const auto server = source_.Start({"--slots", "0"});
  ExpectOutcome(3, "stop it first");
  Must(Platform(server->address(), jury_).Create(InCOn("", "")));
}

TEST_F(Migrate, RefusesATargetThatIsInUseOrHoldsOtherData) {
  const auto node = target_.Start({"--slots", "1"});
  ExpectOutcome(3, "a server is using the database");
  target_.NewToken("other", "admin");
  ExpectOutcome(3, "already holds other data");
  EXPECT_THAT(target_.Token({"list"}).out, HasSubstr("other"));
  EXPECT_EQ(target_.Query("SELECT count(*) FROM submissions"), "0");
}

TEST_F(Migrate, RefusesADatabaseOfAnotherProgram) {
  target_.Query("CREATE TABLE invoices (amount INTEGER)");
  ExpectOutcome(3, "already holds other data");
  EXPECT_EQ(target_.Query("SELECT to_regclass('juiz_format') ISNULL"), "t");
  EXPECT_EQ(source_.Query("PRAGMA user_version"), "1");
}

TEST_F(Migrate, RefusesAMissingSourceAndCreatesNothing) {
  fs::remove_all(source_.DataOf(0));
  ExpectOutcome(2, "there is no store to copy");
  EXPECT_FALSE(fs::exists(source_.DataOf(0)));
  EXPECT_EQ(target_.Query("SELECT to_regclass('juiz_format') ISNULL"), "t");
}

TEST_F(Migrate, CopiesFilesOfManyChunksThroughPgBouncer) {
  const fs::path package = source_.WriteSum();
  // One ends exactly where a chunk does.
  Must(WriteFile(package / "data/sample/1.in", "1 2" + std::string(2 * kMiB - 4, ' ') + "\n"));
  Must(WriteFile(package / "data/secret/hidden-one.in", std::string(5 * kMiB, ' ') + "20 22\n"));
  fs::remove_all(source_.DataOf(0));
  ASSERT_EQ(source_.Start()->Juiz({"import", package}).status, 0);

  const TestPgBouncer pooler(*target_.postgres(), "pool_mode = transaction");
  url_ = pooler.url();
  ExpectOutcome(0, "The copy is complete");
  EXPECT_EQ(VerdictOf(target_.Start()->Judge(InC("sum", SumProgram()))), v1::VERDICT_ACCEPTED);
}

}  // namespace
}  // namespace juiz
