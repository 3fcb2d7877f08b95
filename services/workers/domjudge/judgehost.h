#ifndef JUIZ_SERVICES_WORKERS_DOMJUDGE_JUDGEHOST_H_
#define JUIZ_SERVICES_WORKERS_DOMJUDGE_JUDGEHOST_H_

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "services/base/loop.h"
#include "services/workers/domjudge/journal.h"
#include "services/workers/domjudge/judging.h"

namespace juiz::domjudge {

// A Judgehost is one name under which a worker claims tasks. It does them one at a time, on a
// thread of its own. After any failure it starts again from its journal.
class Judgehost {
 public:
  struct Options {
    std::string hostname;
    // The longest wait between two polls.
    absl::Duration idle_wait;
    // If set, it only finishes what its journal holds.
    bool is_retired = false;
    // Called when it finds work, since the server may have more.
    std::function<void()> on_work;
  };

  // `shared` must outlive it. Cancel `shared.stopping` before destroying it.
  Judgehost(Shared& shared, Options options);

  static std::filesystem::path JournalPath(const Shared& shared, const std::string& hostname) {
    return shared.folder / (hostname + ".journal");
  }

  // Thread-safe. It has it poll at once, or notice that the worker drains.
  void Wake();
  // Whether it takes no more work, and holds none.
  bool is_done() const { return is_done_; }

 private:
  absl::Duration Step();
  // Gives whether there may be more work.
  absl::StatusOr<bool> Poll();
  absl::Status Connect();
  absl::Status Register();
  void AskEnabled();
  absl::Status FinishTasks();
  // An error means that the task must be kept.
  absl::Status GiveUp(const Json& task, const absl::Status& error);
  // These give whether the tasks that follow are still wanted.
  absl::StatusOr<bool> DoTask(const Json& json);
  absl::StatusOr<bool> DoTest(const Task& task);
  absl::StatusOr<bool> WasStored(const Task& task);
  // Gives whether the server made an internal error of it.
  absl::StatusOr<bool> ReportError(const Json& task, const absl::Status& error);

  Shared& shared_;
  const Options options_;
  Client client_;
  std::unique_ptr<Journal> journal_;
  std::optional<Judging> judging_;
  bool is_connected_ = false;
  bool is_registered_ = false;
  // How many times in a row a task has failed, though the server could be reached.
  int failures_ = 0;
  absl::Duration wait_;
  absl::Time ask_enabled_at_;
  std::atomic<bool> is_failing_ = false;
  std::atomic<bool> is_done_ = false;
  Loop loop_;
};

}  // namespace juiz::domjudge

#endif  // JUIZ_SERVICES_WORKERS_DOMJUDGE_JUDGEHOST_H_
