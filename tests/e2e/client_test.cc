// `juiz` as a user runs it.

#include <csignal>

#include "tests/e2e/fixture.h"

namespace juiz {
namespace {

class Client : public WithFiles {};

TEST_F(Client, EverySolverPassesItsProblemsOwnTests) {
  const TestServer server;
  const Finished list = server.Juiz({"problems", "--json"});
  EXPECT_EQ(list.err, "");
  int runs = 0;
  for (const absl::string_view line : absl::StrSplit(list.out, '\n', absl::SkipEmpty())) {
    const auto problem = nlohmann::json::parse(line.begin(), line.end());
    for (const std::string solver : problem["solvers"]) {
      const Finished run = server.Juiz({"test", problem["id"], "--solver", solver, "--json"});
      const JsonReport report(run);
      EXPECT_EQ(run.status, 0) << run.out;
      EXPECT_EQ(report.summary["passed"], problem["testCount"]);
      EXPECT_EQ(report.summary["score"], 100);
      ++runs;
    }
  }
  EXPECT_EQ(runs, 14);
}

TEST_F(Client, DescribesAProblem) {
  const Finished run = RunJuiz({"problems", "sobe-desce"});
  EXPECT_THAT(run.out, HasSubstr("3 s, 256 MiB"));
  EXPECT_THAT(run.out, HasSubstr("Position of player"));
}

TEST_F(Client, SolvesAFileAsPeopleSaveIt) {
  for (const char* input : {"4 2 4\n1 2 10\n2 3 11\n3 4 12\n",
                            "\xEF\xBB\xBF"
                            "4\t2 4 \r\n\r\n1 2 10\r\n2  3 11\r\n3 4 12"}) {
    const Finished run = RunJuiz({"solve", "visita"}, input);
    EXPECT_EQ(run.status, 0) << run.err;
    EXPECT_EQ(run.out, "23\n");
  }
}

TEST_F(Client, NamesTheFileLineFieldAndRuleAndGoesOn) {
  const std::string tests = WriteTests({{"3 1 2\n1 2 5\n2 3 101\n", "5"},
                                        {"2 1 2\n1 2 7\n", "7"},
                                        {std::string("\xFF\xFE\x32\0", 4), "7"},
                                        {"2 1 2\n1 2 7\n", std::string("\xFF\xFE\x37\0", 4)}});
  const JsonReport report(RunJuiz({"test", "visita", tests, "--json"}));
  EXPECT_THAT(report.verdicts,
              ElementsAre("INVALID_INPUT", "ACCEPTED", "INVALID_INPUT", "INVALID_INPUT"));
  EXPECT_EQ(report.messages[2], "the input is saved as UTF-16; save it as UTF-8");
  EXPECT_EQ(report.messages[3], "the answer is saved as UTF-16; save it as UTF-8");

  const Finished run = RunJuiz({"validate", "visita", Path("tests/1.in"), Path("tests/2.in")});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out,
              HasSubstr("1.in: line 3: roads[1].length is 101, at most 100\n1 of 2 valid"));
}

TEST_F(Client, APluginsOwnRuleGetsALineToo) {
  const Finished run = RunJuiz({"solve", "sobe-desce"}, "1\n1 2 1\n4 20\n\n20 30\n3\n");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("invalid input: line 5: games[0].jumps[1]"));
}

TEST_F(Client, ShowsTheFirstDifferingLineAndATableByGroup) {
  Write("t/1/a\x1b[2J.in", "5 2\n3 2\n4 4\n");
  Write("t/1/a\x1b[2J.sol", "1\n0\n\x1b\xff\n1\n1\n");
  Write("t/2/1.IN", "1 1\n1 1\n");
  Write("t/2/1.SOL", "1\r\n");
  Write("t/2/9.sol", "1\n");
  Write("t/.DS_Store", "");
  ASSERT_EQ(RunProgram({"tar", "-czf", Path("t.tgz"), "-C", Path(""), "t"}).status, 0);
  const Finished run = RunJuiz({"test", "pulosapo", Path("t.tgz")});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, HasSubstr("line 3 differs from the answer\n"
                                 "    expected: \\x1b\\xff\n    got:      1\n"));
  EXPECT_THAT(run.out, testing::ContainsRegex("\n1 +0/1 +0/50 .* wrong answer\n2 +1/1 +50/50 "));
  EXPECT_THAT(run.out, Not(HasSubstr("\x1b")));
  EXPECT_THAT(run.err, HasSubstr("9.sol"));
}

TEST_F(Client, ColourAndProgressAreForTerminals) {
  const auto on_terminal = [&](const std::string& no_color) {
    const std::string juiz = InstallRoot() / "bin/juiz";
    return RunProgram({"env", "TERM=xterm", no_color, "JUIZ=" + juiz, "JUIZ_DATA=" + Path("data"),
                       "script", "-qec", "\"$JUIZ\" test zip", "/dev/null"})
        .out;
  };
  const std::string coloured = on_terminal("NO_COLOR=");
  EXPECT_THAT(coloured, HasSubstr("\x1b[32maccepted"));
  EXPECT_THAT(coloured, HasSubstr(" judged"));
  EXPECT_THAT(on_terminal("NO_COLOR=1"),
              testing::AllOf(HasSubstr("accepted"), Not(HasSubstr("[32m"))));
}

TEST_F(Client, AnInputWithNoAnswerIsUncheckedUntilItsAnswerIsWritten) {
  const std::string tests = WriteTests({{"1\n100000 0 1\n6\n", ""}, {"1\n1 0 1\n2\n", ""}});
  const Finished unchecked = RunJuiz({"test", "sobe-desce", tests, "--json"});
  EXPECT_EQ(unchecked.status, 1);
  EXPECT_EQ(JsonReport(unchecked).summary["verdict"], "VERDICT_UNCHECKED");
  EXPECT_EQ(JsonReport(unchecked).summary["passed"], 0);

  EXPECT_EQ(RunJuiz({"test", "sobe-desce", tests, "--write-answers", tests}).status, 0);
  const Finished checked = RunJuiz({"test", "sobe-desce", tests, "--solver", "each-alone"});
  EXPECT_EQ(checked.status, 0);
  EXPECT_THAT(checked.out, HasSubstr("2 of 2 accepted"));
}

TEST_F(Client, WritingAnswersNeverReplacesTheOnesThatWereJudgedBy) {
  const std::string tests = WriteTests({{"4 2\n", "wrong\n"}});
  EXPECT_EQ(RunJuiz({"test", "bits", tests, "--write-answers", tests}).status, 1);
  EXPECT_EQ(Must(ReadFile(Path("tests/1.sol"))), "wrong\n");
  Write("tests/1.out", "another\n");
  RunJuiz({"test", "bits", tests, "--write-answers", tests});
  EXPECT_EQ(Must(ReadFile(Path("tests/1.sol"))) + Must(ReadFile(Path("tests/1.out"))),
            "wrong\nanother\n");
}

TEST_F(Client, AShortInputCannotPassTheOutputLimit) {
  for (const int games : {3, 5000}) {
    std::string input = std::to_string(games) + "\n";
    for (int i = 0; i < games; ++i) input += "1000000 0 1\n1\n";
    const Finished run = RunJuiz({"solve", "sobe-desce"}, input);
    EXPECT_EQ(run.out, "");
    EXPECT_THAT(run.err, HasSubstr("output limit exceeded"));
  }
}

TEST_F(Client, AFileThatCannotBeUsedFailsOnlyItsOwnTest) {
  const std::string tests = WriteTests({{"", "8"}, {"4 2", "8"}, {"4 2", "8\r9\r"}});
  std::filesystem::resize_file(Path("tests/1.in"), (int64_t{1} << 30) + 1);
  std::filesystem::create_symlink("gone", Path("tests/4.in"));
  const Finished run = RunJuiz({"test", "bits", tests, "--json"});
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(JsonReport(run).messages,
              ElementsAre(HasSubstr("1.in is over the limit of 1 GiB"), "", HasSubstr("CR alone"),
                          HasSubstr("4.in: No such file")));
}

TEST_F(Client, AnInputOrAHostLargerThanTheMemoryLimitFailsEveryTest) {
  std::string game = "1 0 1000000\n";
  for (int i = 0; i < 1'000'000; ++i) game += "1\n";
  const Finished large =
      RunJuiz({"solve", "sobe-desce", "--memory-limit", "3"}, "3\n" + game + game + game);
  EXPECT_THAT(large.err, HasSubstr("to hold the input alone"));
  const JsonReport report(RunJuiz({"test", "zip", "--memory-limit", "2", "--json"}));
  EXPECT_THAT(report.verdicts,
              testing::AllOf(Not(testing::IsEmpty()), testing::Each("MEMORY_LIMIT_EXCEEDED")));
}

TEST_F(Client, AnInterruptionLeavesNoFileBehind) {
  Write("t/1.in", "spin 0");
  Must(MakeFolders(Path("tmp")));
  ASSERT_EQ(RunProgram({"tar", "-cf", Path("t.tar"), "-C", Path("t"), "."}).status, 0);
  for (const int signal : {SIGINT, SIGPIPE}) {
    Child juiz =
        Must(Child::Spawn({.argv = {"env", "TMPDIR=" + Path("tmp"), "JUIZ_PLUGINS=" + TestPlugins(),
                                    InstallRoot() / "bin/juiz", "test", "mischief", Path("t.tar"),
                                    "--time-limit", "600", "--data", Path("data")}}));
    ASSERT_TRUE(Eventually([&] { return !std::filesystem::is_empty(Path("tmp")); }));
    juiz.Signal(signal);
    EXPECT_EQ(juiz.Wait(), signal);
    EXPECT_TRUE(std::filesystem::is_empty(Path("tmp")));
  }
}

TEST_F(Client, ExitStatusSaysWhoseFaultItIs) {
  Write("empty/notes.md", "");

  const struct {
    std::vector<std::string> arguments;
    int status;
    const char* message;
  } cases[] = {
      {{"test", "nothing"}, 2, "there is no problem \"nothing\""},
      {{"test", "bits", "--solver", "guess"}, 2, "the plugin has: sliding-sum, table"},
      {{"test", "bits", Path("empty")}, 2, "no test"},
      {{"test", "bits", Path("absent")}, 2, "absent"},

      {{"test", "bits", "--time-limit", "0"}, 2, "--time-limit"},
      {{"test", "bits", "--source", Write("a.unknown", "")}, 2, "cpp"},
      {{"solve"}, 2, "PROBLEM is required"},
      {{"problems", "--server", "unix:" + Path("socket")}, 3, "no answer from the server at"},
  };
  for (const auto& c : cases) {
    const Finished run = RunJuiz(c.arguments);
    EXPECT_EQ(run.status, c.status) << run.err;
    EXPECT_THAT(run.err, HasSubstr(c.message));
  }
}

}  // namespace
}  // namespace juiz
