// juiz-sandbox: the helper that runs commands for the library in services/sandbox.
//
//   server ── parent ── supervisor ─┬─ program ── its children
//                                   └─ interpreter, if programs are forked from one
//
// The parent process is not confined. It starts the supervisor, and cleans up once the
// supervisor is gone. The supervisor exits when the server's socket closes, however the server
// ended. It confines itself and loads the system call filter once, so a run costs only one vfork.

#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdio>

#include "services/sandbox/helper/cgroup.h"
#include "services/sandbox/helper/landlock/landlock.h"
#include "services/sandbox/helper/namespaces/namespaces.h"
#include "services/sandbox/helper/supervisor.h"
#include "services/sandbox/helper/system.h"

namespace juiz::helper {
namespace {

// Sets the attributes that the supervisor passes on to every program.
void InitializeSupervisor() {
  // A signal to the program's process group must not reach the parent.
  Check(setsid(), "start a session");
  umask(022);
  // If the host runs out of memory, it should kill a run rather than the server.
  WriteText("/proc/self/oom_score_adj", "1000");
  // With huge pages, touching one byte would sometimes count as 2 MiB.
  Check(prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0), "turn huge pages off");
}

// Returns once the supervisor has ended.
void AwaitSupervisor(pid_t supervisor) {
  static pid_t to_kill = 0;
  to_kill = supervisor;
  signal(protocol::kAbandonSignal, [](int) { kill(to_kill, SIGKILL); });
  // The server decides when runs end.
  for (const int ignored : {SIGTERM, SIGINT, SIGHUP}) signal(ignored, SIG_IGN);
  // While the supervisor is stopped, nothing holds its run to any limit.
  int status = 0;
  while (TEMP_FAILURE_RETRY(waitpid(supervisor, &status, WUNTRACED)) > 0 && WIFSTOPPED(status))
    kill(supervisor, SIGCONT);
  signal(protocol::kAbandonSignal, SIG_IGN);
}

int Main() {
  if (fcntl(protocol::kHelperSocket, F_SETFD, FD_CLOEXEC) != 0) {
    std::fputs("juiz-sandbox is a part of juizd, and does nothing by itself.\n", stderr);
    return 2;
  }
  protocol::Receiver receiver(protocol::kHelperSocket);
  if (!receiver.Receive()) return 1;
  const auto setup = receiver.Decode<protocol::Setup>();
  Check(chdir("/"), "enter /");

  // This is the one place that picks the way of confining.
  std::unique_ptr<Confinement> confinement = setup.mode == SandboxMode::kLandlock
                                                 ? MakeLandlockConfinement(setup)
                                                 : MakeNamespaceConfinement(setup);
  const pid_t supervisor = confinement->ForkSupervisor();
  if (supervisor == 0) {
    InitializeSupervisor();
    Supervise(setup, *confinement, receiver);
  }
  close(protocol::kHelperSocket);
  AwaitSupervisor(supervisor);
  confinement.reset();
  for (const std::string& cgroup : setup.cgroup_folders) RemoveCgroup(cgroup);
  return 0;
}

}  // namespace
}  // namespace juiz::helper

int main() { return juiz::helper::Main(); }
