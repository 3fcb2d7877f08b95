#ifndef JUIZ_SERVICES_API_NET_CONNECTIONS_H_
#define JUIZ_SERVICES_API_NET_CONNECTIONS_H_

#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/time/time.h"
#include "services/api/net/socket_handle.h"

namespace juiz {

// Connections keeps the connections of one port within its limits. It closes those that run out of
// time, and those that must make room for a new one. A timer for silence would not do, since a
// caller could send a byte now and then. It is thread-safe, and must outlive what it gives out.
//
// A connection is known by the name of its peer. The name `kAnyUnixPeer` stands for every Unix
// socket that has sent something.
class Connections {
 public:
  static constexpr absl::string_view kAnyUnixPeer = "unix:";

  struct Limits {
    // The port may have one connection for every this many of DescriptorsToShare().
    size_t descriptors_for_each = 2;
    size_t most = std::numeric_limits<size_t>::max();
    // The first deadline of a connection.
    absl::Duration patience;
    // What connections that have not authenticated may make the server hold, all together.
    std::optional<int64_t> most_anonymous_bytes;
    // The same for the messages that are on their way on the other connections.
    std::optional<int64_t> most_arriving_bytes;
  };

  enum class Room { kFree, kSoon, kNone };

  explicit Connections(const Limits& limits) : limits_(limits) {}

  // Closes a connection, if that is needed before another is added. With `kSoon`, those that could
  // go are too new to have had their chance, or too many are still closing.
  Room MakeRoom();
  // Call it before the socket is given to its owner.
  void Add(int socket, const std::string& peer);
  // Closes what is past a limit, and says when to call it again.
  absl::Duration Sweep();

  // `time` from now, which may be infinite.
  void SetDeadline(const std::string& peer, absl::Duration time);
  void ExtendDeadline(const std::string& peer, absl::Duration time);

  // From now on it has no deadline, until one is set. It makes room for another only if its caller
  // holds a large part of the port.
  void Authenticate(const std::string& peer, const std::string& caller);
  // While the result lives, the connection is among the last to be closed to make room.
  std::shared_ptr<void> MarkBusy(const std::string& peer);

  // A call that needs no token puts off the deadline. While the result lives, there is none, and
  // all that the connection receives counts as held.
  std::shared_ptr<void> BeginAnonymousCall(const std::string& peer);
  // What a refused call has sent is not held.
  void NoteRefusal(const std::string& peer);

  // Between these, all that an authenticated connection receives counts as held. `size` is that of
  // the message that has come, if one has.
  void BeginRead(const std::string& peer);
  void EndRead(const std::string& peer, std::optional<int64_t> size);

 private:
  struct Connection {
    SocketHandle socket;
    absl::Time deadline;
    absl::Time last_used;
    std::optional<std::string> caller;
    int busy_calls = 0;
    int anonymous_calls = 0;
    int reads = 0;
    // Of the bytes received, those that are no longer held.
    int64_t bytes_dropped = 0;
  };
  using Table = std::multimap<std::string, std::shared_ptr<Connection>>;

  std::shared_ptr<void> Count(const std::string& peer, int Connection::* calls);

  // These need `mutex_`.
  void ForEach(const std::string& peer,
               absl::FunctionRef<void(const std::shared_ptr<Connection>&)> visit);
  size_t Capacity() const;
  void ForgetClosed(absl::Duration unless_done_within);
  Room CloseOne(size_t capacity);
  // It considers only callers that hold more than `most` connections.
  Table::iterator IdlestOfLargestCaller(size_t most, bool even_if_busy);
  // Says whether any connection of that kind may hold something.
  bool BoundHeldBytes(bool authenticated, std::optional<int64_t> most);
  Table::iterator Close(Table::iterator entry);
  Table::iterator Forget(Table::iterator entry);

  const Limits limits_;
  std::mutex mutex_;
  Table table_;
  // These were shut down, but keep their descriptors until their owner notices.
  std::vector<SocketHandle> closing_;
  size_t anonymous_ = 0;
  absl::Time last_forgotten_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_API_NET_CONNECTIONS_H_
