#include "services/sandbox/helper/landlock/run_folder.h"

#include <linux/magic.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include <algorithm>
#include <charconv>
#include <climits>
#include <cstdio>
#include <ctime>
#include <set>

#include "services/sandbox/helper/filter.h"

namespace juiz::helper {
namespace {

constexpr char kFolderPrefix[] = "juiz-run-";
// The first is the working folder.
constexpr const char* kWritableNames[] = {"box", "tmp"};
// Each level of a walk holds a descriptor open.
constexpr int kMaxDepth = 256;

// Follows no link. A program may have made a folder that even its owner cannot list.
Descriptor OpenFolder(const Descriptor& parent, const std::string& name) {
  Descriptor folder(openat(*parent, name.c_str(), O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  if (struct stat file{}; fstat(*folder, &file) == 0 && (file.st_mode & S_IRWXU) != S_IRWXU)
    KeyedCall(SYS_fchmodat, AT_FDCWD, PathOfDescriptor(folder).c_str(), S_IRWXU);
  return folder;
}

// Folders that lie too deep are moved up into `top`, for a later pass. Gives whether any was.
bool RemoveEntries(const Descriptor& folder, const Descriptor& top, int depth) {
  bool moved = false;
  for (const std::string& name : List(".", *folder)) {
    if (unlinkat(*folder, name.c_str(), 0) == 0) continue;
    const Descriptor inner = OpenFolder(folder, name);
    if (depth == kMaxDepth) {
      moved |= renameat(*folder, name.c_str(), *top, std::to_string(Now()).c_str()) == 0;
    } else if (inner) {
      moved |= RemoveEntries(inner, top, depth + 1);
      unlinkat(*folder, name.c_str(), AT_REMOVEDIR);
    }
  }
  return moved;
}

void Empty(const Descriptor& folder) {
  while (RemoveEntries(folder, folder, 0)) continue;
}

void RemoveAbandoned(const std::string& parent) {
  for (const std::string& name : List(parent)) {
    if (!name.starts_with(kFolderPrefix)) continue;
    const std::string path = std::string(parent).append("/").append(name);
    const Descriptor folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    struct stat file{};
    // One that was just made may not be locked yet.
    if (fstat(*folder, &file) != 0 || file.st_uid != geteuid() ||
        file.st_mtime > time(nullptr) - 60 || flock(*folder, LOCK_EX | LOCK_NB) != 0)
      continue;
    Empty(folder);
    rmdir(path.c_str());
  }
}

int64_t InNanoseconds(const timespec& time) { return time.tv_sec * kSecond + time.tv_nsec; }

std::string RealPathOf(const Descriptor& file) {
  char link[PATH_MAX];
  const ssize_t size = readlink(PathOfDescriptor(file).c_str(), link, sizeof link);
  return {link, static_cast<size_t>(std::max<ssize_t>(size, 0))};
}

// A file system that has no limit on its blocks or its files gives a total of zero.
int64_t FreeBytesBeside(const Descriptor& file, struct statfs& disk) {
  if (fstatfs(*file, &disk) != 0 || disk.f_blocks == 0) return INT64_MAX;
  return disk.f_bavail * disk.f_frsize;
}

// `left` is the room that the run had at its start, less its files. It shows a disk that the run
// filled, even if something else has made room since.
Confinement::HostRoom RoomBeside(const Descriptor& file, int64_t left) {
  using enum Confinement::HostRoom;
  struct statfs disk{};
  const int64_t room = std::min(FreeBytesBeside(file, disk), left);
  if (room < (64 << 10) || (disk.f_files > 0 && disk.f_ffree == 0)) return kNone;
  // A small disk that is mostly empty has all the room that it will ever have.
  return room < 64 * kMebibyte && disk.f_bavail < disk.f_blocks / 2 ? kLittle : kEnough;
}

struct Tally {
  void Add(const struct stat& file) {
    ++files;
    // A folder's own blocks are left out, as they are in a tmpfs.
    if (S_ISREG(file.st_mode) && inodes.insert(file.st_ino).second)
      bytes += std::min<int64_t>(file.st_blocks * 512, (file.st_size + 4095) / 4096 * 4096);
  }

  void AddEntries(const Descriptor& folder, int depth) {
    for (const std::string& name : List(".", *folder)) {
      struct stat file{};
      if (files > max_files || fstatat(*folder, name.c_str(), &file, AT_SYMLINK_NOFOLLOW) != 0)
        continue;
      Add(file);
      if (!S_ISDIR(file.st_mode)) continue;
      if (depth == kMaxDepth) files = max_files + 1;
      AddEntries(OpenFolder(folder, name), depth + 1);
    }
  }

  int64_t max_files = 0;
  int64_t files = 0;
  int64_t bytes = 0;
  std::set<ino_t> inodes;
};

}  // namespace

RunFolder::RunFolder(const std::string& parent)
    : parent_(RealPathOf(MustOpen(parent, O_PATH | O_DIRECTORY))) {
  RemoveAbandoned(parent_);
  Create();
}

std::string RunFolder::NewPath() const {
  uint64_t random = 0;
  Check(getrandom(&random, sizeof random, 0), "get random bytes");
  char digits[16];
  return parent_ + "/" + kFolderPrefix +
         std::string(digits, std::to_chars(digits, std::end(digits), random, 36).ptr);
}

void RunFolder::Create() {
  path_ = NewPath();
  Check(mkdir(path_.c_str(), 0700), "make a folder in", parent_);
  folder_ = MustOpen(path_, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
  KeyedCall(SYS_flock, *folder_, LOCK_EX);
  struct statfs system{};
  in_memory_ = fstatfs(*folder_, &system) == 0 && system.f_type == TMPFS_MAGIC;
  writable_.clear();
}

void RunFolder::Prepare(const protocol::Run& run) {
  max_bytes_ = DiskBytes(run);
  max_files_ = kInodes + 2 * run.file_count;
  usage_expiry_ = 0;
  // Whatever cleans the host's temporary folder may have removed this one, or a part of it.
  const std::string old_path = std::exchange(path_, NewPath());
  if (Examine(folder_).st_nlink == 0 || rename(old_path.c_str(), path_.c_str()) != 0) Create();
  struct statfs disk{};
  room_at_start_ = FreeBytesBeside(folder_, disk);
  if (!writable_.empty() && run.mounts == mounts_ &&
      InNanoseconds(Examine(folder_).st_mtim) == filled_at_)
    return;
  Empty(folder_);
  writable_.clear();
  for (const char* name : kWritableNames) {
    Check(mkdirat(*folder_, name, 0755), "make a folder in", path_);
    writable_.push_back(MustOpen(name, O_PATH | O_DIRECTORY, *folder_));
  }
  mounts_ = run.mounts;
  for (const protocol::Mount& mount : mounts_) {
    if (mount.name.empty()) continue;
    Check(symlinkat(mount.source.c_str(), *folder_, mount.name.c_str()), "mount", mount.source);
  }
  Check(fchdir(*writable_[0]), "enter the working folder");
  filled_at_ = InNanoseconds(Examine(folder_).st_mtim);
  change_times_ = ChangeTimes();
  changed_ = false;
}

std::string RunFolder::PathOf(std::string_view name) const {
  return path_ + "/" + std::string(name.empty() ? kWritableNames[0] : name);
}

// Landlock lets no file be linked or moved in from outside, so a path shows whose the file is.
bool RunFolder::MayChange(const Descriptor& file) {
  const std::string path = RealPathOf(file) + "/";
  changed_ = true;
  return std::ranges::any_of(
      kWritableNames, [&](const char* name) { return path.starts_with(PathOf(name) + "/"); });
}

Confinement::DiskUsage RunFolder::Measure(const std::vector<pid_t>& processes) const {
  const int64_t start = Now();
  if (!processes.empty() && start < usage_expiry_) return usage_;
  Tally tally{.max_files = max_files_};
  for (const char* name : kWritableNames) tally.AddEntries(OpenFolder(folder_, name), 0);
  for (const pid_t process : processes) {
    const Descriptor held(
        open(("/proc/" + std::to_string(process) + "/fd").c_str(), O_PATH | O_CLOEXEC));
    const struct stat own = Examine(folder_);
    for (const std::string& number : List(".", *held)) {
      struct stat file{};
      if (fstatat(*held, number.c_str(), &file, 0) == 0 && file.st_nlink == 0 &&
          file.st_dev == own.st_dev)
        tally.Add(file);
    }
  }
  const bool exceeded = tally.bytes > max_bytes_ || tally.files > max_files_;
  usage_ = {.bytes_in_memory = in_memory_ ? tally.bytes : 0,
            .full = exceeded,
            .exceeded = exceeded,
            .host_room = RoomBeside(folder_, room_at_start_ - tally.bytes)};
  usage_expiry_ = start + 4 * (Now() - start);
  return usage_;
}

std::array<int64_t, 2> RunFolder::ChangeTimes() const {
  return {InNanoseconds(Examine(writable_[0]).st_ctim),
          InNanoseconds(Examine(writable_[1]).st_ctim)};
}

void RunFolder::Clear() {
  // A folder's times are too coarse to show every change, so its entries are looked at too.
  const auto is_empty = [](const Descriptor& folder) { return List(".", *folder).empty(); };
  if (!changed_ && ChangeTimes() == change_times_ && std::ranges::all_of(writable_, is_empty))
    return;
  writable_.clear();
  Empty(folder_);
}

void RunFolder::Remove() {
  Empty(folder_);
  // The parent process does not know the latest name.
  rmdir(RealPathOf(folder_).c_str());
}

}  // namespace juiz::helper
