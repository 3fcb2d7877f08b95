#ifndef JUIZ_SERVICES_SANDBOX_HELPER_PROCESS_H_
#define JUIZ_SERVICES_SANDBOX_HELPER_PROCESS_H_

#include <poll.h>

#include <atomic>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "services/base/child.h"
#include "services/base/fd.h"
#include "services/sandbox/protocol.h"

namespace juiz {

// The library's side of a helper process, which runs one command at a time. No call waits for the
// helper for longer than `patience`. After that it is killed, and its socket becomes readable.
class Helper {
 public:
  // Returns once the helper has confined itself.
  static absl::StatusOr<std::unique_ptr<Helper>> Start(const std::filesystem::path& program,
                                                       const protocol::Setup& setup,
                                                       absl::Duration patience);

  Helper(Child child, Fd socket, std::vector<std::string> cgroups, absl::Duration patience);
  // Ends any run, and waits until the helper and its cgroups are gone.
  ~Helper();

  int socket() const { return socket_.get(); }

  // On failure it sets errno. One thread may call it while another receives.
  bool Send(const std::string& message, std::span<const int> descriptors = {});

  // Waits for the next message. A Failure comes as an error. Any error leaves the helper unusable.
  absl::StatusOr<protocol::Receiver*> Receive();

  // Waits until one of `events`, which depend on the helper, is ready.
  void Await(std::span<pollfd> events);

  // Tells the helper to exit, and does not wait.
  void Close();

  std::string confinement;
  // The mounts of its last run. Another run with the same ones starts faster.
  std::vector<protocol::Mount> mounts;
  // The interpreter of its last run. A run that has another, or none, would end it.
  protocol::Interpreter interpreter;
  absl::Time idle_since;

 private:
  // Repeats `attempt` for as long as it fails with EAGAIN.
  bool Retry(absl::FunctionRef<bool()> attempt);

  Child child_;
  Fd socket_;
  protocol::Receiver receiver_;
  std::vector<std::string> cgroups_;
  const absl::Duration patience_;
  std::atomic<bool> abandoned_ = false;
  std::optional<absl::Time> closed_at_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_SANDBOX_HELPER_PROCESS_H_
