// What each level of feedback shows of programs that try to leak their secret tests.

#include <set>

#include "absl/strings/str_cat.h"
#include "tests/queue/fixture.h"
#include "tests/queue/receiver.h"
#include "tests/support/outer_cap.h"

namespace juiz {
namespace {

// The secret tests have b = 22 and b = 1, and the sample has b = 2.
v1::CreateSubmissionRequest Leaking(const std::string& leak) {
  return InC("sum", "#include <stdlib.h>\n#include <unistd.h>\n" +
                        SumProgram(leak + R"(printf("%d\n", a + b);)"));
}
v1::CreateSubmissionRequest ThroughMemory() {
  return Leaking(
      "volatile char* p = malloc(b << 21); for (int i = 0; i < b << 21; i += 4096) p[i] = 1;");
}
v1::CreateSubmissionRequest ThroughWallTime() { return Leaking("usleep(b * 30000);"); }

// The names of the fields that are set, at any depth, but for those of the compiler's limits.
std::set<std::string> FieldsOf(const google::protobuf::Message& message) {
  std::set<std::string> names;
  std::vector<const google::protobuf::FieldDescriptor*> fields;
  message.GetReflection()->ListFields(message, &fields);
  for (const auto* field : fields) {
    const std::string name(field->name());
    names.insert(name);
    if (field->message_type() != nullptr && !field->is_repeated() && name != "limits")
      names.merge(FieldsOf(message.GetReflection()->GetMessage(message, field)));
  }
  return names;
}

class Levels : public ContestTest {
 protected:
  void SetUp() override {
    receiver_.Open();
    node_ =
        contest_.Start({"--slots", "1", "--webhook-host", receiver_.host(), "--webhook-secret-file",
                        Write("secret", "whsec_" + std::string(32, 'A'))});
    cap_.emplace(node_->pid());
    contest_.ImportSum(*node_);
  }

  // All these tokens have one name.
  std::string TokenAt(const std::string& level) {
    std::string token =
        contest_.Token({"add", "site", "--role", "submitter", "--feedback", level}).out;
    token.pop_back();
    const Platform stranger(node_->address());
    EXPECT_TRUE(Eventually(
        [&] { return !stranger.List().ok() && Platform(node_->address(), token).List().ok(); }));
    return token;
  }
  Platform At(const std::string& level) { return Platform(node_->address(), TokenAt(level)); }

  Receiver receiver_;
  std::unique_ptr<Contest::Node> node_;
  std::optional<OuterCap> cap_;
};
JUIZ_TEST_CONTESTS(Levels);

TEST_P(Levels, OnlyFullFeedbackShowsWhatAProgramLeaks) {
  const Platform full = At("full");
  const Platform rounded = At("rounded");
  const Platform verdict = At("verdict");
  const v1::Submission by_memory = full.Judge(ThroughMemory());
  const auto& tests = by_memory.judgement().tests();
  EXPECT_NEAR(1.0 * (tests[1].memory_bytes() - tests[2].memory_bytes()) / (2 * kMiB), 21, 2);
  const v1::Submission by_time = full.Judge(ThroughWallTime());
  EXPECT_GE(by_time.judgement().tests(1).wall_seconds(), 22 * 0.03);
  EXPECT_FALSE(by_time.has_feedback_level());

  std::set<std::string> allowed = {"attempt",         "summary",   "verdict", "compile",
                                   "language",        "toolchain", "limits",  "log",
                                   "problem_version", "test_count"};
  const auto expect_only_allowed = [&](const Platform& platform) {
    for (const std::string& id : {by_memory.id(), by_time.id()}) {
      EXPECT_THAT(FieldsOf(Must(platform.Get(id)).judgement()), testing::IsSubsetOf(allowed));
      EXPECT_THAT(FieldsOf(Must(platform.Await(id)).judgement()), testing::IsSubsetOf(allowed));
    }
    const v1::ListSubmissionsResponse list = Must(platform.List());
    for (const v1::Submission& listed : list.submissions()) {
      EXPECT_THAT(FieldsOf(listed.judgement()), testing::IsSubsetOf(allowed));
      EXPECT_EQ(VerdictOf(listed), v1::VERDICT_ACCEPTED);
    }
  };
  expect_only_allowed(verdict);
  allowed.insert({"score", "max_score", "cpu_seconds", "memory_bytes"});
  expect_only_allowed(rounded);
  const v1::Judgement figures = Must(rounded.Get(by_memory.id())).judgement();
  EXPECT_EQ(figures.memory_bytes(), 64 * kMiB);
  EXPECT_THAT(figures.cpu_seconds(), testing::AnyOf(0.1, 0.2, 0.5, 1, 2, 5));
  EXPECT_EQ(Must(rounded.List()).submissions(1).judgement().memory_bytes(), 64 * kMiB);
}

TEST_P(Levels, AWatchAWebhookAndARejudgeShowNoTestAndNoTime) {
  const Platform verdict = At("verdict");
  v1::CreateSubmissionRequest request = Leaking("usleep(300000);");
  request.set_webhook_url("http://" + receiver_.host() + "/");
  request.set_idempotency_key("key");
  const v1::Submission created = Must(verdict.Create(request));
  EXPECT_EQ(created.feedback_level(), v1::FEEDBACK_LEVEL_VERDICT);
  v1::WatchSubmissionRequest watch;
  watch.set_id(created.id());
  int while_judging = 0;
  Must(verdict.Watch(watch, [&](const v1::Submission& seen) {
    if (seen.state() != v1::SUBMISSION_STATE_JUDGING) return true;
    ++while_judging;
    EXPECT_THAT(FieldsOf(seen.judgement()), ElementsAre("attempt"));
    return true;
  }));
  EXPECT_LE(while_judging, 1);
  EXPECT_FALSE(Must(verdict.Create(request)).has_judgement());

  const nlohmann::json first = nlohmann::json::parse(receiver_.Answer("200 OK").body);
  EXPECT_EQ(first["data"], (nlohmann::json{{"id", created.id()},
                                           {"attempt", 1},
                                           {"owner", "site"},
                                           {"problem", "sum"},
                                           {"language", "c"},
                                           {"verdict", "VERDICT_ACCEPTED"},
                                           {"feedbackLevel", "FEEDBACK_LEVEL_VERDICT"}}));

  const Platform jury(node_->address(), contest_.NewToken("jury", "admin"));
  v1::RejudgeSubmissionsRequest again;
  again.set_id(created.id());
  ASSERT_TRUE(Eventually([&] { return jury.Rejudge(again).ok(); }));
  EXPECT_EQ(nlohmann::json::parse(receiver_.Answer("200 OK").body)["timestamp"],
            first["timestamp"]);
  EXPECT_THAT(
      FieldsOf(Must(verdict.Get(created.id())).earlier(0)),
      testing::Each(Not(testing::AnyOf("start_time", "end_time", "groups", "passed", "score"))));
}

TEST_P(Levels, JudgingCannotBeSteeredOrCancelledOnceItHasBegun) {
  const Platform rounded = At("rounded");
  v1::CreateSubmissionRequest request = Leaking("sleep(9);");
  const std::string begun = Must(rounded.Create(request)).id();
  ASSERT_TRUE(Eventually([&] { return Must(rounded.Get(begun)).has_judgement(); }));
  EXPECT_THAT(rounded.Cancel(begun), FailsWith(absl::StatusCode::kPermissionDenied, "has begun"));
  EXPECT_TRUE(rounded.Cancel(Must(rounded.Create(request)).id()).ok()) << "it still waits";
  request.set_stop_on_failure(true);
  EXPECT_THAT(rounded.Create(request),
              FailsWith(absl::StatusCode::kPermissionDenied, "first failure"));
  EXPECT_TRUE(At("full").Cancel(begun).ok());

  const v1::Submission own = rounded.Judge(InCOn("2 3", SumProgram()));
  EXPECT_EQ(own.judgement().tests(0).output(), "5\n");
  EXPECT_FALSE(own.has_feedback_level());
}

TEST_P(Levels, TheCommandsShowTheLevels) {
  const std::string source = Write("sum.c", SumProgram());
  const auto submit = [&](const std::string& level) {
    return node_->Juiz({"submit", "sum", source, "--token-file", Write("token", TokenAt(level))})
        .out;
  };
  EXPECT_THAT(submit("verdict"),
              testing::AllOf(testing::EndsWith("\n\naccepted\n"), HasSubstr("c: compiled, ")));
  EXPECT_THAT(submit("rounded"), testing::ContainsRegex("\naccepted, score .* s and 16 MiB\n$"));
  EXPECT_THAT(contest_.Token({"list"}).out, HasSubstr("site  feedback: rounded"));
  EXPECT_EQ(contest_.Token({"add", "jury", "--role", "admin", "--feedback", "verdict"}).status, 2);
}

}  // namespace
}  // namespace juiz
