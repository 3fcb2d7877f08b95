// The case in which most of a test's time is the start of its language's runtime.

#include <map>

#include "absl/strings/str_cat.h"
#include "tests/bench/cases.h"
#include "tests/bench/peers.h"
#include "tests/bench/race.h"
#include "tests/bench/table.h"
#include "tests/bench/workload.h"
#include "tests/support/support.h"

namespace juiz::bench {
namespace {

constexpr char kZipInJava[] = R"(
public class Main {
  static int score(java.util.Scanner in) {
    int a = in.nextInt(), b = in.nextInt();
    return (a + b) * (a == b ? 2 : Math.abs(a - b) == 1 ? 3 : 1);
  }
  public static void main(String[] arguments) {
    java.util.Scanner in = new java.util.Scanner(System.in);
    int lia = score(in), carolina = score(in);
    System.out.println(lia > carolina ? "Lia" : lia < carolina ? "Carolina" : "empate");
  }
})";

constexpr char kZipInJavaScript[] = R"(
const [a, b, c, d] = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).map(Number);
const score = (x, y) => (x + y) * (x === y ? 2 : Math.abs(x - y) === 1 ? 3 : 1);
const lead = score(a, b) - score(c, d);
console.log(lead > 0 ? "Lia" : lead < 0 ? "Carolina" : "empate");)";

Way ThroughJuiz(const std::string& name, const Served& served, const std::filesystem::path& source,
                int tests) {
  v1::EvaluateRequest start = StartZip(Must(ReadFile(source)));
  start.mutable_start()->mutable_source()->clear_language();
  start.mutable_start()->mutable_source()->mutable_files(0)->set_name(source.filename());
  return {name, tests,
          [&served, start, tests] { EvaluateZipTests(*served.connection, start, tests); }};
}

}  // namespace

void Runtimes(const Options& options) {
  const TempDir temporary = Must(TempDir::Create());
  const std::filesystem::path& folder = temporary.path();
  Must(WriteFile(folder / "Main.java", kZipInJava));
  Must(WriteFile(folder / "zip.js", kZipInJavaScript));
  std::filesystem::copy(AcceptedSource("zip").replace_extension(".py"), folder / "zip.py");
  Must(WriteFile(folder / "plain.yaml",
                 R"(java: {dialects: {"*": {drop: ["-XX:SharedArchiveFile=*"]}}})"));
  const Served served({"--data", SharedDataFolder(), "--slots", "2"});
  const Served plain(
      {"--data", SharedDataFolder(), "--slots", "2", "--languages", folder / "plain.yaml"});
  const std::vector<double> java =
      Race(11, {ThroughJuiz("Java", served, folder / "Main.java", 20),
                ThroughJuiz("Java, with the JDK's own archive", plain, folder / "Main.java", 20)});
  Record("Java: time with the class archive / without", java[0] / java[1]);
  if (options.go_judge.empty()) return;

  std::map<std::string, std::filesystem::path> tools;
  const v1::GetCapabilitiesResponse capabilities = Must(served.connection->GetCapabilities());
  for (const v1::Language& language : capabilities.languages())
    tools[language.id()] = language.path();
  Require(RunProgram({tools["java"], folder / "Main.java"}).status == 0, "javac failed");
  const struct {
    const char* name;
    const char* source;
    const char* program;
    std::vector<std::string> command;
    int tests;
  } runtimes[] = {{"Python", "zip.py", "zip.py", {tools["python"], "-B", "-s", "zip.py"}, 100},
                  {"Java",
                   "Main.java",
                   "Main.class",
                   {tools["java"].replace_filename("java"), "-XX:+UseSerialGC", "-XX:-UsePerfData",
                    "-XX:ActiveProcessorCount=1", "-Xmx256m", "Main"},
                   20},
                  {"Node", "zip.js", "zip.js", {tools["javascript"], "zip.js"}, 40}};
  for (const auto& runtime : runtimes) {
    const GoJudge peer(options.go_judge, folder / runtime.program, runtime.command);
    const auto run_peer = [&] {
      InParallel(2, [&](int) { peer.RunZipTests(runtime.tests / 2, 1); });
    };
    const std::vector<double> times =
        Race(7, {ThroughJuiz(runtime.name, served, folder / runtime.source, runtime.tests),
                 {absl::StrCat(runtime.name, ", go-judge"), runtime.tests, run_peer}});
    Record(absl::StrCat(runtime.name, ": rate of two slots / go-judge"), times[1] / times[0]);
  }
}

}  // namespace juiz::bench
