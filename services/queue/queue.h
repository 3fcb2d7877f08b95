#ifndef JUIZ_SERVICES_QUEUE_QUEUE_H_
#define JUIZ_SERVICES_QUEUE_QUEUE_H_

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "juiz/v1/submission.pb.h"
#include "services/base/caller.h"
#include "services/judge/output_files.h"
#include "services/judge/scheduler.h"
#include "services/queue/commands.h"
#include "services/queue/intake.h"
#include "services/queue/node.h"
#include "services/queue/queries.h"
#include "services/queue/reply.h"
#include "services/queue/upkeep.h"
#include "services/queue/watchers.h"
#include "services/store/submission_reader.h"

namespace juiz {

// A Queue stores submissions durably, and judges those that this server claims. It knows no
// transport, and gives a caller only what that caller may see. Thread-safe.
class Queue {
 public:
  // A private server's queue touches no disk until it is called. `database` and `library` must
  // outlive it, and every reply must have come before it is destroyed.
  Queue(Database& database, Judge& judge, Library& library, QueueOptions options);

  const QueueOptions& options() const { return options_; }
  Abilities& abilities() { return abilities_; }

  // These are the calls of SubmissionService, with its errors. None of them waits.
  void Create(const Caller& caller, const v1::CreateSubmissionRequest& request,
              const Origin& origin, Reply<v1::CreateSubmissionResponse> reply);
  void Get(const Caller& caller, const SubmissionQuery& query, Reply<StoredSubmission> reply) {
    Post(store_threads_, GetSubmission, caller, query, std::move(reply));
  }
  void List(const Caller& caller, const v1::ListSubmissionsRequest& request,
            Reply<v1::ListSubmissionsResponse> reply) {
    Post(store_threads_, ListSubmissions, caller, request, std::move(reply));
  }
  void Cancel(const Caller& caller, const v1::CancelSubmissionRequest& request,
              Reply<v1::CancelSubmissionResponse> reply) {
    Post(store_threads_, CancelForCaller, caller, request, std::move(reply));
  }
  // The API must let only admins call this.
  void Rejudge(const Caller& caller, const v1::RejudgeSubmissionsRequest& request,
               Reply<v1::RejudgeSubmissionsResponse> reply) {
    Post(rejudge_thread_, RejudgeForCaller, caller, request, std::move(reply));
  }

  // These two are described in Watchers.
  Watchers::Ticket Await(Watch watch, Reply<WatchUpdate> reply);
  void Abandon(Watchers::Ticket ticket) { watchers_.Abandon(ticket); }

  // These wait for the store, so they suit an API that has a thread for each request.
  absl::StatusOr<v1::CreateSubmissionResponse> CreateWithOutputs(
      const Caller& caller, v1::CreateSubmissionRequest request, const OutputFiles& outputs);
  absl::StatusOr<StoredSubmission> Read(const Caller& caller, const SubmissionQuery& query) {
    return GetSubmission(database_, caller, query);
  }
  // Gives false if the submission is still pending.
  absl::StatusOr<bool> Delete(const Caller& caller, const std::string& origin,
                              const std::string& id);
  // These two cover every owner's submissions.
  absl::StatusOr<OriginPage> ListIds(const std::string& origin, int64_t offset, int64_t count) {
    return database_.ReadValue(ListOrigin, origin, offset, count);
  }
  absl::StatusOr<OriginCounts> Count(const std::string& origin) {
    return database_.ReadValue(CountOrigin, origin);
  }
  absl::StatusOr<QueueDepth> Depth() { return database_.ReadValue(MeasureQueue); }
  absl::StatusOr<RunningNodes> Nodes() { return database_.ReadValue(RunningNodes::Read); }

  // Stops judging, hands the leases back and ends the watches. The other calls still work.
  void Close();
  bool closed() const { return closed_; }

 private:
  template <typename Call, typename Request, typename Result>
  void Post(Scheduler& threads, Call call, const Caller& caller, const Request& request,
            Reply<Result> reply) {
    threads.Post([=, this, reply = std::move(reply)] { reply(call(database_, caller, request)); });
  }

  // Starts this server's share of the judging and the upkeep. It needs the lock.
  void Join();

  Database& database_;
  Judge& judge_;
  Library& library_;
  const QueueOptions options_;
  Abilities abilities_;
  Intake intake_;
  Watchers watchers_;

  std::mutex mutex_;
  bool joined_ = false;
  std::atomic<bool> closed_ = false;
  std::optional<Upkeep> upkeep_;
  std::optional<Node> node_;

  // They wait for the store. A long rejudge has its own, so it holds up nothing else.
  Scheduler store_threads_;
  Scheduler rejudge_thread_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_QUEUE_QUEUE_H_
