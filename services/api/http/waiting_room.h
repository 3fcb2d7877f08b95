#ifndef JUIZ_SERVICES_API_HTTP_WAITING_ROOM_H_
#define JUIZ_SERVICES_API_HTTP_WAITING_ROOM_H_

#include <map>
#include <memory>
#include <string>

#include "absl/synchronization/mutex.h"
#include "services/api/http/http_server.h"
#include "services/queue/queue.h"

namespace juiz {

// A WaitingRoom limits how many requests wait for verdicts at once, since each holds a connection
// and a thread. It also lets a server that is stopping wait for them. Thread-safe.
class WaitingRoom {
 public:
  // When this many requests are waiting, only a caller that has few waiting may add another.
  static constexpr int kCapacity = 512;

  // The request counts as waiting for as long as the result lives. Gives null if it may not wait,
  // as when its caller already has `caller_limit` waiting.
  std::shared_ptr<void> Enter(const std::string& caller, int64_t caller_limit = kCapacity);
  // Lets no more requests in, and says whether all have left within `timeout`.
  bool CloseAndWait(absl::Duration timeout);

 private:
  absl::Mutex mutex_;
  bool closed_ = false;
  int waiting_ = 0;
  std::map<std::string, int> by_caller_;
};

// Waits for the verdict, and gives the submission with its tests. If the wait is too long, the
// caller hangs up or the queue closes, it gives the submission as it last stood.
v1::Submission AwaitVerdict(Queue& queue, const Caller& caller, const HttpRequest& request,
                            v1::Submission submission);

}  // namespace juiz

#endif  // JUIZ_SERVICES_API_HTTP_WAITING_ROOM_H_
