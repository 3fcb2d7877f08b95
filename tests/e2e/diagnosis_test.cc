// What `juiz test` shows of why a solution fails.

#include "tests/e2e/fixture.h"

namespace juiz {
namespace {

using Diagnosis = WithFiles;

TEST_F(Diagnosis, AFailureShowsItsShortInputAndItsStandardErrorAsText) {
  const std::string tests = WriteTests(
      {{"short \x1b[2J\n", "1\n"}, {std::string(500, 'x') + "\n", "1\n"}, {"ok\n", "0\n"}});
  const std::string source =
      Write("a.py", "import sys\nprint('seen\\x1b', input()[:2], file=sys.stderr)\nprint(0)");
  const std::vector<std::string> own = {"test", tests, "--source", source};
  const Finished named = RunJuiz({"test", tests, tests, "--source", source});
  for (const Finished& run : {RunJuiz(own), named}) {
    EXPECT_THAT(run.out, HasSubstr("    input:\n        short \\x1b[2J\n"
                                   "    standard error:\n        seen\\x1b sh\n"));
    EXPECT_THAT(run.out, Not(testing::AnyOf(HasSubstr("xxx"), HasSubstr("seen\\x1b ok"))));
  }
  const JsonReport json(RunJuiz({"test", tests, "--source", source, "--json"}));
  EXPECT_FALSE(json.results[0].contains("input"));
  EXPECT_EQ(json.results[0]["solutionRun"]["errors"], "seen\x1b sh\n");
}

TEST_F(Diagnosis, TheSanitizersNameTheFileAndTheLineInBothSandboxes) {
  const std::string tests =
      WriteTests({{"0\n", "0\n"}, {"1\n", "0\n"}, {"2\n", "0\n"}, {"3\n", "0\n"}});
  const std::string cpp = Write("mine.cpp", R"(#include <cstdio>
#include <vector>
int main() {
  int n = getchar() - '0';
  std::vector<int> list(2);
  int* array = new int[n]();
  if (n == 1) printf("%d", array[n]);
  if (n == 2) printf("%d", list[n]);
  if (n == 3) printf("%d", n + 2147483647);
  puts("0");
})");
  const std::string c = Write("mine.c",
                              "#include <stdio.h>\nint a[1];\nint main() {\n"
                              "  printf(\"%d\", a[getchar() - '0']);\n}");
  for (const char* sandbox : {"auto", "landlock"}) {
    const auto judge = [&](const std::string& source) {
      return JsonReport(RunJuiz({"test", tests, tests, "--source", source, "--sanitize",
                                 "--sandbox", sandbox, "--json"}));
    };
    const JsonReport report = judge(cpp);
    ASSERT_THAT(report.verdicts,
                ElementsAre("ACCEPTED", "RUNTIME_ERROR", "RUNTIME_ERROR", "RUNTIME_ERROR"));
    EXPECT_THAT(report.messages[1], testing::ContainsRegex("(overflow|insufficient space)"));
    EXPECT_THAT(report.messages[1], HasSubstr("at mine.cpp:7 in main"));
    EXPECT_THAT(report.messages[2], HasSubstr("at mine.cpp:8 in main"));
    EXPECT_THAT(report.messages[3], HasSubstr("signed integer overflow"));
    EXPECT_THAT(report.messages[3], HasSubstr("at mine.cpp:9 in main"));
    EXPECT_THAT(judge(c).messages[1], HasSubstr("at mine.c:4 in main"));
  }
  const std::string main = Write("main.c", "#include \"lib/one.h\"\nint main() { return One(0); }");
  const std::string header = Write("lib/one.h", "int One(int n) {\n  return 7 / n;\n}");
  EXPECT_THAT(RunJuiz({"test", tests, "--source", main, "--source", header, "--sanitize"}).out,
              HasSubstr("at lib/one.h:2 in One\n      at main.c:2 in main\n"));
  const Finished refused = RunJuiz({"test", tests, "--source", Write("a.py", ""), "--sanitize"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("this source is in Python"));
}

TEST_F(Diagnosis, ATranscriptShowsBothSidesOfAFailedTestOnlyWhenAsked) {
  const std::string problem = SourceRoot() / "docs/examples/guess";
  const std::string source = problem + "/submissions/wrong_answer/count_up.py";
  EXPECT_THAT(RunJuiz({"test", problem, "--source", source}).out, Not(HasSubstr("higher")));
  EXPECT_THAT(RunJuiz({"test", problem, "--source", source, "--transcript"}).out,
              HasSubstr("    transcript:\n        < 1\n        > higher\n        < 2\n"));
  const JsonReport json(RunJuiz({"test", problem, "--source", source, "--transcript", "--json"}));
  EXPECT_EQ(json.results[0]["transcript"], "");
  EXPECT_THAT(json.results[1]["transcript"].get<std::string>(), HasSubstr("< 10\n> higher\n"));
  EXPECT_THAT(RunJuiz({"test", "bits", "--transcript"}).err,
              HasSubstr("only a problem with an interactor"));
}

TEST_F(Diagnosis, OnlyASolutionThatWaitsForAnInteractorIsToldToFlush) {
  const auto message = [&](const std::string& problem, const std::string& source) {
    return JsonReport(RunJuiz({"test", problem, "--source", Write("a.py", source), "--wall-limit",
                               "0.5", "--json"}))
        .messages.at(0);
  };
  EXPECT_THAT(message(SourceRoot() / "docs/examples/guess", "import os\nprint(1)\nos.read(0, 1)"),
              HasSubstr("flush the output"));
  EXPECT_EQ(message(WriteTests({{"1\n", "1\n"}}), "import time\ntime.sleep(60)"),
            "was still asleep or waiting after 0.5 s");
}

}  // namespace
}  // namespace juiz
