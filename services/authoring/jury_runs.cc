#include "services/authoring/jury_runs.h"

#include <algorithm>
#include <atomic>
#include <thread>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "services/base/status.h"

namespace juiz {
namespace {

constexpr absl::Duration kProgressEvery = absl::Milliseconds(100);
constexpr absl::Duration kLookForCancellationEvery = absl::Milliseconds(20);

class Doorbell {
 public:
  void Ring() {
    const absl::MutexLock lock(&mutex_);
    rung_ = true;
  }

  void Await(absl::Duration timeout) {
    const absl::MutexLock lock(&mutex_);
    mutex_.AwaitWithTimeout(absl::Condition(&rung_), timeout);
    rung_ = false;
  }

 private:
  absl::Mutex mutex_;
  bool rung_ = false;
};

}  // namespace

void JuryRuns::Report(absl::string_view activity, size_t done, size_t total) {
  const std::lock_guard lock(mutex_);
  if (done > 0 && absl::Now() - last_report_ < kProgressEvery) return;
  on_progress_(absl::StrCat(activity, ": ", done, " of ", total));
  last_report_ = absl::Now();
}

absl::Status JuryRuns::ForEach(absl::string_view activity, size_t count,
                               absl::FunctionRef<absl::Status(size_t)> job) {
  if (count == 0) return absl::OkStatus();
  Report(activity, 0, count);
  std::vector<absl::Status> results(count);
  std::atomic<size_t> next = 0;
  std::atomic<size_t> done = 0;
  const auto work = [&] {
    for (size_t i = next++; i < count; i = next++) {
      results[i] = cancellation_.cancelled() ? absl::CancelledError() : job(i);
      if (!results[i].ok()) next = count;
      Report(activity, ++done, count);
    }
  };
  // A job that is compiling has work for one slot only, and none while it is being wound up.
  std::vector<std::jthread> threads(std::min<size_t>(count, judge_.slots() + 1));
  for (std::jthread& thread : threads) thread = std::jthread(work);
  threads.clear();
  const auto failed = std::ranges::find_if_not(results, &absl::Status::ok);
  return failed == results.end() ? absl::OkStatus() : *failed;
}

absl::StatusOr<Content> JuryRuns::Run(const Code& code, const std::vector<std::string>& arguments,
                                      const std::string& file) {
  Outcome outcome = judge_.RunCode(code, arguments, Content(), file, cancellation_);
  if (cancellation_.cancelled()) return absl::CancelledError();
  if (!outcome.ended_well()) return absl::FailedPreconditionError(outcome.message);
  return std::move(outcome.output);
}

absl::Status JuryRuns::Evaluate(const std::shared_ptr<const LoadedProblem>& loaded,
                                const Code& code, const Limits& limits, bool return_outputs,
                                absl::FunctionRef<absl::Status(const v1::EvaluateResponse&)> take) {
  const auto start = [&](Judge& judge, std::function<void()> on_progress) {
    return judge.EvaluateCode(loaded, code, limits, /*run_every_test=*/true, return_outputs,
                              std::move(on_progress));
  };
  return Follow(start, take);
}

absl::Status JuryRuns::Follow(Start start,
                              absl::FunctionRef<absl::Status(const v1::EvaluateResponse&)> take,
                              absl::Time deadline) {
  const auto bell = std::make_shared<Doorbell>();
  JUIZ_ASSIGN_OR_RETURN(const std::shared_ptr<Evaluation> evaluation,
                        start(judge_, [bell] { bell->Ring(); }));
  const absl::Cleanup stop = [&] { evaluation->Cancel(); };
  while (!cancellation_.cancelled()) {
    if (absl::Now() >= deadline) return absl::DeadlineExceededError("its time ran out");
    JUIZ_ASSIGN_OR_RETURN(const std::optional<v1::EvaluateResponse> response, evaluation->Next());
    if (!response) {
      bell->Await(kLookForCancellationEvery);
      continue;
    }
    JUIZ_RETURN_IF_ERROR(take(*response));
    if (response->has_summary()) return absl::OkStatus();
  }
  return absl::CancelledError();
}

bool IsLabelledAccepted(const JurySubmission& submission) {
  return submission.permitted == std::set{v1::VERDICT_ACCEPTED} &&
         submission.full_score.value_or(true);
}

}  // namespace juiz
