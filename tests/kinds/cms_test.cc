// The kinds of CMS task, from the package to the verdict.

#include "tests/kinds/fixture.h"

namespace juiz {
namespace {

class CmsKinds : public KindTest {
 protected:
  void Describe(const std::string& keys) const {
    Put({{"task.yaml",
          "name: task\ntime_limit: 1\nmemory_limit: 256\ninfile: ''\noutfile: ''\n" + keys}});
  }
  void AddTests() const {
    Put({{"input/input0.txt", "7\n"},
         {"output/output0.txt", "7\n"},
         {"input/input1.txt", "5\n"},
         {"output/output1.txt", "5\n"}});
  }
};

// The number goes to the first process, and its reply to the second, which must give it back.
constexpr char kManager[] = R"sh(read -r n
exec 4>"$2" 3<"$1" 6>"$4" 5<"$3"
echo "$n" >&4; read -r code <&3
echo "$code" >&6; read -r back <&5
if [ "$back" = "$n" ] && [ "$code" != "$n" ]; then echo 1; else echo 0; echo "not so" >&2; fi
)sh";

TEST_F(CmsKinds, AManagerTalksToEachProcessOnItsStandardStreams) {
  AddTests();
  Describe("num_processes: 2");
  Put({{"check/manager.sh", kManager}});
  EXPECT_EQ(Judge("read -r n; echo $(($1 == 0 ? n + 9 : n - 9))"), "ACCEPTED ACCEPTED: 100");
  EXPECT_EQ(Judge("read -r n; echo $n"), "WRONG_ANSWER WRONG_ANSWER: 0");
  EXPECT_EQ(Message(), "not so");
  EXPECT_EQ(Judge("read -r n; if [ $1 = 0 ]; then echo $n > note; echo 0; else cat note; fi; true"),
            "WRONG_ANSWER WRONG_ANSWER: 0");
  EXPECT_EQ(Judge("read -r n; echo 1; exit $1"), "RUNTIME_ERROR RUNTIME_ERROR: 0");
  EXPECT_THAT(Message(), HasSubstr("process 1: "));
  EXPECT_EQ(Judge("while :; do :; done"), "TIME_LIMIT_EXCEEDED TIME_LIMIT_EXCEEDED: 0");

  Put({{"check/manager.sh", "exit 3"}});
  EXPECT_EQ(Judge("read -r n"), "JUDGE_ERROR JUDGE_ERROR: 0");
}

TEST_F(CmsKinds, AStubGetsThePipesByName) {
  AddTests();
  Describe("num_processes: 2");
  Put({{"check/manager.sh", kManager},
       {"sol/stub.c", R"(#include <stdio.h>
int step(int, int);
int main(int count, char** words) {
  FILE* in = fopen(words[1], "r");
  FILE* out = fopen(words[2], "w");
  int n;
  if (count != 4 || fscanf(in, "%d", &n) != 1) return 1;
  fprintf(out, "%d\n", step(words[3][0] - '0', n));
})"},
       {"sol/solution.c", "int step(int who, int n) { return who ? n - 1 : n + 1; }"}});
  EXPECT_THAT(Verify(), HasSubstr("1 as expected, 0 mismatches"));
  EXPECT_EQ(Judge("int step(int who, int n) { return *(volatile int*)0; }", "a.c"),
            "RUNTIME_ERROR RUNTIME_ERROR: 0");
  Judge("cat");
  EXPECT_EQ(Summary()["verdict"], "VERDICT_COMPILE_ERROR");
}

TEST_F(CmsKinds, TheSecondStepReadsOnlyWhatTheFirstWrote) {
  AddTests();
  Describe("");
  Put({{"sol/manager.c", R"(#include <stdio.h>
int encode(int), decode(int);
int main(int count, char** words) {
  int n, first = words[1][0] == '0';
  FILE* link = fopen(words[2], first ? "w" : "r");
  if (fscanf(first ? stdin : link, "%d", &n) != 1) return 1;
  fprintf(first ? link : stdout, "%d\n", first ? encode(n) : decode(n));
})"}});
  EXPECT_EQ(Evaluate({"--source", Write("encoder.c", "int encode(int n) { return -n; }"),
                      "--source", Write("decoder.c", "int decode(int n) { return -n; }")}),
            "ACCEPTED ACCEPTED: 100");
  EXPECT_EQ(
      Judge(
          "int kept; int encode(int n) { kept = n; return 0; } int decode(int n) { return kept; }",
          "a.c"),
      "WRONG_ANSWER WRONG_ANSWER: 0");
}

TEST_F(CmsKinds, SomeTestsMayTakeOutputsAndOthersAProgram) {
  AddTests();
  Put({{"input/input2.txt", "3\n"},
       {"output/output2.txt", "3\n"},
       {"check/checker.sh", R"(cmp -s "$2" "$3" && echo 1 || echo 0; echo "$4" >&2)"}});
  Describe("total_value: 3\noutput_only_testcases: '0'\noutput_optional_testcases: '1'");
  EXPECT_EQ(Judge("cat"), "WRONG_ANSWER ACCEPTED ACCEPTED: 2");
  EXPECT_EQ(Evaluate({"--source", Path("solution.sh"), "--outputs", Write("output_000.txt", "0\n"),
                      Write("output_001.txt", "0\n")}),
            "WRONG_ANSWER WRONG_ANSWER ACCEPTED: 1");
  EXPECT_THAT(last_.value().messages, ElementsAre("outputonly", "batch", ""));
  EXPECT_EQ(Evaluate({"--outputs", Write("output_000.txt", "7\n")}),
            "ACCEPTED WRONG_ANSWER WRONG_ANSWER: 1");
}

TEST_F(CmsKinds, ASubtaskMayMultiplyItsOutcomesOrHoldThemToAThreshold) {
  AddTests();
  Put({{"check/checker.sh", R"(cat "$3")"}});
  const std::string scoring = "n_input: 2\nscore_precision: 2\nscore_type: ";
  Describe(scoring + "GroupMul\nscore_type_parameters: [[100, 2]]");
  EXPECT_EQ(Judge("read -r n; echo 0.$n"), "WRONG_ANSWER WRONG_ANSWER: 35");
  Describe(scoring + "GroupThreshold\nscore_type_parameters: [[30, '00.', 0.6], [70, '00.', 0.7]]");
  EXPECT_EQ(Judge("read -r n; echo 0.$n"), "ACCEPTED ACCEPTED: 70");
  EXPECT_EQ(Judge("echo 0.1"), "ACCEPTED ACCEPTED: 100");
  EXPECT_EQ(Judge("echo 0"), "WRONG_ANSWER WRONG_ANSWER: 0");
}

TEST_F(CmsKinds, TestsAreMadeFromGenAndValidatedBySubtask) {
  Describe("");
  Put({{"gen/GEN", "# ST: 40\n#COPY: testo/example.txt\n2 3 # a remark\n\n# ST: 60\n40 2\n"},
       {"testo/example.txt", "1\n"},
       {"gen/limiti.py", "MOST = {1: 9, 2: 99}"},
       {"gen/generatore.py", "import sys, limiti\nprint(sum(map(int, sys.argv[1:])))"},
       {"gen/valida.py",
        "import sys, limiti\nassert int(open(sys.argv[1]).read()) <= "
        "limiti.MOST[int(sys.argv[2])]"},
       {"sol/soluzione.sh", "read -r n; echo $((2 * n))"}});
  EXPECT_EQ(Judge("read -r n; echo $((n < 6 ? 2 * n : 0))"), "ACCEPTED ACCEPTED WRONG_ANSWER: 40");
  EXPECT_THAT(Verify(), HasSubstr("inputs: 3 of 3 valid"));
  Put({{"gen/limiti.py", "MOST = {1: 4, 2: 99}"}});
  EXPECT_THAT(Verify(1), HasSubstr("inputs: 2 of 3 valid"));
  Put({{"gen/generatore.py", "raise SystemExit(5)"}});
  EXPECT_THAT(Judge("cat"), HasSubstr("the input of 001: gen/generatore.py"));
}

}  // namespace
}  // namespace juiz
