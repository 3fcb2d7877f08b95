#include "services/judge/evaluation.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "services/base/api_limits.h"
#include "services/base/status.h"

namespace juiz {
namespace {

// The window of tests between Add and Next.
constexpr int64_t kMaxPendingTests = 8192;
constexpr int64_t kMaxPendingBytes = 4 * kMiB;

int64_t SizeOf(absl::Span<const Test> tests) {
  int64_t bytes = 0;
  for (const Test& test : tests) {
    bytes += std::ssize(test.name) + std::ssize(test.group) + test.input.size() +
             (test.answer ? test.answer->size() : 0);
  }
  return bytes;
}

void MarkSkipped(v1::TestResult& result) {
  v1::TestResult skipped;
  skipped.set_index(result.index());
  skipped.set_name(result.name());
  skipped.set_group(result.group());
  skipped.set_verdict(v1::VERDICT_SKIPPED);
  result = std::move(skipped);
}

}  // namespace

Evaluation::Evaluation(Scheduler& scheduler, Options options)
    : OrderedExecutor(scheduler, options.priority, options.on_progress, options.caller),
      options_(std::move(options)) {
  preamble_.emplace_back(options_.started);
}

std::shared_ptr<Evaluation> Evaluation::Start(Scheduler& scheduler, Options options) {
  std::shared_ptr<Evaluation> evaluation(new Evaluation(scheduler, std::move(options)));
  scheduler.Post([evaluation] { evaluation->Build(); }, evaluation->priority_, evaluation->caller_);
  return evaluation;
}

bool Evaluation::WantsTests() const {
  const std::lock_guard lock(mutex_);
  const int64_t pending = test_count_ - result_count_;
  return pending <= scheduler_.slots() ||
         (pending < kMaxPendingTests && pending_bytes_ < kMaxPendingBytes);
}

absl::Status Evaluation::Add(Tests tests) {
  if (tests->empty()) return absl::OkStatus();
  const int64_t count = std::ssize(*tests);
  const std::lock_guard lock(mutex_);
  if (closed_)
    return absl::InvalidArgumentError(
        "no tests may be sent along with problem_tests, or after `ends_program`");
  if (test_count_ + count > kMaxTests) {
    return absl::ResourceExhaustedError(absl::StrCat("more than ", kMaxTests, " tests"));
  }
  for (size_t i = 0; i < tests->size(); ++i) {
    const std::string& group = (*tests)[i].group;
    if (i == 0 || group != (*tests)[i - 1].group) group_names_.insert(group);
  }
  if (std::ssize(group_names_) > kMaxGroups) {
    return absl::ResourceExhaustedError(
        absl::StrCat("the tests are in more than ", kMaxGroups, " groups"));
  }
  pending_bytes_ += SizeOf(*tests);
  tests_[test_count_] = std::move(tests);
  test_count_ += count;
  if (built_) AddJobs(count);
  return absl::OkStatus();
}

void Evaluation::Close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  if (test_count_ == 0) status_.Update(absl::InvalidArgumentError("there is no test"));
}

void Evaluation::Cancel() {
  const std::lock_guard lock(mutex_);
  status_.Update(absl::CancelledError("the evaluation was cancelled"));
  building_.Cancel();
  CancelJobs();
}

void Evaluation::Build() {
  if (building_.cancelled()) return;
  absl::StatusOr<BuiltPipeline> built = options_.build(building_);
  std::unique_lock lock(mutex_);
  status_.Update(built.status());
  if (built.ok()) {
    if (built->compile) {
      compile_verdict_ = built->compile->verdict();
      preamble_.emplace_back(*std::move(built->compile));
    }
    pipeline_ = std::move(built->pipeline);
    built_ = true;
    for (const auto& [first, tests] : tests_) AddJobs(std::ssize(*tests));
  }
  lock.unlock();
  on_progress_();
}

bool Evaluation::IsScored() {
  if (regrading_) return regraded_;
  if (pipeline_ == nullptr || !options_.scorer->needs_grader()) return true;
  regrading_ = true;
  const auto regrade = [this, self = shared_from_this()] {
    options_.regrade(*options_.scorer, building_);
    std::unique_lock lock(mutex_);
    regraded_ = true;
    lock.unlock();
    on_progress_();
  };
  scheduler_.Post(regrade, priority_, caller_);
  return false;
}

absl::Span<const Test> Evaluation::TestsAt(int64_t first, int64_t count) const {
  const auto& [start, tests] = *std::prev(tests_.upper_bound(first));
  return absl::MakeSpan(*tests).subspan(first - start, count);
}

Evaluation::Batch Evaluation::Run(int64_t first, int64_t count, bool needed,
                                  const Cancellation& cancellation) {
  std::unique_lock lock(mutex_);
  const absl::Span<const Test> tests = TestsAt(first, count);
  lock.unlock();

  Batch done{.count = 0};
  TestResults& results = done.result;
  const auto add = [&](v1::TestResult& result, Content& output) {
    const Test& test = tests[done.count];
    result.set_index(first + done.count++);
    if (!test.name.empty()) result.set_name(test.name);
    if (!test.group.empty()) result.set_group(test.group);
    if (options_.return_outputs && output.size() > 0) result.clear_output();
    if (!options_.problem_tests) {
      result.clear_input();
      result.clear_answer();
    }
    // Measuring a message is slow, and one that is accepted holds little.
    results.bytes +=
        result.verdict() != v1::VERDICT_ACCEPTED
            ? 64 + result.ByteSizeLong()
            : 128 + test.name.size() + test.group.size() + result.jury_message().size();
    *results.batch.add_results() = std::move(result);
    if (options_.return_outputs)
      done.bytes += results.outputs.emplace_back(std::move(output)).size();
  };
  if (needed) pipeline_->Run(tests, cancellation, add, options_.return_failures);
  while (!needed && done.count < count) {
    v1::TestResult result;
    Content none;
    add(result, none);
  }
  done.bytes += results.bytes;
  return done;
}

// Whatever ran ahead on other slots, a test that is not needed counts as skipped.
void Evaluation::Settle(TestResults& results) {
  for (int i = 0; i < results.batch.results_size(); ++i) {
    v1::TestResult& result = *results.batch.mutable_results(i);
    if (!Needs(result.index())) {
      MarkSkipped(result);
      if (options_.return_outputs) results.outputs[i] = Content();
    }
    options_.scorer->Add(result);
  }
}

absl::StatusOr<std::optional<EvaluationEvent>> Evaluation::Next() {
  const std::lock_guard lock(mutex_);
  JUIZ_RETURN_IF_ERROR(status_);
  std::optional<EvaluationEvent> event;
  if (!preamble_.empty()) {
    event = std::move(preamble_.front());
    preamble_.pop_front();
  } else if (std::optional<Batch> done = Take()) {
    pending_bytes_ -= SizeOf(TestsAt(result_count_, done->count));
    result_count_ += done->count;
    const auto oldest = tests_.begin();
    if (oldest->first + std::ssize(*oldest->second) == result_count_) tests_.erase(oldest);
    event = std::move(done->result);
  } else if (closed_ && result_count_ == test_count_ && IsScored()) {
    v1::Summary summary = options_.scorer->Finish();
    if (compile_verdict_ != v1::VERDICT_ACCEPTED) summary.set_verdict(compile_verdict_);
    event = std::move(summary);
  }
  return event;
}

}  // namespace juiz
