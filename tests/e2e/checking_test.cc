// The flags by which `juiz test` replaces a problem's checking.

#include <map>

#include "absl/strings/str_join.h"
#include "tests/e2e/fixture.h"

namespace juiz {
namespace {

using Arguments = std::vector<std::string>;

class Checking : public WithFiles {
 protected:
  // The verdict of a program that prints `output`, where the answer is "Yes 100\n0.5\n".
  std::string Verdict(const std::string& output, Arguments flags) {
    flags.insert(flags.begin(), {"test", WriteTests({{"1\n", "Yes 100\n0.5\n"}}), "--json",
                                 "--source", Write("a.sh", "printf '" + output + "'\n")});
    const Finished run = RunJuiz(flags);
    return run.status == 2 ? run.err : absl::StrJoin(JsonReport(run).verdicts, " ");
  }
};

TEST_F(Checking, TheComparisonFollowsItsFlags) {
  EXPECT_EQ(Verdict("Yes  100\\n0.5", {"--compare", "lines"}), "ACCEPTED");
  EXPECT_EQ(Verdict("Yes 100 0.5", {"--compare", "lines"}), "WRONG_ANSWER");
  EXPECT_EQ(Verdict("Yes 100 0.5", {"--compare", "tokens"}), "ACCEPTED");
  EXPECT_EQ(Verdict("Yes 100\\n0.5\\n", {"--compare", "exact"}), "ACCEPTED");
  EXPECT_EQ(Verdict("Yes  100\\n0.5\\n", {"--compare", "exact"}), "PRESENTATION_ERROR");
  EXPECT_EQ(Verdict("YES 100\\n0.5", {}), "WRONG_ANSWER");
  EXPECT_EQ(Verdict("YES 100\\n0.5", {"--ignore-case"}), "ACCEPTED");
}

TEST_F(Checking, EachToleranceAllowsOnlyItsOwnError) {
  EXPECT_EQ(Verdict("Yes 105\\n0.58", {"--tolerance", "0.1"}), "ACCEPTED");
  EXPECT_EQ(Verdict("Yes 100\\n0.58", {"--absolute-tolerance", "0.1"}), "ACCEPTED");
  EXPECT_EQ(Verdict("Yes 105\\n0.5", {"--absolute-tolerance", "0.1"}), "WRONG_ANSWER");
  EXPECT_EQ(Verdict("Yes 105\\n0.5", {"--relative-tolerance", "0.1"}), "ACCEPTED");
  EXPECT_EQ(Verdict("Yes 100\\n0.58", {"--relative-tolerance", "0.1"}), "WRONG_ANSWER");
}

TEST_F(Checking, ACheckerIsCalledByItsConvention) {
  const std::map<std::string, std::string> checkers = {
      {"icpc", "exit(42 if input() == 'good' else 43)\n"},
      {"testlib", "import sys\nexit(0 if open(sys.argv[2]).read() == 'good' else 1)\n"},
      {"cms", "import sys\nprint(int(open(sys.argv[3]).read() == 'good'))\n"}};
  for (const auto& [convention, source] : checkers) {
    Arguments flags = {"--checker", Write("check.py", source)};
    if (convention != "icpc") flags.insert(flags.end(), {"--checker-convention", convention});
    EXPECT_EQ(Verdict("good", flags), "ACCEPTED") << convention;
    EXPECT_EQ(Verdict("Yes 100\\n0.5\\n", flags), "WRONG_ANSWER") << convention;
  }
  EXPECT_THAT(Verdict("", {"--checker", Path("check.py"), "--ignore-case"}),
              HasSubstr("--ignore-case"));
  EXPECT_THAT(Verdict("", {"--checker-convention", "cms"}), HasSubstr("--checker"));
}

TEST_F(Checking, TheWallLimitStopsAProgramThatSleeps) {
  // Without the flag it would have 121 s, and be accepted.
  const JsonReport report(
      RunJuiz({"test", WriteTests({{"1\n", "1\n"}}), "--json", "--time-limit", "60", "--wall-limit",
               "0.2", "--source", Write("a.py", "import time\ntime.sleep(20)\nprint(1)\n")}));
  ASSERT_THAT(report.verdicts, ElementsAre("TIME_LIMIT_EXCEEDED"));
  EXPECT_EQ(report.results[0]["solutionRun"]["ending"], "ENDING_WALL_LIMIT");
}

TEST_F(Checking, SeveralSourcesAreSaidToBeOneProgram) {
  const std::string tests = WriteTests({{"1\n", "2\n"}});
  const std::string ana = Write("ana.py", "print(2 * int(input()))\n");
  const auto run_with = [&](const std::string& other) {
    return RunJuiz({"test", tests, "--json", "--source", ana, "--source", other});
  };
  const Finished run = run_with(Write("bob.py", "print(int(input()) ** 2)\n"));
  EXPECT_EQ(run.err,
            "juiz: the 2 files are one program, which starts at ana.py; to mark each by itself, "
            "use `juiz grade`\n");
  EXPECT_THAT(JsonReport(run).verdicts, ElementsAre("ACCEPTED"));
  EXPECT_EQ(run_with(Write("words.txt", "a\n")).err, "");
  EXPECT_EQ(run_with(ana).err, "");
}

}  // namespace
}  // namespace juiz
