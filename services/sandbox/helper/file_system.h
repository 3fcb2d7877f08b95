#ifndef JUIZ_SERVICES_SANDBOX_HELPER_FILE_SYSTEM_H_
#define JUIZ_SERVICES_SANDBOX_HELPER_FILE_SYSTEM_H_

#include <sys/stat.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "services/sandbox/helper/system.h"
#include "services/sandbox/protocol.h"

namespace juiz::helper {

// What a program sees of files.
//
// The helper lives in a mount namespace that holds only the system folders. A run's root, its view,
// is a tmpfs in there with those folders and the run's own bound into it. A view that a run left
// exactly as it was serves the next run that wants the same: unmounting waits for every CPU.
class FileSystem {
 public:
  // Leaves the host's file system. The caller must have a mount namespace of its own.
  explicit FileSystem(std::vector<std::string> hidden);

  // Puts the helper in a view for `run`, in the working folder.
  void Prepare(const protocol::Run& run);

  // Discards the view, unless nothing in it was changed. No process may be left.
  void Tidy();

  static int64_t UsedBytes();
  static bool Full();

 private:
  struct SystemEntry {
    std::string path;
    // Empty for a folder.
    std::string link;
  };

  // What tells whether anything was done to the writable folders.
  struct Traces {
    bool operator==(const Traces&) const = default;

    ino_t last_inode = 0;
    // The mode and times of each.
    std::array<std::array<int64_t, 7>, 2> folders{};
  };

  struct View {
    std::vector<protocol::Binding> bindings;
    int64_t bytes = 0;
    Traces traces;
  };

  void BuildSystem();
  void BuildView(const protocol::Run& run, int64_t bytes);
  void DiscardView();
  // Covers what is hidden under the host's `source`, which the view shows at `target`.
  void Hide(const std::string& source, const std::string& target,
            std::vector<Descriptor>& covers) const;
  static Traces TakeTraces();

  const std::vector<std::string> hidden_;
  Descriptor host_namespace_;
  Descriptor own_namespace_;
  std::vector<SystemEntry> system_;
  std::optional<View> view_;
};

}  // namespace juiz::helper

#endif  // JUIZ_SERVICES_SANDBOX_HELPER_FILE_SYSTEM_H_
