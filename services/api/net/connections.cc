#include "services/api/net/connections.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "services/api/net/descriptors.h"
#include "services/base/clock.h"
#include "services/base/units.h"

namespace juiz {
namespace {

constexpr size_t kLeastCapacity = 8;
// However many descriptors there are, each connection takes memory too.
constexpr size_t kMostAnonymous = 1024;
constexpr int64_t kBytesOfOpenCall = 32 * kKiB;
// More than the headers and frames that come with a message, so that they never add up.
constexpr int64_t kBytesAroundMessage = 8 * kKiB;

// A flood must not push out a new connection before it has had the time to show its token.
constexpr absl::Duration kTimeToSpeak = absl::Milliseconds(50);
constexpr absl::Duration kTimeToAuthenticate = absl::Milliseconds(400);
// A health probe that keeps its connection may ask as seldom as once a minute.
constexpr absl::Duration kTimeBetweenProbes = absl::Seconds(65);

}  // namespace

Connections::Room Connections::MakeRoom() {
  const std::lock_guard lock(mutex_);
  const size_t capacity = Capacity();
  const auto has_room = [&] {
    return table_.size() + closing_.size() < capacity && anonymous_ < kMostAnonymous;
  };
  if (has_room()) return Room::kFree;
  ForgetClosed(absl::Milliseconds(5));
  if (has_room()) return Room::kFree;
  if (closing_.size() >= capacity / 4) return Room::kSoon;
  return table_.size() < capacity && anonymous_ < kMostAnonymous ? Room::kFree : CloseOne(capacity);
}

void Connections::Add(int socket, const std::string& peer) {
  const absl::Time now = SteadyNow();
  const std::lock_guard lock(mutex_);
  for (auto [entry, end] = table_.equal_range(peer); entry != end;)
    entry = entry->second->socket.IsOpen() ? std::next(entry) : Forget(entry);
  table_.emplace(peer, std::make_shared<Connection>(
                           Connection{SocketHandle(socket), now + limits_.patience, now}));
  ++anonymous_;
}

absl::Duration Connections::Sweep() {
  const absl::Time now = SteadyNow();
  const std::lock_guard lock(mutex_);
  ForgetClosed(absl::Seconds(1));
  for (auto entry = table_.begin(); entry != table_.end();) {
    const Connection& connection = *entry->second;
    const bool is_late =
        connection.deadline <= now && connection.busy_calls + connection.anonymous_calls == 0;
    entry = is_late ? Close(entry) : std::next(entry);
  }
  // The descriptor limit may have been lowered.
  const size_t capacity = Capacity();
  while (table_.size() > capacity && anonymous_ > 0 && CloseOne(capacity) == Room::kFree) continue;
  const bool is_reading = BoundHeldBytes(/*authenticated=*/true, limits_.most_arriving_bytes);
  const bool has_anonymous = BoundHeldBytes(/*authenticated=*/false, limits_.most_anonymous_bytes);
  return absl::Milliseconds(has_anonymous ? 25 : is_reading ? 50 : 250);
}

void Connections::SetDeadline(const std::string& peer, absl::Duration time) {
  const std::lock_guard lock(mutex_);
  ForEach(peer, [&](const auto& connection) { connection->deadline = SteadyNow() + time; });
}

void Connections::ExtendDeadline(const std::string& peer, absl::Duration time) {
  const std::lock_guard lock(mutex_);
  ForEach(peer, [&](const auto& connection) {
    connection->deadline += time;
    connection->last_used = SteadyNow();
  });
}

void Connections::Authenticate(const std::string& peer, const std::string& caller) {
  const std::lock_guard lock(mutex_);
  ForEach(peer, [&](const auto& connection) {
    if (!connection->caller) --anonymous_;
    connection->caller = caller;
    connection->deadline = absl::InfiniteFuture();
    connection->last_used = SteadyNow();
  });
}

std::shared_ptr<void> Connections::MarkBusy(const std::string& peer) {
  const std::lock_guard lock(mutex_);
  return Count(peer, &Connection::busy_calls);
}

std::shared_ptr<void> Connections::BeginAnonymousCall(const std::string& peer) {
  const std::lock_guard lock(mutex_);
  ForEach(peer, [&](const auto& connection) {
    if (connection->caller) return;
    connection->deadline = SteadyNow() + kTimeBetweenProbes;
  });
  return Count(peer, &Connection::anonymous_calls);
}

void Connections::NoteRefusal(const std::string& peer) {
  const std::lock_guard lock(mutex_);
  ForEach(peer, [](const auto& connection) {
    if (connection->anonymous_calls + connection->reads == 0)
      connection->bytes_dropped = connection->socket.BytesReceived();
  });
}

void Connections::BeginRead(const std::string& peer) {
  const std::lock_guard lock(mutex_);
  ForEach(peer, [](const auto& connection) {
    if (connection->caller && connection->reads++ == 0)
      connection->bytes_dropped = connection->socket.BytesReceived();
  });
}

void Connections::EndRead(const std::string& peer, std::optional<int64_t> size) {
  const std::lock_guard lock(mutex_);
  ForEach(peer, [&](const auto& connection) {
    connection->reads = std::max(connection->reads - 1, 0);
    if (connection->reads == 0) return;
    // There is no telling how much of a lost message had come. TLS adds a little to one that has.
    connection->bytes_dropped =
        size ? connection->bytes_dropped + *size + *size / 64 + kBytesAroundMessage
             : connection->socket.BytesReceived();
  });
}

std::shared_ptr<void> Connections::Count(const std::string& peer, int Connection::* calls) {
  std::vector<std::shared_ptr<Connection>> counted;
  ForEach(peer, [&](const auto& connection) {
    ++(*connection.*calls);
    counted.push_back(connection);
  });
  return {this, [calls, counted = std::move(counted)](Connections* self) {
            const std::lock_guard lock(self->mutex_);
            for (const std::shared_ptr<Connection>& connection : counted) {
              --(*connection.*calls);
              // Calls with no token must not keep a connection among the newest.
              if (connection->caller) connection->last_used = SteadyNow();
              if (!connection->caller && connection->anonymous_calls == 0)
                connection->bytes_dropped = connection->socket.BytesReceived();
            }
          }};
}

void Connections::ForEach(const std::string& peer,
                          absl::FunctionRef<void(const std::shared_ptr<Connection>&)> visit) {
  if (peer != kAnyUnixPeer) {
    for (auto [entry, end] = table_.equal_range(peer); entry != end; ++entry) visit(entry->second);
    return;
  }
  for (const auto& [name, connection] : table_) {
    const SocketHandle& socket = connection->socket;
    if (socket.is_unix() && (connection->caller || socket.BytesReceived() > 0)) visit(connection);
  }
}

size_t Connections::Capacity() const {
  return std::min(limits_.most,
                  std::max(DescriptorsToShare() / limits_.descriptors_for_each, kLeastCapacity));
}

void Connections::ForgetClosed(absl::Duration unless_done_within) {
  if (SteadyNow() < last_forgotten_ + unless_done_within) return;
  for (auto entry = table_.begin(); entry != table_.end();)
    entry = entry->second->socket.IsOpen() ? std::next(entry) : Forget(entry);
  std::erase_if(closing_, [](const SocketHandle& socket) { return !socket.IsOpen(); });
  last_forgotten_ = SteadyNow();
}

Connections::Room Connections::CloseOne(size_t capacity) {
  auto chosen = table_.end();
  for (auto entry = table_.begin(); entry != table_.end(); ++entry) {
    if (entry->second->caller || entry->second->busy_calls > 0) continue;
    if (chosen == table_.end() || entry->second->last_used < chosen->second->last_used)
      chosen = entry;
  }
  if (chosen != table_.end()) {
    const Connection& oldest = *chosen->second;
    const bool has_spoken = oldest.socket.BytesReceived() > 0;
    if (SteadyNow() < oldest.last_used + (has_spoken ? kTimeToAuthenticate : kTimeToSpeak))
      chosen = table_.end();
  }
  // New connections need a part of the port to wait in, or they would get in one at a time.
  if (chosen == table_.end() && anonymous_ < std::min(capacity / 4, kMostAnonymous))
    chosen = IdlestOfLargestCaller(capacity / 4, /*even_if_busy=*/false);
  // Otherwise one caller's open calls would keep everybody else out.
  if (chosen == table_.end() && anonymous_ == 0)
    chosen = IdlestOfLargestCaller(capacity / 2, /*even_if_busy=*/true);
  if (chosen == table_.end()) return anonymous_ > 0 ? Room::kSoon : Room::kNone;
  Close(chosen);
  return Room::kFree;
}

Connections::Table::iterator Connections::IdlestOfLargestCaller(size_t most, bool even_if_busy) {
  std::map<absl::string_view, size_t> held;
  for (const auto& [peer, connection] : table_) {
    if (connection->caller) ++held[*connection->caller];
  }
  auto chosen = table_.end();
  for (auto entry = table_.begin(); entry != table_.end(); ++entry) {
    const Connection& connection = *entry->second;
    // On a server with no tokens, all callers have the empty name.
    if (!connection.caller ||
        (connection.busy_calls > 0 && (!even_if_busy || connection.caller->empty())))
      continue;
    const size_t count = held[*connection.caller];
    if (count > most || (count == most && chosen != table_.end() &&
                         connection.last_used < chosen->second->last_used)) {
      most = count;
      chosen = entry;
    }
  }
  return chosen;
}

// gRPC gathers a message or a header of any size before it looks at it, so only the socket can tell
// how much that is.
bool Connections::BoundHeldBytes(bool authenticated, std::optional<int64_t> most) {
  if (!most) return false;
  struct Holder {
    int64_t* of_caller;
    int64_t bytes;
    Table::iterator entry;
  };
  std::vector<Holder> holders;
  std::map<std::optional<std::string>, int64_t> by_caller;
  int64_t total = 0;
  for (auto entry = table_.begin(); entry != table_.end(); ++entry) {
    Connection& connection = *entry->second;
    if (authenticated ? connection.reads == 0 : connection.caller.has_value()) continue;
    const int64_t received = connection.socket.BytesReceived();
    connection.bytes_dropped = std::min(connection.bytes_dropped, received);
    const int64_t bytes =
        received - connection.bytes_dropped + connection.anonymous_calls * kBytesOfOpenCall;
    holders.push_back({&(by_caller[connection.caller] += bytes), bytes, entry});
    total += bytes;
  }
  while (total > *most) {
    Holder& largest = *std::ranges::max_element(holders, {}, [](const Holder& holder) {
      return std::pair(*holder.of_caller, holder.bytes);
    });
    Close(largest.entry);
    total -= largest.bytes;
    *largest.of_caller -= std::exchange(largest.bytes, 0);
  }
  return !holders.empty();
}

Connections::Table::iterator Connections::Close(Table::iterator entry) {
  entry->second->socket.ShutDown();
  closing_.push_back(entry->second->socket);
  return Forget(entry);
}

Connections::Table::iterator Connections::Forget(Table::iterator entry) {
  if (!entry->second->caller) --anonymous_;
  return table_.erase(entry);
}

}  // namespace juiz
