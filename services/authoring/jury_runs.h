#ifndef JUIZ_SERVICES_AUTHORING_JURY_RUNS_H_
#define JUIZ_SERVICES_AUTHORING_JURY_RUNS_H_

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "services/authoring/ordered_jobs.h"
#include "services/base/clock.h"
#include "services/judge/judge.h"

namespace juiz {

// JuryRuns does a problem setter's work on a judge, for a caller who waits for it and is not a
// slot. Once cancelled, each method soon says CANCELLED. Thread-safe.
class JuryRuns {
 public:
  // `on_progress` takes a line for a person to read, from one thread at a time.
  JuryRuns(
      Judge& judge, const Cancellation& cancellation,
      std::function<void(const std::string&)> on_progress = [](const std::string&) {},
      Clock clock = SteadyNow)
      : judge_(judge),
        cancellation_(cancellation),
        on_progress_(std::move(on_progress)),
        clock_(std::move(clock)) {}

  const Judge& judge() const { return judge_; }
  const Cancellation& cancellation() const { return cancellation_; }
  absl::Time Now() const { return clock_(); }

  // Says that `done` of `total` are done, unless it has just said something.
  void Report(absl::string_view activity, size_t done, size_t total);

  // Runs jobs in the judge's slots. Past `deadline` it cancels them, and says DEADLINE_EXCEEDED.
  template <typename Result>
  absl::Status InSlots(const OrderedJobs<Result>& jobs,
                       absl::Time deadline = absl::InfiniteFuture()) {
    JUIZ_RETURN_IF_ERROR(judge_.CheckHasSlots());
    return RunInOrder(judge_.scheduler(), jobs, [&] { return Check(deadline); });
  }

  // Calls `job` in a slot with each number below `count`. It gives the error of the lowest number
  // that fails.
  absl::Status EachInSlot(int64_t count, Priority priority,
                          absl::FunctionRef<absl::Status(int64_t, const Cancellation&)> job);

  // The same for jobs that call the methods below. They get enough threads to fill the slots.
  // Its reports also count the tests that they run. One call at a time.
  absl::Status ForEach(absl::string_view activity, size_t count,
                       absl::FunctionRef<absl::Status(size_t)> job);

  // Runs jury code. FAILED_PRECONDITION, naming the code, if it cannot be compiled.
  absl::StatusOr<Outcome> Try(const Code& code, Invocation invocation);
  // The same, but the run must also end well.
  absl::StatusOr<Outcome> Run(const Code& code, Invocation invocation);
  // The standard output of such a run, with no input and under the limits of all jury code.
  absl::StatusOr<Content> Run(const Code& code);

  // Gives `take` each event of an evaluation. An error from `take` ends it.
  absl::Status Evaluate(EvaluationRequest request,
                        absl::FunctionRef<absl::Status(EvaluationEvent&)> take);

 private:
  struct Activity {
    std::string name;
    size_t done = 0;
    size_t total = 0;
    size_t tests = 0;
  };

  // Needs the lock.
  void Say(const Activity& activity, bool is_new);
  // Adds to the counts of the running ForEach, if there is one.
  void Advance(size_t jobs, size_t tests);
  absl::Status Check(absl::Time deadline = absl::InfiniteFuture()) const;
  absl::Status Each(Scheduler& scheduler, int64_t count, Priority priority,
                    absl::FunctionRef<absl::Status(int64_t, const Cancellation&)> job);

  Judge& judge_;
  const Cancellation& cancellation_;
  std::mutex mutex_;
  const std::function<void(const std::string&)> on_progress_;
  const Clock clock_;
  absl::Time last_report_ = absl::InfinitePast();
  std::optional<Activity> running_;
};

// The results that an event holds, which may be none.
const google::protobuf::RepeatedPtrField<v1::TestResult>& ResultsIn(const EvaluationEvent& event);

// The cause of an error, without the advice or the log that its message may go on with.
std::string CauseOf(const absl::Status& error);

}  // namespace juiz

#endif  // JUIZ_SERVICES_AUTHORING_JURY_RUNS_H_
