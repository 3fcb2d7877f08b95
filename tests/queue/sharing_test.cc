// No caller keeps the slots or the disk from the others.

#include "absl/strings/str_cat.h"
#include "tests/queue/fixture.h"
#include "tests/support/http.h"
#include "tests/support/outer_cap.h"

namespace juiz {
namespace {

v1::CreateSubmissionRequest Script(const std::string& text, int runs = 1) {
  v1::CreateSubmissionRequest request;
  v1::SourceFile& file = *request.mutable_source()->add_files();
  file.set_name("a.sh");
  file.set_content(text);
  request.mutable_own_test()->set_runs(runs);
  request.mutable_own_test()->set_wall_seconds(60);
  return request;
}

class Sharing : public ContestTest {
 protected:
  void Start(const std::vector<std::string>& flags) {
    node_ = contest_.Start(flags);
    cap_.emplace(node_->pid());
    hog_.emplace(node_->address(), hog_token_);
    calm_.emplace(node_->address(), calm_token_);
  }

  static int Count(const Platform& platform, v1::SubmissionState state) {
    v1::ListSubmissionsRequest request;
    request.mutable_filter()->set_state(state);
    return Must(platform.List(request)).submissions_size();
  }
  static bool Holds(const Platform& platform, int count) {
    return Eventually([&] { return Count(platform, v1::SUBMISSION_STATE_JUDGING) == count; });
  }

  // Posts to Judge0's API, and gives the status and the body.
  std::string PostToJudge0(const std::string& input) {
    EXPECT_TRUE(Eventually([&] { return Says(node_->Log(), "API on"); }));
    HttpClient client(AddressOf(*node_, "API"));
    const std::string body = client.Call(
        "/submissions?X-Auth-Token=" + hog_token_,
        nlohmann::json{{"language_id", 46}, {"source_code", "true"}, {"stdin", input}}.dump());
    return absl::StrCat(client.status(), " ", body);
  }

  const std::string hog_token_ = contest_.NewToken("hog", "submitter");
  const std::string calm_token_ = contest_.NewToken("calm", "submitter");
  std::unique_ptr<Contest::Node> node_;
  std::optional<OuterCap> cap_;
  std::optional<Platform> hog_;
  std::optional<Platform> calm_;
};
JUIZ_TEST_CONTESTS(Sharing);

TEST_P(Sharing, ANewcomerGetsTheSlotBetweenTwoRunsOfARepeatedTest) {
  Start({"--slots", "2"});
  for (int i = 0; i < 4; ++i) Must(hog_->Create(Script("sleep 2", /*runs=*/20)));
  ASSERT_TRUE(Holds(*hog_, 2));
  EXPECT_EQ(calm_->Judge(Script("echo hi")).judgement().tests(0).output(), "hi\n");
  EXPECT_EQ(Count(*hog_, v1::SUBMISSION_STATE_DONE), 0);
}

TEST_P(Sharing, NodesThatAreFullOfOneCallersWorkStillClaimANewcomers) {
  Start({"--slots", "1"});
  const auto second = contest_.Start({"--slots", "1"}, 1);
  const OuterCap cap(second->pid());
  for (int i = 0; i < 5; ++i) Must(hog_->Create(Script("sleep 59", /*runs=*/20)));
  ASSERT_TRUE(Holds(*hog_, 2));
  const std::string id = Must(calm_->Create(Script("true"))).id();
  EXPECT_TRUE(
      Eventually([&] { return Must(calm_->Get(id)).state() != v1::SUBMISSION_STATE_QUEUED; }));
  EXPECT_EQ(Count(*hog_, v1::SUBMISSION_STATE_JUDGING), 2);
}

TEST_P(Sharing, ManyShortSubmissionsDoNotEachWaitForALongOne) {
  Start({"--slots", "1"});
  calm_->Judge(Script("true"));
  for (int i = 0; i < 20; ++i) Must(hog_->Create(Script("sleep 3")));
  ASSERT_TRUE(Holds(*hog_, 1));
  std::string last;
  for (int i = 0; i < 20; ++i) last = Must(calm_->Create(Script("true"))).id();
  Must(calm_->Await(last));
  // Turns by submissions would make it 19.
  EXPECT_LE(Count(*hog_, v1::SUBMISSION_STATE_DONE), 8);
}

TEST_P(Sharing, ACapKeepsASlotFreeForOthers) {
  Start({"--slots", "2", "--caller-slots", "1"});
  const std::string first = Must(hog_->Create(Script("sleep 59"))).id();
  Must(hog_->Create(Script("sleep 59")));
  ASSERT_TRUE(IsBeingJudged(*hog_, first));
  calm_->Judge(Script("true"));
  EXPECT_EQ(Count(*hog_, v1::SUBMISSION_STATE_JUDGING), 1);
  EXPECT_EQ(Count(*hog_, v1::SUBMISSION_STATE_QUEUED), 1);
}

TEST_P(Sharing, OwnTestsCanBeTurnedOff) {
  Start({"--no-own-tests", "--http", "127.0.0.1:0"});
  EXPECT_THAT(hog_->Create(Script("true")),
              FailsWith(absl::StatusCode::kPermissionDenied, "own input"));
  EXPECT_THAT(PostToJudge0(""), testing::StartsWith("403 "));
  const std::string jury = contest_.NewToken("jury", "admin");
  ASSERT_TRUE(Eventually([&] {
    return node_->Juiz({"import", contest_.WriteSum(), "--token-file", Write("token", jury)})
               .status == 0;
  }));
  EXPECT_EQ(VerdictOf(hog_->Judge(InC("sum", SumProgram()))), v1::VERDICT_ACCEPTED);
}

TEST_P(Sharing, RequestsAndOutputsCountAsStoredBytesForADay) {
  Start({"--storage-limit", "1", "--http", "127.0.0.1:0"});
  v1::CreateSubmissionRequest large = Script("cat");
  large.mutable_own_test()->set_input(std::string(400 * kKiB, 'x'));
  large.set_idempotency_key("key");
  const std::string id = hog_->Judge(large).id();
  EXPECT_EQ(Must(hog_->Create(large)).id(), id) << "a replay stores nothing";
  large.clear_idempotency_key();
  EXPECT_THAT(hog_->Create(large),
              FailsWith(absl::StatusCode::kResourceExhausted, "storage limit"));
  EXPECT_THAT(PostToJudge0(large.own_test().input()),
              testing::AllOf(testing::StartsWith("503 "), HasSubstr("storage limit")));
  EXPECT_TRUE(calm_->Create(large).ok());
  contest_.Query("UPDATE stored_bytes SET hour = hour - 24");
  EXPECT_TRUE(hog_->Create(large).ok());
  large.mutable_own_test()->set_input(std::string(2 * kMiB, 'x'));
  EXPECT_THAT(hog_->Create(large),
              FailsWith(absl::StatusCode::kResourceExhausted, "this one alone"));
}

TEST_P(Sharing, DeletingASubmissionFreesItsBytes) {
  Start({"--storage-limit", "1", "--keep-days", "0.00001"});
  v1::CreateSubmissionRequest large = Script("cat");
  large.mutable_own_test()->set_input(std::string(700 * kKiB, 'x'));
  const std::string id = Must(hog_->Create(large)).id();
  ASSERT_TRUE(Eventually([&] { return absl::IsNotFound(hog_->Get(id).status()); }));
  EXPECT_EQ(contest_.Query("SELECT sum(bytes) FROM stored_bytes"), "0");
  EXPECT_TRUE(hog_->Create(large).ok());
}

TEST_P(Sharing, ACallerFarPastItsStorageLimitWaitsAndLosesNothing) {
  Start({"--slots", "0"});
  const std::string id = Must(hog_->Create(Script("true"))).id();
  contest_.Query("UPDATE stored_bytes SET bytes = 20000000000");
  const auto judge = contest_.Start({}, 1);
  calm_->Judge(Script("true"));
  EXPECT_EQ(Must(hog_->Get(id)).state(), v1::SUBMISSION_STATE_QUEUED);
  contest_.Query("UPDATE stored_bytes SET hour = hour - 24");
  EXPECT_EQ(VerdictOf(Must(hog_->Await(id))), v1::VERDICT_UNCHECKED);
}

}  // namespace
}  // namespace juiz
