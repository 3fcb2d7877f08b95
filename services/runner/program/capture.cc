#include "services/runner/program/capture.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "services/base/clock.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/blob/text_reader.h"

namespace juiz {
namespace {

class FileSink final : public ByteSink {
 public:
  explicit FileSink(const Fd& file) : file_(file) {}
  absl::Status Write(absl::string_view bytes) override { return WriteAll(file_.get(), bytes); }

 private:
  const Fd& file_;
};

// A pipe on its way into a sink. The write end stays open here, so the program's closing it wakes
// nobody, and a read that poll has allowed never finds the end.
struct Drain {
  // Returns whether the pipe may hold more.
  absl::StatusOr<bool> ReadOnce() {
    std::array<char, 64 << 10> buffer;
    JUIZ_ASSIGN_OR_RETURN(const size_t size,
                          ReadSome(pipe.read.get(), buffer.data(), buffer.size()));
    JUIZ_RETURN_IF_ERROR(sink->Write({buffer.data(), size}));
    // A heavy writer should seldom have to wait for its reader. Failing only loses that.
    if (size > buffer.size() / 2 && !std::exchange(widened, true)) {
      fcntl(pipe.read.get(), F_SETPIPE_SZ, 1 << 20);
    }
    return size == buffer.size();
  }

  ByteSink* sink;
  Pipe pipe;
  bool widened = false;
};

// Returns once the run has ended and its pipes are empty. `held_up` adds up the times when this
// thread was stalled and then found a pipe full, so that the program was waiting for it.
absl::Status Pump(const Process& process, std::array<Drain, 2>& drains,
                  const Cancellation& cancellation, absl::Duration& held_up) {
  // poll looks at these in order, so what it says of the pipes is no older than the run's end.
  pollfd events[] = {{.fd = process.fd(), .events = POLLIN},
                     {.fd = drains[0].pipe.read.get(), .events = POLLIN},
                     {.fd = drains[1].pipe.read.get(), .events = POLLIN}};
  // Most runs are over at once and fit in the pipe. Waking for their output would slow them.
  absl::Time last_turn = SteadyNow();
  poll(events, 1, 2);
  while (!cancellation.cancelled()) {
    if (TEMP_FAILURE_RETRY(poll(events, std::size(events), kCancellationCheckMs)) < 0) {
      return ErrnoError("cannot wait for a program");
    }
    const absl::Time now = SteadyNow();
    const absl::Duration gap = now - std::exchange(last_turn, now);
    bool more = events[0].revents == 0;
    for (size_t i = 0; i < drains.size(); ++i) {
      if (events[i + 1].revents == 0) continue;
      JUIZ_ASSIGN_OR_RETURN(const bool full, drains[i].ReadOnce());
      more = more || full;
      if (full && gap > absl::Milliseconds(5 * kCancellationCheckMs)) held_up += gap;
    }
    if (!more) return absl::OkStatus();
  }
  return absl::CancelledError("cancelled");
}

absl::StatusOr<Fd> SealAll(ByteSource& source) {
  JUIZ_ASSIGN_OR_RETURN(Fd file, MakeMemoryFile());
  FileSink sink(file);
  JUIZ_RETURN_IF_ERROR(Copy(source, sink));
  JUIZ_RETURN_IF_ERROR(Seal(file));
  return file;
}

}  // namespace

absl::StatusOr<Fd> SealText(const Content& content) {
  TextReader reader(content);
  return SealAll(reader);
}

absl::StatusOr<Fd> SealBytes(const Content& content) {
  ContentReader reader(content);
  return SealAll(reader);
}

absl::Status Excerpt::Write(absl::string_view bytes) {
  size_ += bytes.size();
  kept_.append(bytes.data(), bytes.size());
  if (kept_.size() > 4 * kEndBytes) kept_.erase(kEndBytes, kept_.size() - 2 * kEndBytes);
  return absl::OkStatus();
}

bool Excerpt::Contains(absl::string_view text) const { return absl::StrContains(kept_, text); }

std::string Excerpt::Show(size_t head, size_t tail) const {
  const absl::string_view kept = kept_;
  if (size_ <= head + tail) return PrintableLines(absl::StripTrailingAsciiWhitespace(kept));
  return absl::StrCat(
      PrintableLines(kept.substr(0, head)), "\n[", FormatBytes(size_ - head - tail), " left out]\n",
      PrintableLines(absl::StripTrailingAsciiWhitespace(kept.substr(kept.size() - tail))));
}

std::string Excerpt::Bytes() const {
  if (size_ <= 2 * kEndBytes) return kept_;
  // Cut between characters, so that text stays text.
  const auto boundary = [&](size_t at) {
    for (int i = 0; i < 3 && (kept_[at] & 0xC0) == 0x80; ++i) at += at < kEndBytes ? -1 : 1;
    return at;
  };
  return absl::StrCat(kept_.substr(0, boundary(kEndBytes - 1)), "\n[",
                      FormatBytes(size_ - 2 * kEndBytes), " left out]\n",
                      kept_.substr(boundary(kept_.size() - kEndBytes)));
}

absl::StatusOr<Captured> Capture(Sandbox& sandbox, Command& command, ByteSink& out, ByteSink& err,
                                 const Cancellation& cancellation) {
  std::array<Drain, 2> drains = {Drain{&out}, Drain{&err}};
  JUIZ_ASSIGN_OR_RETURN(drains[0].pipe, MakePipe());
  if (&err != &out) {
    JUIZ_ASSIGN_OR_RETURN(drains[1].pipe, MakePipe());
  }
  command.descriptors.resize(std::max<size_t>(3, command.descriptors.size()), -1);
  command.descriptors[1] = drains[0].pipe.write.get();
  command.descriptors[2] = drains[&err == &out ? 0 : 1].pipe.write.get();

  JUIZ_ASSIGN_OR_RETURN(Process process, sandbox.Start(command));
  absl::Duration held_up;
  absl::Status pumped = Pump(process, drains, cancellation, held_up);
  if (!pumped.ok()) {
    if (!absl::IsOutOfRange(pumped)) return pumped;
    process.Kill();
  }
  JUIZ_ASSIGN_OR_RETURN(Report report, process.Wait());
  if (report.ending == Ending::kWallLimit && held_up > command.limits.wall_time / 4) {
    return absl::AbortedError("the judge was held up while the program waited to write");
  }
  return Captured{std::move(report), /*overflowed=*/!pumped.ok()};
}

}  // namespace juiz
