// A helper that stands still holds up neither its run nor the server.

#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "tests/sandbox/fixture.h"

namespace juiz {
namespace {

// Stops the supervisor of this run, and its parent.
void StopHelperOf(const Process& process) {
  const pid_t supervisor = ParentOf(process.pid());
  kill(ParentOf(supervisor), SIGSTOP);
  kill(supervisor, SIGSTOP);
}

TEST_P(SandboxTest, AStoppedHelperStillEndsItsRun) {
  Process killed = Start(Probe("consume sleep 100000"));
  StopHelperOf(killed);
  killed.Kill();
  EXPECT_THAT(Must(killed.Wait()), EndedBy(Ending::kKilled));

  Process spinning = Start(Probe("consume spin 20000", {.cpu_time = absl::Milliseconds(500)}));
  StopHelperOf(spinning);
  EXPECT_THAT(Must(spinning.Wait()), EndedBy(Ending::kCpuLimit));
}

TEST_P(SandboxTest, AStoppedHelperDoesNotOutliveItsSandbox) {
  Process process = Start(Probe("consume sleep 100000"));
  const pid_t supervisor = ParentOf(process.pid());
  const pid_t parent = ParentOf(supervisor);
  process.Kill();
  Must(process.Wait());
  for (const pid_t pid : {parent, supervisor}) kill(pid, SIGSTOP);
  {
    const Process done = std::move(process);
  }
  sandbox_.reset();
  EXPECT_TRUE(IsGone(parent));
  EXPECT_TRUE(IsGone(supervisor));
}

TEST_P(SandboxTest, AHelperThatCannotGoOnIsKilledAndReplaced) {
  Sandbox::Options options = Options();
  options.patience = absl::Seconds(2);
  Reopen(options);
  Process process = Start(Probe("consume sleep 100000"));
  const pid_t program = process.pid();
  const pid_t supervisor = ParentOf(program);
  // No signal but SIGKILL moves a process that a debugger holds.
  const std::jthread debugger([supervisor] {
    // A test that has given up root takes it back, for this thread alone.
    syscall(SYS_setresuid, -1, 0, -1);
    EXPECT_EQ(ptrace(PTRACE_ATTACH, supervisor, nullptr, nullptr), 0);
    for (int status = 0; waitpid(supervisor, &status, __WALL) > 0 && WIFSTOPPED(status);) continue;
  });
  const absl::Status failure = process.Wait().status();
  EXPECT_EQ(failure, absl::AbortedError("the sandbox's helper stopped answering"));
  EXPECT_TRUE(Eventually([&] { return IsGone(program) && IsGone(supervisor); }));
  EXPECT_TRUE(sandbox_->CheckHealth().ok());
  EXPECT_THAT(Run(Probe("trivial")), ExitedWith(0));
}

TEST_P(SandboxTest, HealthFailsWhileNoHelperCanStart) {
  const Process busy = Start(Probe("consume sleep 100000"));
  EXPECT_TRUE(sandbox_->CheckHealth().ok());
  const auto set_mode = [&](mode_t mode) {
    const uid_t user = geteuid();
    // The copy of the helper belongs to the user who started the test.
    const bool was_root = seteuid(0) == 0;
    EXPECT_EQ(chmod(Program("juiz-sandbox").c_str(), mode), 0);
    EXPECT_TRUE(!was_root || seteuid(user) == 0);
  };
  set_mode(0644);
  EXPECT_FALSE(Failure(Probe("trivial")).ok());
  EXPECT_FALSE(sandbox_->CheckHealth().ok());
  set_mode(0755);
  EXPECT_TRUE(sandbox_->CheckHealth().ok());
}

}  // namespace
}  // namespace juiz
