// `juiz export`: an exported problem, imported again, judges as the original does.

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "tests/e2e/fixture.h"

namespace juiz {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

class Export : public WithFiles {
 protected:
  void Put(const std::map<std::string, std::string>& files,
           const std::string& folder = "package/") const {
    for (const auto& [name, bytes] : files) Write(folder + name, bytes);
  }

  Finished Run(const std::string& format, const std::string& out,
               const std::string& problem = "package") const {
    return server_.Juiz({"export", Path(problem), "--format", format, "--out", Path(out)});
  }

  // Such as "WRONG_ANSWER 40/100", for a solution in shell.
  std::string Judge(const std::string& package, const std::string& solution) const {
    const Finished run =
        server_.Juiz({"test", Path(package), "--json", "--source", Write("try.sh", solution)});
    const nlohmann::json summary = JsonReport(run).summary;
    if (!summary.contains("score")) return run.err;
    const std::string verdict = summary["verdict"].get<std::string>().substr(sizeof "VERDICT_" - 1);
    return absl::StrCat(verdict, " ", summary["score"].get<double>(), "/",
                        summary["maxScore"].get<double>(), verdict == "JUDGE_ERROR" ? run.out : "");
  }

  // Each solution must get its result on the package, and on its export to each format.
  void ExpectRoundTrips(const Words& formats, const std::map<std::string, std::string>& results) {
    for (const auto& [solution, result] : results) {
      EXPECT_EQ(Judge("package", solution), result) << solution;
    }
    for (const std::string& format : formats) {
      const Finished run = Run(format, format);
      ASSERT_EQ(run.status, 0) << format << ": " << run.err;
      for (const auto& [solution, result] : results) {
        EXPECT_EQ(Judge(format, solution), result) << format << ": " << solution;
      }
    }
  }

  void ExpectRefusal(const std::string& format, const std::string& feature) const {
    const Finished run = Run(format, "refused");
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.err, HasSubstr("cannot express " + feature));
    EXPECT_FALSE(fs::exists(Path("refused")));
  }

  std::string Text(const std::string& path) const {
    return ReadFile(Path(path)).value_or("(missing)");
  }

  // Three tests, whose inputs and answers are 1, 2 and 3.
  void PutPolygon(const std::string& tests, const std::string& groups, const std::string& assets) {
    for (const std::string n : {"1", "2", "3"}) {
      Put({{"tests/0" + n, n + "\n"}, {"tests/0" + n + ".a", n + "\n"}});
    }
    Put({{"problem.xml",
          absl::StrCat(R"(<problem><judging><testset name="tests">
      <time-limit>1500</time-limit><memory-limit>268435456</memory-limit>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern><tests>)",
                       tests, "</tests><groups>", groups, R"(</groups></testset></judging>
      <files><resources><file path="verdicts.h"/></resources></files><assets>)",
                       assets, "</assets></problem>")}});
  }

  const TestServer server_{{"--data", SharedDataFolder(), "--slots", "1"}};
};

constexpr char kFull[] = "ACCEPTED 100/100";
constexpr char kWrong[] = "WRONG_ANSWER 0/100";
constexpr char kShellChecker[] = R"(<checker><source path="check.sh"/></checker>)";

TEST_F(Export, BareTestsAreStillComparedLineByLine) {
  Put({{"1.in", "\xEF\xBB\xBFYes 1\r\n\r\nb\r\n"}, {"1.sol", "Yes 1\r\n\r\nb\r\n"}});
  ExpectRoundTrips({"icpc", "icpc-2025-09", "boca", "cms"},
                   {{"cat", kFull},
                    {"sed 's/ /   /'; echo", kFull},
                    {"tr Y y", kWrong},
                    {"grep .", kWrong},
                    {"cat; echo c", kWrong},
                    {"kill -SEGV $$", "RUNTIME_ERROR 0/100"}});
  EXPECT_EQ(Must(ReadFile(Path("cms/input/input0.txt"))), "Yes 1\n\nb\n");
  EXPECT_FALSE(fs::exists(Path("cms/check")));
}

TEST_F(Export, ToleranceAndCaseAreKept) {
  Put({{"problem.yaml",
        "name: \"it's: \\\"odd\\\" #1\"\nvalidator_flags: float_absolute_tolerance 1e-3\n"},
       {"data/secret/a b.in", ""},
       {"data/secret/a b.ans", "YES 1.5\n"}});
  ExpectRoundTrips({"icpc", "icpc-2025-09", "boca", "cms"}, {{"echo yes; echo 15.004e-1", kFull},
                                                             {"echo YES 1.502", kWrong},
                                                             {"echo YES 0x1.8p0", kWrong}});
  EXPECT_FALSE(fs::exists(Path("icpc/output_validator")));
  for (const char* format : {"icpc", "cms"}) {
    EXPECT_THAT(server_.Juiz({"problems", Path(format)}).out, HasSubstr("it's: \"odd\" #1"));
  }
}

TEST_F(Export, ACheckerInPythonMovesToEachConvention) {
  Put({{"problem.yaml", "validation: custom\nvalidator_flags: 10\n"},
       {"data/secret/1.in", "3\n"},
       {"data/secret/1.ans", "4\n"},
       {"output_validators/check.py", R"(import sys
given, answer = (int(open(path).read()) for path in sys.argv[1:3])
open(sys.argv[3] + "judgemessage.txt", "w").write('a "message"')
sys.exit(42 if int(input()) % int(sys.argv[4]) == 2 * given + answer - 1 else 43))"}});
  ExpectRoundTrips({"icpc", "boca", "cms"}, {{"echo 19", kFull}, {"echo 4", kWrong}});
}

TEST_F(Export, ATestlibCheckerAndValidatorAreAdaptedWithTheirHeaders) {
  PutPolygon(R"(<test sample="true"/><test/><test/>)", "", R"(
      <checker><source path="check.cpp"/></checker>
      <validators><validator><source path="small.sh"/></validator></validators>
      <solutions><solution tag="main"><source path="right.sh"/></solution>
      <solution tag="wrong-answer"><source path="one.sh"/></solution></solutions>)");
  Put({{"verdicts.h", "#pragma once\nenum { kOk, kWa, kPe, kFail };\n"},
       {"check.cpp", R"(#include <cstdio>
#include "verdicts.h"
#include "verdicts.h"
int main(int, char** argv) {
  int output = 0, answer = 0;
  std::fscanf(std::fopen(argv[2], "r"), "%d", &output);
  std::fscanf(std::fopen(argv[3], "r"), "%d", &answer);
  if (output == 99) return kFail;
  if (output != answer && output != -answer) return kWa;
})"},
       {"small.sh", "read -r n; [ $n -lt 4 ]"},
       {"right.sh", "cat"},
       {"one.sh", "echo 1"}});
  ExpectRoundTrips({"icpc", "boca", "cms"}, {{"echo -$(cat)", kFull}, {"echo 1", kWrong}});
  for (const char* format : {"icpc", "boca", "cms"}) {
    EXPECT_THAT(Judge(format, "echo 99"), testing::StartsWith("JUDGE_ERROR")) << format;
  }
  EXPECT_EQ(Must(ReadFile(Path("icpc/data/sample/1.in"))), "1\n");
  EXPECT_EQ(Must(ReadFile(Path("icpc/submissions/wrong_answer/one.sh"))), "echo 1");
  EXPECT_EQ(Must(ReadFile(Path("cms/sol/solution.sh"))), "cat");
  EXPECT_EQ(Text("cms/check/checker").substr(0, 4), "\177ELF");
  EXPECT_THAT(server_.Juiz({"problems", Path("boca")}).out, HasSubstr("1.5 s, 256 MiB"));
  EXPECT_EQ(server_.Juiz({"validate", Path("icpc")}).status, 0);

  // An adapted checker can be adapted again.
  ASSERT_EQ(Run("cms", "twice", "icpc").status, 0);
  EXPECT_EQ(Judge("twice", "cat"), kFull);
  EXPECT_EQ(Judge("twice", "echo 1"), kWrong);

  Write("icpc/data/secret/1.in", "4\n");
  EXPECT_EQ(server_.Juiz({"validate", Path("icpc")}).status, 1);
}

TEST_F(Export, AnAdaptedCheckerIsNotGivenTheFlagsThatBapctoolsAdds) {
  PutPolygon("<test/><test/><test/>", "", kShellChecker);
  Put({{"check.sh", R"([ $# = 3 ] && cmp -s "$2" "$3")"}});
  ASSERT_EQ(Run("icpc-2025-09", "new").status, 0);
  Write("new/data/secret/test_group.yaml",
        "output_validator_args: [case_sensitive, space_change_sensitive]\n");
  EXPECT_EQ(Judge("new", "cat"), kFull);
}

TEST_F(Export, GroupsKeepTheirPointsAndDependencies) {
  PutPolygon(
      R"(<test group="a" points="20"/><test group="b" points="30"/><test group="c" points="50"/>)",
      R"(<group name="a" points-policy="complete-group"/><group name="b"/>
      <group name="c" points-policy="complete-group"><dependencies><dependency group="a"/>
      </dependencies></group>)",
      kShellChecker);
  Put({{"check.sh", R"(cmp -s "$2" "$3")"}});
  ExpectRoundTrips({"icpc", "icpc-2025-09", "cms"}, {{"cat", kFull},
                                                     {"tr 1 0", "WRONG_ANSWER 30/100"},
                                                     {"tr 2 0", "WRONG_ANSWER 70/100"},
                                                     {"tr 3 0", "WRONG_ANSWER 50/100"},
                                                     {"echo 0", kWrong}});
  ExpectRefusal("boca", "points for subtasks");
}

TEST_F(Export, ATestlibInteractorIsJoinedToItsChecker) {
  PutPolygon("<test/><test/><test/>", "",
             absl::StrCat(kShellChecker, R"(<interactor><source path="talk.sh"/></interactor>)"));
  Put({{"check.sh", R"(cmp -s "$2" "$3")"},
       {"talk.sh",
        R"(cat "$1"; read -r said; [ "$said" != 0 ] || exit 1; echo $((-said)) > "$2")"}});
  ExpectRoundTrips(
      {"icpc", "icpc-2025-09"},
      {{"read -r n; echo $((-n))", kFull}, {"read -r n; echo $n", kWrong}, {"echo 0", kWrong}});
  EXPECT_TRUE(fs::exists(Path("icpc/output_validator/interactor/run")));
  EXPECT_TRUE(fs::exists(Path("icpc-2025-09/output_validator/run")));
  ExpectRefusal("boca", "an interactive problem");
  ExpectRefusal("cms", "an interactive problem");
}

TEST_F(Export, PartialScoresOfACmsCheckerAreKept) {
  Put({{"task.yaml",
        "name: half\ntime_limit: 1\nmemory_limit: 64\ninfile: ''\noutfile: ''\nn_input: 3\n"
        "score_type: GroupMin\nscore_type_parameters: [[40, 1], [60, 2]]\n"},
       {"check/checker",
        "#!/bin/sh\ncmp -s $2 $3 && echo 1 && exit\ngrep -q half $3 && echo 0.5 || echo 0"}});
  for (const std::string n : {"0", "1", "2"}) {
    Put({{"input/input" + n + ".txt", n + "\n"}, {"output/output" + n + ".txt", n + "\n"}});
  }
  ExpectRoundTrips({"icpc", "icpc-2025-09", "cms"},
                   {{"cat", kFull}, {"sed 's/0/half/; s/2/no/'", "WRONG_ANSWER 20/100"}});
  EXPECT_EQ(Judge("cms", "sed s/2/half/"), "WRONG_ANSWER 70/100");
  EXPECT_EQ(Judge("icpc", "sed s/2/half/"), "ACCEPTED 70/100");

  // The scores come back through the adapter.
  ASSERT_EQ(Run("icpc", "again", "icpc").status, 0);
  EXPECT_EQ(Judge("again", "sed s/2/half/"), "ACCEPTED 70/100");

  Put({{"task.yaml", "name: half\ntime_limit: 1\nmemory_limit: 64\n"}});
  ExpectRefusal("icpc", "the named file input.txt");
}

TEST_F(Export, DmojsBatchesAndItsComparisonAreKept) {
  Put({{"init.yml", R"(test_cases:
- {in: 1.in, out: 1.in, points: 0}
- {in: 2.in, out: 2.in, points: 10}
- {points: 15, batched: [{in: 3.in, out: 3.in}]})"},
       {"1.in", "1"},
       {"2.in", "2\r2"},
       {"3.in", "3\n"}});
  ExpectRoundTrips({"icpc", "icpc-2025-09", "cms"}, {{"echo; sed G", "ACCEPTED 25/25"},
                                                     {"xargs", "WRONG_ANSWER 15/25"},
                                                     {"tr 1 0", "WRONG_ANSWER 0/25"}});
}

TEST_F(Export, BocasPresentationErrorsAreKeptOnlyInBoca) {
  Put({{"description/problem.info", "basename=same\nfullname=Same\n"},
       {"limits/cpp", "echo 3; echo 2; echo 100; echo 1024"},
       {"compare/cpp", R"(cmp -s "$1" "$2" && exit 4; diff -qw "$1" "$2" && exit 5; exit 6)"},
       {"input/a", "a b\n"},
       {"output/a", "a b\n"}});
  ExpectRoundTrips({"icpc", "boca", "cms"}, {{"cat", kFull}, {"echo b", kWrong}});
  EXPECT_EQ(Judge("boca", "echo ab"), "PRESENTATION_ERROR 0/100");
  EXPECT_EQ(Judge("icpc", "echo ab"), kWrong);
  EXPECT_EQ(Judge("cms", "echo ab"), kWrong);
}

TEST_F(Export, APluginMakesItsTestsAndAnswers) {
  const Finished run = server_.Juiz({"export", "bits", "--format", "icpc", "--out", Path("bits")});
  ASSERT_EQ(run.status, 0) << run.err;
  const std::string solution = Path("bits/submissions/accepted/solution.cpp");
  const JsonReport own(server_.Juiz({"test", "bits", "--json", "--source", solution}));
  const JsonReport exported(server_.Juiz({"test", Path("bits"), "--json", "--source", solution}));
  EXPECT_EQ(exported.summary["verdict"], "VERDICT_ACCEPTED");
  EXPECT_EQ(exported.verdicts, own.verdicts);
  EXPECT_THAT(Text("bits/statement/problem.en.md"), HasSubstr("## Input"));
  EXPECT_THAT(Text("bits/problem.yaml"), HasSubstr("source: 'Olimpíada Brasileira"));
  EXPECT_EQ(server_.Juiz({"gen", Path("bits"), "--seed", "1"}).status, 0);
}

TEST_F(Export, TheTrialsOfACheckerGetItsFlags) {
  ASSERT_EQ(
      server_.Juiz({"export", "zip", "--format", "icpc-2025-09", "--out", Path("zip")}).status, 0);
  EXPECT_EQ(Text("zip/data/valid_output/test_group.yaml"),
            "output_validator_args: ['lines', 'space_change_sensitive', 'case_sensitive']\n");
  const std::string answer = Text("zip/data/sample/1.ans");
  for (const std::string folder : {"zip/data/valid_output/", "zip/data/invalid_output/"}) {
    Put({{"1.in", Text("zip/data/sample/1.in")}, {"1.ans", answer}}, folder);
  }
  Write("zip/data/valid_output/1.out", " " + answer);
  Write("zip/data/invalid_output/1.out", "\n" + answer);
  const Finished verified = server_.Juiz({"verify", Path("zip")});
  EXPECT_EQ(verified.status, 0) << verified.out;
}

TEST_F(Export, AContestGoesIntoOneZipWithoutWhatIsRefused) {
  Put({{"A-1/data/secret/1.in", "1\n"},
       {"A-1/data/secret/1.ans", "1\n"},
       {"a_1/data/secret/1.in", "2\n"},
       {"a_1/data/secret/1.ans", "2\n"},
       {"files/task.yaml", "time_limit: 1\nmemory_limit: 64\n"},
       {"files/input/input0.txt", "1\n"},
       {"files/output/output0.txt", "1\n"}},
      "contest/");
  const Finished run = Run("icpc", "out/all.zip", "contest");
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("files is left out"));
  EXPECT_THAT(run.out, HasSubstr("2 of 3 problems exported"));
  const Finished verified = server_.Juiz({"verify", Path("out/all.zip")});
  EXPECT_THAT(verified.out,
              testing::AllOf(HasSubstr("a1: "), HasSubstr("a12: "), Not(HasSubstr("files: "))));
  EXPECT_EQ(std::distance(fs::directory_iterator(Path("out")), {}), 1);
}

TEST_F(Export, NothingIsOverwritten) {
  Put({{"1.in", "1\n"}, {"1.sol", "1\n"}});
  Write("taken.zip", "mine");
  fs::create_directory(Path("empty"));
  fs::create_symlink("nowhere", Path("link"));
  for (const char* out : {"taken.zip", "empty", "empty/", "link", "package"}) {
    const Finished run = Run("cms", out);
    EXPECT_EQ(run.status, 2) << out;
    EXPECT_THAT(run.err, HasSubstr("already exists")) << out;
  }
  EXPECT_EQ(Must(ReadFile(Path("taken.zip"))), "mine");
  EXPECT_THAT(Run("cms", "new.tar.gz").err, HasSubstr("the only archive"));
  ASSERT_EQ(Run("cms", "new.zip").status, 0);
  EXPECT_EQ(Judge("new.zip", "cat"), kFull);
}

TEST_F(Export, StatementsAttachmentsAndCreditsAreCarried) {
  Put({{"problem.yaml",
        "author: Ana and Bo\nsource: Cup\nsource_url: http://cup\nlicense: cc by\n"
        "keywords: easy maps\nuuid: 11111111-2222-4333-8444-555555555555\n"},
       {"problem_statement/problem.tex", "\\problemname{Maps}"},
       {"problem_statement/problem.sv.tex", "\\problemname{Kartor}"},
       {"problem_statement/map.png", "PNG\r\n"},
       {"problem.pdf", "PDF"},
       {"attachments/tools/try.py", "pass"},
       {"data/sample/7.in", "1\n"},
       {"data/sample/7.ans", "1\n"},
       {"data/sample/7.interaction", "<1\n>1\n"},
       {"data/secret/1.in", "1\n"},
       {"data/secret/1.ans", "1\n"}},
      "package/wrapper/");
  for (const char* format : {"icpc", "boca", "cms"}) ASSERT_EQ(Run(format, format).status, 0);
  EXPECT_THAT(Text("icpc/problem.yaml"),
              HasSubstr("name: {'en': 'Maps', 'sv': 'Kartor'}\n"
                        "uuid: 11111111-2222-4333-8444-555555555555\n"
                        "credits: {authors: ['Ana', 'Bo']}\nkeywords: ['easy', 'maps']\n"
                        "license: 'cc by'\nsource: {name: 'Cup', url: 'http://cup'}\n"));
  EXPECT_THAT(Text("boca/description/problem.info"), HasSubstr("descfile=\"statement.pdf\""));
  EXPECT_THAT(Text("cms/task.yaml"), HasSubstr("primary_language: 'en'"));
  ASSERT_EQ(Run("icpc-2025-09", "from-cms", "cms").status, 0);
  ASSERT_EQ(Run("cms", "from-boca", "boca").status, 0);
  for (const auto& [path, text] : std::map<std::string, std::string>{
           {"icpc/statement/problem.en.tex", "\\problemname{Maps}"},
           {"icpc/statement/problem.sv.tex", "\\problemname{Kartor}"},
           {"icpc/statement/map.png", "PNG\r\n"},
           {"icpc/problem.pdf", "PDF"},
           {"icpc/attachments/tools_try.py", "pass"},
           {"icpc/data/sample/1.interaction", "<1\n>1\n"},
           {"boca/description/statement.pdf", "PDF"},
           {"cms/statement/statement.pdf", "PDF"},
           {"cms/att/tools_try.py", "pass"},
           {"from-cms/statement/problem.sv.tex", "\\problemname{Kartor}"},
           {"from-cms/statement/map.png", "PNG\r\n"},
           {"from-cms/attachments/tools_try.py", "pass"},
           {"from-boca/statement/statement.pdf", "PDF"}}) {
    EXPECT_EQ(Text(path), text) << path;
  }
}

TEST_F(Export, PolygonsSectionsBecomeOneStatement) {
  PutPolygon("<test/><test/><test/>", "", kShellChecker);
  std::string xml = Text("package/problem.xml");
  xml.insert(sizeof "<problem>" - 1, R"(<statements>
      <statement language="english" path="statements/.pdf/english/problem.pdf"/>
      <statement language="russian" path="statements/.pdf/russian/problem.pdf"/></statements>)");
  Put({{"problem.xml", xml},
       {"check.sh", "true"},
       {"statements/.pdf/english/problem.pdf", "English"},
       {"statements/.pdf/russian/problem.pdf", "Russian"},
       {"statement-sections/english/name.tex", "A & B"},
       {"statement-sections/english/legend.tex", "Add.\r\n"},
       {"statement-sections/english/input.tex",
        "\\includegraphics[natwidth=9,scale=2, bb=0 0 9 9]{a}"},
       {"statement-sections/english/tutorial.tex", "Secret."}});
  ASSERT_EQ(Run("icpc", "icpc").status, 0);
  EXPECT_EQ(
      Text("icpc/statement/problem.en.tex"),
      "\\problemname{A \\& B}\n\nAdd.\n\n\\section*{Input}\n\n\\includegraphics[scale=2]{a}\n");
  EXPECT_EQ(Text("icpc/statement/problem.ru.pdf"), "Russian");
  EXPECT_FALSE(fs::exists(Path("icpc/statement/tutorial.tex")));
  ASSERT_EQ(Run("cms", "cms").status, 0);
  EXPECT_EQ(Text("cms/statement/english.pdf"), "English");
  EXPECT_EQ(Text("cms/statement/russian.pdf"), "Russian");
  EXPECT_FALSE(fs::exists(Path("cms/statement/statement.pdf")));
}

TEST_F(Export, MarkdownBecomesTexOnlyFor2025) {
  const std::string markdown = R"(Is $a_1 < b$ in **50%** of *my_cases*? N ≤ {{most}}, `a|b`.
![A map](map.png)

## Input
- one
  1. [two](http://a#b)

| $|s|$ | 2 * 3 |
|---|--:|
| x | y |

```
1 _ 2
```
)";
  Put({{"problem.yaml", "problem_format_version: 2025-09\nname: A\nconstants: {most: 9}\n"},
       {"statement/problem.en.md", markdown},
       {"data/secret/1.in", "1\n"},
       {"data/secret/1.ans", "1\n"}});
  ASSERT_EQ(Run("icpc", "draft").status, 0);
  EXPECT_THAT(Text("draft/statement/problem.en.md"), HasSubstr("9, `a|b`.\n![A map](map.png)\n"));
  ASSERT_EQ(Run("icpc-2025-09", "new").status, 0);
  EXPECT_EQ(Text("new/statement/problem.en.tex"), R"(\problemname{}

Is $a_1 < b$ in \textbf{50\%} of \emph{my\_cases}? N \ensuremath{\le} 9, \texttt{a\textbar{}b}.
\begin{center}\includegraphics[width=0.6\textwidth]{map.png}\end{center}

\section*{Input}

\begin{itemize}
\item{} one
\begin{enumerate}
\item{} \href{http://a\#b}{two}
\end{enumerate}

\end{itemize}

\begin{center}
\begin{tabular}{lr}
{}$|s|$ & 2 * 3 \\
\hline
{}x & y \\
\end{tabular}
\end{center}

\begin{verbatim}
1 _ 2
\end{verbatim}

)");
  EXPECT_THAT(server_.Juiz({"problems", Path("new")}).out, HasSubstr("## Input"));
}

TEST_F(Export, SubtasksKeepTheirNamesAndTheirSchema) {
  ASSERT_EQ(server_.Juiz({"new", Path("package"), "--subtasks"}).status, 0);
  for (const std::string format : {"icpc", "icpc-2025-09"}) {
    ASSERT_EQ(Run(format, format).status, 0);
    EXPECT_EQ(Text(format + "/schema.proto"), Text("package/schema.proto"));
    const Finished verified = server_.Juiz({"verify", Path(format)});
    EXPECT_EQ(verified.status, 0) << verified.out;
    fs::copy(Path("package/data/secret/large/rising.in"), Path(format + "/data/secret/small/9.in"));
    EXPECT_EQ(server_.Juiz({"validate", Path(format)}).status, 1);
  }
  // It earns the points of one subtask, which for problemtools is to be accepted.
  EXPECT_TRUE(fs::exists(Path("icpc/submissions/partially_accepted/first_hundred.py")));
  EXPECT_TRUE(fs::exists(Path("icpc-2025-09/submissions/wrong_answer/first_hundred.py")));
}

TEST_F(Export, AMultiPassProblemKeepsItsPasses) {
  Put({{"problem.yaml",
        "problem_format_version: 2025-09\ntype: multi-pass\n"
        "limits: {time_limit: 1, validation_passes: 3}\n"},
       {"output_validator/check.sh", R"(read -r n
[ "$n" = $(($(cat "$1") + 1)) ] || exit 43
[ "$n" = 3 ] || echo "$n" > "$3/nextpass.in"
exit 42)"},
       {"data/secret/1.in", "0\n"},
       {"data/secret/1.ans", ""}});
  ExpectRoundTrips({"icpc", "icpc-2025-09"},
                   {{"echo $(($(cat) + 1))", kFull}, {"tr 01 12", kWrong}});
  ExpectRefusal("cms", "a multi-pass problem");
}

TEST_F(Export, AnOutputOnlyProblemKeepsTheJurysOutputs) {
  Put({{"problem.yaml", "problem_format_version: 2025-09\ntype: submit-answer\n"},
       {"data/secret/b.in", "1\n"},
       {"data/secret/b.ans", "2\n"},
       {"data/secret/c.in", "3\n"},
       {"data/secret/c.ans", "4\n"},
       {"submissions/accepted/all/b.out", "2\n"},
       {"submissions/accepted/all/c.out", "4\n"}});
  for (const std::string format : {"icpc", "icpc-2025-09"}) {
    ASSERT_EQ(Run(format, format).status, 0);
    const Finished judged = server_.Juiz(
        {"test", Path(format), "--outputs", Path(format + "/submissions/accepted/all")});
    EXPECT_THAT(judged.out, HasSubstr("2 of 2 accepted")) << judged.err;
  }
}

TEST_F(Export, BocasScriptsKeepTheRuleForExitStatuses) {
  Put({{"1.in", "1\n"}, {"1.sol", "1\n"}});
  ASSERT_EQ(Run("boca", "boca").status, 0);
  const std::string source = Write("a.c", "int puts(); int main() { puts(\"1\"); return 1; }");
  EXPECT_THAT(server_.Juiz({"test", Path("boca"), "--source", source}).out,
              HasSubstr("runtime error"));
  Write("boca/run/c", "mine");
  ASSERT_EQ(Run("boca", "again", "boca").status, 0);
  EXPECT_EQ(Text("again/run/c"), "mine");
}

TEST_F(Export, JsonListsTheNoticesAndTheFiles) {
  Put({{"1.in", "1\n"}, {"1.sol", "1\n"}});
  const Finished run =
      server_.Juiz({"export", Path("package"), "--format", "cms", "--out", Path("cms"), "--json"});
  EXPECT_THAT(run.out, testing::EndsWith(R"({"notice":"the problem has no statement"}
{"file":"input/input0.txt"}
{"file":"output/output0.txt"}
{"file":"task.yaml"}
)"));
}

TEST_F(Export, ATestWithNoAnswerIsRefused) {
  Put({{"solution.sh", "cat"}});
  ExpectRefusal("icpc", "a problem that has no tests");
  Put({{"1.in", "1\n"}, {"1.sol", "1\n"}, {"2.in", "2\n"}});
  ExpectRefusal("icpc", "the test 2.in, which has no answer");
}

}  // namespace
}  // namespace juiz
