#include "services/sandbox/helper/namespaces/file_system.h"

#include <sched.h>
#include <sys/mount.h>
#include <sys/vfs.h>

#include <algorithm>
#include <climits>
#include <cstdlib>

#include "services/sandbox/helper/filter.h"

namespace juiz::helper {
namespace {

constexpr char kWorkingFolder[] = "/box";
constexpr const char* kWritableFolders[] = {kWorkingFolder, "/tmp"};

constexpr char kRunRoot[] = "/run";

void MountNew(const char* type, const std::string& target, const std::string& options) {
  Check(KeyedCall(SYS_mount, type, target.c_str(), type, MS_NOSUID | MS_NODEV | MS_NOATIME,
                  options.c_str()),
        "mount", target);
}

void Bind(const std::string& source, const std::string& target) {
  Check(KeyedCall(SYS_mount, source.c_str(), target.c_str(), nullptr, MS_BIND | MS_REC), "mount",
        source);
}

// The mount also becomes private, or what the host mounts later would appear inside, writable.
void MakeReadOnly(int folder, const std::string& path, int flags, uint64_t more = 0) {
  mount_attr change{.attr_set = MOUNT_ATTR_RDONLY | MOUNT_ATTR_NOSUID | more,
                    .propagation = MS_PRIVATE};
  Check(KeyedCall(SYS_mount_setattr, folder, path.c_str(), flags, &change, sizeof change),
        "make a mount read-only", path);
}

void MakeFolder(const std::string& path) { Check(mkdir(path.c_str(), 0755), "make", path); }

void MakeLink(const std::string& link, const std::string& path) {
  Check(symlink(link.c_str(), path.c_str()), "make", path);
}

void MakeFile(const std::string& path, std::string_view text = "") {
  Check(write(*MustOpen(path, O_WRONLY | O_CREAT), text.data(), text.size()), "write", path);
}

void MakeMountPoint(const std::string& path, const struct stat& source) {
  if (access(path.c_str(), F_OK) == 0) return;
  for (size_t end = 0; (end = path.find('/', end + 1)) != std::string::npos;) {
    mkdir(path.substr(0, end).c_str(), 0755);
  }
  S_ISDIR(source.st_mode) ? MakeFolder(path) : MakeFile(path);
}

// Makes `path`, if it exists, appear at the same path under `root`.
void BindUnder(const std::string& root, const std::string& path) {
  struct stat source{};
  if (stat(path.c_str(), &source) != 0) return;
  MakeMountPoint(root + path, source);
  Bind(path, root + path);
}

// This also ends a chroot.
void Enter(const Descriptor& mount_namespace) {
  Check(KeyedCall(SYS_setns, *mount_namespace, CLONE_NEWNS), "change mount namespace");
}

// A read-only copy of a part of the host, not yet attached anywhere.
struct Tree {
  std::string real_path;
  Descriptor mount;
};

Tree CopyTree(const std::string& source) {
  char real_path[PATH_MAX];
  if (realpath(source.c_str(), real_path) == nullptr) Check(-1, "mount", source);
  Descriptor mount(Check(KeyedCall(SYS_open_tree, AT_FDCWD, real_path,
                                   OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_RECURSIVE),
                         "mount", source));
  MakeReadOnly(*mount, "", AT_EMPTY_PATH | AT_RECURSIVE, MOUNT_ATTR_NODEV);
  return {real_path, std::move(mount)};
}

void Attach(const Tree& tree, const std::string& target) {
  struct stat source{};
  Check(fstat(*tree.mount, &source), "mount", tree.real_path);
  MakeMountPoint(target, source);
  Check(KeyedCall(SYS_move_mount, *tree.mount, "", AT_FDCWD, target.c_str(),
                  MOVE_MOUNT_F_EMPTY_PATH | MOVE_MOUNT_T_SYMLINKS),
        "mount at", target);
}

}  // namespace

Descriptor FileSystem::LeaveHost() {
  Check(mount(nullptr, "/", nullptr, MS_REC | MS_SLAVE, nullptr), "detach the mount namespace");
  host_namespace_ = MustOpen("/proc/self/ns/mnt", O_RDONLY);
  Check(unshare(CLONE_NEWNS), "make a mount namespace");
  own_namespace_ = MustOpen("/proc/self/ns/mnt", O_RDONLY);
  // The new root can be built in any folder that is not itself bound into it.
  MountNew("tmpfs", "/tmp", "mode=755");
  Check(chdir("/tmp"), "enter the new root");
  BuildSystem();
  Check(syscall(SYS_pivot_root, ".", "."), "change the root");
  Check(umount2(".", MNT_DETACH), "unmount the host's root");
  Descriptor proc(
      Check(KeyedCall(SYS_open_tree, AT_FDCWD, "/proc", OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC),
            "copy /proc"));
  MakeReadOnly(AT_FDCWD, "/", AT_RECURSIVE);
  return proc;
}

bool FileSystem::IsOwn(const Descriptor& file) {
  struct stat own{};
  return stat(kWorkingFolder, &own) == 0 && Examine(file).st_dev == own.st_dev;
}

void FileSystem::BuildSystem() {
  for (const std::string path : kSystemFolders) {
    char link[PATH_MAX];
    if (const ssize_t size = readlink(path.c_str(), link, sizeof link); size > 0) {
      system_.push_back({path, std::string(link, size)});
    } else if (errno != ENOENT) {
      BindUnder(".", path);
      system_.push_back({path});
    }
  }
  for (const std::string path : {"/etc", "/dev", "/proc"}) {
    MakeFolder("." + path);
    system_.push_back({path});
  }
  for (const std::string& name : List("/etc")) {
    const auto starts = [&](const char* start) { return name.starts_with(start); };
    if (std::ranges::any_of(kConfiguration, starts)) BindUnder(".", "/etc/" + name);
  }
  const std::string id = std::to_string(protocol::kProgramId);
  MakeFile("etc/passwd", "nobody:x:" + id + ":" + id + "::" + kWorkingFolder + ":/bin/sh\n");
  for (const char* device : kDevices) BindUnder(".", device);
  MakeFolder("dev/shm");
  MakeLink("/proc/self/fd", "dev/fd");
  MakeLink("/proc/self/fd/0", "dev/stdin");
  MakeLink("/proc/self/fd/1", "dev/stdout");
  MakeLink("/proc/self/fd/2", "dev/stderr");
  // This /proc shows only the run's processes. It hides the supervisor and the host's state.
  Check(mount("proc", "proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC,
              "subset=pid,hidepid=ptraceable"),
        "mount /proc");
  MakeFolder(std::string(".") + kRunRoot);
}

void FileSystem::Prepare(const protocol::Run& run) {
  // To tmpfs, a size of zero means no limit.
  const int64_t bytes = std::max<int64_t>(1, DiskBytes(run));
  if (root_ && root_->mounts == run.mounts && root_->bytes == bytes && run.file_count == 0) {
    return;
  }
  DiscardRoot();
  BuildRoot(run, bytes);
  root_ = Root{run.mounts, bytes, TakeFingerprint()};
}

void FileSystem::BuildRoot(const protocol::Run& run, int64_t bytes) {
  Enter(host_namespace_);
  std::vector<Tree> trees;
  trees.reserve(run.mounts.size());
  for (const protocol::Mount& mount : run.mounts) trees.push_back(CopyTree(mount.source));
  Enter(own_namespace_);

  MountNew("tmpfs", kRunRoot,
           "mode=755,size=" + std::to_string(bytes) +
               ",nr_inodes=" + std::to_string(kInodes + 2 * run.file_count));
  const auto in_etc = [](const protocol::Mount& mount) {
    return mount.source.starts_with("/etc/");
  };
  for (const auto& [path, link] : system_) {
    if (!link.empty()) {
      MakeLink(link, kRunRoot + path);
    } else if (path == "/etc" && std::ranges::any_of(run.mounts, in_etc)) {
      // The shared /etc is read-only, so no mount point could be made in it.
      for (const std::string& name : List(path)) BindUnder(kRunRoot, "/etc/" + name);
    } else {
      MakeFolder(kRunRoot + path);
      Bind(path, kRunRoot + path);
    }
  }
  Check(chroot(kRunRoot), "enter the run's root");
  for (const char* folder : kWritableFolders) {
    MakeFolder(folder);
    Check(chown(folder, protocol::kProgramId, protocol::kProgramId), "give away", folder);
    Bind(folder, folder);
  }
  Bind("/tmp", "/dev/shm");

  // Masks stay writable until the end, since a mount may need a mount point in one.
  std::vector<Descriptor> masks;
  for (const auto& [path, link] : system_) {
    if (link.empty()) Hide(path, path, masks);
  }
  for (size_t i = 0; i < trees.size(); ++i) {
    const protocol::Mount& mount = run.mounts[i];
    const std::string target = mount.name.empty() ? mount.source : PathOf(mount.name);
    Attach(trees[i], target);
    Hide(trees[i].real_path, target, masks);
  }
  for (const Descriptor& mask : masks) MakeReadOnly(*mask, "", AT_EMPTY_PATH);
  MakeReadOnly(AT_FDCWD, "/", 0);
  Check(chdir(kWorkingFolder), "enter", kWorkingFolder);
}

void FileSystem::Hide(const std::string& source, const std::string& target,
                      std::vector<Descriptor>& masks) const {
  const std::string prefix = source.ends_with('/') ? source : source + "/";
  for (const std::string& hidden : hidden_) {
    if (!hidden.starts_with(prefix)) continue;
    const std::string path = target + "/" + hidden.substr(prefix.size());
    struct stat file{};
    if (stat(path.c_str(), &file) != 0) continue;
    if (S_ISDIR(file.st_mode)) {
      MountNew("tmpfs", path, "mode=755");
      masks.push_back(MustOpen(path, O_PATH));
    } else {
      Bind("/dev/null", path);
    }
  }
}

FileSystem::Fingerprint FileSystem::TakeFingerprint() {
  // A tmpfs numbers its inodes in order, so a new one tells how many were ever made, even if they
  // were nameless or are gone.
  Fingerprint fingerprint;
  struct stat file{};
  const Descriptor newest(open(".", O_TMPFILE | O_WRONLY | O_CLOEXEC, 0));
  if (fstat(*newest, &file) == 0) fingerprint.last_inode = file.st_ino;
  for (size_t i = 0; i < std::size(kWritableFolders); ++i) {
    Check(stat(kWritableFolders[i], &file), "examine", kWritableFolders[i]);
    fingerprint.folders.at(i) = {file.st_mode,        file.st_atim.tv_sec,  file.st_atim.tv_nsec,
                                 file.st_mtim.tv_sec, file.st_mtim.tv_nsec, file.st_ctim.tv_sec,
                                 file.st_ctim.tv_nsec};
  }
  return fingerprint;
}

void FileSystem::CleanUp() {
  root_->fingerprint.last_inode += 1;
  if (TakeFingerprint() != root_->fingerprint) DiscardRoot();
}

void FileSystem::DiscardRoot() {
  if (!root_) return;
  root_.reset();
  Enter(own_namespace_);
  Check(KeyedCall(SYS_umount2, kRunRoot, MNT_DETACH), "unmount the run's root");
}

std::string FileSystem::PathOf(std::string_view name) {
  return name.empty() ? kWorkingFolder : "/" + std::string(name);
}

Confinement::DiskUsage FileSystem::DiskUsed() {
  struct statfs space{};
  Check(statfs(".", &space), "measure", kWorkingFolder);
  return {.bytes_in_memory = static_cast<int64_t>(space.f_blocks - space.f_bfree) * space.f_bsize,
          .full = space.f_bfree == 0 || space.f_ffree == 0};
}

}  // namespace juiz::helper
