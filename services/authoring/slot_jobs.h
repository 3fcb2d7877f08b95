#ifndef JUIZ_SERVICES_AUTHORING_SLOT_JOBS_H_
#define JUIZ_SERVICES_AUTHORING_SLOT_JOBS_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "services/judge/judge.h"

namespace juiz {

// Numbered jobs that run on all slots, as the tests of an evaluation, and are taken in order. So
// what comes of them does not depend on how many slots there are.
struct SlotJobs {
  // How many may have started, now that `taken` have been taken. The run ends when that is no more.
  absl::FunctionRef<int64_t(int64_t taken)> allowed;
  // Runs in a slot. True makes this the last job to be taken, and stops the later ones.
  absl::FunctionRef<bool(int64_t job, const Cancellation&)> run;
  // Runs on the caller's thread, and sees what `run` wrote.
  absl::FunctionRef<absl::Status(int64_t job)> take;
  // Once it passes, the jobs are cancelled and the run says DEADLINE_EXCEEDED.
  absl::Time deadline = absl::InfiniteFuture();
};

// Where such jobs run, for a caller who waits for them and is not a slot.
class Slots {
 public:
  Slots(Judge& judge, Priority priority, const Cancellation& cancellation)
      : judge_(judge), priority_(priority), cancellation_(cancellation) {}

  Judge& judge() const { return judge_; }

  // When it returns, no job is running. Once cancelled, it soon says CANCELLED.
  absl::Status Run(const SlotJobs& jobs) const;

  // Runs all of `count` jobs, unless one of them is the last.
  absl::Status Run(int64_t count, absl::FunctionRef<bool(int64_t, const Cancellation&)> run) const;

 private:
  Judge& judge_;
  const Priority priority_;
  const Cancellation& cancellation_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_AUTHORING_SLOT_JOBS_H_
