#ifndef JUIZ_SERVICES_API_NET_LISTENER_H_
#define JUIZ_SERVICES_API_NET_LISTENER_H_

#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/synchronization/notification.h"
#include "services/api/net/connections.h"
#include "services/base/fd.h"

namespace juiz {

// A Listener accepts connections on an address for as long as there is room for them. The libraries
// that serve them have loops of their own, but those know no limit that depends on who calls, and
// either stop for good or spin when descriptors run out.
class Listener {
 public:
  // `address` is HOST:PORT or unix:PATH. With `dual_stack`, the host 0.0.0.0 takes IPv6 too, as ::
  // always takes IPv4. The error is INVALID_ARGUMENT if the address names no place, and UNAVAILABLE
  // if the place cannot be had.
  static absl::StatusOr<std::unique_ptr<Listener>> Open(const std::string& address,
                                                        bool dual_stack = false);
  // Stops accepting, and removes a Unix socket's file.
  ~Listener();

  // As given, but with the port that the system chose in place of 0.
  const std::string& address() const { return address_; }

  // Starts a thread that sweeps `connections`, and calls `serve` with each new socket, which does
  // not block. `serve` adds it to `connections`.
  void Start(Connections& connections, std::function<void(Fd socket, int listening)> serve);

 private:
  Listener() = default;

  absl::Status BindUnix(const std::string& path);
  // Binds every address of the first host that has a usable one.
  absl::Status BindTcp(const std::vector<std::string>& choices, const std::string& port);
  // False if it is no use to try again at once.
  bool Accept(int listening, Connections& connections);

  std::string address_;
  std::string file_;
  std::vector<Fd> sockets_;
  std::function<void(Fd, int)> serve_;
  bool failing_ = false;
  absl::Notification stop_;
  std::thread thread_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_API_NET_LISTENER_H_
