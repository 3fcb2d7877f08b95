#include "services/authoring/slot_jobs.h"

#include <shared_mutex>

#include "absl/strings/numbers.h"
#include "services/authoring/jury_runs.h"
#include "services/base/status.h"

namespace juiz {
namespace {

// An evaluation outlives its caller while a job of it waits for a slot. This keeps such a job from
// the caller's functions.
class Door {
 public:
  explicit Door(const SlotJobs& jobs) : jobs_(&jobs) {}

  v1::TestResult Run(const Trial& trial) {
    const std::shared_lock lock(mutex_);
    int64_t job = 0;
    const bool last = jobs_ == nullptr || !absl::SimpleAtoi(trial.test.name, &job) ||
                      jobs_->run(job, trial.cancellation);
    // An evaluation stops at a failure.
    v1::TestResult result;
    result.set_verdict(last ? v1::VERDICT_WRONG_ANSWER : v1::VERDICT_ACCEPTED);
    return result;
  }

  // Waits for the jobs that are running.
  void Close() {
    const std::lock_guard lock(mutex_);
    jobs_ = nullptr;
  }

 private:
  std::shared_mutex mutex_;
  const SlotJobs* jobs_;
};

}  // namespace

absl::Status Slots::Run(const SlotJobs& jobs) const {
  const auto door = std::make_shared<Door>(jobs);
  std::shared_ptr<Evaluation> evaluation;
  const auto start = [&](Judge& judge, std::function<void()> on_progress) {
    const auto prepare = [door](const Cancellation&) {
      auto pipeline = std::make_unique<Pipeline>();
      pipeline->conduct = [door](const Trial& trial, Content&) { return door->Run(trial); };
      return Evaluation::Preparation{std::move(pipeline)};
    };
    return evaluation = judge.Start({.prepare = prepare,
                                     .stop_on_failure = true,
                                     .priority = priority_,
                                     .on_progress = std::move(on_progress)});
  };

  int64_t added = 0;
  int64_t taken = 0;
  bool ended = false;
  const auto take = [&](const v1::EvaluateResponse& response) -> absl::Status {
    for (const v1::TestResult& result : response.batch().results()) {
      JUIZ_RETURN_IF_ERROR(jobs.take(taken++));
      ended = result.verdict() != v1::VERDICT_ACCEPTED;
      if (ended) return absl::CancelledError();
    }
    auto tests = std::make_shared<std::vector<Test>>();
    for (const int64_t allowed = jobs.allowed(taken); added < allowed; ++added) {
      tests->push_back({.name = absl::StrCat(added)});
    }
    ended = taken == added;
    return ended ? absl::CancelledError() : evaluation->Add(std::move(tests));
  };
  const absl::Status status =
      JuryRuns(judge_, cancellation_, nullptr).Follow(start, take, jobs.deadline);
  door->Close();
  return ended ? absl::OkStatus() : status;
}

absl::Status Slots::Run(int64_t count,
                        absl::FunctionRef<bool(int64_t, const Cancellation&)> run) const {
  const auto all = [&](int64_t) { return count; };
  const auto take = [](int64_t) { return absl::OkStatus(); };
  return Run({all, run, take});
}

}  // namespace juiz
