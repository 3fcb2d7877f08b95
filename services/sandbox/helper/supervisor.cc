#include "services/sandbox/helper/supervisor.h"

#include <poll.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <optional>

#include "services/sandbox/helper/cgroup.h"
#include "services/sandbox/helper/cpu_share.h"
#include "services/sandbox/helper/launch.h"
#include "services/sandbox/helper/meter.h"
#include "services/sandbox/helper/started_interpreter.h"
#include "services/sandbox/helper/wall_clock.h"
#include "services/sandbox/helper/working_folder.h"

namespace juiz::helper {
namespace {

using protocol::Kind;

constexpr int64_t kSamplePeriod = 10 * kMillisecond;
// This period applies to a run that is asleep, as a plugin host may be for hours. It also applies
// to sharing out the CPU, which costs a read for each thread.
constexpr int64_t kSlowSamplePeriod = 100 * kMillisecond;

// Exits if the library has closed the socket.
void Receive(protocol::Receiver& receiver) {
  if (!receiver.Receive()) Fail("cannot hear the server");
}

void Send(const std::string& message) {
  if (!protocol::Send(protocol::kHelperSocket, message)) Fail("cannot reach the server");
}

std::vector<Descriptor> TakeDescriptors(protocol::Receiver& receiver) {
  std::vector<Descriptor> descriptors;
  for (const int number : receiver.TakeDescriptors()) descriptors.emplace_back(number);
  return descriptors;
}

// Follows one run from its start until no process of it is left.
class RunMonitor {
 public:
  RunMonitor(const protocol::Limits& limits, const std::vector<Descriptor>& descriptors,
             Confinement& confinement, StartedInterpreter& interpreter, Meter& meter,
             const Cgroup* cgroup, protocol::Receiver& receiver)
      : limits_(limits),
        confinement_(confinement),
        interpreter_(interpreter),
        meter_(meter),
        receiver_(receiver),
        clock_(limits.wall_time, confinement, descriptors, cgroup != nullptr),
        next_sharing_(cgroup != nullptr && cgroup->shares_cpu() ? protocol::kForever : 0) {}

  protocol::Outcome Follow(Program program) {
    program_ = std::move(program);
    confinement_.Track(program_.pid);
    meter_.LeaveOut(program_.inherited_bytes);
    const std::optional<Ending> stopped = AwaitEnd();
    protocol::Outcome outcome{.wall_time = clock_.age(), .allocation_refused = allocation_refused_};
    while (Reap() && confinement_.HasProcesses()) {
      confinement_.KillAll();
      siginfo_t child{};
      TEMP_FAILURE_RETRY(waitid(P_ALL, 0, &child, WEXITED | WNOWAIT | __WALL));
    }
    confinement_.Track(0);
    meter_.Finish();
    const Confinement::DiskUsage disk = MeasureDisk();
    outcome.cpu_time = meter_.cpu_time();
    outcome.peak_memory_bytes = meter_.peak_memory();
    if (const std::optional<Ending> passed = PassedLimit(); passed || stopped) {
      outcome.ending = passed ? *passed : *stopped;
      if (outcome.ending == Ending::kSignaled) outcome.signal = SIGXFSZ;
    } else if (disk.exceeded) {
      outcome.ending = Ending::kSignaled;
      outcome.signal = SIGXFSZ;
    } else if (WIFSIGNALED(*status_)) {
      outcome.ending = Ending::kSignaled;
      outcome.signal = WTERMSIG(*status_);
    } else {
      outcome.exit_code = WEXITSTATUS(*status_);
    }
    outcome.disk_full = disk.full || outcome.signal == SIGXFSZ;
    if (MayHaveLackedRoom(outcome)) {
      Fail("the disk that holds the server's TMPDIR is too full for a run's files", ENOSPC);
    }
    return outcome;
  }

 private:
  Confinement::DiskUsage MeasureDisk() {
    const Confinement::DiskUsage disk = confinement_.DiskUsed();
    least_room_ = std::min(least_room_, disk.host_room);
    return disk;
  }

  // A run that failed may have filled the disk, and removed the file, between two samples.
  bool MayHaveLackedRoom(const protocol::Outcome& outcome) const {
    if (outcome.disk_full || outcome.ending == Ending::kKilled) return false;
    const bool failed = outcome.ending != Ending::kExited || outcome.exit_code != 0;
    return least_room_ <= (failed ? Confinement::HostRoom::kLittle : Confinement::HostRoom::kNone);
  }

  // Returns when the program has ended, or with the reason to end it. That is kSignaled if its
  // files take too much room.
  std::optional<Ending> AwaitEnd() {
    pollfd events[] = {{.fd = *program_.pidfd, .events = POLLIN},
                       {.fd = protocol::kHelperSocket, .events = POLLIN},
                       {.fd = confinement_.waiting_calls(), .events = POLLIN}};
    while (!status_) {
      const int64_t pause = std::max<int64_t>(0, next_sample_ - clock_.age());
      const timespec timeout{.tv_sec = pause / kSecond, .tv_nsec = pause % kSecond};
      Check(TEMP_FAILURE_RETRY(ppoll(events, std::size(events), &timeout, nullptr)), "wait");
      if (events[0].revents != 0) break;
      if (events[1].revents != 0) {
        Receive(receiver_);
        if (receiver_.kind() == Kind::kKill) return Ending::kKilled;
        protocol::Send(*TakeDescriptors(receiver_).at(0), "pidfd", std::array{*program_.pidfd});
      }
      if (events[2].revents != 0) allocation_refused_ |= confinement_.AnswerCall();
      if (clock_.age() < next_sample_) continue;
      if (const std::optional<Ending> reason = Sample()) return reason;
    }
    return std::nullopt;
  }

  std::optional<Ending> Sample() {
    // Orphans would otherwise count against the limit on processes.
    Reap();
    if (status_) return std::nullopt;
    const int64_t age = clock_.age();
    // This comes first, since until it is done the supervisor may get little CPU time itself.
    if (age >= next_sharing_) {
      LimitToOneShare(confinement_.ListProcesses());
      next_sharing_ = age + std::min(age, kSlowSamplePeriod);
    }
    const int64_t cpu_time_before = meter_.cpu_time();
    meter_.Sample();
    if (const std::optional<Ending> passed = PassedLimit()) return passed;
    if (MeasureDisk().exceeded) return Ending::kSignaled;
    clock_.Sample(meter_.cpu_time());
    if (clock_.left() <= 0) return Ending::kWallLimit;
    const bool long_asleep = meter_.cpu_time() == cpu_time_before && age > 10 * kSecond;
    next_sample_ = clock_.age() + std::clamp(clock_.left(), kMillisecond,
                                             long_asleep ? kSlowSamplePeriod : kSamplePeriod);
    return std::nullopt;
  }

  std::optional<Ending> PassedLimit() const {
    if (meter_.peak_memory() > limits_.memory_bytes) return Ending::kMemoryLimit;
    if (meter_.cpu_time() > limits_.cpu_time) return Ending::kCpuLimit;
    return std::nullopt;
  }

  // Returns whether any child is left, which may be the interpreter.
  bool Reap() {
    while (true) {
      int status = 0;
      rusage usage{};
      const pid_t pid = TEMP_FAILURE_RETRY(wait4(-1, &status, WNOHANG | __WALL, &usage));
      if (pid <= 0) return pid == 0;
      if (interpreter_.NoteReaped(pid)) continue;
      meter_.AddReaped(status, usage);
      if (pid == program_.pid && !status_) status_ = status;
    }
  }

  const protocol::Limits& limits_;
  Confinement& confinement_;
  StartedInterpreter& interpreter_;
  Meter& meter_;
  protocol::Receiver& receiver_;
  WallClock clock_;
  // These two are ages of the run.
  int64_t next_sharing_;
  int64_t next_sample_ = kSamplePeriod;
  Confinement::HostRoom least_room_ = Confinement::HostRoom::kEnough;
  Program program_;
  std::optional<int> status_;
  bool allocation_refused_ = false;
};

Program StartProgram(const protocol::Run& run, const Inheritance& inheritance,
                     const Confinement& confinement, StartedInterpreter& interpreter,
                     const Cgroup* cgroup) {
  if (std::optional<Program> forked = interpreter.Fork(run, inheritance, cgroup))
    return *std::move(forked);
  int refusal = 0;
  Program program = Launcher::Launch(
      run, inheritance, cgroup, [&] { return confinement.EnterProgram(run.limits); }, refusal);
  if (refusal != 0) Fail("cannot confine " + run.argv[0], refusal);
  return program;
}

void Serve(protocol::Receiver& receiver, const Launcher& launcher, Confinement& confinement,
           StartedInterpreter& interpreter, Cgroup* cgroup) {
  auto run = receiver.Decode<protocol::Run>();
  std::vector<Descriptor> descriptors = TakeDescriptors(receiver);
  interpreter.Switch(run.interpreter);
  confinement.Prepare(run);
  confinement.ResolvePlaceholders(run);
  for (int64_t i = 0; i < run.file_count; ++i) {
    Receive(receiver);
    PlaceFile(receiver.Decode<protocol::Transfer>(), TakeDescriptors(receiver).at(0));
  }

  Meter meter(run, confinement, cgroup);
  RunMonitor monitor(run.limits, descriptors, confinement, interpreter, meter, cgroup, receiver);
  Program program =
      StartProgram(run, launcher.Prepare(run, descriptors), confinement, interpreter, cgroup);
  protocol::Outcome outcome = monitor.Follow(std::move(program));
  outcome.interpreter_failure = interpreter.failure();
  // Only now may a peer learn that the program has ended.
  descriptors.clear();

  const bool collected_all = SendFiles(run.collect, run.limits.disk_bytes + run.file_bytes);
  outcome.disk_full |= !collected_all;
  Send(protocol::Encode(outcome));

  confinement.CleanUp();
  if (meter.cgroup_dirty()) cgroup->Renew();
}

}  // namespace

void Supervise(const protocol::Setup& setup, Confinement& confinement,
               protocol::Receiver& receiver) {
  std::optional<Cgroup> cgroup;
  if (setup.cgroup_version != CgroupVersion::kNone) cgroup.emplace(setup);
  const Launcher launcher;
  Send(protocol::Encode(protocol::Ready{confinement.EnterSupervisor()}));
  StartedInterpreter interpreter(confinement);
  while (true) {
    Receive(receiver);
    // Anything else was meant for a run that has ended.
    if (receiver.kind() == Kind::kRun)
      Serve(receiver, launcher, confinement, interpreter, cgroup ? &*cgroup : nullptr);
  }
}

}  // namespace juiz::helper
