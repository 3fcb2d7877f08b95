// What the routes share.

#ifndef JUIZ_SERVICES_JUDGE0_CALL_H_
#define JUIZ_SERVICES_JUDGE0_CALL_H_

#include <future>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "services/base/caller.h"
#include "services/judge0/json.h"
#include "services/judge0/languages.h"
#include "services/judge0/waiting_room.h"
#include "services/queue/queue.h"

namespace juiz::judge0 {

// What is behind the door.
struct House {
  Database& database;
  Judge& judge;
  Queue& queue;
  const QueueOptions options;
  const Toolchains toolchains;

  mutable WaitingRoom waiting_room;
  mutable struct {
    std::mutex mutex;
    absl::Time expiry;
    HttpResponse response;
  } statistics;

  // Here, or on another node.
  bool CanJudge(const Alias& alias) const;
};

// A request that has been let in.
struct Call {
  std::string Parameter(const char* name) const { return TextOf(Member(parameters, name)); }
  bool IsTrue(const char* name) const { return Member(parameters, name) == "true"; }

  const HttpRequest& http;
  Caller caller;
  // Those of the body, and over them those of the query.
  Json parameters;
  // The end of a path such as /languages/54.
  std::string subject;
};

// For a failure of the queue or the store.
HttpResponse ErrorFor(const absl::Status& status);

// Makes a call that does not wait, and gives its result to come.
template <typename Result, typename Start>
std::future<absl::StatusOr<Result>> Ask(Start start) {
  const auto promise = std::make_shared<std::promise<absl::StatusOr<Result>>>();
  start([promise](absl::StatusOr<Result> result) { promise->set_value(std::move(result)); });
  return promise->get_future();
}

}  // namespace juiz::judge0

#endif  // JUIZ_SERVICES_JUDGE0_CALL_H_
