#include "services/sandbox/helper_process.h"

#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <utility>

#include "services/base/clock.h"
#include "services/base/status.h"
#include "services/base/text.h"

namespace juiz {
namespace {

// A wait is counted in attempts of this length, so a pause of the whole machine counts as one.
constexpr absl::Duration kAttemptTime = absl::Milliseconds(250);

}  // namespace

absl::StatusOr<std::unique_ptr<Helper>> Helper::Start(const std::filesystem::path& program,
                                                      const protocol::Setup& setup,
                                                      absl::Duration patience) {
  JUIZ_ASSIGN_OR_RETURN(auto sockets, MakeSocketPair(SOCK_SEQPACKET));
  const timeval timeout = absl::ToTimeval(kAttemptTime);
  for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO})
    setsockopt(sockets.first.get(), SOL_SOCKET, option, &timeout, sizeof timeout);
  std::vector<int> descriptors(protocol::kHelperSocket, -1);
  descriptors.push_back(sockets.second.get());
  JUIZ_ASSIGN_OR_RETURN(Child child, Child::Spawn({.argv = {program},
                                                   .descriptors = descriptors,
                                                   .environment = std::vector<std::string>()}));
  sockets.second.Close();
  auto helper = std::make_unique<Helper>(std::move(child), std::move(sockets.first),
                                         setup.cgroup_folders, patience);
  if (!helper->Send(protocol::Encode(setup)))
    return ErrnoError("cannot reach the sandbox's helper");
  JUIZ_ASSIGN_OR_RETURN(const protocol::Receiver* ready, helper->Receive());
  helper->confinement = ready->Decode<protocol::Ready>().confinement;
  return helper;
}

Helper::Helper(Child child, Fd socket, std::vector<std::string> cgroups, absl::Duration patience)
    : child_(std::move(child)),
      socket_(std::move(socket)),
      receiver_(socket_.get()),
      cgroups_(std::move(cgroups)),
      patience_(patience) {}

Helper::~Helper() {
  Close();
  socket_.Close();
  if (abandoned_ || !child_.Wait(*closed_at_ + patience_ - SteadyNow())) {
    child_.Signal(protocol::kAbandonSignal);
    child_.Wait(4 * kAttemptTime);
  }
  // The helper has removed them, unless it was killed.
  for (const std::string& cgroup : cgroups_) rmdir(cgroup.c_str());
}

void Helper::Close() {
  if (closed_at_) return;
  closed_at_ = SteadyNow();
  shutdown(socket(), SHUT_RDWR);
  child_.Signal(SIGCONT);
}

bool Helper::Retry(absl::FunctionRef<bool()> attempt) {
  for (absl::Duration waited; waited < patience_; waited += kAttemptTime) {
    if (attempt()) return true;
    if (errno != EAGAIN) return false;
    // Somebody may have stopped it.
    child_.Signal(SIGCONT);
  }
  abandoned_ = true;
  child_.Signal(protocol::kAbandonSignal);
  shutdown(socket(), SHUT_RDWR);
  errno = EPIPE;
  return false;
}

bool Helper::Send(const std::string& message, std::span<const int> descriptors) {
  return Retry([&] { return protocol::Send(socket(), message, descriptors); });
}

void Helper::Await(std::span<pollfd> events) {
  Retry([&] {
    const int ready = poll(events.data(), events.size(),
                           static_cast<int>(absl::ToInt64Milliseconds(kAttemptTime)));
    if (ready == 0 || errno == EINTR) errno = EAGAIN;
    return ready > 0;
  });
}

absl::StatusOr<protocol::Receiver*> Helper::Receive() {
  const bool received = Retry([this] { return receiver_.Receive(); });
  if (abandoned_) return absl::AbortedError("the sandbox's helper stopped answering");
  if (!received) {
    const absl::Status lost = ErrnoError("lost the sandbox's helper");
    return absl::IsResourceExhausted(lost) ? lost : absl::InternalError(lost.message());
  }
  if (receiver_.kind() != protocol::Kind::kFailure) return &receiver_;
  const auto failure = receiver_.Decode<protocol::Failure>();
  absl::Status error = ErrnoError(Printable(failure.what), failure.error);
  if (failure.error == ENOSPC || failure.error == EDQUOT) return error;
  return absl::Status(
      failure.error == ENOMEM ? absl::StatusCode::kAborted : absl::StatusCode::kInternal,
      error.message());
}

}  // namespace juiz
