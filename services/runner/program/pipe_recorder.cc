#include "services/runner/program/pipe_recorder.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <utility>

#include "services/base/clock.h"
#include "services/base/status.h"

namespace juiz {

absl::StatusOr<std::unique_ptr<PipeRecorder>> PipeRecorder::Insert(Pipe& pipe, int64_t kept_bytes) {
  JUIZ_ASSIGN_OR_RETURN(Pipe second, MakePipe());
  JUIZ_ASSIGN_OR_RETURN(Pipe stop, MakePipe());
  return std::unique_ptr<PipeRecorder>(
      new PipeRecorder(std::exchange(pipe.read, std::move(second.read)), std::move(second.write),
                       std::move(stop), kept_bytes));
}

PipeRecorder::PipeRecorder(Fd from, Fd to, Pipe stop, int64_t kept_bytes)
    : from_(std::move(from)),
      to_(std::move(to)),
      stop_(std::move(stop)),
      room_(kept_bytes),
      thread_(&PipeRecorder::PassOn, this) {}

int PipeRecorder::held_bytes() const {
  int bytes = 0;
  return ioctl(from_.get(), FIONREAD, &bytes) == 0 ? bytes : 0;
}

bool PipeRecorder::is_busy() const { return held_bytes() > 0 && !is_blocked_; }

std::vector<SentBytes> PipeRecorder::Finish() {
  stop_.write.Close();
  if (thread_.joinable()) thread_.join();
  return std::move(sent_);
}

bool PipeRecorder::Await(const Fd& end, short event) const {
  std::array<pollfd, 2> events = {{{end.get(), event, 0}, {stop_.read.get(), POLLIN, 0}}};
  return TEMP_FAILURE_RETRY(poll(events.data(), events.size(), -1)) > 0 && events[0].revents != 0;
}

// The bytes are copied on before they are taken, so they are always to be seen in one of the pipes.
void PipeRecorder::PassOn() {
  std::array<char, 64 << 10> buffer;
  while (Await(from_, POLLIN)) {
    const absl::Time now = SteadyNow();
    const ssize_t size = tee(from_.get(), to_.get(), buffer.size(), SPLICE_F_NONBLOCK);
    if (size < 0 && errno == EAGAIN) {
      is_blocked_ = true;
      if (!Await(to_, POLLOUT)) break;
      is_blocked_ = false;
      continue;
    }
    if (size <= 0 || !ReadSome(from_.get(), buffer.data(), size).ok()) break;
    if (room_ > 0) sent_.push_back({now, std::string(buffer.data(), std::min(size, room_))});
    room_ -= size + static_cast<int64_t>(sizeof(SentBytes));
  }
  to_.Close();
}

}  // namespace juiz
