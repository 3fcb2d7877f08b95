#ifndef JUIZ_SERVICES_SANDBOX_HELPER_LANDLOCK_RULESET_H_
#define JUIZ_SERVICES_SANDBOX_HELPER_LANDLOCK_RULESET_H_

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "services/sandbox/helper/system.h"
#include "services/sandbox/protocol.h"

namespace juiz::helper {

// The versions of Landlock that first governed truncation, and signals.
inline constexpr int kAbiWithTruncate = 3;
inline constexpr int kAbiWithScopes = 6;

// The Landlock rules for one run after another: the files that a program may open.
class Ruleset {
 public:
  // Fails unless the kernel has version 2 or later. No run may read the `hidden` paths.
  Ruleset(int max_abi, std::vector<std::string> hidden);

  int abi() const { return abi_; }
  void Hide(std::string path) { hidden_.push_back(std::move(path)); }

  // Lets the next run read the system's files and `mounts`, and write in the `writable` folders.
  void Prepare(const std::vector<protocol::Mount>& mounts, std::span<const Descriptor> writable);

  // These two are safe between vfork and exec. The first adds a folder to the next run's rules, and
  // the second holds the calling process and its children to them.
  bool Allow(const char* folder, bool writable = false) const;
  bool Enter() const;

  int descriptor() const { return *rules_; }

 private:
  void FindReadable(const std::string& path);
  uint64_t AllRights() const;
  bool AddRule(int file, uint64_t rights) const;

  const int abi_;
  std::vector<std::string> hidden_;
  Descriptor rules_;

  // The files that runs with these mounts may open, each with its rights. They are looked up again
  // after a while, since an upgrade of the host replaces some.
  std::vector<protocol::Mount> mounts_;
  std::vector<std::pair<Descriptor, uint64_t>> files_;
  int64_t expiry_ = 0;
};

}  // namespace juiz::helper

#endif  // JUIZ_SERVICES_SANDBOX_HELPER_LANDLOCK_RULESET_H_
