#include "services/api/net/listener.h"

#include <linux/tcp.h>
#include <netdb.h>
#include <netinet/in.h>
#include <poll.h>
#include <spdlog/spdlog.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <filesystem>
#include <set>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "services/base/clock.h"
#include "services/base/status.h"
#include "services/base/text.h"

namespace juiz {
namespace {

constexpr int kSocketFlags = SOCK_CLOEXEC | SOCK_NONBLOCK;

void SetOption(const Fd& socket, int level, int name, int value) {
  setsockopt(socket.get(), level, name, &value, sizeof value);
}

// Gives no descriptor, and sets errno, on an error.
Fd ListenAt(const sockaddr* place, socklen_t size) {
  Fd listening(socket(place->sa_family, SOCK_STREAM | kSocketFlags, 0));
  if (!listening.valid()) return listening;
  if (place->sa_family != AF_UNIX) {
    SetOption(listening, SOL_SOCKET, SO_REUSEADDR, 1);
    // Each connection inherits it.
    SetOption(listening, IPPROTO_TCP, TCP_NODELAY, 1);
  }
  if (place->sa_family == AF_INET6) SetOption(listening, IPPROTO_IPV6, IPV6_V6ONLY, 0);
  if (bind(listening.get(), place, size) == 0 && listen(listening.get(), INT_MAX) == 0)
    return listening;
  return {};
}

// Both families keep it at the same offset.
in_port_t& PortOf(sockaddr* place) { return reinterpret_cast<sockaddr_in*>(place)->sin_port; }

absl::Status CannotListen(absl::string_view address, int error) {
  return absl::UnavailableError(absl::StrCat("cannot listen on ", Printable(address), ": ",
                                             error == EADDRINUSE ? "it is in use"
                                             : error == EADDRNOTAVAIL
                                                 ? "it is not this machine's"
                                                 : std::generic_category().message(error),
                                             "; choose another address"));
}

absl::Status NotAnAddress(absl::string_view address) {
  return absl::InvalidArgumentError(absl::StrCat(
      "cannot listen on ", Quoted(address),
      ": it is not HOST:PORT, or its host is unknown; give one such as 127.0.0.1:2358"));
}

}  // namespace

absl::StatusOr<std::unique_ptr<Listener>> Listener::Open(const std::string& address,
                                                         bool dual_stack) {
  std::unique_ptr<Listener> self(new Listener);
  self->address_ = address;
  absl::string_view rest = address;
  if (absl::ConsumePrefix(&rest, "unix:")) {
    if (absl::StartsWith(rest, "///")) rest.remove_prefix(2);
    JUIZ_RETURN_IF_ERROR(self->BindUnix(std::string(rest)));
    return self;
  }
  absl::ConsumePrefix(&rest, "dns:///");
  const size_t colon = rest.rfind(':');
  if (colon == rest.npos) return NotAnAddress(address);
  const std::string host(absl::StripSuffix(absl::StripPrefix(rest.substr(0, colon), "["), "]"));
  std::vector<std::string> choices = {host};
  if (dual_stack && (host == "0.0.0.0" || host == "::")) choices = {"::", "0.0.0.0"};
  JUIZ_RETURN_IF_ERROR(self->BindTcp(choices, std::string(rest.substr(colon + 1))));
  return self;
}

absl::Status Listener::BindUnix(const std::string& path) {
  sockaddr_un name{.sun_family = AF_UNIX};
  if (path.empty()) return CannotListen(address_, ENOENT);
  if (path.size() >= sizeof name.sun_path) return CannotListen(address_, ENAMETOOLONG);
  path.copy(name.sun_path, path.size());
  const auto* place = reinterpret_cast<const sockaddr*>(&name);
  // A server that was killed has left its file behind.
  if (std::error_code error; std::filesystem::is_socket(path, error)) {
    const Fd probe(socket(AF_UNIX, SOCK_STREAM | kSocketFlags, 0));
    if (connect(probe.get(), place, sizeof name) != 0 && errno == ECONNREFUSED)
      unlink(path.c_str());
  }
  Fd listening = ListenAt(place, sizeof name);
  if (!listening.valid()) return CannotListen(address_, errno);
  sockets_.push_back(std::move(listening));
  file_ = path;
  return absl::OkStatus();
}

absl::Status Listener::BindTcp(const std::vector<std::string>& choices, const std::string& port) {
  in_port_t bound = 0;
  int error = 0;
  for (const std::string& name : choices) {
    const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    if (getaddrinfo(name.c_str(), port.c_str(), &hints, &found) != 0) return NotAnAddress(address_);
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> places(found, freeaddrinfo);
    std::set<std::string> seen;
    for (const addrinfo* place = found; place != nullptr; place = place->ai_next) {
      if (!seen.emplace(reinterpret_cast<const char*>(place->ai_addr), place->ai_addrlen).second)
        continue;
      if (bound != 0) PortOf(place->ai_addr) = bound;
      Fd listening = ListenAt(place->ai_addr, place->ai_addrlen);
      if (!listening.valid()) {
        error = errno;
        // Otherwise two servers would each answer for a part of the name.
        if (error == EADDRINUSE) return CannotListen(address_, error);
        continue;
      }
      socklen_t size = place->ai_addrlen;
      getsockname(listening.get(), place->ai_addr, &size);
      bound = PortOf(place->ai_addr);
      sockets_.push_back(std::move(listening));
    }
    if (bound == 0) continue;
    address_ = absl::StrCat(address_.substr(0, address_.rfind(':') + 1), ntohs(bound));
    return absl::OkStatus();
  }
  return CannotListen(address_, error);
}

Listener::~Listener() {
  stop_.Notify();
  // This ends the thread's wait.
  for (const Fd& listening : sockets_) shutdown(listening.get(), SHUT_RDWR);
  if (thread_.joinable()) thread_.join();
  if (!file_.empty()) unlink(file_.c_str());
}

void Listener::Start(Connections& connections, std::function<void(Fd, int)> serve) {
  serve_ = std::move(serve);
  thread_ = std::thread([this, &connections] {
    std::vector<pollfd> waits;
    waits.reserve(sockets_.size());
    for (const Fd& listening : sockets_) waits.push_back({listening.get(), POLLIN, 0});
    absl::Time next_sweep = SteadyNow();
    while (!stop_.HasBeenNotified()) {
      if (SteadyNow() >= next_sweep) next_sweep = SteadyNow() + connections.Sweep();
      const int64_t time = absl::ToInt64Milliseconds(next_sweep - SteadyNow());
      const int ready = poll(waits.data(), waits.size(), static_cast<int>(std::max(time, {}) + 1));
      bool pause = ready < 0;
      for (const pollfd& wait : waits) {
        if (ready <= 0 || wait.revents == 0 || stop_.HasBeenNotified()) continue;
        pause |= !Accept(wait.fd, connections);
        next_sweep = std::min(next_sweep, SteadyNow() + absl::Milliseconds(25));
      }
      if (pause) stop_.WaitForNotificationWithTimeout(absl::Milliseconds(10));
    }
  });
}

bool Listener::Accept(int listening, Connections& connections) {
  const Connections::Room room = connections.MakeRoom();
  if (room == Connections::Room::kSoon) return false;
  Fd socket(accept4(listening, nullptr, nullptr, kSocketFlags));
  if (!socket.valid()) {
    if (errno == EAGAIN || errno == ECONNABORTED || stop_.HasBeenNotified()) return true;
    const std::string reason = std::generic_category().message(errno);
    if (!std::exchange(failing_, true))
      spdlog::warn("cannot accept connections on {} for now: {}", Printable(address_), reason);
    return false;
  }
  failing_ = false;
  // With no room it is closed, so that the caller can turn to another node at once.
  if (room == Connections::Room::kFree) serve_(std::move(socket), listening);
  return true;
}

}  // namespace juiz
