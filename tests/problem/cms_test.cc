#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "services/problem/chores.h"
#include "tests/problem/packages.h"

namespace juiz {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

Files Cms(const std::string& yaml = "") {
  Files files = {
      {"task.yaml", "name: sum\ntime_limit: 9\ntime_limit: 2\nmemory_limit: 64\n" + yaml}};
  for (const std::string test : {"0", "1", "2", "3"}) {
    files["input/input" + test + ".txt"] = test;
    files["output/output" + test + ".txt"] = test;
  }
  return files;
}

TEST(Cms, ByDefaultTestsShareTheScoreAndSolutionsUseFiles) {
  const Problem problem = Read(Cms());
  EXPECT_EQ(Outline(problem), "sum 100(000=25 001=25 002=25 003=25)");
  EXPECT_EQ(problem.limits.time, absl::Seconds(2));
  EXPECT_EQ(problem.input_file, "input.txt");
  EXPECT_EQ(Read(Cms("outfile: ''")).output_file, "");
}

TEST(Cms, TheInputValidatorGetsTheModulesBesideIt) {
  const Problem problem = Read(With(Cms(), {{"gen/valida.py", ""}, {"gen/limiti.py", ""}}));
  EXPECT_EQ(Outline(problem.validators.at(0).code), "python: valida.py limiti.py");
}

TEST(Cms, SubtasksComeFromGenOrTheScoreType) {
  const Files gen = {{"gen/GEN",
                      "# a comment\r\n#ST: 30\r\n1 # small\r\n\r\n# ST: 70\r\n"
                      "#COPY: a.txt\r\n2\r\n3\r\n"}};
  EXPECT_EQ(Outline(Read(With(Cms(), gen))),
            "sum 100(subtask1: min 30(000=30) subtask2: min 70(001=70 002=70 003=70))");
  EXPECT_THAT(Refusal(With(Cms("n_input: 3"), gen)), HasSubstr("gen/GEN has 4 tests"));

  const std::string typed = "n_input: 4\nscore_type: GroupMin\nscore_type_parameters: ";
  EXPECT_EQ(Outline(Read(With(Cms(typed + "[[1, 3], [2, 1]]"), gen))),
            "sum 3(subtask1: min 1(000=1 001=1 002=1) subtask2: min 2(003=2))");
  const Problem by_name = Read(Cms(typed + "[[1, '001'], [2, '00[12]']]"));
  EXPECT_EQ(Outline(by_name), "sum 3(subtask1: min 1(001=1) subtask2: min 2(001=2 002=2))");
  EXPECT_THAT(by_name.notices, Contains(HasSubstr("in no subtask")));
}

TEST(Cms, SolutionsAreCompiledAndRunAsInCms) {
  const Problem files = Read(Cms());
  EXPECT_EQ(files.dialect, "cms");
  EXPECT_EQ(files.limits.output_bytes, kGiB);
  EXPECT_EQ(files.stdin_file + files.stdout_file, "");
  EXPECT_FALSE(files.output_file_is_optional);
  EXPECT_THAT(files.notices, IsEmpty());
  EXPECT_TRUE(Read(With(Cms(), {{"output/output2.txt", " \n"}})).output_file_is_optional);

  const Problem streams = Read(Cms("infile: ''\noutfile: ''"));
  EXPECT_EQ(streams.stdin_file, "input.txt");
  EXPECT_EQ(streams.stdout_file, "output.txt");
  EXPECT_EQ(Read(Cms("infile: ''\noutfile: input.txt")).stdin_file, "");
}

TEST(Cms, ASubtaskMayBeADictionary) {
  const std::string typed = "n_input: 4\nscore_type: GroupMin\nscore_type_parameters: ";
  const Problem problem = Read(Cms(typed + "[{max_score: 1.5, testcases: 3}, [2, 1]]"));
  EXPECT_EQ(Outline(problem),
            "sum 3.5(subtask1: min 1.5(000=1.5 001=1.5 002=1.5) subtask2: min 2(003=2))");
  EXPECT_THAT(problem.notices, IsEmpty());
  EXPECT_THAT(Read(Cms(typed + "[{max_score: 1, testcases: ['000'], threshold: 1, colour: red, "
                               "always_show_testcases: true}, [2, '.*']]"))
                  .notices,
              ElementsAre(HasSubstr("\"colour\""), HasSubstr("threshold"),
                          HasSubstr("always_show_testcases"), HasSubstr("mix counts")));
  EXPECT_THAT(Refusal(Cms(typed + "[{max_score: 1}]")), HasSubstr("max_score and testcases"));
  EXPECT_THAT(Refusal(Cms(typed + "[4]")), HasSubstr("max_score and testcases"));
}

TEST(Cms, ScoresAreWholeUnlessAPrecisionIsStated) {
  EXPECT_EQ(Read(Cms()).groups[0].score_digits, 0);
  const Problem stated =
      Read(With(Cms("score_precision: 2"), {{"gen/GEN", "#ST: 100\n1\n2\n3\n4"}}));
  EXPECT_EQ(stated.groups[0].score_digits, 2);
  EXPECT_EQ(stated.groups[1].score_digits, 2);
  for (const auto& [value, digits] : {std::pair{"9", 6}, {"-1", 0}, {"[two]", 0}, {"", 0}}) {
    const Problem odd = Read(Cms(absl::StrCat("score_precision: ", value)));
    EXPECT_EQ(odd.groups[0].score_digits, digits);
    EXPECT_THAT(odd.notices, ElementsAre(HasSubstr("score_precision")));
  }
}

TEST(Cms, CountsTakeTestsInTheOrderOfTheirNames) {
  Files files =
      Cms("n_input: 1001\nscore_type: GroupMin\nscore_type_parameters: [[1, 102], [2, 899]]");
  std::string gen = "#ST: 1\n";
  for (int test = 0; test <= 1000; ++test) {
    files[absl::StrCat("input/input", test, ".txt")] = absl::StrCat(test);
    files[absl::StrCat("output/output", test, ".txt")] = "";
    gen += test == 102 ? "#ST: 99\nx\n" : "x\n";
  }
  const Problem typed = Read(files);
  EXPECT_THAT(Outline(typed, 1), HasSubstr("099=1 100=1 1000=1)"));
  EXPECT_THAT(typed.notices, ElementsAre(HasSubstr("order of their names")));
  EXPECT_EQ(Outline(Read(With(files, {{"task.yaml", Cms().at("task.yaml")}, {"gen/GEN", gen}})), 1),
            Outline(typed, 1));
}

TEST(Cms, WhatIsPassedOverHasANotice) {
  const struct {
    const char* yaml;
    Files files;
    const char* notice;
  } cases[] = {
      {"public_testcases: all", {}, "public_testcases is passed over"},
      {"score_mode: max", {}, "scored alone"},
      {"token_mode: infinite\nversion: [2]", {}, "token_mode, version are passed over"},
      {"user_io: std_io", {}, "no communication task"},
      {"time_limt: 3", {}, "unknown key \"time_limt\""},
      {"score_type: GroupMin", {}, "score type is passed over"},
      {"score_type: Sum\nscore_type_parameters: 5", {}, "would need n_input"},
      {"total_value: 50", {{"gen/GEN", "#ST: 100\n1\n2\n3\n4"}}, "total_value is passed over"},
      {"", {{"gen/GEN", "#ST: 90\n1\n2\n3\n4"}}, "worth 90 points"},
      {"", {{"gen/GEN", "1\n2 # ST: 5\n3\n4"}}, "\"2 # ST: 5\" counts as one test"},
      {"", {{"att/sum.h", ""}}, "att/ is passed over"}};
  for (const auto& [yaml, files, notice] : cases) {
    const Problem problem = Read(With(Cms(yaml), files));
    EXPECT_THAT(problem.notices, ElementsAre(HasSubstr(notice)));
    EXPECT_FALSE(problem.tests[0].sample);
  }
}

TEST(Cms, TheGraderWithTheUsualExtensionCountsAndAStubIsNoSolution) {
  const Problem problem =
      Read(With(Cms(), {{"sol/grader.py", ""}, {"sol/grader.py3", ""}, {"sol/stub.c", ""}}));
  EXPECT_EQ(Outline(Code{.files = problem.included.at("python")}), ": grader.py");
  EXPECT_THAT(problem.submissions, IsEmpty());
}

TEST(Cms, TheCheckerAndTheGraderAreBuiltFromSource) {
  const Problem problem = Read(With(Cms(), {{"check/checker", "\177ELF"},
                                            {"check/checker.cpp", ""},
                                            {"sol/grader.cpp", ""},
                                            {"sol/sum.h", ""},
                                            {"sol/solution.cpp", ""}}));
  EXPECT_EQ(Outline(problem.checkers.at(0).code), "cpp: checker.cpp");
  EXPECT_EQ(Outline(Code{.files = problem.included.at("cpp")}), ": grader.cpp sum.h");
  ASSERT_EQ(problem.submissions.size(), 1);
  EXPECT_EQ(problem.submission_name, "sum");
  EXPECT_EQ(problem.submissions[0].full_score, true);
  EXPECT_TRUE(problem.needs_grader);

  const Problem pascal = Read(With(Cms(), {{"sol/grader.pas", ""}, {"sol/sumlib.pas", ""}}));
  EXPECT_EQ(Outline(Code{.files = pascal.included.at("pascal")}), ": grader.pas sumlib.pas");
  EXPECT_THAT(pascal.submissions, IsEmpty());
}

TEST(Cms, WhatCannotBeJudgedIsRefusedByName) {
  EXPECT_THAT(Refusal(Cms("task_type: Communication")), HasSubstr("check/manager is missing"));
  EXPECT_THAT(Refusal(Cms("task_type: TwoSteps")), HasSubstr("needs a sol/manager"));
  EXPECT_THAT(Refusal(With(Cms("num_processes: 65"), {{"check/manager.cpp", ""}})),
              HasSubstr("from 1 to 64"));
  EXPECT_THAT(Refusal(With(Cms("user_io: pipes"), {{"check/manager.cpp", ""}})),
              HasSubstr("std_io or fifo_io"));
  EXPECT_THAT(Refusal(With(Cms(), {{"cor/correttore", "\177ELF"}})), HasSubstr("its source"));
  EXPECT_THAT(Refusal(Cms("score_type: GroupThreshold\nscore_type_parameters: [[1, 4]]")),
              HasSubstr("has no threshold"));
  EXPECT_THAT(Refusal(Cms("score_type: Mine\nscore_type_parameters: []")), HasSubstr("\"Mine\""));
  EXPECT_THAT(Refusal(Cms("n_input: 5")), HasSubstr("input/input4.txt is missing"));
  EXPECT_THAT(Refusal(With(Cms(), {{"check/check.cpp", ""}})), HasSubstr("must be named"));
  EXPECT_THAT(Refusal(Cms("output_optional_testcases: 0,9")), HasSubstr("no test \"9\""));
  EXPECT_THAT(Refusal(Cms("score_type: GroupMin\nscore_type_parameters: [[1, 5]]")),
              HasSubstr("more tests than there are"));
  EXPECT_THAT(Read(Cms("n_input: 3")).notices, ElementsAre(HasSubstr("input3.txt and any after")));
  EXPECT_THAT(Refusal(Cms("infile: ../x")), HasSubstr("plain file name"));
}

}  // namespace
}  // namespace juiz
