// Setting a problem: starters, answers, and packages that are not finished yet.

#include <filesystem>

#include "tests/e2e/fixture.h"

namespace juiz {
namespace {

class Setting : public WithFiles {
 protected:
  Setting() {
    Write("p/problem.yaml", "problem_format_version: 2025-09\nname: Double\n");
    Write("p/schema.proto", R"(syntax = "proto3";
import "juiz/v1/options.proto";
message Input {
  option (juiz.v1.layout) = {lines: ["n"]};
  int32 n = 1 [(juiz.v1.rule) = {min: "1", max: "99"}];
})");
    Write("p/submissions/accepted/double.py", "print(2 * int(input()))");
  }

  std::string Read(const std::string& name) const { return ReadFile(Path(name)).value_or("none"); }

  const std::string problem_ = Path("p");
};

TEST_F(Setting, SolveAnswersWithTheAcceptedSubmissionOrASource) {
  EXPECT_EQ(RunJuiz({"solve", problem_}, "21\n").out, "42\n");
  const std::string source = Write("echo.py", "print(input())");
  EXPECT_EQ(RunJuiz({"solve", problem_, "--source", source}, "21\n").out, "21\n");
  const Finished on_plugin = RunJuiz({"solve", "bits", "--source", source}, "4 2\n");
  EXPECT_EQ(on_plugin.out, "4 2\n");
  EXPECT_EQ(on_plugin.status, 0);

  const Finished broken = RunJuiz({"solve", problem_, "--source", Write("a.py", "(")}, "1\n");
  EXPECT_EQ(broken.status, 1);
  EXPECT_THAT(broken.err, HasSubstr("compile error: "));
  std::filesystem::remove_all(Path("p/submissions"));
  const Finished none = RunJuiz({"solve", problem_}, "1\n");
  EXPECT_EQ(none.status, 2);
  EXPECT_THAT(none.err, HasSubstr("name a program that does, with --source"));
}

TEST_F(Setting, AnAnswerIsReplacedOnlyWhenAskedAndOnlyByARunThatEndsWell) {
  Write("p/.timelimit", "1\n");
  Write("p/data/sample/1.in", "1\n");
  EXPECT_EQ(RunJuiz({"solve", problem_, "--write"}).out, "wrote 1 answer\n");
  EXPECT_EQ(Read("p/data/sample/1.ans"), "2\n");

  Write("p/data/secret/a/2.in", "2\n");
  Write("p/data/secret/a/3.in", "3\n");
  Write("p/data/secret/a/3.ans", "stale\n");
  EXPECT_THAT(RunJuiz({"solve", problem_, "--write"}).out, HasSubstr("wrote 1 answer, and kept 2"));
  EXPECT_EQ(Read("p/data/secret/a/2.ans") + Read("p/data/secret/a/3.ans"), "4\nstale\n");

  const std::string crash = Write("crash.py", "print(0)\nexit(1)");
  EXPECT_EQ(RunJuiz({"solve", problem_, "--overwrite", "--source", crash}).status, 1);
  EXPECT_EQ(Read("p/data/secret/a/3.ans"), "stale\n");
  EXPECT_EQ(RunJuiz({"solve", problem_, "--overwrite"}).out, "wrote 3 answers\n");
  EXPECT_EQ(Read("p/data/secret/a/3.ans"), "6\n");
}

TEST_F(Setting, AnInputThatBreaksTheSchemaGetsNoAnswer) {
  Write("p/.timelimit", "1\n");
  Write("p/data/secret/1.in", "100\n");
  Write("p/data/secret/2.in", "99\n");
  const Finished run = RunJuiz({"solve", problem_, "--write"});
  EXPECT_NE(run.status, 0);
  EXPECT_THAT(run.err, HasSubstr("1.in: invalid input: line 1: n is 100, at most 99"));
  EXPECT_EQ(Read("p/data/secret/1.ans") + Read("p/data/secret/2.ans"), "none198\n");
}

TEST_F(Setting, AnswersFollowTheLayoutOfTheInputs) {
  Write("t/input/input0.txt", "5\n");
  EXPECT_EQ(RunJuiz({"solve", problem_, Path("t"), Write("u/a.in", "6\n"), "--write"}).status, 0);
  EXPECT_EQ(Read("t/output/output0.txt") + Read("u/a.out"), "10\n12\n");
  Write("t/input/input1.txt", "7\n");
  Write("w/1/a.in", "8\n");
  Must(MakeFolders(Path("w/2")));
  std::filesystem::create_symlink("../1/a.in", Path("w/2/b.in"));
  for (const char* folder : {"t/input", "w"}) RunJuiz({"solve", problem_, Path(folder), "--write"});
  EXPECT_EQ(Read("t/output/output1.txt") + Read("w/1/a.out") + Read("w/2/b.out"), "14\n16\n16\n");
  EXPECT_EQ(RunJuiz({"solve", problem_, "-", "--write"}).status, 2);

  const std::string source = Path("p/submissions/accepted/double.py");
  RunJuiz({"test", problem_, Path("u"), "--source", source, "--write-answers", Path("v")});
  EXPECT_EQ(Read("v/a.out"), "12\n");
}

TEST_F(Setting, AnUnfinishedPackageCanBeWorkedOnButGetsNoId) {
  const TestServer server({"--data", SharedDataFolder()});
  const auto refusal = [&] { return server.Juiz({"import", problem_, "--id", "unfinished"}).err; };
  EXPECT_EQ(server.Juiz({"validate", problem_, Write("good.in", "7\n")}).status, 0);
  EXPECT_EQ(server.Juiz({"validate", problem_, Write("bad.in", "100\n")}).status, 1);
  EXPECT_THAT(refusal(), HasSubstr("has no tests"));
  EXPECT_EQ(server.Juiz({"gen", problem_, "--count", "2", "--out", Path("p/data/secret")}).status,
            0);

  Write("p/data/secret/mine.in", "7\n");
  EXPECT_THAT(server.Juiz({"validate", problem_}).out, HasSubstr("3 of 3 valid"));
  EXPECT_EQ(server.Juiz({"gen", problem_}).status, 0);
  EXPECT_EQ(server.Juiz({"verify", problem_}).status, 1);
  EXPECT_THAT(refusal(), HasSubstr("mine.ans is missing"));
  EXPECT_EQ(server.Juiz({"problems", "unfinished"}).status, 2);
  EXPECT_EQ(server.Juiz({"solve", problem_, "--write"}).status, 0);
  EXPECT_EQ(server.Juiz({"verify", problem_}).status, 0);
}

TEST_F(Setting, OtherKindsOfUnfinishedPackageCanBeGeneratedFor) {
  const std::string schema = Read("p/schema.proto");
  for (const std::string name : {"bare", "cms", "boca", "groups"})
    Write(name + "/schema.proto", schema);
  Write("cms/task.yaml", "name: cms\ntime_limit: 1\nmemory_limit: 64\nn_input: 1\n");
  Write("cms/input/input0.txt", "1\n");
  Write("boca/description/problem.info", "basename=boca\nfullname=Boca\n");
  Write("boca/input/1", "1\n");
  Write("boca/compare/cpp", "#!/bin/sh\nexit 4\n");
  Write("boca/limits/cpp", "#!/bin/sh\necho 1; echo 1; echo 64; echo 1024\n");
  Write("groups/problem.yaml", "problem_format_version: 2025-09\nname: Groups\ntype: scoring\n");
  Write("groups/data/secret/small/test_group.yaml", "max_score: 100\n");
  for (const std::string name : {"bare", "cms", "boca", "groups"}) {
    const Finished run = RunJuiz({"gen", Path(name)});
    EXPECT_EQ(run.status, 0) << run.err;
    EXPECT_THAT(run.err, HasSubstr("the package is unfinished"));
  }
}

TEST_F(Setting, APluginsProblemMayHaveAChecker) {
  Must(MakeFolders(Path("plugins")));
  std::filesystem::copy(InstallRoot() / "lib/juiz/plugins/zip", Path("plugins/zip"),
                        std::filesystem::copy_options::recursive);
  Write("plugins/zip/output_validator/check.py",
        "import sys\n"
        "exit(42 if input().lower() == open(sys.argv[2]).read().strip().lower() else 43)");
  const TestServer server({"--plugins", Path("plugins"), "--data", SharedDataFolder()});
  EXPECT_EQ(server.Juiz({"test", "zip"}).status, 0);
  const std::string input = Write("1.in", "1\n1\n2\n1\n");
  const auto judge = [&](const std::string& source) {
    return JsonReport(
               server.Juiz({"test", "zip", input, "--json", "--source", Write("a.py", source)}))
        .verdicts;
  };
  EXPECT_THAT(judge("print('CAROLINA')"), ElementsAre("ACCEPTED"));
  EXPECT_THAT(judge("print('Lia')"), ElementsAre("WRONG_ANSWER"));
}

TEST_F(Setting, EachStarterPassesVerifyAndItsNextStepFindsAFailure) {
  for (const std::string variant : {"checker", "interactor", "subtasks"}) {
    const Finished started = RunJuiz({"new", Path(variant), "--" + variant});
    ASSERT_EQ(started.status, 0) << started.err;
    const Finished verified = RunJuiz({"verify", Path(variant)});
    EXPECT_EQ(verified.status, 0) << verified.out;
    EXPECT_THAT(verified.err, Not(HasSubstr("warning")));
    const std::string wrong =
        std::filesystem::directory_iterator(Path(variant + "/submissions/wrong_answer"))->path();
    EXPECT_THAT(started.out, HasSubstr("--source " + wrong));
    const Finished stressed = RunJuiz(
        {"stress", Path(variant), "--source", wrong, "--tests", "500", "--shrink-time", "0"});
    EXPECT_EQ(stressed.status, 1) << stressed.out << stressed.err;
  }
  Write("interactor/data/sample/1.ans", "700\n");
  EXPECT_EQ(RunJuiz({"solve", Path("interactor"), "--overwrite"}).status, 2);
  EXPECT_EQ(Read("interactor/data/sample/1.ans"), "700\n");
  EXPECT_EQ(RunJuiz({"new", Path("both"), "--checker", "--interactor"}).status, 2);
}

}  // namespace
}  // namespace juiz
