#include "services/runner/plugin/host.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstring>

#include "absl/strings/ascii.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/runner/outcome.h"

namespace juiz {

using host_protocol::Kind;
using host_protocol::Progress;

// One request and its reply, with the watch that is kept on the host meanwhile.
class Host::Exchange {
 public:
  Exchange(Host& host, const Limits& limits) : host_(host), limits_(limits) {}

  Reply Run(absl::string_view header, absl::string_view inputs, const Cancellation& cancellation) {
    if (host_.memory_at_start_ > limits_.memory_bytes) {
      return {.failure = MemoryLimitExceeded(limits_, host_.memory_at_start_)};
    }
    unsent_[0] = header;
    unsent_[1] = inputs;
    Send();
    while (!ended_ && !reply_.failure) {
      const bool sending = !unsent_[0].empty() || !unsent_[1].empty();
      pollfd ready[] = {
          {host_.socket_.get(), static_cast<int16_t>(POLLIN | (sending ? POLLOUT : 0))},
          {host_.log_.get(), POLLIN}};
      poll(ready, 2, static_cast<int>(absl::ToInt64Milliseconds(kTick)));
      if (ready[1].revents != 0) ReadLog();
      if ((ready[0].revents & POLLOUT) != 0) Send();
      if ((ready[0].revents & ~POLLOUT) != 0) Receive();
      if (ended_ || reply_.failure) break;
      if (cancellation.cancelled()) Fail(JudgeError(absl::CancelledError("cancelled")));
      Watch();
    }
    if (!reply_.failure) CheckMemory();
    if (reply_.failure) Blame();
    return std::move(reply_);
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr absl::Duration kTick = absl::Milliseconds(5);
  static constexpr size_t kLogTail = 400;

  void Send() {
    iovec parts[2];
    for (int i = 0; i < 2; ++i)
      parts[i] = {const_cast<char*>(unsent_[i].data()), unsent_[i].size()};
    const msghdr message{.msg_iov = parts, .msg_iovlen = 2};
    // A failure shows as the end of the socket when it is read.
    size_t sent =
        std::max<ssize_t>(0, sendmsg(host_.socket_.get(), &message, MSG_DONTWAIT | MSG_NOSIGNAL));
    for (absl::string_view& part : unsent_) {
      const size_t taken = std::min(sent, part.size());
      part.remove_prefix(taken);
      sent -= taken;
    }
  }

  void Receive() {
    char buffer[64 * kKiB];
    const ssize_t count = recv(host_.socket_.get(), buffer, sizeof buffer, MSG_DONTWAIT);
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) return;
    if (count <= 0) return Died();
    received_.append(buffer, count);
    fell_behind_ |= count == sizeof buffer;

    absl::string_view rest = received_;
    host_protocol::Record record{};
    while (!ended_ && rest.size() >= sizeof record) {
      std::memcpy(&record, rest.data(), sizeof record);
      if (record.kind > Kind::kValidator || record.size > 16 * kMiB) {
        return Fail(
            {.verdict = v1::VERDICT_RUNTIME_ERROR, .message = "wrote to its host's socket"});
      }
      if (rest.size() - sizeof record < record.size) break;
      Take(record, rest.substr(sizeof record, record.size));
      rest.remove_prefix(sizeof record + record.size);
    }
    received_.erase(0, received_.size() - rest.size());

    // Earlier answers take up to kFlushBytes, and so may the last part of this one.
    received_bytes_ += count;
    if (received_bytes_ > limits_.output_bytes + 3 * int64_t{host_protocol::kFlushBytes}) {
      Fail(OutputLimitExceeded(limits_));
    }
  }

  void Take(const host_protocol::Record& record, absl::string_view bytes) {
    ended_ = record.kind == Kind::kEnd;
    if (record.kind != Kind::kPart && record.kind != Kind::kDone) result_.clear();
    result_.append(bytes.data(), bytes.size());
    if (ended_ || record.kind == Kind::kPart) return;
    reply_.answers.push_back(
        {record.kind, std::exchange(result_, {}), absl::Nanoseconds(record.cpu_nanoseconds)});
  }

  // Whether there was anything to read.
  bool ReadLog() {
    char buffer[64 * kKiB];
    const ssize_t count = read(host_.log_.get(), buffer, sizeof buffer);
    if (count == 0) host_.log_.Close();
    if (count <= 0) return false;
    log_tail_.append(buffer, count);
    log_tail_.erase(0, log_tail_.size() - std::min(log_tail_.size(), kLogTail));
    const uint32_t input = host_.progress_->load();
    if (std::exchange(logging_input_, input) != input) logged_bytes_ = 0;
    logged_bytes_ += count;
    if (logged_bytes_ > std::max(limits_.output_bytes, kMiB))
      Fail(OutputLimitExceeded(limits_), input);
    return true;
  }

  void Died() {
    Outcome outcome = host_.process_.Reap();
    while (!reply_.failure && ReadLog()) {
    }
    outcome.errors.Write(absl::StripAsciiWhitespace(log_tail_)).IgnoreError();
    // Explanation quotes the log only for a crash.
    if (outcome.verdict != v1::VERDICT_RUNTIME_ERROR && !log_tail_.empty())
      absl::StrAppend(&outcome.message, "\n",
                      outcome.errors.Show(kShownHeadBytes, kShownTailBytes));
    Fail(std::move(outcome));
  }

  // Holds the input in hand to its limits. Its time counts from the tick that first saw it.
  void Watch() {
    const Clock::time_point now = Clock::now();
    const absl::Duration elapsed = absl::FromChrono(now - last_tick_);
    if (elapsed < kTick) return;
    last_tick_ = now;
    const absl::Duration cpu_time = host_.process_.CpuTime();
    const absl::Duration waiting = host_.process_.TimeWaitingForCpu();
    const uint32_t input = host_.progress_->load();
    if (std::exchange(watched_input_, input) != input) {
      cpu_at_start_ = cpu_time;
      wall_time_ = waiting;
      return;
    }
    // A long gap between ticks means that the server itself was held up. So does a socket with much
    // to read, for which the host may have waited.
    if (!std::exchange(fell_behind_, false)) wall_time_ += std::min(elapsed, 20 * kTick);
    const absl::Duration used = cpu_time - cpu_at_start_;
    if (input == 0) {
      // No test's limit applies to loading the library or taking in a request.
      if (wall_time_ - waiting > absl::Seconds(5)) {
        Fail({.verdict = v1::VERDICT_TIME_LIMIT_EXCEEDED,
              .message = "gave no answer in 5 s",
              .ending = v1::Run::ENDING_WALL_LIMIT},
             0);
      }
    } else if (used > limits_.time) {
      Fail(CpuLimitExceeded(limits_, used), input);
    } else if (wall_time_ - waiting > limits_.wall_time()) {
      Fail(WallLimitExceeded(limits_.wall_time(), used), input);
    }
    CheckMemory();
  }

  void CheckMemory() {
    reply_.peak_memory = host_.process_.PeakMemory();
    if (reply_.peak_memory > limits_.memory_bytes) {
      Fail(MemoryLimitExceeded(limits_, reply_.peak_memory));
    }
  }

  void Fail(Outcome outcome) { Fail(std::move(outcome), host_.progress_->load()); }

  void Fail(Outcome outcome, uint32_t input) {
    if (reply_.failure) return;
    reply_.failure = std::move(outcome);
    if (input > 0) reply_.culprit = input - 1;
  }

  void Blame() {
    // Earlier answers are got again, so that they do not show the culprit's memory as their own.
    if (reply_.failure->verdict == v1::VERDICT_MEMORY_LIMIT_EXCEEDED) reply_.answers.clear();
    if (reply_.culprit && reply_.answers.size() > *reply_.culprit) {
      reply_.failure->cpu_time = reply_.answers[*reply_.culprit].cpu_time;
      reply_.answers.resize(*reply_.culprit);
    }
    reply_.failure->memory_bytes = std::max(reply_.failure->memory_bytes, reply_.peak_memory);
  }

  Host& host_;
  const Limits& limits_;
  Reply reply_;
  bool ended_ = false;

  absl::string_view unsent_[2];
  std::string received_;
  std::string result_;
  int64_t received_bytes_ = 0;
  bool fell_behind_ = false;

  std::string log_tail_;
  uint32_t logging_input_ = 0;
  int64_t logged_bytes_ = 0;

  Clock::time_point last_tick_ = Clock::now();
  std::optional<uint32_t> watched_input_;
  absl::Duration cpu_at_start_;
  absl::Duration wall_time_;  // Starts from the host's total wait for a CPU, which is taken off.
};

void Host::Unmap::operator()(Progress* progress) const { munmap(progress, sizeof *progress); }

Host::Host(HostProcess process, Fd socket, Fd log, SharedProgress progress, int64_t memory_bytes)
    : process_(std::move(process)),
      socket_(std::move(socket)),
      log_(std::move(log)),
      progress_(std::move(progress)),
      memory_bytes_(memory_bytes) {}

absl::StatusOr<std::unique_ptr<Host>> Host::Start(Sandbox* sandbox, const Fd& library,
                                                  int64_t memory_bytes) {
  JUIZ_ASSIGN_OR_RETURN(auto sockets, MakeSocketPair(SOCK_STREAM));
  JUIZ_ASSIGN_OR_RETURN(Pipe log, MakePipe());
  JUIZ_ASSIGN_OR_RETURN(const Fd shared, MakeMemoryFile());
  // A host that could shrink the file would make the server fault on its own mapping.
  if (fcntl(log.read.get(), F_SETFL, O_NONBLOCK) != 0 ||
      ftruncate(shared.get(), sizeof(Progress)) != 0 ||
      fcntl(shared.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0) {
    return ErrnoError("cannot prepare a plugin host");
  }
  void* page = mmap(nullptr, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED, shared.get(), 0);
  if (page == MAP_FAILED) return ErrnoError("cannot share memory with a plugin host");
  SharedProgress progress(static_cast<Progress*>(page));

  JUIZ_ASSIGN_OR_RETURN(HostProcess process,
                        HostProcess::Start(sandbox,
                                           {-1, log.write.get(), log.write.get(),
                                            sockets.second.get(), shared.get(), library.get()},
                                           memory_bytes + 64 * kMiB));
  return std::unique_ptr<Host>(new Host(std::move(process), std::move(sockets.first),
                                        std::move(log.read), std::move(progress), memory_bytes));
}

Host::Reply Host::Greeting(const Cancellation& cancellation) {
  Reply reply =
      Exchange(*this, {.memory_bytes = memory_bytes_ + 64 * kMiB}).Run({}, {}, cancellation);
  memory_at_start_ = reply.peak_memory;
  return reply;
}

Host::Reply Host::Call(host_protocol::Request request, absl::string_view inputs,
                       const Limits& limits, const Cancellation& cancellation) {
  used_ = true;
  progress_->store(0);
  request.size = inputs.size();
  return Exchange(*this, limits)
      .Run({reinterpret_cast<const char*>(&request), sizeof request}, inputs, cancellation);
}

}  // namespace juiz
