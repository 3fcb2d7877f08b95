// `juiz build`, and packages that have only a test plan.

#include <filesystem>

#include "tests/e2e/fixture.h"

namespace juiz {
namespace {

class TestPlanBuild : public WithFiles {
 protected:
  TestPlanBuild() {
    Write("p/problem.yaml", "name: Double\nlimits: {time_limit: 1}\n");
    Write("p/submissions/accepted/double.py", "print(2 * int(input()))");
    Write("p/generators/echo.py", "import sys\nprint(sys.argv[1])");
  }

  void Plan(const std::string& secret) const {
    Write("p/generators/generators.yaml", "data: {secret: {data: " + secret + "}}");
  }
  Finished Build(const std::string& secret) const {
    Plan(secret);
    return RunJuiz({"build", Path("p")});
  }
  std::string Secret(const std::string& name) const {
    return ReadFile(Path("p/data/secret/" + name)).value_or("missing");
  }
};

TEST_F(TestPlanBuild, RedoesOnlyWhatChanged) {
  EXPECT_EQ(Build("[a: echo.py 1, b: echo.py 2]").out,
            "p: 2 tests; generated 2 inputs and 2 answers; wrote 4 files\n");
  EXPECT_EQ(Secret("2-b.ans"), "4\n");
  EXPECT_THAT(Build("[a: echo.py 1, b: echo.py 2]").out,
              HasSubstr("0 inputs and 0 answers; wrote 0 files"));

  EXPECT_THAT(Build("[c: echo.py 3, a: echo.py 1, b: echo.py 2]").out,
              HasSubstr("1 input and 1 answer; wrote 6 files and removed 4"));
  EXPECT_EQ(Secret("3-b.ans"), "4\n");
  EXPECT_EQ(Secret("2-b.in"), "missing");

  Write("p/submissions/accepted/double.py", "print(abs(2 * int(input()) - 3))");
  const Finished changed = RunJuiz({"build", Path("p")});
  EXPECT_THAT(changed.out, HasSubstr("0 inputs and 3 answers"));
  EXPECT_THAT(changed.err, HasSubstr("data/secret/3-b.ans differs from the last build\n"));
  EXPECT_THAT(RunJuiz({"build", Path("p"), "--rebuild"}).out,
              HasSubstr("3 inputs and 3 answers; wrote 0 files"));
}

TEST_F(TestPlanBuild, WarnsOfDuplicatesAndOfAGeneratorThatIsNotRepeatable) {
  Write("p/generators/unseeded.py", "import random\nprint(random.getrandbits(100))");
  EXPECT_THAT(Build("{a: echo.py 1, b: {in: '1'}, c: unseeded.py}").err,
              HasSubstr("secret/b has the same input as secret/a"));
  std::filesystem::remove(Path("p/data/secret/c.in"));
  const Finished again = RunJuiz({"build", Path("p")});
  EXPECT_THAT(again.err, HasSubstr("c.in differs from the last build, though nothing"));
  EXPECT_THAT(RunJuiz({"build", Path("p"), "--rebuild"}).err, Not(HasSubstr("a.in differs")));
}

TEST_F(TestPlanBuild, NeverChangesAFileThatAPersonWrote) {
  Write("p/data/secret/a.in", "7\n");
  Write("p/data/secret/unplanned.in", "8\n");
  const Finished first = Build("{a: echo.py 1, b: echo.py 2, c: echo.py 3}");
  EXPECT_EQ(first.status, 1);
  EXPECT_THAT(first.err, HasSubstr("data/secret/a.in differs from the plan"));
  EXPECT_EQ(Secret("a.in"), "7\n");
  EXPECT_EQ(Secret("a.ans"), "missing");

  Write("p/data/secret/b.ans", "edited\n");
  Write("p/data/secret/c.ans", "edited\n");
  EXPECT_EQ(Build("{b: echo.py 5}").status, 1);
  EXPECT_EQ(Secret("b.in") + Secret("b.ans"), "2\nedited\n");
  EXPECT_EQ(Secret("c.in") + Secret("c.ans"), "3\nedited\n");
  EXPECT_EQ(Secret("unplanned.in"), "8\n");
}

TEST_F(TestPlanBuild, AFileThatMerelyEqualsThePlansTextStaysThePersons) {
  Write("p/data/secret/own.in", "7\n");
  Write("p/data/secret/own.ans", "14\n");
  EXPECT_EQ(Build("{own: {in: '7'}}").status, 0);
  EXPECT_EQ(Build("{other: echo.py 1}").status, 0);
  EXPECT_EQ(Secret("own.in") + Secret("own.ans"), "7\n14\n");
}

TEST_F(TestPlanBuild, AnEditedInputThatLeavesThePlanLosesItsOldAnswer) {
  Build("[a: echo.py 1]");
  Write("p/data/secret/1-a.in", "7\n");
  EXPECT_THAT(Build("[b: echo.py 2, a: echo.py 1]").err, HasSubstr("1-a.in has left the plan"));
  EXPECT_EQ(Secret("1-a.in") + Secret("1-a.ans"), "7\nmissing");
}

TEST_F(TestPlanBuild, ALinkThatLeadsNowhereIsReplaced) {
  Write("p/data/secret/.keep", "");
  std::filesystem::create_symlink("gone.in", Path("p/data/secret/a.in"));
  EXPECT_EQ(Build("{a: echo.py 1}").status, 0);
  EXPECT_EQ(Secret("a.in"), "1\n");
}

TEST_F(TestPlanBuild, NewRulesApplyToTestsThatAreUpToDate) {
  EXPECT_EQ(Build("{a: echo.py 0}").status, 0);
  Write("p/input_validators/positive.py", "exit(42 if int(input()) > 0 else 43)");
  EXPECT_THAT(Build("{a: echo.py 0}").err, HasSubstr("invalid input on secret/a"));
}

TEST_F(TestPlanBuild, OtherCommandsWarnOfTestsThatAreOutOfDate) {
  Build("{a: echo.py 1}");
  const auto warnings = [&](const std::string& folder) {
    return RunJuiz({"export", Path("p"), "--format", "cms", "--out", Path(folder)}).err;
  };
  EXPECT_THAT(warnings("first"), Not(HasSubstr("juiz build")));
  Plan("{a: echo.py 2}");
  EXPECT_THAT(warnings("second"), HasSubstr("generators/ has changed"));
}

TEST_F(TestPlanBuild, AnswersAnInputThatAPersonKeepsInData) {
  Write("p/data/secret/own.in", "7\n");
  EXPECT_EQ(Build("{own: }").status, 0);
  EXPECT_EQ(Secret("own.ans"), "14\n");
  Write("p/data/secret/own.in", "8\n");
  EXPECT_EQ(Build("{own: }").status, 0);
  EXPECT_EQ(Secret("own.ans"), "16\n");
  Build("{other: echo.py 1}");
  EXPECT_EQ(Secret("own.in"), "8\n");
}

TEST_F(TestPlanBuild, AFailureNamesTheTestAndWritesNothing) {
  Write("p/generators/crash.py", "exit(5)");
  Write("p/input_validators/positive.py", "exit(42 if int(input()) > 0 else 43)");
  const std::pair<std::string, std::string> faults[] = {
      {"crash.py 9", "secret/b, by \"generators/crash.py 9\": exited with status 5"},
      {"echo.py 0", "its command is \"generators/echo.py 0\""},
      {"{generate: echo.py 2, solution: /generators/crash.py}", "secret/b"},
      {"schema", "schema"},
  };
  for (const auto& [test, message] : faults) {
    const Finished failed = Build("{a: echo.py 1, b: " + test + "}");
    EXPECT_GE(failed.status, 2) << test;
    EXPECT_THAT(failed.err, HasSubstr(message));
    EXPECT_FALSE(std::filesystem::exists(Path("p/data"))) << test;
  }
}

TEST_F(TestPlanBuild, AGeneratorMayWriteFilesAndRetry) {
  Write("p/generators/files.py", R"(import sys
open(sys.argv[1] + ".in", "w").write("1\n")
open(sys.argv[1] + ".ans", "w").write("given\n"))");
  Write("p/generators/picky.py", "import sys\nassert int(sys.argv[1]) % 4 == 0\nprint(4)");
  const Finished built =
      Build("{a: 'files.py {name}', b: {generate: 'picky.py {seed}', retries: 4}}");
  ASSERT_EQ(built.status, 0) << built.err;
  EXPECT_EQ(Secret("a.ans") + Secret("b.ans"), "given\n8\n");
}

TEST_F(TestPlanBuild, AProgramCanTellFromItsNameThatItIsToGenerate) {
  Write("p/generators/both.cpp", R"(#include <cstdio>
#include <cstring>
int main(int, char** argv) { std::puts(std::strstr(argv[0], "generat") ? argv[1] : "0"); })");
  EXPECT_EQ(Build("{a: both.cpp 3}").status, 0);
  EXPECT_EQ(Secret("a.in"), "3\n");
}

TEST_F(TestPlanBuild, TheSchemaMakesInputsWithinTheGroupOfTheirFolder) {
  Write("p/schema.proto", R"(syntax = "proto3";
import "juiz/v1/options.proto";
message Input {
  option (juiz.v1.layout) = {lines: ["n"]};
  option (juiz.v1.group) = {name: "small", require: "n <= 9"};
  int32 n = 1 [(juiz.v1.rule) = {min: "1", max: "1000000"}];
})");
  const Finished built = Build("{small: {data: {a: {generate: schema, count: 9}}}}");
  ASSERT_EQ(built.status, 0) << built.err;
  for (int i = 1; i <= 9; ++i)
    EXPECT_EQ(Secret("small/a-" + std::to_string(i) + ".in").size(), 2) << i;
  EXPECT_THAT(Build("{small: {data: {a: echo.py 10}}}").err, HasSubstr("n <= 9"));
}

TEST_F(TestPlanBuild, APackageWithOnlyAPlanIsJudgedAndLeftAsItIs) {
  Plan("{a: echo.py 1, b: echo.py 2}");
  const JsonReport report(
      RunJuiz({"test", Path("p"), "--source", Write("two.py", "print(2)"), "--json"}));
  EXPECT_THAT(report.verdicts, ElementsAre("ACCEPTED", "WRONG_ANSWER"));
  EXPECT_FALSE(std::filesystem::exists(Path("p/data")));
}

TEST_F(TestPlanBuild, OneFaultyProblemDoesNotHoldUpAContest) {
  Plan("{a: echo.py 1}");
  Write("faulty/problem.yaml", "name: Faulty\n");
  Write("faulty/generators/generators.yaml", "data: {secret: {data: {a: crash.py}}}");
  Write("faulty/generators/crash.py", "exit(5)");
  const Finished built = RunJuiz({"build", Path(""), "--json"});
  EXPECT_EQ(built.status, 3);
  EXPECT_THAT(built.err, HasSubstr("faulty is not built"));
  EXPECT_THAT(built.out, HasSubstr(R"("path":"data/secret/a.in")"));
  EXPECT_EQ(Secret("a.ans"), "2\n");
}

}  // namespace
}  // namespace juiz
