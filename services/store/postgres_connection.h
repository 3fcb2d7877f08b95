#ifndef JUIZ_SERVICES_STORE_POSTGRES_CONNECTION_H_
#define JUIZ_SERVICES_STORE_POSTGRES_CONNECTION_H_

#include <deque>
#include <memory>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "services/store/database.h"

struct pg_conn;
struct pg_result;

namespace juiz {

// One connection of libpq's, in pipeline mode: statements are queued, and their answers awaited
// together. Every wait has an end. After UNAVAILABLE it is of no more use, unless that was
// for a lock.
//
// A pooler may run each transaction on another of the server's sessions. So behind one, nothing is
// left in the session: statements have no names, and settings last for one transaction.
class PostgresConnection {
 public:
  // Longer than the server lets a statement run, so only a silent server exhausts it.
  static constexpr absl::Duration kPatience = absl::Seconds(9);

  static absl::Status CheckUrl(const std::string& url);

  // Whether the server is down, silent, starting or stopping, so that waiting may help.
  static bool IsAway(const std::string& url);

  // Once `interrupt` can be read, every wait ends with UNAVAILABLE. FAILED_PRECONDITION means that
  // the attempt failed at once, and not for lack of a free connection.
  static absl::StatusOr<std::unique_ptr<PostgresConnection>> Open(const std::string& url,
                                                                  int interrupt = -1);

  // Queues the beginning of a transaction.
  absl::Status Begin(bool writes);

  // Takes the SQL of database.h. `visit` must live until the answer has been awaited.
  absl::Status Queue(absl::string_view statement, Sql::Parameters parameters = {},
                     const Sql::Visitor* visit = nullptr);

  // Starts what is queued on its way.
  absl::Status Flush();

  // Sends what is queued and takes every answer. Gives the first error.
  absl::Status Await(absl::Duration patience = kPatience);

  // Any number of statements of a migration.
  absl::Status RunScript(absl::string_view script, absl::Duration patience = kPatience);

  // Waits for the server to speak unasked, and tells `listener` of any news.
  absl::Status AwaitNews(absl::Duration timeout, absl::FunctionRef<void(const char*)> listener);

  // How many more connections the server would give this role to this database.
  absl::StatusOr<int64_t> CountFreeConnections();

  bool is_pooled() const { return is_pooled_; }
  // Whether a pooler made it wait for one of the server's connections when it was opened.
  bool was_queued() const { return was_queued_; }
  size_t unanswered() const { return expected_.size(); }
  // Whether the server has said something that has not been read, as it does when it goes away.
  bool HasInput() const;
  bool lost() const { return lost_; }

 private:
  using Result = std::unique_ptr<pg_result, void (*)(pg_result*)>;

  struct Expected {
    bool sync = false;
    const Sql::Visitor* visit = nullptr;
    // The key of a statement that is being prepared.
    std::string prepares;
  };

  PostgresConnection(pg_conn* connection, int interrupt);

  absl::Status CheckConnected(absl::Duration time_spent);
  absl::Status SetUp();
  absl::StatusOr<int64_t> AskInteger(absl::string_view statement);

  // False if nothing came, or could be sent, within `timeout`.
  absl::StatusOr<bool> Poll(bool sending, absl::Duration timeout);
  absl::StatusOr<Result> NextResult(absl::Duration patience);
  absl::Status StatusOf(const pg_result* result);
  absl::Status Lose(absl::string_view reason);
  absl::Status Check(bool succeeded);

  const std::unique_ptr<pg_conn, void (*)(pg_conn*)> connection_;
  const int interrupt_;
  bool lost_ = false;
  // Until the first answer tells, it is taken to be.
  bool is_pooled_ = true;
  bool was_queued_ = false;
  absl::Time last_asked_;
  std::deque<Expected> expected_;
  // The names of the prepared statements, by their text and the types of their parameters.
  absl::flat_hash_map<std::string, std::string> prepared_;
  int64_t names_used_ = 0;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_POSTGRES_CONNECTION_H_
