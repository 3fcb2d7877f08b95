#include "services/sandbox/helper/namespaces/namespaces.h"

#include <grp.h>
#include <linux/filter.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/utsname.h>
#include <sys/wait.h>

#include <csignal>
#include <cstddef>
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

bool BecomeProgramsUser() {
  return syscall(SYS_setresuid, kProgramId, kProgramId, kProgramId) == 0;
}

// The kernel does not hold the host's root to a limit on processes, even when a user namespace
// gives it another id. Only trying tells whether programs would be that user.
void CheckProcessLimitHolds() {
  const pid_t child = Check(fork(), "make a process");
  if (child == 0) {
    if (!SetLimit(RLIMIT_NPROC, 1) || !BecomeProgramsUser()) _exit(1);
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
    S(sched_getscheduler),
    // Only an interpreter's fork has the capability for this, until it becomes a program.
    S(chroot)};

constexpr int kKeyedInNamespaces[] = {
    S(mount), S(umount2), S(open_tree), S(move_mount), S(mount_setattr), S(setns), S(prctl),
    S(seccomp)};
#undef S
// clang-format on

constexpr uint32_t kChrootCapability = 1 << CAP_SYS_CHROOT;

// An interpreter can keep a capability only if it became inheritable before the filter was loaded.
void LetChrootBeInherited() {
  __user_cap_header_struct header{.version = _LINUX_CAPABILITY_VERSION_3};
  __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {};
  Check(syscall(SYS_capget, &header, sets), "read capabilities");
  sets[0].inheritable |= kChrootCapability;
  Check(syscall(SYS_capset, &header, sets), "set capabilities");
}

// Loads a filter under which no descendant of the calling process can signal it or change its
// limits. To them it seems not to exist.
bool ShieldSelf() {
  constexpr uint32_t kFirstArgument = offsetof(seccomp_data, args);
  sock_filter code[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_kill, 3, 0),
                        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_tkill, 2, 0),
                        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_tgkill, 1, 0),
                        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_prlimit64, 0, 4),
                        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, kFirstArgument),
                        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, static_cast<uint32_t>(getpid()), 1, 0),
                        // kill(-1) signals every process.
                        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, UINT32_MAX, 0, 1),
                        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ESRCH),
                        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  const sock_fprog filter{std::size(code), code};
  return KeyedCall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0L, &filter) == 0;
}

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
    LetChrootBeInherited();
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
    return SetLimit(RLIMIT_NPROC, ProcessLimit(limits)) && BecomeProgramsUser() &&
           DropCapabilities();
  }

  // The capability also closes the interpreter's memory and its folder in /proc to programs, since
  // the kernel lets no process look into one that has more.
  bool EnterInterpreter(const protocol::Interpreter& /*interpreter*/) const override {
    return KeyedCall(SYS_prctl, PR_SET_KEEPCAPS, 1L) == 0 && BecomeProgramsUser() &&
           DropCapabilities(kChrootCapability) &&
           KeyedCall(SYS_prctl, PR_CAP_AMBIENT, long{PR_CAP_AMBIENT_RAISE}, long{CAP_SYS_CHROOT}) ==
               0 &&
           ShieldSelf();
  }

  void TrackInterpreter(pid_t interpreter) override { interpreter_ = interpreter; }

  Entry AdmitFork(pid_t /*program*/, const protocol::Limits& limits) override {
    return {.root = MustOpen("/", O_PATH), .process_limit = ProcessLimit(limits)};
  }

  void Track(pid_t /*program*/) override {
    sockets_.Clear();
    kills_ = 0;
  }

  int waiting_calls() const override { return listener_->descriptor(); }
  bool AnswerCall() override {
    return listener_->Answer([this](const HeldCall& call) { return sockets_.Answer(call); });
  }

  // Every process of the PID namespace belongs to the run, except the supervisor, which is 1, and
  // the interpreter.
  std::vector<pid_t> ListProcesses() const override {
    std::vector<pid_t> processes;
    for (const std::string& name : List("/proc")) {
      if (const int64_t pid = NumberAfter("", name); pid > 1 && pid != interpreter_)
        processes.push_back(pid);
    }
    return processes;
  }

  DiskUsage DiskUsed() const override { return FileSystem::DiskUsed(); }

  // No process can dodge the listing, because a child of the supervisor stays until it is reaped.
  bool HasProcesses() const override { return interpreter_ == 0 || !ListProcesses().empty(); }

  void KillAll() override {
    // From any other process, the signal would reach all the processes of the host's user.
    if (getpid() != 1) Fail("cannot end a run from outside its PID namespace", EPERM);
    // The interpreter is spared, unless the run forks faster than it can be killed by name.
    if (interpreter_ == 0 || ++kills_ > 100) {
      kill(-1, SIGKILL);
    } else {
      for (const pid_t process : ListProcesses()) kill(process, SIGKILL);
    }
  }

  void CleanUp() override { file_system_.CleanUp(); }

 private:
  // The kernel counts processes for each user of each user namespace. The interpreter is one of
  // them, and so is the supervisor, unless it is root.
  rlim_t ProcessLimit(const protocol::Limits& limits) const {
    return limits.processes + (getuid() == kProgramId ? 1 : 0) + (interpreter_ != 0 ? 1 : 0);
  }

  FileSystem file_system_;
  pid_t interpreter_ = 0;
  int kills_ = 0;
  Descriptor last_pid_;
  std::optional<CallListener> listener_;
  Sockets sockets_{FileSystem::IsOwn};
};

}  // namespace

std::unique_ptr<Confinement> MakeNamespaceConfinement(const protocol::Setup& setup) {
  return std::make_unique<NamespaceConfinement>(setup);
}

}  // namespace juiz::helper
