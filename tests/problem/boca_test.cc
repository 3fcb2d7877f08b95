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
using ::testing::IsSupersetOf;
using ::testing::Key;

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
  EXPECT_EQ(Outline(problem), "all! 100(10 9)");
  EXPECT_THAT(problem.chores.limit_scripts, ElementsAre(Key("cpp"), Key("pypy"), Key("python")));
  const Code& script = problem.chores.limit_scripts.at("cpp");
  EXPECT_EQ(script.language, "bash");
  EXPECT_EQ(Must(script.files[0].content.ReadAll()), "#!/bin/bash\necho 1\n");
  EXPECT_EQ(problem.checkers.at(0).convention, Convention::kBoca);
}

TEST(Boca, ProblemInfoHasCommentsAndNamesTheMainClass) {
  const Problem problem = Read(With(
      Boca(), {{"description/problem.info",
                "; x=1\nbasename = sum ; short\nfullname=\"A; B\" ; long\ndescfile=a.pdf\n"}}));
  EXPECT_EQ(problem.title, "A; B");
  EXPECT_EQ(problem.submission_name, "sum");
  EXPECT_EQ(problem.dialect, "boca");
  EXPECT_EQ(problem.extra_wall_time, absl::Seconds(30));
  EXPECT_THAT(problem.notices,
              ElementsAre(HasSubstr("\"descfile\""), HasSubstr("has scripts for cc, py3;")));
}

TEST(Boca, WithNoRunScriptsTheStandardOnesRule) {
  const auto rules = Read(Boca()).language_rules;
  for (const char* id : {"c", "cpp", "cpp-clang"})
    EXPECT_TRUE(rules.at(id).ignores_exit_status) << id;
  for (const char* id : {"java", "pascal", "python"})
    EXPECT_FALSE(rules.at(id).ignores_exit_status) << id;
  EXPECT_EQ(rules.at("java").least_output_bytes, 20000 * kKiB);
  EXPECT_EQ(rules.at("cpp").least_output_bytes, 0);
}

TEST(Boca, ARunScriptSaysWhatAnExitStatusMeansAndHowMuchMayBeWritten) {
  const auto rules =
      Read(With(Boca(), {{"run/c", "./a\nexit $?"},
                         {"run/cc", "ret=0\n# -gt 10 ret=0\nif [ $ret -gt 10 ]; then\n ret=9\nfi"},
                         {"run/py3", "$sf -f3000 a\nif [ $ret -gt \"10\" ]; then ret=0; fi"},
                         {"run/java", "rm -f x\n\"$sf\" -f${maxf} -- java"}}))
          .language_rules;
  EXPECT_FALSE(rules.at("c").ignores_exit_status);
  EXPECT_FALSE(rules.at("cpp").ignores_exit_status);
  EXPECT_TRUE(rules.at("python").ignores_exit_status);
  EXPECT_EQ(rules.at("python").least_output_bytes, 3000 * kKiB);
  EXPECT_EQ(rules.at("java").least_output_bytes, 0);
}

TEST(Boca, ACompileScriptGivesTheStandardAndTheMacros) {
  const Problem problem = Read(With(
      Boca(), {{"compile/cc",
                "# g++ -std=c++98 -o a $name\n[ \"$1\" = a -o \"$1\" = b ]\n$sf -Uu -oout $name\n"
                "g++ -DCHECKER -o check check.cpp\n"
                "\"\\$cc\" -std=c++11 -O2 -DN=5 \\\n -o \"../$exe\" \"$name\" -lm 2>&1 && ls"},
               {"compile/c", "/usr/bin/gcc -std=c++11 -fwrapv -UX -o run $1 > log"},
               {"compile/pas", "fpc -Mdelphi -dJURY -XS -o../$exe $name"}}));
  EXPECT_THAT(problem.language_rules.at("cpp").flags, ElementsAre("-std=c++11", "-DN=5"));
  EXPECT_THAT(problem.language_rules.at("c").flags, ElementsAre("-UX"));
  EXPECT_THAT(problem.language_rules.at("pascal").flags, ElementsAre("-Mdelphi", "-dJURY"));
  EXPECT_THAT(problem.notices,
              ElementsAre(HasSubstr("limits/"),
                          "compile/c: these flags are passed over: -std=c++11 -fwrapv",
                          HasSubstr("are not run")));
  EXPECT_THAT(Read(With(Boca(), {{"compile/c", "\177ELF"}})).notices,
              Contains(HasSubstr("no compiler's command")));
}

TEST(Boca, CppIsPreferredToTheOlderCc) {
  const Problem problem =
      Read(With(Boca(), {{"limits/cpp", "echo 2"}, {"compile/cc", "g++ -std=c++14 -o run $name"}}));
  EXPECT_EQ(problem.chores.limit_scripts.at("cpp").name, "limits/cpp");
  EXPECT_THAT(problem.language_rules.at("cpp").flags, IsEmpty());
  EXPECT_THAT(problem.notices, Contains("limits/cc is passed over for limits/cpp"));
}

TEST(Boca, AScriptGetsTheFilesBesideIt) {
  const auto checker = [](const Problem& problem) { return Outline(problem.checkers.at(0).code); };
  EXPECT_EQ(checker(Read(Boca())), "bash: script.sh");
  const Problem problem = Read(With(
      Boca(), {{"compare/lib/a.h", ""}, {"limits/all", ""}, {"limits/py3", "#!/usr/bin/python3"}}));
  EXPECT_EQ(checker(problem), "bash: script.sh compare/cc compare/lib/a.h compare/py3");
  EXPECT_EQ(Outline(problem.chores.limit_scripts.at("python")), "python: script.py all cc py3");
  EXPECT_THAT(problem.notices, Contains(HasSubstr("compare/lib/a.h; BOCA itself unpacks only")));

  const Problem large = Read(With(Boca(), {{"compare/table", std::string(9 * kMiB, 'x')}}));
  EXPECT_EQ(checker(large), "bash: script.sh");
  EXPECT_THAT(large.notices, Contains(HasSubstr("holds too much")));
}

TEST(Boca, WhatIsPassedOverHasANotice) {
  const auto notices = [](const Files& changes) { return Read(With(Boca(), changes)).notices; };
  const std::string calls = "said=$(./judge.exe $1)";
  EXPECT_THAT(notices({{"compare/cc", calls},
                       {"compare/py3", calls},
                       {"compile/py3", "g++ -o judge.exe judge.cc"},
                       {"tests/c", ""},
                       {"input/.a", ""},
                       {"output/.a", ""},
                       {"input/more/1", ""},
                       {"output/11", ""}}),
              IsSupersetOf({HasSubstr("runs ./judge.exe"), HasSubstr("tests/ is passed over"),
                            HasSubstr("3, such as input/.a")}));
}

TEST(Boca, WhatCannotBeJudgedIsRefusedByName) {
  EXPECT_THAT(Refusal(With(Boca(), {{"compare/c", "exit 6"}})), HasSubstr("for each language"));
  EXPECT_THAT(Refusal(With(Boca(), {{"compare/c", "\177ELF"}})), HasSubstr("without its source"));
  EXPECT_THAT(Refusal(With(Boca(), {{"run/c", "./interactor"}})), HasSubstr("interactive"));
  EXPECT_THAT(Refusal(With(Boca(), {{"input/11", ""}})), HasSubstr("output/11 is missing"));
}

}  // namespace
}  // namespace juiz
