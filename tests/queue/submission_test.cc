// Submissions through real servers.

#include <csignal>
#include <set>
#include <thread>

#include "tests/queue/fixture.h"

namespace juiz {
namespace {

using absl::StatusCode;

class Submissions : public ContestTest {};
JUIZ_TEST_CONTESTS(Submissions);

// It holds its slot until it is stopped.
v1::CreateSubmissionRequest Endless() {
  v1::CreateSubmissionRequest request = InCOn("1 2", SumProgram("sleep(99);"));
  request.mutable_own_test()->mutable_limits()->set_time_seconds(20);
  return request;
}

TEST_P(Submissions, OneNodeTakesItAndAnotherJudgesIt) {
  const auto door = contest_.Start({"--slots", "0"});
  contest_.ImportSum(*door);
  const v1::Submission created = Must(door->Create(InC("sum", SumProgram())));
  EXPECT_EQ(created.obstacle(), "no server that judges is running");
  const Finished refused = door->Juiz({"test", "sum", "--source", Write("a.c", SumProgram())});
  EXPECT_EQ(refused.status, 3);
  EXPECT_THAT(refused.err, HasSubstr("has no slots"));

  const auto judge = contest_.Start({}, 1);
  Must(door->Await(created.id()));
  const v1::Judgement judgement = Must(door->Get(created.id())).judgement();
  EXPECT_EQ(judgement.summary().verdict(), v1::VERDICT_ACCEPTED);
  EXPECT_EQ(judgement.tests_size(), 3);
  EXPECT_THAT(door->Juiz({"problems", "sum", "--json"}).out,
              HasSubstr("\"" + judgement.problem_version() + "\""));
  EXPECT_EQ(judgement.problem_version().size(), 64);
  EXPECT_NE(judgement.compile().toolchain(), "");
  EXPECT_THAT(judge->Log(), HasSubstr("event=judged submission=" + created.id()));
}

TEST_P(Submissions, AKeyMakesOneSubmissionHoweverManyRace) {
  const auto one = contest_.Start({"--slots", "0"});
  const auto other = contest_.Start({"--slots", "0"}, 1);
  contest_.ImportSum(*one);
  v1::CreateSubmissionRequest request = InC("sum", SumProgram());
  request.set_idempotency_key("round 1");
  std::string ids[16];
  {
    std::vector<std::jthread> callers(std::size(ids));
    for (size_t i = 0; i < callers.size(); ++i) {
      callers[i] = std::jthread([&, i] {
        ids[i] = (i % 2 == 0 ? one : other)->Create(request).value_or(v1::Submission()).id();
      });
    }
  }
  EXPECT_THAT(ids, testing::Each(Must(one->List()).submissions().at(0).id()));
  EXPECT_EQ(Must(one->List()).submissions_size(), 1);

  ASSERT_EQ(one->Juiz({"delete", "sum"}).status, 0);
  EXPECT_EQ(Must(one->Create(request)).id(), ids[0]);
  request.set_stop_on_failure(true);
  EXPECT_THAT(one->Create(request), FailsWith(StatusCode::kAlreadyExists, ids[0]));
}

TEST_P(Submissions, AWatchGivesEachTestAsItEndsAndGoesOnElsewhere) {
  const auto judge = contest_.Start({"--slots", "1"});
  const auto door = contest_.Start({"--slots", "0"}, 1);
  contest_.ImportSum(*judge);
  v1::WatchSubmissionRequest watch;
  watch.set_id(
      Must(judge->Create(InC("sum", SumProgram(R"(if (a > 1) sleep(1); printf("%d\n", a + b);)"))))
          .id());
  std::vector<uint32_t> seen;
  v1::Submission last;
  const auto note = [&](const v1::Submission& submission) {
    last = submission;
    for (const v1::TestResult& result : submission.judgement().tests())
      seen.push_back(result.index());
  };
  Must(judge->Watch(
      watch, [&](const v1::Submission& submission) { return note(submission), seen.empty(); }));
  EXPECT_EQ(last.state(), v1::SUBMISSION_STATE_JUDGING);
  watch.set_attempt(last.judgement().attempt());
  watch.set_tests_seen(seen.size());
  Must(
      door->Watch(watch, [&](const v1::Submission& submission) { return note(submission), true; }));
  EXPECT_THAT(seen, ElementsAre(0, 1, 2));
  EXPECT_EQ(VerdictOf(last), v1::VERDICT_ACCEPTED);
}

TEST_P(Submissions, AnOwnTestGivesBackWhatTheProgramWrote) {
  const auto node = contest_.Start();
  v1::CreateSubmissionRequest request =
      InCOn("3 4", SumProgram(R"(printf("%d\n", a + b); fputs("oops", stderr); return a;)"));
  v1::TestResult result = node->Judge(request).judgement().tests().at(0);
  EXPECT_EQ(result.verdict(), v1::VERDICT_RUNTIME_ERROR);
  EXPECT_EQ(result.output(), "7\n");
  EXPECT_EQ(result.run().errors(), "oops");
  EXPECT_EQ(result.run().exit_code(), 3);
  request.mutable_own_test()->set_input("0 4");
  EXPECT_EQ(VerdictOf(node->Judge(request)), v1::VERDICT_UNCHECKED);
  request.mutable_own_test()->set_answer("5");
  EXPECT_EQ(VerdictOf(node->Judge(request)), v1::VERDICT_WRONG_ANSWER);

  request = InCOn("1000000", SumProgram("while (a--) putchar('x');"));
  EXPECT_EQ(node->Judge(request).judgement().tests().at(0).output(), std::string(1'000'000, 'x'));
  request.mutable_own_test()->set_input("2000000");
  EXPECT_EQ(VerdictOf(node->Judge(request)), v1::VERDICT_OUTPUT_LIMIT_EXCEEDED);
  request.mutable_own_test()->mutable_limits()->set_time_seconds(21);
  EXPECT_THAT(node->Create(request), FailsWith(StatusCode::kInvalidArgument, "20 s"));
}

TEST_P(Submissions, CancellingFreesTheSlotOnWhicheverNode) {
  const auto judge = contest_.Start({"--slots", "1", "--lease-time", "4"});
  const auto door = contest_.Start({"--slots", "0"}, 1);
  const std::string id = Must(door->Create(Endless())).id();
  ASSERT_TRUE(IsBeingJudged(*door, id));
  EXPECT_EQ(Must(door->Cancel(id)).state(), v1::SUBMISSION_STATE_CANCELLED);
  EXPECT_EQ(Must(door->Cancel(id)).state(), v1::SUBMISSION_STATE_CANCELLED);
  const v1::Submission next = door->Judge(InCOn("1 1", SumProgram()));
  EXPECT_THAT(judge->Log(), HasSubstr("event=lease_lost submission=" + id));
  EXPECT_FALSE(Must(door->Await(id)).has_judgement());
  EXPECT_THAT(door->Cancel(next.id()),
              FailsWith(StatusCode::kFailedPrecondition, "has its verdict"));
}

TEST_P(Submissions, ARejudgeTakesTheNewVersionAndWaitsForLiveOnes) {
  auto judge = contest_.Start({"--slots", "1"});
  const auto door = contest_.Start({"--slots", "0"}, 1);
  contest_.ImportSum(*door, /*offset=*/1);
  const v1::Submission first = door->Judge(InC("sum", SumProgram()));
  door->Judge(InCOn("1 1", SumProgram()));
  judge.reset();

  contest_.ImportSum(*door);
  v1::RejudgeSubmissionsRequest rejudge;
  rejudge.mutable_filter()->set_problem("sum");
  EXPECT_EQ(Must(door->Rejudge(rejudge)), 1);
  const std::string live = Must(door->Create(InC("sum", SumProgram()))).id();
  judge = contest_.Start({"--slots", "1"});
  const v1::Submission second = Must(door->Await(first.id()));
  EXPECT_EQ(VerdictOf(second), v1::VERDICT_ACCEPTED);
  ASSERT_EQ(second.earlier_size(), 1);
  EXPECT_EQ(second.earlier(0).summary().verdict(), v1::VERDICT_WRONG_ANSWER);
  EXPECT_NE(second.earlier(0).problem_version(), second.judgement().problem_version());
  EXPECT_LT(judge->Log().find("event=judged submission=" + live),
            judge->Log().find("event=claimed submission=" + first.id()));
}

TEST_P(Submissions, ARejudgeThatCannotRunLeavesTheVerdictThatStood) {
  const std::string no_bash = Write("languages.yaml", "bash: {tools: [no-such-shell]}\n");
  const auto node = contest_.Start({"--languages", no_bash, "--expiry-time", "0.5"});
  contest_.ImportSum(*node);
  v1::RejudgeSubmissionsRequest rejudge;
  rejudge.set_id(node->Judge(InC("sum", SumProgram())).id());
  const std::string package = contest_.WriteSum();
  Must(WriteFile(package + "/output_validator/check.sh", "exit 43\n"));
  const std::pair<std::vector<std::string>, const char*> changes[] = {
      {{"import", package}, "no running server has the language bash"},
      {{"delete", "sum"}, "there is no problem"}};
  for (const auto& change : changes) {
    ASSERT_EQ(node->Juiz(change.first).status, 0);
    Must(node->Rejudge(rejudge));
    EXPECT_EQ(VerdictOf(Must(node->Await(rejudge.id()))), v1::VERDICT_ACCEPTED);
    EXPECT_TRUE(Eventually([&] {
      return Says(node->Log(), "event=rejudge_dropped submission=" + rejudge.id() + " ") &&
             Says(node->Log(), change.second);
    }));
  }
}

TEST_P(Submissions, SlowOnesThatCameAfterQuickOnesAreNotHoarded) {
  const auto node = contest_.Start({"--slots", "1"});
  for (int i = 0; i < 3; ++i) node->Judge(InCOn("1 2", SumProgram()));
  for (int i = 0; i < 6; ++i) Must(node->Create(Endless()));
  absl::SleepFor(absl::Milliseconds(100));
  v1::ListSubmissionsRequest list;
  list.mutable_filter()->set_state(v1::SUBMISSION_STATE_QUEUED);
  EXPECT_TRUE(Eventually([&] { return Must(node->List(list)).submissions_size() == 5; }));
}

TEST_P(Submissions, AFullQueueSaysWhenToReturnAndOtherCallersStillGetIn) {
  const std::string flood = contest_.NewToken("flood", "submitter");
  const std::string calm = contest_.NewToken("calm", "submitter");
  const auto node = contest_.Start({"--slots", "0", "--queue-limit", "7"});
  const Platform flooder(node->address(), flood);
  std::vector<std::string> ids(7);
  for (std::string& id : ids) id = Must(flooder.Create(InCOn("", ""))).id();
  const auto refused = flooder.Create(InCOn("", ""));
  EXPECT_THAT(refused,
              FailsWith(StatusCode::kResourceExhausted, "7 submissions waiting; try again in"));
  EXPECT_THAT(refused, FailsWith(StatusCode::kResourceExhausted, "000 ms]"));
  Must(Platform(node->address(), calm).Create(InCOn("", "")));

  v1::ListSubmissionsRequest list;
  list.set_page_size(3);
  std::vector<std::string> listed;
  do {
    const v1::ListSubmissionsResponse page = Must(flooder.List(list));
    for (const v1::Submission& submission : page.submissions())
      listed.insert(listed.begin(), submission.id());
    list.set_page_token(page.next_page_token());
  } while (!list.page_token().empty());
  EXPECT_EQ(listed, ids);
  Must(flooder.Cancel(ids[3]));
  EXPECT_TRUE(Eventually([&] { return flooder.Create(InCOn("", "")).ok(); }));
}

TEST_P(Submissions, OneThatNobodyCanJudgeSaysSoAndExpires) {
  const std::string languages =
      Write("languages.yaml", "c: {tools: [no-such-compiler], places: []}\n");
  const auto node = contest_.Start({"--languages", languages, "--expiry-time", "0.5"});
  const v1::Submission created = Must(node->Create(InCOn("", "")));
  EXPECT_EQ(created.obstacle(), "no running server has the language c");
  const v1::Submission ended = Must(node->Await(created.id()));
  EXPECT_EQ(VerdictOf(ended), v1::VERDICT_JUDGE_ERROR);
  EXPECT_THAT(ended.judgement().error(), HasSubstr("expired after 500ms: " + created.obstacle()));
  EXPECT_THAT(node->Log(), Not(HasSubstr("event=claimed")));
}

TEST_P(Submissions, APluginsProblemGoesToTheNodeThatHasIt) {
  const auto without = contest_.Start();
  EXPECT_THAT(without->Create(InC("zip", "")), FailsWith(StatusCode::kNotFound, "no problem"));
  const auto with = contest_.Start({"--plugins", InstallRoot() / "lib/juiz/plugins"}, 1);
  const v1::Submission judged = without->Judge(InC("zip", SumProgram()));
  EXPECT_EQ(VerdictOf(judged), v1::VERDICT_WRONG_ANSWER);
  EXPECT_EQ(judged.judgement().problem_version().size(), 64);
  EXPECT_THAT(without->Log(), Not(HasSubstr("event=claimed")));
}

TEST_P(Submissions, ACleanShutdownHandsItsLeasesBack) {
  const auto judge = contest_.Start({"--lease-time", "3600"});
  const auto door = contest_.Start({"--slots", "0"}, 1);
  const std::string id = Must(door->Create(Endless())).id();
  ASSERT_TRUE(IsBeingJudged(*door, id));
  v1::WatchSubmissionRequest watch;
  watch.set_id(id);
  const absl::Status ended = judge->Watch(
      watch, [&](const v1::Submission&) { return judge->process().Signal(SIGTERM), true; });
  EXPECT_TRUE(absl::IsUnavailable(ended)) << ended;
  EXPECT_EQ(judge->process().Wait(), 0);
  EXPECT_EQ(Must(door->Get(id)).obstacle(), "no server that judges is running");
  EXPECT_EQ(contest_.Query("SELECT lease_until + crashes + faults FROM queue"), "0");
}

TEST_P(Submissions, OneThatKeepsKillingItsNodeEndsAloneAsAJudgeError) {
  const auto door = contest_.Start({"--slots", "0", "--lease-time", "1"}, 1);
  const std::string killer = Must(door->Create(Endless())).id();
  const std::string bystander =
      Must(door->Create(InCOn("1 2", SumProgram("usleep(300000);")))).id();
  for (int deaths = 0; deaths < 5; ++deaths) {
    const auto judge = contest_.Start({"--slots", "2", "--lease-time", "1"});
    ASSERT_TRUE(
        Eventually([&] { return Says(judge->Log(), "event=claimed submission=" + killer); }));
  }
  const v1::Submission ended = Must(door->Await(killer));
  EXPECT_EQ(VerdictOf(ended), v1::VERDICT_JUDGE_ERROR);
  EXPECT_THAT(ended.judgement().error(), HasSubstr("5 times"));
  const auto judge = contest_.Start();
  EXPECT_EQ(VerdictOf(Must(door->Await(bystander))), v1::VERDICT_UNCHECKED);
}

TEST_P(Submissions, OldResultsAreDeleted) {
  const auto node = contest_.Start({"--slots", "0", "--keep-days", "0.000005"});
  const std::string pending = Must(node->Create(InCOn("", ""))).id();
  const std::string ended = Must(node->Cancel(Must(node->Create(InCOn("", ""))).id())).id();
  EXPECT_TRUE(Eventually([&] { return absl::IsNotFound(node->Get(ended).status()); }));
  Must(node->Get(pending));
}

class Commands : public WithFiles {
 protected:
  Finished Juiz(std::vector<std::string> arguments) const {
    arguments.insert(arguments.end(), {"--data", contest_.DataOf(0)});
    return RunJuiz(arguments);
  }

  Contest contest_{/*on_postgres=*/false};
  const std::string package_ = contest_.WriteSum();
  const std::string right_ = Write("right.c", SumProgram());
};

TEST_F(Commands, APrivateServerJudgesOnlyWhatItsCommandWaitsFor) {
  const Finished left = Juiz({"submit", package_, right_, "--no-wait"});
  EXPECT_EQ(left.status, 0);
  EXPECT_THAT(left.err, HasSubstr("no server that judges is running"));
  ASSERT_EQ(left.out.size(), 37);
  const std::string id = left.out.substr(0, 36);

  const Finished wrong =
      Juiz({"submit", package_, Write("wrong.c", SumProgram("puts(\"3\");")), "--json"});
  EXPECT_EQ(wrong.status, 1);
  EXPECT_EQ(JsonReport(wrong).summary["verdict"], "VERDICT_WRONG_ANSWER");
  EXPECT_EQ(JsonReport(wrong).summary["passed"], 1);
  EXPECT_EQ(JsonReport(wrong).summary["total"], 3);
  EXPECT_THAT(Juiz({"status", id}).out, HasSubstr("queued"));
  EXPECT_EQ(Juiz({"status", id, "--wait"}).status, 0);
  EXPECT_THAT(Juiz({"submissions", "--verdict", "accepted"}).out, HasSubstr(id));
  EXPECT_THAT(Juiz({"submissions", "--verdict", "wrong-answer"}).out, Not(HasSubstr(id)));

  EXPECT_EQ(Juiz({"cancel", id}).status, 2);
  EXPECT_EQ(Juiz({"rejudge"}).status, 2);
  EXPECT_EQ(Juiz({"rejudge", "--all"}).out, "2 submissions queued again\n");
  EXPECT_THAT(Juiz({"status", id, "--wait"}).out, HasSubstr("earlier, at"));
  EXPECT_EQ(Juiz({"status", "no-such-id"}).status, 2);
}

TEST_F(Commands, ManyUseOneDataFolderAtOnce) {
  int statuses[6];
  {
    std::vector<std::jthread> commands;
    for (int& status : statuses)
      commands.emplace_back([&] { status = Juiz({"submit", package_, right_}).status; });
  }
  EXPECT_THAT(statuses, testing::Each(0));
  EXPECT_EQ(contest_.Query("SELECT count(*), sum(attempt) FROM submissions"), "6|6");
}

TEST_F(Commands, AnOwnInputShowsTheOutputAsText) {
  const Finished run = Juiz({"submit", Write("a.c", SumProgram(R"(printf("\033[2J%d\n", a + b);)")),
                             "--input", Write("in", "2 3\r\n")});
  EXPECT_THAT(run.out, HasSubstr("output:\n    \\x1b[2J5\n"));
}

TEST_F(Commands, SubmitWaitsThroughARestartOfTheServer) {
  const std::vector<std::string> flags = {"--listen", "unix:" + Path("socket"), "--lease-time",
                                          "1"};
  auto node = contest_.Start(flags);
  contest_.ImportSum(*node);
  const std::string slow = Write("slow.c", SumProgram(R"(usleep(500000); printf("%d\n", a + b);)"));
  Finished run;
  std::jthread command([&] { run = RunJuiz({"submit", "sum", slow, "--server", flags[1]}); });
  ASSERT_TRUE(Eventually([&] { return Says(node->Log(), "event=claimed"); }));
  node.reset();
  node = contest_.Start(flags);
  command.join();
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.out, HasSubstr("3 of 3 accepted"));
}

}  // namespace
}  // namespace juiz
