// Measures Juiz beside other ways of doing the same work. docs/performance.md gives the method.

#include <algorithm>
#include <cstdio>
#include <exception>

#include "absl/flags/flag.h"
#include "absl/flags/parse.h"
#include "absl/flags/usage.h"
#include "absl/strings/str_format.h"
#include "services/base/files.h"
#include "tests/bench/cases.h"
#include "tests/bench/table.h"

ABSL_FLAG(std::string, visita_tests, "", "A folder of tests of Visita, in place of its own");
ABSL_FLAG(std::string, isolate, "", "The path of isolate, whose box 999 is used and removed");
ABSL_FLAG(std::string, go_judge, "", "HOST:PORT of a go-judge on this machine");
ABSL_FLAG(std::string, verifyproblem, "", "The path of Kattis's verifyproblem");
ABSL_FLAG(std::string, contest, "", "A folder of ICPC packages, each with a .timelimit");
ABSL_FLAG(uint64_t, seed, 1, "The seed of the stress tests");

namespace juiz::bench {
namespace {

struct Case {
  absl::string_view name;
  const char* subject;
  void (*run)(const Options&);
};

constexpr Case kCases[] = {
    {"small", "the time of a Zip test, solved by its plugin", SmallTests},
    {"large", "the largest Sobe e Desce game, into a pipe", LargeOutput},
    {"memory", "peak resident memory, in MiB", Memory},
    {"latency", "the wait for one answer to Zip", Latency},
    {"compile", "the wait for a verdict on a C++ source for Visita", Compile},
    {"overhead", "the time of a trivial test of a static program", Overhead},
    {"runtimes", "the time of a trivial test in Python, Java and JavaScript", Runtimes},
    {"spread", "the CPU time reported for 100 runs of one test, in ms", Spread},
    {"neighbours", "the verdicts of right programs beside runaway ones", Neighbours},
    {"queue", "what the queue adds to a verdict, and how many it passes", QueueSpeed},
    {"cluster", "the time of a CPU-bound submission, on nodes of one slot", Cluster},
    {"stored", "listing and claiming, by how many submissions are stored", StoreSize},
    {"judge0", "the wait for verdicts through Judge0's API", Judge0Api},
    {"catch", "the search for an input that breaks each wrong solution", Catch},
    {"acquit", "the same search, on right solutions", Acquit},
    {"shrink", "how small a failing input becomes", Shrink},
    {"stress", "the time of a generated test, beside that of a stored one", StressRate},
    {"verify", "the time to check a whole contest", VerifyContest},
    {"scale", "time and memory at ten times the usual size", Scale},
};

std::string Usage() {
  std::string usage =
      "scripts/bench [--visita_tests DIR] [--isolate PATH] [--go_judge HOST:PORT] [--seed N]\n"
      "              [--verifyproblem PATH --contest DIR] [CASE...]\n";
  for (const Case& each : kCases) usage += absl::StrFormat("  %-10s %s\n", each.name, each.subject);
  return usage;
}

int Main(int argc, char** argv) {
  absl::SetProgramUsageMessage(Usage());
  const std::vector<char*> words = absl::ParseCommandLine(argc, argv);
  std::vector<Case> chosen;
  for (size_t i = 1; i < words.size(); ++i) {
    const Case* found = std::ranges::find(kCases, absl::string_view(words[i]), &Case::name);
    if (found == std::end(kCases)) {
      absl::FPrintF(stderr, "usage: %s", Usage());
      return 2;
    }
    chosen.push_back(*found);
  }
  if (chosen.empty()) chosen.assign(std::begin(kCases), std::end(kCases));

  Options options{absl::GetFlag(FLAGS_visita_tests), absl::GetFlag(FLAGS_isolate),
                  absl::GetFlag(FLAGS_go_judge),     absl::GetFlag(FLAGS_verifyproblem),
                  absl::GetFlag(FLAGS_contest),      std::to_string(absl::GetFlag(FLAGS_seed))};
  if (options.visita_tests.empty()) {
    options.visita_tests = InstallRoot() / "lib/juiz/plugins/visita/data";
  }
  int status = 0;
  for (const Case& each : chosen) {
    Detail("%s: %s\n", each.name, each.subject);
    StartCase(each.name);
    try {
      each.run(options);
    } catch (const std::exception& error) {
      absl::FPrintF(stderr, "%s failed: %s\n", each.name, error.what());
      status = 1;
    }
  }
  PrintTable();
  return status;
}

}  // namespace
}  // namespace juiz::bench

int main(int argc, char** argv) { return juiz::bench::Main(argc, argv); }
