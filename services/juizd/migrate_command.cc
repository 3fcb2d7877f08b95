#include <iostream>

#include "absl/strings/str_format.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/juizd/commands.h"
#include "services/store/store_copy.h"

namespace juiz {

absl::Status MigrateStore(const Flags& flags) {
  if (flags.database.empty()) {
    return absl::InvalidArgumentError("name the PostgreSQL database to copy to, with --database");
  }
  // A mistyped folder would otherwise pass for the server's.
  std::cerr << "the source: " << Printable(flags.data) << '\n';
  const auto print = [](const CheckedTable& table) {
    std::cout << absl::StrFormat("checked %-14s %10d rows %14d bytes\n", table.name, table.rows,
                                 table.bytes)
              << std::flush;
  };
  JUIZ_ASSIGN_OR_RETURN(const StoreCopy copy, CopyStore(std::filesystem::path(flags.data) / "store",
                                                        flags.database, print));
  std::cout << absl::StrFormat(
      "problems: %d (versions: %d), submissions: %d (pending: %d), tokens: %d\n%s\n", copy.problems,
      copy.versions, copy.submissions, copy.pending, copy.tokens,
      copy.was_there ? "The database already holds this copy, so nothing was written."
                     : "The copy is complete. Start the servers with --database from now on.");
  return std::cout.flush() ? absl::OkStatus()
                           : absl::InvalidArgumentError("cannot write the result");
}

}  // namespace juiz
