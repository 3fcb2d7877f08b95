// A runner is a solution, ready to run: a plugin's solver or a contestant's program. It turns
// inputs into outputs and says how each run ended. Whether an output is right is the judge's
// business.

#ifndef JUIZ_SERVICES_RUNNER_RUNNER_H_
#define JUIZ_SERVICES_RUNNER_RUNNER_H_

#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "juiz/v1/result.pb.h"
#include "services/base/cancellation.h"
#include "services/blob/content.h"

namespace juiz {

struct Outcome {
  // Unchecked when the run ended well. The judge's own failure is a judge error, never another.
  v1::Verdict verdict = v1::VERDICT_UNCHECKED;
  // Why it did not end well: printable UTF-8, a few KiB at most.
  std::string message;
  absl::Duration cpu_time;
  absl::Duration wall_time;
  int64_t memory_bytes = 0;
  Content output;

  bool ended_well() const { return verdict == v1::VERDICT_UNCHECKED; }
};

// Thread-safe: every slot uses the same runner at once.
class Runner {
 public:
  virtual ~Runner() = default;

  // The most inputs that are worth giving to one call of Run.
  virtual size_t batch_size() const = 0;

  // Runs the inputs in order, and calls `report` with each outcome. It may stop early, after at
  // least one, so as not to keep the slot for long. Once cancelled it returns soon, and what it
  // reports then means nothing.
  virtual void Run(absl::Span<const Content* const> inputs, const Cancellation& cancellation,
                   absl::FunctionRef<void(Outcome&)> report) const = 0;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_RUNNER_RUNNER_H_
