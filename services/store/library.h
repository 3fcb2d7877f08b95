#ifndef JUIZ_SERVICES_STORE_LIBRARY_H_
#define JUIZ_SERVICES_STORE_LIBRARY_H_

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/judge/judge.h"
#include "services/judge/scheduler.h"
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

  // Touches no disk. Both must outlive it.
  Library(Judge& judge, ProblemStore& store);

  Judge& judge() { return judge_; }

  // These three never wait: they call `done`, at once or from another thread. A `name` is an id, or
  // "@" and a version.
  void Find(const std::string& name, std::function<void(Found)> done);
  void List(std::function<void(absl::StatusOr<v1::ListProblemsResponse>)> done);
  void Delete(const std::string& id, std::function<void(absl::Status)> done);

  // Blocks its caller, which must not be a slot. `id` may be empty.
  Found Import(const std::string& id, const Manifest& manifest, PackageOwner& owner);

 private:
  struct Recent {
    std::shared_ptr<const LoadedProblem> loaded;
    absl::Time used;
  };

  Found FindImported(const std::string& name);
  absl::StatusOr<v1::ListProblemsResponse> ListNow();
  Found Build(const std::string& id, const Manifest& manifest, bool replace, PackageOwner& owner);
  void Remember(const std::string& name, std::shared_ptr<const LoadedProblem> loaded);
  void Collect();

  Judge& judge_;
  ProblemStore& store_;

  std::mutex mutex_;
  // By name. It saves reading a package again, and keeps a version with no id from the end of its
  // import to the start of the call that uses it.
  std::map<std::string, Recent> recent_;

  Scheduler clerks_;  // They wait for the store. Last, so that their jobs end before what they use.
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_LIBRARY_H_
