// Feeding a sandboxed command, and gathering what it prints.

#ifndef JUIZ_SERVICES_RUNNER_PROGRAM_CAPTURE_H_
#define JUIZ_SERVICES_RUNNER_PROGRAM_CAPTURE_H_

#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "services/base/cancellation.h"
#include "services/base/fd.h"
#include "services/base/stream.h"
#include "services/blob/content.h"
#include "services/sandbox/sandbox.h"

namespace juiz {

// How long a wait on a running program may go without looking for a cancellation.
inline constexpr int kCancellationCheckMs = 10;

// A sealed memory file of the content as TextReader reads it.
absl::StatusOr<Fd> SealText(const Content& content);

// The same of its bytes as they are.
absl::StatusOr<Fd> SealBytes(const Content& content);

// Takes any number of bytes, and keeps only the first and the last few.
class Excerpt final : public ByteSink {
 public:
  absl::Status Write(absl::string_view bytes) override;

  // Whether `text` is in what was kept.
  bool Contains(absl::string_view text) const;

  // Printable lines made of at most the first `head` and the last `tail` bytes, with a note of what
  // lay between. Neither may pass kEndBytes.
  std::string Show(size_t head, size_t tail) const;

  // All that was written or, of more than twice kEndBytes, both ends and a note of the rest.
  std::string Bytes() const;

  static constexpr size_t kEndBytes = 32 << 10;

 private:
  std::string kept_;
  size_t size_ = 0;
};

struct Captured {
  Report report;
  // A sink answered OUT_OF_RANGE, so the run was ended.
  bool overflowed = false;
};

// Runs the command to its end with pipes for descriptors 1 and 2; its other descriptors stand. If
// `out` and `err` are one sink, they share a pipe. An error is the judge's own, or CANCELLED; after
// ABORTED, another try may well succeed.
absl::StatusOr<Captured> Capture(Sandbox& sandbox, Command& command, ByteSink& out, ByteSink& err,
                                 const Cancellation& cancellation);

}  // namespace juiz

#endif  // JUIZ_SERVICES_RUNNER_PROGRAM_CAPTURE_H_
