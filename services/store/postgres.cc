#include "services/store/postgres.h"

#include <poll.h>

#include <atomic>
#include <mutex>
#include <thread>

#include "services/base/clock.h"
#include "services/base/fd.h"
#include "services/base/reasons.h"
#include "services/base/status.h"
#include "services/store/circuit_breaker.h"
#include "services/store/faults.h"
#include "services/store/listeners.h"
#include "services/store/pool.h"
#include "services/store/postgres_pool.h"
#include "services/store/postgres_transaction.h"

namespace juiz {
namespace {

// Of reads, and also of writes, so that neither kind can take every connection.
constexpr int kMostAtOnce = 4;
constexpr absl::Duration kPoolPatience = absl::Seconds(10);
constexpr absl::Duration kLongWait = absl::Seconds(2);
constexpr absl::Duration kListenerSilence = absl::Seconds(1);
constexpr int kListenerRetryMilliseconds = 250;
// Listening takes a connection for good, so it needs room for this many others. The gap between the
// two keeps it from starting and stopping by turns.
constexpr int kRoomToStartListening = 5;
constexpr int kRoomToGoOnListening = 3;

bool IsLockTimeout(const absl::Status& status) { return HasFault(status, StoreFault::kLocked); }

class Postgres final : public Database {
 public:
  Postgres(std::string url, const PostgresOptions& options, Pipe stop)
      : url_(std::move(url)), options_(options), stop_(std::move(stop)) {}

  ~Postgres() override { stop_.write.Close(); }

  absl::Status Read(Work work) override { return Transact(reads_, /*writes=*/false, work); }
  absl::Status Write(Work work) override { return Transact(writes_, /*writes=*/true, work); }

  std::shared_ptr<void> Listen(Listener listener) override {
    std::shared_ptr<void> listening = listeners_.Add(std::move(listener));
    const std::lock_guard lock(mutex_);
    if (!relay_.joinable()) relay_ = std::jthread([this] { Relay(); });
    return listening;
  }

 private:
  // Reads and writes each have their own, so that reads go on while writes wait for a lock.
  struct Gate {
    Pool<std::monostate> places{kMostAtOnce};
    CircuitBreaker lock_breaker{kLongWait, IsLockTimeout};
  };

  absl::Status Transact(Gate& gate, bool writes, Work work) {
    const absl::Duration patience = has_connected_ ? kPoolPatience : options_.first_patience;
    const absl::Time deadline = SteadyNow() + patience;
    const auto place = gate.places.Take(patience);
    if (place == nullptr) {
      return absl::UnavailableError(
          "the database is unavailable: every connection is waiting; try again");
    }
    return silence_breaker_.Run(
        [&] { return gate.lock_breaker.Run([&] { return TransactBy(deadline, writes, work); }); });
  }

  absl::Status TransactBy(absl::Time deadline, bool writes, Work work) {
    JUIZ_ASSIGN_OR_RETURN(const auto connection, connections_.Take(deadline));
    JUIZ_ASSIGN_OR_RETURN(const std::vector<std::string> committed,
                          RunTransaction(*connection, options_, writes, work));
    answered_ = absl::ToUnixMillis(SteadyNow());
    if (is_relaying_) return absl::OkStatus();
    for (const std::string& news : committed) listeners_.Tell(news);
    return absl::OkStatus();
  }

  absl::Duration SinceLastAnswer() const { return SteadyNow() - absl::FromUnixMillis(answered_); }

  // One slow statement or one broken connection says nothing of the server while others succeed.
  bool IsSilence(const absl::Status& status) const {
    return absl::IsUnavailable(status) && !IsLockTimeout(status) && SinceLastAnswer() > kLongWait;
  }

  // Settings that have never worked are wrong if a server that is up refuses them. Those that have
  // worked may do so again, and no submission is to be blamed meanwhile.
  absl::StatusOr<std::unique_ptr<PostgresConnection>> Open() {
    absl::StatusOr<std::unique_ptr<PostgresConnection>> connection = PostgresConnection::Open(url_);
    if (absl::IsFailedPrecondition(connection.status())) {
      if (has_connected_ || PostgresConnection::IsAway(url_)) {
        const absl::Status away = absl::UnavailableError(connection.status().message());
        // A pooler has one code for all refusals. While it serves this node, it can only be full.
        const bool is_full = is_pooled_ && SinceLastAnswer() < kLongWait;
        return is_full ? WithFault(StoreFault::kNoFreeConnection, away) : away;
      }
      // It may only just have come up.
      connection = PostgresConnection::Open(url_);
    }
    if (absl::IsFailedPrecondition(connection.status())) {
      return WithReason(reason::kUnusableDatabase,
                        absl::FailedPreconditionError(absl::StrCat(
                            connection.status().message(), "; check the URL that was given")));
    }
    JUIZ_RETURN_IF_ERROR(connection.status());
    has_connected_ = true;
    is_pooled_ = (*connection)->is_pooled();
    JUIZ_RETURN_IF_ERROR(MigratePostgres(**connection, options_));
    return connection;
  }

  void Relay() {
    pollfd stop{stop_.read.get(), POLLIN, 0};
    do {
      // Reads and writes tell their callers why the database is away.
      if (connections_.MayKeep(kRoomToStartListening)) RelayWhileThereIsRoom().IgnoreError();
      is_relaying_ = false;
    } while (poll(&stop, 1, kListenerRetryMilliseconds) <= 0);
  }

  absl::Status RelayWhileThereIsRoom() {
    JUIZ_ASSIGN_OR_RETURN(const auto connection, PostgresConnection::Open(url_, stop_.read.get()));
    // A pooler could leave some other client listening.
    if (connection->is_pooled()) return absl::OkStatus();
    JUIZ_RETURN_IF_ERROR(connection->RunScript("LISTEN juiz"));
    is_relaying_ = true;
    listeners_.Tell("");
    while (connections_.MayKeep(kRoomToGoOnListening)) {
      JUIZ_RETURN_IF_ERROR(connection->AwaitNews(kListenerSilence,
                                                 [&](const char* news) { listeners_.Tell(news); }));
    }
    return absl::OkStatus();
  }

  const std::string url_;
  const PostgresOptions options_;
  Pipe stop_;
  std::atomic<bool> has_connected_ = false;
  std::atomic<bool> is_pooled_ = false;
  std::atomic<bool> is_relaying_ = false;
  // When a transaction last succeeded, in the Unix milliseconds of SteadyNow.
  std::atomic<int64_t> answered_ = 0;
  Listeners listeners_;
  Gate reads_;
  Gate writes_;
  CircuitBreaker silence_breaker_{kLongWait, std::bind_front(&Postgres::IsSilence, this)};
  PostgresPool connections_{2 * kMostAtOnce, std::bind_front(&Postgres::Open, this)};

  std::mutex mutex_;
  std::jthread relay_;  // Last, so that it ends before what it uses.
};

}  // namespace

absl::StatusOr<std::unique_ptr<Database>> OpenPostgres(const std::string& url,
                                                       const PostgresOptions& options) {
  JUIZ_RETURN_IF_ERROR(PostgresConnection::CheckUrl(url));
  JUIZ_ASSIGN_OR_RETURN(Pipe stop, MakePipe());
  return std::make_unique<Postgres>(url, options, std::move(stop));
}

}  // namespace juiz
