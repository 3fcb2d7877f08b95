#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "absl/strings/str_cat.h"
#include "tests/problem/icpc_packages.h"

namespace juiz {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(Icpc, ProgramsHaveLanguagesAndLeaveBinariesOut) {
  const Problem problem =
      Read(With(Small("validation: custom interactive"),
                {{"output_validators/v/a.h", ""},
                 {"output_validators/v/v.cc", ""},
                 {"output_validators/v/unused.cc", ""},
                 {"output_validators/v/run", "\177ELF"},
                 {"output_validators/v/build", "#!/bin/sh\ng++ -O2 -o run v.cc"},
                 {"input_validators/v.ctd", ""},
                 {"input_validators/v.py", ""},
                 {"include/python3/lib.py", ""},
                 {"submissions/accepted/a.out", "\177ELF"},
                 {"submissions/accepted/new.py", "#!/usr/bin/env python3"},
                 {"submissions/accepted/old.py", "#!/usr/bin/python2\r\n"},
                 {"submissions/accepted/two/Helper.java", ""},
                 {"submissions/accepted/two/Main.java", ""},
                 {"submissions/accepted/two/Main.class", ""}}));
  EXPECT_TRUE(problem.checkers.empty());
  EXPECT_EQ(Outline(std::get<InteractiveProblem>(problem.kind).interactor.code),
            "build-script: main.juiz-build a.h build unused.cc v.cc");
  ASSERT_EQ(problem.validators.size(), 2);
  EXPECT_EQ(Outline(problem.validators[0].code), "checktestdata: v.ctd");
  EXPECT_EQ(Outline(problem.validators[1].code), "python: v.py");
  EXPECT_EQ(problem.included.at("pypy")[0].name, "lib.py");
  std::vector<std::string> submissions;
  submissions.reserve(problem.submissions.size());
  for (const JurySubmission& any : problem.submissions) submissions.push_back(Outline(any.code));
  EXPECT_THAT(submissions,
              ElementsAre("pypy: new.py", "python2: old.py", "java: Main.java Helper.java"));
  EXPECT_THAT(problem.notices, ElementsAre(HasSubstr("a.out")));
}

TEST(Icpc, AJuryFileWithASharedExtensionIsToldByItsText) {
  const auto language = [](const std::string& name, const std::string& text,
                           const char* yaml = "") {
    return Read(With(Tests({"secret/1"}, yaml), {{"submissions/accepted/" + name, text}}))
        .submissions.at(0)
        .code.language;
  };
  for (const char* text :
       {"print x", "if x: print'a'", "'''\n'''\nprint\t1", "#!/bin/python\nprint 1"})
    EXPECT_EQ(language("a.py", text), "python2") << text;
  for (const char* text : {"print (x)", "# print x", "'''it's\nprint x'''", "'\\' print x'", "'\\",
                           "f = print if x else g", "print\nx", "#!/bin/python3\nprint x"})
    EXPECT_EQ(language("a.py", text), "pypy") << text;
  EXPECT_EQ(language("a.py", "print x", k2025), "pypy");
  EXPECT_EQ(language("a.pl", "main."), "prolog");
  EXPECT_EQ(language("a.pl", "#!/usr/bin/env perl"), "perl");
}

TEST(Icpc, Since2025NamesThatStartWithAPeriodOrADashAreNoPartOfThePackage) {
  const Problem problem = Read(With(Tests({"secret/1", "secret/.old/1", "secret/-2"}, k2025),
                                    {{"output_validator/.gitkeep", ""}}));
  EXPECT_EQ(Outline(problem), "all! 100(secret: all! 100(secret/1))");
  EXPECT_TRUE(problem.checkers.empty());
  EXPECT_THAT(problem.notices, Contains(HasSubstr("(2), such as data/secret/-2.in")));
}

std::string BytesOf(const CodeFile& file) { return Must(file.content.ReadAll()); }

TEST(IcpcFiles, ATestWithAnOddNameIsLeftOutOnlySince2025) {
  const std::vector<std::string> names = {"secret/1", "secret/k=3", "secret/é/1"};
  const Problem modern = Read(Tests(names, k2025));
  EXPECT_EQ(modern.tests.size(), 1);
  EXPECT_THAT(modern.notices,
              testing::Contains(HasSubstr("passed over (2), such as data/secret/k=3.in")));
  for (const char* version : {"", "problem_format_version: 2023-07-draft"}) {
    const Problem problem = Read(Tests(names, version));
    EXPECT_EQ(problem.tests.size(), 3);
    EXPECT_THAT(problem.notices, Contains(HasSubstr("still used (2)")));
  }
  EXPECT_EQ(Read(With(Tests(names, k2025), {{"juiz.yaml", ""}})).tests.size(), 3);
  EXPECT_EQ(Read(Tests({"sample/1", "secret/test 1"}, k2025)).tests.size(), 2);
}

TEST(IcpcFiles, AProgramKeepsItsFilesWithOddNames) {
  for (const char* version : {"", k2025}) {
    const Problem problem = Read(With(Small(version), {{"submissions/accepted/a.c++", ""},
                                                       {"submissions/accepted/a+b.c", ""},
                                                       {"submissions/accepted/.gitkeep", ""}}));
    EXPECT_EQ(problem.submissions.size(), 2);
    EXPECT_THAT(problem.notices,
                ElementsAre(HasSubstr("still used (1), such as submissions/accepted/a+b.c")));
  }
  const Problem problem =
      Read(With(Modern(), {{"output_validator/main.py", ""}, {"output_validator/razão.py", ""}}));
  EXPECT_EQ(problem.jury_programs().at(0)->code.files.size(), 2);
}

TEST(IcpcFiles, WhatTheFirstReleaseReadStillLoads) {
  const Files cases[] = {With(Modern(), {{"data/secret/1.yaml", "<<: {scoring: x}"}}),
                         Small("limits: {<<: {memory: lots}}")};
  for (const Files& files : cases) {
    const Problem problem = Read(files);
    EXPECT_EQ(problem.tests.size(), 2);
    EXPECT_THAT(problem.notices, Contains(HasSubstr("would be refused")));
  }
}

TEST(IcpcFiles, ConstantsFillEveryFileOfAProgramAndNoTest) {
  const std::string binary("{{n}}\0", 6);
  const Problem problem = Read(With(Modern("constants: {n: {value: 7, word: seven}}"),
                                    {{"include/default/a.bin", binary},
                                     {"include/default/b.txt", "{{n}} {{n.word}} {{m}}\r\n"},
                                     {"output_validator/table", "{{n.value}}"},
                                     {"output_validator/v.cc", ""},
                                     {"submissions/accepted/a.py", "{{n}}"},
                                     {"data/sample/1.in", "{{n}}"}}));
  EXPECT_EQ(BytesOf(problem.included.at("")[0]), binary);
  EXPECT_EQ(BytesOf(problem.included.at("")[1]), "7 seven {{m}}\r\n");
  EXPECT_EQ(BytesOf(problem.jury_programs().at(0)->code.files[1]), "7");
  EXPECT_EQ(BytesOf(problem.submissions[0].code.files[0]), "7");
  EXPECT_EQ(Must(problem.tests[0].input.ReadAll()), "{{n}}");
}

TEST(IcpcFiles, ALanguageGetsTheDefaultFilesUnderItsOwn) {
  const Problem problem = Read(
      With(Modern(),
           {{"include/default/a", "any"}, {"include/default/b", "any"}, {"include/cpp/a", "own"}}));
  const std::vector<CodeFile>& files = problem.included.at("cpp");
  ASSERT_EQ(files.size(), 2);
  EXPECT_EQ(BytesOf(files[0]), "own");
  EXPECT_EQ(files[1].name, "b");
}

TEST(IcpcFiles, ASampleMayShowOtherFilesThanItIsJudgedBy) {
  const Files shown = {{"data/sample/1.in.statement", "in"},
                       {"data/sample/1.out", "out"},
                       {"data/secret/1.out", "secret"}};
  const Problem problem = Read(With(Modern(), shown));
  ASSERT_EQ(problem.shown.size(), 1);
  EXPECT_EQ(Must(problem.shown.at(0).input.value_or(Content()).ReadAll()), "in");
  EXPECT_EQ(Must(problem.shown.at(0).answer.value_or(Content()).ReadAll()), "out");
  EXPECT_EQ(Must(problem.tests[0].answer.value_or(Content()).ReadAll()), "answer");
  EXPECT_TRUE(Read(With(Small(), shown)).shown.empty());
}

TEST(IcpcFiles, ProgramsCompileAsOnKattisUnlessThereIsAJuizFile) {
  const Files files =
      With(Modern(), {{"input_validators/v.cc", ""}, {"output_validator/v.cc", ""}});
  const Problem problem = Read(files);
  EXPECT_EQ(problem.dialect, "icpc");
  EXPECT_EQ(problem.validators[0].code.dialect, "icpc");
  EXPECT_EQ(problem.jury_programs().at(0)->code.dialect, "icpc");
  const Problem own = Read(With(files, {{"juiz.yaml", ""}}));
  EXPECT_EQ(own.dialect + own.validators[0].code.dialect, "");
}

TEST(IcpcFiles, AProgramStartsWhereItsNamesOrItsRulesSay) {
  Files files = With(Modern(), {{"submissions/submissions.yaml",
                                 "accepted/d: {language: c}\naccepted/e: {entrypoint: pkg.Solve}\n"
                                 "accepted/f: {entrypoint: z.py}"}});
  for (const char* name :
       {"a/a.c", "a/b.cpp", "b/Main.py", "b/__main__.py", "c/A.py", "c/MAIN.py", "d/a.cpp", "d/b.c",
        "e/Main.java", "e/pkg/Solve.java", "f/main.py", "f/z.py"}) {
    files[absl::StrCat("submissions/accepted/", name)] = "";
  }
  const Problem problem = Read(files);
  std::vector<std::string> programs;
  programs.reserve(problem.submissions.size());
  for (const JurySubmission& any : problem.submissions) programs.push_back(Outline(any.code));
  EXPECT_THAT(programs,
              ElementsAre("cpp: b.cpp a.c", "pypy: __main__.py Main.py", "pypy: MAIN.py A.py",
                          "c: b.c a.cpp", "java: pkg/Solve.java Main.java", "pypy: z.py main.py"));
  EXPECT_EQ(problem.submissions[4].code.entry_point, "pkg.Solve");
}

}  // namespace
}  // namespace juiz
