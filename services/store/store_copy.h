#ifndef JUIZ_SERVICES_STORE_STORE_COPY_H_
#define JUIZ_SERVICES_STORE_STORE_COPY_H_

#include <cstdint>
#include <filesystem>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

namespace juiz {

struct CheckedTable {
  std::string name;
  int64_t rows = 0;
  int64_t bytes = 0;
};

struct StoreCopy {
  // The database held the same already, so nothing was written.
  bool was_there = false;
  int64_t problems = 0;
  int64_t versions = 0;
  int64_t submissions = 0;
  int64_t pending = 0;
  int64_t tokens = 0;
};

// Copies the SQLite store in `folder`, with its problems' files, to the PostgreSQL database at
// `url`. Each table is compared with its source, and then given to `report`. The copy is one
// transaction, and from its start until one succeeds no server can use the database. Memory holds a
// few rows at a time. Its errors, beside those of the two databases:
//   NOT_FOUND            there is no store in `folder`
//   FAILED_PRECONDITION  a server uses either store, or the database holds other data
//   DATA_LOSS            a file of the source is damaged, or the copy differs from the source
absl::StatusOr<StoreCopy> CopyStore(const std::filesystem::path& folder, const std::string& url,
                                    absl::FunctionRef<void(const CheckedTable&)> report);

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_STORE_COPY_H_
