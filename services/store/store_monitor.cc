#include "services/store/store_monitor.h"

#include <sys/statvfs.h>
#include <unistd.h>

#include "services/base/clock.h"
#include "services/base/random.h"
#include "services/base/units.h"
#include "services/store/faults.h"
#include "services/store/nodes.h"

namespace juiz {
namespace {

constexpr absl::Duration kCheckEvery = absl::Seconds(2);
constexpr absl::Duration kRecheckEvery = absl::Milliseconds(500);
// A write that hangs in the kernel never reports an error.
constexpr absl::Duration kWriteIsOverdueAfter = absl::Seconds(6);
constexpr uint64_t kLeastFreeBytes = kMiB;
constexpr char kNoAnswer[] = "the store does not answer";

// SQLite reuses its log, so a small write may succeed on a disk that has no room for a submission.
absl::Status CheckDisk(const std::filesystem::path& folder) {
  struct statvfs disk{};
  // A file system that has no limit reports a size of zero.
  if (folder.empty() || statvfs(folder.c_str(), &disk) != 0 || disk.f_blocks == 0) {
    return absl::OkStatus();
  }
  const uint64_t free_bytes = (geteuid() == 0 ? disk.f_bfree : disk.f_bavail) * disk.f_frsize;
  if (free_bytes >= kLeastFreeBytes && (disk.f_files == 0 || disk.f_ffree > 0)) {
    return absl::OkStatus();
  }
  return absl::ResourceExhaustedError(
      absl::StrCat("the disk that holds ", folder.native(), " is full; free some space"));
}

absl::Status WriteNothing(Sql& sql, const std::string& name) {
  // These match no row, but need the locks and the rights that taking and judging work need.
  for (const char* table : {"submissions", "queue"}) {
    JUIZ_RETURN_IF_ERROR(sql.Send(absl::StrCat("DELETE FROM ", table, " WHERE number = 0"), {}));
  }
  for (const char* table : {"requests", "judgements", "test_results"}) {
    JUIZ_RETURN_IF_ERROR(
        sql.Send(absl::StrCat("DELETE FROM ", table, " WHERE submission = 0"), {}));
  }
  // Nobody sees this row, but the commit has to reach the disk.
  JUIZ_RETURN_IF_ERROR(AnnounceNode(sql, name, {}, absl::ZeroDuration()));
  return sql.Send("DELETE FROM nodes WHERE name = ?1", {name});
}

const char* PublicCauseOf(const absl::Status& error) {
  if (absl::IsResourceExhausted(error)) return "the disk is full";
  if (HasFault(error, StoreFault::kLocked)) return "another process keeps the store locked";
  if (HasFault(error, StoreFault::kReadOnly)) return "the store is read-only";
  if (HasFault(error, StoreFault::kNoFreeConnection)) return "the database has no free connection";
  return kNoAnswer;
}

}  // namespace

StoreMonitor::StoreMonitor(Database& database, std::filesystem::path folder,
                           std::function<void(const absl::Status&)> on_change)
    : database_(database),
      folder_(std::move(folder)),
      on_change_(std::move(on_change)),
      name_("monitor " + RandomHex(8)),
      loop_([this] { return Step(); }) {}

absl::Status StoreMonitor::health() const {
  const std::lock_guard lock(mutex_);
  const bool is_overdue = SteadyNow() - write_began_ > kWriteIsOverdueAfter;
  return health_.ok() && is_overdue ? absl::UnavailableError(kNoAnswer) : health_;
}

absl::Duration StoreMonitor::Step() {
  std::unique_lock lock(mutex_);
  write_began_ = SteadyNow();
  lock.unlock();

  absl::Status status = CheckDisk(folder_);
  if (status.ok()) status = database_.Write([this](Sql& sql) { return WriteNothing(sql, name_); });

  lock.lock();
  write_began_ = absl::InfiniteFuture();
  const bool changed = status.ok() != health_.ok();
  health_ = status.ok() ? status : absl::UnavailableError(PublicCauseOf(status));
  lock.unlock();
  if (changed) on_change_(status);
  return status.ok() ? kCheckEvery : kRecheckEvery;
}

}  // namespace juiz
