#include <algorithm>
#include <nlohmann/json.hpp>

#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "tests/bench/cases.h"
#include "tests/bench/race.h"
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

std::vector<fs::path> FilesIn(const std::vector<fs::path>& folders) {
  std::vector<fs::path> files;
  for (const fs::path& folder : folders) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) files.push_back(entry);
  }
  std::ranges::sort(files);
  return files;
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
  absl::PrintF("  %-13s %-25s %-20s %6d tests %6.2f s\n", problem, source.filename().native(),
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
  absl::PrintF("  %d solutions, median %.3f s\n", times.size(), Percentile(times, 0.5));
  AtMost("missed", missed, 0);
  AtMost("the longest search, in seconds", Percentile(times, 1), 10);
}

void Acquit(const Options& options) {
  const TestServer server({"--data", SharedDataFolder()});
  for (const std::string problem : kProblems) {
    for (const fs::path& source : FilesIn({Submissions(problem) / "accepted"})) {
      const nlohmann::json summary = Summary(
          server, {"stress", problem, "--source", source, "--seed", options.seed, "--time", "5"});
      PrintRow(problem, source, summary);
      Require(summary["verdict"] == "VERDICT_ACCEPTED", summary.dump());
    }
  }
}

void Shrink(const Options& options) {
  const TestServer server({"--data", SharedDataFolder()});
  const TempDir folder = Must(TempDir::Create());
  const auto shrink = [&](const std::string& problem, const char* source,
                          const std::string& input) {
    Must(WriteFile(folder.path() / "input", input));
    const nlohmann::json summary = Summary(server, {"shrink", problem, folder.path() / "input",
                                                    "--source", Submissions(problem) / source});
    Require(summary["verdict"] == "VERDICT_WRONG_ANSWER", "the input does not fail");
    const std::string text = summary["text"]["input"];
    absl::PrintF("  %s: from %d to %d bytes, with %d candidates\n", problem, input.size(),
                 text.size(), summary["candidates"].get<int>());
    AtMost("seconds", summary["seconds"].get<double>() + summary["shrinkSeconds"].get<double>(),
           10);
    return text;
  };
  for (const char* shape : {"path", "random"}) {
    const std::string tree =
        server
            .Juiz({"gen", "visita", "--size", "100", "--generator", shape, "--seed", options.seed})
            .out;
    Require(tree.starts_with("10000 "), "the tree is not the largest");
    AtMost("cities", std::stoi(shrink("visita", "wrong_answer/one_way.cpp", tree)), 5);
  }
  Require(shrink("bits", "wrong_answer/editorial.cpp", "1000 37\n") == "1 1\n",
          "the slip in Bits does not shrink to 1 1");
}

void StressRate(const Options&) {
  constexpr int kTests = 3000;
  const TestServer server({"--data", SharedDataFolder()});
  for (const std::string problem : {"zip", "visita", "gomoku"}) {
    const TempDir tests = Must(TempDir::Create());
    const std::string source = Submissions(problem) / "accepted/solution.cpp";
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
    AtLeast("the rate of stress to that of test", times[0] / times[1], 0.8);
  }
}

}  // namespace juiz::bench
