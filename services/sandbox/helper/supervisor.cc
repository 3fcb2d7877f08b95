#include "services/sandbox/helper/supervisor.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <optional>

#include "services/sandbox/helper/cgroup.h"
#include "services/sandbox/helper/file_system.h"
#include "services/sandbox/helper/filter.h"
#include "services/sandbox/helper/launch.h"
#include "services/sandbox/helper/meter.h"
#include "services/sandbox/helper/working_folder.h"

namespace juiz::helper {
namespace {

using protocol::Kind;

constexpr int64_t kSamplePeriod = 10 * kMillisecond;
// For a run that is asleep, as a plugin host may be for hours; and for waiting time, which costs a
// read for each thread.
constexpr int64_t kSlowSamplePeriod = 100 * kMillisecond;
// A run that keeps itself waiting, with more threads than CPUs, must still end.
constexpr int64_t kMaxWallStretch = 20;

// When the library is gone, so is the reason to live. The kernel kills the rest of the namespace.
void Receive(protocol::Inbox& inbox) {
  if (!inbox.Receive()) Fail("cannot hear the server");
}

void Send(const std::string& message) {
  if (!protocol::Send(protocol::kHelperSocket, message)) Fail("cannot reach the server");
}

std::vector<Descriptor> TakeDescriptors(protocol::Inbox& inbox) {
  std::vector<Descriptor> descriptors;
  for (const int number : inbox.TakeDescriptors()) descriptors.emplace_back(number);
  return descriptors;
}

void SendInNameOf(pid_t pid, const Descriptor& socket) {
  char byte = 0;
  iovec data{&byte, 1};
  const ucred sender{pid, getuid(), getgid()};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof sender)] = {};
  const msghdr header{
      .msg_iov = &data, .msg_iovlen = 1, .msg_control = control, .msg_controllen = sizeof control};
  cmsghdr* credentials = CMSG_FIRSTHDR(&header);
  *credentials = {CMSG_LEN(sizeof sender), SOL_SOCKET, SCM_CREDENTIALS};
  std::memcpy(CMSG_DATA(credentials), &sender, sizeof sender);
  sendmsg(*socket, &header, MSG_NOSIGNAL);
}

// Follows one run from its start until no process of it is left.
class Watch {
 public:
  Watch(const protocol::Limits& limits, Meter& meter, protocol::Inbox& inbox)
      : limits_(limits), meter_(meter), inbox_(inbox) {}

  protocol::Outcome Follow(Program program) {
    program_ = std::move(program);
    const std::optional<Ending> stopped = AwaitEnd();
    protocol::Outcome outcome{.wall_time = Now() - start_time_};
    // One kill reaches every process, even one in the middle of a fork.
    if (Reap(WNOHANG)) {
      kill(-1, SIGKILL);
      Reap(0);
    }
    meter_.Finish();
    outcome.cpu_time = meter_.cpu_time();
    outcome.peak_memory_bytes = meter_.peak_memory();
    if (const std::optional<Ending> passed = PassedLimit(); passed || stopped) {
      outcome.ending = passed ? *passed : *stopped;
    } else if (WIFSIGNALED(*status_)) {
      outcome.ending = Ending::kSignaled;
      outcome.signal = WTERMSIG(*status_);
    } else {
      outcome.exit_code = WEXITSTATUS(*status_);
    }
    return outcome;
  }

 private:
  // Returns when the program has ended, or with the reason to end it.
  std::optional<Ending> AwaitEnd() {
    pollfd events[] = {{.fd = *program_.pidfd, .events = POLLIN},
                       {.fd = protocol::kHelperSocket, .events = POLLIN}};
    while (!status_) {
      const int64_t pause = std::max<int64_t>(0, next_sample_ - Now());
      const timespec timeout{.tv_sec = pause / kSecond, .tv_nsec = pause % kSecond};
      Check(TEMP_FAILURE_RETRY(ppoll(events, std::size(events), &timeout, nullptr)), "wait");
      if (events[0].revents != 0) break;
      if (events[1].revents != 0) {
        Receive(inbox_);
        if (inbox_.kind() == Kind::kKill) return Ending::kKilled;
        SendInNameOf(program_.pid, TakeDescriptors(inbox_).at(0));
      } else if (const std::optional<Ending> reason = Sample()) {
        return reason;
      }
    }
    return std::nullopt;
  }

  std::optional<Ending> Sample() {
    // Orphans would otherwise count against the limit on processes.
    Reap(WNOHANG);
    if (status_) return std::nullopt;
    const int64_t cpu_time_before = meter_.cpu_time();
    meter_.Sample();
    if (const std::optional<Ending> passed = PassedLimit()) return passed;
    const int64_t now = Now();
    if (now >= std::min(next_waiting_sample_, WallDeadline())) {
      meter_.SampleWaiting();
      next_waiting_sample_ = now + kSlowSamplePeriod;
      if (now >= WallDeadline()) return Ending::kWallLimit;
    }
    const bool long_asleep =
        meter_.cpu_time() == cpu_time_before && now > start_time_ + 10 * kSecond;
    next_sample_ = std::min(now + (long_asleep ? kSlowSamplePeriod : kSamplePeriod),
                            std::max(WallDeadline(), now + kMillisecond));
    return std::nullopt;
  }

  int64_t WallDeadline() const {
    return start_time_ +
           std::min(limits_.wall_time + meter_.waiting_time(), limits_.wall_time * kMaxWallStretch);
  }

  std::optional<Ending> PassedLimit() const {
    if (meter_.peak_memory() > limits_.memory_bytes) return Ending::kMemoryLimit;
    if (meter_.cpu_time() > limits_.cpu_time) return Ending::kCpuLimit;
    return std::nullopt;
  }

  // Returns whether any process is left.
  bool Reap(int flags) {
    while (true) {
      int status = 0;
      rusage usage{};
      const pid_t pid = TEMP_FAILURE_RETRY(wait4(-1, &status, flags | __WALL, &usage));
      if (pid <= 0) return pid == 0;
      meter_.AddReaped(status, usage);
      if (pid == program_.pid && !status_) status_ = status;
    }
  }

  const protocol::Limits& limits_;
  Meter& meter_;
  protocol::Inbox& inbox_;
  const int64_t start_time_ = Now();
  int64_t next_sample_ = start_time_ + kSamplePeriod;
  int64_t next_waiting_sample_ = start_time_ + kSlowSamplePeriod;
  Program program_;
  std::optional<int> status_;
};

void Serve(protocol::Inbox& inbox, const Launcher& launcher, FileSystem& file_system,
           Cgroup* cgroup) {
  const auto run = inbox.Decode<protocol::Run>();
  std::vector<Descriptor> descriptors = TakeDescriptors(inbox);
  file_system.Prepare(run);
  for (int64_t i = 0; i < run.file_count; ++i) {
    Receive(inbox);
    PlaceFile(inbox.Decode<protocol::Transfer>(), TakeDescriptors(inbox).at(0));
  }

  Meter meter(run, cgroup);
  Watch watch(run.limits, meter, inbox);
  protocol::Outcome outcome = watch.Follow(launcher.Launch(run, descriptors, cgroup));
  // Only now may a peer learn that the program has ended.
  descriptors.clear();

  const bool collected_all = SendFiles(run.collect, run.limits.disk_bytes + run.file_bytes);
  outcome.disk_full = !collected_all || outcome.signal == SIGXFSZ || FileSystem::Full();
  Send(protocol::Encode(outcome));

  file_system.Tidy();
  if (meter.cgroup_spent()) cgroup->Renew();
}

}  // namespace

void Supervise(const protocol::Setup& setup, protocol::Inbox& inbox) {
  std::optional<Cgroup> cgroup;
  if (setup.cgroup_version != CgroupVersion::kNone) cgroup.emplace(setup);
  const Launcher launcher;
  FileSystem file_system(setup.hidden);
  LoadFilter();
  Send(protocol::Encode(protocol::Ready()));
  while (true) {
    Receive(inbox);
    // Anything else was meant for a run that has ended.
    if (inbox.kind() == Kind::kRun)
      Serve(inbox, launcher, file_system, cgroup ? &*cgroup : nullptr);
  }
}

}  // namespace juiz::helper
