// What the ending of a checker means. jury_test.cc runs real ones.

#include "services/judge/conventions.h"

#include <gtest/gtest.h>

#include "absl/strings/str_cat.h"
#include "tests/support/support.h"

namespace juiz {
namespace {

class ConventionsTest : public testing::Test {
 protected:
  // The verdict's first letter, then "x" and the fraction, or the points.
  std::string Read(Convention convention, int status, Outcome run) {
    run.ending = v1::Run::ENDING_EXITED;
    run.exit_code = status;
    const Cancellation cancellation;
    const ReadyTest ready{test_, test_.input, nullptr, problem_.settings, cancellation};
    const v1::TestResult result =
        ReadRuling(problem_, {.convention = convention}, "the checker", ready, run);
    message_ = result.message();
    std::string text = v1::Verdict_Name(result.verdict()).substr(8, 1);
    if (result.has_fraction()) absl::StrAppend(&text, " x", result.fraction());
    if (result.has_points()) absl::StrAppend(&text, " ", result.points());
    return text;
  }

  std::string Icpc(int status, const char* score, const char* multiplier = nullptr) {
    Outcome run;
    if (score != nullptr) run.files["feedback/score.txt"] = Content(score);
    if (multiplier != nullptr) run.files["feedback/score_multiplier.txt"] = Content(multiplier);
    return Read(Convention::kIcpc, status, std::move(run));
  }

  std::string Quitp(const char* errors) {
    Outcome run;
    Must(run.errors.Write(errors));
    return Read(Convention::kTestlib, 7, std::move(run));
  }

  std::string Cms(const char* output, const char* errors = "") {
    Outcome run;
    run.output = Content(output);
    Must(run.errors.Write(errors));
    return Read(Convention::kCms, 0, std::move(run));
  }

  Problem problem_;
  juiz::Test test_;
  std::string message_;
};

TEST_F(ConventionsTest, AnIcpcProblemWithoutScoresTakesNone) {
  EXPECT_EQ(Icpc(42, nullptr), "A");
  EXPECT_EQ(Icpc(42, "1"), "J");
  EXPECT_EQ(Icpc(42, nullptr, "0.5"), "A");
  EXPECT_EQ(Icpc(43, "1"), "J");
  test_.sample = true;
  problem_.score_rule = ScoreRule::kBounded;
  EXPECT_EQ(Icpc(42, "1"), "J");
}

TEST_F(ConventionsTest, ALegacyScoreIsInScoreTxtAlone) {
  problem_.checker_scores = true;
  problem_.score_rule = ScoreRule::kRequired;
  EXPECT_EQ(Icpc(42, "-2.5\r\n"), "A -2.5");
  EXPECT_EQ(Icpc(42, "3", "0.5"), "A 3");
  EXPECT_EQ(Icpc(42, nullptr, "0.5"), "J");
  EXPECT_EQ(Icpc(43, nullptr), "W");
  EXPECT_EQ(Icpc(43, "0.0\n"), "W");
  EXPECT_EQ(Icpc(43, "3"), "J");
  EXPECT_EQ(Icpc(43, "none"), "J");
}

TEST_F(ConventionsTest, ATestThatOnlyPassesOrFailsTakesNoScore) {
  problem_.checker_scores = true;
  problem_.score_rule = ScoreRule::kBounded;
  test_.unscored = true;
  for (const bool sample : {false, true}) {
    test_.sample = sample;
    EXPECT_EQ(Icpc(42, nullptr), "A");
    EXPECT_EQ(Icpc(42, "0"), "J");
    EXPECT_EQ(Icpc(42, nullptr, "1"), "J");
    EXPECT_EQ(Icpc(43, "0"), "J");
  }
}

TEST_F(ConventionsTest, TheScoreOfATestThatIsOnlyASampleIsIgnored) {
  problem_.checker_scores = true;
  problem_.score_rule = ScoreRule::kBounded;
  test_.sample = true;
  test_.points = 0;
  EXPECT_EQ(Icpc(42, "none", "7"), "A");
  EXPECT_EQ(Icpc(43, "5"), "W");
  test_.points = 10;
  EXPECT_EQ(Icpc(42, "5"), "A 5");
  EXPECT_EQ(Icpc(43, "5"), "J");
}

TEST_F(ConventionsTest, TestlibsPointsAreMeasuredByTheTestsWorth) {
  EXPECT_EQ(Quitp("points 5"), "J");
  EXPECT_EQ(Quitp("points 0"), "W 0");
  problem_.score_rule = ScoreRule::kBounded;
  EXPECT_EQ(Quitp("points 60"), "W");
  problem_.score_rule = ScoreRule::kUnstated;
  EXPECT_EQ(Quitp("points 500"), "A 500");
  EXPECT_EQ(Quitp("points 0"), "W 0");
  EXPECT_EQ(Quitp("points -1"), "J");
  problem_.score_rule = ScoreRule::kFree;
  test_.points = 0;
  EXPECT_EQ(Quitp("points 0"), "A 0");
  test_.points = 10;
  EXPECT_EQ(Quitp("points 0"), "W 0");
  EXPECT_EQ(Quitp("points 11"), "A 10");
}

TEST_F(ConventionsTest, TestlibsCommentCannotChangeItsPoints) {
  test_.points = 10;
  EXPECT_EQ(Quitp("points 2 found:\npoints 10\n"), "W 2");
  EXPECT_EQ(Quitp("points so far: 1\npoints 3\r\n"), "W 3");
  EXPECT_EQ(Quitp("points points_info=a"), "J");
}

TEST_F(ConventionsTest, ACmsCheckerMayPrintAnyNumber) {
  EXPECT_EQ(Cms(" 1.0\r\nmore"), "A x1");
  EXPECT_EQ(Cms("1.5"), "A x1.5");
  EXPECT_EQ(Cms("-0.25"), "W x-0.25");
  for (const char* output : {"", "\n1", "nan", "inf", "1 right"}) EXPECT_EQ(Cms(output), "J");
}

TEST_F(ConventionsTest, OnlyTheStockMessagesOfCmsAreReplaced) {
  Cms("0.5", "translate: partial\r\n");
  EXPECT_EQ(message_, "the checker gave part of the points");
  Cms("0", "translate:too long\r\nADMIN_MESSAGE: secret");
  EXPECT_EQ(message_, "translate:too long");
}

}  // namespace
}  // namespace juiz
