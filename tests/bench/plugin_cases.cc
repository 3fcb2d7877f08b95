// The cases in which a solver plugin does the work.

#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <future>
#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "tests/bench/cases.h"
#include "tests/bench/race.h"
#include "tests/bench/table.h"
#include "tests/bench/workload.h"
#include "tests/support/support.h"

namespace juiz::bench {
namespace {

// Runs programs on one input, and takes their output through a pipe.
class PipedRun {
 public:
  PipedRun(std::string input, const Solution& solution)
      : input_(std::move(input)),
        answer_(RunProgram({solution.program()}, input_).out),
        output_(answer_.size() + 1, '\0') {}

  // `on_start` is called with the process, before its output is read.
  void Run(const std::vector<std::string>& argv,
           const std::function<void(pid_t)>& on_start = nullptr) {
    const Fd input = Must(MakeSealedFile(input_));
    Pipe pipe = Must(MakePipe());
    Child child =
        Must(Child::Spawn({.argv = argv, .descriptors = {input.get(), pipe.write.get(), 2}}));
    pipe.write.Close();
    if (on_start) on_start(child.pid());
    size_ = 0;
    while (const size_t size =
               Must(ReadSome(pipe.read.get(), output_.data() + size_, output_.size() - size_))) {
      size_ += size;
    }
    pipe.read.Close();
    Require(child.Wait() == 0, argv[0] + " failed");
  }

  void Check() const {
    Require(size_ > 0 && absl::string_view(output_.data(), size_) == answer_, "a wrong output");
  }

 private:
  const std::string input_;
  const std::string answer_;
  std::string output_;
  size_t size_ = 0;
};

// The peak of each kind of process.
using Peaks = std::map<std::string, double>;

Peaks PeaksOf(const TestServer& server, double client) {
  double host = 0;
  for (const pid_t pid : Descendants(server.pid())) host = std::max(host, PeakMemory(pid));
  return {{"client", client}, {"plugin host", host}, {"server", PeakMemory(server.pid())}};
}

// The client is this program.
Peaks PeaksOfStream(int tests) {
  const Served served;
  malloc_trim(0);
  Must(WriteFile("/proc/self/clear_refs", "5"));  // Resets the peak.
  EvaluateZipTests(*served.connection, StartZip(), tests);
  return PeaksOf(served.server, PeakMemory(getpid()));
}

Peaks PeaksOfGame(PipedRun& game) {
  const TestServer server;
  std::future<double> client;
  game.Run(JuizCommand(server, {"solve", "sobe-desce"}),
           [&](pid_t pid) { client = std::async(std::launch::async, WatchPeakMemory, pid); });
  game.Check();
  return PeaksOf(server, client.get());
}

// Prints and returns the median peaks of two loads, each on a new server every time.
std::pair<Peaks, Peaks> ComparePeaks(const char* loads, const std::function<Peaks()>& light,
                                     const std::function<Peaks()>& heavy) {
  std::map<std::string, std::pair<std::vector<double>, std::vector<double>>> samples;
  for (int round = 0; round < 5; ++round) {
    for (const auto& [process, peak] : light()) samples[process].first.push_back(peak);
    for (const auto& [process, peak] : heavy()) samples[process].second.push_back(peak);
  }
  std::pair<Peaks, Peaks> medians;
  for (const auto& [process, peaks] : samples) {
    medians.first[process] = Percentile(peaks.first, 0.5);
    medians.second[process] = Percentile(peaks.second, 0.5);
    Detail("  %-48s %11.1f   and %.1f\n", absl::StrCat(process, ": ", loads),
           medians.first[process], medians.second[process]);
  }
  return medians;
}

}  // namespace

void SmallTests(const Options&) {
  constexpr int kSpawned = 500;
  constexpr int kStreamed = 300'000;
  constexpr int kInFiles = 20'000;
  const Solution solution("zip");
  const TempDir folder = Must(TempDir::Create());
  WriteZipTests(folder.path(), kInFiles);
  const Served served;
  const auto command = JuizCommand(served.server, {"test", "zip", folder.path()});
  const std::vector<double> times = Race(
      9, {{"posix_spawn", kSpawned, [&] { SpawnForZipTests({solution.program()}, kSpawned); }},
          {"Evaluate", kStreamed,
           [&] { EvaluateZipTests(*served.connection, StartZip(), kStreamed); }},
          {"juiz test, from files", kInFiles, [&] { RequireAllAccepted(command, kInFiles); }}});
  AtLeast("rate of Evaluate / posix_spawn", times[0] / times[1], 300);
  AtLeast("rate of juiz test, from files / posix_spawn", times[0] / times[2], 40);
}

void LargeOutput(const Options&) {
  const Solution solution("sobe-desce");
  PipedRun game(LargestGames(1), solution);
  const TestServer server;
  const auto command = JuizCommand(server, {"solve", "sobe-desce"});
  const auto check = [&] { game.Check(); };
  const std::vector<double> times =
      Race(15, {{"scanf and printf", 1, [&] { game.Run({solution.program()}); }, check},
                {"juiz solve", 1, [&] { game.Run(command); }, check}});
  AtMost("time of juiz solve / scanf and printf", times[1] / times[0], 0.4);
}

void Memory(const Options&) {
  const auto [shorter, longer] = ComparePeaks(
      "100,000 and 1,000,000 tests", [] { return PeaksOfStream(100'000); },
      [] { return PeaksOfStream(1'000'000); });
  double growth = 0;
  double total = 0;
  for (const auto& [process, peak] : longer) {
    growth = std::max(growth, peak / shorter.at(process));
    total += peak;
  }
  // A tenth is the allocator's noise; a leak of four bytes for each test would show.
  AtMost("peak of 1,000,000 / 100,000 tests, worst process", growth, 1.1);
  AtMost("MiB of all three processes, 1,000,000 tests", total, 200);

  const Solution solution("sobe-desce");
  PipedRun smallest("1\n1 0 1\n1\n", solution);
  PipedRun largest(LargestGames(1), solution);
  const auto [light, heavy] = ComparePeaks(
      "the smallest and the largest game", [&] { return PeaksOfGame(smallest); },
      [&] { return PeaksOfGame(largest); });
  double added = 0;
  for (const auto& [process, peak] : heavy) added = std::max(added, peak - light.at(process));
  AtMost("MiB added by the largest game, worst process", added, 64);
}

void Latency(const Options&) {
  const SmallTest& test = ZipTest(0);
  const auto solve = [&](const std::vector<std::string>& argv) {
    const Finished run = RunProgram(argv, test.input);
    Require(run.status == 0 && run.out == test.answer, run.out + run.err);
  };
  const TempDir data = Must(TempDir::Create());
  const Served served;
  const auto call = [&] { EvaluateZipTests(*served.connection, StartZip(), 1); };
  const std::vector<double> times =
      Race(21, {{"juiz solve, with its private server", 1,
                 [&] {
                   solve({InstallRoot() / "bin/juiz", "solve", "zip", "--server", "", "--data",
                          data.path()});
                 }},
                {"juiz solve, on a running server", 1,
                 [&] { solve(JuizCommand(served.server, {"solve", "zip"})); }},
                {"Evaluate, on an open connection", 1, call}});
  // The pause falls where the threads of gRPC 1.51's callback API sleep, unless kept awake.
  Race(5, {{"Evaluate, on a server idle for a second", 1, call,
            [] { absl::SleepFor(absl::Milliseconds(1020)); }}});
  AtMost("ms of juiz solve, with its private server", times[0] * 1e3, 150);
  Record("ms of juiz solve, on a running server", times[1] * 1e3);
  Record("ms of one test through Evaluate", times[2] * 1e3);
}

}  // namespace juiz::bench
