// The limits on the work of reading one package. docs/import.md lists them.
//
// The size of a package does not bound that work: its settings multiply, as rules do with tests,
// and one stored file may stand under any number of names. So every loop of an importer whose cost
// is such a product reports here. The budget belongs to the thread, since an importer only reads
// and never waits, and when it runs out an exception ends the reading.

#ifndef JUIZ_SERVICES_PROBLEM_READ_BUDGET_H_
#define JUIZ_SERVICES_PROBLEM_READ_BUDGET_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/time/time.h"
#include "services/base/cancellation.h"
#include "services/base/units.h"
#include "services/problem/package.h"

namespace juiz {

// A package gets more of both for each file that it has.
struct ReadBudget {
  absl::Duration cpu_time = absl::Seconds(10);
  int64_t memory_bytes = 256 * kMiB;
  const Cancellation* cancellation = nullptr;
};

// Gives what `read` returns, or RESOURCE_EXHAUSTED if it passes the budget, or CANCELLED.
absl::Status ReadWithin(const ReadBudget& budget, const Package& package,
                        absl::FunctionRef<absl::Status()> read);

// Outside ReadWithin, the functions below do nothing.

// Ends the reading if its time is up, or if it is cancelled. It is cheap enough for inner loops.
void CheckReadBudget();

// The same, after counting memory that the problem is about to take. None is ever given back.
void SpendMemory(size_t bytes);
void SpendMemory(const std::vector<std::string>& words);

// Adds a notice, and counts its memory.
void AddNotice(std::vector<std::string>& notices, std::string notice);

}  // namespace juiz

#endif  // JUIZ_SERVICES_PROBLEM_READ_BUDGET_H_
