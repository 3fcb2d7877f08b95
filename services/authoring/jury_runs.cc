#include "services/authoring/jury_runs.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "services/base/future.h"

namespace juiz {
namespace {

constexpr absl::Duration kProgressEvery = absl::Milliseconds(100);

}  // namespace

void JuryRuns::Report(absl::string_view activity, size_t done, size_t total) {
  const std::lock_guard lock(mutex_);
  Say({std::string(activity), done, total}, /*is_new=*/done == 0);
}

void JuryRuns::Say(const Activity& activity, bool is_new) {
  if (!is_new && Now() - last_report_ < kProgressEvery) return;
  std::string line = absl::StrCat(activity.name, ": ", activity.done, " of ", activity.total);
  if (activity.tests > 0) {
    absl::StrAppend(&line, ", ", activity.tests, activity.tests == 1 ? " test run" : " tests run");
  }
  on_progress_(line);
  last_report_ = Now();
}

void JuryRuns::Advance(size_t jobs, size_t tests) {
  const std::lock_guard lock(mutex_);
  if (!running_ || jobs + tests == 0) return;
  running_->done += jobs;
  running_->tests += tests;
  Say(*running_, /*is_new=*/false);
}

absl::Status JuryRuns::Check(absl::Time deadline) const {
  if (cancellation_.cancelled()) return absl::CancelledError();
  return Now() < deadline ? absl::OkStatus() : absl::DeadlineExceededError("its time ran out");
}

absl::Status JuryRuns::Each(Scheduler& scheduler, int64_t count, Priority priority,
                            absl::FunctionRef<absl::Status(int64_t, const Cancellation&)> job) {
  return RunInOrder<absl::Status>(
      scheduler,
      {.allowed = [&](int64_t) { return count; },
       .run = job,
       .is_last = [](const absl::Status& status) { return !status.ok(); },
       .take = [](int64_t, absl::Status& status) { return status; },
       .priority = priority},
      [this] { return Check(); });
}

absl::Status JuryRuns::EachInSlot(
    int64_t count, Priority priority,
    absl::FunctionRef<absl::Status(int64_t, const Cancellation&)> job) {
  JUIZ_RETURN_IF_ERROR(judge_.CheckHasSlots());
  return Each(judge_.scheduler(), count, priority, job);
}

absl::Status JuryRuns::ForEach(absl::string_view activity, size_t count,
                               absl::FunctionRef<absl::Status(size_t)> job) {
  if (count == 0) return absl::OkStatus();
  {
    const std::lock_guard lock(mutex_);
    running_ = Activity{.name = std::string(activity), .total = count};
    Say(*running_, /*is_new=*/true);
  }
  const absl::Cleanup end = [this] {
    const std::lock_guard lock(mutex_);
    running_.reset();
  };
  // There is one more than the slots, since a job has no work for them while it is being wound up.
  Scheduler threads(std::min<int>(count, judge_.slots() + 1));
  return Each(threads, count, Priority::kLive, [&](int64_t i, const Cancellation&) {
    absl::Status status = job(i);
    Advance(/*jobs=*/1, /*tests=*/0);
    return status;
  });
}

absl::StatusOr<Content> JuryRuns::Run(const Code& code) {
  JUIZ_ASSIGN_OR_RETURN(Outcome outcome, Run(code, {.limits = judge_.jury_limits()}));
  return std::move(outcome.output);
}

absl::StatusOr<Outcome> JuryRuns::Run(const Code& code, Invocation invocation) {
  JUIZ_ASSIGN_OR_RETURN(Outcome outcome, Try(code, std::move(invocation)));
  if (outcome.ended_well()) return outcome;
  return absl::FailedPreconditionError(
      absl::StrCat(Printable(code.name), ": ", outcome.Explanation()));
}

absl::StatusOr<Outcome> JuryRuns::Try(const Code& code, Invocation invocation) {
  JUIZ_RETURN_IF_ERROR(judge_.CheckHasSlots());
  const RunRequest request{code, std::move(invocation), {.is_jury_code = true}};
  absl::StatusOr<RunResult> run = Ask<absl::StatusOr<RunResult>>([&](const auto& done) {
                                    judge_.Run(request, cancellation_, done);
                                  }).get();
  JUIZ_RETURN_IF_ERROR(Check());
  if (!run.ok() || run->compile.verdict() != v1::VERDICT_ACCEPTED) {
    return absl::FailedPreconditionError(PrintableLines(absl::StrCat(
        code.name,
        " could not be compiled: ", run.ok() ? run->compile.log() : run.status().message())));
  }
  return std::move(run->outcome);
}

absl::Status JuryRuns::Evaluate(EvaluationRequest request,
                                absl::FunctionRef<absl::Status(EvaluationEvent&)> take) {
  const auto wakeup = std::make_shared<Wakeup>();
  JUIZ_ASSIGN_OR_RETURN(const std::shared_ptr<Evaluation> evaluation,
                        judge_.Evaluate(std::move(request), [wakeup] { wakeup->Signal(); }));
  const absl::Cleanup stop = [&] { evaluation->Cancel(); };
  while (true) {
    JUIZ_RETURN_IF_ERROR(Check());
    JUIZ_ASSIGN_OR_RETURN(std::optional<EvaluationEvent> event, evaluation->Next());
    if (!event) {
      wakeup->Await();
      continue;
    }
    Advance(/*jobs=*/0, std::ranges::count_if(ResultsIn(*event), [](const v1::TestResult& result) {
              return result.verdict() != v1::VERDICT_SKIPPED;
            }));
    JUIZ_RETURN_IF_ERROR(take(*event));
    if (std::holds_alternative<v1::Summary>(*event)) return absl::OkStatus();
  }
}

const google::protobuf::RepeatedPtrField<v1::TestResult>& ResultsIn(const EvaluationEvent& event) {
  const auto* results = std::get_if<TestResults>(&event);
  return (results != nullptr ? results->batch : v1::ResultBatch::default_instance()).results();
}

std::string CauseOf(const absl::Status& error) {
  const std::string cause = FactOf(error, kCauseKey);
  return Printable(cause.empty() ? error.message() : cause);
}

}  // namespace juiz
