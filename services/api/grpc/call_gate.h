#ifndef JUIZ_SERVICES_API_GRPC_CALL_GATE_H_
#define JUIZ_SERVICES_API_GRPC_CALL_GATE_H_

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "services/api/grpc/request_memory.h"
#include "services/base/caller.h"

namespace grpc {
class CallbackServerContext;
}

namespace juiz {

class Authenticator;

// Who may call a method, and what the call counts against.
enum class Access {
  kAnybody,
  // These run nothing, and count against their caller.
  kSubmitter,
  // These two are the only calls in which a submitter may send a large request. The second also
  // takes a thread and room on the disk, so it counts against the server too.
  kSubmit,
  kUpload,
  kWatch,
  kAdmin,
  // These are for admins, and count against the server. An import takes slots only for some
  // packages, so a server with none admits it.
  kRun,
  kImport,
};

// Every call passes the CallGate before any of its messages is read. It finds out who calls, and
// counts the open calls and the memory of their requests, to bound them and to wait for them at
// shutdown. Its errors are UNAUTHENTICATED, PERMISSION_DENIED, RESOURCE_EXHAUSTED past a bound, and
// UNAVAILABLE once closed. It is thread-safe, and must outlive what it gives out.
class CallGate {
 public:
  // What it stands for is counted for as long as it lives.
  using Permit = std::shared_ptr<void>;

  // With no authenticator, everybody is an admin. `runs_code` is the error of a server that cannot.
  CallGate(const Authenticator* authenticator, absl::Status runs_code)
      : authenticator_(authenticator), runs_code_(std::move(runs_code)) {}

  absl::StatusOr<Caller> Identify(const grpc::CallbackServerContext& context, Role role) const;

  absl::StatusOr<Permit> Admit(const grpc::CallbackServerContext& context, const Caller& caller,
                               Access access);

  RequestMemory& request_memory() { return request_memory_; }

  // Refuses new calls, and says whether those that run or import have ended within `timeout`.
  bool CloseAndWait(absl::Duration timeout);

 private:
  struct Usage {
    int64_t calls = 0;
    int64_t watches = 0;
    int64_t uploads = 0;
  };

  // It needs `mutex_`.
  Permit Count(int64_t& count);

  const Authenticator* const authenticator_;
  const absl::Status runs_code_;

  absl::Mutex mutex_;
  std::map<std::string, Usage> by_caller_;
  int64_t running_ = 0;
  int64_t uploading_ = 0;
  bool closed_ = false;
  RequestMemory request_memory_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_API_GRPC_CALL_GATE_H_
