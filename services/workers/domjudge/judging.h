#ifndef JUIZ_SERVICES_WORKERS_DOMJUDGE_JUDGING_H_
#define JUIZ_SERVICES_WORKERS_DOMJUDGE_JUDGING_H_

#include <atomic>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "services/workers/domjudge/kept_outputs.h"
#include "services/workers/domjudge/test_run.h"

namespace juiz::domjudge {

// What all of a worker's judgehosts share.
struct Shared {
  // The time in Unix milliseconds, but never the same twice, so that it identifies a result.
  int64_t NextEndTime() {
    const std::lock_guard lock(mutex);
    return last_end = std::max(last_end + 1, absl::ToUnixMillis(absl::Now()));
  }

  // The jury may disable some judgehosts, but with none enabled the worker is of no use.
  void SetEnabled(const std::string& hostname, bool is_enabled) {
    const std::lock_guard lock(mutex);
    disabled.erase(hostname);
    if (!is_enabled) disabled.insert(hostname);
    status.Report(
        "judgehosts",
        std::ssize(disabled) < judge.scheduler().caller_slots()
            ? absl::OkStatus()
            : absl::FailedPreconditionError(
                  "every judgehost is disabled; enable them on the jury's page of judgehosts"));
  }

  Judge& judge;
  WorkerStatus& status;
  const Access access;
  // It holds the journals.
  const std::filesystem::path folder;
  // It holds tests, scripts and compiled submissions.
  const BuildCache cache;
  KeptOutputs outputs;
  Cancellation stopping;
  std::atomic<bool> draining = false;
  std::mutex mutex;
  int64_t last_end = 0;
  std::set<std::string> disabled;
};

// A Judging does the tasks that one judgehost gets of one judging, and keeps what they share. Its
// calls take slots. The references must outlive it.
class Judging {
 public:
  Judging(Shared& shared, Client& client, const std::string& hostname, const Task& first);

  bool Has(const Task& task) const { return task.judging == id_ && task.uuid == uuid_; }

  // Compiles and tells the server, unless it has done so. Gives whether there is a program.
  absl::StatusOr<bool> Prepare(const Task& task);
  // Call it once Prepare has given true.
  absl::StatusOr<TestReport> Run(const Task& task);
  // The fields of add-judging-run, less the times.
  Form FormOf(const TestReport& report) const;

  absl::Status Prefetch(const Task& task);
  absl::Status SendDebugInfo(const Task& task);

 private:
  template <typename Job>
  auto InSlot(Job job) {
    return shared_.judge.InSlot(shared_.status.caller(), job);
  }
  absl::Status ReportVersions(const Task& task);
  absl::StatusOr<const BuiltScript*> FindScript(const Script& script);
  std::string ForStorage(const Content& content) const;

  Shared& shared_;
  Client& client_;
  const std::string& hostname_;
  const std::string id_;
  const std::string uuid_;
  Downloads downloads_;
  Settings settings_;
  std::optional<CommandRunner> runner_;
  std::shared_ptr<const CacheEntry> program_;
  // By their hashes.
  std::map<std::string, BuiltScript> scripts_;
};

}  // namespace juiz::domjudge

#endif  // JUIZ_SERVICES_WORKERS_DOMJUDGE_JUDGING_H_
