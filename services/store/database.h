// SQL that runs alike on SQLite and on PostgreSQL. A statement is written once, in what both speak,
// with these few additions:
//   ?1, ?2         parameters: 64-bit integers or bytes. A quoted literal is not bytes
//   {now}          the database's clock, in milliseconds since 1970
//   {lock}         after a SELECT: keeps its rows from other writers until the transaction ends
//   {skip locked}  the same, passing over the rows that another writer holds
//   instr(a, b)    where the bytes b stand in a, from 1, or 0
// In a migration, INTEGER and BLOB are the only types, {serial} is a primary key that counts up and
// is never used again, and {clustered} after a table keeps its rows in the order of their key.

#ifndef JUIZ_SERVICES_STORE_DATABASE_H_
#define JUIZ_SERVICES_STORE_DATABASE_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <variant>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"

namespace juiz {

class Row {
 public:
  virtual ~Row() = default;

  // NULL reads as 0, or as no bytes.
  virtual int64_t Integer(int column) const = 0;
  virtual std::string Bytes(int column) const = 0;
};

// Runs statements, within a transaction. Once one has failed, the transaction must be given up.
class Sql {
 public:
  using Parameter = std::variant<int64_t, absl::string_view>;
  using Parameters = absl::Span<const Parameter>;
  using Visitor = absl::FunctionRef<void(const Row&)>;

  virtual ~Sql() = default;

  // A statement is compiled once and known by its text, so values belong in `parameters`. `visit`
  // may run no statement.
  absl::Status Run(
      absl::string_view statement, Parameters parameters = {}, Visitor visit = [](const Row&) {}) {
    return Execute(statement, parameters, visit);
  }

  // The first column of the last row, or 0 if there is none.
  absl::StatusOr<int64_t> Integer(absl::string_view statement, Parameters parameters = {}) {
    int64_t value = 0;
    absl::Status status =
        Execute(statement, parameters, [&](const Row& row) { value = row.Integer(0); });
    if (!status.ok()) return status;
    return value;
  }

  // As Run, for a statement whose rows nobody reads. It need not wait for the database, so its
  // error may come from a later statement instead, or from the commit.
  virtual absl::Status Send(absl::string_view statement, Parameters parameters) = 0;

  // For migrations: runs several statements, which have no parameters and may take minutes.
  virtual absl::Status RunScript(const std::string& script) = 0;

  // Waits for every other transaction that has taken `name`, and keeps it until this one ends.
  virtual absl::Status Exclude(absl::string_view name) = 0;

  // Once the transaction commits, listeners get `news`: printable ASCII, at most 7,000 bytes. The
  // same news twice in one transaction may come once.
  virtual absl::Status Notify(absl::string_view news) = 0;

 private:
  virtual absl::Status Execute(absl::string_view statement, Parameters parameters,
                               Visitor visit) = 0;
};

// It is brought up to this program's format when first used. Thread-safe. Its errors:
//   UNAVAILABLE          it cannot be reached, or stays locked; a write may have committed or not
//   RESOURCE_EXHAUSTED   a full disk
//   ABORTED              a conflict that a retry may pass
//   FAILED_PRECONDITION  a later format, which is left untouched; or it refuses this program
class Database {
 public:
  // It is called at most once, may not use the database but through its argument, and must not wait
  // for anything slow.
  using Work = absl::FunctionRef<absl::Status(Sql&)>;
  using Listener = std::function<void(absl::string_view)>;

  virtual ~Database() = default;

  // `work` sees one snapshot, and never waits for a writer. SQLite: if nothing has ever been
  // written, it creates nothing and does not call `work`.
  virtual absl::Status Read(Work work) = 0;

  // On disk when this returns; undone if `work` fails. On PostgreSQL writes run side by side, and
  // each statement sees what has been committed.
  virtual absl::Status Write(Work work) = 0;

  // These give what `function(sql, arguments...)` does, a StatusOr, in a transaction of its own. A
  // read that is never called gives an empty value.
  template <typename Function, typename... Arguments>
  auto ReadValue(const Function& function, const Arguments&... arguments) {
    return ValueOf(&Database::Read, function, arguments...);
  }
  template <typename Function, typename... Arguments>
  auto WriteValue(const Function& function, const Arguments&... arguments) {
    return ValueOf(&Database::Write, function, arguments...);
  }

  // Calls `listener`, which must not block or use the database, with each piece of news until the
  // result is destroyed, which must be before the database is; with empty news after some may have
  // been lost. Other processes' news may never come, so whoever listens must also poll.
  virtual std::shared_ptr<void> Listen(Listener listener) = 0;

 private:
  template <typename Function, typename... Arguments>
  auto ValueOf(absl::Status (Database::*transact)(Work), const Function& function,
               const Arguments&... arguments) {
    std::invoke_result_t<Function, Sql&, const Arguments&...> result(absl::in_place);
    const absl::Status status = (this->*transact)(
        [&](Sql& sql) { return (result = function(sql, arguments...)).status(); });
    if (!status.ok()) result = status;
    return result;
  }
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_DATABASE_H_
