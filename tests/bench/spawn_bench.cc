// What a trivial test costs in the sandbox, against posix_spawn of the same static program.
//
//   spawn_bench [RUNS]
//
// Each test gets a new sealed memory file as its input and a pipe for its output. The ways take
// turns, and each figure is the median of its rounds. Under `taskset -c 0`, nothing that the
// sandbox does can hide on another core.

#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string>
#include <thread>
#include <vector>

#include "services/sandbox/sandbox.h"
#include "tests/support/support.h"

namespace juiz {
namespace {

constexpr int kRounds = 15;
constexpr char kInput[] = "1 2\n";

void Require(bool condition) {
  if (!condition) Must(absl::InternalError("the program did not run as it should"));
}

void CheckOutput(Pipe& output) {
  output.write.Close();
  char buffer[64];
  std::string text;
  while (const size_t size = Must(ReadSome(output.read.get(), buffer, sizeof buffer))) {
    text.append(buffer, size);
  }
  Require(text == kInput);
}

void SpawnBare(std::string program) {
  const Fd input = Must(MakeSealedFile(kInput));
  Pipe output = Must(MakePipe());
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input.get(), 0);
  posix_spawn_file_actions_adddup2(&actions, output.write.get(), 1);
  char* const argv[] = {program.data(), nullptr};
  pid_t pid = -1;
  Require(posix_spawn(&pid, argv[0], &actions, nullptr, argv, &argv[1]) == 0);
  posix_spawn_file_actions_destroy(&actions);
  CheckOutput(output);
  int status = -1;
  Require(waitpid(pid, &status, 0) == pid && status == 0);
}

void SpawnConfined(Sandbox& sandbox, const Mount& mount) {
  const Fd input = Must(MakeSealedFile(kInput));
  Pipe output = Must(MakePipe());
  Process process = Must(sandbox.Start({.argv = {mount.target + "/trivial"},
                                        .descriptors = {input.get(), output.write.get()},
                                        .mounts = {mount}}));
  CheckOutput(output);
  const Report report = Must(process.Wait());
  Require(report.ending == Ending::kExited && report.exit_code == 0);
}

struct Way {
  const char* name;
  int slots;
  std::function<void(int run)> test;
  std::vector<double> microseconds;
};

void Measure(Way& way, int runs) {
  const absl::Time start = absl::Now();
  std::vector<std::jthread> slots(way.slots);
  for (std::jthread& slot : slots) {
    slot = std::jthread([&] {
      for (int run = 0; run < runs; ++run) way.test(run);
    });
  }
  slots.clear();
  way.microseconds.push_back(absl::ToDoubleMicroseconds(absl::Now() - start) / runs / way.slots);
}

double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

void Compare(int runs) {
  const std::filesystem::path probes = InstallRoot() / "test-bin/probes";
  const Mount mounts[] = {{probes, "/program"}, {probes, "/checker"}};
  const auto sandbox = Must(Sandbox::Open({}));
  const auto plain = Must(Sandbox::Open({.use_cgroups = false}));
  const auto remounted = Must(Sandbox::Open({}));
  const auto bare = [&](int) { SpawnBare(probes / "trivial"); };
  const auto confined = [&](int) { SpawnConfined(*sandbox, mounts[0]); };
  Way ways[] = {
      {"posix_spawn", 1, bare},
      {"sandbox", 1, confined},
      {"sandbox, no cgroup", 1, [&](int) { SpawnConfined(*plain, mounts[0]); }},
      {"sandbox, new mounts", 1, [&](int i) { SpawnConfined(*remounted, mounts[i % 2]); }},
      {"posix_spawn", 2, bare},
      {"sandbox", 2, confined}};
  std::vector<double> opening;
  for (int round = 0; round < kRounds; ++round) {
    for (Way& way : ways) Measure(way, runs);
    const absl::Time start = absl::Now();
    const auto opened = Must(Sandbox::Open({}));
    opening.push_back(absl::ToDoubleMilliseconds(absl::Now() - start));
  }
  std::printf("%-20s %5s %10s %8s\n", "", "slots", "us a test", "ratio");
  for (const Way& way : ways) {
    const double cost = Median(way.microseconds);
    std::printf("%-20s %5d %10.0f %8.2f\n", way.name, way.slots, cost,
                cost / Median(ways[0].microseconds));
  }
  std::printf("Opening a sandbox takes %.1f ms.\n", Median(opening));
}

}  // namespace
}  // namespace juiz

int main(int argc, char** argv) { juiz::Compare(argc > 1 ? std::max(1, std::atoi(argv[1])) : 200); }
