// `juiz grade`.

#include <filesystem>
#include <map>

#include "absl/strings/str_cat.h"
#include "tests/e2e/fixture.h"

namespace juiz {
namespace {

namespace fs = std::filesystem;
using Arguments = std::vector<std::string>;
using testing::UnorderedElementsAre;

constexpr char kDoubles[] = "print(2 * int(input()))\n";
// It is right for 2 only.
constexpr char kSquares[] = "print(int(input()) ** 2)\n";
constexpr char kHeader[] =
    "\xEF\xBB\xBFname,id,score,max_score,percent,passed,total,verdict,file,note\r\n";

class Grade : public WithFiles {
 protected:
  Grade() { WriteTests({{"1\n", "2\n"}, {"2\n", "4\n"}, {"3\n", "6\n"}}); }

  // Grades the class, and keeps each row as "name score/max" or "name: note".
  Finished Run(Arguments flags = {}, const std::string& folder = "class") {
    flags.insert(flags.begin(), {"grade", problem_, Path(folder), "--json"});
    const Finished run = RunJuiz(flags);
    rows_.clear();
    notes_.clear();
    for (const absl::string_view line : absl::StrSplit(run.out, '\n', absl::SkipEmpty())) {
      const auto row = nlohmann::json::parse(line.begin(), line.end());
      const std::string name = row["name"];
      notes_.push_back(row["note"]);
      rows_.push_back(row["score"].is_null() ? name + ": " + row["note"].get<std::string>()
                                             : absl::StrCat(name, " ", row["score"].get<double>(),
                                                            "/", row["maxScore"].get<double>()));
    }
    return run;
  }

  // Moves the folder's contents into an archive.
  void Zip(const std::string& folder, const std::string& archive) const {
    fs::create_directories(fs::path(Path(archive)).parent_path());
    Arguments command = {"/usr/bin/env", "python3", "-m", "zipfile", "-c", Path(archive)};
    for (const auto& entry : fs::directory_iterator(Path(folder))) command.push_back(entry.path());
    ASSERT_EQ(RunProgram(command).status, 0);
    fs::remove_all(Path(folder));
  }

  std::string Read(const std::string& name) const { return Must(ReadFile(Path(name))); }

  Arguments List(const std::string& folder) const {
    Arguments names;
    for (const auto& entry : fs::directory_iterator(Path(folder)))
      names.push_back(entry.path().filename());
    return names;
  }

  std::string problem_ = Path("tests");
  Arguments rows_;
  Arguments notes_;
};

TEST_F(Grade, PrintsATableAndWritesASheet) {
  Write("class/ana.py", kDoubles);
  Write("class/ana.pdf", "%PDF");
  Write("class/Bob/main.py", kSquares);
  Write("class/carla.py", "print(\n");
  const Finished run = RunJuiz({"grade", problem_, Path("class"), "--csv", Path("marks.csv")});
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_EQ(run.out,
            "name    score  passed  result\n"
            "ana    3 of 3     3/3  accepted\n"
            "Bob    1 of 3     1/3  wrong answer on 1.in\n"
            "carla  0 of 3     0/3  compile error: SyntaxError: '(' was never closed\n"
            "\n3 of 3 students marked\n");
  EXPECT_EQ(Read("marks.csv"),
            absl::StrCat(kHeader, "ana,,3,3,100,3,3,accepted,ana.py,\r\n",
                         "Bob,,1,3,33.33,1,3,wrong answer,Bob/main.py,wrong answer on 1.in\r\n",
                         "carla,,0,3,0,0,3,compile error,carla.py,"
                         "compile error: SyntaxError: '(' was never closed\r\n"));
}

TEST_F(Grade, ReadsEveryFormOfMoodlesDownload) {
  Write("work/lab/double.py", kDoubles);
  Write("work/__MACOSX/lab/._double.py", "\1");
  Zip("work", "class/João Lima_14_assignsubmission_file/LAB.ZIP");
  Write("class/Ana Lima_11_assignsubmission_file_/main.py", kDoubles);
  Write("class/Ana Lima_11_assignsubmission_onlinetext_/onlinetext.html", "<p>Sorry, late</p>");
  Write("class/Ana Lima_12_assignsubmission_file_/main.py", kSquares);
  Write("class/Bob_13_assignsubmission_file_lab_1.py", "from my_tools import *\n");
  Write("class/Bob_13_assignsubmission_file_my_tools.py", kDoubles);
  Write("class/Zoe_15_assignsubmission_onlinetext_onlinetext.html", "<p>print(2)</p>");
  const auto expected = ElementsAre("Ana Lima 3/3", "Ana Lima 1/3", "Bob 3/3", "João Lima 3/3",
                                    "Zoe: there is no source code, only \"onlinetext.html\"");
  EXPECT_EQ(Run().status, 1);
  EXPECT_THAT(rows_, expected);
  Zip("class", "download.zip");
  Run({"--csv", Path("marks.csv")}, "download.zip");
  EXPECT_THAT(rows_, expected);
  EXPECT_THAT(Read("marks.csv"), HasSubstr("\r\nAna Lima,12,1,3,"));
}

TEST_F(Grade, ReadsADownloadFromGoogleDrive) {
  Write("drive/Lab 1/lab - Ana Lima.py", "import tools\n");
  Write("drive/Lab 1/tools - Ana Lima.py", kDoubles);
  Write("drive/Lab 1/report - Ana Lima.pdf", "%PDF");
  Write("drive/Lab 1/lab - Ana Lima(1).py", kSquares);
  Write("drive/Lab 1/lab - part 1 - Bob J. Reis.py", kDoubles);
  Write("drive/Lab 1/main.py", kDoubles);
  Write("drive/Lab 1/main(1).py", kSquares);
  Zip("drive", "download.zip");
  EXPECT_EQ(Run({"--names", "last"}, "download.zip").status, 0);
  EXPECT_THAT(rows_, ElementsAre("Ana Lima 3/3", "Ana Lima 1/3", "Bob J. Reis 3/3", "main 3/3",
                                 "main(1) 1/3"));

  Write("class/Lab 1/Ana - Lab 1.py", kDoubles);
  Write("class/Lab 1/Bob - Lab 1.py", kSquares);
  EXPECT_THAT(Run().err, HasSubstr("only the folder \"Lab 1\""));
  EXPECT_THAT(rows_, ElementsAre("Ana 3/3", "Bob 1/3"));
}

TEST_F(Grade, TellsNamesFromTitlesOnlyWhereAllHaveOneTitle) {
  Write("class/lab - Ana.py", kDoubles);
  Write("class/lab - Bob.py", kSquares);
  EXPECT_THAT(Run().err, HasSubstr("\"lab - Ana.py\" is taken to be from \"Ana\" (--names last)"));
  EXPECT_THAT(rows_, ElementsAre("Ana 3/3", "Bob 1/3"));

  const struct {
    Arguments files, flags, rows;
  } classes[] = {
      {{"Mainara - lab1", "Bruno - lab1", "Carla - lab1 final"},
       {"--names", "first"},
       {"Bruno 3/3", "Carla 3/3", "Mainara 3/3"}},
      {{"Ana - ex1", "Ana - ex2", "Bob - ex1", "Bob - ex2", "Cid - ex1", "Cid - ex2"},
       {"--names", "first", "--main", "ex1"},
       {"Ana 3/3", "Bob 3/3", "Cid 3/3"}},
      {{"Gil - Copy", "Hal - late"}, {"--names", "whole"}, {"Gil - Copy 3/3", "Hal - late 3/3"}},
      {{"Ana", "Gil - Copy", "Gil - late"},
       {"--names", "whole"},
       {"Ana 3/3", "Gil - Copy 3/3", "Gil - late 3/3"}},
      {{"lab - Ana"}, {"--names", "last"}, {"Ana 3/3"}}};
  for (const auto& [files, flags, rows] : classes) {
    fs::remove_all(Path("class"));
    for (const std::string& file : files) Write("class/" + file + ".py", kDoubles);
    const Finished refused = Run();
    EXPECT_EQ(refused.status, 2) << files[0];
    EXPECT_THAT(refused.err, testing::ContainsRegex("--names first.*--names last.*--names whole"));
    EXPECT_EQ(refused.out, "");
    EXPECT_THAT(Run(flags).err, HasSubstr("(--names " + flags[1] + ")"));
    EXPECT_EQ(rows_, rows);
  }
}

TEST_F(Grade, PassesOverTestsButNotWhatOnlyLooksLikeThem) {
  for (const std::string student : {"a", "b", "c"}) Write("class/" + student + "/lab.py", kDoubles);
  Write("class/a/test.py", "import lab\n");
  Write("class/b/tests.py", "import lab\n");
  Write("class/c/maintenance.py", "print(0)\n");
  Write("class/d/DoubleTest.py", kDoubles);
  Write("class/d/scratch.py", "print(0)\n");
  Run({"--csv", Path("marks.csv")});
  EXPECT_THAT(rows_, ElementsAre("a 3/3", "b 3/3", HasSubstr("c: cannot tell"),
                                 HasSubstr("d: cannot tell")));
  EXPECT_THAT(Read("marks.csv"), HasSubstr(",accepted,a/lab.py,\r\n"));
  EXPECT_THAT(Read("marks.csv"), HasSubstr(",accepted,b/lab.py,\r\n"));
}

TEST_F(Grade, AChoiceOfFilesThatLosesMarksIsShown) {
  Write("class/a/lab.py", kDoubles);
  Write("class/a/main.py", "print('Hi, PyCharm')\n");
  Write("class/b/main.c", "int main() {}\n");
  Write("class/b/notes.c", "remember the semicolons\n");
  Write("class/c/lab.sh", "read n; echo $((2 * n))\n");
  Write("class/c/plot.py", "print(0)\n");
  Write("class/d/lab.py",
        "def twice(n): return 2 * n\nif __name__ == '__main__': " + std::string(kDoubles));
  Write("class/d/check.py", "import lab\n");
  Write("class/e/lab.py", kSquares);
  Write("class/e/report.pdf", "%PDF");
  Run();
  EXPECT_THAT(
      notes_,
      ElementsAre(R"(wrong answer on 1.in; check the files: judged "main.py" and not "lab.py")",
                  testing::EndsWith(R"(; check the files: judged "main.c" with "notes.c")"),
                  testing::EndsWith(R"(; check the files: judged "plot.py" and not "lab.sh")"),
                  testing::EndsWith(R"(; check the files: judged "check.py" with "lab.py")"),
                  "wrong answer on 1.in"));
  const Finished run = RunJuiz({"grade", problem_, Path("class"), "--csv", Path("marks.csv")});
  for (const std::string& note : notes_) EXPECT_THAT(run.out, HasSubstr(note + "\n"));
  EXPECT_THAT(Read("marks.csv"), HasSubstr(R"(judged ""main.py"" and not ""lab.py""")"));
  Run({"--checker", Write("half.py", "print(0.5)\n"), "--checker-convention", "cms"});
  EXPECT_THAT(notes_.at(0), HasSubstr("check the files"));
}

TEST_F(Grade, SaysWhoLacksTheMainFile) {
  Write("class/a/ex2.py", kSquares);
  Write("class/b/ex1.py", kDoubles);
  EXPECT_THAT(Run({"--main", "ex1"}).err, Not(HasSubstr("--main")));
  EXPECT_THAT(notes_, ElementsAre(HasSubstr(R"(judged "ex2.py", as there is no "ex1")"), ""));
  EXPECT_THAT(Run({"--main", "typo"}).err, HasSubstr("warning: --main \"typo\" names none"));
}

TEST_F(Grade, SaysWhyASourceIsNotText) {
  Write("class/a.py", "n = int(input())\rprint(2 * n)\r");
  Write("class/b.py", std::string("\xFF\xFEp\0", 4));
  Write("class/c.py", "print('\xE7')\n");
  Run();
  EXPECT_THAT(notes_, ElementsAre(HasSubstr("CR alone"), HasSubstr("UTF-16"),
                                  HasSubstr("save it as UTF-8")));
}

TEST_F(Grade, ASecondRunRemovesOnlyTheFeedbackOfTheFirst) {
  Write("class/Ana.py", kDoubles);
  Write("class/Bob.py", kDoubles);
  Run({"--feedback", Path("notes")});
  Write("notes/mine.txt", "Speak to Bob.\n");
  fs::rename(Path("class/Bob.py"), Path("class/Rob.py"));
  EXPECT_EQ(Run({"--feedback", Path("notes"), "--language", "pyton"}).status, 2);
  EXPECT_THAT(Read("notes/Bob.txt"), HasSubstr("3 of 3"));
  EXPECT_EQ(Run({"--feedback", Path("notes")}).status, 0);
  EXPECT_THAT(List("notes"),
              UnorderedElementsAre(".juiz-feedback", "Ana.txt", "Rob.txt", "mine.txt"));
}

TEST_F(Grade, FindsTheProgramAmongAStudentsFiles) {
  Write("class/a/main.py", kDoubles);
  Write("class/a/draft.py", "this is not Python(\n");
  Write("class/b/double.py", kDoubles);
  Write("class/b/test_double.py", "import double\n");
  Write("class/b/env/pyvenv.cfg", "");
  Write("class/b/env/bin/main.py", kSquares);
  Write("class/b/.idea/main.py", kSquares);
  Write("class/c/src/double.c",
        "#include <stdio.h>\n#include \"twice.h\"\n"
        "int main() { int n; scanf(\"%d\", &n); printf(\"%d\", twice(n)); }\n");
  Write("class/c/src/impl.c", "/* int main() {} */ int twice(int n) { return 2 * n; }\n");
  Write("class/c/include/twice.h", "int twice(int n);\n");
  Write("class/c/build/CMakeFiles/id.c", "int main() {}\n");
  Write("class/d/double.py", "print(int(open('factor.txt').read()) * int(input()))\n");
  Write("class/d/factor.txt", "2");
  Write("class/d/video.mp4", std::string(2 << 20, 'x'));
  Write("class/e/double.sh", "read n; echo $((2 * n))\n");
  Write("class/f/double.py", absl::StrCat("\xEF\xBB\xBF# Ação\r\n", kDoubles));
  Write("class/g/run.py", "from lib import calc\n");
  Write("class/g/lib/__init__.py", "");
  Write("class/g/lib/calc.py", kDoubles);
  Write("class/h/double.c",
        "#include <stdio.h>\n#include \"twice.c\"\n"
        "int main() { int n; scanf(\"%d\", &n); printf(\"%d\", twice(n)); }\n");
  Write("class/h/twice.c", "int twice(int n) { return 2 * n; }\n");
  const Finished run = Run();
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(rows_,
              ElementsAre("a 3/3", "b 3/3", "c 3/3", "d 3/3", "e 3/3", "f 3/3", "g 3/3", "h 3/3"));
}

TEST_F(Grade, NeverGuessesBetweenTwoPrograms) {
  Write("class/a/ex1.py", kDoubles);
  Write("class/a/ex2.py", kSquares);
  Write("class/b/main.py", kSquares);
  Write("class/b/main (1).py", kDoubles);
  for (const std::string exercise : {"ex1", "ex2"}) {
    Write(absl::StrCat("class/c/", exercise, "/", exercise, ".c"),
          "#include <stdio.h>\nint f(int);\n"
          "int main() { int n; scanf(\"%d\", &n); printf(\"%d\", f(n)); }\n");
    Write("class/c/" + exercise + "/f.c",
          exercise == "ex1" ? "int f(int n) { return 2 * n; }" : "int f(int n) { return 0; }");
  }
  EXPECT_EQ(Run().status, 1);
  EXPECT_THAT(rows_, ElementsAre(HasSubstr("a: cannot tell the main file among \"ex1.py\", \"ex2"),
                                 HasSubstr("b: cannot tell"), HasSubstr("c: cannot tell")));
  Run({"--main", "ex1"});
  EXPECT_THAT(rows_, ElementsAre("a 3/3", HasSubstr("b: cannot tell"), "c 3/3"));
}

TEST_F(Grade, SaysWhyAFileCannotBeJudged) {
  Write("class/a.zip", "PK\3\4 cut short");
  Write("class/b.xyz", kDoubles);
  fs::create_directories(Path("class/c"));
  Write("class/d.py", std::string(2 << 20, '#'));
  Write("class/e.pdf", "%PDF");
  Write("class/f.py", "");
  Write("class/g.py", kDoubles);
  fs::create_symlink("nowhere", Path("class/h.py"));
  EXPECT_EQ(Run({"--csv", Path("marks.csv")}).status, 1);
  EXPECT_THAT(rows_, ElementsAre(HasSubstr("a: \"a.zip\": not a whole zip"),
                                 "b: cannot tell the language of \"b.xyz\"",
                                 "c: no file was handed in", HasSubstr("d: \"d.py\" is too large"),
                                 "e: there is no source code, only \"e.pdf\"",
                                 "f: the source is empty in \"f.py\"", "g 3/3",
                                 HasSubstr("h: \"h.py\": No such file")));
  EXPECT_THAT(Read("marks.csv"), HasSubstr("\r\nc,,,,,,,not judged,,no file was handed in\r\n"));
  Run({"--language", "python"});
  EXPECT_EQ(rows_.at(1), "b 3/3");
}

TEST_F(Grade, AFaultOfTheJudgeOrOfATestIsNeverAZero) {
  Write("class/ana.py", kDoubles);
  Write("class/bob.py", kSquares);
  const std::string checker = Write("check.py", "exit(1 if input() == '9' else 42)\n");
  EXPECT_EQ(Run({"--checker", checker, "--csv", Path("marks.csv")}).status, 3);
  EXPECT_THAT(rows_, ElementsAre("ana 3/3", HasSubstr("bob: judge error on 3.in")));
  EXPECT_THAT(Read("marks.csv"), HasSubstr("\r\nbob,,,,,,,judge error,bob.py,"));
  EXPECT_THAT(RunJuiz({"grade", problem_, Path("class"), "--checker", checker}).out,
              HasSubstr("  judge error on 3.in"));

  Write("tests/4.in", "4\n");
  EXPECT_EQ(Run().status, 2);
  EXPECT_THAT(rows_,
              ElementsAre("ana: the test 4.in has no answer", "bob: the test 4.in has no answer"));
}

TEST_F(Grade, GivesCreditForEachTestUnlessThePackageHasPoints) {
  Write("class/bob.py", kSquares);
  for (int n = 1; n <= 3; ++n) {
    for (const std::string& stem : {absl::StrCat("icpc/data/secret/", n),
                                    absl::StrCat("groups/", n == 3 ? "large/" : "small/", n)}) {
      Write(stem + ".in", absl::StrCat(n, "\n"));
      Write(stem + ".ans", absl::StrCat(2 * n, "\n"));
    }
    Write(absl::StrCat("cms/input/input", n - 1, ".txt"), absl::StrCat(n, "\n"));
    Write(absl::StrCat("cms/output/output", n - 1, ".txt"), absl::StrCat(2 * n, "\n"));
  }
  Write("icpc/problem.yaml", "name: Double\nlimits: {time_limit: 1}\n");
  Write("cms/task.yaml",
        "name: double\ntitle: Double\ntime_limit: 1\nmemory_limit: 256\ninfile: ''\noutfile: ''\n"
        "n_input: 3\nscore_type: GroupMin\nscore_type_parameters: [[10, 1], [25, 1], [15, 1]]\n");
  for (const auto& [package, row] : std::map<std::string, std::string>{
           {"icpc", "bob 1/3"}, {"groups", "bob 1/3"}, {"cms", "bob 25/50"}}) {
    problem_ = Path(package);
    const Finished run = Run();
    EXPECT_THAT(rows_, ElementsAre(row)) << package << run.err;
  }
  problem_ = Path("tests");
  Run({"--checker", Write("half.py", "print(0.5)\n"), "--checker-convention", "cms"});
  EXPECT_THAT(rows_, ElementsAre("bob 1.5/3"));
}

TEST_F(Grade, WritesFeedbackForAStoredProblem) {
  Write("class/ana.py", kDoubles);
  Write("class/bob.py", "n = int(input())\nprint(2 * n if n < 2 else '\\x1b[2J')\n");
  Write("class/carla.py", "print('half')\nraise KeyError('lost')\n");
  Write("class/dora.py", "print(\n");
  const TestServer server;
  ASSERT_EQ(server.Juiz({"import", problem_, "--id", "double"}).status, 0);
  const Finished run = server.Juiz({"grade", "double", Path("class"), "--feedback", Path("notes")});
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_EQ(Read("notes/ana.txt"), "ana\nFile: ana.py\nScore: 3 of 3\nPassed: 3 of 3 tests\n");
  EXPECT_THAT(Read("notes/bob.txt"), HasSubstr("First failure: wrong answer on 2.in\n"));
  EXPECT_THAT(Read("notes/bob.txt"),
              testing::EndsWith("--- Input ---\n2\n\n--- Expected output ---\n4\n\n"
                                "--- Your output ---\n\\x1b[2J\n"));
  EXPECT_THAT(Read("notes/carla.txt"), HasSubstr("--- Your output ---\nhalf\n"));
  EXPECT_THAT(Read("notes/carla.txt"), HasSubstr("KeyError: 'lost'"));
  EXPECT_THAT(Read("notes/dora.txt"), HasSubstr("SyntaxError"));
}

TEST_F(Grade, MarksABuiltInProblem) {
  problem_ = "bits";
  Write("class/ana.sh", "echo -1\n");
  EXPECT_EQ(Run({"--feedback", Path("notes")}).status, 0);
  EXPECT_THAT(rows_, ElementsAre(testing::StartsWith("ana 0/")));
  EXPECT_THAT(Read("notes/ana.txt"), testing::ContainsRegex("Expected output ---\n[0-9]+\n"));
}

TEST_F(Grade, NamesStayText) {
  for (const std::string name :
       {"=1+1", "@x", "-x", "a;+1", "Lima, \"Zé\"", "b\x1b[2J\n", "\tc", "x - ..", "d\xff"})
    Write("class/" + name + ".py", kDoubles);
  Write("class/=1+1/main.py", kDoubles);
  const Finished run = RunJuiz({"grade", problem_, Path("class"), "--csv", Path("out/marks.csv"),
                                "--feedback", Path("out/notes"), "--names", "last"});
  EXPECT_EQ(run.status, 0) << run.out << run.err;
  EXPECT_THAT(run.out, Not(HasSubstr("\x1b")));
  for (const std::string cell : {"'=1+1", "'@x", "'-x", "\"a;'+1\"", "\"Lima, \"\"Zé\"\"\"",
                                 "b\\x1b[2J\\x0a", "\\x09c", "d\\xff"})
    EXPECT_THAT(Read("out/marks.csv"), HasSubstr("\r\n" + cell + ",,3,"));
  EXPECT_THAT(Read("out/marks.csv"), HasSubstr(",accepted,'=1+1.py,"));
  EXPECT_THAT(List("out"), UnorderedElementsAre("marks.csv", "notes"));
  EXPECT_THAT(List("out/notes"),
              UnorderedElementsAre(".juiz-feedback", "=1+1.txt", "=1+1 (2).txt", "@x.txt",
                                   "_-x.txt", "a;+1.txt", "Lima, _Zé_.txt", "b_x1b[2J_x0a.txt",
                                   "_x09c.txt", "_...txt", "d_xff.txt"));
}

TEST_F(Grade, ItsOwnFilesAreNotStudents) {
  Write("class/ana.py", kDoubles);
  fs::rename(problem_, Path("class/tests"));
  problem_ = Path("class/tests");
  const Arguments outputs = {"--csv", Path("class/marks.csv"), "--feedback", Path("class/notes")};
  for (const Arguments& flags : {outputs, outputs, Arguments()}) {
    EXPECT_EQ(Run(flags).status, 0);
    EXPECT_THAT(rows_, ElementsAre("ana 3/3"));
  }
}

TEST_F(Grade, RefusesAWrongCallAndLosesNoFile) {
  Write("class/ana.py", kDoubles);
  Write("class/bob/main.py", "");
  Write("roll.csv", "name\nana\n");
  for (const auto& [flags, message] : std::map<Arguments, std::string>{
           {{"--csv", Path("class/ana.py")}, "among the students' files"},
           {{"--csv", Path("class/bob/main.py")}, "among the students' files"},
           {{"--feedback", Path("class/bob")}, "among the students' files"},
           {{"--feedback", Path("class")}, "among the students' files"},
           {{"--csv", Path("roll.csv")}, "would be lost"},
           {{"--csv", Path("roll.csv/marks.csv")}, "roll.csv"},
           {{"--csv", Path("tests")}, "name a file"},
           {{"--feedback", Path("tests")}, "could be lost"},
           {{"--language", "pyton"}, "there is no language"},
           {{"--compare", "exact", "--ignore-case"}, "an exact comparison"}}) {
    const Finished run = Run(flags);
    EXPECT_EQ(run.status, 2) << flags[1];
    EXPECT_THAT(run.err, HasSubstr(message));
    EXPECT_EQ(run.out, "");
  }
  EXPECT_EQ(Read("class/ana.py"), kDoubles);
  EXPECT_EQ(Read("roll.csv"), "name\nana\n");
  fs::create_directories(Path("nobody"));
  EXPECT_THAT(Run({}, "nobody").err, HasSubstr("holds no student"));
  EXPECT_EQ(Run({}, "missing").status, 2);
  problem_ = "no-such-problem";
  EXPECT_EQ(Run().status, 2);
}

TEST_F(Grade, TakesTheLimitsAndTheComparison) {
  Write("class/ana.py", "print(2.001 * int(input()))\n");
  Write("class/bob.py", "memory = b'x' * (150 << 20)\n" + std::string(kDoubles));
  Run();
  EXPECT_THAT(rows_, ElementsAre("ana 0/3", "bob 3/3"));
  Run({"--tolerance", "0.01", "--memory-limit", "64"});
  EXPECT_THAT(rows_, ElementsAre("ana 3/3", "bob 0/3"));
}

}  // namespace
}  // namespace juiz
