#include "services/problem/read_budget.h"

#include <algorithm>
#include <ctime>
#include <exception>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "services/base/package_limits.h"
#include "services/base/text.h"

namespace juiz {
namespace {

constexpr absl::Duration kReadTimePerFile = absl::Microseconds(250);
// A stored file is checked against its digest before any of it is read.
constexpr absl::Duration kReadTimePerMiB = absl::Milliseconds(10);
constexpr int64_t kReadBytesPerFile = 2 * kKiB;

struct ReadingEnded : std::exception {
  explicit ReadingEnded(absl::Status why) : status(std::move(why)) {}
  absl::Status status;
};

struct BudgetInUse {
  ReadBudget limits;
  absl::Duration cpu_at_start;
  int64_t spent_bytes = 0;
  timespec last_check = {};
};

thread_local BudgetInUse* budget_in_use = nullptr;

absl::Duration ThreadCpuTime() {
  timespec time = {};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return absl::DurationFromTimespec(time);
}

[[noreturn]] void EndReading(const std::string& limit) {
  throw ReadingEnded(absl::ResourceExhaustedError(
      absl::StrCat("reading the package takes more than ", limit,
                   "; give it fewer or shorter settings, rules and programs")));
}

}  // namespace

absl::Status ReadWithin(const ReadBudget& budget, const Package& package,
                        absl::FunctionRef<absl::Status()> read) {
  int64_t bytes = 0;
  for (const auto& [path, file] : package) bytes += file.content.size();
  BudgetInUse use = {budget, ThreadCpuTime()};
  use.limits.cpu_time += kReadTimePerFile * std::ssize(package) +
                         kReadTimePerMiB * (std::min(bytes, kMaxPackageBytes) / kMiB);
  use.limits.memory_bytes += kReadBytesPerFile * std::ssize(package);
  const absl::Cleanup restore = [outer = std::exchange(budget_in_use, &use)] {
    budget_in_use = outer;
  };
  try {
    return read();
  } catch (const ReadingEnded& ended) {
    return ended.status;
  }
}

void CheckReadBudget() {
  BudgetInUse* const use = budget_in_use;
  if (use == nullptr) return;
  if (use->limits.cancellation != nullptr && use->limits.cancellation->cancelled()) {
    throw ReadingEnded(absl::CancelledError());
  }
  // The thread's own clock takes a system call, so it is read only when the coarse one has moved.
  timespec now = {};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  if (now.tv_nsec == use->last_check.tv_nsec && now.tv_sec == use->last_check.tv_sec) return;
  use->last_check = now;
  if (ThreadCpuTime() - use->cpu_at_start > use->limits.cpu_time) {
    EndReading(absl::StrCat(absl::ToInt64Seconds(use->limits.cpu_time), " s of CPU time"));
  }
}

void SpendMemory(size_t bytes) {
  BudgetInUse* const use = budget_in_use;
  if (use == nullptr) return;
  use->spent_bytes += static_cast<int64_t>(bytes);
  if (use->spent_bytes > use->limits.memory_bytes) {
    EndReading(FormatBytes(use->limits.memory_bytes / kMiB * kMiB) + " of memory");
  }
  CheckReadBudget();
}

void SpendMemory(const std::vector<std::string>& words) {
  size_t bytes = 0;
  for (const std::string& word : words) bytes += sizeof(std::string) + word.size();
  SpendMemory(bytes);
}

void AddNotice(std::vector<std::string>& notices, std::string notice) {
  SpendMemory(sizeof(std::string) + notice.size());
  notices.push_back(std::move(notice));
}

}  // namespace juiz
