#ifndef JUIZ_SERVICES_LIBRARY_LIBRARY_H_
#define JUIZ_SERVICES_LIBRARY_LIBRARY_H_

#include <atomic>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/authoring/test_plan/changes.h"
#include "services/judge/judge.h"
#include "services/judge/scheduler.h"
#include "services/library/plugin_catalog.h"
#include "services/store/problem_store.h"

namespace juiz {

// Whoever has a package that is being imported.
class PackageOwner {
 public:
  virtual ~PackageOwner() = default;

  // Has `draft` receive each of the files that it misses. It is null if the store has them all.
  virtual absl::Status Transfer(Draft* draft) = 0;

  // What is being run, for a person to read. One thread calls it at a time.
  virtual void Report(const std::string& progress) = 0;

  virtual const Cancellation& cancellation() const = 0;
};

// Every problem that a judge serves: those of its plugins, and those that were imported. The errors
// are those of the RPCs. Thread-safe.
class Library {
 public:
  using Found = absl::StatusOr<std::shared_ptr<const LoadedProblem>>;

  // It does not touch the store yet. The first two arguments must outlive it.
  Library(Judge& judge, ProblemStore& store, std::vector<std::filesystem::path> plugin_folders = {},
          PluginCatalog::Loading loading = PluginCatalog::Loading::kAhead);

  // Lookups that wait for a download end with CANCELLED.
  ~Library() { closing_.Cancel(); }

  PluginCatalog& plugins() { return plugins_; }

  // These three never wait: they call `done`, at once or from another thread. A `name` is an id, or
  // "@" and a version. NOT_FOUND is the store's word that there is none, never a failure to ask it.
  void Find(const std::string& name, std::function<void(Found)> done);
  void List(std::function<void(absl::StatusOr<v1::ListProblemsResponse>)> done);
  void Delete(const std::string& id, std::function<void(absl::Status)> done);

  // Blocks its caller, which must not be a slot. `id` may be empty.
  Found Import(const std::string& id, const Manifest& manifest, PackageOwner& owner);

  // The same, but it only builds the tests of the package's plan, and stores no problem.
  absl::StatusOr<TestBuild> BuildTests(const Manifest& manifest, bool rebuilds,
                                       PackageOwner& owner);

  // The package from which a problem was read, with the files that judging does not need. A
  // plugin's is its folder as it is now. It blocks its caller, which must not be a slot.
  absl::StatusOr<Package> ReadFiles(const LoadedProblem& loaded, const Cancellation& cancellation);

  // Of the imported problems that Find has found: those whose files were all on this machine, and
  // those that waited for a download.
  int64_t cache_hits() const { return hits_; }
  int64_t cache_misses() const { return misses_; }

 private:
  using Done = std::function<void(Found)>;

  struct Recent {
    int64_t edition;
    std::shared_ptr<const BlobHold> hold;
    std::shared_ptr<const LoadedProblem> loaded;
    absl::Time used;
  };

  absl::Status NoSuchProblem(const std::string& id);
  void FindImported(const std::string& name, Done done);
  void LoadForWaiters(const std::string& name, const ProblemStore::Edition& edition);
  absl::StatusOr<v1::ListProblemsResponse> ListNow();
  absl::StatusOr<std::unique_ptr<Draft>> Receive(const Manifest& manifest, PackageOwner& owner);
  absl::StatusOr<ProblemStore::Version> Build(const Manifest& manifest, bool replace,
                                              PackageOwner& owner);
  void Remember(const std::string& name, const ProblemStore::Version& stored,
                std::shared_ptr<const LoadedProblem> loaded);
  void ForgetUnused();
  void Collect();

  Judge& judge_;
  ProblemStore& store_;
  PluginCatalog plugins_;
  Cancellation closing_;
  std::atomic<int64_t> hits_ = 0;
  std::atomic<int64_t> misses_ = 0;

  std::mutex mutex_;
  // By name. It saves reading a package again, and keeps a version with no id from the end of its
  // import to the start of the call that uses it.
  std::map<std::string, Recent> recent_;
  // By name and edition, those who wait for it to be loaded.
  std::map<std::pair<std::string, int64_t>, std::vector<Done>> waiters_;
  // A thread for each, so that a long download holds up only those who want it.
  std::vector<std::future<void>> loaders_;

  // It is last, so that its jobs end before what they use.
  Scheduler store_threads_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_LIBRARY_LIBRARY_H_
