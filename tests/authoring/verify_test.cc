// Verifying problems that are built in code, on a real judge.

#include "services/authoring/verify.h"

#include <gmock/gmock.h>

#include "absl/strings/str_cat.h"
#include "client/report/verification.h"
#include "services/authoring/limit_finder.h"
#include "services/judge/validator_bounds.h"
#include "tests/support/support.h"

namespace juiz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr char kEndless[] = "while :; do :; done";
// It uses a little over 0.2 s of CPU time on any machine.
constexpr char kBusy[] = "until read -ra f </proc/$$/stat; ((f[13] + f[14] > 20)); do :; done; cat";

class VerifyTest : public testing::Test {
 protected:
  static Code Script(const std::string& text, const std::string& name = "a.sh") {
    return {.name = name, .files = {{name, Content(text)}}};
  }

  JurySubmission& AddRight(const std::string& text) {
    return problem_.submissions.emplace_back(JurySubmission{
        .code = Script(text), .over_all_tests = true, .permitted = {v1::VERDICT_ACCEPTED}});
  }

  JurySubmission& AddTooSlow(const std::string& text) {
    JurySubmission& submission = AddRight(text);
    submission.permitted.insert(v1::VERDICT_TIME_LIMIT_EXCEEDED);
    submission.required = {v1::VERDICT_TIME_LIMIT_EXCEEDED};
    return submission;
  }

  // Each test is then worth ten points.
  void SumPoints() {
    problem_.groups = {{.members = {{.test = 0, .points = 10}, {.test = 1, .points = 10}},
                        .aggregation = Group::Aggregation::kSum,
                        .max_score = 20}};
    SetTestPoints(problem_);
  }

  client::Verification Verified() {
    client::Verification found;
    progress_.clear();
    Must(Verify(std::make_shared<LoadedProblem>(LoadedProblem{problem_}), runs_,
                [&](const v1::VerifyResponse& response) {
                  found.Add(response);
                  return absl::OkStatus();
                }));
    return found;
  }

  Problem problem_{.limits = {.time = absl::Seconds(10)},
                   .tests = {{.name = "sample/1", .input = Content("1"), .answer = Content("1")},
                             {.name = "secret/1", .input = Content("5"), .answer = Content("5")}}};
  Cancellation cancellation_;
  std::string progress_;
  FakeClock time_;
  const std::unique_ptr<Judge> judge_ =
      Must(Judge::Open({.data_folder = InstallRoot() / "test-data", .slots = 2}));
  // No report is held back, since a second passes whenever the clock is read.
  JuryRuns runs_{*judge_, cancellation_,
                 [this](const std::string& line) { progress_ += line + "\n"; },
                 [this] {
                   time_.Advance(absl::Seconds(1));
                   return time_.clock()();
                 }};
};

TEST_F(VerifyTest, ABreachIsAMismatchOnlyWhereItsMarginBinds) {
  problem_.tests.pop_back();
  problem_.limits.time = absl::Milliseconds(150);
  problem_.time_margins = {.below = 1e4, .above = 100};
  AddRight("cat");
  AddTooSlow(kBusy);
  AddTooSlow(kBusy).ignored_in_timing = true;
  client::Verification found = Verified();
  EXPECT_TRUE(found.ok());
  EXPECT_THAT(found.submissions[0].warnings(), ElementsAre(HasSubstr("margin of 10000 below")));
  EXPECT_THAT(found.submissions[1].warnings(), ElementsAre(HasSubstr("needs at least 15 s")));
  EXPECT_THAT(found.submissions[2].warnings(), IsEmpty());
  EXPECT_GT(found.summary.suggested_time_limit_seconds(), found.submissions[0].worst_seconds());
  EXPECT_LT(found.summary.suggested_time_limit_seconds(), found.submissions[1].worst_seconds());

  problem_.time_margins.binds_below = problem_.time_margins.binds_above = true;
  found = Verified();
  EXPECT_EQ(found.summary.mismatched(), 2);
  EXPECT_THAT(found.submissions[1].message(), HasSubstr("needs at least 15 s"));
  EXPECT_TRUE(found.summary.no_time_limit_fits());
}

TEST_F(VerifyTest, ARuleBoundsTheLimitOnlyOnItsOwnTests) {
  problem_.limits.time = absl::Milliseconds(200);
  problem_.time_margins = {.below = 1e4};
  AddTooSlow(absl::StrCat("read -r n; ((n == 1)) && echo 1 && exit; ", kEndless)).rules = {
      std::make_shared<SubmissionRule>(
          SubmissionRule{.tests = {0}, .permitted = {v1::VERDICT_ACCEPTED}})};
  EXPECT_THAT(Verified().submissions[0].warnings(), ElementsAre(HasSubstr("s on sample/1, but")));
}

TEST_F(VerifyTest, ASoundPackageRunsEachTestOnce) {
  problem_.limits.time = absl::Milliseconds(200);
  problem_.time_margins = {.binds_below = true, .binds_above = true};
  AddRight("cat");
  AddTooSlow(kEndless);
  const client::Verification found = Verified();
  EXPECT_TRUE(found.ok());
  EXPECT_EQ(found.summary.suggested_time_limit_seconds(), 0.2);
  EXPECT_THAT(progress_, testing::EndsWith("checking: 4 of 4, 6 tests run\n"));
  // Besides the start, and the end of each of the four jobs, results are reported as they come.
  EXPECT_GT(std::ranges::count(progress_, '\n'), 5);
}

TEST_F(VerifyTest, StoppedSubmissionsRunAgainToFindALongerLimit) {
  problem_.tests.pop_back();
  problem_.limits.time = absl::Milliseconds(100);
  problem_.time_margins = {.below = 1.2, .binds_below = true, .binds_above = true};
  AddRight(kBusy);
  AddTooSlow(kEndless);
  const client::Verification found = Verified();
  EXPECT_EQ(found.summary.mismatched(), 1);
  EXPECT_EQ(found.summary.suggested_time_limit_seconds(), 0.5);
  EXPECT_EQ(found.summary.time_limit_message(), "");
}

TEST_F(VerifyTest, WarnsOfAResultThatDependsOnTheLimit) {
  problem_.tests.pop_back();
  problem_.limits.time = absl::Milliseconds(100);
  problem_.time_margins.above = 10;
  AddTooSlow(kBusy).required.clear();
  EXPECT_THAT(Verified().submissions[0].warnings(),
              ElementsAre(HasSubstr("with 10 times as long, it earns 100, not 0")));
}

TEST_F(VerifyTest, AWrongSolutionSuggestsNoLimit) {
  AddRight("echo 0");
  EXPECT_EQ(Verified().summary.suggested_time_limit_seconds(), 0);
}

TEST_F(VerifyTest, AShortScoreIsAWarningUnlessThePackageAsksForAll) {
  SumPoints();
  problem_.groups[0].max_score = 100;
  AddRight("cat");
  AddRight("cat").full_score = true;
  const client::Verification found = Verified();
  EXPECT_EQ(found.submissions[0].agreement(), v1::AGREEMENT_MATCH);
  EXPECT_THAT(found.submissions[0].warnings(), ElementsAre("it earned only 20 of 100"));
  EXPECT_EQ(found.submissions[1].agreement(), v1::AGREEMENT_MISMATCH);
}

TEST_F(VerifyTest, PartOfTheTestlibPointsSuitsAnyTag) {
  SumPoints();
  problem_.checkers = {{Script("echo points 4 >&2; exit 7"), Convention::kTestlib}};
  AddRight("cat");
  AddRight("cat").required = {v1::VERDICT_WRONG_ANSWER};
  const client::Verification found = Verified();
  EXPECT_TRUE(found.ok());
  EXPECT_THAT(found.data[1].message(), HasSubstr("need not earn all"));
  EXPECT_THAT(found.submissions[0].message(), HasSubstr("part of a test's points"));
}

TEST_F(VerifyTest, ASamplesAnswerMustPassOnlyIfContestantsSeeIt) {
  problem_.checkers = {{Script("exit 43"), Convention::kIcpc}};
  problem_.shown[0].input = Content("shown");
  EXPECT_FALSE(Verified().ok());
  problem_.shown[0].answer = Content("shown");
  EXPECT_TRUE(Verified().ok());
}

TEST_F(VerifyTest, FailingAnIgnoredSampleStillSetsTheLimit) {
  SumPoints();
  problem_.chores.timing = {1, absl::Seconds(7)};
  AddRight("echo 5").sets_time_limit = true;
  std::vector<std::string> notices;
  EXPECT_FALSE(TimeSubmissions(problem_, runs_, notices).ok());
  problem_.groups[0].members[0].counts = false;
  Must(TimeSubmissions(problem_, runs_, notices));
  EXPECT_EQ(problem_.limits.time, absl::Seconds(7));
}

TEST_F(VerifyTest, JoinsTheBoundsThatValidatorsReportOfValidInputs) {
  const std::string testlib = R"sh(read -r n; [[ $1 == --testOverviewLogFileName ]] || exit 0
hit=([1]=min-value-hit [9]=max-value-hit) big=([5]=hit)
printf '%s\n' "\"n\": ${hit[n]}" '"a i": max-value-hit' "feature \"big\": ${big[n]}" \
  'feature "tree":' 'constant-bounds "n": 1 9' 'constant-bounds "a i": ? 3' 'variable "n"' >$2)sh";
  const std::string bapc = R"sh(read -r n; ((n < 9)) || exit 43
[[ $1 == --constraints_file ]] && echo "place n 0 0 $n $n 0 $((n + 3))" >$2; exit 42)sh";
  problem_.validators = {{Script(testlib, "testlib.sh"), Convention::kTestlib},
                         {Script(bapc, "bapc.sh"), Convention::kIcpc}};
  problem_.tests.push_back({.name = "secret/invalid", .input = Content("9")});
  const v1::DataCheck inputs = Verified().data[0];
  EXPECT_EQ(inputs.passed(), 2);
  EXPECT_THAT(inputs.unreached(),
              ElementsAre("no test has n = 0; the smallest is 1 (bapc.sh)",
                          "no test has n at its upper bound; the largest is 5 (bapc.sh)",
                          "no test has a i at its lower bound (testlib.sh)",
                          "no test has n = 9 (testlib.sh)",
                          "no test has the feature \"tree\" (testlib.sh)"));
}

TEST(ValidatorBounds, ASmallSubtaskDoesNotHideTheBoundOfALargeOne) {
  const Code validator{.name = "v"};
  ValidatorBounds bounds;
  bounds.Add(validator, {"small"}, Content("place n 1 1 1 10 1 10"));
  bounds.Add(validator, {"large"}, Content("place n 0 0 20 50 1 900"));
  EXPECT_THAT(bounds.Gaps(),
              ElementsAre("no test has n = 900; the largest is 50 (v with \"large\")"));
}

TEST_F(VerifyTest, AskingForBoundsChangesNoValidatorsVerdict) {
  problem_.validators = {{Script("# constraints_file\n(($# == 0)) && exit 42; exit 43")}};
  EXPECT_EQ(Verified().data[0].passed(), 2);
  problem_.validators = {{Script("# constraints_file\n(($# == 0)) && exit 43; exit 42")}};
  EXPECT_EQ(Verified().data[0].passed(), 0);
}

TEST_F(VerifyTest, NoBoundIsUnreachedIfAValidInputGaveNoReport) {
  const std::string report = "echo place constraints_file 0 0 1 1 0 9 >$2; exit 42";
  problem_.validators = {{Script(report)}};
  EXPECT_THAT(Verified().data[0].unreached(), Not(IsEmpty()));
  problem_.validators = {{Script("read -r n; ((n == 5)) && exit 42; " + report)}};
  EXPECT_THAT(Verified().data[0].unreached(), IsEmpty());
}

}  // namespace
}  // namespace juiz
