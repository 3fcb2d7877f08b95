// A language that an operator adds, in each role that each package format has for a program.

#include <map>

#include "absl/strings/str_cat.h"
#include "tests/e2e/fixture.h"
#include "tests/support/http.h"

namespace juiz {
namespace {

// As the manual of release 1.0.0 has it. It replaces the built-in Perl.
constexpr char kPerl[] = R"yaml(
perl:
  name: Perl
  extensions: [.pl]
  tools: [perl]
  package: perl
  version: ["{tool}", -e, 'print "Perl $^V"']
  run: ["{tool}", "{main}"]
  self_test: my ($a, $b) = split " ", <>; print $a + $b;
)yaml";

// Each problem asks for twice a number. Its answer file is not that, so only its checker accepts.
constexpr char kDoubles[] = "print 2 * <STDIN>;";
constexpr char kFunction[] = "sub solve { 2 * shift } 1;";
constexpr char kReadsFiles[] = "sub number { open my $file, $ARGV[shift] or die; 0 + <$file> }\n";

// Calls the function in the submission that is named `file`.
std::string Grader(const std::string& file) {
  return "use FindBin; require \"$FindBin::Bin/" + file + "\"; print solve(scalar <STDIN>);";
}

std::string AllOffButPerl() {
  std::string entries;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(InstallRoot() / "share/juiz/languages")) {
    const std::filesystem::path& file = entry.path();
    if (file.extension() == ".yaml" && file.stem() != "perl")
      absl::StrAppend(&entries, file.stem().native(), ": off\n");
  }
  return entries;
}

class AddedLanguage : public WithFiles {
 protected:
  void WritePackage(const std::map<std::string, std::string>& files) const {
    for (const auto& [name, text] : files) Write("p/" + name, text);
  }

  Finished Run(const std::vector<std::string>& arguments, const std::string& more_keys = "") const {
    std::vector<std::string> command = {"env",
                                        "--unset=JUIZ_SERVER",
                                        "JUIZ_LANGUAGES=" + Write("own.yaml", kPerl + more_keys),
                                        InstallRoot() / "bin/juiz",
                                        "--data",
                                        SharedDataFolder()};
    command.insert(command.end(), arguments.begin(), arguments.end());
    return RunProgram(command);
  }

  std::string Verify(const std::string& more_keys = "") const {
    const Finished run = Run({"verify", Path("p")}, more_keys);
    EXPECT_EQ(run.status, 0) << run.out << run.err;
    return run.out;
  }
};

TEST_F(AddedLanguage, InAnIcpcPackage) {
  WritePackage({
      {"problem.yaml",
       "problem_format_version: 2025-09\nlimits: {time_limit: 5}\nconstants: {most: 9}"},
      {"data/secret/1.in", "3\n"},
      {"data/secret/1.ans", "06\n"},
      {"input_validators/small.pl", "exit(<STDIN> <= {{most}} ? 42 : 43);"},
      {"output_validator/check.pl",
       kReadsFiles + std::string("exit(<STDIN> == 2 * number(0) ? 42 : 43);")},
      {"include/pl/main.pl", Grader("a.pl")},
      {"submissions/accepted/a.pl", kFunction},
      {"submissions/wrong_answer/a.pl", "sub solve { 0 } 1;"},
      {"submissions/accepted/a.kt", ""},
      {"submissions/accepted/a.hs", ""},
      {"submissions/accepted/a.py", "#!/usr/bin/env python2\n"},
  });
  const std::string report = Verify(
      "  aliases: [pl]\nkotlin: off\nhaskell: {tools: [no-such-ghc], places: []}\npython2: off");
  for (const char* shown : {"inputs: 1 of 1 valid\n", "2 as expected, 0 mismatches, 3 skipped",
                            "no language \"kotlin\"", "Haskell is unavailable (apt install ghc)",
                            "no language \"python2\""}) {
    EXPECT_THAT(report, HasSubstr(shown));
  }
}

TEST_F(AddedLanguage, InAPolygonPackage) {
  WritePackage({
      {"problem.xml", R"(<problem>
        <judging><testset name="tests">
          <time-limit>5000</time-limit><memory-limit>268435456</memory-limit>
          <input-path-pattern>tests/%02d</input-path-pattern>
          <answer-path-pattern>tests/%02d.a</answer-path-pattern>
          <tests><test method="generated" cmd="gen 3"/></tests>
        </testset></judging>
        <files>
          <resources><file path="files/grader.pl" for-types="perl.*">
            <assets><asset name="solution"/></assets></file></resources>
          <executables><executable><source path="files/gen.pl" type="perl.5"/></executable></executables>
        </files>
        <assets>
          <checker type="testlib"><source path="files/check.pl" type="perl.5"/></checker>
          <validators><validator><source path="files/val.pl" type="perl.5"/></validator></validators>
          <solutions>
            <solution tag="main"><source path="solutions/a.pl" type="perl.5"/></solution>
            <solution tag="accepted"><source path="solutions/b.pl" type="perl.5"/></solution>
            <solution tag="wrong-answer"><source path="solutions/c.pl" type="perl.5"/></solution>
          </solutions>
        </assets></problem>)"},
      {"files/gen.pl", "print qq($ARGV[0]\\n);"},
      {"files/val.pl", "exit(<STDIN> == 3 ? 0 : 3);"},
      {"files/check.pl", kReadsFiles + std::string("exit(number(1) == 2 * number(0) ? 0 : 1);")},
      {"files/grader.pl", Grader("solution.pl")},
      {"solutions/a.pl", kFunction},
      {"solutions/b.pl", "sub solve { '06' } 1;"},
      {"solutions/c.pl", "sub solve { 0 } 1;"},
  });
  EXPECT_THAT(Verify(), testing::AllOf(HasSubstr("inputs: 1 of 1 valid\n"),
                                       HasSubstr("3 as expected, 0 mismatches, 0 skipped")));
}

TEST_F(AddedLanguage, InACmsTask) {
  const std::string check =
      kReadsFiles + std::string("print number(2) == 2 * number(0) ? 1 : 0; print STDERR 'done';");
  WritePackage({
      {"task.yaml", "{name: twice, time_limit: 5, memory_limit: 256, infile: '', outfile: ''}"},
      {"input/input0.txt", "3\n"},
      {"output/output0.txt", "06\n"},
      {"check/checker.pl", check},
      {"sol/grader.pl", Grader("twice.pl")},
      {"sol/solution.pl", kFunction},
  });
  EXPECT_THAT(Verify(), HasSubstr("1 as expected, 0 mismatches, 0 skipped"));
  std::filesystem::remove(Path("p/check/checker.pl"));
  Write("p/check/checker", "#!/usr/bin/env perl\n" + check);
  EXPECT_THAT(Verify(), HasSubstr("1 as expected, 0 mismatches, 0 skipped"));
}

TEST_F(AddedLanguage, InABocaPackage) {
  WritePackage({
      {"description/problem.info", "fullname=Twice"},
      {"input/1", "3\n"},
      {"output/1", "06\n"},
      {"limits/cpp", "echo 5 1 256 1024"},
      {"limits/pl", "#!/usr/bin/perl\nprint '7 1 256 1024';"},
      {"compare/cpp",
       absl::StrCat("#!/usr/bin/perl -w\n", kReadsFiles, "exit(number(0) == number(1) ? 4 : 6);")},
  });
  const auto judge = [&](const std::string& more_keys) {
    return JsonReport(
        Run({"test", Path("p"), "--json", "--source", Write("a.pl", kDoubles)}, more_keys));
  };
  const JsonReport unnamed = judge("");
  EXPECT_THAT(unnamed.verdicts, ElementsAre("ACCEPTED"));
  EXPECT_EQ(unnamed.compile["limits"]["timeSeconds"], 5);
  // A problem's limits are found once, so this must be another version of it.
  Write("p/description/problem.info", "fullname=Twice again");
  EXPECT_EQ(judge("  platforms: {boca: [pl]}").compile["limits"]["timeSeconds"], 7);
}

TEST_F(AddedLanguage, HasItsJudge0IdBesideTheBuiltInOnes) {
  // Those that are turned off stay in the list, and the server need not test them.
  const std::string file = absl::StrCat(kPerl, "  platforms: {judge0: [85]}\n", AllOffButPerl());
  const TestServer server({"--http", "127.0.0.1:0", "--languages", Write("own.yaml", file)});
  HttpClient client(AddressOf(server, "API"));
  const auto call = [&](const std::string& path, const std::string& body = "") {
    return nlohmann::json::parse(client.Call(path, body));
  };

  std::string listed;
  for (const nlohmann::json& language : call("/languages/all")) {
    const std::string id = language["id"].dump();
    const std::string name = language["name"];
    if (id == "85") continue;
    absl::StrAppend(&listed, id, " ", name.substr(0, name.find("version unknown)")),
                    call("/languages/" + id)["source_file"].get<std::string>(), ", ");
  }
  EXPECT_THAT(
      listed,
      testing::AllOf(
          HasSubstr("46 Bash (script.sh, "),
          HasSubstr(
              "48 C (GCC main.c, 49 C (GCC main.c, 50 C (GCC main.c, "
              "103 C (GCC main.c, 75 C (Clang main.c, 104 C (Clang main.c, 110 C (Clang main.c, "),
          HasSubstr("52 C++ (GCC main.cpp, 53 C++ (GCC main.cpp, 54 C++ (GCC main.cpp, "
                    "105 C++ (GCC main.cpp, 76 C++ (Clang main.cpp, 51 C# (Mono Main.cs, "),
          HasSubstr("60 Go (main.go, 95 Go (main.go, 106 Go (main.go, 107 Go (main.go, "),
          HasSubstr("62 Java (OpenJDK Main.java, 91 Java (OpenJDK Main.java, "
                    "63 JavaScript (Node.js script.js, 93 JavaScript (Node.js script.js, "
                    "97 JavaScript (Node.js script.js, 102 JavaScript (Node.js script.js, "
                    "78 Kotlin (Main.kt, 111 Kotlin (Main.kt, "),
          HasSubstr("67 Pascal (FPC main.pas, "),
          HasSubstr("71 Python (script.py, 92 Python (script.py, 100 Python (script.py, "
                    "109 Python (script.py, 113 Python (script.py, 70 Python (script.py, "),
          HasSubstr("73 Rust (main.rs, 108 Rust (main.rs, ")));

  const nlohmann::json request = {{"language_id", 85}, {"source_code", kDoubles}, {"stdin", "21"}};
  const nlohmann::json judged =
      call("/submissions?wait=true&fields=stdout,language", request.dump());
  EXPECT_EQ(judged["stdout"], "42") << judged;
  EXPECT_THAT(judged["language"]["name"].get<std::string>(), testing::StartsWith("Perl (5."));
}

TEST_F(AddedLanguage, DoctorTestsAnOptionalLanguageOnlyWhenAsked) {
  std::string keys =
      "  rank: 200\nruby: {self_test: puts 41}\nlua: {tools: [no-such-lua], install: get lua}\n";
  for (const char* id :
       {"c", "cpp", "go", "java", "javascript", "pascal", "pypy", "python", "rust"})
    absl::StrAppend(&keys, id, ": off\n");
  const Finished usual = Run({"doctor"}, keys);
  EXPECT_EQ(usual.status, 0) << usual.err;
  EXPECT_THAT(usual.out, testing::ContainsRegex("\nok +bash .*Also installed:.* ruby.*"
                                                "Missing or broken:.* lua"));
  EXPECT_THAT(usual.out, testing::Not(HasSubstr("cpp17")));

  const Finished named = Run({"doctor", "lua", "perl", "ruby"}, keys);
  EXPECT_EQ(named.status, 1);
  EXPECT_THAT(named.out, testing::AllOf(HasSubstr("(apt install lua5.4 && get lua)"),
                                        HasSubstr("it gave \"41"), HasSubstr("Perl v5"),
                                        testing::Not(HasSubstr("bash"))));
  EXPECT_EQ(Run({"doctor", "perl"}, keys).status, 0);
  EXPECT_EQ(Run({"doctor", "pearl"}, keys).status, 2);
}

TEST_F(AddedLanguage, DoctorTestsThemAllWhenAsked) {
  const std::string keys = "  rank: 200\n" + AllOffButPerl();
  EXPECT_THAT(Run({"doctor", "--json"}, keys).out, HasSubstr("\"untested\":true"));
  EXPECT_THAT(Run({"doctor", "--all"}, keys).out, testing::ContainsRegex("\nok +perl .*Perl v5"));
}

TEST_F(AddedLanguage, TakesTheIncludedFilesOfItsFamily) {
  WritePackage({{"problem.yaml", "limits: {time_limit: 5}"},
                {"data/secret/1.in", "3\n"},
                {"data/secret/1.ans", "6\n"},
                {"include/perl/main.pl", Grader("a.pl")}});
  const auto verdicts = [&](const std::string& keys) {
    return JsonReport(Run({"test", Path("p"), "--json", "--source", Write("a.pl", kFunction),
                           "--language", "other"},
                          "other: {like: perl, " + keys + "}"))
        .verdicts;
  };
  EXPECT_THAT(verdicts(""), ElementsAre("ACCEPTED"));
  EXPECT_THAT(verdicts("extensions: [.pl, .pm]"), ElementsAre("WRONG_ANSWER"));
  EXPECT_THAT(verdicts("extensions: [.pl, .pm], family: perl"), ElementsAre("ACCEPTED"));
}

}  // namespace
}  // namespace juiz
