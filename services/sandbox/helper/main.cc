// juiz-sandbox: the helper that runs commands for the library in services/sandbox.
//
//   server ── keeper ── supervisor ── program ── its children
//
// The keeper stays in the host's namespaces. It makes the supervisor's, and removes the cgroups
// once the supervisor is gone. The supervisor is process 1 of a PID namespace, so nothing in there
// can signal it or outlive it. It exits when the server's socket closes, however the server ended.
//
// Namespaces, mounts and the system call filter are set up once. A run then costs one vfork: the
// supervisor kills and reaps all that the run started, and replaces whatever the run changed.

#include <grp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdio>
#include <cstring>

#include "services/sandbox/helper/cgroup.h"
#include "services/sandbox/helper/supervisor.h"
#include "services/sandbox/helper/system.h"
#include "services/sandbox/protocol.h"

namespace juiz::helper {
namespace {

using protocol::kProgramId;

// Before 5.14, the limit on processes counted those of all a user's namespaces together.
void CheckKernel() {
  utsname system{};
  uname(&system);
  if (strverscmp(system.release, "5.14") < 0) {
    Fail(std::string("Linux ") + system.release + " is older than 5.14", ENOSYS);
  }
}

// Every id that `map` gives this process, mapped to itself.
std::string IdentityMap(const char* map) {
  const std::string text = ReadText(map);
  std::string identity;
  unsigned first = 0;
  unsigned count = 0;
  int length = 0;
  for (const char* rest = text.c_str();
       // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the kernel wrote it.
       std::sscanf(rest, "%u %*u %u%n", &first, &count, &length) == 2; rest += length) {
    const std::string start = std::to_string(first) + " ";
    identity.append(start).append(start).append(std::to_string(count)).append("\n");
  }
  return identity;
}

// Root's supervisor stays root, to reach whatever it is asked to mount, and its programs become
// another user. An ordinary user has only one id to give.
void MapIds(pid_t supervisor) {
  const std::string folder = "/proc/" + std::to_string(supervisor);
  if (geteuid() == 0) {
    WriteText(folder + "/uid_map", IdentityMap("/proc/self/uid_map"));
    WriteText(folder + "/gid_map", IdentityMap("/proc/self/gid_map"));
    return;
  }
  const std::string inside = std::to_string(kProgramId) + " ";
  WriteText(folder + "/setgroups", "deny");
  WriteText(folder + "/uid_map", inside + std::to_string(geteuid()) + " 1");
  WriteText(folder + "/gid_map", inside + std::to_string(getegid()) + " 1");
}

// Sets what every program inherits.
void SettleSupervisor() {
  // A signal to the program's process group must not reach the keeper.
  Check(setsid(), "start a session");
  if (geteuid() == 0) Check(setgroups(0, nullptr), "drop groups");
  Check(setresgid(kProgramId, kProgramId, kProgramId), "change group");
  Check(sethostname("juiz", 4), "set the host name");
  umask(022);
  // If the host runs out of memory, a run should go before the server does.
  WriteText("/proc/self/oom_score_adj", "1000");
  // A huge page would charge 2 MiB for a byte touched, on some hosts and some days.
  Check(prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0), "turn huge pages off");
  for (int capability = 0; prctl(PR_CAPBSET_DROP, capability, 0, 0, 0) == 0;) ++capability;
  // After the change of group, which would undo it.
  Check(prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0), "follow the keeper");
}

int Keep() {
  if (fcntl(protocol::kHelperSocket, F_SETFD, FD_CLOEXEC) != 0) {
    std::fputs("juiz-sandbox is a part of juizd, and does nothing by itself.\n", stderr);
    return 2;
  }
  protocol::Inbox inbox(protocol::kHelperSocket);
  if (!inbox.Receive()) return 1;
  const auto setup = inbox.Decode<protocol::Setup>();
  CheckKernel();
  Check(chdir("/"), "enter /");

  int mapped[2];
  Check(pipe2(mapped, O_CLOEXEC), "make a pipe");
  constexpr long kNamespaces =
      CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNS | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS;
  const pid_t supervisor =
      Check(syscall(SYS_clone, kNamespaces | SIGCHLD, 0L, 0L, 0L, 0L), "make namespaces");
  if (supervisor == 0) {
    close(mapped[1]);
    if (char byte = 0; read(mapped[0], &byte, 1) != 1) return 1;
    close(mapped[0]);
    SettleSupervisor();
    Supervise(setup, inbox);
  }
  MapIds(supervisor);
  Check(write(mapped[1], "", 1), "release the supervisor");
  close(protocol::kHelperSocket);

  // The server decides when runs end.
  for (const int ignored : {SIGTERM, SIGINT, SIGHUP}) signal(ignored, SIG_IGN);
  TEMP_FAILURE_RETRY(waitpid(supervisor, nullptr, 0));
  for (const std::string& cgroup : setup.cgroup_folders) RemoveCgroup(cgroup);
  return 0;
}

}  // namespace
}  // namespace juiz::helper

int main() { return juiz::helper::Keep(); }
