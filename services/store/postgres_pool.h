#ifndef JUIZ_SERVICES_STORE_POSTGRES_POOL_H_
#define JUIZ_SERVICES_STORE_POSTGRES_POOL_H_

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "services/base/loop.h"
#include "services/store/postgres_connection.h"

namespace juiz {

// A PostgresPool holds one node's connections, and lends them in the order in which callers ask.
//
// Nodes cannot talk to one another, so each leaves room for the rest by itself. It opens no more
// connections than leave one free on the server. When it is refused one, or sees that none is free,
// it halves its own. Once it is down to one, it takes turns: it closes that connection after a
// moment's use, and pauses so that another node can get in. Thread-safe.
class PostgresPool {
 public:
  // An error that has StoreFault::kNoFreeConnection makes the caller wait.
  using Opener = std::function<absl::StatusOr<std::unique_ptr<PostgresConnection>>()>;

  PostgresPool(int size, Opener open);

  // The connection is the caller's own until the result is destroyed. `deadline` is a SteadyNow.
  absl::StatusOr<std::shared_ptr<PostgresConnection>> Take(absl::Time deadline);

  // Whether the node may keep `count` connections straight to the server, with no pooler between.
  bool MayKeep(int count) const;

 private:
  struct Entry {
    std::unique_ptr<PostgresConnection> connection;
    absl::Time opened;
    absl::Time used;
  };

  // These are called with the mutex held. Those that take the lock release it while they wait.
  absl::Status Reuse(Entry& entry, std::unique_lock<std::mutex>& lock);
  absl::Status Open(Entry& entry, std::unique_lock<std::mutex>& lock);
  absl::Status AdjustAllowance(PostgresConnection& connection, std::unique_lock<std::mutex>& lock);
  void NoteShortage();
  bool TakesTurns() const;
  absl::Time CloseTime(const Entry& entry) const;
  void Close(Entry& entry);

  void Give(Entry entry);
  absl::Duration CloseIdle();

  const int size_;
  const Opener open_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<const Entry*> waiters_;
  std::vector<Entry> idle_;
  // Those that are idle, lent or being opened.
  int count_ = 0;
  int allowance_;
  bool is_pooled_ = false;
  absl::Time next_open_ = absl::InfinitePast();
  absl::Time next_adjustment_ = absl::InfinitePast();
  absl::Time shortage_until_ = absl::InfinitePast();
  absl::Status last_refusal_;
  Loop closer_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_POSTGRES_POOL_H_
