#include <algorithm>
#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "tests/bench/cases.h"
#include "tests/bench/race.h"
#include "tests/bench/table.h"
#include "tests/bench/workload.h"
#include "tests/support/support.h"

namespace juiz::bench {
namespace {

namespace fs = std::filesystem;

constexpr const char* kProblems[] = {"zip",          "gomoku",   "visita",    "bits",
                                     "bits-at-most", "pulosapo", "sobe-desce"};

fs::path Submissions(const std::string& problem) {
  return SourceRoot() / "plugins" / problem / "submissions";
}

// The summary of a `juiz stress` or a `juiz shrink`.
nlohmann::json Summary(const TestServer& server, std::vector<std::string> arguments) {
  arguments.emplace_back("--json");
  const Finished run = server.Juiz(arguments);
  Require(run.status <= 1, run.out + run.err);
  const std::vector<std::string> lines = absl::StrSplit(run.out, '\n', absl::SkipEmpty());
  nlohmann::json summary = nlohmann::json::parse(lines.back());
  Require(summary["verdict"] != "VERDICT_COMPILE_ERROR", run.out);
  return summary;
}

void PrintRow(const std::string& problem, const fs::path& source, const nlohmann::json& summary) {
  Detail("  %-13s %-25s %-20s %6d tests %6.2f s\n", problem, source.filename().native(),
         summary["verdict"].get<std::string>().substr(sizeof "VERDICT_" - 1),
         summary["tests"].get<int>(), summary["seconds"].get<double>());
}

}  // namespace

void Catch(const Options& options) {
  const TestServer server({"--data", SharedDataFolder()});
  std::vector<double> times;
  int missed = 0;
  for (const std::string problem : kProblems) {
    for (const fs::path& source : FilesIn({Submissions(problem) / "wrong_answer",
                                           SourceRoot() / "tests/bench/wrong" / problem})) {
      const nlohmann::json summary = Summary(
          server,
          {"stress", problem, "--source", source, "--seed", options.seed, "--shrink-time", "0"});
      PrintRow(problem, source, summary);
      missed += summary["verdict"] == "VERDICT_ACCEPTED";
      times.push_back(summary["seconds"]);
    }
  }
  Detail("  %d solutions, median %.3f s\n", times.size(), Percentile(times, 0.5));
  AtMost(absl::StrCat("wrong solutions not caught, of ", times.size()), missed, 0);
  AtMost("seconds of the longest search", Percentile(times, 1), 10);
}

void Acquit(const Options& options) {
  int solutions = 0;
  int accused = 0;
  const TestServer server({"--data", SharedDataFolder()});
  for (const std::string problem : kProblems) {
    for (const fs::path& source : FilesIn({Submissions(problem) / "accepted"})) {
      const nlohmann::json summary = Summary(
          server, {"stress", problem, "--source", source, "--seed", options.seed, "--time", "5"});
      PrintRow(problem, source, summary);
      ++solutions;
      accused += summary["verdict"] != "VERDICT_ACCEPTED";
    }
  }
  AtMost(absl::StrCat("right solutions accused, of ", solutions), accused, 0);
  Require(accused == 0, "a right solution was accused");
}

void Shrink(const Options& options) {
  const TestServer server({"--data", SharedDataFolder()});
  const TempDir folder = Must(TempDir::Create());
  double slowest = 0;
  const auto shrink = [&](const std::string& problem, const char* source,
                          const std::string& input) {
    Must(WriteFile(folder.path() / "input", input));
    const nlohmann::json summary = Summary(server, {"shrink", problem, folder.path() / "input",
                                                    "--source", Submissions(problem) / source});
    Require(summary["verdict"] == "VERDICT_WRONG_ANSWER", "the input does not fail");
    const std::string text = summary["text"]["input"];
    Detail("  %s: from %d to %d bytes, with %d candidates\n", problem, input.size(), text.size(),
           summary["candidates"].get<int>());
    slowest = std::max(slowest,
                       summary["seconds"].get<double>() + summary["shrinkSeconds"].get<double>());
    return text;
  };
  for (const char* shape : {"path", "random"}) {
    const std::string tree =
        server
            .Juiz({"gen", "visita", "--size", "100", "--generator", shape, "--seed", options.seed})
            .out;
    Require(tree.starts_with("10000 "), "the tree is not the largest");
    AtMost(absl::StrCat("cities left of a ", shape, " tree of 10,000"),
           std::stoi(shrink("visita", "wrong_answer/one_way.cpp", tree)), 5);
  }
  Require(shrink("bits", "wrong_answer/editorial.cpp", "1000 37\n") == "1 1\n",
          "the slip in Bits does not shrink to 1 1");
  AtMost("seconds of the longest shrinking", slowest, 10);
}

void StressRate(const Options&) {
  constexpr int kTests = 3000;
  const TestServer server({"--data", SharedDataFolder()});
  for (const std::string problem : {"zip", "visita", "gomoku"}) {
    const TempDir tests = Must(TempDir::Create());
    const std::string source = AcceptedSource(problem);
    const std::string count = std::to_string(kTests);
    const Finished made =
        server.Juiz({"gen", problem, "--size", "40", "--count", count, "--out", tests.path()});
    Require(made.status == 0, made.err);
    const auto test = [&] {
      RequireAllAccepted(JuizCommand(server, {"test", problem, tests.path(), "--source", source}),
                         kTests);
    };
    const auto stress = [&] {
      const nlohmann::json summary = Summary(
          server, {"stress", problem, "--size", "40", "--tests", count, "--source", source});
      Require(summary["verdict"] == "VERDICT_ACCEPTED" && summary["tests"] == kTests,
              summary.dump());
    };
    const std::vector<double> times = Race(
        5, {{"juiz test " + problem, kTests, test}, {"juiz stress " + problem, kTests, stress}});
    AtLeast("rate of juiz stress / juiz test, " + problem, times[0] / times[1], 0.8);
  }
}

}  // namespace juiz::bench
