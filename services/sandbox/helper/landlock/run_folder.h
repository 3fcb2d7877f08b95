#ifndef JUIZ_SERVICES_SANDBOX_HELPER_LANDLOCK_RUN_FOLDER_H_
#define JUIZ_SERVICES_SANDBOX_HELPER_LANDLOCK_RUN_FOLDER_H_

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "services/sandbox/helper/confinement.h"
#include "services/sandbox/helper/system.h"

namespace juiz::helper {

// A private folder on the host, for one run after another. It holds the run's working folder and
// its temporary folder, and a link for each mount that has a name. Each run finds it under a new
// random name, because whoever knows a path can learn the sizes of the files there.
class RunFolder {
 public:
  // Makes it in `parent`, and removes the ones there that killed helpers have left.
  explicit RunFolder(const std::string& parent);

  const std::string& parent() const { return parent_; }

  // The working folder, which is empty, becomes the current one.
  void Prepare(const protocol::Run& run);
  std::string PathOf(std::string_view name) const;
  std::span<const Descriptor> writable() const { return writable_; }
  const Descriptor& temporary() const { return writable_.back(); }

  // Whether the run may change the mode, times or size of this file.
  bool MayChange(const Descriptor& file);

  // It counts the nameless files that `processes` hold open too. While there are any processes, a
  // measure that was slow to take is reused for a while.
  Confinement::DiskUsage Measure(const std::vector<pid_t>& processes) const;

  // Empties the writable folders, once no process of the run is left.
  void Clear();
  // Removes the folder itself.
  void Remove();

 private:
  void Create();
  std::string NewPath() const;
  std::array<int64_t, 2> ChangeTimes() const;

  std::string parent_;
  std::string path_;
  // It is locked, which shows that the folder is in use.
  Descriptor folder_;
  bool in_memory_ = false;
  std::vector<Descriptor> writable_;
  std::vector<protocol::Mount> mounts_;
  int64_t max_bytes_ = 0;
  int64_t max_files_ = 0;
  int64_t room_at_start_ = 0;

  // It changes if somebody removes an entry of the folder.
  int64_t filled_at_ = 0;
  // These tell whether a run has left any trace.
  std::array<int64_t, 2> change_times_{};
  bool changed_ = false;

  mutable Confinement::DiskUsage usage_;
  mutable int64_t usage_expiry_ = 0;
};

}  // namespace juiz::helper

#endif  // JUIZ_SERVICES_SANDBOX_HELPER_LANDLOCK_RUN_FOLDER_H_
