// Runs that need no problem: one program through the judge, and several in a process group.

#include <gmock/gmock.h>

#include "services/base/future.h"
#include "services/judge/judge.h"
#include "tests/support/support.h"

namespace juiz {
namespace {

class RunTest : public testing::Test {
 protected:
  static Code Bash(const std::string& text) { return {.files = {{"a.sh", Content(text)}}}; }

  absl::StatusOr<RunResult> Run(const RunRequest& request) {
    return Ask<absl::StatusOr<RunResult>>(
               [&](const auto& done) { judge_->Run(request, cancellation_, done); })
        .get();
  }

  std::shared_ptr<const Program> Compile(const std::string& text) {
    return Must(judge_->compiler().Compile(Bash(text), {}, cancellation_, {})).program;
  }

  // A manager talks to one solution on descriptors 3 and 4, and to another on 5 and 6.
  std::vector<Outcome> Communicate(const std::string& manager, const std::string& first,
                                   const std::string& second) {
    const Invocation call{.limits = {.time = absl::Milliseconds(200)}};
    const Invocation jury_call{.limits = {.time = absl::Seconds(20)}};
    const auto accepts = [](int exit_code) { return exit_code == 0; };
    return Must(InvokeGroup({{*Compile(manager), jury_call, accepts},
                             {*Compile(first), call},
                             {*Compile(second), call}},
                            {.pipes = {{.writer = 0, .reader = 1, .writer_descriptor = 3},
                                       {.writer = 1, .reader = 0, .reader_descriptor = 4},
                                       {.writer = 0, .reader = 2, .writer_descriptor = 5},
                                       {.writer = 2, .reader = 0, .reader_descriptor = 6}}},
                            cancellation_));
  }

  Cancellation cancellation_;
  const std::unique_ptr<Judge> judge_ =
      Must(Judge::Open({.data_folder = InstallRoot() / "test-data"}));
};

TEST_F(RunTest, OneCallCompilesRunsAndBringsFilesBack) {
  const RunResult run =
      Must(Run({.code = Bash("echo $1 $(cat - data); echo oops >&2; echo kept >out; exit 4"),
                .invocation = {.limits = {.time = absl::Seconds(10)},
                               .arguments = {"word"},
                               .input = InputFile::Of(Content("in\n")),
                               .files = {{"data", InputFile::Of(Content("file"))}},
                               .collect = {"out", "absent"}}}));
  EXPECT_EQ(run.compile.language(), "bash");
  EXPECT_EQ(run.outcome.verdict, v1::VERDICT_RUNTIME_ERROR);
  EXPECT_TRUE(run.outcome.exited());
  EXPECT_EQ(run.outcome.exit_code, 4);
  EXPECT_EQ(run.outcome.message, "exited with status 4");
  EXPECT_EQ(Must(run.outcome.output.ReadAll()), "word in file\n");
  EXPECT_EQ(run.outcome.errors.Bytes(), "oops\n");
  ASSERT_EQ(run.outcome.files.size(), 1);
  EXPECT_EQ(Must(run.outcome.files.at("out").ReadAll()), "kept\n");
}

TEST_F(RunTest, ACompileErrorIsAResultAndAWrongRequestIsAnError) {
  const RunResult run = Must(Run({{.files = {{"a.c", Content("?")}}}}));
  EXPECT_EQ(run.compile.verdict(), v1::VERDICT_COMPILE_ERROR);
  EXPECT_EQ(run.outcome.verdict, v1::VERDICT_SKIPPED);
  EXPECT_TRUE(absl::IsInvalidArgument(Run({{.files = {{"a.unknown", Content("")}}}}).status()));
  EXPECT_TRUE(absl::IsInvalidArgument(Run({Bash(""), {.limits = {.memory_bytes = 1}}}).status()));
}

TEST_F(RunTest, ACancelledRunGivesNoVerdict) {
  EXPECT_TRUE(absl::IsCancelled(
      Run({.code = Bash("sleep 1000"),
           .invocation = {.limits = {.time = absl::Minutes(10)}},
           .on_compiled = [this](const v1::CompileResult&) { cancellation_.Cancel(); }})
          .status()));
}

constexpr char kManager[] =
    "echo 3 >&3; read a <&4 || exit 1; echo $a >&5; read b <&6 || exit 2; echo $b; ((b == 7))";

TEST_F(RunTest, AManagerTalksToSeveralSolutions) {
  const std::vector<Outcome> all =
      Communicate(kManager, "read n; echo $((2 * n))", "read n; echo $((n + 1))");
  for (const Outcome& outcome : all) EXPECT_TRUE(outcome.ended_well()) << outcome.Explanation();
  EXPECT_EQ(Must(all[0].output.ReadAll()), "7\n");
}

TEST_F(RunTest, AManagersRejectionStopsEverySolution) {
  const std::vector<Outcome> all = Communicate(kManager, "echo 1; sleep 100", "echo 1; sleep 100");
  EXPECT_EQ(all[0].exit_code, 1);
  EXPECT_EQ(all[1].ending, v1::Run::ENDING_STOPPED);
  EXPECT_EQ(all[2].ending, v1::Run::ENDING_STOPPED);
}

TEST_F(RunTest, OnlyTheSolutionThatLeftTheManagerWaitingIsCutShort) {
  const std::vector<Outcome> all = Communicate(kManager, "read n; echo 6", "read n; exit 9");
  EXPECT_EQ(all[0].exit_code, 2);
  EXPECT_TRUE(all[1].ended_well());
  EXPECT_FALSE(all[1].cut_short);
  EXPECT_EQ(all[2].exit_code, 9);
  EXPECT_TRUE(all[2].cut_short);
}

TEST_F(RunTest, ADeadlockEndsAtTheSolutionsWallLimit) {
  const std::vector<Outcome> all = Communicate(kManager, "read n; read n", "read n");
  EXPECT_EQ(all[1].ending, v1::Run::ENDING_WALL_LIMIT);
  EXPECT_EQ(all[2].ending, v1::Run::ENDING_WALL_LIMIT);
  EXPECT_TRUE(all[0].exited());
}

}  // namespace
}  // namespace juiz
