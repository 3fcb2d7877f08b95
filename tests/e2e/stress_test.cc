// `juiz gen`, `stress`, `shrink` and `new`, and schemas in packages.

#include <csignal>

#include "absl/strings/str_replace.h"
#include "tests/e2e/fixture.h"

namespace juiz {
namespace {

using testing::ContainsRegex;

constexpr char kSchema[] = R"(syntax = "proto3";
import "juiz/v1/options.proto";
message Input {
  option (juiz.v1.layout) = {lines: ["n"]};
  int32 n = 1 [(juiz.v1.rule) = {min: "1", max: "1000"}];
}
)";

std::string Wrong(const std::string& problem, const std::string& name) {
  return SourceRoot() / "plugins" / problem / "submissions/wrong_answer" / name;
}

// Runs a stress test or a shrink, which must end with `status`, and gives its summary.
nlohmann::json Summarize(int status, std::vector<std::string> arguments) {
  arguments.emplace_back("--json");
  const Finished run = RunJuiz(arguments);
  EXPECT_EQ(run.status, status) << run.out << run.err;
  return JsonReport(run).summary;
}

class Stress : public WithFiles {
 protected:
  // A C program that reads `n` and runs `body`.
  std::string Program(const std::string& name, const std::string& body) const {
    return Write(name,
                 "#include <stdio.h>\n#include <stdlib.h>\n"
                 "int main(void) { int n; if (scanf(\"%d\", &n) != 1) return 1; " +
                     body + " }\n");
  }
  std::string Doubler(const std::string& name, const std::string& first = "") const {
    return Program(name, first + "; printf(\"%d\\n\", 2 * n); return 0;");
  }

  // Doubles a number up to 1,000.
  std::string WriteProblem() const {
    Write("p/problem.yaml", "problem_format_version: 2025-09\nname: P\nlimits: {time_limit: 1}\n");
    Write("p/data/secret/1.in", "6\n");
    Write("p/data/secret/1.ans", "12\n");
    Write("p/schema.proto", kSchema);
    Doubler("p/submissions/accepted/double.c");
    return Path("p");
  }
};

TEST_F(Stress, AValidatorThatCannotRunClearsNobody) {
  const std::string problem = WriteProblem();
  Write("p/input_validators/v.swift", "");
  const nlohmann::json summary =
      Summarize(3, {"stress", problem, "--source", Program("a.c", "return 0;"), "--tests", "3"});
  EXPECT_THAT(summary["result"]["message"].get<std::string>(), HasSubstr("v.swift"));
}

TEST_F(Stress, FindsASquareRootInFloatingPoint) {
  Write("p/schema.proto", R"(syntax = "proto3";
    import "juiz/v1/options.proto";
    message Input {
      option (juiz.v1.layout) = {lines: ["n"]};
      int64 n = 1 [(juiz.v1.rule) = {min: "1", max: "1e18"}];
    })");
  const auto program = [&](const std::string& name, const std::string& mend) {
    return Write(name,
                 "#include <math.h>\n#include <stdio.h>\n"
                 "int main(void) { long long n; if (scanf(\"%lld\", &n) != 1) return 1; "
                 "long long k = (sqrt(8 * n + 1) - 1) / 2; " +
                     mend + " printf(\"%lld\\n\", k); }\n");
  };
  std::vector<std::string> stress = {
      "stress",        Path("p"),
      "--reference",   program("right.c", "k -= k * (k + 1) / 2 > n;"),
      "--source",      program("wrong.c", ""),
      "--size",        "100",
      "--shrink-time", "0",
      "--tests",       "2000"};
  const nlohmann::json found = Summarize(1, stress);
  stress.back() = "1";
  stress.insert(stress.end(), {"--seed", found["origin"]["seed"].get<std::string>()});
  EXPECT_EQ(Summarize(1, stress)["text"]["input"], found["text"]["input"]);
}

TEST_F(Stress, AnImpossibleRuleIsNamedSoon) {
  const std::string problem = WriteProblem();
  Write("p/schema.proto", R"(syntax = "proto3";
    import "juiz/v1/options.proto";
    message Input { option (juiz.v1.layout) = {lines: ["#cases", "cases"]}; repeated Case cases = 1 [(juiz.v1.rule) = {min_count: "1"}]; }
    message Case { option (juiz.v1.layout) = {lines: ["#asks", "asks"]}; repeated Ask asks = 1 [(juiz.v1.rule) = {min_count: "1"}]; }
    message Ask {
      option (juiz.v1.layout) = {lines: ["x"]};
      option (juiz.v1.require) = "x % 2 == 2";
      int32 x = 1 [(juiz.v1.rule) = {min: "1", max: "1e9"}];
    })");
  const Finished run = RunJuiz({"gen", problem});
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.err, HasSubstr("x % 2 == 2"));
}

TEST_F(Stress, SavesOverNoFileThatItReadsAndTakesNoStrayFileForTheSchema) {
  const std::string problem = WriteProblem();
  const std::string source = Program("a.c", "return 0;");
  EXPECT_EQ(RunJuiz({"stress", problem, "--source", source, "--save", source}).status, 2);
  EXPECT_THAT(Must(ReadFile(source)), HasSubstr("main"));
  std::filesystem::remove(Path("p/schema.proto"));
  Write("p/attachments/schema.proto", "syntax = \"proto3\"; message Point {}\n");
  EXPECT_EQ(RunJuiz({"test", problem, "--source", Doubler("b.c")}).status, 0);
}

TEST_F(Stress, GeneratesValidTestsWithAnswersForEachBuiltInProblem) {
  const TestServer server({"--data", SharedDataFolder()});
  for (const char* id :
       {"zip", "gomoku", "visita", "bits", "bits-at-most", "pulosapo", "sobe-desce"}) {
    const std::vector<std::string> gen = {"gen",        id,   "--count", "12",
                                          "--max-size", "60", "--out",   Path(id)};
    ASSERT_EQ(server.Juiz(gen).status, 0) << id;
    EXPECT_THAT(server.Juiz({"test", id, Path(id)}).out, HasSubstr("12 of 12 accepted")) << id;
    EXPECT_THAT(server.Juiz(gen).err, HasSubstr("01.in exists")) << id;
    // With no source, the two solvers are held to each other.
    EXPECT_THAT(server.Juiz({"stress", id, "--tests", "200", "--max-size", "50"}).out,
                HasSubstr("no failure in 200 tests"))
        << id;
  }
}

TEST_F(Stress, SendsALargeInputWhole) {
  const Finished made = RunJuiz({"gen", "sobe-desce", "--size", "100", "--generator", "endless"});
  EXPECT_GT(made.out.size(), 2'000'000);
  EXPECT_EQ(RunJuiz({"validate", "sobe-desce", Write("large.in", made.out)}).status, 0);
}

TEST_F(Stress, FindsTheSameFailureOnAnyNumberOfSlots) {
  std::vector<nlohmann::json> found;
  for (const char* slots : {"1", "5"}) {
    const TestServer server({"--data", SharedDataFolder(), "--slots", slots});
    const Finished run =
        server.Juiz({"stress", "gomoku", "--source", Wrong("gomoku", "one_diagonal.cpp"), "--tests",
                     "9999", "--json"});
    EXPECT_EQ(run.status, 1) << run.err;
    const nlohmann::json summary = JsonReport(run).summary;
    found.push_back({summary["tests"], summary["origin"], summary["text"], summary["candidates"]});
  }
  EXPECT_EQ(found[0], found[1]);
}

TEST_F(Stress, PrintsACommandThatRepeatsTheFailure) {
  const std::string source = Write("it's mine.cpp", Must(ReadFile(Wrong("zip", "editorial.cpp"))));
  const Finished first =
      RunJuiz({"stress", "zip", "--source", source, "--tests", "9999", "--save", Path("min.in")});
  ASSERT_EQ(first.status, 1) << first.err;
  EXPECT_THAT(first.out,
              ContainsRegex("wrong answer after [0-9]+ test.*input:.*expected:.*yours:"));
  const size_t start = first.out.find("juiz stress ") + sizeof "juiz";
  const std::string command = first.out.substr(start, first.out.find('\n', start) - start);
  const Finished again =
      RunProgram({"env", "-u", "JUIZ_SERVER", "JUIZ_DATA=" + SharedDataFolder().native(), "sh",
                  "-c", "\"$0\" " + command + " --json", InstallRoot() / "bin/juiz"});
  EXPECT_EQ(again.status, 1) << command << again.err;
  EXPECT_EQ(JsonReport(again).summary["tests"], 1);
  EXPECT_EQ(JsonReport(again).summary["text"]["input"], Must(ReadFile(Path("min.in"))));
}

TEST_F(Stress, ShrinksGivenInputsAndFailedTests) {
  const std::string editorial = Wrong("bits", "editorial.cpp");
  EXPECT_EQ(Summarize(1, {"shrink", "bits",
                          Write("a.in",
                                "\xEF\xBB\xBF"
                                "900 37\r\n"),
                          "--source", editorial})["text"]["input"],
            "1 1\n");
  EXPECT_EQ(
      Summarize(0, {"shrink", "bits", Write("b.in", "3 4\n"), "--source", editorial})["verdict"],
      "VERDICT_ACCEPTED");
  EXPECT_EQ(
      Summarize(2, {"shrink", "bits", Write("c.in", "3 5\n"), "--source", editorial})["verdict"],
      "VERDICT_INVALID_INPUT");

  const Finished own = RunJuiz({"test", "bits", "--source", editorial, "--shrink"});
  EXPECT_EQ(own.status, 1);
  EXPECT_THAT(own.out, HasSubstr("input:\n    1 1\n"));

  const std::string tree =
      Write("tree.in", RunJuiz({"gen", "visita", "--size", "100", "--generator", "path"}).out);
  const nlohmann::json last =
      Summarize(1, {"test", "visita", tree, "--source", Wrong("visita", "one_way.cpp"), "--shrink",
                    "--save", Path("small.in")});
  EXPECT_EQ(last["total"], 1);
  EXPECT_LE(std::stoi(Must(ReadFile(Path("small.in")))), 5);
}

TEST_F(Stress, NeverProducesSixInARow) {
  const std::string source = Write("six.c", R"(#include <stdio.h>
int b[25][25];
int main(void) {
  int winner = 0, dr[] = {0, 1, 1, 1}, dc[] = {1, 0, 1, -1};
  for (int i = 0; i < 225; i++) if (scanf("%d", &b[i / 15][i % 15 + 1]) != 1) return 1;
  for (int i = 0; i < 900; i++) {
    int r = i / 60, c = i / 4 % 15 + 1, d = i % 4, run = 0;
    while (b[r][c] && b[r + run * dr[d]][c + run * dc[d]] == b[r][c]) run++;
    if (run > 5) return 1;
    if (run == 5) winner = b[r][c];
  }
  printf("%d\n", winner);
})");
  EXPECT_GT(Summarize(0, {"stress", "gomoku", "--source", source, "--tests",
                          "300"})["passedOver"]["count"],
            0);
}

TEST_F(Stress, KeepsTheVerdictWhileItShrinks) {
  const std::string source = Doubler("a.c", "if (n >= 700) abort(); if (n < 20) n = 0");
  const nlohmann::json summary =
      Summarize(1, {"shrink", WriteProblem(), Write("a.in", "999\n"), "--source", source});
  EXPECT_EQ(summary["verdict"], "VERDICT_RUNTIME_ERROR");
  EXPECT_EQ(summary["text"]["input"], "700\n");
}

TEST_F(Stress, FindsATimeoutAndShrinksItWithinABudget) {
  const nlohmann::json summary =
      Summarize(1, {"stress", WriteProblem(), "--source",
                    Doubler("a.c", "for (volatile int k = n; k > 500;) {}"), "--tests", "9999",
                    "--time-limit", "0.1", "--shrink-time", "0"});
  EXPECT_EQ(summary["verdict"], "VERDICT_TIME_LIMIT_EXCEEDED");
  EXPECT_EQ(summary["unfinished"], "its time ran out");
}

TEST_F(Stress, StopsACandidateThatOutlastsTheShrinkTime) {
  const std::string source = Program("a.c", "for (volatile int k = n; k != 999;) {} return 0;");
  const nlohmann::json summary =
      Summarize(1, {"shrink", WriteProblem(), Write("a.in", "999\n"), "--source", source,
                    "--time-limit", "30", "--shrink-time", "0.2"});
  EXPECT_EQ(summary["unfinished"], "its time ran out");
  EXPECT_EQ(summary["candidates"], 0);
}

TEST_F(Stress, AccusesNobodyWhenAnotherAcceptedSubmissionBearsTheSolutionOut) {
  const std::string problem = WriteProblem();
  Doubler("p/submissions/accepted/careless.c", "if (n > 500) n = 0");
  const auto stress = [&](const std::string& source) {
    return RunJuiz({"stress", problem, "--source", source, "--tests", "9999"});
  };
  const Finished right = stress(Doubler("right.c", "n += 0"));
  EXPECT_EQ(right.status, 3);
  EXPECT_THAT(right.out, HasSubstr("agrees with submissions/accepted/double.c, but not with the "
                                   "reference, submissions/accepted/careless.c"));
  EXPECT_EQ(stress(Doubler("wrong.c", "if (n > 500) n = 1")).status, 1);
}

TEST_F(Stress, AccusesNobodyWhenTheReferenceFails) {
  const std::string problem = WriteProblem();
  const std::string source = Doubler("a.c");
  const Finished run = RunJuiz({"stress", problem, "--source", source, "--tests", "9999",
                                "--reference", Doubler("b.c", "if (n > 500) abort()")});
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.out, HasSubstr("the reference, b.c, failed: runtime error"));
  EXPECT_THAT(
      RunJuiz({"stress", problem, "--source", source, "--reference", Write("c.c", "?")}).err,
      HasSubstr("the reference c.c does not compile"));
  EXPECT_EQ(Summarize(1, {"stress", problem, "--source", Path("c.c")})["verdict"],
            "VERDICT_COMPILE_ERROR");
}

TEST_F(Stress, HoldsEveryInputToThePackagesValidators) {
  const std::string problem = WriteProblem();
  Program("p/input_validators/thirds.c", "return n % 3 == 0 ? 42 : 43;");
  const std::vector<std::string> stress = {
      "stress",  problem, "--source", Doubler("a.c", "if (n % 3 || n > 100) n = 0"),
      "--tests", "9999"};
  const nlohmann::json summary = Summarize(1, stress);
  EXPECT_EQ(std::stoi(summary["text"]["input"].get<std::string>()) % 3, 0);
  EXPECT_THAT(summary["passedOver"]["reason"].get<std::string>(), HasSubstr("thirds.c rejected"));

  Program("p/input_validators/thirds.c", "if (n % 3) __builtin_abort(); return 42;");
  EXPECT_THAT(Summarize(1, stress)["passedOver"]["reason"].get<std::string>(),
              HasSubstr("thirds.c rejected the input, by aborting"));

  Program("p/input_validators/thirds.c", "return 43;");
  const Finished nothing = RunJuiz(stress);
  EXPECT_EQ(nothing.status, 3);
  EXPECT_THAT(nothing.err, HasSubstr("no valid input"));
}

TEST_F(Stress, GoesThroughTheCheckerOrTheInteractor) {
  const std::string problem = WriteProblem();
  const std::string judge = R"(#include <stdio.h>
#include <stdlib.h>
int main(int argc, char** argv) {
  int n, said;
  if (argc < 2 || fscanf(fopen(argv[1], "r"), "%d", &n) != 1) return 1;
  /*ask*/
  return scanf("%d", &said) == 1 && abs(said) == 2 * n ? 42 : 43;
})";
  const auto check = [&] {
    Summarize(0, {"stress", problem, "--source", Doubler("a.c", "n = -n"), "--tests", "20"});
    const std::string wrong = Doubler("b.c", "n += n >= 50");
    EXPECT_EQ(
        Summarize(1, {"stress", problem, "--source", wrong, "--tests", "999"})["text"]["input"],
        "50\n");
    Summarize(3, {"stress", problem, "--source", Doubler("c.c", "n += 2 * (n >= 50)"),
                  "--reference", wrong, "--tests", "999"});
  };
  Write("p/output_validator/judge.c", judge);
  check();
  Write("p/problem.yaml",
        "problem_format_version: 2025-09\nname: P\ntype: interactive\nlimits: {time_limit: 1}\n");
  Write("p/output_validator/judge.c",
        absl::StrReplaceAll(judge, {{"/*ask*/", R"(printf("%d\n", n); fflush(stdout);)"}}));
  check();
}

TEST_F(Stress, ValidatesByAPackagesSchemaAndSaysWhereThatIsFaulty) {
  WriteTests({{"1\n", "2\n"}, {"999\n", "1998\n"}});
  const Finished none = RunJuiz({"gen", Path("tests")});
  EXPECT_EQ(none.status, 2);
  EXPECT_THAT(none.err, HasSubstr("Add a schema.proto"));

  Write("tests/schema.proto", kSchema);
  const Finished valid = RunJuiz({"validate", Path("tests")});
  EXPECT_EQ(valid.status, 0) << valid.err;
  EXPECT_THAT(valid.out, HasSubstr("no test has n = 1000"));
  EXPECT_THAT(RunJuiz({"validate", Path("tests"), Write("x.in", "1001\n")}).out,
              HasSubstr("at most 1000"));

  Write("tests/schema.proto", absl::StrReplaceAll(kSchema, {{"int32", "int"}}));
  const Finished faulty = RunJuiz({"validate", Path("tests")});
  EXPECT_EQ(faulty.status, 2);
  EXPECT_THAT(faulty.err, HasSubstr("schema.proto:5:3: "));
}

TEST_F(Stress, StopsWhenItsCallerIsGone) {
  TestServer server({"--data", SharedDataFolder(), "--drain-time", "600"});
  const Finished run = RunProgram({"timeout", "1", InstallRoot() / "bin/juiz", "--server",
                                   server.address(), "stress", "zip", "--time", "600"});
  EXPECT_EQ(run.status, 124);
  kill(server.pid(), SIGTERM);
  EXPECT_EQ(server.process().Wait(absl::Seconds(60)), 0);
}

TEST_F(Stress, StartsAProblemThatVerifiesWithAndWithoutItsPlugin) {
  const std::string folder = Path("my problems/8th-one");
  ASSERT_EQ(RunJuiz({"new", folder, "--plugin"}).status, 0);
  Write("my problems/8th-one/statement/problem.en.md", "Mine");
  EXPECT_EQ(RunJuiz({"new", folder}).status, 2);
  EXPECT_EQ(Must(ReadFile(folder + "/statement/problem.en.md")), "Mine");
  EXPECT_THAT(RunJuiz({"verify", folder}).out, HasSubstr("2 as expected, 0 mismatches"));

  const std::string build = folder + "/.build";
  ASSERT_EQ(
      RunProgram({"cmake", "-S", folder, "-B", build, "-G", "Ninja", "-DCMAKE_BUILD_TYPE=None"})
          .status,
      0);
  const Finished built = RunProgram({"cmake", "--build", build});
  ASSERT_EQ(built.status, 0) << built.out << built.err;
  const TestServer server({"--data", SharedDataFolder(), "--plugins", Path("my problems")});
  EXPECT_THAT(server.Juiz({"verify", "8th-one"}).out, HasSubstr("4 as expected, 0 mismatches"));
  const Finished run = server.Juiz({"stress", "8th-one", "--tests", "999", "--source",
                                    folder + "/submissions/wrong_answer/empty_stretch.cpp"});
  EXPECT_THAT(run.out, HasSubstr("input:\n    1\n    -1\n"));
}

}  // namespace
}  // namespace juiz
