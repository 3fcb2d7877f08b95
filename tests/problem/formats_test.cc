// Telling the formats apart, and reading those other than ICPC's.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "absl/strings/str_replace.h"
#include "services/problem/chores.h"
#include "tests/problem/packages.h"

namespace juiz {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Key;
using ::testing::UnorderedElementsAre;

Files Under(const std::string& folder, const Files& files) {
  Files moved;
  for (const auto& [path, bytes] : files) moved[folder + path] = bytes;
  return moved;
}

TEST(BareTests, GroupsShareTheScoreEvenly) {
  const Problem problem = Read(Under("obi/", {{"2/1.in", "a"},
                                              {"2/1.sol", "x"},
                                              {"10/1.in", "a"},
                                              {"10/1.sol", "x"},
                                              {"10/2.in", "b"},
                                              {"10/2.sol", "y"}}));
  EXPECT_EQ(problem.format, "bare tests");
  EXPECT_EQ(problem.title, "untitled");
  EXPECT_EQ(Outline(problem), "sum 100(2: all 50(2/1.in) 10: all 50(2/1.in 10/2.in))");
  EXPECT_TRUE(IsReady(problem));
  EXPECT_EQ(Outline(Read({{"1.in", ""}, {"1.out", ""}})), "all 100(1.in)");
}

TEST(BareTests, AFolderOfExamplesHoldsSamples) {
  const Problem problem = Read(
      {{"Examples/1.in", "a"}, {"Examples/1.out", ""}, {"hard/1.in", "b"}, {"hard/1.out", ""}});
  EXPECT_TRUE(problem.tests.at(0).sample);
  EXPECT_FALSE(problem.tests.at(1).sample);
}

TEST(Detection, RefusesWhatIsNotOneProblem) {
  EXPECT_THAT(Refusal({}), HasSubstr("holds no tests"));
  EXPECT_THAT(Refusal({{"a/problem.yaml", ""}, {"day2/b/task.yaml", ""}}),
              HasSubstr("several problems (2), such as \"a/\" and \"day2/b/\""));
  EXPECT_THAT(Refusal({{"a.zip", ""}, {"b.zip", ""}}), HasSubstr("several problems"));
  EXPECT_THAT(Refusal({{"1.in", ""}, {"1.out", ""}, {"\x1b/checker.cpp", ""}}),
              HasSubstr("\\x1b/checker.cpp"));
}

// `judging` is what stands in the testset after its limits and patterns.
Files Polygon(const std::string& judging) {
  return {{"problem.xml", "\xEF\xBB\xBF" + absl::StrCat(R"(<?xml version="1.0"?>
    <problem><names><name language="english" value="A &amp; B"/></names>
    <judging input-file="in.txt" output-file=""><testset name="tests">
      <time-limit>1500</time-limit><memory-limit>67108864</memory-limit>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>)",
                                                        judging, R"(</testset></judging>
    <files><resources><file path="files/lib.h"/><file path="files/style.sty"/></resources>
      <executables><executable><source path="files/gen.cpp"/></executable></executables></files>
    <assets><checker type="testlib"><source path="files/check.py" type="python.3"/></checker>
      <validators><validator><source path="files/val.cpp"/></validator></validators>
      <solutions>
        <solution tag="main"><source path="solutions/a.cpp" type="cpp.g++17"/></solution>
        <solution tag="time-limit-exceeded-or-accepted">
          <source path="solutions/b.py" type="python.2"/></solution>
        <solution tag="do-not-run"><source path="solutions/a.cpp"/></solution>
      </solutions></assets></problem>)")},
          {"files/lib.h", ""},
          {"files/style.sty", ""},
          {"files/gen.cpp", ""},
          {"files/check.py", ""},
          {"files/val.cpp", ""},
          {"solutions/a.cpp", ""},
          {"solutions/b.py", ""},
          {"tests/01", "1"},
          {"tests/01.a", "1"}};
}

Files Edited(Files files, const std::string& path, const char* from, const char* to) {
  absl::StrReplaceAll({{from, to}}, &files.at(path));
  return files;
}

TEST(Polygon, AFullPackageIsReady) {
  const Problem problem = Read(Polygon("<tests><test/></tests>"));
  EXPECT_EQ(problem.format, "Polygon (full)");
  EXPECT_EQ(problem.title, "A & B");
  EXPECT_EQ(problem.limits.time, absl::Seconds(1.5));
  EXPECT_EQ(problem.input_file, "in.txt");
  EXPECT_EQ(Outline(problem), "all! 100(01)");
  EXPECT_EQ(Outline(problem.checker.value_or(JuryProgram{}).code), "python: check.py");
  EXPECT_EQ(Outline(problem.validators.at(0).code), "cpp: val.cpp lib.h");
  EXPECT_TRUE(IsReady(problem));

  const JurySubmission& slow = SubmissionOf(problem, "solutions/b.py");
  EXPECT_EQ(slow.code.language, "python2");
  EXPECT_THAT(slow.permitted,
              UnorderedElementsAre(v1::VERDICT_ACCEPTED, v1::VERDICT_TIME_LIMIT_EXCEEDED));
  EXPECT_THAT(slow.required, IsEmpty());
  EXPECT_THAT(problem.notices, ElementsAre(HasSubstr("do-not-run")));
}

TEST(Polygon, AStandardPackageListsChoresUntilItHoldsTheirResults) {
  Files files =
      Under("wrapper/", Polygon(R"(<tests><test/><test cmd="gen -n 5" from-file="2"/></tests>)"));
  const Problem problem = Read(files);
  ASSERT_EQ(problem.chores.generations.size(), 1);
  EXPECT_THAT(problem.chores.generations[0].arguments, ElementsAre("-n", "5"));
  EXPECT_EQ(problem.chores.generations[0].file, "2");
  EXPECT_EQ(Outline(problem.chores.generators.at(0)), "cpp: gen.cpp lib.h");

  files[InputPath(problem.tests[1])] = "made";
  EXPECT_THAT(Read(files).chores.generations, IsEmpty());
  EXPECT_FALSE(IsReady(Read(files)));
  files[AnswerPath(problem.tests[1])] = "solved";
  const Problem ready = Read(files);
  EXPECT_TRUE(IsReady(ready));
  EXPECT_EQ(Must(ready.tests[1].input.ReadAll()), "made");
  EXPECT_EQ(Must(ready.tests[1].answer.value_or(Content()).ReadAll()), "solved");
}

TEST(Polygon, GroupsComeAfterThoseOnWhichTheyDepend) {
  const Files files = Polygon(R"(<tests><test group="b" points="60"/>
      <test group="a" points="15" cmd="gen 1"/><test group="a" points="25" cmd="gen 2"/>
      <test group="b" cmd="gen 3"/></tests>
    <groups><group name="a" points-policy="each-test"/><group name="b" points-policy="complete-group">
      <dependencies><dependency group="a"/></dependencies></group></groups>)");
  EXPECT_EQ(Outline(Read(files)),
            "sum 100(a: sum 40(02=15 03=25) b: min! 60 after a(01=60 04=60))");
  EXPECT_THAT(Refusal(Edited(files, "problem.xml", "dependency group=\"a", "dependency group=\"b")),
              HasSubstr("depends on itself"));
}

TEST(Polygon, ACompleteGroupMayStateThePointsThatItsTestsLack) {
  const Files files = Polygon(R"(<tests><test group="a"/><test group="b" cmd="gen 1"/></tests>
    <groups><group name="a" points="30.0" points-policy="complete-group"/>
      <group name="b" points="70.0" points-policy="complete-group"/></groups>)");
  EXPECT_EQ(Outline(Read(files)), "sum 100(a: min! 30(01=30) b: min! 70(02=70))");
}

TEST(Polygon, TheTitleIsInTheDeclaredEncoding) {
  const Files files =
      Edited(Polygon("<tests><test/></tests>"), "problem.xml", "?>", " encoding='windows-1251'?>");
  EXPECT_EQ(Read(Edited(files, "problem.xml", "A &amp; B", "\xD1\xF3\xEC\xEC\xE0")).title, "Сумма");
}

TEST(Polygon, WhatCannotBeJudgedIsRefusedByName) {
  const auto refusal = [](const char* from, const char* to) {
    return Refusal(Edited(Polygon("<tests><test/></tests>"), "problem.xml", from, to));
  };
  EXPECT_THAT(refusal("<judging", "<judging run-count='2'"), HasSubstr("multi-pass"));
  EXPECT_THAT(refusal("<test/>", "<test/><test/>"), HasSubstr("tests/02 is missing"));
  EXPECT_THAT(refusal("<test/>", "<test/><test cmd='other'/>"),
              HasSubstr("no generator \"other\""));
  EXPECT_THAT(refusal("%02d<", "%s<"), HasSubstr("path pattern"));
  EXPECT_THAT(refusal("</names>", "</nomes>"), HasSubstr("problem.xml: line 2"));
  EXPECT_THAT(refusal("1500<", "2.5<"), HasSubstr("whole milliseconds"));
  EXPECT_THAT(refusal("<test/>", "<test points='30,5'/>"), HasSubstr("number of points"));
  const auto with_checker = [](const char* text) {
    return Refusal(With(Polygon("<tests><test/></tests>"), {{"files/check.py", text}}));
  };
  EXPECT_THAT(with_checker("quitf(ok ? _ok :\n_pc (0))"), HasSubstr("_pc is not supported"));
  EXPECT_EQ(with_checker("#define _pc(x) x\nmy_pc(1)"), "not refused");
}

Files Boca() {
  return {{"description/problem.info", "basename=sum\r\nfullname=\"A = B\"\r\n"},
          {"input/10", "a"},
          {"input/9", "b"},
          {"output/10", ""},
          {"output/9", ""},
          {"limits/cc", "#!/bin/bash\r\necho 1\r\n"},
          {"limits/py3", "echo 3"},
          {"compare/cc", "#!/bin/sh\n# For C++.\nexit 4"},
          {"compare/py3", "#!/bin/sh\nexit 4\n"}};
}

TEST(Boca, ScriptsGiveTheLimitsAndTheChecker) {
  const Problem problem = Read(Boca());
  EXPECT_EQ(problem.title, "A = B");
  EXPECT_EQ(Outline(problem), "all! 100(9 10)");
  EXPECT_THAT(problem.chores.limit_scripts, ElementsAre(Key("cpp"), Key("pypy"), Key("python")));
  const Code& script = problem.chores.limit_scripts.at("cpp");
  EXPECT_EQ(script.language, "bash");
  EXPECT_EQ(Must(script.files[0].content.ReadAll()), "#!/bin/bash\necho 1\n");
  EXPECT_EQ(problem.checker.value_or(JuryProgram{}).convention, Convention::kBoca);
}

TEST(Boca, WhatCannotBeJudgedIsRefusedByName) {
  EXPECT_THAT(Refusal(With(Boca(), {{"compare/c", "exit 6"}})), HasSubstr("for each language"));
  EXPECT_THAT(Refusal(With(Boca(), {{"compare/c", "\177ELF"}})), HasSubstr("without its source"));
  EXPECT_THAT(Refusal(With(Boca(), {{"run/c", "./interactor"}})), HasSubstr("interactive"));
  EXPECT_THAT(Refusal(With(Boca(), {{"input/11", ""}})), HasSubstr("output/11 is missing"));
}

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

TEST(Cms, TheCheckerAndTheGraderAreBuiltFromSource) {
  const Problem problem = Read(With(Cms(), {{"check/checker", "\177ELF"},
                                            {"check/checker.cpp", ""},
                                            {"sol/grader.cpp", ""},
                                            {"sol/sum.h", ""},
                                            {"sol/solution.cpp", ""}}));
  EXPECT_EQ(Outline(problem.checker.value_or(JuryProgram{}).code), "cpp: checker.cpp");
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
  EXPECT_THAT(Refusal(Cms("output_only: True")), HasSubstr("output-only"));
  EXPECT_THAT(Refusal(With(Cms(), {{"check/manager.cpp", ""}})), HasSubstr("communication"));
  EXPECT_THAT(Refusal(With(Cms(), {{"sol/manager.c", ""}})), HasSubstr("two-step"));
  EXPECT_THAT(Refusal(With(Cms(), {{"cor/correttore", "\177ELF"}})), HasSubstr("its source"));
  EXPECT_THAT(Refusal(Cms("score_type: GroupThreshold\nscore_type_parameters: []")),
              HasSubstr("GroupThreshold"));
  EXPECT_THAT(Refusal(Cms("n_input: 5")), HasSubstr("input/input4.txt is missing"));
  EXPECT_THAT(Refusal(With(Cms(), {{"check/check.cpp", ""}})), HasSubstr("must be named"));
  EXPECT_THAT(Refusal(Cms("output_optional_testcases: 0,1")), HasSubstr("output-only"));
  EXPECT_THAT(Refusal(Cms("score_type: GroupMin\nscore_type_parameters: [[1, 5]]")),
              HasSubstr("more tests than there are"));
  EXPECT_THAT(Read(Cms("n_input: 3")).notices, ElementsAre(HasSubstr("input3.txt and any after")));
  EXPECT_THAT(Refusal(Cms("infile: ../x")), HasSubstr("plain file name"));
}

}  // namespace
}  // namespace juiz
