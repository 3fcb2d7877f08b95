#include "services/sandbox/helper/landlock/landlock.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>
#include <optional>

#include "services/sandbox/helper/filter.h"
#include "services/sandbox/helper/landlock/mediator.h"
#include "services/sandbox/helper/landlock/ruleset.h"

namespace juiz::helper {
namespace {

void AddLandlockRules(scmp_filter_ctx filter) {
  // clang-format off
#define S SCMP_SYS
  // The mediator's filter sees these first.
  for (const int call : {S(chmod), S(fchmod), S(fchmodat), S(utimensat), S(truncate), S(kill),
                         S(tkill), S(tgkill), S(getpgid), S(setpgid), S(setsid)}) {
    AddRule(filter, SCMP_ACT_ALLOW, call);
  }
  // The C library asks these about its own threads, by their ids. Mono aborts without an answer.
  for (const int call : {S(sched_getaffinity), S(sched_getparam), S(sched_getscheduler)}) {
    AddRule(filter, SCMP_ACT_ALLOW, call);
  }
  AddRule(filter, SCMP_ACT_ALLOW, S(getsid), {IntIs(0, 0)});
  AddRule(filter, SCMP_ACT_ALLOW, S(getpriority), {IntIs(0, PRIO_PROCESS), IntIs(1, 0)});
  for (const int call : {S(landlock_create_ruleset), S(landlock_add_rule)}) AllowKeyed(filter, call);
  // An interpreter's fork is given a ruleset to enter. No program can make one.
  AddRule(filter, SCMP_ACT_ALLOW, S(landlock_restrict_self));
  // These succeed and do nothing, so no file changes its owner.
  for (const int call : {S(chown), S(lchown), S(fchown), S(fchownat)}) {
    AddRule(filter, SCMP_ACT_ERRNO(0), call);
  }
#undef S
  // clang-format on
}

class LandlockConfinement final : public Confinement {
 public:
  explicit LandlockConfinement(const protocol::Setup& setup)
      : ruleset_(setup.max_landlock_abi, setup.hidden), folder_(setup.temporary_folder) {
    // It holds the other runs' folders.
    ruleset_.Hide(folder_.parent());
  }

  // If the supervisor was killed, its run has passed to this process.
  ~LandlockConfinement() override {
    KillGroup();
    while (TEMP_FAILURE_RETRY(waitpid(-1, nullptr, __WALL)) > 0) continue;
    folder_.Remove();
  }

  pid_t ForkSupervisor() override {
    BeforeFailing([this] {
      KillGroup();
      folder_.Remove();
    });
    // A run could otherwise hide its processes, and so escape its limits.
    Check(access("/proc/1/task", F_OK), "see every process in /proc");
    void* shared =
        mmap(nullptr, sizeof *group_, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) Fail("cannot share memory with the supervisor");
    group_ = static_cast<pid_t*>(shared);
    Check(prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0), "adopt orphans");
    return Check(fork(), "start the supervisor");
  }

  std::string EnterSupervisor() override {
    Check(prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0), "adopt orphans");
    mediator_.emplace(ruleset_.abi(), folder_);
    LoadFilter(/*has_listener=*/true, AddLandlockRules);
    return "Landlock (ABI " + std::to_string(ruleset_.abi()) + ") and a system call allowlist";
  }

  void Prepare(const protocol::Run& run) override {
    folder_.Prepare(run);
    ruleset_.Prepare(run.mounts, folder_.writable());
    mediator_->Prepare(run.limits);
  }

  std::string PathOf(std::string_view name) const override { return folder_.PathOf(name); }

  bool EnterProgram(const protocol::Limits& /*limits*/) const override {
    *group_ = getpid();
    // The JVM and the C library read /proc/self. The rest of /proc would show others' commands.
    return KeyedCall(SYS_setpgid, 0, 0) == 0 && prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0) == 0 &&
           ruleset_.Allow("/proc/self") && ruleset_.Enter() && DropCapabilities();
  }

  // Rules only ever narrow, so the interpreter's must allow whatever its runs will need. A process
  // cannot look into one that is under fewer rules.
  bool EnterInterpreter(const protocol::Interpreter& interpreter) const override {
    return prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0) == 0 && ruleset_.Allow("/proc") &&
           ruleset_.Allow(interpreter.programs_folder.c_str()) &&
           ruleset_.Allow(folder_.parent().c_str(), /*writable=*/true) && ruleset_.Enter() &&
           DropCapabilities();
  }

  Entry AdmitFork(pid_t program, const protocol::Limits& /*limits*/) override {
    Check(KeyedCall(SYS_setpgid, program, program), "make a process group");
    Track(program);
    if (!ruleset_.Allow(("/proc/" + std::to_string(program)).c_str()))
      Fail("cannot add a Landlock rule");
    return {.landlock_ruleset = ruleset_.descriptor()};
  }

  void Track(pid_t program) override {
    // A rule holds for one inode, and the kernel would make a new one if this were not in use.
    own_proc_ = program == 0 ? Descriptor() : MustOpen("/proc/" + std::to_string(program), O_PATH);
    mediator_->Track(program);
    *group_ = program;
  }

  int waiting_calls() const override { return mediator_->listener(); }
  bool AnswerCall() override { return mediator_->Answer(); }

  std::vector<pid_t> ListProcesses() const override { return mediator_->ListProcesses(); }

  DiskUsage DiskUsed() const override { return folder_.Measure(ListProcesses()); }

  bool HasProcesses() const override {
    siginfo_t child{};
    return group_ != nullptr && *group_ > 1 &&
           waitid(P_PGID, *group_, &child, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0;
  }

  void KillAll() override { KillGroup(); }

  void CleanUp() override { folder_.Clear(); }

 private:
  void KillGroup() const {
    // A child of ours in the group keeps its number from passing to a stranger.
    if (LandlockConfinement::HasProcesses()) KeyedCall(SYS_kill, -*group_, SIGKILL);
  }

  Ruleset ruleset_;
  RunFolder folder_;
  std::optional<Mediator> mediator_;
  Descriptor own_proc_;
  // The run's process group, or 0. The parent process shares it with the supervisor.
  volatile pid_t* group_ = nullptr;
};

}  // namespace

std::unique_ptr<Confinement> MakeLandlockConfinement(const protocol::Setup& setup) {
  return std::make_unique<LandlockConfinement>(setup);
}

}  // namespace juiz::helper
