// Problems with no plugin, through the whole judge and the real sandbox.

#include <gmock/gmock.h>

#include <csignal>
#include <thread>

#include "absl/strings/str_cat.h"
#include "services/base/future.h"
#include "services/base/random.h"
#include "services/judge/judge.h"
#include "tests/support/support.h"

namespace juiz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr v1::Verdict kAccepted = v1::VERDICT_ACCEPTED;
constexpr v1::Verdict kWrong = v1::VERDICT_WRONG_ANSWER;
constexpr v1::Verdict kPresentation = v1::VERDICT_PRESENTATION_ERROR;
constexpr v1::Verdict kCrashed = v1::VERDICT_RUNTIME_ERROR;
constexpr v1::Verdict kTooSlow = v1::VERDICT_TIME_LIMIT_EXCEEDED;
constexpr v1::Verdict kJudgeError = v1::VERDICT_JUDGE_ERROR;
constexpr v1::Verdict kSkipped = v1::VERDICT_SKIPPED;

Code Source(const std::string& name, const std::string& text) {
  return {.name = name, .files = {{name, Content(text)}}};
}
Code Script(const std::string& text) { return Source("script.sh", text); }

struct Judged {
  std::vector<v1::Verdict> verdicts() const {
    std::vector<v1::Verdict> all(results.size());
    std::ranges::transform(results, all.begin(), &v1::TestResult::verdict);
    return all;
  }

  v1::CompileResult compile;
  std::vector<v1::TestResult> results;
  v1::Summary summary;
  // Of all the tests together.
  std::string output;
};

class JuryTest : public testing::Test {
 protected:
  JuryTest() { Open(1); }

  // Tests share one cache, so that each self-test runs once for the suite.
  void Open(int slots, absl::Duration jury_time = absl::Seconds(20)) {
    judge_ = Must(Judge::Open({.data_folder = InstallRoot() / "test-data",
                               .slots = slots,
                               .jury_limits = {.time = jury_time}}));
  }

  void AddTest(const std::string& input, const std::string& answer) {
    problem_.tests.push_back({.input = Content(input), .answer = Content(answer)});
  }

  std::shared_ptr<const LoadedProblem> Loaded() const {
    auto loaded = std::make_shared<LoadedProblem>(LoadedProblem{problem_});
    SetTestPoints(loaded->problem);
    return loaded;
  }

  static Judged Finish(const std::shared_ptr<Evaluation>& evaluation) {
    Judged judged;
    while (true) {
      const std::optional<EvaluationEvent> next = Must(evaluation->Next());
      if (!next) {
        absl::SleepFor(absl::Milliseconds(1));
      } else if (const auto* compile = std::get_if<v1::CompileResult>(&*next)) {
        judged.compile = *compile;
      } else if (const auto* results = std::get_if<TestResults>(&*next)) {
        for (const v1::TestResult& result : results->batch.results())
          judged.results.push_back(result);
        for (const Content& output : results->outputs) judged.output += Must(output.ReadAll());
      } else if (const auto* summary = std::get_if<v1::Summary>(&*next)) {
        judged.summary = *summary;
        return judged;
      }
    }
  }

  std::shared_ptr<Evaluation> Start(absl::StatusOr<EvaluationRequest> request) {
    return Must(judge_->Evaluate(Must(std::move(request)), [] {}));
  }

  Judged Evaluate(const Code& code, bool run_every_test = false) {
    using enum GroupScorer::Skipping;
    const auto loaded = Loaded();
    return Finish(Start(
        EvaluationRequest{.loaded = loaded,
                          .pipeline = {code, problem_.limits},
                          .scorer = MakeScorer(loaded->problem, run_every_test ? kNone : kByGroups),
                          .return_outputs = true}));
  }

  Problem problem_{.limits = {.time = absl::Seconds(10)}};
  std::unique_ptr<Judge> judge_;
};

TEST_F(JuryTest, EachConventionHasItsOwnArgumentsAndStatuses) {
  AddTest("in\r\n", "ans\n");
  const struct {
    Convention convention;
    const char* files;  // Input, answer, output.
    const char* flag;
    const char* accept;
    const char* reject;
  } cases[] = {{Convention::kIcpc, "$1 $2 -", "$4", "exit 42", "exit 43"},
               {Convention::kTestlib, "$2 $4 $3", "$1", "exit 0", "exit 1"},
               {Convention::kBoca, "$3 $2 $1", "$4", "exit 4", "exit 6"},
               {Convention::kCms, "$1 $2 $3", "$4", "echo 1.0", "echo 0"}};
  problem_.settings.checker_arguments = {"flag"};
  for (const auto& c : cases) {
    problem_.checkers = {{Script(absl::StrCat("if [ \"$(cat ", c.files, " | tr '\\n' ,)", c.flag,
                                              "\" = in,ans,out,flag ]; then ", c.accept, "; else ",
                                              c.reject, "; fi")),
                          c.convention}};
    EXPECT_EQ(Evaluate(Script("echo out")).summary.verdict(), kAccepted) << c.files;
    EXPECT_EQ(Evaluate(Script("echo ans")).summary.verdict(), kWrong) << c.files;
  }
}

TEST_F(JuryTest, ACheckerFindsItsFilesUnderTheNamesOfItsOwnJudge) {
  AddTest("in\n", "ans\n");
  problem_.checkers = {
      {Script("echo 0; echo $(cat input.txt correct_output.txt user_output.txt) >&2"),
       Convention::kCms}};
  EXPECT_EQ(Evaluate(Script("echo out")).results[0].message(), "in ans out");

  problem_.checkers = {
      {Script("echo $1 $(cat team/* output/* input/*); exit 4"), Convention::kBoca}};
  const std::pair<std::string, std::string> names[] = {
      {"A_2.in", "A_2.in"}, {"big/7", "7"}, {"my test", "test"},
      {"..", "test"},       {"", "test"},   {std::string(256, 'a'), "test"}};
  for (const auto& [name, file] : names) {
    problem_.tests[0].name = name;
    EXPECT_THAT(Evaluate(Script("echo out")).results[0].jury_message(),
                testing::EndsWith("team/" + file + " out ans in"));
  }
}

TEST_F(JuryTest, ReadsScoresAndKeepsTheJurysWordsApart) {
  AddTest("", "");
  problem_.checker_scores = true;
  problem_.groups = {{.members = {{.test = 0, .points = 10}},
                      .aggregation = Group::Aggregation::kSum,
                      .max_score = 10}};
  const struct {
    Convention convention;
    const char* script;
    v1::Verdict verdict;
    double score;
  } cases[] = {
      {Convention::kIcpc, "echo secret >$3judgemessage.txt; exit 43", kWrong, 0},
      {Convention::kIcpc, "echo secret >&2; echo 7 >$3score.txt; exit 42", kAccepted, 7},
      {Convention::kIcpc, "echo secret; echo .5 >$3score_multiplier.txt; exit 42", kAccepted, 5},
      {Convention::kIcpc, "echo secret; echo nan >$3score.txt; exit 42", kJudgeError, 0},
      {Convention::kIcpc, "echo secret >&2; exit 0", kJudgeError, 0},
      {Convention::kIcpc, "echo secret >&2; kill -SEGV $$", kJudgeError, 0},
      {Convention::kTestlib, "echo secret >&2; exit 2", kPresentation, 0},
      {Convention::kTestlib, "echo secret >&2; exit 3", kJudgeError, 0},
      {Convention::kTestlib, "echo points 2.5 secret >&2; exit 7", kWrong, 2.5},
      {Convention::kTestlib, "echo points 10 secret >&2; exit 7", kAccepted, 10},
      {Convention::kBoca, "echo secret; exit 5", kPresentation, 0},
      {Convention::kCms, "echo 0.3; printf 'close\\nsecret' >&2", kWrong, 3},
      {Convention::kCms, "echo secret", kJudgeError, 0}};
  for (const auto& c : cases) {
    SCOPED_TRACE(c.script);
    problem_.checkers = {{Script(c.script), c.convention}};
    const Judged judged = Evaluate(Script(""));
    EXPECT_EQ(judged.summary.verdict(), c.verdict);
    EXPECT_EQ(judged.summary.score(), c.score);
    EXPECT_THAT(judged.results[0].jury_message(), HasSubstr("secret"));
    EXPECT_THAT(judged.results[0].message(), Not(HasSubstr("secret")));
  }
  problem_.checkers = {{Script("echo too short >$3teammessage.txt; exit 43")}};
  EXPECT_EQ(Evaluate(Script("")).results[0].message(), "too short");
}

TEST_F(JuryTest, HoldsAScoreToWhatTheTestIsWorth) {
  AddTest("", "");
  problem_.checker_scores = true;
  problem_.groups = {{.members = {{.test = 0, .points = 10}},
                      .aggregation = Group::Aggregation::kSum,
                      .max_score = 10}};
  const auto judge = [&](const char* script, Convention convention = Convention::kIcpc) {
    problem_.checkers = {{Script(script), convention}};
    return Evaluate(Script("")).summary;
  };
  problem_.score_rule = ScoreRule::kRequired;
  EXPECT_EQ(judge("exit 42").verdict(), kJudgeError);
  problem_.score_rule = ScoreRule::kBounded;
  EXPECT_EQ(judge("exit 42").score(), 10);
  for (const char* script : {"echo 11 >$3score.txt; exit 42", "echo -1 >$3score.txt; exit 42",
                             "echo 1 >$3score.txt; exit 43",
                             "echo 1 | tee $3score.txt $3score_multiplier.txt; exit 42"}) {
    EXPECT_EQ(judge(script).verdict(), kJudgeError) << script;
  }
  EXPECT_EQ(judge("echo points 20 >&2; exit 7", Convention::kTestlib).score(), 10);
  problem_.groups[0].members[0].points = 0;
  problem_.score_rule = ScoreRule::kFree;
  EXPECT_EQ(judge("echo points 0.01 >&2; exit 7", Convention::kTestlib).verdict(), kJudgeError);

  problem_.groups[0].range = {1, 10};
  const v1::Summary beyond = judge("echo 11 >$3score.txt; exit 42");
  EXPECT_EQ(beyond.verdict(), kJudgeError);
  EXPECT_THAT(beyond.message(), HasSubstr("at most 10"));
  const v1::Summary broken = Evaluate(Source("a.c", "?")).summary;
  EXPECT_EQ(broken.verdict(), v1::VERDICT_COMPILE_ERROR);
  EXPECT_EQ(broken.message(), "");
}

TEST_F(JuryTest, JuryCodeThatHangsOrDoesNotCompileIsAJudgeError) {
  AddTest("", "");
  problem_.checkers = {{Source("check.c", "secret")}};
  const Judged judged = Evaluate(Script(""));
  EXPECT_EQ(judged.summary.verdict(), kJudgeError);
  EXPECT_EQ(judged.results[0].message(), "the checker check.c could not be compiled");
  EXPECT_THAT(judged.results[0].jury_message(), HasSubstr("secret"));

  Open(1, absl::Milliseconds(50));
  problem_.checkers = {{Script("while :; do :; done")}};
  EXPECT_EQ(Evaluate(Script("")).summary.verdict(), kJudgeError);
  problem_.checkers.clear();
  problem_.kind.emplace<InteractiveProblem>().interactor = {Script("sleep 1000")};
  EXPECT_EQ(Evaluate(Script("")).summary.verdict(), kJudgeError);
}

// Asks for 7, and leaves as soon as it has a reply.
constexpr char kInteractor[] = R"(
#include <stdio.h>
int main(void) {
  int reply;
  puts("7");
  fflush(stdout);
  if (scanf("%d", &reply) != 1) return 43;
  puts("bye");
  return reply == 7 ? 42 : 43;
})";

// --gtest_repeat=40 makes it 1,000 times.
TEST_F(JuryTest, AnInteractiveVerdictDoesNotDependOnWhichSideExitsFirst) {
  constexpr int kRuns = 25;
  for (int i = 0; i < kRuns; ++i) AddTest("", "");
  problem_.kind.emplace<InteractiveProblem>().interactor = {Source("interactor.c", kInteractor)};
  const std::pair<const char*, v1::Verdict> cases[] = {
      {R"(write(1, "7\n", 2);)", kAccepted},
      {R"(write(1, "7\n", 2); while (read(0, b, 1) > 0); write(1, b, sizeof b);)", kAccepted},
      {R"(write(1, "7\n", 2); return 1;)", kCrashed},
      {R"(write(1, "7\n", 2); while (read(0, b, 1) > 0); return 1;)", kCrashed},
      {"", kWrong},
      {"return 1;", kCrashed},
      {R"(write(1, "8\n", 2); return 1;)", kWrong},
      {R"(write(1, "8\n", 2); while (read(0, b, 1) > 0); return 1;)", kWrong},
      {R"(for (;;) write(1, "8\n", 2);)", kWrong}};
  for (const auto& [body, verdict] : cases) {
    const Code code = Source(
        "a.c", absl::StrCat("#include <unistd.h>\nchar b[2 << 20];\nint main(void) {", body, "}"));
    EXPECT_EQ(Evaluate(code).verdicts(), std::vector(kRuns, verdict)) << body;
  }
}

TEST_F(JuryTest, ASolutionThatLeavesTheInteractorWaitingIsTooSlow) {
  AddTest("", "");
  problem_.limits.time = absl::Milliseconds(100);
  problem_.kind.emplace<InteractiveProblem>().interactor = {Source("interactor.c", kInteractor)};
  EXPECT_EQ(Evaluate(Script("read a; read b")).summary.verdict(), kTooSlow);
  EXPECT_EQ(Evaluate(Script("echo 7; while :; do :; done")).summary.verdict(), kTooSlow);
}

TEST_F(JuryTest, ASolutionThatWakesNowAndThenIsStillAsleep) {
  AddTest("", "");
  problem_.kind.emplace<InteractiveProblem>().interactor = {Source("interactor.c", kInteractor)};
  const Judged judged = Evaluate(Source("a.c", R"(
#include <pthread.h>
#include <unistd.h>
void* rest(void* unused) { for (;;) pause(); }
int main(void) {
  pthread_t thread;
  for (int i = 0; i < 50; ++i) pthread_create(&thread, 0, rest, 0);
  for (;;) usleep(1000);
})"));
  EXPECT_EQ(judged.results.at(0).solution_run().ending(), v1::Run::ENDING_WALL_LIMIT);
}

TEST_F(JuryTest, ASlowInteractorDoesNotUseTheSolutionsWallTime) {
  AddTest("", "");
  problem_.limits.time = absl::Milliseconds(100);
  problem_.kind.emplace<InteractiveProblem>().interactor = {
      Script("until read -ra f </proc/$$/stat; ((f[13] + f[14] >= 140)); do :; done\n"
             "echo 7; read a; exit $((a == 7 ? 42 : 43))")};
  EXPECT_EQ(Evaluate(Script("read a; echo $a")).summary.verdict(), kAccepted);
}

// Spends a while on each query, asleep or computing, and accepts at a 0.
Code SlowInteractor(bool computes, int milliseconds) {
  return Source("interactor.c",
                absl::StrCat("enum { COMPUTES = ", computes, ", MS = ", milliseconds, "};", R"(
#include <stdio.h>
#include <time.h>
#include <unistd.h>
int main(void) {
  for (int query; scanf("%d", &query) == 1; fflush(stdout)) {
    if (query == 0) return 42;
    if (!COMPUTES) usleep(1000 * MS);
    for (clock_t end = clock() + CLOCKS_PER_SEC / 1000 * MS; COMPUTES && clock() < end;) continue;
    puts("no");
  }
  return 43;
})"));
}

TEST_F(JuryTest, EndlessQueriesToASlowInteractorAreTooSlow) {
  AddTest("", "");
  problem_.limits.time = absl::Milliseconds(100);
  // Only the rules for endless queries can end these tests before the test runner gives up.
  Open(1, absl::Hours(1));
  const auto verdict = [&](bool computes, const char* script) {
    problem_.kind.emplace<InteractiveProblem>().interactor = {SlowInteractor(computes, 20)};
    return Evaluate(Script(script)).summary.verdict();
  };
  EXPECT_EQ(verdict(false, "yes 1"), kTooSlow);
  EXPECT_EQ(verdict(true, "yes 1"), kTooSlow);
  EXPECT_EQ(verdict(false, "while echo 1; do read a; done"), kTooSlow);
  EXPECT_EQ(verdict(false, "seq 100000; while :; do :; done"), kTooSlow);
  EXPECT_EQ(verdict(false, "seq 100000; exit 1"), kCrashed);
}

TEST_F(JuryTest, AnInteractorThatSleepsOverItsRepliesDoesNotUseTheSolutionsWallTime) {
  AddTest("", "");
  problem_.limits.time = absl::Milliseconds(100);
  for (const int queries : {1, 50}) {
    problem_.kind.emplace<InteractiveProblem>().interactor = {
        SlowInteractor(false, 1500 / queries)};
    const Code code =
        Script(absl::StrCat("for i in {1..", queries, "}; do echo 1; read a; done; echo 0"));
    EXPECT_EQ(Evaluate(code).summary.verdict(), kAccepted) << queries;
  }
}

TEST_F(JuryTest, ATestlibInteractorLeavesItsOutputForTheChecker) {
  AddTest("3\n", "6\n");
  AddTest("3\n", "7\n");
  problem_.tests.push_back({.input = Content("4\n")});
  problem_.kind.emplace<InteractiveProblem>().interactor = {
      Script("cat $1; read a; echo $a $4 >$2"), Convention::kTestlib};
  // The interactor must not get these.
  problem_.settings.checker_arguments = {"--group", "a"};
  problem_.checkers = {{Script("cmp $4 $5"), Convention::kTestlib}};
  const Judged judged = Evaluate(Script("read a; echo $((2 * a))"));
  EXPECT_THAT(judged.verdicts(), ElementsAre(kAccepted, kWrong, v1::VERDICT_UNCHECKED));
  EXPECT_EQ(judged.output, "6\n6\n8\n");
}

TEST_F(JuryTest, AProgramMayUseNamedFiles) {
  AddTest("5\n", "5\n");
  problem_.input_file = "input.txt";
  problem_.output_file = "output.txt";
  problem_.limits.output_bytes = 100;
  EXPECT_EQ(Evaluate(Script("echo noise; cp input.txt output.txt")).summary.verdict(), kAccepted);
  EXPECT_EQ(Evaluate(Script("echo 5")).results[0].message(), "wrote no file named \"output.txt\"");
  EXPECT_EQ(Evaluate(Script("seq 100 >output.txt")).summary.verdict(),
            v1::VERDICT_OUTPUT_LIMIT_EXCEEDED);
}

TEST_F(JuryTest, IncludedFilesAreCompiledWithTheSubmission) {
  AddTest("", "6\n");
  problem_.included["c"] = {
      {"grader.c", Content("#include <stdio.h>\nint f(void); int main() { printf(\"%d\", f()); }")},
      {"task.h", Content("#define N 3")}};
  Code code = Source("a.c", "#include \"task.h\"\nint f(void) { return 2 * N; }");
  code.files.push_back({"task.h", Content("#define N 4")});
  EXPECT_EQ(Evaluate(code).summary.verdict(), kAccepted);

  problem_.included[""] = {{"main.sh", Content(". \"${0%/*}/task.sh\"; twice 3")}};
  problem_.submission_name = "task";
  EXPECT_EQ(Evaluate(Source("main.sh", "twice() { echo $((2 * $1)); }")).summary.verdict(),
            kAccepted);
}

TEST_F(JuryTest, NoSubmissionGoesAroundTheDriver) {
  AddTest("", "6\n");
  problem_.included["python"] = {{"__main__.py", Content("from a import f\nprint(f())")}};
  EXPECT_EQ(Evaluate(Source("a.py", "def f(): return 6")).summary.verdict(), kAccepted);
  problem_.needs_grader = true;
  const Judged refused = Evaluate(Script("echo 6"));
  EXPECT_EQ(refused.summary.verdict(), v1::VERDICT_COMPILE_ERROR);
  EXPECT_THAT(refused.compile.log(), HasSubstr("none for Bash"));
}

TEST_F(JuryTest, AProgramFindsItsDataFilesInItsWorkingFolder) {
  AddTest("", "");
  problem_.included[""] = {{"words/all.txt", Content("pato\r\n")}, {"secret.h", Content("")}};
  problem_.checkers = {{Script("cmp - wanted.txt && exit 42; exit 43")}};
  problem_.checkers.at(0).code.files.push_back({"wanted.txt", Content("words\npato\r\n")});
  EXPECT_EQ(Evaluate(Script("ls; cat words/all.txt")).summary.verdict(), kAccepted);
}

TEST_F(JuryTest, ASubmissionsDataNeitherBlocksItsInputNorPassesForItsOutput) {
  AddTest("7\n", "7\n");
  problem_.input_file = "input.txt";
  problem_.output_file = "output.txt";
  Code code = Script("cp input.txt output.txt");
  code.files.push_back({"input.txt/x", Content("\xFF\xFE")});
  EXPECT_EQ(Evaluate(code).summary.verdict(), kAccepted);
  code = Script("");
  code.files.push_back({"output.txt", Content("7\n")});
  EXPECT_EQ(Evaluate(code).summary.verdict(), v1::VERDICT_WRONG_ANSWER);
}

// Waits for a process of this name, other than `not_this`.
pid_t AwaitNamed(const std::string& name, pid_t not_this = 0) {
  pid_t found = 0;
  EXPECT_TRUE(Eventually([&] {
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
      if (!ReadFile(entry.path() / "cmdline").value_or("").starts_with(name + '\0')) continue;
      if (const pid_t pid = std::stoi(entry.path().filename()); pid != not_this) found = pid;
    }
    return found != 0;
  }));
  return found;
}

// Kills the run that waits for a child of this name, then lets the next such run go on.
void KillFirstRun(const std::string& name) {
  const pid_t first = AwaitNamed(name);
  const std::string status = Must(ReadFile(absl::StrCat("/proc/", first, "/status")));
  kill(std::stoi(status.substr(status.find("PPid:") + 5)), SIGKILL);
  const pid_t second = AwaitNamed(name, first);
  ASSERT_NE(second, 0);
  kill(second, SIGKILL);
}

TEST_F(JuryTest, ARunThatIsKilledFromOutsideIsRunAgain) {
  AddTest("", "");
  problem_.limits.time = absl::Seconds(30);
  const std::string name = RandomUuid();
  const std::string wait = absl::StrCat("(exec -a ", name, " sleep 100); exit ");
  const auto verdict_after_a_kill = [&](const Code& code) {
    const std::jthread killer(KillFirstRun, name);
    return Evaluate(code).summary.verdict();
  };
  EXPECT_EQ(verdict_after_a_kill(Script(wait + "0")), kAccepted);
  problem_.checkers = {{Script(wait + "42")}};
  EXPECT_EQ(verdict_after_a_kill(Script("")), kAccepted);
  problem_.checkers.clear();
  problem_.kind.emplace<InteractiveProblem>().interactor = {Script("exit 42")};
  EXPECT_EQ(verdict_after_a_kill(Script(wait + "0")), kAccepted);
}

TEST_F(JuryTest, StreamedTestsUseTheProblemsSettingsAndShareThePoints) {
  AddTest("", "");
  problem_.groups = {{.members = {{.test = 0}}, .max_score = 7}};
  problem_.settings.comparison = {.kind = Comparison::Kind::kTokens, .absolute_tolerance = 0.1};
  problem_.language_limits["bash"].time = absl::Seconds(7);
  v1::EvaluateStart start;
  EXPECT_THAT(std::string(PlanEvaluation(*judge_, Loaded(), start).status().message()),
              HasSubstr("give a source"));
  v1::SourceFile& file = *start.mutable_source()->add_files();
  file.set_name("a.sh");
  file.set_content("echo 1.05");
  const auto evaluation = Start(PlanEvaluation(*judge_, Loaded(), start));
  Must(evaluation->Add(std::make_shared<std::vector<juiz::Test>>(std::vector<juiz::Test>{
      {.group = "a", .answer = Content("1")}, {.group = "b", .answer = Content("2")}})));
  evaluation->Close();
  const Judged judged = Finish(evaluation);
  EXPECT_EQ(judged.summary.score(), 50);
  EXPECT_EQ(judged.compile.limits().time_seconds(), 7);
  EXPECT_EQ(Describe(*Loaded()).comparison(), "tokens, numbers within 0.1 absolute");
}

TEST_F(JuryTest, SkipsTheSameTestsWithAnyNumberOfSlots) {
  for (const char* input : {"sleep .1", "exit 1", "echo 1", "echo 1"}) AddTest(input, "1");
  problem_.groups = {
      {.members = {{.group = 1}, {.group = 2}}, .aggregation = Group::Aggregation::kSum},
      {.members = {{.test = 0}, {.test = 1}, {.test = 2}, {.test = 3}},
       .max_score = 70,
       .stop_on_failure = true},
      {.members = {{.test = 3}}, .max_score = 30}};
  for (const int slots : {1, 4}) {
    Open(slots);
    const Judged judged = Evaluate(Script("eval \"$(cat)\""));
    EXPECT_THAT(judged.verdicts(), ElementsAre(kWrong, kSkipped, kSkipped, kAccepted));
    EXPECT_EQ(judged.summary.verdict(), kWrong);
    EXPECT_EQ(judged.summary.score(), 30);
  }
  EXPECT_THAT(Evaluate(Script("eval \"$(cat)\""), /*run_every_test=*/true).verdicts(),
              ElementsAre(kWrong, kCrashed, kAccepted, kAccepted));
  const Judged broken = Evaluate(Source("a.c", "?"));
  EXPECT_EQ(broken.summary.verdict(), v1::VERDICT_COMPILE_ERROR);
  EXPECT_EQ(broken.summary.score(), 0);
}

TEST_F(JuryTest, ValidatesWithThePackagesValidators) {
  for (const char* input : {"5", "50", "-1", "crash"}) AddTest(input, "");

  EXPECT_TRUE(absl::IsInvalidArgument(PlanValidation(Loaded(), /*problem_tests=*/true).status()));
  problem_.validators = {
      {Source("most.sh", "read n; [ $n = crash ] && kill -SEGV $$; [ $n -le $1 ] && exit 42")},
      {Source("least.sh", "read n; [ $n -ge $1 ]"), Convention::kTestlib}};
  problem_.settings.validator_arguments = {{"most.sh", {"10"}}, {"", {"0"}}};
  AddTest("8", "");
  problem_.tests.back().other_settings = {
      std::make_shared<TestSettings>(TestSettings{.validator_arguments = {{"", {"7"}}}})};
  EXPECT_THAT(Finish(Start(PlanValidation(Loaded(), /*problem_tests=*/true))).verdicts(),
              ElementsAre(kAccepted, v1::VERDICT_INVALID_INPUT, v1::VERDICT_INVALID_INPUT,
                          kJudgeError, v1::VERDICT_INVALID_INPUT));
}

TEST_F(JuryTest, AnInputThatNoValidatorCanReadIsUncheckedWhateverItsAnswer) {
  AddTest("1", "2");
  AddTest("1", "");
  problem_.validators = {{Source("validator.unknown", "")}};
  const Judged judged = Finish(Start(PlanValidation(Loaded(), /*problem_tests=*/true)));
  EXPECT_THAT(judged.verdicts(), ElementsAre(v1::VERDICT_UNCHECKED, v1::VERDICT_UNCHECKED));
  EXPECT_THAT(judged.results[0].message(), HasSubstr("cannot run here"));
}

TEST_F(JuryTest, EachResultSaysInFieldsHowItsRunEnded) {
  problem_.limits = {
      .time = absl::Milliseconds(500), .memory_bytes = 32 * kMiB, .output_bytes = 100};
  for (const char* input : {"echo noise >&2; echo 1", "echo why >&2", "echo why >&2; exit 3",
                            "kill -SEGV $$", "while :; do :; done", "sleep 100", "seq 1000",
                            "a=x; while :; do a=$a$a; done", "seq 100000 >&2"}) {
    AddTest(input, "1");
  }
  std::vector<std::string> runs;
  std::vector<v1::TestResult> results = Evaluate(Script("eval \"$(cat)\"")).results;
  const std::string long_errors = results.back().solution_run().errors();
  results.pop_back();
  for (const v1::TestResult& result : results) {
    const v1::Run& run = result.solution_run();
    runs.push_back(absl::StrCat(v1::Run::Ending_Name(run.ending()), " ",
                                run.has_exit_code() ? run.exit_code() : -1, " ", run.signal(), " ",
                                run.errors()));
  }
  EXPECT_THAT(runs, ElementsAre("ENDING_EXITED 0 0 ", "ENDING_EXITED 0 0 why\n",
                                "ENDING_EXITED 3 0 why\n", "ENDING_SIGNALED -1 11 ",
                                "ENDING_CPU_LIMIT -1 0 ", "ENDING_WALL_LIMIT -1 0 ",
                                "ENDING_OUTPUT_LIMIT -1 0 ", "ENDING_MEMORY_LIMIT -1 0 "));
  EXPECT_TRUE(long_errors.starts_with("1\n2\n") && long_errors.ends_with("\n100000\n"));
  EXPECT_LT(long_errors.size(), 1600);
}

TEST_F(JuryTest, ARejectedInteractiveSolutionIsStoppedAndTheJurysErrorsAreNotItsOwn) {
  AddTest("", "");
  problem_.kind = InteractiveProblem{{Script("read a; echo secret >&2; exit 43")}};
  const v1::TestResult result = Evaluate(Script("echo mine >&2; echo 1; sleep 100")).results[0];
  EXPECT_EQ(result.verdict(), kWrong);
  EXPECT_EQ(result.solution_run().ending(), v1::Run::ENDING_STOPPED);
  EXPECT_EQ(result.solution_run().errors(), "mine\n");
}

TEST_F(JuryTest, ACopyOfATestKeepsItsPoints) {
  AddTest("", "");
  AddTest("", "");
  problem_.groups = {{.members = {{.test = 0, .points = 10}, {.test = 1, .points = 4}}}};
  problem_.checkers = {{Script("echo points 4 >&2; exit 7"), Convention::kTestlib}};
  const auto evaluation = Start(
      EvaluationRequest{.loaded = Loaded(), .pipeline = {Script("")}, .problem_tests = false});
  Must(evaluation->Add(std::make_shared<std::vector<juiz::Test>>(Loaded()->problem.tests)));
  evaluation->Close();
  EXPECT_THAT(Finish(evaluation).verdicts(), ElementsAre(kWrong, kAccepted));
}

TEST_F(JuryTest, RunsAGenerator) {
  const Code code = Script("echo $1 $(cat); echo file >made; exit $2");
  const Cancellation cancellation;
  const auto run = [&](const char* status, const char* file) {
    const Invocation call{
        .arguments = {"a", status}, .input = InputFile::Of(Content("b")), .output_file = file};
    Outcome outcome = Must(Ask<absl::StatusOr<RunResult>>([&](const auto& done) {
                             judge_->Run({code, call}, cancellation, done);
                           }).get())
                          .outcome;
    BlameJudge(code.name, outcome);
    EXPECT_TRUE(outcome.ended_well() || outcome.verdict == kJudgeError);
    return outcome.message + Must(outcome.output.ReadAll());
  };
  EXPECT_EQ(run("0", ""), "a b\n");
  EXPECT_EQ(run("0", "made"), "file\n");
  EXPECT_EQ(run("0", "other"), "script.sh: wrote no file named \"other\"");
  EXPECT_EQ(run("3", ""), "script.sh: exited with status 3");
}

}  // namespace
}  // namespace juiz
