#include "tests/queue/proxy.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <list>
#include <stdexcept>
#include <vector>

namespace juiz {
namespace {

Fd SocketAt(const std::filesystem::path& path, bool listening) {
  sockaddr_un name{.sun_family = AF_UNIX};
  path.native().copy(name.sun_path, sizeof name.sun_path - 1);
  const auto* address = reinterpret_cast<const sockaddr*>(&name);
  Fd end(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (!listening) return connect(end.get(), address, sizeof name) == 0 ? std::move(end) : Fd();
  if (bind(end.get(), address, sizeof name) != 0 || listen(end.get(), 64) != 0) {
    throw std::runtime_error("cannot listen on " + path.native());
  }
  return end;
}

struct Link {
  // False once either end has closed.
  bool Pass() const {
    for (const int from : {0, 1}) {
      char bytes[1 << 16];
      const ssize_t size = recv(ends[from].get(), bytes, sizeof bytes, MSG_DONTWAIT);
      if (size < 0 && errno == EAGAIN) continue;
      if (size <= 0 || send(ends[1 - from].get(), bytes, size, MSG_NOSIGNAL) != size) return false;
    }
    return true;
  }

  Fd ends[2];
};

}  // namespace

Proxy::Proxy(const std::filesystem::path& from, std::filesystem::path to)
    : to_(std::move(to)),
      listener_(SocketAt(from, /*listening=*/true)),
      thread_([this](const std::stop_token& stop) { Carry(stop); }) {}

void Proxy::Carry(const std::stop_token& stop) {
  std::list<Link> links;
  while (!stop.stop_requested()) {
    if (cut_) {
      while (cut_ && !stop.stop_requested()) poll(nullptr, 0, 10);
      links.clear();
    }
    std::vector<pollfd> waits = {{listener_.get(), POLLIN, 0}};
    for (const Link& link : links) {
      for (const Fd& end : link.ends) waits.push_back({end.get(), POLLIN, 0});
    }
    poll(waits.data(), waits.size(), 10);
    if (waits[0].revents != 0) {
      links.push_back({{Fd(accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC)),
                        SocketAt(to_, /*listening=*/false)}});
    }
    if (!cut_) links.remove_if([](const Link& link) { return !link.Pass(); });
  }
}

}  // namespace juiz
