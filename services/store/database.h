#ifndef JUIZ_SERVICES_STORE_DATABASE_H_
#define JUIZ_SERVICES_STORE_DATABASE_H_

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <variant>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

struct sqlite3;
struct sqlite3_stmt;

namespace juiz {

class Row {
 public:
  explicit Row(sqlite3_stmt* statement) : statement_(statement) {}

  int64_t Integer(int column) const;
  std::string Bytes(int column) const;

 private:
  sqlite3_stmt* statement_;
};

// Runs statements, within a transaction.
class Sql {
 public:
  using Parameters = std::initializer_list<std::variant<int64_t, absl::string_view>>;

  explicit Sql(sqlite3* connection);

  // `statement` is a literal: it is compiled once, and known by its address. `visit` may not run
  // the same one.
  absl::Status Run(
      const char* statement, Parameters parameters = {},
      absl::FunctionRef<void(const Row&)> visit = [](const Row&) {});

  // The first column of the last row, or 0 if there is none.
  absl::StatusOr<int64_t> Integer(const char* statement, Parameters parameters = {});

  // Any number of statements, with no parameters.
  absl::Status RunScript(const std::string& script);

 private:
  absl::Status LastError() const;

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
  std::map<const char*, std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>> statements_;
};

// An SQLite file that several processes share. It is opened when first used, and brought up to this
// program's format. One in a later format is left as it is, and every use of it fails with
// FAILED_PRECONDITION. Thread-safe.
class Database {
 public:
  using Work = absl::FunctionRef<absl::Status(Sql&)>;

  explicit Database(std::filesystem::path file) : file_(std::move(file)) {}

  // If nothing has ever been written, it creates nothing and does not call `work`.
  absl::Status Read(Work work);

  // Only one write is under way at a time, in all processes together. It is on disk when this
  // returns; if `work` fails, it is undone.
  absl::Status Write(Work work);

 private:
  absl::Status Transact(const char* begin, Work work);
  absl::Status Connect();

  const std::filesystem::path file_;
  std::mutex mutex_;
  std::unique_ptr<Sql> sql_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_DATABASE_H_
