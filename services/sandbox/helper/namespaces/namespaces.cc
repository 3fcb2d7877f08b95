#include "services/sandbox/helper/namespaces/namespaces.h"

#include <grp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/utsname.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <optional>

#include "services/sandbox/helper/filter.h"
#include "services/sandbox/helper/namespaces/file_system.h"
#include "services/sandbox/helper/sockets.h"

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

// Returns an id map in which each id that `map` gives this process maps to itself.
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

// Under root, the supervisor stays root so that it can reach whatever it must mount, and programs
// become another user. An ordinary user can map only its own id.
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

// The kernel does not hold the host's root to a limit on processes, even when a user namespace
// gives it another id. Only trying tells whether programs would be that user.
void CheckProcessLimitHolds() {
  const pid_t child = Check(fork(), "make a process");
  if (child == 0) {
    if (!SetLimit(RLIMIT_NPROC, 1) ||
        syscall(SYS_setresuid, kProgramId, kProgramId, kProgramId) != 0)
      _exit(1);
    const pid_t extra = fork();
    if (extra > 0) waitpid(extra, nullptr, 0);
    _exit(extra < 0 ? 0 : 1);
  }
  int status = 0;
  if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0 || status != 0)
    Fail("cannot limit processes, since programs would run as the host's root", EPERM);
}

// clang-format off
#define S SCMP_SYS
// These calls are safe only because the mounts and the PID namespace limit what they can reach.
constexpr int kAllowedInNamespaces[] = {
    S(chmod), S(fchmod), S(fchmodat), S(chown), S(lchown), S(fchown), S(fchownat), S(truncate),
    S(utime), S(utimes), S(utimensat), S(kill), S(tkill), S(tgkill), S(getpgid), S(setpgid),
    S(getsid), S(setsid), S(getpriority), S(sched_getaffinity), S(sched_getparam),
    S(sched_getscheduler)};

constexpr int kKeyedInNamespaces[] = {
    S(mount), S(umount2), S(open_tree), S(move_mount), S(mount_setattr), S(setns), S(chroot)};
#undef S
// clang-format on

class NamespaceConfinement final : public Confinement {
 public:
  explicit NamespaceConfinement(const protocol::Setup& setup) : file_system_(setup.hidden) {}

  pid_t ForkSupervisor() override {
    CheckKernel();
    int ends[2];
    Check(pipe2(ends, O_CLOEXEC), "make a pipe");
    const Descriptor await_ids(ends[0]);
    Descriptor ids_mapped(ends[1]);
    constexpr long kNamespaces =
        CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNS | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS;
    const pid_t supervisor =
        Check(syscall(SYS_clone, kNamespaces | SIGCHLD, 0L, 0L, 0L, 0L), "make namespaces");
    if (supervisor == 0) {
      ids_mapped = Descriptor();
      if (char byte = 0; read(*await_ids, &byte, 1) != 1) _exit(1);
      if (geteuid() == 0) Check(setgroups(0, nullptr), "drop groups");
      Check(setresgid(kProgramId, kProgramId, kProgramId), "change group");
      // This must come after the change of group, which would undo it.
      Check(prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0), "follow the parent");
    } else {
      MapIds(supervisor);
      Check(write(*ids_mapped, "", 1), "release the supervisor");
    }
    return supervisor;
  }

  std::string EnterSupervisor() override {
    CheckProcessLimitHolds();
    Check(sethostname("juiz", 4), "set the host name");
    last_pid_ = Descriptor(open("/proc/sys/kernel/ns_last_pid", O_WRONLY | O_CLOEXEC));
    std::vector<CallRule> rules = Sockets::Rules();
    // The supervisor may be the program's user.
    rules.push_back({SCMP_SYS(prlimit64), SECCOMP_RET_ERRNO | EPERM, 0, UINT32_MAX, 1});
    // Where there can be no listener, a run only does without named sockets.
    listener_.emplace(rules, file_system_.LeaveHost());
    LoadFilter(listener_->descriptor() >= 0, [](scmp_filter_ctx filter) {
      for (const int call : kAllowedInNamespaces) AddRule(filter, SCMP_ACT_ALLOW, call);
      for (const int call : kKeyedInNamespaces) AllowKeyed(filter, call);
    });
    return "user, PID, mount, network, IPC and UTS namespaces, and a system call allowlist";
  }

  void Prepare(const protocol::Run& run) override {
    file_system_.Prepare(run);
    // Otherwise a process id would tell a run how many processes the last one made.
    if (last_pid_) Check(pwrite(*last_pid_, "1", 1, 0), "reset process ids");
  }

  std::string PathOf(std::string_view name) const override { return FileSystem::PathOf(name); }

  bool EnterProgram(const protocol::Limits& limits) const override {
    // The kernel counts processes for each user of each user namespace. The supervisor is one of
    // them, unless it is root.
    return SetLimit(RLIMIT_NPROC, limits.processes + (getuid() == kProgramId ? 1 : 0)) &&
           syscall(SYS_setresuid, kProgramId, kProgramId, kProgramId) == 0 && DropCapabilities();
  }

  void Track(pid_t /*program*/) override { sockets_.Clear(); }

  int waiting_calls() const override { return listener_->descriptor(); }
  bool AnswerCall() override {
    return listener_->Answer([this](const HeldCall& call) { return sockets_.Answer(call); });
  }

  // Every process of the PID namespace belongs to the run, except the supervisor, which is 1.
  std::vector<pid_t> ListProcesses() const override {
    std::vector<pid_t> processes;
    for (const std::string& name : List("/proc")) {
      if (const int64_t pid = NumberAfter("", name); pid > 1) processes.push_back(pid);
    }
    return processes;
  }

  DiskUsage DiskUsed() const override { return FileSystem::DiskUsed(); }

  void KillAll() override {
    // From any other process, the signal would reach all the processes of the host's user.
    if (getpid() != 1) Fail("cannot end a run from outside its PID namespace", EPERM);
    kill(-1, SIGKILL);
  }

  void CleanUp() override { file_system_.CleanUp(); }

 private:
  FileSystem file_system_;
  Descriptor last_pid_;
  std::optional<CallListener> listener_;
  Sockets sockets_{FileSystem::IsOwn};
};

}  // namespace

std::unique_ptr<Confinement> MakeNamespaceConfinement(const protocol::Setup& setup) {
  return std::make_unique<NamespaceConfinement>(setup);
}

}  // namespace juiz::helper
