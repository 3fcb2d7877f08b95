#include "services/queue/attempt.h"

#include <mutex>
#include <utility>

#include "services/base/clock.h"
#include "services/base/shortage.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/queue/own_test.h"

namespace juiz {
namespace {

// Results that come quicker than this share a write, and a quick submission has only its last.
constexpr absl::Duration kReportEvery = absl::Milliseconds(100);
constexpr size_t kMostUnstoredBytes = 256 * kKiB;
constexpr int64_t kFaultsForgiven = 1;
constexpr int64_t kStallsForgiven = 3;

// Whether the trouble is this node's own, so that another node or a later moment may not have it.
bool IsPassing(const absl::Status& status) {
  return absl::IsUnavailable(status) || absl::IsAborted(status) ||
         absl::IsResourceExhausted(status);
}

// An evaluation's error, in the terms of IsPassing.
absl::Status AsNodeTrouble(const absl::Status& status) {
  // The language failed its self-test, so this node will not claim the submission again.
  if (absl::IsFailedPrecondition(status)) return absl::UnavailableError(status.message());
  // The problem is past a limit, as it would be on any node.
  if (absl::IsResourceExhausted(status)) return absl::InternalError(status.message());
  return status;
}

}  // namespace

// The search for the problem, whose answer may come from another thread.
struct Attempt::Search {
  std::mutex mutex;
  std::optional<Library::Found> found;
};

Attempt::Attempt(Database& database, Judge& judge, Library& library, Abilities& abilities,
                 Lease lease, absl::StatusOr<v1::CreateSubmissionRequest> request,
                 const std::string& node, std::function<void()> wake)
    : database_(database),
      judge_(judge),
      library_(library),
      abilities_(abilities),
      lease_(std::move(lease)),
      request_(std::move(request)),
      wake_(std::move(wake)),
      begun_(SteadyNow()),
      last_stored_(begun_) {
  judgement_.set_node(node);
}

Attempt::~Attempt() { cancel_(); }

void Attempt::Advance() {
  if (ending_ != Ending::kNone) return;
  if (const absl::Status status = Proceed(); !status.ok()) Fail(status);
}

absl::Status Attempt::Proceed() {
  JUIZ_RETURN_IF_ERROR(request_.status());
  if (search_ == nullptr) {
    search_ = std::make_shared<Search>();
    const auto deliver = [search = search_, wake = wake_](Library::Found found) {
      std::unique_lock lock(search->mutex);
      search->found = std::move(found);
      lock.unlock();
      wake();
    };
    if (request_->problem().empty()) {
      search_->found = nullptr;
    } else {
      library_.Find(request_->problem(), deliver);
    }
  }
  if (next_ == nullptr) {
    const std::lock_guard lock(search_->mutex);
    if (!search_->found) return absl::OkStatus();
    if (lease_.is_rejudge && absl::IsNotFound(search_->found->status())) {
      trouble_ = search_->found->status();
      End(Ending::kDropped);
      return absl::OkStatus();
    }
    JUIZ_RETURN_IF_ERROR(Begin(*search_->found));
  }
  while (ending_ == Ending::kNone && result_bytes_ < kMostUnstoredBytes) {
    absl::StatusOr<std::optional<EvaluationEvent>> next = next_();
    if (!next.ok()) return AsNodeTrouble(next.status());
    if (!next->has_value()) break;
    has_news_ = true;
    std::visit([this](auto& event) { Take(event); }, **next);
  }
  return absl::OkStatus();
}

absl::Status Attempt::Begin(const Library::Found& found) {
  JUIZ_ASSIGN_OR_RETURN(loaded_, found);
  const Priority priority = lease_.is_rejudge ? Priority::kBackground : Priority::kLive;
  const auto follow = [this](auto started) {
    JUIZ_ASSIGN_OR_RETURN(const auto source, std::move(started));
    next_ = [source] { return source->Next(); };
    cancel_ = [source] { source->Cancel(); };
    return absl::OkStatus();
  };
  if (loaded_ != nullptr) judgement_.set_problem_version(loaded_->Fingerprint());
  if (request_->has_own_test()) {
    judgement_.set_test_count(1);
    return follow(OwnTestRun::Start(judge_, loaded_, *request_, priority, lease_.owner, wake_));
  }
  // The problem may have changed since the submission came.
  const AbilitySet needs = JuryNeeds(judge_, loaded_->problem);
  for (const Ability& need : needs) {
    if (abilities_.Current().contains(need)) continue;
    jury_needs_ = needs;
    return absl::UnavailableError("this node lacks " + need.Describe());
  }
  v1::EvaluateStart start;
  if (request_->has_source()) *start.mutable_source() = request_->source();
  if (!request_->outputs_digest().empty())
    outputs_.emplace(database_, lease_.id, request_->outputs_digest());
  start.set_problem_tests(true);
  start.set_stop_on_failure(request_->stop_on_failure());
  judgement_.set_test_count(loaded_->problem.tests.size());
  JUIZ_ASSIGN_OR_RETURN(
      EvaluationRequest evaluation,
      PlanEvaluation(judge_, loaded_, start, outputs_ ? outputs_->source() : nullptr));
  evaluation.priority = priority;
  return follow(judge_.Evaluate(std::move(evaluation), wake_, lease_.owner));
}

void Attempt::Take(v1::CompileResult& compile) {
  work_ += absl::Seconds(compile.seconds());
  judgement_.mutable_compile()->Swap(&compile);
}

void Attempt::Take(TestResults& results) {
  for (v1::TestResult& result : *results.batch.mutable_results()) {
    result.set_sample(request_->has_own_test() || loaded_->problem.tests[result.index()].sample);
    passed_wall_limit_ |= result.solution_run().ending() == v1::Run::ENDING_WALL_LIMIT;
    work_ += absl::Seconds(result.wall_seconds());
    result_bytes_ += result.ByteSizeLong();
    *results_.add_results() = std::move(result);
  }
}

void Attempt::Take(v1::Summary& summary) {
  if (summary.verdict() == v1::VERDICT_JUDGE_ERROR && Forgive(absl::InternalError("a judge error")))
    return;
  // A compiler has a time limit too.
  const bool may_have_waited = passed_wall_limit_ || summary.verdict() == v1::VERDICT_COMPILE_ERROR;
  if (stalled_ && may_have_waited && lease_.faults < kStallsForgiven) {
    trouble_ = absl::AbortedError("the machine stood still while it was judged");
    return End(Ending::kFault);
  }
  judgement_.mutable_summary()->Swap(&summary);
  End(Ending::kVerdict);
}

bool Attempt::Forgive(const absl::Status& failure) {
  // The shortage may have hit another submission, and then this one only gets one more try.
  const absl::Status shortage = ShortageSince(begun_);
  lacked_room_ = !shortage.ok();
  trouble_ = lacked_room_ ? shortage : failure;
  if (!IsPassing(trouble_) && lease_.faults >= kFaultsForgiven) return false;
  End(IsPassing(trouble_) ? Ending::kHandBack : Ending::kFault);
  return true;
}

void Attempt::Fail(const absl::Status& status) {
  if (Forgive(status)) return;
  judgement_.mutable_summary()->set_verdict(v1::VERDICT_JUDGE_ERROR);
  judgement_.set_error(PrintableLines(status.message()));
  End(Ending::kVerdict);
}

void Attempt::End(Ending ending) {
  ending_ = ending;
  ended_ = SteadyNow();
  cancel_();
}

absl::Duration Attempt::duration() const {
  return (ending_ == Ending::kNone ? SteadyNow() : ended_) - begun_;
}

absl::Time Attempt::due() const {
  if (ending_ != Ending::kNone || result_bytes_ >= kMostUnstoredBytes) return absl::InfinitePast();
  if (!has_news_) return absl::InfiniteFuture();
  // All of a node's reports fall due at the same moments, so that they share a transaction.
  return absl::UnixEpoch() +
         absl::Ceil(last_stored_ - absl::UnixEpoch() + kReportEvery / 2, kReportEvery);
}

absl::StatusOr<bool> Attempt::Store(Sql& sql) const {
  if (ending_ == Ending::kNone || ending_ == Ending::kVerdict)
    return StoreReport(sql, lease_, judgement_, results_);
  JUIZ_ASSIGN_OR_RETURN(const bool stood,
                        Release(sql, lease_, /*as_fault=*/ending_ == Ending::kFault));
  if (stood && !jury_needs_.empty())
    JUIZ_RETURN_IF_ERROR(ResetNeeds(sql, lease_.number, jury_needs_));
  // Otherwise it would be claimed again at once, ahead of those that need less room.
  if (stood && lacked_room_) JUIZ_RETURN_IF_ERROR(Postpone(sql, lease_));
  if (stood && ending_ == Ending::kDropped) JUIZ_RETURN_IF_ERROR(Dequeue(sql, lease_));
  return stood;
}

void Attempt::Stored() {
  results_.Clear();
  has_news_ = false;
  last_stored_ = SteadyNow();
  // Advance may have stopped short.
  if (std::exchange(result_bytes_, 0) >= kMostUnstoredBytes) wake_();
}

}  // namespace juiz
