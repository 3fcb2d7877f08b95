// What a run gets of a busy host, and what is counted against it.

#include <sched.h>
#include <sys/resource.h>

#include <filesystem>
#include <sstream>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "tests/sandbox/fixture.h"

namespace juiz {
namespace {

// While it lives, this thread and all that it starts use one CPU.
class OnOneCpu {
 public:
  OnOneCpu() {
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    EXPECT_EQ(sched_getaffinity(0, sizeof all_, &all_), 0);
    EXPECT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
  }
  ~OnOneCpu() { sched_setaffinity(0, sizeof all_, &all_); }

 private:
  cpu_set_t all_{};
};

// Whether the process is in a cgroup of the sandbox's that has a weight of its own.
bool HasOwnCpuWeight(pid_t pid) {
  std::istringstream lines(Must(ReadFile(absl::StrCat("/proc/", pid, "/cgroup"))));
  for (std::string line; std::getline(lines, line);) {
    if (!absl::StrContains(line, absl::StrCat("-", getpid(), "-"))) continue;
    if (absl::StrContains(line, ":cpu:") || absl::StrContains(line, ":cpu,")) return true;
    if (line.starts_with("0::") &&
        std::filesystem::exists("/sys/fs/cgroup" + line.substr(3) + "/cpu.weight")) {
      return true;
    }
  }
  return false;
}

TEST_P(SandboxTest, WaitingForACpuIsNotWallTime) {
  const OnOneCpu crowded;
  Reopen(Options());
  std::vector<Process> rivals;
  rivals.reserve(5);
  for (int i = 0; i < 5; ++i) rivals.push_back(Start(Probe("consume spin 9000")));
  const SandboxLimits limits = {.wall_time = absl::Milliseconds(400)};
  const Report report = Run(Probe("consume spin 150", limits));
  EXPECT_THAT(report, ExitedWith(0));
  EXPECT_GT(report.wall_time, limits.wall_time);
  // Children that come and go between two samples wait for a CPU too.
  EXPECT_THAT(Run(Probe("consume spin-ignored 60 3", {.wall_time = absl::Seconds(1)})),
              ExitedWith(0));
  EXPECT_THAT(Run(Probe("consume sleep 100000", limits)), EndedBy(Ending::kWallLimit));
}

TEST_P(SandboxTest, ComputingIsWallTime) {
  EXPECT_THAT(Run(Probe("consume spin 9000", {.wall_time = absl::Milliseconds(100)})),
              EndedBy(Ending::kWallLimit));
  // With no cgroup, nothing reports the CPU time of these children.
  EXPECT_THAT(Run(Probe("consume spin-ignored 2000 1", {.wall_time = absl::Milliseconds(200)})),
              EndedBy(Ending::kWallLimit));
}

TEST_P(SandboxTest, WaitingForTheReaderOfAPipeIsNotWallTime) {
  Pipe pipe = Must(MakePipe());
  Command command =
      Probe("consume write 1 /proc/self/fd/1", {.wall_time = absl::Milliseconds(400)});
  command.descriptors = {-1, pipe.write.get()};
  Process process = Start(command);
  pipe.write.Close();
  absl::SleepFor(2 * command.limits.wall_time);
  EXPECT_EQ(std::ssize(Must(ReadToEnd(pipe.read.get()))), kMiB);
  EXPECT_THAT(Must(process.Wait()), ExitedWith(0));
}

TEST_P(SandboxTest, ManyThreadsWeighAsMuchAsOne) {
  const OnOneCpu crowded;
  Reopen(Options());
  const Process process = Start(Probe("consume spin-threads 20 400"));
  const pid_t pid = process.pid();
  // Thirteen steps of niceness leave each thread about a twentieth of its weight.
  const int lowered = std::min(19, getpriority(PRIO_PROCESS, 0) + 13);
  const auto count_lowered = [&] {
    int count = 0;
    for (const auto& thread :
         std::filesystem::directory_iterator(absl::StrCat("/proc/", pid, "/task")))
      count += getpriority(PRIO_PROCESS, std::stoi(thread.path().filename())) >= lowered ? 1 : 0;
    return count;
  };
  EXPECT_TRUE(HasOwnCpuWeight(pid) || Eventually([&] { return count_lowered() >= 20; }));
}

}  // namespace
}  // namespace juiz
