#ifndef JUIZ_SERVICES_WORKERS_DOMJUDGE_DOWNLOADS_H_
#define JUIZ_SERVICES_WORKERS_DOMJUDGE_DOWNLOADS_H_

#include <memory>
#include <string>
#include <vector>

#include "services/judge/judge.h"
#include "services/problem/package.h"
#include "services/runner/program/build_cache.h"
#include "services/workers/domjudge/task.h"

namespace juiz::domjudge {

struct TestFiles {
  Content input;
  Content answer;
  std::shared_ptr<const CacheEntry> entry;
};

struct BuiltScript {
  std::shared_ptr<const Program> program;
  // All that it does is to run its arguments on its two files, as DOMjudge's usual run script does.
  bool only_redirects = false;
};

// Gets the server's files. Tests and scripts are checked against their hashes, and kept by them.
// The references must outlive it.
class Downloads {
 public:
  Downloads(Judge& judge, std::string caller, const BuildCache& cache, Client& client,
            const Cancellation& cancellation)
      : judge_(judge),
        caller_(std::move(caller)),
        cache_(cache),
        client_(client),
        cancellation_(cancellation) {}

  // In the server's order.
  absl::StatusOr<std::vector<CodeFile>> GetSources(const Task& task);
  absl::StatusOr<TestFiles> GetTest(const Task& task);
  // It takes a slot to build the script.
  absl::StatusOr<BuiltScript> GetScript(const Script& script);

 private:
  absl::StatusOr<Package> GetScriptFiles(const Script& script);

  Judge& judge_;
  const std::string caller_;
  const BuildCache& cache_;
  Client& client_;
  const Cancellation& cancellation_;
};

}  // namespace juiz::domjudge

#endif  // JUIZ_SERVICES_WORKERS_DOMJUDGE_DOWNLOADS_H_
