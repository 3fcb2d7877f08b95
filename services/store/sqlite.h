#ifndef JUIZ_SERVICES_STORE_SQLITE_H_
#define JUIZ_SERVICES_STORE_SQLITE_H_

#include <filesystem>
#include <memory>

#include "services/store/database.h"

namespace juiz {

// A file that only its owner can read, and that several processes share, any of which may die at
// any moment. Only one write is under way at a time, in all of them together. Touches no disk until
// it is used. Once it has been, deleting or replacing the file makes it UNAVAILABLE. So does
// a lock whose holder has written nothing for five seconds, until that holder goes on or ends.
std::unique_ptr<Database> OpenSqlite(std::filesystem::path file);

// The same, but from its first use it keeps every other program out of the file. That use fails
// with StoreFault::kLocked, and changes nothing, if another program has the file open.
std::unique_ptr<Database> OpenSqliteExclusively(std::filesystem::path file);

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_SQLITE_H_
