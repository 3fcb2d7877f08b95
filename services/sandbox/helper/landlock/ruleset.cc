#include "services/sandbox/helper/landlock/ruleset.h"

#include <linux/landlock.h>
#include <sys/stat.h>

#include <algorithm>
#include <climits>
#include <cstdlib>

#include "services/sandbox/helper/confinement.h"
#include "services/sandbox/helper/filter.h"

namespace juiz::helper {
namespace {

// Debian 12's header stops at version 2.
struct RulesetAttributes {
  uint64_t handled_access_fs = 0;
  uint64_t handled_access_net = 0;
  uint64_t scoped = 0;
};
constexpr uint64_t kTruncate = 1 << 14;
constexpr uint64_t kScopeSocketsAndSignals = 3;

constexpr uint64_t kRightsOfAbi2 = kTruncate - 1;
constexpr uint64_t kReadFile = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_EXECUTE;
constexpr uint64_t kReadFolder = kReadFile | LANDLOCK_ACCESS_FS_READ_DIR;
constexpr uint64_t kReadAndWrite = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE;
constexpr uint64_t kMakeDevices = LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK;

int AskAbi() {
  const long abi =
      Check(syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION),
            "use Landlock");
  // Under version 1, no file can be moved to another folder, and compilers do that.
  if (abi < 2) Fail("this kernel's Landlock is older than that of Linux 5.19", ENOSYS);
  return static_cast<int>(abi);
}

}  // namespace

Ruleset::Ruleset(int max_abi, std::vector<std::string> hidden)
    : abi_(std::min(AskAbi(), max_abi)), hidden_(std::move(hidden)) {}

void Ruleset::Prepare(const std::vector<protocol::Mount>& mounts,
                      std::span<const Descriptor> writable) {
  if (mounts != mounts_ || Now() >= expiry_) {
    files_.clear();
    mounts_ = mounts;
    expiry_ = Now() + kSecond;
    std::vector<std::string> paths(std::begin(kSystemFolders), std::end(kSystemFolders));
    for (const std::string& name : List("/etc")) {
      const auto starts = [&](const char* start) { return name.starts_with(start); };
      if (std::ranges::any_of(kConfiguration, starts)) paths.push_back("/etc/" + name);
    }
    for (const protocol::Mount& mount : mounts) paths.push_back(mount.source);
    for (const std::string& path : paths) {
      if (char real[PATH_MAX]; realpath(path.c_str(), real) != nullptr) FindReadable(real);
    }
    for (const char* path : kDevices) {
      if (Descriptor device(open(path, O_PATH | O_CLOEXEC)); device)
        files_.emplace_back(std::move(device), kReadAndWrite);
    }
  }

  const RulesetAttributes attributes{
      .handled_access_fs = AllRights(),
      .scoped = abi_ >= kAbiWithScopes ? kScopeSocketsAndSignals : 0};
  rules_ = Descriptor(Check(KeyedCall(SYS_landlock_create_ruleset, &attributes, sizeof attributes),
                            "make a Landlock ruleset"));
  bool added = true;
  for (const auto& [file, rights] : files_) added = added && AddRule(*file, rights);
  for (const Descriptor& folder : writable)
    added = added && AddRule(*folder, AllRights() & ~kMakeDevices);
  if (!added) Fail("cannot add a Landlock rule");
}

// A rule covers all that is beneath it. So a folder that holds a hidden path gets none, and each of
// its other entries gets its own.
void Ruleset::FindReadable(const std::string& path) {
  Descriptor opened(open(path.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
  struct stat file{};
  if (fstat(*opened, &file) != 0 || S_ISLNK(file.st_mode)) return;
  if (S_ISFIFO(file.st_mode) && std::ranges::count(mounts_, path, &protocol::Mount::source) > 0) {
    files_.emplace_back(std::move(opened), kReadAndWrite);
    return;
  }
  const std::string prefix = path.ends_with('/') ? path : path + "/";
  const auto is_beneath = [&](const std::string& hidden) {
    return hidden.starts_with(prefix) && hidden != prefix;
  };
  if (!S_ISDIR(file.st_mode) || std::ranges::none_of(hidden_, is_beneath)) {
    files_.emplace_back(std::move(opened), S_ISDIR(file.st_mode) ? kReadFolder : kReadFile);
    return;
  }
  for (const std::string& name : List(path)) {
    const std::string entry = prefix + name;
    if (std::ranges::count(hidden_, entry) + std::ranges::count(hidden_, entry + "/") == 0)
      FindReadable(entry);
  }
}

bool Ruleset::AddRule(int file, uint64_t rights) const {
  const landlock_path_beneath_attr rule{.allowed_access = rights, .parent_fd = file};
  return KeyedCall(SYS_landlock_add_rule, *rules_, LANDLOCK_RULE_PATH_BENEATH, &rule) == 0;
}

uint64_t Ruleset::AllRights() const {
  return kRightsOfAbi2 | (abi_ >= kAbiWithTruncate ? kTruncate : 0);
}

bool Ruleset::Allow(const char* folder, bool writable) const {
  const Descriptor opened(open(folder, O_PATH | O_CLOEXEC));
  return AddRule(*opened, writable ? AllRights() & ~kMakeDevices : kReadFolder);
}

bool Ruleset::Enter() const { return syscall(SYS_landlock_restrict_self, *rules_, 0) == 0; }

}  // namespace juiz::helper
