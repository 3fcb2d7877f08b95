#ifndef JUIZ_SERVICES_API_NET_SOCKET_HANDLE_H_
#define JUIZ_SERVICES_API_NET_SOCKET_HANDLE_H_

#include <cstdint>

namespace juiz {

// A SocketHandle refers to a connected socket that a library owns and may close at any time. It
// holds no descriptor, and does not mistake a later socket of the same number for its own.
class SocketHandle {
 public:
  explicit SocketHandle(int socket);

  bool is_unix() const { return is_unix_; }
  bool IsOpen() const;
  // How much the peer has sent. On a Unix socket, the count stops at 2 GiB.
  int64_t BytesReceived() const;
  // Ends the connection, upon which its owner closes it.
  void ShutDown() const;

 private:
  int socket_;
  uint64_t cookie_;
  bool is_unix_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_API_NET_SOCKET_HANDLE_H_
