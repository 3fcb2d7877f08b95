#include "services/queue/intake.h"

#include <google/protobuf/util/time_util.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "services/base/api_limits.h"
#include "services/base/reasons.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/queue/events.h"
#include "services/store/submission_reader.h"

namespace juiz {
namespace {

constexpr size_t kMostInBatch = 256;
constexpr absl::Duration kRefusalStands = absl::Milliseconds(500);

// Another release may have written the same request as other bytes.
bool IsSameRequest(const std::string& stored, const std::string& fresh) {
  v1::CreateSubmissionRequest request;
  return request.ParseFromString(stored) && request.SerializeAsString() == fresh;
}

absl::Status StorageLimitError(const OwnerUsage& usage, int64_t bytes, int64_t limit) {
  const std::string rule = absl::StrCat(
      "the storage limit is reached: a caller's submissions of the last 24 hours may take ",
      FormatBytes(limit));
  if (bytes > limit) {
    return WithReason(reason::kStorageLimit,
                      absl::ResourceExhaustedError(rule + ", and this one alone takes more"));
  }
  const absl::Duration retry = absl::Ceil(usage.rest_of_hour, absl::Seconds(1));
  return WithFact(
      WithReason(reason::kStorageLimit, absl::ResourceExhaustedError(absl::StrCat(
                                            rule, "; the oldest hour stops counting in ",
                                            absl::ToInt64Seconds(retry), " s"))),
      kRetryTimeKey, absl::FormatDuration(retry));
}

}  // namespace

// What one transaction has read so far, kept so that it reads nothing twice.
struct Intake::Batch {
  RunningNodes nodes;
  std::optional<std::string> owner;
  OwnerUsage usage;
  // The part of the owner's bytes that the store has not counted yet.
  int64_t new_bytes = 0;

  absl::Status FinishOwner(Sql& sql) {
    return new_bytes == 0 ? absl::OkStatus()
                          : CountNewBytes(sql, *owner, std::exchange(new_bytes, 0));
  }
};

Intake::Intake(Database& database, const QueueOptions& options)
    : database_(database),
      options_(options),
      loop_([this] { return StoreSome() ? absl::ZeroDuration() : absl::InfiniteDuration(); }) {}

Intake::~Intake() {
  loop_.Stop();
  while (StoreSome()) {
  }
}

void Intake::Add(Admission admission, Reply<v1::CreateSubmissionResponse> reply) {
  if (!admission.refusal.ok() && !admission.may_be_plugin &&
      admission.submission.idempotency_key.empty()) {
    return reply(admission.refusal);
  }
  const std::lock_guard lock(mutex_);
  waiting_.push_back({std::move(admission), std::move(reply)});
  // Under the lock, since once the reply has gone this may be destroyed.
  loop_.Wake();
}

bool Intake::StoreSome() {
  std::vector<Entry> entries;
  {
    const std::lock_guard lock(mutex_);
    for (int64_t bytes = 0;
         !waiting_.empty() && entries.size() < kMostInBatch && bytes < kMaxMessageBytes;) {
      const NewSubmission& next = waiting_.front().admission.submission;
      bytes += std::ssize(next.request) + std::ssize(next.origin.data);
      entries.push_back(std::move(waiting_.front()));
      waiting_.pop_front();
    }
  }
  if (entries.empty()) return false;
  // All nodes take the owners in one order, so none waits for another that waits for it.
  std::ranges::stable_sort(entries, {},
                           [](const Entry& entry) { return entry.admission.submission.owner; });
  Store(absl::MakeSpan(entries));
  for (Entry& entry : entries) {
    if (entry.result.ok() && entry.is_new) {
      const NewSubmission& added = entry.admission.submission;
      LogEvent("queued", added.id,
               {{"owner", added.owner}, {"problem", added.problem}, {"language", added.language}});
    }
    entry.reply(std::move(entry.result));
  }
  return true;
}

void Intake::Store(absl::Span<Entry> entries) {
  const absl::Status status = database_.Write([&](Sql& sql) -> absl::Status {
    Batch batch;
    JUIZ_ASSIGN_OR_RETURN(batch.nodes, RunningNodes::Read(sql));
    for (Entry& entry : entries) JUIZ_RETURN_IF_ERROR(Record(sql, batch, entry));
    return batch.FinishOwner(sql);
  });
  if (status.ok()) return;
  // One submission's trouble, such as its size on a disk that is nearly full, is not the others'.
  const bool one_by_one =
      entries.size() > 1 && !absl::IsUnavailable(status) && !absl::IsAborted(status);
  for (Entry& entry : entries) {
    entry.result = absl::IsAborted(status) ? absl::UnavailableError(status.message()) : status;
    if (one_by_one) Store({&entry, 1});
  }
}

// Returns only the database's errors. A refusal becomes the entry's result.
absl::Status Intake::Record(Sql& sql, Batch& batch, Entry& entry) {
  const auto& [submission, refusal, may_be_plugin] = entry.admission;
  entry.is_new = false;
  const auto refuse = [&](const absl::Status& status) {
    entry.result = status;
    return absl::OkStatus();
  };
  if (batch.owner != submission.owner) {
    JUIZ_RETURN_IF_ERROR(batch.FinishOwner(sql));
    JUIZ_RETURN_IF_ERROR(ExcludeOwner(sql, submission.owner));
    JUIZ_ASSIGN_OR_RETURN(batch.usage, ReadOwnerUsage(sql, submission.owner));
    batch.owner = submission.owner;
  }
  if (!submission.idempotency_key.empty()) {
    JUIZ_ASSIGN_OR_RETURN(const auto first,
                          FindByKey(sql, submission.owner, submission.idempotency_key));
    if (first && !IsSameRequest(first->request, submission.request)) {
      return refuse(absl::AlreadyExistsError(
          absl::StrCat("the idempotency key is that of submission ", first->id,
                       ", whose request was different; use a new key")));
    }
    if (first) {
      JUIZ_ASSIGN_OR_RETURN(SubmissionHead head,
                            ReadHead(sql, batch.nodes, {submission.owner}, first->id));
      *entry.result.emplace().mutable_submission() = std::move(head.submission);
      return absl::OkStatus();
    }
  }
  if (!refusal.ok() &&
      !(may_be_plugin && batch.nodes.CanJudge({Ability::Plugin(submission.problem)})))
    return refuse(refusal);
  if (options_.storage_limit > 0 && batch.usage.bytes + submission.bytes() > options_.storage_limit)
    return refuse(StorageLimitError(batch.usage, submission.bytes(), options_.storage_limit));
  if (batch.usage.span >= options_.caller_limit) {
    absl::Status full;
    JUIZ_RETURN_IF_ERROR(CheckRoom(sql, submission.owner, full));
    if (!full.ok()) return refuse(full);
  }

  JUIZ_ASSIGN_OR_RETURN(const absl::Time now,
                        InsertSubmission(sql, submission, batch.usage.next_turn++));
  ++batch.usage.span;
  batch.usage.bytes += submission.bytes();
  batch.new_bytes += submission.bytes();
  v1::Submission& created = *entry.result.emplace().mutable_submission();
  created.set_id(submission.id);
  created.set_state(v1::SUBMISSION_STATE_QUEUED);
  created.set_owner(submission.owner);
  created.set_problem(submission.problem);
  created.set_language(submission.language);
  created.set_own_test(submission.own_test);
  *created.mutable_create_time() =
      google::protobuf::util::TimeUtil::MillisecondsToTimestamp(absl::ToUnixMillis(now));
  created.set_obstacle(batch.nodes.Obstacle(submission.needs));

  entry.is_new = true;
  return absl::OkStatus();
}

absl::Status Intake::CheckRoom(Sql& sql, const std::string& owner, absl::Status& refusal) {
  auto& [until, last_refusal] = refusals_[owner];
  if (options_.clock() < until) {
    refusal = last_refusal;
    return absl::OkStatus();
  }
  JUIZ_ASSIGN_OR_RETURN(const Backlog backlog, CountBacklog(sql, owner));
  if (backlog.count < options_.caller_limit) return absl::OkStatus();
  // By then, about a tenth of the backlog will have gone.
  const absl::Duration retry = std::clamp(absl::Ceil(backlog.longest_wait / 10, absl::Seconds(1)),
                                          absl::Seconds(1), absl::Minutes(1));
  until = options_.clock() + kRefusalStands;
  refusal = last_refusal =
      WithFact(absl::ResourceExhaustedError(absl::StrCat(
                   "the queue is full: this caller has ", backlog.count,
                   " submissions waiting; try again in ", absl::ToInt64Seconds(retry), " s")),
               kRetryTimeKey, absl::FormatDuration(retry));
  return absl::OkStatus();
}

}  // namespace juiz
