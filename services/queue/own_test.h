// A submission's own test runs a source on the caller's input, with or without a problem.

#ifndef JUIZ_SERVICES_QUEUE_OWN_TEST_H_
#define JUIZ_SERVICES_QUEUE_OWN_TEST_H_

#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "juiz/v1/submission.pb.h"
#include "services/judge/judge.h"

namespace juiz {

// RESOURCE_EXHAUSTED if it is too large, and INVALID_ARGUMENT if it asks for too much.
absl::Status CheckOwnTest(const v1::OwnTest& test);

// An OwnTestRun runs a test that CheckOwnTest has passed, and reports it in the events of an
// evaluation. Its result holds the program's output. Each run is a job of its own, so other
// callers can have the slot between two runs. Thread-safe.
class OwnTestRun : public std::enable_shared_from_this<OwnTestRun> {
 public:
  // `loaded` may be null. A problem only says how the source is compiled and run.
  // `on_progress` is called when Next has something new.
  static absl::StatusOr<std::shared_ptr<OwnTestRun>> Start(
      Judge& judge, std::shared_ptr<const LoadedProblem> loaded,
      const v1::CreateSubmissionRequest& submission, Priority priority, std::string caller,
      std::function<void()> on_progress);

  absl::StatusOr<std::optional<EvaluationEvent>> Next();
  void Cancel() { cancellation_.Cancel(); }

 private:
  OwnTestRun(Judge& judge, v1::OwnTest test, Priority priority, std::string caller,
             std::function<void()> on_progress)
      : judge_(judge),
        test_(std::move(test)),
        priority_(priority),
        caller_(std::move(caller)),
        on_progress_(std::move(on_progress)) {}

  void RunOnce();
  void Take(const RunResult& run);
  v1::TestResult ResultOfRun(const Outcome& outcome) const;
  void Emit(absl::StatusOr<EvaluationEvent> event);

  Judge& judge_;
  const v1::OwnTest test_;
  const Priority priority_;
  const std::string caller_;
  const std::function<void()> on_progress_;
  std::shared_ptr<const LoadedProblem> loaded_;
  RunRequest request_;
  Cancellation cancellation_;

  // These add up the runs so far.
  uint32_t runs_ = 0;
  absl::Duration cpu_time_;
  int64_t memory_bytes_ = 0;

  std::mutex mutex_;
  std::deque<absl::StatusOr<EvaluationEvent>> events_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_QUEUE_OWN_TEST_H_
