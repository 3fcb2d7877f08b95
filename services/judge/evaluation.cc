#include "services/judge/evaluation.h"

#include <algorithm>

#include "services/base/api_limits.h"
#include "services/base/status.h"

namespace juiz {
namespace {

// The window of tests between Add and Next.
constexpr int64_t kMaxPendingTests = 8192;
constexpr int64_t kMaxPendingBytes = 4 * kMiB;
// Past this much unsent output, only the test that everything waits for may run.
constexpr int64_t kMaxHeldBytes = 16 * kMiB;
// Well under the 4 MiB that gRPC clients accept by default.
constexpr int64_t kMaxBatchBytes = kMiB;

constexpr int64_t kPreparing = -1;

int64_t SizeOf(const Test& test) {
  return std::ssize(test.name) + std::ssize(test.group) + test.input.size() +
         (test.answer ? test.answer->size() : 0);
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
    : scheduler_(scheduler), options_(std::move(options)) {
  *preamble_.emplace_back().mutable_started() = options_.started;
}

std::shared_ptr<Evaluation> Evaluation::Start(Scheduler& scheduler, Options options) {
  std::shared_ptr<Evaluation> evaluation(new Evaluation(scheduler, std::move(options)));
  scheduler.Post([evaluation] { evaluation->Prepare(); }, evaluation->options_.priority);
  return evaluation;
}

bool Evaluation::WantsTests() const {
  const std::lock_guard lock(mutex_);
  const int64_t pending = added_ - sent_;
  return pending <= scheduler_.slots() ||
         (pending < kMaxPendingTests && test_bytes_ < kMaxPendingBytes);
}

absl::Status Evaluation::Add(Tests tests) {
  if (tests->empty()) return absl::OkStatus();
  int64_t bytes = 0;
  for (const Test& test : *tests) bytes += SizeOf(test);
  const std::lock_guard lock(mutex_);
  if (closed_) return absl::InvalidArgumentError("no tests may be sent along with problem_tests");
  const int64_t count = std::ssize(*tests);
  if (added_ + count > kMaxTests) {
    return absl::ResourceExhaustedError(absl::StrCat("more than ", kMaxTests, " tests"));
  }
  const absl::Span<const Test> all = *tests;
  waiting_[added_] = {std::move(tests), all};
  added_ += count;
  waiting_count_ += count;
  test_bytes_ += bytes;
  Dispatch();
  return absl::OkStatus();
}

void Evaluation::Close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  if (added_ == 0) status_.Update(absl::InvalidArgumentError("there is no test"));
}

void Evaluation::Cancel() {
  const std::lock_guard lock(mutex_);
  status_.Update(absl::CancelledError("the evaluation was cancelled"));
  for (auto& [first, cancellation] : running_) cancellation.Cancel();
}

void Evaluation::Prepare() {
  std::unique_lock lock(mutex_);
  if (!status_.ok()) return;
  const Cancellation& cancellation = running_[kPreparing];
  lock.unlock();
  absl::StatusOr<Preparation> preparation = options_.prepare(cancellation);

  lock.lock();
  running_.erase(kPreparing);
  status_.Update(preparation.status());
  if (preparation.ok()) {
    if (preparation->compile) *preamble_.emplace_back().mutable_compile() = *preparation->compile;
    pipeline_ = std::move(preparation->pipeline);
    if (pipeline_ == nullptr) last_to_run_ = -1;
    prepared_ = true;
    Dispatch();
  }
  lock.unlock();
  options_.on_progress();
}

bool Evaluation::MayRun() const {
  return status_.ok() && prepared_ && !waiting_.empty() &&
         (held_bytes_ < kMaxHeldBytes || waiting_.begin()->first == sent_);
}

void Evaluation::Dispatch() {
  if (!MayRun()) return;
  const int64_t wanted =
      std::min<int64_t>(scheduler_.slots(), waiting_count_ + std::ssize(running_));
  for (; jobs_ < wanted; ++jobs_) {
    scheduler_.Post([self = shared_from_this()] { self->RunSome(); }, options_.priority);
  }
}

bool Evaluation::Skips(int64_t test) const {
  return test > last_to_run_ || (options_.groups && !options_.groups->Needs(test));
}

size_t Evaluation::ShareOf(int64_t first, size_t count) const {
  if (Skips(first)) {
    size_t skipped = 1;
    while (skipped < count && Skips(first + skipped)) ++skipped;
    return skipped;
  }
  // A run that may turn out not to be needed must be one that can be cancelled alone.
  if (options_.groups && options_.groups->may_skip()) return 1;
  return std::clamp<size_t>(waiting_count_ / scheduler_.slots(), 1, pipeline_->batch_size());
}

void Evaluation::RunSome() {
  std::unique_lock lock(mutex_);
  // A test that may yet be skipped gives way to other work. The run in progress dispatches again.
  const auto gives_way = [&] {
    return options_.groups && options_.groups->may_skip() && !running_.empty() &&
           scheduler_.has_waiting_jobs();
  };
  if (!MayRun() || gives_way()) {
    --jobs_;
    return;
  }
  // Takes no more than its share, and gives back what the pipeline does not get to in one go.
  const int64_t first = waiting_.begin()->first;
  Slice slice = std::move(waiting_.extract(waiting_.begin()).mapped());
  const bool skip = Skips(first);
  const size_t share = ShareOf(first, slice.tests.size());
  const auto give_back = [&](size_t kept) {
    if (kept >= slice.tests.size()) return;
    waiting_[first + kept] = {slice.owner, slice.tests.subspan(kept)};
    waiting_count_ += slice.tests.size() - kept;
    slice.tests = slice.tests.first(kept);
  };
  waiting_count_ -= slice.tests.size();
  give_back(share);
  const Cancellation& cancellation = running_[first];
  lock.unlock();

  std::vector<Judged> all = Judge(slice.tests, first, skip, cancellation);

  lock.lock();
  running_.erase(first);
  size_t done = 0;
  for (Judged& judged : all) {
    done += judged.batch.results_size();
    Keep(std::move(judged));
  }
  give_back(done);
  --jobs_;
  Dispatch();
  const bool next_is_ready = first == sent_;
  lock.unlock();
  if (next_is_ready) options_.on_progress();
}

std::vector<Evaluation::Judged> Evaluation::Judge(absl::Span<const Test> tests, int64_t first,
                                                  bool skip,
                                                  const Cancellation& cancellation) const {
  std::vector<Judged> all;
  size_t next = 0;
  const auto add = [&](v1::TestResult& result, Content& output) {
    if (all.empty() || all.back().output || all.back().held_bytes > kMaxBatchBytes) {
      all.emplace_back();
    }
    Judged& judged = all.back();
    const Test& test = tests[next];
    result.set_index(first + next++);
    if (!test.name.empty()) result.set_name(test.name);
    if (!test.group.empty()) result.set_group(test.group);
    judged.test_bytes += SizeOf(test);
    judged.held_bytes += 64 + std::ssize(test.name) + std::ssize(test.group) +
                         (result.message().empty() ? 0 : 512 + std::ssize(result.message())) +
                         std::ssize(result.jury_message());
    if (options_.return_outputs) {
      judged.held_bytes += output.size();
      if (output.in_memory() != nullptr && output.size() <= kChunkBytes) {
        result.set_output(*output.in_memory());
      } else {
        judged.output = std::move(output);
      }
    }
    *judged.batch.add_results() = std::move(result);
  };

  if (!skip) pipeline_->Run(tests, cancellation, add);
  while (skip && next < tests.size()) {
    v1::TestResult result;
    Content none;
    result.set_verdict(v1::VERDICT_SKIPPED);
    add(result, none);
  }
  return all;
}

void Evaluation::Keep(Judged judged) {
  if (options_.stop_on_failure && !options_.groups) {
    for (const v1::TestResult& result : judged.batch.results()) {
      if (IsFailure(result.verdict()))
        last_to_run_ = std::min<int64_t>(last_to_run_, result.index());
    }
    for (auto& [first, cancellation] : running_) {
      if (first > last_to_run_) cancellation.Cancel();
    }
  }
  held_bytes_ += judged.held_bytes;
  const int64_t first = judged.batch.results(0).index();
  judged_[first] = std::move(judged);
  if (options_.groups) Settle();
}

// A result stands only once all before it are known, whatever ran ahead on other slots.
void Evaluation::Settle() {
  for (auto next = judged_.find(settled_); next != judged_.end(); next = judged_.find(settled_)) {
    Judged& judged = next->second;
    for (v1::TestResult& result : *judged.batch.mutable_results()) {
      if (Skips(settled_++)) {
        MarkSkipped(result);
        judged.output.reset();
      }
      options_.groups->Add(result);
    }
  }
  for (auto& [first, cancellation] : running_) {
    if (Skips(first)) cancellation.Cancel();
  }
}

absl::StatusOr<std::optional<v1::EvaluateResponse>> Evaluation::Next() {
  std::unique_lock lock(mutex_);
  JUIZ_RETURN_IF_ERROR(status_);
  if (!preamble_.empty()) {
    v1::EvaluateResponse response = std::move(preamble_.front());
    preamble_.pop_front();
    if (response.has_compile()) compile_verdict_ = response.compile().verdict();
    return response;
  }
  if (!sending_ && judged_.contains(sent_)) {
    sending_ = std::move(judged_.extract(sent_).mapped());
    sent_ += sending_->batch.results_size();
    test_bytes_ -= sending_->test_bytes;
    held_bytes_ -= sending_->held_bytes;
    Dispatch();
  }
  const bool finished = closed_ && sent_ == added_;
  lock.unlock();

  if (sending_) return NextOf(*sending_);
  if (!finished) return std::nullopt;
  v1::EvaluateResponse response;
  *response.mutable_summary() = scorer_.Finish();
  if (options_.groups) options_.groups->Finish(*response.mutable_summary());
  if (options_.conclude) options_.conclude(*response.mutable_summary());
  if (compile_verdict_ != v1::VERDICT_ACCEPTED) {
    response.mutable_summary()->set_verdict(compile_verdict_);
  }
  return response;
}

// The results before a large output, then that output in pieces, then its own result.
absl::StatusOr<std::optional<v1::EvaluateResponse>> Evaluation::NextOf(Judged& judged) {
  v1::EvaluateResponse response;
  auto& results = *judged.batch.mutable_results();
  if (judged.output && results.size() == 1 && !stopped_) {
    if (!output_reader_) output_reader_.emplace(*judged.output);
    std::string piece = output_reader_->TakeNext();
    JUIZ_RETURN_IF_ERROR(WithContext("an output", output_reader_->status()));
    if (!piece.empty()) {
      response.set_output(std::move(piece));
      return response;
    }
    output_reader_.reset();
  }

  auto& batch = *response.mutable_batch()->mutable_results();
  batch.Swap(&results);
  if (judged.output && batch.size() > 1) {
    results.AddAllocated(batch.ReleaseLast());
  } else {
    sending_.reset();
  }
  for (v1::TestResult& result : batch) {
    // Whatever happened to run on another slot, the results do not depend on it.
    if (stopped_) MarkSkipped(result);
    stopped_ |= options_.stop_on_failure && IsFailure(result.verdict());
    JUIZ_RETURN_IF_ERROR(scorer_.Add(result));
  }
  return response;
}

}  // namespace juiz
