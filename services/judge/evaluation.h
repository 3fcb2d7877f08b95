#ifndef JUIZ_SERVICES_JUDGE_EVALUATION_H_
#define JUIZ_SERVICES_JUDGE_EVALUATION_H_

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "juiz/v1/judge.pb.h"
#include "services/judge/ordered_executor.h"
#include "services/judge/pipeline.h"
#include "services/judge/scorer.h"

namespace juiz {

// The results of consecutive tests.
struct TestResults {
  v1::ResultBatch batch;
  // If outputs were asked for, there is one for each result.
  std::vector<Content> outputs;
  // About how much the results take, without their outputs.
  int64_t bytes = 0;
};

// An evaluation starts, may compile, gives the results of its tests in order, and sums them up.
using EvaluationEvent =
    std::variant<v1::EvaluateStarted, v1::CompileResult, TestResults, v1::Summary>;

// An Evaluation takes one solution through a stream of tests. Nothing in it blocks, and what it
// holds is bounded: a caller that takes no results soon finds that no tests are wanted.
// Thread-safe.
class Evaluation final : public OrderedExecutor<TestResults> {
 public:
  struct Options {
    v1::EvaluateStarted started;
    // Runs in a slot, before any test. Its error ends the evaluation.
    std::function<absl::StatusOr<BuiltPipeline>(const Cancellation&)> build;
    std::unique_ptr<Scorer> scorer = std::make_unique<EvenScorer>();
    bool return_outputs = false;
    Priority priority = Priority::kLive;
    // Called from a slot, with no lock held, when Next may have something new.
    std::function<void()> on_progress;
    // The slot time counts against this caller.
    std::string caller;
    bool return_failures = false;
    // Whether the tests are the problem's. A caller has no use for copies of its own.
    bool problem_tests = false;
    // Runs in a slot, after the last test, if the scorer needs a grader.
    std::function<void(Scorer&, const Cancellation&)> regrade;
  };

  using Tests = std::shared_ptr<const std::vector<Test>>;

  static std::shared_ptr<Evaluation> Start(Scheduler& scheduler, Options options);

  // Whether the caller should add more now. It can only become true through Next.
  bool WantsTests() const;
  absl::Status Add(Tests tests);
  // Says that no more tests will come.
  void Close();
  // Stops the runs in progress and starts no more.
  void Cancel();

  // The next event, if it is ready. A summary or an error is the last. One caller at a time.
  absl::StatusOr<std::optional<EvaluationEvent>> Next();

 private:
  Evaluation(Scheduler& scheduler, Options options);

  void Build();
  // These two need the lock. The first starts the regrading if it is due.
  bool IsScored();
  absl::Span<const Test> TestsAt(int64_t first, int64_t count) const;

  Batch Run(int64_t first, int64_t count, bool needed, const Cancellation& cancellation) override;
  int64_t batch_size() const override { return pipeline_ ? pipeline_->batch_size() : 1; }
  bool Needs(int64_t test) const override { return pipeline_ && options_.scorer->Needs(test); }
  bool IsSpeculative() const override { return options_.scorer->skips_by_groups(); }
  void Settle(TestResults& results) override;

  const Options options_;
  // It ends the jobs that are not tests.
  Cancellation building_;
  // It is set before the first job is added, and stays null if the solution does not compile.
  std::unique_ptr<const Pipeline> pipeline_;

  mutable std::mutex mutex_;
  absl::Status status_;
  bool built_ = false;
  bool closed_ = false;
  bool regrading_ = false;
  bool regraded_ = false;
  v1::Verdict compile_verdict_ = v1::VERDICT_ACCEPTED;
  // The events that come before the results.
  std::deque<EvaluationEvent> preamble_;
  // The tests whose results have not all been taken, by the index of the first.
  std::map<int64_t, Tests> tests_;
  int64_t test_count_ = 0;
  int64_t result_count_ = 0;
  int64_t pending_bytes_ = 0;
  absl::flat_hash_set<std::string> group_names_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_EVALUATION_H_
