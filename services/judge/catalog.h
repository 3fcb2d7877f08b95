#ifndef JUIZ_SERVICES_JUDGE_CATALOG_H_
#define JUIZ_SERVICES_JUDGE_CATALOG_H_

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/judge/loaded_problem.h"

namespace juiz {

// The problems in the operator's plugin folders. Thread-safe.
class Catalog {
 public:
  struct Skipped {
    std::filesystem::path path;
    std::string reason;

    bool operator==(const Skipped&) const = default;
  };

  struct Snapshot {
    // NOT_FOUND, or FAILED_PRECONDITION with the reason why it was skipped.
    absl::StatusOr<std::shared_ptr<const LoadedProblem>> Find(const std::string& id) const;

    std::map<std::string, std::shared_ptr<const LoadedProblem>> problems;
    std::vector<Skipped> skipped;
  };

  // Empty until the first Refresh. `sandbox` may be null, and must outlive every problem.
  Catalog(std::vector<std::filesystem::path> folders, Sandbox* sandbox);

  // Loads what has changed on disk. A version that fails to load leaves the one before in service.
  // One caller at a time.
  void Refresh();

  // Never waits for a Refresh.
  std::shared_ptr<const Snapshot> snapshot() const;

 private:
  struct Package {
    std::string signature;  // Of its files, and of its library, when they were last read.
    std::string library_signature;
    std::filesystem::path library;
    std::shared_ptr<const LoadedProblem> loaded;  // The last version that loaded.
    std::shared_ptr<const LoadedProblem> served;
    absl::Status error;
  };

  void Load(const std::vector<std::filesystem::path>& changed);
  void Publish(const std::vector<std::filesystem::path>& folders, std::vector<Skipped> skipped);

  const std::vector<std::filesystem::path> folders_;
  Sandbox* const sandbox_;
  std::map<std::filesystem::path, Package> packages_;

  mutable std::mutex mutex_;
  std::shared_ptr<const Snapshot> snapshot_ = std::make_shared<Snapshot>();
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_CATALOG_H_
