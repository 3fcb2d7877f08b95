// Each kind of work at its usual size and at ten times that.

#include <sys/wait.h>

#include <future>

#include "absl/strings/str_cat.h"
#include "services/base/units.h"
#include "tests/bench/cases.h"
#include "tests/bench/race.h"
#include "tests/bench/table.h"
#include "tests/bench/workload.h"
#include "tests/support/support.h"

namespace juiz::bench {
namespace {

namespace fs = std::filesystem;

// Writes work of a size into an empty folder, and gives the arguments of the `juiz` that does it.
using Job = std::function<std::vector<std::string>(int size, const fs::path& folder)>;

struct Cost {
  double seconds = 0;
  double server_mib = 0;
  double client_mib = 0;
};

Cost CostOf(const Job& job, int size) {
  const TempDir folder = Must(TempDir::Create());
  const TestServer server;
  const std::vector<std::string> command = JuizCommand(server, job(size, folder.path()));
  // No first compile, and no writing back of the files above, is on the clock.
  Require(server.Juiz({"test", "zip", "--source", AcceptedSource("zip")}).status == 0,
          "no verdict");
  sync();

  Cost cost;
  const double start = Now();
  Child client = Must(Child::Spawn({.argv = command, .descriptors = {-1, -1, 2}}));
  cost.client_mib = WatchPeakMemory(client.pid());
  Require(client.Wait() == 0, "a wrong verdict");
  cost.seconds = Now() - start;
  cost.server_mib = PeakMemory(server.pid());
  return cost;
}

// Gives the cost of the larger.
Cost CompareTenfold(const std::string& work, int usual, const Job& job) {
  const Cost small = CostOf(job, usual);
  const Cost large = CostOf(job, 10 * usual);
  Detail("  %s: %.2f and %.2f s; server %.0f and %.0f MiB; client %.0f and %.0f MiB\n", work,
         small.seconds, large.seconds, small.server_mib, large.server_mib, small.client_mib,
         large.client_mib);
  AtMost(absl::StrCat(work, ": time / that of a tenth"), large.seconds / small.seconds, 15);
  Record(absl::StrCat(work, ": MiB of server and client"), large.server_mib + large.client_mib);
  return large;
}

std::vector<std::string> TestFromFiles(int tests, const fs::path& folder) {
  WriteZipTests(folder, tests);
  return {"test", "zip", folder};
}

std::vector<std::string> TestSource(int tests, const fs::path& folder) {
  WriteZipTests(folder, tests);
  return {"test", "zip", folder, "--source", AcceptedSource("zip")};
}

std::vector<std::string> SolveGames(int games, const fs::path& folder) {
  Must(WriteFile(folder / "games", LargestGames(games)));
  return {"solve", "sobe-desce", folder / "games", "--output-limit", "1024", "--time-limit", "30"};
}

std::vector<std::string> StressSource(int tests, const fs::path&) {
  return {"stress", "zip", "--source", AcceptedSource("zip"),
          "--size", "40",  "--tests",  absl::StrCat(tests)};
}

std::vector<std::string> ImportTests(int tests, const fs::path& folder) {
  // Every file differs, so each must be stored.
  for (int i = 0; i < tests; ++i) {
    Must(WriteFile(folder / absl::StrCat(i, ".in"), absl::StrCat(i, "\n")));
    Must(WriteFile(folder / absl::StrCat(i, ".ans"), absl::StrCat(-i - 1, "\n")));
  }
  return {"import", folder, "--id", "many"};
}

std::vector<std::string> ImportBytes(int tests, const fs::path& folder) {
  const std::string filler(205 * kMiB, '7');
  for (int i = 0; i < tests; ++i) {
    Must(WriteFile(folder / absl::StrCat(i, ".in"), absl::StrCat(i, filler)));
    Must(WriteFile(folder / absl::StrCat(i, ".ans"), "7\n"));
  }
  return {"import", folder, "--id", "large"};
}

}  // namespace

void Scale(const Options&) {
  CompareTenfold("200,000 tests from files, by a plugin", 20'000, TestFromFiles);
  CompareTenfold("10,000 tests of a source", 1'000, TestSource);
  CompareTenfold("ten of the largest games", 1, SolveGames);
  CompareTenfold("30,000 stress tests", 3'000, StressSource);
  CompareTenfold("an import of 90,000 tests", 9'000, ImportTests);
  const Cost import = CompareTenfold("an import of 2 GiB", 1, ImportBytes);
  AtMost("an import of 2 GiB: MiB of the larger", std::max(import.server_mib, import.client_mib),
         200);
}

}  // namespace juiz::bench
