// `juiz verify`, and its page in a real browser.

#include <unistd.h>

#include "tests/e2e/fixture.h"

namespace juiz {
namespace {

class Verify : public WithFiles {
 protected:
  // Doubles a number below 10.
  void WriteProblem(const std::string& folder) const {
    const auto write = [&](const std::string& name, const std::string& text) {
      Write(folder + "/" + name, text);
    };
    write("problem.yaml",
          "problem_format_version: 2025-09\nname: <script>document.title='run'</script>\n"
          "limits: {time_limit: 2}\n");
    write("data/sample/1.in", "2\n");
    write("data/sample/1.ans", "4\n");
    write("data/secret/1.in", "3\n");
    write("data/secret/1.ans", "6\n");
    write("input_validators/small.py", "exit(42 if int(input()) < 10 else 43)\n");
    write("submissions/accepted/double.py", "print(2 * int(input()))\n");
    write("submissions/accepted/other.swift", "print(2 * Int(readLine()!)!)\n");
    write("submissions/wrong_answer/square.py", "print(int(input()) ** 2)\n");
  }
};

TEST_F(Verify, PassesOnTheBuiltInProblems) {
  const TestServer server({"--data", SharedDataFolder()});
  for (const char* id :
       {"zip", "gomoku", "visita", "bits", "bits-at-most", "pulosapo", "sobe-desce"}) {
    const Finished run = server.Juiz({"verify", id, "--json"});
    const nlohmann::json summary = JsonReport(run).summary;
    EXPECT_EQ(run.status, 0) << id << run.err;
    EXPECT_GE(summary["matched"], 4) << id;
    EXPECT_EQ(summary["skipped"], 0) << id;
  }
}

TEST_F(Verify, CountsAMissingLanguageAsSkippedInPlainSight) {
  WriteProblem("p");
  const Finished run = RunJuiz({"verify", Path("p")});
  EXPECT_EQ(run.status, 0) << run.out << run.err;
  EXPECT_THAT(run.out, HasSubstr("inputs: 2 of 2 valid\nanswers: 2 of 2 valid\n"));
  EXPECT_THAT(run.out, testing::ContainsRegex("square.py +wrong_answer +wrong answer +AC +WA "));
  EXPECT_THAT(run.out, HasSubstr("2 as expected, 0 mismatches, 1 skipped; suggested time limit"));
}

TEST_F(Verify, TakesAnArchiveOfFoldersAndArchives) {
  for (const char* name : {"contest/a", "contest/day 2/b", "c"}) WriteProblem(name);
  Write("c/submissions/accepted/wrong.sh", "echo 0");
  Write("contest/bare/1.in", "1");
  Write("contest/bare/1.out", "2");
  const char* const pack = "cd \"$0\" && tar czf contest/c.tar.gz c && zip -qr all.zip contest";
  ASSERT_EQ(RunProgram({"sh", "-c", pack, Path("")}).status, 0);
  for (const char* contest : {"all.zip", "contest"}) {
    const Finished run = RunJuiz({"verify", Path(contest)});
    EXPECT_EQ(run.status, 1) << run.err;
    for (const char* shown :
         {"day 2/b: ICPC", "c.tar.gz: ICPC", "bare: bare tests", "3 of 4 problems verified"}) {
      EXPECT_THAT(run.out, HasSubstr(shown));
    }
  }
}

TEST_F(Verify, FollowsALinkToAPackageAndLeavesBareTestsWhole) {
  WriteProblem("elsewhere");
  WriteProblem("contest/a");
  std::filesystem::create_directory_symlink(Path("elsewhere"), Path("contest/b"));
  EXPECT_THAT(RunJuiz({"verify", Path("contest")}).out, HasSubstr("2 of 2 problems verified"));
  Write("tests/old.zip", "");
  EXPECT_THAT(RunJuiz({"verify", WriteTests({{"1", "2"}})}).out, HasSubstr("bare tests, 1 test"));
}

TEST_F(Verify, SaysHowToNameAFolder) {
  WriteProblem("here");
  const Finished run = RunProgram({"env", "--chdir", Path(""), InstallRoot() / "bin/juiz", "--data",
                                   SharedDataFolder(), "verify", "here"});
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("write ./here"));
}

TEST_F(Verify, PassesOverAValidatorWhoseLanguageIsMissing) {
  WriteProblem("p");
  Write("p/input_validators/v.swift", "");
  const Finished run = RunJuiz({"verify", Path("p")});
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out,
              HasSubstr("inputs: 2 of 2 valid; input_validators/v.swift is in a language"));
  std::filesystem::remove(Path("p/input_validators/small.py"));
  EXPECT_THAT(RunJuiz({"verify", Path("p")}).out, HasSubstr("inputs: not checked, since input_v"));
}

TEST_F(Verify, FailsWhereNothingCanRun) {
  WriteProblem("p");
  std::vector<std::string> command = WithoutConfinement();
  command.insert(command.end(),
                 {InstallRoot() / "bin/juiz", "--data", Path("data"), "verify", Path("p")});
  EXPECT_EQ(RunProgram(command).status, 3);
}

TEST_F(Verify, ExitsWithThreeOnAJudgeError) {
  WriteProblem("p");
  Write("p/output_validator/check.sh", "exit 0");
  const Finished run = RunJuiz({"verify", Path("p")});
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.out, HasSubstr("judge error on sample/1: the checker exited with status 0"));
}

TEST_F(Verify, ShowsHowSlowASolutionIsAndJudgesItByTheLimit) {
  const std::string busy = "until read -ra f </proc/$$/stat; ((f[13] + f[14] > 12)); do :; done; ";
  Write("p/problem.yaml", "limits: {time_limit: 0.1, time_safety_margin: 4}\n");
  Write("p/data/secret/1.in", "");
  Write("p/data/secret/1.ans", "1\n");
  Write("p/submissions/accepted/slow.sh", busy + "echo 1");
  Write("p/submissions/time_limit_exceeded/endless.sh", "while :; do :; done");
  Write("p/submissions/time_limit_exceeded/near.sh", busy + "echo 1");
  Write("p/submissions/wrong_answer/late.sh", busy + "echo 2");
  const Finished run = RunJuiz({"verify", Path("p")});
  for (const char* row : {"slow.sh [^\n]* TLE [^\n]* mismatch", "endless.sh [^\n]* ms +<0.2.x",
                          "near.sh [^\n]* TLE [^\n]* ms +0...x", "late.sh: as expected only with 5",
                          "3 as expected, 1 mismatch"}) {
    EXPECT_THAT(run.out, testing::ContainsRegex(row));
  }
}

TEST_F(Verify, HoldsSubmissionsToTheirRules) {
  Write("p/problem.yaml",
        "problem_format_version: 2025-09\ntype: scoring\nlimits: {time_limit: 2}");
  for (const auto& [group, points] : {std::pair("easy", "30"), std::pair("hard", "70")}) {
    const std::string folder = std::string("p/data/secret/") + group;
    Write(folder + "/test_group.yaml", std::string("max_score: ") + points);
    Write(folder + "/1.in", group);
    Write(folder + "/1.ans", group);
  }
  Write("p/output_validator/check.sh",
        "read -r a; [[ $a == $(<$2) ]] && exit 42; echo \"saw $a\" >$3judgemessage.txt; exit 43");
  for (const char* name : {"good", "score", "message", "group", "needed"}) {
    Write(std::string("p/submissions/part/") + name + ".sh", "echo easy");
  }
  Write("p/submissions/submissions.yaml", R"(
part/good.sh:
  {score: [20, 30], message: saw easy, secret: {score: 30}, "secret/e*": {permitted: [AC]}}
part/score.sh: {secret/hard: {score: 70}}
part/message.sh: {secret/easy: {message: saw}}
part/group.sh: {"secret/{easy,hard}/1": {permitted: [AC]}}
part/needed.sh: {secret/easy: {required: [WA]}})");
  const Finished run = RunJuiz({"verify", Path("p")});
  for (const char* fault :
       {"it earned 0, not 70, under the rule for part/score.sh on secret/hard",
        "message.sh: no message to the jury has \"saw\"", "group.sh: it got wrong answer",
        "needed.sh: no test got wrong answer", "1 as expected, 4 mismatches"}) {
    EXPECT_THAT(run.out, HasSubstr(fault)) << run.err;
  }
}

TEST_F(Verify, APartialScoreOfTheLegacyFormatHasItsFailuresVerdict) {
  Write("p/problem.yaml", "type: scoring\nlimits: {time_limit: 2}");
  Write("p/data/testdata.yaml", "on_reject: continue\ngrader_flags: accept_if_any_accepted");
  for (const std::string number : {"1", "2"}) {
    Write("p/data/secret/" + number + ".in", number);
    Write("p/data/secret/" + number + ".ans", number);
  }
  const std::string source = Write("p/submissions/partially_accepted/one.sh", "echo 1");
  const Finished judged = RunJuiz({"test", Path("p"), "--source", source, "--json"});
  EXPECT_EQ(judged.status, 1);
  EXPECT_EQ(JsonReport(judged).summary["verdict"], "VERDICT_WRONG_ANSWER");
  EXPECT_EQ(JsonReport(judged).summary["score"], 1);
  EXPECT_EQ(RunJuiz({"verify", Path("p")}).status, 0);
}

TEST_F(Verify, FindsEachFaultOfAContestAndKeepsItsTextAsText) {
  for (const char* name : {"contest/a", "contest/day 2/b", "contest/c", "contest/d"})
    WriteProblem(name);
  // Only with this file may a name hold markup.
  Write("contest/day 2/b/juiz.yaml", "");
  Write("contest/day 2/b/submissions/accepted/<b>.py", "raise SystemExit('<img src=x>')\n");
  Write("contest/c/data/secret/2.in", "50\n");
  Write("contest/c/data/secret/2.ans", "100\n");
  Write("contest/d/problem.yaml", "problem_format_version: 2025-09\ntype: no-such-type\n");
  const Finished run = RunJuiz({"verify", Path("contest"), "--html", Path("report.html")});
  EXPECT_EQ(run.status, 1) << run.err;
  for (const char* fault : {"it got runtime error, not accepted", "inputs: 2 of 3 valid",
                            "no-such-type", "1 of 4 problems verified"}) {
    EXPECT_THAT(run.out, HasSubstr(fault));
  }

  const std::string browser = RunProgram({"sh", "-c", "command -v chromium"}).out;
  if (browser.empty() && std::getenv("CI") == nullptr) GTEST_SKIP() << "chromium is not installed";
  std::vector<std::string> command = {"chromium",
                                      "--headless",
                                      "--disable-gpu",
                                      "--disable-quic",
                                      "--no-first-run",
                                      "--disable-background-networking",
                                      "--disable-component-update",
                                      "--disable-sync",
                                      "--user-data-dir=" + Path("browser"),
                                      "--dump-dom",
                                      "file://" + Path("report.html")};
  if (geteuid() == 0) command.emplace_back("--no-sandbox");
  const std::string page = RunProgram(command).out;
  for (const char* shown : {"<title>contest</title>", "&lt;script&gt;", "&lt;b&gt;.py",
                            "&lt;img src=x&gt;", "<circle ", "1 of 4 problems verified"}) {
    EXPECT_THAT(page, HasSubstr(shown));
  }
  for (const char* markup : {"<script", "<b>", "<img"}) EXPECT_THAT(page, Not(HasSubstr(markup)));
}

}  // namespace
}  // namespace juiz
