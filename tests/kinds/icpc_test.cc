// The kinds of ICPC problem, from the package to the verdict.

#include "tests/kinds/fixture.h"

namespace juiz {
namespace {

class IcpcKinds : public KindTest {
 protected:
  IcpcKinds() { Put({{"data/secret/1.in", "7\n"}, {"data/secret/1.ans", "7\n"}}); }

  void Describe(const std::string& keys, const std::string& limits = "") const {
    Put({{"problem.yaml", keys + "\nlimits: {time_limit: 2" + limits + "}\n"}});
  }
  void Describe2025(const std::string& type, const std::string& limits = "") const {
    Describe("problem_format_version: 2025-09\ntype: " + type, limits);
  }
};

// The first pass gets a number, and the second gets "again" and what the first printed.
constexpr char kTwoPasses[] = R"sh(read -r said
read -r word _ < "$1"
if [ "$word" != again ]; then
  echo "again $said" > "$3/nextpass.in"; echo "$word" > "$3/kept"; exit 42
fi
[ "$said" = "$(cat "$3/kept")" ] && exit 42
exit 43
)sh";

constexpr char kEncodes[] = R"sh(read -r a b
if [ "$a" = again ]; then echo $((b / 2)); else echo $((a * 2)); fi
)sh";

TEST_F(IcpcKinds, AMultiPassValidatorKeepsItsFolderAndTheSolutionKeepsNothing) {
  Describe2025("multi-pass");
  Put({{"output_validator/check.sh", kTwoPasses}, {"submissions/accepted/a.sh", kEncodes}});
  EXPECT_EQ(Judge(kEncodes), "ACCEPTED: 100");
  EXPECT_THAT(Verify(), HasSubstr("answers: not checked, since the problem is multi-pass"));

  for (const char* place :
       {"note", "/tmp/juiz-pass-note", "$TMPDIR/note", "/dev/shm/juiz-pass-note"}) {
    EXPECT_EQ(Judge(absl::StrCat("read -r a b\nif [ $a = again ]; then cat ", place,
                                 "; else echo $a > ", place, "; fi\necho 0\n")),
              "WRONG_ANSWER: 0")
        << place;
    EXPECT_THAT(Message(), HasSubstr("pass 2: "));
  }
  EXPECT_EQ(Judge("read -r a b; [ $a != again ] && echo 1"), "RUNTIME_ERROR: 0");
  EXPECT_EQ(Judge("read -r a b; while [ $a = again ]; do :; done"), "TIME_LIMIT_EXCEEDED: 0");
}

TEST_F(IcpcKinds, AValidatorThatBreaksTheRulesOfPassesGivesAJudgeError) {
  Describe("validation: custom multi-pass", ", validation_passes: 3");
  Put({{"output_validators/check.sh", R"(echo 1 > "$3/nextpass.in"; exit 42)"}});
  EXPECT_EQ(Judge("cat"), "JUDGE_ERROR: 0");
  EXPECT_THAT(Message(), HasSubstr("more than the 3 passes"));
  Put({{"output_validators/check.sh", R"(echo 1 > "$3/nextpass.in"; exit 43)"}});
  EXPECT_EQ(Judge("cat"), "JUDGE_ERROR: 0");
}

TEST_F(IcpcKinds, EachPassMayBeInteractive) {
  Describe2025("[interactive, multi-pass]");
  Put({{"output_validator/talk.sh", absl::StrCat("cat \"$1\"\n", kTwoPasses)}});
  EXPECT_EQ(Judge(kEncodes), "ACCEPTED: 100");
  EXPECT_EQ(Judge("read -r a b; echo 3"), "WRONG_ANSWER: 0");
  EXPECT_THAT(Message(), HasSubstr("pass 2: "));
}

TEST_F(IcpcKinds, ATestMayBringArgumentsAndFiles) {
  Describe2025("pass-fail");
  Put({{"data/secret/test_group.yaml", "args: [one, two words]"},
       {"data/secret/1.ans", "one two words 1\n"},
       {"data/secret/1.files/deep/extra.in", "1"},
       {"data/secret/2.in", "7\n"},
       {"data/secret/2.yaml", "args: [own, '']"},
       {"data/secret/2.files/deep/extra.in", "2"},
       {"data/secret/2.ans", "own 2\n"},
       {"input_validators/has_file.sh", "[ -f deep/extra.in ] && exit 42"}});
  EXPECT_EQ(Judge(R"sh([ $# = 2 ] && echo "$1 $2 $(cat deep/extra.in)")sh"),
            "ACCEPTED ACCEPTED: 100");
  EXPECT_THAT(Verify(), HasSubstr("inputs: 2 of 2 valid"));
}

TEST_F(IcpcKinds, EveryOutputValidatorMustAcceptUnlessAGroupNamesOne) {
  Describe("validation: custom");
  Put({{"output_validators/even.sh", "read -r n; exit $((42 + n % 2))"},
       {"output_validators/small.sh", "read -r n; exit $((42 + (n > 9)))"}});
  EXPECT_EQ(Judge("echo 4"), "ACCEPTED: 100");
  EXPECT_EQ(Judge("echo 5"), "WRONG_ANSWER: 0");
  EXPECT_EQ(Judge("echo 12"), "WRONG_ANSWER: 0");
  Put({{"data/testdata.yaml", "output_validator_flags: {name: even, flags: x}"}});
  EXPECT_EQ(Judge("echo 12"), "ACCEPTED: 100");
}

TEST_F(IcpcKinds, AJuryProgramIsBuiltAndStartedByItsOwnScriptsInTheSandbox) {
  Describe("validation: custom");
  const std::string outside = Path("outside");
  Put({{"output_validators/v/build",
        "#!/bin/sh\r\ntouch " + outside + "\r\ncc -DYES=42 -o inner v.c\r\nln -s inner run\r\n"},
       {"output_validators/v/v.c",
        "int getchar(void); int main() { return getchar() == '7' ? YES : 43; }"}});
  EXPECT_EQ(Judge("cat"), "ACCEPTED: 100");
  EXPECT_EQ(Judge("echo 8"), "WRONG_ANSWER: 0");
  EXPECT_FALSE(std::filesystem::exists(outside));

  Put({{"output_validators/v/build", "true"},
       {"output_validators/v/status", "43"},
       {"output_validators/v/run", R"sh(exit "$(cat "$(dirname "$0")/status")")sh"}});
  EXPECT_EQ(Judge("cat"), "WRONG_ANSWER: 0");
  Put({{"output_validators/v/build", "exit 1"}});
  EXPECT_EQ(Judge("cat"), "JUDGE_ERROR: 0");
  EXPECT_THAT(
      Evaluate({"--language", "build-script", "--source", Write("a", "cp /bin/cat juiz-start")}),
      HasSubstr("for the jury's own programs"));
}

constexpr char kScoresTheOutput[] = R"(cat > "$3/score.txt"; exit 42)";

TEST_F(IcpcKinds, ACustomGraderGivesTheVerdictAndTheScore) {
  Describe("type: scoring\nvalidation: custom score");
  Put({{"data/secret/2.in", "5\n"},
       {"data/secret/2.ans", "5\n"},
       {"output_validators/v.sh", kScoresTheOutput},
       {"data/testdata.yaml", "range: 0 100"},
       {"data/secret/testdata.yaml", "grading: custom\ngrader_flags: 2\non_reject: continue"},
       {"graders/g.sh",
        "p=$1; while read -r v s; do [ $v = AC ] && p=$((p * s)); done; echo AC $p"},
       {"submissions/partially_accepted/a.sh", "cat"}});
  EXPECT_EQ(Judge("cat"), "ACCEPTED ACCEPTED: 70");
  EXPECT_EQ(Judge("read -r n; [ $n = 5 ] && echo 4"), "RUNTIME_ERROR ACCEPTED: 8");
  EXPECT_THAT(Verify(), HasSubstr("70"));

  for (const char* broken : {"exit 1", "echo perhaps", "echo AC 101"}) {
    Put({{"graders/g.sh", broken}});
    Judge("cat");
    EXPECT_EQ(Summary()["verdict"], "VERDICT_JUDGE_ERROR") << broken;
  }
}

TEST_F(IcpcKinds, AScoreMayHaveNoMaximumAndLessMayBeBetter) {
  Describe("type: scoring\nvalidation: custom score\ngrading: {objective: min}");
  Put({{"output_validators/v.sh", kScoresTheOutput}, {"submissions/accepted/a.sh", "echo 123456"}});
  EXPECT_EQ(Judge("echo 123456"), "ACCEPTED: 123456");
  EXPECT_EQ(Summary()["maxScore"], 0);
  EXPECT_THAT(Juiz("test", {"--source", Path("solution.sh")}).out,
              HasSubstr("score 123456 (lower is better): accepted"));
  EXPECT_THAT(Verify(), Not(HasSubstr("earned")));
}

TEST_F(IcpcKinds, AnUnboundedGroupNeedsAScoreForEachTest) {
  Describe2025("scoring");
  Put({{"data/secret/test_group.yaml", "max_score: unbounded"},
       {"output_validator/v.sh", kScoresTheOutput}});
  EXPECT_EQ(Judge("echo 2500.5"), "ACCEPTED: 2500.5");
  EXPECT_EQ(Summary()["maxScore"], 0);
  EXPECT_EQ(Judge("echo -1"), "JUDGE_ERROR: 0");
  Put({{"output_validator/v.sh", "exit 42"}});
  EXPECT_EQ(Judge("cat"), "JUDGE_ERROR: 0");
}

TEST_F(IcpcKinds, ASubmitAnswerProblemTakesFilesFromContestantsAndFromTheJury) {
  Describe2025("submit-answer");
  Put({{"data/secret/2.in", "7\n"},
       {"data/secret/2.ans", "7\n"},
       {"submissions/accepted/all/1.out", "7\n"},
       {"submissions/accepted/all/2.out", "7\n"},
       {"submissions/accepted/makes.sh", "cat"},
       {"submissions/wrong_answer/half/1.out", "7\n"}});
  EXPECT_EQ(Evaluate({"--outputs", Path("package/submissions/accepted/all")}),
            "ACCEPTED ACCEPTED: 100");
  EXPECT_EQ(Evaluate({"--outputs", Write("1.txt", "7")}), "ACCEPTED WRONG_ANSWER: 0");
  EXPECT_THAT(Judge("cat"), HasSubstr("hand in its outputs, with --outputs"));
  EXPECT_THAT(Verify(), HasSubstr("3 as expected, 0 mismatches"));
}

TEST_F(IcpcKinds, ASampleNeedsNoOutputAndAFolderTellsTestsApart) {
  Describe2025("submit-answer");
  for (const std::string test : {"sample/1", "secret/easy/2", "secret/hard/2"})
    Put({{"data/" + test + ".in", "7\n"}, {"data/" + test + ".ans", "7\n"}});
  Write("mine/1.out", "7");
  Write("mine/easy/2.out", "7");
  Write("mine/hard/2.out.txt", "8");
  EXPECT_EQ(Evaluate({"--outputs", Path("mine")}), "ACCEPTED ACCEPTED ACCEPTED WRONG_ANSWER: 0");
}

TEST_F(IcpcKinds, AListOfDependenciesOrAPlotIsNoValidator) {
  Describe2025("pass-fail");
  for (const std::string folder : {"output_validators/", "output_validator/"}) {
    Put({{folder + "v.c", "int main() { return 42; }"},
         {folder + "v.d", "v.o: v.c"},
         {folder + "a.r", "plot(1)"},
         {folder + "b.r", "plot(2)"}});
    EXPECT_EQ(Judge("echo other"), "ACCEPTED: 100") << folder;
  }
}

TEST_F(IcpcKinds, AProgramThatCannotBeLoadedIsARuntimeError) {
  Describe2025("pass-fail");
  const std::string source = Write(
      "a.c", "const char a[] __attribute__((section(\".interp\"))) = \"/none\"; int main() {}");
  EXPECT_EQ(Evaluate({"--source", source}), "RUNTIME_ERROR: 0");
}

TEST_F(IcpcKinds, VerifyTriesTheValidatorsOnThePackagesOwnCases) {
  Describe2025("pass-fail");
  Put({{"input_validators/digit.sh", "grep -qx '[0-9]' && exit 42; exit 43"},
       {"data/invalid_input/word.in", "x\n"},
       {"data/invalid_input/crlf.in", "1\r\n"},
       {"data/invalid_output/a.in", "1\n"},
       {"data/invalid_output/a.ans", "1\n"},
       {"data/invalid_output/a.out", "2\n"},
       {"data/valid_output/b.in", "1\n"},
       {"data/valid_output/b.ans", "1\n"},
       {"data/valid_output/b.out", "1.01\n"},
       {"data/valid_output/b.yaml", "output_validator_args: [float_tolerance, '0.1']"}});
  const std::string sound = Verify();
  EXPECT_THAT(sound, HasSubstr("validator tests: 4 of 4 as expected"));
  EXPECT_THAT(sound, HasSubstr("checker tests: 2 of 2 as expected"));
  EXPECT_EQ(Judge("cat"), "ACCEPTED: 100");

  Put({{"data/invalid_input/fine.in", "3\n"}, {"data/valid_output/b.out", "2\n"}});
  const std::string faulty = Verify(1);
  EXPECT_THAT(faulty, HasSubstr("invalid_input/fine"));
  EXPECT_THAT(faulty, HasSubstr("it should have been rejected"));
  EXPECT_THAT(faulty, HasSubstr("valid_output/b"));
}

TEST_F(IcpcKinds, ChecktestdataValidatesInputsWhereItIsInstalled) {
  Describe("name: Digit");
  Put({{"input_validators/digit.ctd", "INT(0, 9) NEWLINE\nEOF\n"},
       {"data/invalid_input/big.in", "10\n"}});
  const Finished tool = RunProgram({SourceRoot() / "scripts/tool", "checktestdata"});
  ASSERT_EQ(tool.status, 0) << tool.err;
  Restart({"env",
           "VIRTUAL_ENV=" + std::filesystem::path(tool.out).parent_path().parent_path().native()});
  const std::string sound = Verify();
  EXPECT_THAT(sound, HasSubstr("inputs: 1 of 1 valid"));
  EXPECT_THAT(sound, HasSubstr("validator tests: 1 of 1"));
  Put({{"data/secret/1.in", "07\n"}});
  EXPECT_THAT(Verify(1), HasSubstr("digit.ctd rejected the input"));

  Restart({"env", "VIRTUAL_ENV=" + Path("package")});
  EXPECT_THAT(Verify(), HasSubstr("needs the program checktestdata"));
}

}  // namespace
}  // namespace juiz
