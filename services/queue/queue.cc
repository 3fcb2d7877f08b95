#include "services/queue/queue.h"

#include <unistd.h>

#include <climits>
#include <utility>

#include "services/base/future.h"
#include "services/base/random.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/queue/disclosure.h"
#include "services/queue/stored_outputs.h"
#include "services/store/output_pieces.h"

namespace juiz {
namespace {

constexpr int kStoreThreads = 4;

// The name has a random part, since containers and restarts repeat host names and process ids.
std::string NameNode() {
  char host[HOST_NAME_MAX + 1] = "";
  gethostname(host, sizeof host - 1);
  return absl::StrCat(Printable(host), "-", getpid(), "-", RandomHex(3));
}

}  // namespace

Queue::Queue(Database& database, Judge& judge, Library& library, QueueOptions options)
    : database_(database),
      judge_(judge),
      library_(library),
      options_(std::move(options)),
      abilities_(judge, library.plugins(), options_.clock),
      intake_(database, options_),
      watchers_(database, options_.is_private ? &abilities_ : nullptr),
      store_threads_(options_.is_private ? 1 : kStoreThreads),
      rejudge_thread_(1) {
  if (!options_.is_private) Join();
}

void Queue::Join() {
  joined_ = true;
  const std::string name = NameNode();
  const bool judges = judge_.slots() > 0;
  upkeep_.emplace(database_, judges && !options_.is_private ? &abilities_ : nullptr, options_,
                  name);
  if (judges) node_.emplace(database_, judge_, library_, abilities_, options_, name);
}

void Queue::Close() {
  closed_ = true;
  watchers_.Close();
  const std::lock_guard lock(mutex_);
  joined_ = true;
  node_.reset();
  upkeep_.reset();
}

void Queue::Create(const Caller& caller, const v1::CreateSubmissionRequest& request,
                   const Origin& origin, Reply<v1::CreateSubmissionResponse> reply) {
  const auto disclose =
      [caller, reply = std::move(reply)](absl::StatusOr<v1::CreateSubmissionResponse> response) {
        if (response.ok()) Disclose(caller, *response->mutable_submission());
        reply(std::move(response));
      };
  const auto found = [=, this](const Library::Found& problem) {
    intake_.Add(AdmitRequest(judge_, options_, caller, request, origin, problem), disclose);
  };
  if (request.problem().empty()) return found(nullptr);
  library_.Find(request.problem(), found);
}

absl::StatusOr<v1::CreateSubmissionResponse> Queue::CreateWithOutputs(
    const Caller& caller, v1::CreateSubmissionRequest request, const OutputFiles& outputs) {
  if (outputs.files().empty()) return absl::InvalidArgumentError("no output was sent");
  if (request.problem().empty() || request.has_own_test())
    return absl::InvalidArgumentError("outputs are judged only on a problem's own tests");
  JUIZ_ASSIGN_OR_RETURN(*request.mutable_outputs_digest(), outputs.Digest());
  const Library::Found problem = Ask<Library::Found>([&](const auto& found) {
                                   library_.Find(request.problem(), found);
                                 }).get();
  Admission admission = AdmitRequest(judge_, options_, caller, request, Origin(), problem);
  admission.may_be_plugin = false;
  admission.submission.output_bytes = outputs.bytes();
  const std::string id = admission.submission.id;
  const bool uploads = admission.refusal.ok();

  using Created = absl::StatusOr<v1::CreateSubmissionResponse>;
  const absl::Status uploaded = uploads ? UploadOutputs(database_, id, outputs) : absl::OkStatus();
  Created created = !uploaded.ok() ? Created(uploaded) : Ask<Created>([&](const auto& reply) {
                                                           intake_.Add(std::move(admission), reply);
                                                         }).get();
  // If this fails too, a later sweep does it.
  if (uploads && (!created.ok() || created->submission().id() != id))
    database_.Write([&](Sql& sql) { return AbandonUpload(sql, id); }).IgnoreError();
  if (created.ok()) Disclose(caller, *created->mutable_submission());
  return created;
}

absl::StatusOr<bool> Queue::Delete(const Caller& caller, const std::string& origin,
                                   const std::string& id) {
  return database_.WriteValue([&](Sql& sql) -> absl::StatusOr<bool> {
    JUIZ_ASSIGN_OR_RETURN(const SubmissionHead head, ReadHead(sql, RunningNodes(), caller, id));
    if (head.origin.name != origin) return NoSuchSubmission(id);
    return DeleteSubmission(sql, head.number);
  });
}

Watchers::Ticket Queue::Await(Watch watch, Reply<WatchUpdate> reply) {
  if (!options_.is_private) return watchers_.Await(std::move(watch), std::move(reply));
  return watchers_.Await(std::move(watch),
                         [this, reply = std::move(reply)](absl::StatusOr<WatchUpdate> update) {
                           if (update.ok() && !update->is_last) {
                             const std::lock_guard lock(mutex_);
                             if (!joined_) Join();
                             if (node_) node_->Want(update->submission.id());
                           }
                           reply(std::move(update));
                         });
}

}  // namespace juiz
