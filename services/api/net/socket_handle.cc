#include "services/api/net/socket_handle.h"

#include <fcntl.h>
#include <linux/tcp.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <climits>

#include "services/base/fd.h"

namespace juiz {
namespace {

// Zero if there is no such socket.
template <typename Value>
Value SocketOption(int socket, int level, int name) {
  Value value{};
  socklen_t size = sizeof value;
  getsockopt(socket, level, name, &value, &size);
  return value;
}

// The kernel never gives two sockets the same cookie.
uint64_t CookieOf(int socket) { return SocketOption<uint64_t>(socket, SOL_SOCKET, SO_COOKIE); }

// A Unix socket keeps no count of bytes, but each byte that is read lowers its offset for peeking.
constexpr int kFirstPeekOffset = INT_MAX;

}  // namespace

SocketHandle::SocketHandle(int socket)
    : socket_(socket),
      cookie_(CookieOf(socket)),
      is_unix_(SocketOption<int>(socket, SOL_SOCKET, SO_DOMAIN) == AF_UNIX) {
  if (is_unix_) setsockopt(socket, SOL_SOCKET, SO_PEEK_OFF, &kFirstPeekOffset, sizeof(int));
}

bool SocketHandle::IsOpen() const { return CookieOf(socket_) == cookie_; }

int64_t SocketHandle::BytesReceived() const {
  const int64_t bytes =
      is_unix_ ? int64_t{kFirstPeekOffset} - SocketOption<int>(socket_, SOL_SOCKET, SO_PEEK_OFF)
               : static_cast<int64_t>(
                     SocketOption<tcp_info>(socket_, IPPROTO_TCP, TCP_INFO).tcpi_bytes_received);
  return IsOpen() ? bytes : 0;
}

void SocketHandle::ShutDown() const {
  if (!IsOpen()) return;
  // A copy cannot change between the check and the call. With no descriptor left for one, closing
  // connections is the way to get some back.
  const Fd copy(fcntl(socket_, F_DUPFD_CLOEXEC, 0));
  const int socket = copy.valid() ? copy.get() : socket_;
  if (CookieOf(socket) == cookie_) shutdown(socket, SHUT_RDWR);
}

}  // namespace juiz
