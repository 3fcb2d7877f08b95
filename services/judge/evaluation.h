#ifndef JUIZ_SERVICES_JUDGE_EVALUATION_H_
#define JUIZ_SERVICES_JUDGE_EVALUATION_H_

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "juiz/v1/judge.pb.h"
#include "services/judge/group_scorer.h"
#include "services/judge/pipeline.h"
#include "services/judge/scheduler.h"
#include "services/judge/scorer.h"

namespace juiz {

// One solution on its way through a stream of tests. Tests run on all slots at once, and results
// come out in order. Nothing blocks, and what is held in between is bounded: a caller that takes no
// results soon finds that no tests are wanted, and no slot waits for it. Thread-safe.
class Evaluation : public std::enable_shared_from_this<Evaluation> {
 public:
  struct Preparation {
    // Null if `compile` reports a failure.
    std::unique_ptr<Pipeline> pipeline;
    std::optional<v1::CompileResult> compile;
  };

  struct Options {
    v1::EvaluateStarted started;
    // Runs in a slot, before any test. Its error ends the evaluation.
    std::function<absl::StatusOr<Preparation>(const Cancellation&)> prepare;
    // If set, it scores the tests and says which to skip. Otherwise groups share 100 points evenly.
    std::unique_ptr<GroupScorer> groups;
    // If set, it adds to the summary.
    std::function<void(v1::Summary&)> conclude;
    bool return_outputs = false;
    bool stop_on_failure = false;
    Priority priority = Priority::kLive;
    // Called from a slot, with no lock held, when Next may have something new.
    std::function<void()> on_progress;
  };

  using Tests = std::shared_ptr<const std::vector<Test>>;

  static std::shared_ptr<Evaluation> Start(Scheduler& scheduler, Options options);

  // Whether the caller should add more now. It can only become true through Next.
  bool WantsTests() const;
  absl::Status Add(Tests tests);
  // No more tests will come.
  void Close();

  // Stops the runs in progress and starts no more.
  void Cancel();

  // The next response, if it is ready. A summary or an error is the last. One caller at a time.
  absl::StatusOr<std::optional<v1::EvaluateResponse>> Next();

 private:
  // Consecutive tests that have not run.
  struct Slice {
    Tests owner;
    absl::Span<const Test> tests;
  };
  // Consecutive results that have not been sent.
  struct Judged {
    v1::ResultBatch batch;
    // Of the last test, if it is too large to go in its result.
    std::optional<Content> output;
    int64_t test_bytes = 0;
    int64_t held_bytes = 0;
  };

  Evaluation(Scheduler& scheduler, Options options);

  void Prepare();
  void RunSome();
  std::vector<Judged> Judge(absl::Span<const Test> tests, int64_t first, bool skip,
                            const Cancellation& cancellation) const;
  absl::StatusOr<std::optional<v1::EvaluateResponse>> NextOf(Judged& judged);

  // These need the lock.
  bool MayRun() const;
  void Dispatch();
  void Keep(Judged judged);
  void Settle();
  bool Skips(int64_t test) const;
  size_t ShareOf(int64_t first, size_t count) const;

  Scheduler& scheduler_;
  const Options options_;

  mutable std::mutex mutex_;
  absl::Status status_;
  bool prepared_ = false;
  bool closed_ = false;
  std::unique_ptr<Pipeline> pipeline_;
  std::deque<v1::EvaluateResponse> preamble_;
  // Each by the index of its first test.
  std::map<int64_t, Slice> waiting_;
  std::map<int64_t, Cancellation> running_;
  std::map<int64_t, Judged> judged_;
  int jobs_ = 0;  // Posted or running.
  int64_t added_ = 0;
  int64_t waiting_count_ = 0;
  int64_t sent_ = 0;
  int64_t settled_ = 0;     // Given to `options_.groups`.
  int64_t test_bytes_ = 0;  // Of tests that are added but not sent.
  int64_t held_bytes_ = 0;  // Of all in `judged_`.
  int64_t last_to_run_ = INT64_MAX;

  // For the caller of Next alone.
  Scorer scorer_;
  v1::Verdict compile_verdict_ = v1::VERDICT_ACCEPTED;
  std::optional<Judged> sending_;
  std::optional<ContentReader> output_reader_;
  bool stopped_ = false;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_EVALUATION_H_
