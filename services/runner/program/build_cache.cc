// The folder holds:
//
//   KEY/                  a CacheEntry. Its users hold a shared flock on KEY, and its evictor an
//                         exclusive one. Its time of change is that of its last use.
//   KEY.turn              locked by whoever builds KEY
//   KEY.part*/            an entry on its way in or out, locked likewise
//   usage                 at least the size of all the entries, so that few stores need a scan
//
// Locks end with their process, so whatever is found unlocked can be removed. A frozen process
// keeps its locks, so whoever has waited too long for one goes on without it.

#include "services/runner/program/build_cache.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <optional>
#include <set>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "services/base/file_lock.h"
#include "services/base/files.h"
#include "services/base/random.h"
#include "services/base/status.h"

namespace juiz {
namespace {

namespace fs = std::filesystem;

// What a file or folder takes on disk, apart from its content.
constexpr int64_t kNodeBytes = 4 * kKiB;
constexpr size_t kKeyLength = 64;

bool TryLock(const Fd& fd, int how) { return flock(fd.get(), how | LOCK_NB) == 0; }

// A lock counts only if its file was not moved or removed before the lock was taken.
bool IsAt(const Fd& fd, const fs::path& path) {
  struct stat held{};
  struct stat named{};
  return fstat(fd.get(), &held) == 0 && stat(path.c_str(), &named) == 0 &&
         held.st_ino == named.st_ino;
}

void Remove(const fs::path& path) {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

std::optional<BuildCache::Result> FindEntry(const fs::path& path) {
  absl::StatusOr<Fd> pin = Open(path, O_RDONLY | O_DIRECTORY);
  if (!pin.ok() || !TryLock(*pin, LOCK_SH) || !IsAt(*pin, path)) return std::nullopt;
  futimens(pin->get(), nullptr);
  auto entry = std::make_shared<CacheEntry>(path, *std::move(pin));
  absl::StatusOr<std::string> log = ReadFile(path / "log");
  if (!log.ok() || !entry->Check().ok()) return std::nullopt;
  return BuildCache::Result{std::move(entry), *std::move(log), /*reused=*/true};
}

int64_t SizeOf(const Fd& file) {
  struct stat facts{};
  return fstat(file.get(), &facts) == 0 ? facts.st_size : 0;
}

// The mode is set outright, whatever the umask, since a program may run as another user.
absl::Status SetMode(const Fd& fd, const fs::path& path, int mode) {
  if (fchmod(fd.get(), mode) != 0) return ErrnoError(path.native());
  return absl::OkStatus();
}

absl::Status WriteCopy(const Fd& content, const fs::path& path, int mode) {
  JUIZ_ASSIGN_OR_RETURN(const Fd copy, Open(path, O_WRONLY | O_CREAT | O_EXCL));
  const int64_t size = SizeOf(content);
  for (off_t done = 0; done < size;) {
    if (TEMP_FAILURE_RETRY(sendfile(copy.get(), content.get(), &done, size - done)) <= 0) {
      return ErrnoError(path.native());
    }
  }
  return SetMode(copy, path, mode);
}

absl::Status WriteEntry(const Build& build, const fs::path& path) {
  std::set<fs::path> folders = {path, path / "files"};
  for (const CollectedFile& file : build.files) {
    for (fs::path above = fs::path(file.name).parent_path(); !above.empty();
         above = above.parent_path()) {
      folders.insert(path / "files" / above);
    }
  }
  for (const fs::path& folder : folders) JUIZ_RETURN_IF_ERROR(MakeFolders(folder));
  for (const CollectedFile& file : build.files) {
    JUIZ_RETURN_IF_ERROR(
        WriteCopy(file.content, path / "files" / file.name, file.executable ? 0555 : 0444));
  }
  JUIZ_ASSIGN_OR_RETURN(const Fd log, MakeSealedFile(build.log));
  JUIZ_RETURN_IF_ERROR(WriteCopy(log, path / "log", 0444));
  for (const fs::path& folder : folders) {
    JUIZ_ASSIGN_OR_RETURN(const Fd fd, Open(folder, O_RDONLY | O_DIRECTORY));
    JUIZ_RETURN_IF_ERROR(SetMode(fd, folder, folder == path ? 0700 : 0755));
  }
  // Nothing is synced, since the digest shows what a power cut has damaged.
  return CacheEntry::RecordDigest(path);
}

int64_t Measure(const fs::path& path) {
  int64_t bytes = kNodeBytes;
  std::error_code error;
  for (fs::recursive_directory_iterator item(path, error); !error && item != end(item);
       item.increment(error)) {
    struct stat file{};
    bytes += kNodeBytes;
    if (stat(item->path().c_str(), &file) == 0 && S_ISREG(file.st_mode)) bytes += file.st_size;
  }
  return bytes;
}

bool RemoveUnlessLocked(fs::path path) {
  const absl::StatusOr<Fd> fd = Open(path, O_RDONLY);
  if (!fd.ok() || !TryLock(*fd, LOCK_EX) || !IsAt(*fd, path)) return false;
  if (!path.has_extension()) {
    // A crash must not leave half an entry under its key.
    const fs::path entry = std::exchange(path, path.native() + ".part");
    if (rename(entry.c_str(), path.c_str()) != 0) return false;
  }
  Remove(path);
  return true;
}

}  // namespace

absl::StatusOr<BuildCache::Result> BuildCache::Get(
    const std::string& key, const Cancellation& cancellation,
    absl::FunctionRef<absl::StatusOr<Build>()> build) const {
  const fs::path turn_path = folder_ / (key + ".turn");
  Fd turn;
  while (true) {
    if (std::optional<Result> found = Find(key)) return *std::move(found);
    JUIZ_RETURN_IF_ERROR(MakeFolders(folder_));
    JUIZ_ASSIGN_OR_RETURN(turn, Open(turn_path, O_RDWR | O_CREAT, 0600));
    const absl::Status locked = LockWithin(turn, LOCK_EX, patience_, cancellation);
    if (absl::IsUnavailable(locked)) {
      if (IsAt(turn, turn_path)) unlink(turn_path.c_str());
      continue;
    }
    JUIZ_RETURN_IF_ERROR(locked);
    if (IsAt(turn, turn_path)) break;
    JUIZ_ASSIGN_OR_RETURN(std::string log, ReadToEnd(turn.get()));
    if (!log.empty()) return Result{.log = std::move(log), .reused = true};
  }

  absl::Cleanup end_turn = [&] {
    if (IsAt(turn, turn_path)) unlink(turn_path.c_str());
  };
  if (std::optional<Result> found = Find(key)) return *std::move(found);
  JUIZ_ASSIGN_OR_RETURN(Build built, build());
  if (built.succeeded) {
    // Somebody may have given up waiting for this build, and finished first.
    if (std::optional<Result> found = Find(key)) return *std::move(found);
    absl::StatusOr<Result> stored = Store(key, std::move(built));
    if (stored.ok()) return stored;
    const absl::Status failure = WithContext("cannot write to the compile cache", stored.status());
    return absl::IsResourceExhausted(failure) ? failure : absl::InternalError(failure.message());
  }
  // Once the file has no name, only those who are already waiting can read it.
  std::move(end_turn).Invoke();
  WriteAll(turn.get(), built.log).IgnoreError();
  return Result{.log = std::move(built.log)};
}

std::optional<BuildCache::Result> BuildCache::Find(const std::string& key) const {
  return FindEntry(folder_ / key);
}

void BuildCache::Forget(const std::string& key) const { Remove(folder_ / key); }

absl::StatusOr<BuildCache::Result> BuildCache::Store(const std::string& key, Build build) const {
  int64_t bytes = 5 * kNodeBytes + std::ssize(build.log);
  for (const CollectedFile& file : build.files) {
    bytes += kNodeBytes * (1 + std::ranges::count(file.name, '/')) + SizeOf(file.content);
  }
  const fs::path path = folder_ / key;
  const fs::path part = folder_ / (key + ".part" + RandomHex(8));
  Fd pin;
  {
    // Evictors hold this lock too, so none sees the new folder before it is pinned.
    JUIZ_ASSIGN_OR_RETURN(const Fd whole, Open(folder_, O_RDONLY | O_DIRECTORY));
    if (LockWithin(whole, LOCK_EX, patience_ / 8).ok()) JUIZ_RETURN_IF_ERROR(MakeRoom(bytes));
    // This removes a damaged entry. Those who pin it find out when they check it.
    Remove(path);
    JUIZ_RETURN_IF_ERROR(MakeFolders(part));
    JUIZ_ASSIGN_OR_RETURN(pin, Open(part, O_RDONLY | O_DIRECTORY));
    if (!TryLock(pin, LOCK_SH)) return ErrnoError("cannot lock it");
  }
  absl::Cleanup discard = [&] { Remove(part); };
  JUIZ_RETURN_IF_ERROR(WriteEntry(build, part));
  if (rename(part.c_str(), path.c_str()) != 0) {
    absl::Status failure = ErrnoError(path.native());
    if (std::optional<Result> found = Find(key)) return *std::move(found);
    return failure;
  }
  std::move(discard).Cancel();
  return Result{std::make_shared<CacheEntry>(path, std::move(pin)), std::move(build.log)};
}

absl::Status BuildCache::MakeRoom(int64_t bytes) const {
  JUIZ_ASSIGN_OR_RETURN(const Fd ledger, Open(folder_ / "usage", O_RDWR | O_CREAT, 0600));
  int64_t used = 0;
  if (!absl::SimpleAtoi(ReadToEnd(ledger.get()).value_or(""), &used) || used + bytes > max_bytes_) {
    used = EvictDownTo(max_bytes_ - max_bytes_ / 8 - bytes);
  }
  // The number has a fixed width, so that it always overwrites the whole of the one before.
  const std::string text = absl::StrFormat("%20d\n", used + bytes);
  if (pwrite(ledger.get(), text.data(), text.size(), 0) < 0) return ErrnoError("usage");
  return absl::OkStatus();
}

int64_t BuildCache::EvictDownTo(int64_t bytes) const {
  struct Item {
    fs::file_time_type used;
    fs::path path;
    int64_t bytes;
  };
  std::vector<Item> items;
  int64_t total = 0;
  std::error_code error;
  for (fs::directory_iterator item(folder_, error); !error && item != end(item);
       item.increment(error)) {
    const fs::path& path = item->path();
    if (path.stem().native().size() != kKeyLength) continue;
    if (path.has_extension() && RemoveUnlessLocked(path)) continue;
    std::error_code gone;
    total += items.emplace_back(Item{item->last_write_time(gone), path, Measure(path)}).bytes;
  }
  std::ranges::sort(items, {}, &Item::used);
  for (const Item& item : items) {
    if (total > bytes && RemoveUnlessLocked(item.path)) total -= item.bytes;
  }
  return total;
}

}  // namespace juiz
