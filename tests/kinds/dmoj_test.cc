// DMOJ's problems, from init.yml to the verdict.

#include "tests/kinds/fixture.h"

namespace juiz {
namespace {

class Dmoj : public KindTest {
 protected:
  Dmoj() { Put({{"1", "1\n"}, {"2", "2\n"}, {"3", "3\n"}}); }

  void Describe(const std::string& yaml) const { Put({{"init.yml", yaml}}); }

  // The verdict and the points of an output, in one case that is worth 10.
  std::string Check(const std::string& checker, const std::string& output,
                    const std::string& answer) {
    Put({{"in", output}, {"out", answer}});
    Describe("checker: " + checker + "\ntest_cases: [{in: in, out: out, points: 10}]");
    return Judge("cat");
  }

  static std::string FailsOn(const std::string& input) {
    return "read -r n; [ $n != " + input + " ] && echo $n; true";
  }
};

TEST_F(Dmoj, ABatchStopsAtItsFirstFailureAndBlocksThoseThatDependOnIt) {
  Describe(R"(points: 7
test_cases:
- {batched: [{in: 1, out: 1}, {in: 2, out: 2}], points: 10}
- {batched: [{in: 3, out: 3}], dependencies: [1], points: 20}
- {in: 3, out: 3}
)");
  EXPECT_EQ(Judge("cat"), "ACCEPTED ACCEPTED ACCEPTED ACCEPTED: 37");
  EXPECT_EQ(Judge(FailsOn("1")), "WRONG_ANSWER SKIPPED SKIPPED ACCEPTED: 7");
  EXPECT_EQ(Judge(FailsOn("3")), "ACCEPTED ACCEPTED WRONG_ANSWER WRONG_ANSWER: 10");
}

TEST_F(Dmoj, FailingAPretestOrACaseThatIsWorthNothingSkipsTheRest) {
  Describe(
      "test_cases: [{in: 2, out: 2, points: 0}, {in: 3, out: 3}]\npretest_test_cases: [{in: 1, "
      "out: 1, points: 9}]");
  EXPECT_EQ(Judge("cat"), "ACCEPTED ACCEPTED ACCEPTED: 1");
  EXPECT_EQ(Judge(FailsOn("1")), "WRONG_ANSWER SKIPPED SKIPPED: 0");
  EXPECT_EQ(Judge(FailsOn("2")), "ACCEPTED WRONG_ANSWER SKIPPED: 0");
  Describe(
      "test_cases: [{batched: [{in: 1, out: 1}, {in: 2, out: 2, points: 0}]}, {in: 3, out: 3}]");
  EXPECT_EQ(Judge(FailsOn("1")), "WRONG_ANSWER SKIPPED ACCEPTED: 1");
  EXPECT_EQ(Judge(FailsOn("2")), "ACCEPTED WRONG_ANSWER SKIPPED: 0");
}

TEST_F(Dmoj, CasesAreFoundInTheArchiveByTheirNamesAndALooseFileWins) {
  for (const char* name : {"p.10", "p.2.1", "p.2.2"}) {
    for (const char* ending : {".in", ".out"}) Write(absl::StrCat("tests/", name, ending), name);
  }
  Zip("tests", "package/data.zip");
  Describe("archive: data.zip");
  EXPECT_EQ(Judge(FailsOn("p.2.2")), "ACCEPTED WRONG_ANSWER ACCEPTED: 1");
  Describe(R"(archive: data.zip
test_cases: {input_format: 'P\.(?P<case>\d+)\.in', output_format: 'p\.(?P<case>\d+)\.out', case_points: [8]})");
  EXPECT_EQ(Judge("cat"), "ACCEPTED: 8");
  Put({{"p.10.out", "other"}});
  EXPECT_EQ(Judge("echo other"), "ACCEPTED: 8");
  Put({{"data.zip", "PK\3\4 cut short"}});
  EXPECT_THAT(Judge("cat"), HasSubstr("data.zip"));
}

TEST_F(Dmoj, TheBuiltInCheckersDecideAsDmojsDo) {
  const struct {
    const char* checker;
    const char* answer;
    const char* right;
    const char* wrong;
  } cases[] = {{"standard", "a b\nc\n", "\n a  b \n\nc", "a b c"},
               {"easy", "Ab c\n", "cb\na", "abcc"},
               {"{name: floats, args: {precision: 2}}", "x 1000\n", "x 1009", "x 1011"},
               {"{name: floatsabs, args: {precision: 2}}", "1000\n", "1000.005", "1009"},
               {"floatsrel", "0.001\n", "0.0010000005", "0.0010005"},
               {"floats", "1\n", "1e0", "nan"},
               {"identical", "a b\n", "a b\r\n", "a  b\n"},
               {"rstripped", "a\nb\n", "a \nb\t\n", " a\nb\n"},
               {"sorted", "a b\nc\n", "c\na  b", "b a\nc"},
               {"unordered", "a b\nc\n", "c b a", "a b"}};
  for (const auto& [checker, answer, right, wrong] : cases) {
    EXPECT_EQ(Check(checker, right, answer), "ACCEPTED: 10") << checker;
    EXPECT_EQ(Check(checker, wrong, answer), "WRONG_ANSWER: 0") << checker;
  }
  EXPECT_EQ(Check("{name: linematches, args: {point_distribution: [1, 4]}}", "x\nb", "a\nb"),
            "ACCEPTED: 8");
  EXPECT_EQ(Check("linecount", "a\nx", "a\nb"), "WRONG_ANSWER: 5");
  EXPECT_EQ(Judge("echo a; exit 1"), "RUNTIME_ERROR: 5");
}

TEST_F(Dmoj, APythonCheckerRunsInTheSandboxWithDmojsNames) {
  Put({{"check.py", R"(from dmoj.checkers import standard
from dmoj.result import CheckerResult
from dmoj.utils.unicode import utf8text
def check(process_output, judge_output, judge_input, point_value, submission_source, share, **rest):
    assert submission_source == b"cat" and judge_input == process_output and rest["case_position"] == 0
    if standard.check(process_output, judge_output):
        return True
    return CheckerResult(True, point_value * share, utf8text(process_output).strip())
)"}});
  const std::string checker = "{name: check.py, args: {share: 0.25}}";
  EXPECT_EQ(Check(checker, "a", "a"), "ACCEPTED: 10");
  EXPECT_EQ(Check(checker, "near", "a"), "ACCEPTED: 2.5");
  EXPECT_EQ(last_.value().results.at(0)["feedback"], "near");

  Put({{"check.py",
        "def check(*a, **k):\n    return bool(open('" + Path("package/1") + "').read())"}});
  EXPECT_EQ(Check("check.py", "a", "a"), "JUDGE_ERROR: 0");
  Put({{"check.py", "def check(*a, **k): pass"}});
  EXPECT_EQ(Check("check.py", "a", "a"), "JUDGE_ERROR: 0");
}

TEST_F(Dmoj, EachTypeOfBridgedCheckerHasItsOwnArgumentsAndStatuses) {
  const auto bridged = [&](const std::string& type, const std::string& script) {
    Put({{"check.sh", script}});
    return Check("{name: bridged, args: {files: check.sh, type: " + type + "}}", "3", "4");
  };
  EXPECT_EQ(bridged("default", R"(cmp "$1" "$2" && grep -q 4 "$3")"), "ACCEPTED: 10");
  EXPECT_EQ(bridged("default", "echo no; exit 1"), "WRONG_ANSWER: 0");
  EXPECT_EQ(Message(), "no");
  EXPECT_EQ(bridged("default", "exit 7"), "JUDGE_ERROR: 0");
  EXPECT_EQ(bridged("testlib", "echo points 6 >&2; exit 7"), "ACCEPTED: 6");
  EXPECT_EQ(bridged("coci", "echo partial 1/4 >&2; exit 7"), "ACCEPTED: 2.5");
  EXPECT_EQ(bridged("peg", R"(cat "$2" "$1"; exit 1)"), "ACCEPTED: 7.5");
  EXPECT_EQ(bridged("default, args_format_string: '\"a b\" {answer_file}'",
                    R"([ "$1" = 'a b' ] && grep -q 4 "$2")"),
            "ACCEPTED: 10");
  EXPECT_THAT(bridged("other", "true"), HasSubstr("the type \"other\""));
}

TEST_F(Dmoj, NeitherSideOfAnUnbufferedProblemNeedsToFlush) {
  Put({{"talk.c", R"(#include <stdio.h>
int main(int count, char** words) {
  int n, back;
  if (fscanf(fopen(words[1], "r"), "%d", &n) != 1) return 3;
  printf("%d\n", n * FACTOR);
  if (scanf("%d", &back) != 1) return 1;
  puts("bye");
  return back != n;
})"}});
  Describe(
      "unbuffered: true\ninteractive: {files: talk.c, flags: [-DFACTOR=2]}\ntest_cases: [{in: 3}]");
  EXPECT_EQ(Judge("print(int(input()) // 2); input()", "a.py"), "ACCEPTED: 1");
  EXPECT_EQ(Judge(R"(#include <stdio.h>
int main() { int n; char word[9]; scanf("%d", &n); printf("%d\n", n / 2); scanf("%s", word); })",
                  "a.c"),
            "ACCEPTED: 1");
  EXPECT_EQ(Judge("read -r n; echo $n; read -r n"), "WRONG_ANSWER: 0");
}

TEST_F(Dmoj, AGeneratorPrintsTheInputAndPutsTheAnswerOnStandardError) {
  Put({{"gen.sh", R"(read -r n; echo "$n$1"; echo "$n$1!" >&2)"}});
  Describe(
      "generator: gen.sh\ntest_cases: [{generator_args: [5]}, {generator_in: 2}, {in: 1}, "
      "{generator_args: [x], out: 3}]");
  EXPECT_EQ(Judge("read -r n; echo $n!"), "ACCEPTED ACCEPTED WRONG_ANSWER WRONG_ANSWER: 2");
  Put({{"gen.sh", "while :; do :; done"}});
  Describe("generator: {source: gen.sh, time_limit: 0.1}\ntest_cases: [{}]");
  EXPECT_THAT(Judge("cat"), HasSubstr("the input of 1: gen.sh"));
}

TEST_F(Dmoj, ASignatureGraderCallsTheSubmissionAndSetsItsMainAside) {
  Put({{"same.h", "int same(int);"}, {"entry.c", R"(#include <stdio.h>
#include "same.h"
int main() { int n; scanf("%d", &n); printf("%d\n", same(n)); })"}});
  Describe("signature_grader: {entry: entry.c, header: same.h}\ntest_cases: [{in: 3, out: 3}]");
  const std::string source =
      "#ifdef SIGNATURE_GRADER\nint same(int n) { return n; }\n#endif\nint main() { return "
      "same(9); }";
  EXPECT_EQ(Judge(source, "a.c"), "ACCEPTED: 1");
  EXPECT_EQ(Judge(source, "a.cpp"), "ACCEPTED: 1");
  Judge("int same(int n) { return oops; }", "a.c");
  EXPECT_THAT(last_.value().compile.dump(), HasSubstr("COMPILE_ERROR"));
}

TEST_F(Dmoj, LineEndsAreMendedUnlessTheDataIsBinary) {
  Put({{"in", "a\rb"}, {"text", "4"}, {"bytes", "3"}});
  Describe(
      "test_cases: [{in: in, out: text}, {in: in, out: bytes, binary_data: true}]\nsymlinks: "
      "{data.txt: /dev/stdin}");
  EXPECT_EQ(Judge("wc -c < data.txt"), "ACCEPTED ACCEPTED: 2");
}

TEST_F(Dmoj, WhatCannotBeFollowedIsRefusedByName) {
  const std::pair<const char*, const char*> cases[] = {
      {"custom_judge: judge.py\ntest_cases: [{}]", "custom_judge is not supported"},
      {"test_cases: [{points+: 1 + 1}]", "the key \"points+\" is Python"},
      {"test_cases++: node = []", "the key \"test_cases++\" is Python"},
      {"checker: nearly\ntest_cases: [{}]", "no checker named \"nearly\""},
      {"test_cases: [{in: gone.in}]", "gone.in is missing"},
      {"test_cases: [{in: ../outside}]", "../outside is missing"},
      {"test_cases: [{batched: [{}], dependencies: [1]}]", "no earlier batch"},
      {"test_cases: [{batched: [{batched: [{}]}]}]", "holds another batch"},
      {"test_cases: &all [*all]", "init.yml"},
      {"test_cases: [3]", "keys and values"},
      {"points: 1", "there is no archive"}};
  for (const auto& [yaml, refusal] : cases) {
    Describe(yaml);
    EXPECT_THAT(Judge("cat"), HasSubstr(refusal));
  }
}

}  // namespace
}  // namespace juiz
