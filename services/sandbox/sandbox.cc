#include "services/sandbox/sandbox.h"

#include <poll.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "services/base/files.h"
#include "services/base/reasons.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/sandbox/helper_pool.h"
#include "services/sandbox/request.h"

namespace juiz {
namespace {

constexpr int kHelperCheckMs = 250;

absl::StatusOr<CollectedFile> CopyCollected(protocol::Receiver& receiver) {
  auto transfer = receiver.Decode<protocol::Transfer>();
  const Fd original(receiver.TakeDescriptors().at(0));
  JUIZ_ASSIGN_OR_RETURN(Fd copy, MakeMemoryFile());
  for (off_t done = 0; done < transfer.size;) {
    if (TEMP_FAILURE_RETRY(sendfile(copy.get(), original.get(), &done, transfer.size - done)) <=
        0) {
      return ErrnoError("cannot collect " + Quoted(transfer.name));
    }
  }
  JUIZ_RETURN_IF_ERROR(Seal(copy));
  return CollectedFile{std::move(transfer.name), std::move(copy), transfer.executable};
}

absl::StatusOr<Report> ReceiveReport(Helper& helper) {
  std::vector<CollectedFile> files;
  JUIZ_ASSIGN_OR_RETURN(protocol::Receiver * receiver, helper.Receive());
  while (receiver->kind() == protocol::Kind::kTransfer) {
    JUIZ_ASSIGN_OR_RETURN(files.emplace_back(), CopyCollected(*receiver));
    JUIZ_ASSIGN_OR_RETURN(receiver, helper.Receive());
  }
  std::ranges::sort(files, {}, &CollectedFile::name);
  const auto outcome = receiver->Decode<protocol::Outcome>();
  return Report{.ending = outcome.ending,
                .exit_code = outcome.exit_code,
                .signal = outcome.signal,
                .cpu_time = absl::Nanoseconds(outcome.cpu_time),
                .wall_time = absl::Nanoseconds(outcome.wall_time),
                .peak_memory_bytes = outcome.peak_memory_bytes,
                .disk_full = outcome.disk_full,
                .allocation_refused = outcome.allocation_refused,
                .interpreter_failure = PrintableLines(outcome.interpreter_failure),
                .files = std::move(files)};
}

HostFact LimitsFact(const absl::StatusOr<CgroupParent>& cgroups) {
  if (cgroups.ok()) {
    return {.topic = "limits",
            .detail = absl::StrCat("memory and CPU time by cgroup ",
                                   cgroups->version == CgroupVersion::kV1 ? "v1" : "v2", ", under ",
                                   cgroups->folders.front().native())};
  }
  return {"limits", HostFact::Level::kWarning,
          absl::StrCat("memory and CPU time are sampled, so a run can overshoot briefly: ",
                       cgroups.status().message()),
          "give Juiz a cgroup: Delegate=yes in its systemd unit, `systemd-run --user --scope -p "
          "Delegate=yes` before the command, or a writable /sys/fs/cgroup in its container"};
}

HostFact StackFact() {
  rlimit stack{};
  getrlimit(RLIMIT_STACK, &stack);
  if (stack.rlim_max == RLIM_INFINITY) {
    return {.topic = "stack", .detail = "may take the whole memory limit"};
  }
  return {"stack", HostFact::Level::kWarning,
          absl::StrCat("deep recursion crashes at the inherited hard limit of ",
                       FormatBytes(static_cast<int64_t>(stack.rlim_max))),
          "start Juiz with no hard limit on the stack (LimitSTACK=infinity in a systemd unit)"};
}

}  // namespace

struct Process::State {
  bool Send(const std::string& message, std::span<const int> descriptors = {}) {
    const absl::MutexLock lock(&mutex);
    return helper != nullptr && helper->Send(message, descriptors);
  }

  std::shared_ptr<HelperPool> pool;
  // Keeps a late Kill from reaching the helper's next run.
  absl::Mutex mutex;
  std::atomic<bool> killed = false;
  // Null after Wait.
  std::unique_ptr<Helper> helper;
};

Process::Process(std::unique_ptr<State> state) : state_(std::move(state)) {}

Process::Process(Process&& other) noexcept = default;

Process& Process::operator=(Process&& other) noexcept {
  const Process replaced(std::exchange(state_, std::move(other.state_)));
  return *this;
}

Process::~Process() {
  if (state_ == nullptr || state_->helper == nullptr) return;
  Kill();
  Wait().IgnoreError();
}

pid_t Process::pid() const {
  auto sockets = MakeSocketPair(SOCK_SEQPACKET);
  if (!sockets.ok()) return -1;
  const int reply_to[] = {sockets->second.get()};
  // A helper that is sending collected files would not answer until Wait has read them.
  pollfd events[] = {{.fd = sockets->first.get(), .events = POLLIN},
                     {.fd = fd(), .events = POLLIN}};
  if (!state_->Send(protocol::Encode(protocol::AskPid()), reply_to)) return -1;
  sockets->second.Close();
  state_->helper->Await(events);
  protocol::Receiver reply(sockets->first.get());
  if (events[0].revents == 0 || !reply.Receive()) return -1;
  // The kernel shows a pidfd's process by its id in the reader's PID namespace.
  const Fd pidfd(reply.TakeDescriptors().at(0));
  const std::string info = ReadFile(absl::StrCat("/proc/self/fdinfo/", pidfd.get())).value_or("");
  const size_t label = info.find("Pid:");
  return label == info.npos ? -1 : std::strtol(&info[label + 4], nullptr, 10);
}

int Process::fd() const {
  const absl::MutexLock lock(&state_->mutex);
  return state_->helper == nullptr ? -1 : state_->helper->socket();
}

void Process::Kill() {
  if (!state_->killed.exchange(true)) state_->Send(protocol::Encode(protocol::Kill()));
}

absl::StatusOr<Report> Process::Wait() {
  if (state_->helper == nullptr) return absl::FailedPreconditionError("the run was waited for");
  pollfd ended{.fd = fd(), .events = POLLIN};
  while (poll(&ended, 1, kHelperCheckMs) <= 0) CheckHelper();
  absl::StatusOr<Report> report = ReceiveReport(*state_->helper);
  state_->pool->failing = !report.ok();
  const absl::MutexLock lock(&state_->mutex);
  if (report.ok()) state_->pool->Return(std::move(state_->helper));
  state_->helper = nullptr;
  return report;
}

absl::Status Sandbox::Try(const std::filesystem::path& program,
                          const absl::StatusOr<CgroupParent>& cgroups,
                          const protocol::Setup& setup) {
  pool_ = std::make_shared<HelperPool>(program, cgroups, setup, patience_);
  absl::StatusOr<std::unique_ptr<Helper>> helper = pool_->Take({});
  // The cgroup looked usable, but it may be the cause, so try again without it.
  if (!helper.ok()) return cgroups.ok() ? Try(program, helper.status(), setup) : helper.status();
  mode_ = setup.mode;
  confinement_ = {.topic = "confinement", .detail = (*helper)->confinement};
  pool_->Return(*std::move(helper));
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<Sandbox>> Sandbox::Open(const Options& options) {
  const std::filesystem::path program =
      options.helper.empty() ? InstallRoot() / "libexec/juiz/juiz-sandbox" : options.helper;
  if (access(program.c_str(), X_OK) != 0) {
    return ErrnoError("Juiz is not fully installed; install it again: " + program.native());
  }
  const char* temporary = std::getenv("TMPDIR");
  protocol::Setup setup{
      .mode = options.mode,
      .max_landlock_abi = options.max_landlock_abi,
      .temporary_folder = temporary != nullptr && temporary[0] == '/' ? temporary : "/tmp"};
  for (const std::filesystem::path& path : options.hidden) {
    std::error_code error;
    setup.hidden.push_back(
        std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error));
    if (error) return ErrnoError("cannot hide " + path.native(), error.value());
  }
  absl::StatusOr<CgroupParent> cgroups =
      options.use_cgroups ? FindCgroupParent() : absl::CancelledError("cgroups are turned off");
  if (cgroups.ok()) RemoveAbandonedCgroups(*cgroups);

  std::unique_ptr<Sandbox> sandbox(new Sandbox(options.patience));
  const absl::Status chosen = sandbox->Try(program, cgroups, setup);
  if (chosen.ok()) return sandbox;
  const auto refuse = [&](const absl::AlphaNum& advice) {
    return absl::FailedPreconditionError(
        absl::StrCat("programs cannot be confined here (", chosen.message(), "). ", advice));
  };
  constexpr char kLandlockNeeds[] =
      "Landlock needs Linux 5.19 or later with Landlock enabled, and a writable TMPDIR or /tmp.";
  if (options.mode == SandboxMode::kLandlock) return refuse(kLandlockNeeds);

  setup.mode = SandboxMode::kLandlock;
  if (const absl::Status other = sandbox->Try(program, cgroups, setup); !other.ok()) {
    return refuse(absl::StrCat("Landlock cannot stand in (", other.message(), "). ", kLandlockNeeds,
                               " ", ConfinementRemedy()));
  }
  if (!options.may_fall_back) {
    return WithReason(
        reason::kLandlockNotChosen,
        refuse(ConfinementRemedy() +
               " Or the operator can choose Landlock, which is weaker, but works here."));
  }
  sandbox->confinement_.level = HostFact::Level::kWarning;
  absl::StrAppend(&sandbox->confinement_.detail, ", since namespaces are refused (",
                  chosen.message(), ")");
  sandbox->confinement_.remedy = "Namespaces confine more strictly. " + ConfinementRemedy();
  return sandbox;
}

absl::StatusOr<Process> Sandbox::Start(const Command& command) {
  JUIZ_ASSIGN_OR_RETURN(HelperRequest request, MakeHelperRequest(command, pool_->program()));
  auto state = std::make_unique<Process::State>();
  state->pool = pool_;
  JUIZ_ASSIGN_OR_RETURN(state->helper, pool_->Take(request.run));
  state->helper->mounts = request.run.mounts;
  state->helper->interpreter = request.run.interpreter;
  bool sent = state->Send(protocol::Encode(std::move(request.run)), request.descriptors);
  for (size_t i = 0; sent && i < request.files.size(); ++i) {
    sent = state->Send(protocol::Encode(request.files[i]), {&command.files[i].content, 1});
  }
  if (sent) return Process(std::move(state));
  // A helper that closed its socket has first sent the reason.
  if (errno == EPIPE || errno == ECONNRESET)
    JUIZ_RETURN_IF_ERROR(state->helper->Receive().status());
  return ErrnoError("cannot pass the command to the sandbox");
}

absl::Status Sandbox::CheckHealth() {
  if (!pool_->failing) return absl::OkStatus();
  JUIZ_ASSIGN_OR_RETURN(Process process, Start({.argv = {"/bin/sh", "-c", ":"}}));
  return process.Wait().status();
}

CgroupVersion Sandbox::cgroup_version() const {
  return pool_->cgroups().ok() ? pool_->cgroups()->version : CgroupVersion::kNone;
}

std::vector<HostFact> Sandbox::Facts() const {
  std::vector<HostFact> facts = {
      confinement_,
      {.topic = "user",
       .detail = absl::StrCat(
           "programs run with no capabilities, as the host's user ",
           geteuid() == 0 && mode_ == SandboxMode::kNamespaces ? protocol::kProgramId : geteuid())},
      LimitsFact(pool_->cgroups()),
      StackFact()};
  if (access("/proc/self/schedstat", R_OK) != 0) {
    facts.push_back({"wall time", HostFact::Level::kWarning,
                     "waiting for a CPU can count as sleep, in plugins and interactive tests",
                     "use a kernel built with CONFIG_SCHED_INFO"});
  }
  std::ranges::move(TimingFacts(), std::back_inserter(facts));
  return facts;
}

}  // namespace juiz
