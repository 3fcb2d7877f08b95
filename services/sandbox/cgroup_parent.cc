#include "services/sandbox/cgroup_parent.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <optional>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "services/base/child.h"
#include "services/base/clock.h"
#include "services/base/fd.h"
#include "services/base/files.h"
#include "services/base/status.h"

namespace juiz {
namespace {

namespace fs = std::filesystem;

constexpr char kServerLeaf[] = "juiz-server";
constexpr char kScopePrefix[] = "juiz-runs-";

std::vector<std::string> Words(const fs::path& file, const char* separators = " \n") {
  return absl::StrSplit(ReadFile(file).value_or(""), absl::ByAnyChar(separators),
                        absl::SkipEmpty());
}

bool Has(const std::vector<std::string>& words, const std::string& word) {
  return std::ranges::find(words, word) != words.end();
}

bool Writable(const fs::path& path) {
  return faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) == 0;
}

absl::Status Set(const fs::path& file, absl::string_view value) {
  JUIZ_ASSIGN_OR_RETURN(const Fd fd, Open(file, O_WRONLY));
  return WithContext(file.native(), WriteAll(fd.get(), value));
}

// This process's cgroup in the v1 hierarchy of `controller`, or in v2 if that is empty.
std::optional<fs::path> OwnCgroup(const std::string& controller) {
  std::optional<fs::path> own;
  for (const std::string& line : Words("/proc/self/cgroup", "\n")) {
    const std::vector<std::string> fields = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() == 3 && Has(absl::StrSplit(fields[1], ','), controller)) own = fields[2];
  }
  if (!own) return std::nullopt;
  for (const std::string& line : Words("/proc/self/mountinfo", "\n")) {
    // id parent device root mount-point options... - type source options
    const std::vector<std::string> fields = absl::StrSplit(line, ' ');
    if (fields.size() < 10) continue;
    const std::string& type = fields[fields.size() - 3];
    const bool wanted =
        controller.empty()
            ? type == "cgroup2"
            : type == "cgroup" && Has(absl::StrSplit(fields.back(), ','), controller);
    if (!wanted) continue;
    // The kernel writes a space or a backslash, which systemd's names have, as an octal escape.
    std::string root;
    std::string mount_point;
    if (!absl::CUnescape(fields[3], &root) || !absl::CUnescape(fields[4], &mount_point)) continue;
    const fs::path below = own->lexically_relative(root);
    if (below.empty() || *below.begin() == "..") continue;
    return below == "." ? fs::path(mount_point) : mount_point / below;
  }
  return std::nullopt;
}

bool UnderSystemd() { return access("/run/systemd/system", F_OK) == 0; }

// Whether nobody else manages `cgroup`, which is writable. Before version 251, systemd marks a
// delegation to a user only by giving it the folder.
bool IsOurs(const fs::path& cgroup) {
  return !UnderSystemd() || getxattr(cgroup.c_str(), "user.delegate", nullptr, 0) > 0 ||
         getxattr(cgroup.c_str(), "trusted.delegate", nullptr, 0) > 0 ||
         !Writable(cgroup.parent_path()) || cgroup.filename().native().starts_with(kScopePrefix);
}

absl::Status GiveMemoryToChildren(const fs::path& cgroup) {
  if (!Writable(cgroup) || !Writable(cgroup / "cgroup.procs")) {
    return absl::PermissionDeniedError(absl::StrCat(cgroup.native(), " is not writable"));
  }
  if (Has(Words(cgroup / "cgroup.subtree_control"), "memory")) return absl::OkStatus();
  if (!Has(Words(cgroup / "cgroup.controllers"), "memory") || !IsOurs(cgroup)) {
    return absl::FailedPreconditionError(
        absl::StrCat(cgroup.native(), " is not delegated with the memory controller"));
  }
  absl::Status status;
  // A process may fork while the others are being moved.
  for (int attempt = 0; attempt < 10; ++attempt) {
    status = Set(cgroup / "cgroup.subtree_control", "+memory");
    if (status.ok()) break;
    JUIZ_RETURN_IF_ERROR(MakeFolders(cgroup / kServerLeaf));
    for (const std::string& pid : Words(cgroup / "cgroup.procs")) {
      Set(cgroup / kServerLeaf / "cgroup.procs", pid).IgnoreError();
    }
  }
  return status;
}

// Has systemd move this process to a new, delegated scope, which goes when its processes do.
absl::StatusOr<fs::path> EnterDelegatedScope() {
  const std::string pid = absl::StrCat(getpid());
  const std::string scope = absl::StrCat(kScopePrefix, pid, ".scope");
  const std::string command = absl::StrCat(
      "busctl ", geteuid() == 0 ? "--system" : "--user",
      " call org.freedesktop.systemd1 /org/freedesktop/systemd1 org.freedesktop.systemd1.Manager"
      " StartTransientUnit ssa(sv)a(sa(sv)) ",
      scope, " fail 3 PIDs au 1 ", pid, " Delegate b true CollectMode s inactive-or-failed 0");
  JUIZ_ASSIGN_OR_RETURN(Child call, Child::Spawn({.argv = absl::StrSplit(command, ' ')}));
  const absl::Time deadline = SteadyNow() + absl::Seconds(5);
  if (call.Wait(deadline - SteadyNow()) == 0) {
    // The call only queues the move.
    for (; SteadyNow() < deadline; absl::SleepFor(absl::Milliseconds(1))) {
      if (const auto own = OwnCgroup(""); own && own->filename() == scope) return *own;
    }
  }
  return absl::UnavailableError("systemd gave no delegated scope");
}

absl::StatusOr<CgroupParent> FindV2Parent() {
  std::optional<fs::path> parent = OwnCgroup("");
  if (!parent) return absl::NotFoundError("no cgroup hierarchy has the memory controller");
  if (parent->filename() == kServerLeaf) parent = parent->parent_path();
  absl::Status status = GiveMemoryToChildren(*parent);
  // A terminal's cgroup is a scope. A service stays where it is, or systemd would lose track of it.
  if (!status.ok() && UnderSystemd() && parent->extension() == ".scope") {
    JUIZ_ASSIGN_OR_RETURN(parent, EnterDelegatedScope());
    status = GiveMemoryToChildren(*parent);
  }
  JUIZ_RETURN_IF_ERROR(status);
  // Without this controller, the helper shares out the CPU by itself. With it, all the server's
  // threads and helpers have one weight between them, so that is made ten times a run's.
  if (IsOurs(*parent) && Set(*parent / "cgroup.subtree_control", "+cpu").ok())
    Set(*parent / kServerLeaf / "cpu.weight", "1000").IgnoreError();
  return CgroupParent{CgroupVersion::kV2, {*parent}};
}

// A process id means something only within its PID namespace, so names hold both.
std::string NamePrefix() {
  struct stat pid_namespace{};
  stat("/proc/self/ns/pid", &pid_namespace);
  return absl::StrCat("juiz-", pid_namespace.st_ino, "-");
}

}  // namespace

absl::StatusOr<CgroupParent> FindCgroupParent() {
  const std::optional<fs::path> memory = OwnCgroup("memory");
  if (!memory) return FindV2Parent();
  const std::optional<fs::path> cpu = OwnCgroup("cpuacct");
  if (!cpu) return absl::NotFoundError("no cgroup hierarchy has the cpuacct controller");
  CgroupParent parent{CgroupVersion::kV1, {*memory}};
  if (*cpu != *memory) parent.folders.push_back(*cpu);
  for (const fs::path& folder : parent.folders) {
    if (!Writable(folder)) {
      return absl::PermissionDeniedError(absl::StrCat(folder.native(), " is not writable"));
    }
  }
  const std::optional<fs::path> shares = OwnCgroup("cpu");
  if (shares && *shares != *memory && *shares != *cpu && Writable(*shares))
    parent.folders.push_back(*shares);
  return parent;
}

std::vector<std::string> NameCgroup(const CgroupParent& parent) {
  static std::atomic<int64_t> count = 0;
  const std::string name = absl::StrCat(NamePrefix(), getpid(), "-", ++count);
  std::vector<std::string> paths;
  paths.reserve(parent.folders.size());
  for (const fs::path& folder : parent.folders) paths.push_back(folder / name);
  return paths;
}

void RemoveAbandonedCgroups(const CgroupParent& parent) {
  const std::string prefix = NamePrefix();
  for (const fs::path& folder : parent.folders) {
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
      const std::string name = entry.path().filename();
      absl::string_view rest = name;
      pid_t owner = 0;
      if (absl::ConsumePrefix(&rest, prefix) &&
          absl::SimpleAtoi(rest.substr(0, rest.find('-')), &owner) && kill(owner, 0) != 0 &&
          errno == ESRCH) {
        rmdir(entry.path().c_str());
      }
    }
  }
}

}  // namespace juiz
