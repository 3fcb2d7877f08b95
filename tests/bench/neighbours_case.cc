// Right programs beside runaway ones, on a server that has a CPU cgroup of its own.

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <fstream>
#include <thread>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "tests/bench/cases.h"
#include "tests/bench/race.h"
#include "tests/bench/table.h"
#include "tests/bench/workload.h"
#include "tests/support/outer_cap.h"
#include "tests/support/support.h"

namespace juiz::bench {
namespace {

constexpr int kRunsBesideEach = 200;

struct NamedProgram {
  const char* name;
  const char* source;
};

constexpr NamedProgram kRunaways[] = {
    // It forks without end. Should the sandbox ever fail to refuse, it stops at 300 processes.
    {"forks", R"(#include <sys/mman.h>
      #include <unistd.h>
      int main(void) {
        _Atomic int* made = mmap(0, 4, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        for (;;) if (++*made > 300 || fork() < 0) --*made;
      })"},
    {"threads", R"(#include <pthread.h>
      void* spin(void* unused) { for (;;) {} }
      int main(void) {
        pthread_t thread;
        for (int i = 0; i < 60; ++i) pthread_create(&thread, 0, spin, 0);
        spin(0);
      })"}};

// Each solves the problem of its name.
constexpr NamedProgram kRightPrograms[] = {{"exchanges", R"(#include <stdio.h>
      int main(void) {
        for (int n = 1; n != 0 && scanf("%d", &n) == 1; fflush(stdout)) printf("%d\n", n);
      })"},
                                           {"output", R"(#include <stdio.h>
      int main(void) { for (int i = 0; i < 300000; ++i) printf("%99d\n", 7); })"}};

constexpr char kAsker[] = R"(#include <stdio.h>
  int main(void) {
    for (int i = 19999, reply; i >= 0; --i) {
      printf("%d\n", i);
      fflush(stdout);
      if (scanf("%d", &reply) != 1 || reply != i) return 43;
    }
    return 42;
  })";

void WriteNeighbourhood(const std::filesystem::path& folder) {
  for (const char* problem : {"exchanges", "output", "runaway"}) {
    Must(WriteFile(folder / problem / "problem.yaml", "name: A\nlimits: {output: 64}\n"));
    Must(WriteFile(folder / problem / ".timelimit", "1\n"));
    Must(WriteFile(folder / problem / "data/secret/1.in", "\n"));
    Must(WriteFile(folder / problem / "data/secret/1.ans", "\n"));
  }
  Must(WriteFile(folder / "exchanges/problem.yaml", "name: A\nvalidation: custom interactive\n"));
  Must(WriteFile(folder / "exchanges/output_validators/ask/ask.c", kAsker));
  std::string lines;
  for (int i = 0; i < 300'000; ++i) lines.append(98, ' ').append("7\n");
  Must(WriteFile(folder / "output/data/secret/1.ans", lines));
  for (const auto* programs : {&kRunaways, &kRightPrograms}) {
    for (const auto& [name, source] : *programs)
      Must(WriteFile(folder / absl::StrCat(name, ".c"), source));
  }
}

// A child of this process's cgroup in v1's cpu hierarchy. In the root cgroup, the kernel would give
// each session a share of its own, which hides the fault. A process under systemd or in a container
// is in some other cgroup already, so nothing is lost if none can be made.
class CpuCgroup {
 public:
  CpuCgroup() {
    std::ifstream lines("/proc/self/cgroup");
    for (std::string line; std::getline(lines, line);) {
      const std::vector<std::string> fields = absl::StrSplit(line, absl::MaxSplits(':', 2));
      if (fields[1] != "cpu" && fields[1] != "cpu,cpuacct") continue;
      const std::string path = absl::StrCat("/sys/fs/cgroup/cpu", fields[2], "/bench-", getpid());
      if (std::error_code error; std::filesystem::create_directory(path, error)) path_ = path;
    }
  }
  ~CpuCgroup() { rmdir(path_.c_str()); }

  std::vector<std::string> Launcher() const {
    if (path_.empty()) return {};
    return {"sh", "-c", R"(echo $$ > "$0/cgroup.procs" && exec "$@")", path_};
  }

 private:
  std::string path_;
};

void JudgeBeside(const NamedProgram& runaway, const TestServer& server,
                 const std::filesystem::path& folder, const std::string& setting) {
  const auto judge = [&](const char* problem, const NamedProgram& program) {
    return server.Juiz({"test", problem, "--source", folder / absl::StrCat(program.name, ".c")});
  };
  std::atomic<int> changed = 0;
  const auto expect = [&](const Finished& run, int status) {
    if (run.status != status && ++changed == 1) Detail("%s%s", run.out, run.err);
  };
  std::jthread neighbour([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) expect(judge("runaway", runaway), 1);
  });
  for (const NamedProgram& right : kRightPrograms) {
    std::vector<double> times;
    for (int run = 0; run < kRunsBesideEach; ++run) {
      const double start = Now();
      expect(judge(right.name, right), 0);
      times.push_back(Now() - start);
    }
    Detail("  %-9s beside %-7s %-15s median %.2f s, longest %.2f s\n", right.name, runaway.name,
           setting, Percentile(times, 0.5), Percentile(times, 1));
  }
  neighbour = {};
  AtMost(absl::StrCat("verdicts changed by endless ", runaway.name, ", ", setting), changed, 0);
  Require(changed == 0, "a neighbour changed a verdict");
}

}  // namespace

void Neighbours(const Options&) {
  const TempDir folder = Must(TempDir::Create());
  WriteNeighbourhood(folder.path());
  for (const bool cgroups : {true, false}) {
    std::vector<std::string> flags = {"--slots", "2"};
    if (!cgroups) flags.emplace_back("--no-cgroups");
    const CpuCgroup cgroup;
    TestServer server(flags, cgroup.Launcher());
    {
      const OuterCap cap(server.pid(), {.time = absl::Minutes(30)});
      for (const char* problem : {"exchanges", "output", "runaway"}) {
        const Finished imported = server.Juiz({"import", folder.path() / problem, "--id", problem});
        Require(imported.status == 0, imported.err);
      }
      for (const NamedProgram& runaway : kRunaways)
        JudgeBeside(runaway, server, folder.path(), cgroups ? "with cgroups" : "without cgroups");
    }
    // The cgroup can be removed only once the helpers have ended too.
    server.process().Signal(SIGTERM);
    server.process().Wait();
  }
}

}  // namespace juiz::bench
