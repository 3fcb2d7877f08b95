// Solutions that run as their problem says: its named files, exit statuses and wall time.

#include <gmock/gmock.h>

#include "services/base/future.h"
#include "services/judge/judge.h"
#include "services/judge/solution_invocation.h"
#include "tests/problem/packages.h"

namespace juiz {
namespace {

class NamedFilesTest : public testing::Test {
 protected:
  Outcome Run(const Code& code, const Invocation& call) {
    const RunRequest request{code, call, {.problem = &problem_}};
    return Must(Ask<absl::StatusOr<RunResult>>([&](const auto& done) {
                  judge_->Run(request, cancellation_, done);
                }).get())
        .outcome;
  }

  Outcome Solve(const std::string& text, const std::string& name = "a.sh") {
    Invocation call = SolutionInvocation(problem_, "bash", problem_.limits);
    call.input = InputFile::Of(Content("5\r\n"));
    call.files = files_;
    return Run({.files = {{name, Content(text)}}}, call);
  }

  // Its output, or else why it failed.
  static std::string Said(const Outcome& outcome) {
    return outcome.ended_well() ? Must(outcome.output.ReadAll()) : outcome.Explanation();
  }

  Problem problem_{.limits = {.time = absl::Seconds(10), .output_bytes = 100}};
  std::map<std::string, InputFile> files_;
  Cancellation cancellation_;
  const std::unique_ptr<Judge> judge_ =
      Must(Judge::Open({.data_folder = InstallRoot() / "test-data"}));
};

TEST_F(NamedFilesTest, NamedFilesReplaceTheStreams) {
  problem_.input_file = "in";
  problem_.output_file = "out";
  EXPECT_EQ(Said(Solve("echo noise; cat - in >out")), "5\n");
  EXPECT_EQ(Said(Solve("echo noise; >out")), "");
  EXPECT_EQ(Solve("echo noise").verdict, v1::VERDICT_WRONG_ANSWER);
  problem_.output_file_is_optional = true;
  EXPECT_EQ(Said(Solve("echo noise")), "");
}

TEST_F(NamedFilesTest, TheStreamsMayAlsoBeOpenedByName) {
  problem_.stdin_file = "in";
  problem_.stdout_file = "out";
  EXPECT_EQ(Said(Solve("cat - in")), "5\n5\n");
  EXPECT_EQ(Said(Solve("echo noise; cat in >out")), "5\n");
  EXPECT_EQ(Said(Solve(">out; cat")), "5\n");
  EXPECT_EQ(Solve("seq 100 >out").verdict, v1::VERDICT_OUTPUT_LIMIT_EXCEEDED);

  files_ = {{"in", InputFile::Of(Content("own"))}, {"out", InputFile::Of(Content("!"))}};
  EXPECT_EQ(Said(Solve("cat - in out")), "5\nown!");
}

TEST_F(NamedFilesTest, AnExitStatusMayBeIgnoredButNotASignal) {
  problem_.language_rules["c"].ignores_exit_status = true;
  EXPECT_EQ(Solve("exit 3").verdict, v1::VERDICT_RUNTIME_ERROR);
  problem_.language_rules["bash"].ignores_exit_status = true;
  const Outcome ignored = Solve("cat; exit 246");
  EXPECT_EQ(Said(ignored), "5\n");
  EXPECT_EQ(ignored.exit_code, 246);
  EXPECT_EQ(Solve("exit 247").verdict, v1::VERDICT_RUNTIME_ERROR);
  EXPECT_EQ(Solve("kill -SEGV $$").verdict, v1::VERDICT_RUNTIME_ERROR);
}

TEST_F(NamedFilesTest, AProblemMayAllowMoreWallTimeAndOutput) {
  problem_.limits.time = absl::Milliseconds(100);
  problem_.extra_wall_time = absl::Seconds(30);
  EXPECT_EQ(Said(Solve("sleep 1.3; cat")), "5\n");

  problem_.language_rules["bash"].least_output_bytes = 200;
  const Code code{.files = {{"a.sh", Content("")}}};
  EXPECT_EQ(judge_->LimitsFor(problem_, code).output_bytes, 200);
  problem_.limits.output_bytes = 300;
  EXPECT_EQ(judge_->LimitsFor(problem_, code).output_bytes, 300);
}

TEST_F(NamedFilesTest, AGraderFindsTheSubmissionUnderTheUsualExtension) {
  problem_.included["bash"] = {{"grader.sh", Content(". \"${0%/*}/task.sh\"")}};
  problem_.submission_name = "task";
  EXPECT_EQ(Said(Solve("cat", "a.bash")), "5\n");
}

TEST_F(NamedFilesTest, BocasScriptsMayReadRunAndWriteBesideThemselves) {
  const Problem boca = Read({{"description/problem.info", ""},
                             {"input/1", ""},
                             {"output/1", ""},
                             {"limits/c", "cat all"},
                             {"limits/all", "1 1 1 1"},
                             {"compare/c", "cd \"${0%/*}\" && ./helper \"$1\" >said && cat said"},
                             {"compare/helper", "#!/bin/sh\necho \"got $1\""}});
  const Invocation call{.limits = problem_.limits, .arguments = {"a b"}};
  EXPECT_EQ(Said(Run(boca.checkers.at(0).code, call)), "got a b\n");
  EXPECT_EQ(Said(Run(boca.chores.limit_scripts.at("c"), call)), "1 1 1 1");
}

}  // namespace
}  // namespace juiz
