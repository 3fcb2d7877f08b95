// Damaged files and full disks are faults of the host, and never decide a contestant's verdict.

#include <fstream>

#include "absl/strings/str_cat.h"
#include "services/base/digest.h"
#include "services/base/units.h"
#include "tests/queue/fixture.h"

namespace juiz {
namespace {

namespace fs = std::filesystem;

constexpr char kBashSum[] = "read -r a b; echo $((a + b))";

// Writes over the start of the file, as a failing disk would: its mode and its time of
// modification stay as they were.
void Overwrite(const fs::path& file, const std::string& bytes) {
  const fs::perms mode = fs::status(file).permissions();
  const fs::file_time_type modified = fs::last_write_time(file);
  fs::permissions(file, fs::perms::owner_all);
  std::fstream(file) << bytes;
  fs::permissions(file, mode);
  fs::last_write_time(file, modified);
}

void ChangeFirstByte(const fs::path& file) { Overwrite(file, "#"); }
void Truncate(const fs::path& file) {
  fs::permissions(file, fs::perms::owner_write, fs::perm_options::add);
  fs::resize_file(file, fs::file_size(file) / 2);
}
void Unlink(const fs::path& file) { ASSERT_TRUE(fs::remove(file)); }

constexpr void (*kDamages[])(const fs::path&) = {ChangeFirstByte, Truncate, Unlink};

v1::CreateSubmissionRequest InBash(const std::string& source) {
  v1::CreateSubmissionRequest request = InC("sum", source);
  request.mutable_source()->set_language("bash");
  request.mutable_source()->mutable_files(0)->set_name("a.sh");
  return request;
}

class Damage : public WithFiles {
 protected:
  fs::path Stored(const std::string& bytes) const {
    return StoredFiles(contest_.DataOf(0) / "store") / Digest(bytes);
  }

  Finished Judge(const TestServer& server, const std::string& problem = "sum",
                 const std::string& source = kBashSum) const {
    return server.Juiz({"test", problem, "--source", Write("a.sh", source), "--json"});
  }

  static std::string Verdict(const Finished& run) {
    return JsonReport(run).summary.value("verdict", run.err);
  }

  Contest contest_{/*on_postgres=*/false};
};

TEST_F(Damage, AStoredTestIsAJudgeErrorUntilThePackageIsImportedAgain) {
  const auto node = contest_.Start();
  contest_.ImportSum(*node);
  for (const std::string bytes : {"20 22\n", "42\n"}) {
    for (const auto damage : kDamages) {
      ASSERT_EQ(Verdict(Judge(*node)), "VERDICT_ACCEPTED");
      damage(Stored(bytes));
      const Finished run = Judge(*node);
      EXPECT_THAT(JsonReport(run).verdicts, ElementsAre("ACCEPTED", "JUDGE_ERROR", "SKIPPED"));
      EXPECT_THAT(run.out, HasSubstr(Digest(bytes).substr(0, 12) + " is damaged"));
      contest_.ImportSum(*node);
    }
  }
  EXPECT_EQ(VerdictOf(node->Judge(InBash(kBashSum))), v1::VERDICT_ACCEPTED);
}

TEST_F(Damage, AChangedAnswerAcceptsNoWrongOutput) {
  const auto node = contest_.Start();
  contest_.ImportSum(*node);
  const auto wrong = InBash("read -r a b; echo $((a == 20 ? 52 : a + b))");
  EXPECT_EQ(VerdictOf(node->Judge(wrong)), v1::VERDICT_WRONG_ANSWER);
  Overwrite(Stored("42\n"), "5");
  EXPECT_EQ(VerdictOf(node->Judge(wrong)), v1::VERDICT_JUDGE_ERROR);
}

TEST_F(Damage, JudgingAPackageByItsPathMendsIt) {
  const auto node = contest_.Start();
  const std::string package = contest_.WriteSum();
  EXPECT_EQ(Verdict(Judge(*node, package)), "VERDICT_ACCEPTED");
  ChangeFirstByte(Stored("42\n"));
  EXPECT_EQ(Verdict(Judge(*node, package)), "VERDICT_ACCEPTED");

  // A new version must not take over the damaged file either.
  ChangeFirstByte(Stored("42\n"));
  Must(WriteFile(package + "/README", "another version"));
  EXPECT_EQ(Verdict(Judge(*node, package)), "VERDICT_ACCEPTED");
}

TEST_F(Damage, ChangedSettingsAndCheckersAreNeverUsed) {
  const std::string settings = "validation: custom\nname: Sum\n";
  const std::string checker = "true && cmp -s - \"$2\" && exit 42\nexit 43\n";
  Write("sum/problem.yaml", settings);
  Write("sum/.timelimit", "4.5\n");
  Write("sum/output_validators/check.sh", checker);
  Write("sum/data/secret/1.in", "20 22\n");
  Write("sum/data/secret/1.ans", "42\n");
  auto node = contest_.Start();
  for (const std::string& bytes : {checker, settings, std::string("4.5\n")}) {
    ASSERT_EQ(node->Juiz({"import", Path("sum")}).status, 0);
    ASSERT_EQ(Verdict(Judge(*node)), "VERDICT_ACCEPTED");
    ChangeFirstByte(Stored(bytes));
    // A server reads the settings only when it loads the problem.
    if (bytes != checker) node = contest_.Start();
    const Finished run = Judge(*node);
    EXPECT_EQ(run.status, 3);
    EXPECT_THAT(run.out + run.err, HasSubstr(Digest(bytes).substr(0, 12) + " is damaged"));
  }
}

TEST_F(Damage, AClusterNodeFetchesItsCopyAgain) {
  const Contest cluster(/*on_postgres=*/true);
  const auto node = cluster.Start();
  cluster.ImportSum(*node);
  EXPECT_EQ(VerdictOf(node->Judge(InBash(kBashSum))), v1::VERDICT_ACCEPTED);
  for (const auto damage : kDamages) {
    damage(StoredFiles(cluster.DataOf(0) / "cluster") / Digest("42\n"));
    EXPECT_EQ(VerdictOf(node->Judge(InBash(kBashSum))), v1::VERDICT_ACCEPTED);
  }
}

// Every file that the server has built and cached.
std::vector<fs::path> BuiltFiles(const fs::path& data) {
  std::vector<fs::path> files;
  for (const auto& item : fs::recursive_directory_iterator(data / "cache")) {
    if (item.is_regular_file() && item.path().parent_path().filename() == "files")
      files.push_back(item.path());
  }
  return files;
}

TEST_F(Damage, ACachedProgramIsBuiltAgain) {
  const auto node = contest_.Start();
  contest_.ImportSum(*node);
  node->Judge(InC("sum", SumProgram()));
  for (const auto damage : kDamages) {
    EXPECT_TRUE(node->Judge(InC("sum", SumProgram())).judgement().compile().cached());
    std::ranges::for_each(BuiltFiles(contest_.DataOf(0)), damage);
    const v1::Submission judged = node->Judge(InC("sum", SumProgram()));
    EXPECT_EQ(VerdictOf(judged), v1::VERDICT_ACCEPTED);
    EXPECT_FALSE(judged.judgement().compile().cached());
    EXPECT_EQ(judged.judgement().attempt(), 1);
  }
}

// A server whose data folder, or else its TMPDIR, is on a disk with 20 MiB free.
class FullDisk : public WithFiles {
 protected:
  void Start(const std::string& disk, std::vector<std::string> flags = {}) {
    Must(MakeFolders(disk));
    Must(MakeFolders(Path("tmp")));
    flags.insert(flags.end(), {"--slots", "1"});
    std::vector<std::string> launcher = OnSmallDisk(disk, 128);
    launcher.insert(launcher.begin(), {"env", "TMPDIR=" + Path("tmp")});
    node_ = contest_.Start(flags, 0, launcher);
    Write("sum/1.in", "1 2\n");
    Write("sum/1.out", "3\n");
    ASSERT_EQ(node_->Juiz({"import", Path("sum")}).status, 0);
    filler_ = absl::StrCat("/proc/", node_->pid(), "/root", disk, "/filler");
    Must(WriteFile(filler_, ""));
    Must(WriteFile(filler_, std::string(fs::space(filler_).available - 20 * kMiB, 'x')));
  }

  void ExpectToWaitForRoom(const std::string& source) {
    const std::string id = Must(node_->Create(InC("sum", source))).id();
    // A second judge error would be final.
    ASSERT_TRUE(Eventually([&] {
      const std::vector<std::string> parts = absl::StrSplit(node_->Log(), "No space left");
      return parts.size() > 2 || VerdictOf(Must(node_->Get(id))) != v1::VERDICT_UNSPECIFIED;
    }));
    EXPECT_EQ(VerdictOf(node_->Judge(InC("sum", SumProgram()))), v1::VERDICT_ACCEPTED);
    EXPECT_EQ(VerdictOf(Must(node_->Get(id))), v1::VERDICT_UNSPECIFIED);
    fs::remove(filler_);
    EXPECT_EQ(VerdictOf(Must(node_->Await(id))), v1::VERDICT_ACCEPTED);
  }

  Contest contest_{/*on_postgres=*/false};
  std::unique_ptr<Contest::Node> node_;
  std::string filler_;
};

TEST_F(FullDisk, ALargeOutputWaits) {
  Start(contest_.DataOf(0));
  ExpectToWaitForRoom(SumProgram(R"(printf("%d%*s\n", a + b, 24000000, "");)"));
}

TEST_F(FullDisk, ALargeProgramWaits) {
  Start(contest_.DataOf(0));
  ExpectToWaitForRoom("char large[24000000] = {1};\n" + SumProgram());
}

TEST_F(FullDisk, ARunThatWritesAFileUnderLandlockWaits) {
  Start(Path("tmp"), {"--sandbox", "landlock"});
  ExpectToWaitForRoom(SumProgram(
      R"(if (fprintf(fopen("file", "w"), "%*s", 24000000, "") > 0) printf("%d\n", a + b);)"));
}

TEST_F(FullDisk, ACompilerUnderLandlockWaits) {
  Start(Path("tmp"), {"--sandbox", "landlock"});
  ExpectToWaitForRoom("char large[24000000] = {1};\n" + SumProgram());
}

}  // namespace
}  // namespace juiz
