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
using ::testing::UnorderedElementsAre;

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

Files Xml(const Files& files, const char* from, const std::string& to) {
  return Edited(files, "problem.xml", from, to.c_str());
}

// One test, and no notice.
Files PlainPolygon(const std::string& judging = "<tests><test/></tests>") {
  return Xml(Polygon(judging), "do-not-run", "accepted");
}

// The same input stands in two groups.
Files TwoPolygonGroups() {
  return With(
      PlainPolygon(R"(<tests><test group="a" points="30"/><test group="b" points="70"/></tests>)"),
      {{"tests/02", "1"}, {"tests/02.a", "1"}});
}

Files WithCppChecker(const Files& files, const std::string& checker, const std::string& testlib) {
  return With(Xml(Xml(files, R"(check.py" type="python.3")", "check.cpp\""), "<resources>",
                  "<resources><file path='files/testlib.h'/>"),
              {{"files/check.cpp", checker}, {"files/testlib.h", testlib}});
}

Files WithResourceForSolutions(const Files& files, const std::string& path, const char* types) {
  return With(Xml(files, "</resources>",
                  absl::StrCat("<file path='", path, "' for-types='", types,
                               "'><assets><asset name='solution'/></assets></file></resources>")),
              {{path, ""}});
}

constexpr char kOldTestlib[] =
    "--group validator.setGroup(x); void registerTestlibCmd(int) {} void quitp();\n#endif\n";
constexpr char kNewTestlib[] =
    "validator.setGroup(x); void registerTestlibCmd(int) { --group checker.setGroup(x); }\n"
    "void quitp();\n#endif\n";

TEST(Polygon, AFullPackageIsReady) {
  const Problem problem = Read(Polygon("<tests><test/></tests>"));
  EXPECT_EQ(problem.format, "Polygon (full)");
  EXPECT_EQ(problem.title, "A & B");
  EXPECT_EQ(problem.limits.time, absl::Seconds(1.5));
  EXPECT_EQ(problem.limits.output_bytes, 128 * kMiB);
  EXPECT_EQ(problem.input_file, "in.txt");
  EXPECT_EQ(Outline(problem), "all! 100(01)");
  EXPECT_EQ(Outline(problem.checkers.at(0).code), "python: check.py");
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

TEST(Polygon, ATypeIsTheDialectOfItsOwnProgramOnly) {
  const Problem problem = Read(PlainPolygon());
  EXPECT_EQ(problem.submissions.at(0).code.dialect, "polygon/cpp.g++17");
  EXPECT_EQ(problem.checkers.at(0).code.dialect, "polygon/python.3");
  EXPECT_EQ(problem.validators.at(0).code.dialect, "");
  EXPECT_EQ(problem.dialect, "");
}

TEST(Polygon, ACheckerThatReadsItsGroupIsToldIt) {
  const Files files = With(TwoPolygonGroups(), {{"files/check.py", "argv.index('--group')"}});
  const Problem problem = Read(Xml(files, " name=\"tests\"", ""));
  EXPECT_THAT(problem.tests.at(1).settings->checker_arguments,
              ElementsAre("--testset", "tests", "--group", "b"));
  EXPECT_THAT(problem.settings.checker_arguments, ElementsAre("--testset", "tests", "--group", ""));
  EXPECT_THAT(Read(TwoPolygonGroups()).tests.at(0).settings->checker_arguments, IsEmpty());
}

TEST(Polygon, OldTestlibIsNeverToldTheGroup) {
  const auto is_told = [](const std::string& checker, const char* testlib) {
    return !Read(WithCppChecker(PlainPolygon(), checker, testlib))
                .settings.checker_arguments.empty();
  };
  const std::string include = "#include \"testlib.h\"\n";
  const std::string asks = "auto g() { return checker.group(); }\n";
  const std::string main = "int main() { registerTestlibCmd(argc, argv); }";
  EXPECT_TRUE(is_told(include + asks + main, kNewTestlib));
  EXPECT_TRUE(is_told(kNewTestlib + asks + main, ""));
  EXPECT_FALSE(is_told(include + main, kNewTestlib));
  EXPECT_FALSE(is_told(kNewTestlib + main, ""));
  EXPECT_FALSE(is_told(include + "// " + asks + main, kOldTestlib));
  EXPECT_FALSE(is_told(kOldTestlib + ("// " + asks) + main, ""));
}

TEST(Polygon, WhereNoTestHasPointsTheCheckersAreSummed) {
  const auto read = [](const std::string& body) {
    return Read(WithCppChecker(PlainPolygon(), "#include <testlib.h>\n" + body, kNewTestlib));
  };
  const Problem scoring = read("quitp(10);");
  EXPECT_EQ(Outline(scoring), "all 100(01)");
  EXPECT_THAT(scoring.notices, ElementsAre(HasSubstr("no maximum")));
  const Problem plain = read("read_points(7, \"points\");");
  EXPECT_EQ(Outline(plain), "all! 100(01)");
  EXPECT_FALSE(plain.groups[0].sums_checker_points);
  EXPECT_EQ(scoring.score_rule, ScoreRule::kUnstated);
  EXPECT_TRUE(read("quitp(10); /* not _ok */ return 0;").groups[0].sums_checker_points);
  EXPECT_EQ(Read(TwoPolygonGroups()).score_rule, ScoreRule::kFree);
}

TEST(Polygon, WhereNoTestHasPointsACheckerThatCanAcceptGivesNone) {
  const auto python = [](const char* text) {
    return With(PlainPolygon(), {{"files/check.py", text}});
  };
  for (const Files& files :
       {WithCppChecker(PlainPolygon(), "#include <testlib.h>\nif (a) quitf(_ok, b); quitp(60);",
                       kNewTestlib),
        python("if a // 2: exit(0)\nsay('points 60'); exit(7)")}) {
    const Problem problem = Read(files);
    EXPECT_EQ(problem.score_rule, ScoreRule::kBounded);
    EXPECT_FALSE(problem.groups[0].sums_checker_points);
    EXPECT_THAT(problem.notices, ElementsAre(HasSubstr("is a wrong answer")));
  }
  EXPECT_EQ(Read(python("say('#', 'points 0.5'); exit(7)")).score_rule, ScoreRule::kUnstated);
  EXPECT_THAT(Read(python("# worth 7 points\nexit(a != b)")).notices, IsEmpty());
}

TEST(Polygon, EqualTestsStayApartIfTheCheckerGivesPoints) {
  EXPECT_EQ(Outline(Read(TwoPolygonGroups())), "sum 100(a: sum 30(01=30) b: sum 70(01=70))");
  EXPECT_EQ(
      Outline(Read(With(TwoPolygonGroups(), {{"files/check.py", "say('points 5'); exit(7)"}}))),
      "sum 100(a: sum 30(01=30) b: sum 70(02=70))");
}

TEST(Polygon, AStoredPackageWithOneAnswerForEqualTestsStillLoads) {
  Files files =
      With(TwoPolygonGroups(), {{"files/check.py", "'--group'"}, {".juiz/answers/01", "made"}});
  files.erase("tests/01.a");
  files.erase("tests/02.a");
  const Problem problem = Read(files);
  ASSERT_TRUE(IsReady(problem));
  EXPECT_EQ(Must(problem.tests.at(1).answer->ReadAll()), "made");
  EXPECT_FALSE(IsReady(Read(With(files, {{"tests/02", "2"}}))));
}

TEST(Polygon, ExtraTagsReplaceTheMainOneOnTheirTests) {
  const auto read = [](const std::string& tags) {
    return Read(Xml(With(TwoPolygonGroups(), {{"tests/02", "2"}}), "<solution tag=\"main\">",
                    "<solution tag='wrong-answer'><extra-tags>" + tags + "</extra-tags>"));
  };
  const JurySubmission slow =
      read("<extra-tag group='b' tag='time-limit-exceeded'/>").submissions.at(0);
  ASSERT_EQ(slow.rules.size(), 2);
  EXPECT_THAT(slow.rules[0]->tests, ElementsAre(1));
  EXPECT_THAT(slow.rules[0]->required, ElementsAre(v1::VERDICT_TIME_LIMIT_EXCEEDED));
  EXPECT_THAT(slow.rules[1]->tests, ElementsAre(0));
  EXPECT_FALSE(slow.rules[1]->permitted.contains(v1::VERDICT_TIME_LIMIT_EXCEEDED));
  EXPECT_THAT(slow.permitted, Contains(v1::VERDICT_TIME_LIMIT_EXCEEDED));
  EXPECT_THAT(slow.required, Contains(v1::VERDICT_OUTPUT_LIMIT_EXCEEDED));

  const Problem odd = read(R"(<extra-tag group="a" tag="accepted"/>
      <extra-tag group="b" tag="do-not-run"/><extra-tag group="c" tag="accepted"/>)");
  EXPECT_EQ(odd.submissions.at(0).rules.size(), 2);
  EXPECT_THAT(odd.notices, ElementsAre(HasSubstr("any verdict"), HasSubstr("has no tests")));

  const Problem whole = read(R"(<extra-tag testset="tests" tag="accepted"/>
      <extra-tag testset="pretests" tag="rejected"/>)");
  EXPECT_THAT(whole.submissions.at(0).permitted, ElementsAre(v1::VERDICT_ACCEPTED));
  EXPECT_THAT(whole.submissions.at(0).rules, IsEmpty());
}

TEST(Polygon, ResourcesForSolutionsGoToTheLanguagesOfTheirTypes) {
  const auto included = [](const char* path, const char* types) {
    const Problem problem = Read(WithResourceForSolutions(PlainPolygon(), path, types));
    std::string text = problem.needs_grader ? "grader:" : "other:";
    for (const auto& [id, files] : problem.included) absl::StrAppend(&text, " ", id);
    return text;
  };
  EXPECT_EQ(included("main.py", "python.*"), "grader: python");
  EXPECT_EQ(included("tools.py", "python.*"), "other: python");
  EXPECT_EQ(included("table.txt", "cpp.*: python.*;java*"), "other: cpp java python");
  EXPECT_EQ(included("stub.cpp", "*"), "grader: cpp");
  EXPECT_EQ(included("stub.h", "*"), "other: c cpp");
  EXPECT_THAT(Refusal(WithResourceForSolutions(PlainPolygon(), "Stub.java", "java*")),
              HasSubstr("not supported"));
}

TEST(Polygon, ASolutionWithNoGraderIsPassedOverButStillWritesAnswers) {
  Files files = WithResourceForSolutions(PlainPolygon(), "main.py", "python.*");
  files.erase("tests/01.a");
  const Problem problem = Read(files);
  EXPECT_THAT(problem.notices, Contains(HasSubstr("a.cpp is passed over: there is no grader")));
  EXPECT_EQ(problem.chores.main_solution.value_or(Code{}).name, "solutions/a.cpp");
}

TEST(Polygon, AJuryProgramGetsTheSourcesThatItIncludesWithoutLinkingThem) {
  const Files files = With(
      Xml(PlainPolygon(), "<resources>", "<resources><file path='b.cpp'/><file path='a.cpp'/>"),
      {{"files/val.cpp", "#include \"a.cpp\"\n// See style.sty."},
       {"a.cpp", "#include \"b.cpp\""},
       {"b.cpp", ""}});
  const Code code = Read(files).validators.at(0).code;
  EXPECT_EQ(Outline(code), "cpp: val.cpp lib.h a.cpp b.cpp");
  EXPECT_TRUE(code.files.back().is_companion);
}

TEST(Polygon, WhatIsNotFollowedHasANotice) {
  const Files files = With(TwoPolygonGroups(), {{"tests/02", "2"}});
  EXPECT_THAT(Read(files).notices, IsEmpty());
  const auto expect = [](const Files& changed, const char* notice) {
    EXPECT_THAT(Read(changed).notices, ElementsAre(HasSubstr(notice)));
  };
  const auto group = [&](const char* rest) {
    return Xml(files, "</tests>", absl::StrCat("</tests><groups><group ", rest, "</groups>"));
  };
  expect(group("name='a' feedback-policy='icpc'/>"), "feedback-policy");
  expect(group("name='a' points='many'/>"), "no valid number");
  expect(group("name='a' points='40'/>"), "it is worth 30");
  expect(group("name='a' points='40' points-policy='complete-group'/>"), "it is worth 40");
  expect(group("name='c' points='40'/>"), "has no tests");
  expect(group("name='a'><dependencies><dependency group='c'/></dependencies></group>"),
         "does not exist");
  expect(With(group("name='a' points-policy='complete-group'/>"), {{"files/check.py", "quitp(1)"}}),
         "the lowest");
  expect(Xml(files, "</tests>", "<test group='a' cmd='gen'/></tests>"), "group by group");
  expect(
      Xml(files, "</checker>", "<testset><tests><test verdict='ok'/></tests></testset></checker>"),
      "checker's own test 1 is passed over");
  expect(Xml(files, "</names>", R"(</names><statements><statement path="a"/></statements>
                                   <tutorials/><stresses><stress-count>0</stress-count></stresses>)"),
         "not used: statements");
  expect(Xml(files, "</names>", "</names><properties><property name='odd'/></properties>"),
         "property \"odd\"");
  expect(Xml(files, "<test ", "<test odd='1' "), "/problem/judging/testset/tests/test/@odd");
  expect(Xml(files, "</files>", "<odd><inner/></odd></files>"), "/problem/files/odd is ignored");
  expect(
      Xml(files, "</checker>", "</checker><interactor><source path='files/gen.cpp'/></interactor>"),
      "input-file and output-file");
  expect(Xml(files, "cpp.g++17", "odd.1"), "the extension decides");
  expect(Xml(files, "lib.h\"/>", "lib.h\"><stages><stage name='run'/></stages></file>"),
         "stage \"run\"");
  expect(With(files, {{"files/check.py", "quitpi(x)"}}), "quitpi");
  expect(With(files, {{"files/val.cpp", "printf(\"%I64d\", n);"}}), "only on Windows");
  expect(WithResourceForSolutions(files, "stub.h", "cpp.g++17"), "every solution in cpp");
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
  EXPECT_THAT(refusal("<judging", "<judging run-count='3'"), HasSubstr("run-count above 2"));
  EXPECT_THAT(refusal("<judging", "<judging run-count='2' output-only='true'"),
              HasSubstr("no second run"));
  EXPECT_THAT(refusal("<test/>", "<test/><test/>"), HasSubstr("tests/02 is missing"));
  EXPECT_THAT(refusal("<test/>", "<test/><test cmd='other'/>"),
              HasSubstr("no generator \"other\""));
  EXPECT_THAT(refusal("%02d<", "%s<"), HasSubstr("path pattern"));
  EXPECT_THAT(refusal("</names>", "</nomes>"), HasSubstr("problem.xml: line 2"));
  EXPECT_THAT(refusal("1500<", "2.5<"), HasSubstr("whole milliseconds"));
  EXPECT_THAT(refusal("<test/>", "<test points='30,5'/>"), HasSubstr("number of points"));
}

}  // namespace
}  // namespace juiz
