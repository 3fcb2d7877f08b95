#include "services/runner/program/process_group.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "services/base/clock.h"
#include "services/base/files.h"
#include "services/base/status.h"
#include "services/runner/program/activity.h"
#include "services/runner/program/named_pipe.h"
#include "services/runner/program/pipe_recorder.h"

namespace juiz {
namespace {

constexpr int kCancellationCheckMs = 10;
constexpr int kIdleCheckMs = 1;
// Threads that hand work to each other can all look asleep for an instant.
constexpr int kIdleChecks = 3;
constexpr absl::Duration kSleepSamplePeriod = absl::Milliseconds(50);
constexpr absl::Duration kHelperCheckPeriod = absl::Seconds(1);
// The host may keep a group waiting for this many times as long as its exchange may last.
constexpr int kMaxStretch = 20;
// Kattis makes pipes this large, for protocols in which both sides write before they read.
constexpr int kPipeBytes = 1 << 20;
// The jury may spend this many of a member's wall time limits on that member's queries.
constexpr int kServiceFactor = 4;
// The jury's time does not shrink with the time limit, so it always gets this much for them, and
// the second for those that were written without reading the replies.
constexpr absl::Duration kLeastService = absl::Seconds(12);
constexpr absl::Duration kLeastBacklog = absl::Seconds(6);

// A ServiceClock adds up the time that the jury spends on a stream of queries. Time counts only
// once the stream is seen to move on, and one long computation counts for little.
class ServiceClock {
 public:
  void Add(absl::Duration spent, bool moved, absl::Duration max_step) {
    pending_ += spent;
    if (moved) total_ += std::min(std::exchange(pending_, absl::ZeroDuration()), max_step);
  }
  absl::Duration total() const { return total_; }

 private:
  absl::Duration pending_;
  absl::Duration total_;
};

// A pipe from a member, to another member or to a sink. Both of its ends stay open here, so the
// judge alone decides when the reader finds the end.
struct Channel {
  int Unread() const {
    const int held = recorder ? recorder->held_bytes() : 0;
    int bytes = 0;
    return held + (ioctl(pipe.read.get(), FIONREAD, &bytes) == 0 ? bytes : 0);
  }
  bool IsFull() const {
    pollfd room{.fd = pipe.write.get(), .events = POLLOUT};
    return pipe.write.valid() && poll(&room, 1, 0) == 0;
  }

  size_t writer;
  std::optional<size_t> reader;
  ByteSink* sink = nullptr;
  Pipe pipe;
  std::unique_ptr<PipeRecorder> recorder;
  bool widened = false;
  int idle_checks = 0;
  int unread_at_sample = 0;
};

struct RunningMember : GroupMember {
  // Asking takes a message to the sandbox. It is negative if the process has ended, or if the
  // server has no descriptor to ask with.
  pid_t Pid() { return pid > 0 ? pid : pid = process->pid(); }
  Activity Observe() {
    if (ended) return {.asleep = true};
    return Pid() > 0 ? ObserveActivity(pid) : Activity{.runnable = true};
  }
  bool Failed() const {
    return ended && (result.report.ending != Ending::kExited || result.report.exit_code != 0);
  }

  std::optional<Process> process;
  pid_t pid = -1;
  MemberReport result;
  bool ended = false;
  // Its wall time limit, which the group enforces if it has a jury's member.
  absl::Duration wall_limit;
  bool timed_out = false;
  Activity sampled;
};

class ProcessGroup {
 public:
  explicit ProcessGroup(std::vector<GroupMember> members) {
    members_.reserve(members.size());
    for (GroupMember& member : members) {
      RunningMember& added = members_.emplace_back(RunningMember{std::move(member)});
      added.wall_limit = added.command.limits.wall_time;
      if (added.may_accept) jury_ = &added;
    }
    if (jury_ == nullptr) return;
    // The time in which the jury computes is not the solution's.
    absl::Duration& jury_time = jury_->command.limits.cpu_time;
    for (RunningMember& member : members_) {
      if (&member != jury_)
        exchange_limit_ = std::max(exchange_limit_, member.wall_limit + jury_time);
      // One run's sandbox cannot tell that it sleeps only because another waits for a CPU.
      member.command.limits.wall_time = absl::InfiniteDuration();
    }
    // A solution can keep the jury busy for as long as the exchange may last.
    jury_time += exchange_limit_;
  }

  absl::Status Start(Sandbox& sandbox, const GroupLinks& links) {
    for (const GroupFifo& fifo : links.fifos) JUIZ_RETURN_IF_ERROR(AddFifo(fifo));
    for (const GroupPipe& pipe : links.pipes) {
      JUIZ_RETURN_IF_ERROR(Open({pipe.writer, pipe.reader}, pipe.writer_descriptor));
      Channel& channel = channels_.back();
      Widen(channel);
      if (links.recorded_bytes > 0) {
        JUIZ_ASSIGN_OR_RETURN(channel.recorder,
                              PipeRecorder::Insert(channel.pipe, links.recorded_bytes));
      }
      Descriptor(pipe.reader, pipe.reader_descriptor) = channel.pipe.read.get();
    }
    for (size_t i = 0; i < members_.size(); ++i) {
      RunningMember& member = members_[i];
      const bool prints = Descriptor(i, 1) < 0;
      if (prints) JUIZ_RETURN_IF_ERROR(Open({.writer = i, .sink = member.out}, 1));
      if (prints && member.err == member.out) Descriptor(i, 2) = channels_.back().pipe.write.get();
      if (Descriptor(i, 2) < 0) JUIZ_RETURN_IF_ERROR(Open({.writer = i, .sink = member.err}, 2));
      if (member.events != nullptr && Descriptor(i, 3) < 0)
        JUIZ_RETURN_IF_ERROR(Open({.writer = i, .sink = member.events}, 3));
      JUIZ_ASSIGN_OR_RETURN(member.process, sandbox.Start(member.command));
      events_.push_back({.fd = member.process->fd(), .events = POLLIN});
    }
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<MemberReport>> Finish(const Cancellation& cancellation) {
    // Most runs are over at once and fit in the pipe. Waking for their output would slow them.
    poll(events_.data(), events_.size(), 2);
    events_.resize(members_.size() + channels_.size(), {.events = POLLIN});
    while (ended_ < members_.size()) {
      if (cancellation.cancelled()) return absl::CancelledError("cancelled");
      CheckHelpers();
      if (jury_ != nullptr) JUIZ_RETURN_IF_ERROR(EnforceWallLimits());
      for (auto& [ends, pipe] : fifos_) {
        if (members_[ends.first].ended != members_[ends.second].ended) pipe.ServeSurvivor();
      }
      JUIZ_RETURN_IF_ERROR(Poll(ClosePipesOfEnded() ? kCancellationCheckMs : kIdleCheckMs));
    }
    for (Channel& channel : channels_) {
      if (channel.recorder) members_[channel.writer].result.sent = channel.recorder->Finish();
    }
    std::vector<MemberReport> reports;
    reports.reserve(members_.size());
    for (RunningMember& member : members_) reports.push_back(std::move(member.result));
    return reports;
  }

 private:
  int& Descriptor(size_t member, size_t number) {
    std::vector<int>& descriptors = members_[member].command.descriptors;
    if (descriptors.size() <= number) descriptors.resize(number + 1, -1);
    return descriptors[number];
  }

  absl::Status Open(Channel channel, int descriptor) {
    JUIZ_ASSIGN_OR_RETURN(channel.pipe, MakePipe());
    Descriptor(channel.writer, descriptor) = channel.pipe.write.get();
    channels_.push_back(std::move(channel));
    return absl::OkStatus();
  }

  absl::Status AddFifo(const GroupFifo& fifo) {
    if (!fifo_folder_) {
      JUIZ_ASSIGN_OR_RETURN(fifo_folder_, TempDir::Create());
    }
    JUIZ_ASSIGN_OR_RETURN(NamedPipe pipe, NamedPipe::Create(fifo_folder_->path() / fifo.name));
    for (const size_t member : {fifo.first, fifo.second}) {
      Command& command = members_[member].command;
      command.mounts.push_back({pipe.path(), MountPoint(fifo.name)});
      // A started interpreter was confined before the pipe was made.
      command.interpreter.reset();
    }
    fifos_.emplace_back(fifo, std::move(pipe));
    return absl::OkStatus();
  }

  // If this fails, a heavy writer only has to wait for its reader more often.
  static void Widen(Channel& channel) {
    if (!std::exchange(channel.widened, true))
      fcntl(channel.pipe.read.get(), F_SETPIPE_SZ, kPipeBytes);
  }

  // Reads the pipes that no member reads, and takes the reports of the members that have ended.
  absl::Status Poll(int timeout_ms) {
    // poll looks at the members first, so what it says of the pipes is no older than their ends.
    pollfd* const pipes = &events_[members_.size()];
    for (size_t i = 0; i < channels_.size(); ++i) {
      const std::optional<size_t> reader = channels_[i].reader;
      pipes[i].fd = reader && !members_[*reader].ended ? -1 : channels_[i].pipe.read.get();
    }
    if (TEMP_FAILURE_RETRY(poll(events_.data(), events_.size(), timeout_ms)) < 0) {
      return ErrnoError("cannot wait for a program");
    }
    for (size_t i = 0; i < channels_.size(); ++i) {
      if (pipes[i].revents == 0) continue;
      JUIZ_ASSIGN_OR_RETURN(const bool more, Read(channels_[i]));
      if (!more || channels_[i].reader) continue;
      // A member is done only when its sinks have all that it wrote.
      events_[channels_[i].writer].revents = 0;
    }
    for (size_t i = 0; i < members_.size(); ++i) {
      if (events_[i].revents == 0) continue;
      events_[i].fd = -1;
      JUIZ_RETURN_IF_ERROR(TakeReport(members_[i]));
    }
    return absl::OkStatus();
  }

  // Returns whether the pipe may hold more.
  absl::StatusOr<bool> Read(Channel& channel) {
    std::array<char, 64 << 10> buffer;
    JUIZ_ASSIGN_OR_RETURN(const size_t size,
                          ReadSome(channel.pipe.read.get(), buffer.data(), buffer.size()));
    if (size == 0) channel.pipe.read.Close();
    if (size > buffer.size() / 2) Widen(channel);
    if (channel.sink == nullptr) return size == buffer.size();
    if (absl::Status taken = channel.sink->Write({buffer.data(), size}); !taken.ok()) {
      if (!absl::IsOutOfRange(taken)) return taken;
      channel.sink = nullptr;
      members_[channel.writer].result.overflowed = true;
      members_[channel.writer].process->Kill();
    }
    return size == buffer.size();
  }

  absl::Status TakeReport(RunningMember& member) {
    Report& report = member.result.report;
    JUIZ_ASSIGN_OR_RETURN(report, member.process->Wait());
    if (member.timed_out && report.ending == Ending::kKilled) report.ending = Ending::kWallLimit;
    member.ended = true;
    ++ended_;
    elapsed_at_last_end_ = elapsed_;
    if (&member == jury_ &&
        (report.ending != Ending::kExited || !member.may_accept(report.exit_code))) {
      for (RunningMember& other : members_) other.process->Kill();
    }
    return absl::OkStatus();
  }

  // Returns false while the pipe of a failed member is still held open for a busy reader.
  bool ClosePipesOfEnded() {
    bool all_closed = true;
    for (Channel& channel : channels_) {
      RunningMember& writer = members_[channel.writer];
      if (!channel.reader || !writer.ended || !channel.pipe.write.valid()) continue;
      if (writer.Failed() && &writer != jury_ && !members_[*channel.reader].ended) {
        channel.idle_checks = IsIdle(*channel.reader) ? channel.idle_checks + 1 : 0;
        if (channel.idle_checks < kIdleChecks) {
          all_closed = false;
          continue;
        }
        writer.result.cut_short = true;
      }
      channel.pipe.write.Close();
    }
    return all_closed;
  }

  // Whether the member sleeps with nothing to read, and nothing that it wrote is left unread.
  bool IsIdle(size_t member) {
    const pid_t pid = members_[member].Pid();
    return pid > 0 && ObserveActivity(pid).asleep &&
           std::ranges::all_of(channels_, [&](const Channel& channel) {
             return (channel.writer != member && channel.reader != member) || channel.Unread() == 0;
           });
  }

  void CheckHelpers() {
    if (SteadyNow() - checked_at_ < kHelperCheckPeriod) return;
    for (const RunningMember& member : members_) {
      if (!member.ended) member.process->CheckHelper();
    }
    checked_at_ = SteadyNow();
  }

  absl::Status EnforceWallLimits() {
    const absl::Time now = SteadyNow();
    const bool jury_is_alone = !jury_->ended && ended_ + 1 == members_.size();
    if (const absl::Duration gap = now - sampled_at_; gap >= kSleepSamplePeriod) {
      sampled_at_ = now;
      Sample(gap);
    }
    if (watched_ > kMaxStretch * (exchange_limit_ + jury_->wall_limit))
      return absl::InternalError("the host is too busy to run the programs");
    for (RunningMember& member : members_) {
      const bool flooded =
          &member != jury_ &&
          (backlog_.total() > std::max(member.wall_limit, kLeastBacklog) ||
           service_.total() > std::max(kServiceFactor * member.wall_limit, kLeastService));
      const bool over =
          &member != jury_
              ? flooded || all_waiting_ > member.wall_limit || elapsed_ > exchange_limit_
              : jury_is_alone && elapsed_ - elapsed_at_last_end_ > member.wall_limit;
      if (over && !member.ended) {
        member.timed_out = true;
        member.result.flooded = flooded;
        member.process->Kill();
      }
      // The jury might take hours over what a failed member has left it.
      // With named pipes, it may also never notice that the member has gone.
      const bool unnoticed = !fifos_.empty() && !member.timed_out &&
                             elapsed_ - elapsed_at_last_end_ > member.wall_limit;
      if (jury_is_alone && member.Failed() && (backlog_.total() > member.wall_limit || unnoticed)) {
        member.result.cut_short = true;
        jury_->process->Kill();
      }
    }
    return absl::OkStatus();
  }

  // Whether no member can go on, and none waits for the judge. The members were sampled one after
  // another, and a quick exchange can show each asleep in its turn, so this looks again.
  bool StandsStill() {
    const auto is_still = [](RunningMember& member) {
      return !member.sampled.runnable && !member.Observe().runnable;
    };
    return std::ranges::all_of(members_, is_still) &&
           std::ranges::none_of(channels_, [&](const Channel& channel) {
             if (channel.recorder && channel.recorder->is_busy()) return true;
             return (!channel.reader || members_[*channel.reader].ended) && channel.IsFull();
           });
  }

  // Advances the clocks, by the time since the last sample.
  void Sample(absl::Duration gap) {
    // What happened while the judge itself was stalled is not known.
    const absl::Duration period = std::min(gap, 2 * kSleepSamplePeriod);
    const Activity jury = jury_->Observe();
    const Activity earlier = std::exchange(jury_->sampled, jury);
    absl::Duration busy = std::max(jury.busy_time - earlier.busy_time, absl::ZeroDuration());
    bool talked = false;
    for (RunningMember& member : members_) {
      if (&member == jury_) continue;
      const Activity now = member.Observe();
      talked |= now.bytes_read > member.sampled.bytes_read ||
                now.bytes_written > member.sampled.bytes_written;
      busy += std::max(now.busy_time - member.sampled.busy_time, absl::ZeroDuration());
      member.sampled = now;
    }
    // The kernel books a wait for a CPU when it ends, so `busy` is whole only if nobody is waiting.
    const absl::Duration idle =
        StandsStill() ? std::clamp(gap - busy, absl::ZeroDuration(), period) : absl::ZeroDuration();
    const absl::Duration jury_time =
        std::max(jury.cpu_time - earlier.cpu_time, absl::ZeroDuration());
    watched_ += period;
    elapsed_ += idle + jury_time;
    if (jury.asleep && !jury.pausing) all_waiting_ += idle;

    bool full = false;
    bool abandoned = false;
    bool jury_moved = jury.bytes_written > earlier.bytes_written;
    bool replies_pile_up = false;
    for (Channel& channel : channels_) {
      if (!channel.reader) continue;
      const int unread = channel.Unread();
      const int growth = unread - std::exchange(channel.unread_at_sample, unread);
      if (&members_[channel.writer] == jury_) replies_pile_up |= growth > 0;
      if (&members_[*channel.reader] != jury_) continue;
      full |= channel.IsFull();
      abandoned |= unread > 0 && members_[channel.writer].Failed();
      jury_moved |= growth < 0;
    }
    // Time in which the jury waits for a CPU is the host's, and counts against nobody.
    const bool behind = full || abandoned;
    const absl::Duration spent =
        std::max(jury_time, (behind ? jury.asleep : jury.pausing) ? period : absl::ZeroDuration());
    // A full pipe takes more only now and then, a page at a time.
    const absl::Duration max_step = behind ? absl::Seconds(1) : absl::Milliseconds(100);
    service_.Add(spent, talked || replies_pile_up, max_step);
    if (behind) backlog_.Add(spent, abandoned ? jury_moved : replies_pile_up, max_step);
  }

  std::optional<TempDir> fifo_folder_;
  std::vector<std::pair<GroupFifo, NamedPipe>> fifos_;
  std::vector<Channel> channels_;
  std::vector<RunningMember> members_;
  RunningMember* jury_ = nullptr;
  // One for each member, and then one for each channel.
  std::vector<pollfd> events_;
  size_t ended_ = 0;
  absl::Time sampled_at_ = SteadyNow();
  absl::Time checked_at_ = sampled_at_;
  // How long the exchange may last, by `elapsed_`.
  absl::Duration exchange_limit_;
  // The time in which the judge was there to watch.
  absl::Duration watched_;
  // The time in which the jury computed, or no member could go on.
  absl::Duration elapsed_;
  absl::Duration elapsed_at_last_end_;
  // The time in which all were asleep, and the jury was waiting for the others.
  absl::Duration all_waiting_;
  // The jury's time on the others' queries.
  ServiceClock service_;
  // Its time on those that were written without regard to the replies, or whose writer has failed.
  ServiceClock backlog_;
};

}  // namespace

absl::StatusOr<std::vector<MemberReport>> RunProcessGroup(Sandbox& sandbox,
                                                          std::vector<GroupMember> members,
                                                          const GroupLinks& links,
                                                          const Cancellation& cancellation) {
  ProcessGroup group(std::move(members));
  JUIZ_RETURN_IF_ERROR(group.Start(sandbox, links));
  return group.Finish(cancellation);
}

}  // namespace juiz
