// The kinds of Polygon problem, from the package to the verdict.

#include "tests/kinds/fixture.h"

namespace juiz {
namespace {

class PolygonKinds : public KindTest {
 protected:
  PolygonKinds() {
    Put({{"tests/01", "7\n"},
         {"tests/01.a", "7\n"},
         {"tests/02", "5\n"},
         {"tests/02.a", "5\n"},
         {"check.sh", R"(cmp -s "$2" "$3")"}});
  }

  struct Parts {
    std::string judging;
    std::string test;
    std::string checker;
    std::string assets;
  };

  void Describe(const Parts& parts) const {
    Put({{"problem.xml",
          absl::StrCat("<problem><judging ", parts.judging, R"(><testset name="tests">
      <time-limit>2000</time-limit><memory-limit>268435456</memory-limit>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern><tests><test )",
                       parts.test, "/><test ", parts.test, R"(/></tests></testset></judging>
      <assets><checker><source path="check.sh"/>)",
                       parts.checker, "</checker>", parts.assets, "</assets></problem>")}});
  }
};

constexpr char kNegates[] = "read -r n; echo $((-n))";

TEST_F(PolygonKinds, TheOutputOfTheFirstRunIsTheInputOfTheSecond) {
  Describe({.judging = R"(run-count="2")"});
  EXPECT_EQ(Judge(kNegates), "ACCEPTED ACCEPTED: 100");
  EXPECT_EQ(Judge("read -r n; cat note || echo $n > note; echo 0"), "WRONG_ANSWER SKIPPED: 0");
}

TEST_F(PolygonKinds, AnInteractorTakesPartInTheRunsThatItLists) {
  Put({{"talk.sh",
        R"(cat "$1"; read -r said; [ "$said" != 0 ] || exit 1; echo $((said * 10)) > "$2")"},
       {"tests/01.a", "70\n"},
       {"tests/02.a", "50\n"}});
  Describe({.judging = R"(run-count="2")",
            .assets = R"(<interactor><source path="talk.sh"/></interactor>)"});
  EXPECT_EQ(Judge(kNegates), "ACCEPTED ACCEPTED: 100");
  EXPECT_EQ(Judge("echo 0"), "WRONG_ANSWER SKIPPED: 0");
  EXPECT_THAT(Message(), HasSubstr("pass 1: the interactor"));

  Put({{"tests/01.a", "700\n"}, {"tests/02.a", "500\n"}});
  Describe(
      {.judging = R"(run-count="2")",
       .assets =
           R"(<interactor><source path="talk.sh"/><runs><run>1</run><run>2</run></runs></interactor>)"});
  EXPECT_EQ(Judge(kNegates), "ACCEPTED ACCEPTED: 100");
}

TEST_F(PolygonKinds, AnOutputOnlyProblemScoresEachFile) {
  Describe({.judging = R"(output-only="true")", .test = R"(points="50")"});
  EXPECT_EQ(Evaluate({"--outputs", Write("1.out", "7\n"), Write("02.a", "6\n")}),
            "ACCEPTED WRONG_ANSWER: 50");
}

TEST_F(PolygonKinds, PointsMayBePercentagesOrComeFromPc) {
  Put({{"check.sh", "read -r n < \"$2\"; echo points $n >&2; exit 7"}});
  Describe({.judging = R"(treat-points-from-checker-as-percent="true")", .test = R"(points="20")"});
  EXPECT_EQ(Judge("echo 25"), "WRONG_ANSWER WRONG_ANSWER: 10");
  EXPECT_EQ(Judge("echo 100"), "ACCEPTED ACCEPTED: 40");

  // This is how testlib reports _pc(N) when it is not told to add 50.
  Put({{"check.sh", "read -r n < \"$2\"; echo \"partially correct ($n) \" >&2; exit $n"}});
  Describe({.test = R"(points="20")"});
  EXPECT_EQ(Judge("echo 0"), "WRONG_ANSWER WRONG_ANSWER: 0");
  EXPECT_EQ(Judge("echo 3"), "WRONG_ANSWER WRONG_ANSWER: 6");
  EXPECT_EQ(Judge("echo 20"), "ACCEPTED ACCEPTED: 40");
}

TEST_F(PolygonKinds, AScorerReadsEveryResultAndGivesTheScore) {
  Put({{"score.sh",
        "p=0; while IFS=';' read -r n set _ verdict _; do\n"
        "[ $set$verdict = testsOK ] && p=$((p + 11 * n)); done; echo $p"}});
  Describe({.test = R"(points="50")", .assets = R"(<scorer><source path="score.sh"/></scorer>)"});
  EXPECT_EQ(Judge("cat"), "ACCEPTED ACCEPTED: 33");
  EXPECT_EQ(Judge("echo 5"), "WRONG_ANSWER ACCEPTED: 22");
  Put({{"score.sh", "exit 3"}});
  Judge("cat");
  EXPECT_EQ(Summary()["verdict"], "VERDICT_JUDGE_ERROR");
}

TEST_F(PolygonKinds, VerifyRunsTheTestsOfTheCheckerAndOfTheValidator) {
  Put({{"valid.sh", "grep -qx '[0-9]'"},
       {"own/1", "1\n"},
       {"own/1.o", "1\n"},
       {"own/1.a", "1\n"},
       {"own/2", "x\n"},
       {"own/2.o", "2\n"},
       {"own/2.a", "1\n"}});
  const auto testset = [](const char* first, const char* second) {
    return absl::StrCat(
        "<testset><input-path-pattern>own/%d</input-path-pattern>"
        "<output-path-pattern>own/%d.o</output-path-pattern>"
        "<answer-path-pattern>own/%d.a</answer-path-pattern><tests><test verdict='",
        first, "'/><test verdict='", second, "'/></tests></testset>");
  };
  const std::string validator =
      "<validator><source path='valid.sh'/>" + testset("valid", "invalid") + "</validator>";
  Describe({.checker = testset("ok", "wrong-answer"), .assets = validator});
  const std::string sound = Verify();
  EXPECT_THAT(sound, HasSubstr("validator tests: 2 of 2"));
  EXPECT_THAT(sound, HasSubstr("checker tests: 2 of 2"));
  Describe({.checker = testset("ok", "ok"), .assets = validator});
  EXPECT_THAT(Verify(1), HasSubstr("checker/02"));
}

}  // namespace
}  // namespace juiz
