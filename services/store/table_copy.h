// Copying one table from SQLite to PostgreSQL, and comparing the two, a few rows at a time.

#ifndef JUIZ_SERVICES_STORE_TABLE_COPY_H_
#define JUIZ_SERVICES_STORE_TABLE_COPY_H_

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/store/database.h"

namespace juiz {

struct Table {
  struct Column {
    std::string name;
    bool is_integer = false;
  };

  std::string name;
  std::vector<Column> columns;
  // The {serial} column and the last number that it gave, if it has given any.
  std::string serial;
  int64_t last_serial = 0;
};

// Tables that hold the same rows, in any order, have equal checksums.
struct TableChecksum {
  bool operator==(const TableChecksum&) const = default;

  int64_t rows = 0;
  int64_t bytes = 0;
  uint64_t sum_of_digests = 0;
};

// The tables that both databases have, but for the list of running nodes.
absl::StatusOr<std::vector<Table>> ListTables(Sql& sqlite, Sql& postgres);

// Reads a table of the source, and inserts its rows into `postgres` unless that is null. The rows
// of `chunks` are made from the files in the folder `files`.
absl::StatusOr<TableChecksum> ReadSourceTable(Sql& sqlite, const std::filesystem::path& files,
                                              const Table& table, Sql* postgres);

absl::StatusOr<TableChecksum> ReadTargetTable(Sql& postgres, const Table& table);

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_TABLE_COPY_H_
