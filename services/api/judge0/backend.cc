#include "services/api/judge0/backend.h"

namespace juiz::judge0 {

const RunningNodes& AvailableLanguages::nodes() {
  if (!nodes_) nodes_ = backend_.queue.Nodes().value_or(RunningNodes());
  return *nodes_;
}

std::optional<HttpResponse> AvailableLanguages::Refusal() {
  if (backend_.judge.CheckCanRunPrograms().ok() || !nodes().AreUnconfined()) return std::nullopt;
  return Error(503,
               "no running server can confine programs, so none is run; the server's log says what "
               "its operator can do");
}

bool AvailableLanguages::Has(const Alias& alias) {
  const Ability language = Ability::Language(alias.language->id);
  // While no node runs, or the store is away, every language is accepted and the queue decides.
  return installed_.contains(language) || nodes().empty() || nodes().CanJudge({language});
}

bool AvailableLanguages::CanJudge(const Alias& alias) {
  const Ability language = Ability::Language(alias.language->id);
  if (!installed_.contains(language)) return Has(alias);
  // The store may still say that this node has it, so it is not asked after a failure.
  return backend_.languages.Test(alias);
}

HttpResponse ErrorFor(const absl::Status& status) {
  if (absl::IsNotFound(status)) return NotFound();
  if (absl::IsInvalidArgument(status)) return Error(400, status.message());
  if (absl::IsPermissionDenied(status)) return Error(403, status.message());
  if (absl::IsDataLoss(status)) return Error(500, "the submission is damaged; submit it again");
  const std::optional<absl::Duration> retry = RetryTimeOf(status);
  // The store's own message may name its host or its file. "queue is full" is Judge0's wording.
  HttpResponse response = Error(
      503, FactOf(status, kReasonKey) == reason::kStorageLimit ? status.message()
           : retry                                             ? "queue is full"
           : absl::IsResourceExhausted(status) ? "the server's disk is full; tell its operator"
                                               : "the store is unavailable; try again");
  response.headers["Retry-After"] =
      absl::StrCat(absl::ToInt64Seconds(retry.value_or(absl::Seconds(1))));
  return response;
}

}  // namespace juiz::judge0
