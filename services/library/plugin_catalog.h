#ifndef JUIZ_SERVICES_LIBRARY_PLUGIN_CATALOG_H_
#define JUIZ_SERVICES_LIBRARY_PLUGIN_CATALOG_H_

#include <atomic>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "services/judge/loaded_problem.h"
#include "services/language/registry.h"

namespace juiz {

// The problems in the operator's plugin folders. Thread-safe.
class PluginCatalog {
 public:
  struct Skipped {
    std::filesystem::path path;
    std::string reason;
    // The fault is the machine's, and should pass.
    bool is_passing = false;

    bool operator==(const Skipped&) const = default;
  };

  struct Snapshot {
    std::map<std::string, std::shared_ptr<const LoadedProblem>> problems;
    std::vector<Skipped> skipped;
  };

  enum class Loading {
    // Every problem is loaded at once, and again by each Refresh. No lookup waits for that.
    kAhead,
    // A problem is loaded when it is first asked for. This suits a server that lasts one command.
    kOnDemand,
  };

  // `languages` must outlive this. `sandbox` may be null, and must outlive every problem.
  PluginCatalog(std::vector<std::filesystem::path> folders, const LanguageRegistry& languages,
                Sandbox* sandbox, Loading loading);

  // Loads what has changed on disk. A version that fails to load leaves the one before in service,
  // and so does a folder that cannot be read.
  void Refresh();

  // NOT_FOUND, or FAILED_PRECONDITION with the reason why it was skipped. If the machine is at
  // fault, it is UNAVAILABLE instead.
  absl::StatusOr<std::shared_ptr<const LoadedProblem>> Find(const std::string& id);

  // The folder of a problem that is in service, or NOT_FOUND. It waits for any loading to end.
  absl::StatusOr<std::filesystem::path> FindFolder(const std::string& id);

  // Every problem.
  std::shared_ptr<const Snapshot> snapshot();

 private:
  struct Package {
    std::string signature;  // Of its files, and of its library, when they were last read.
    std::string library_signature;
    std::filesystem::path library;
    std::shared_ptr<const LoadedProblem> loaded;  // The last version that loaded.
    std::shared_ptr<const LoadedProblem> served;
    absl::Status error;
    int failures = 0;  // Of this version, not counting those that should pass.
    absl::Time next_try = absl::InfiniteFuture();
  };

  std::shared_ptr<const Snapshot> published() const;

  // These need `loading_`.
  void Update(bool all);
  bool NeedsLoading(const std::filesystem::path& folder);
  void Load(const std::vector<std::filesystem::path>& changed);
  void Publish(const std::vector<std::filesystem::path>& folders, std::vector<Skipped> skipped);

  const std::vector<std::filesystem::path> folders_;
  const LanguageRegistry& languages_;
  Sandbox* const sandbox_;
  const bool digests_ahead_;

  std::mutex loading_;
  std::atomic<bool> all_loaded_ = false;
  std::set<std::string> wanted_;  // The ids asked for until then.
  std::map<std::filesystem::path, Package> packages_;

  mutable std::mutex mutex_;
  std::shared_ptr<const Snapshot> snapshot_ = std::make_shared<Snapshot>();
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_LIBRARY_PLUGIN_CATALOG_H_
