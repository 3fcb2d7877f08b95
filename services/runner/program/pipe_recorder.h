#ifndef JUIZ_SERVICES_RUNNER_PROGRAM_PIPE_RECORDER_H_
#define JUIZ_SERVICES_RUNNER_PROGRAM_PIPE_RECORDER_H_

#include <atomic>
#include <memory>
#include <thread>
#include <vector>

#include "absl/status/statusor.h"
#include "services/base/fd.h"
#include "services/runner/outcome.h"

namespace juiz {

// A PipeRecorder stands in the middle of a pipe, and keeps the start of what passes through it.
class PipeRecorder {
 public:
  // Gives `pipe` another read end, which finds all that is written, and then the end.
  static absl::StatusOr<std::unique_ptr<PipeRecorder>> Insert(Pipe& pipe, int64_t kept_bytes);
  ~PipeRecorder() { Finish(); }

  // What has been written and has not reached the read end yet.
  int held_bytes() const;
  // Whether it has bytes to pass on, and the room to do so.
  bool is_busy() const;

  // Stops passing bytes on, and gives those that were kept.
  std::vector<SentBytes> Finish();

 private:
  PipeRecorder(Fd from, Fd to, Pipe stop, int64_t kept_bytes);
  void PassOn();
  // False once it is to stop.
  bool Await(const Fd& end, short event) const;

  const Fd from_;
  Fd to_;
  Pipe stop_;
  int64_t room_;
  std::atomic<bool> is_blocked_ = false;
  std::vector<SentBytes> sent_;
  std::thread thread_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_RUNNER_PROGRAM_PIPE_RECORDER_H_
