#include "services/workers/domjudge/worker.h"

#include <list>

#include "absl/strings/strip.h"
#include "services/base/digest.h"
#include "services/workers/domjudge/judgehost.h"

namespace juiz::domjudge {
namespace {

Access AccessOf(const Options& options) {
  absl::string_view address = options.access.address;
  for (const char* ending : {"/", "/v4", "/api"}) absl::ConsumeSuffix(&address, ending);
  Access access{options.access, options.user};
  access.address = absl::StrCat(address, "/api/v4/");
  return access;
}

class DomjudgeWorker final : public Worker {
 public:
  DomjudgeWorker(Judge& judge, WorkerStatus& status, const Options& options)
      : shared_{
            .judge = judge,
            .status = status,
            .access = AccessOf(options),
            .folder = options.folder / "journals" / Digest(AccessOf(options).address).substr(0, 16),
            .cache = {options.folder / "cache", options.cache_bytes},
            .outputs = {options.folder / "outputs", options.cache_bytes}} {
    const int count = judge.scheduler().caller_slots();
    // Together they poll about twice a second.
    const absl::Duration idle_wait =
        std::clamp(count * absl::Milliseconds(500), absl::Seconds(1), absl::Seconds(5));
    const std::lock_guard lock(mutex_);
    for (int number = 0;; ++number) {
      const std::string hostname = absl::StrCat(options.access.name, "-", number);
      // An earlier server may have had more slots.
      const bool is_retired = number >= count;
      if (std::error_code error;
          is_retired && !std::filesystem::exists(Judgehost::JournalPath(shared_, hostname), error))
        break;
      hosts_.emplace_back(
          shared_, Judgehost::Options{hostname, idle_wait, is_retired, [this] { WakeAll(); }});
    }
  }

  ~DomjudgeWorker() override {
    shared_.stopping.Cancel();
    std::list<Judgehost> hosts;
    const std::lock_guard lock(mutex_);
    hosts.swap(hosts_);
  }

  bool Drain() override {
    if (!shared_.draining.exchange(true)) WakeAll();
    return std::ranges::all_of(hosts_, &Judgehost::is_done);
  }

 private:
  void WakeAll() {
    const std::lock_guard lock(mutex_);
    for (Judgehost& host : hosts_) host.Wake();
  }

  Shared shared_;
  std::mutex mutex_;
  std::list<Judgehost> hosts_;
};

}  // namespace

std::unique_ptr<Worker> StartWorker(Judge& judge, WorkerStatus& status, const Options& options) {
  return std::make_unique<DomjudgeWorker>(judge, status, options);
}

}  // namespace juiz::domjudge
