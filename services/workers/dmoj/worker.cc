#include "services/workers/dmoj/worker.h"

#include <spdlog/spdlog.h>

#include <cstdlib>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "services/base/loop.h"
#include "services/base/status.h"
#include "services/runner/program/toolchains.h"
#include "services/workers/dmoj/grading.h"

namespace juiz::dmoj {
namespace {

constexpr absl::Duration kScanEvery = absl::Seconds(2);
constexpr absl::Duration kFirstWait = absl::Milliseconds(500);
constexpr absl::Duration kLongestWait = absl::Seconds(15);
// The site may have sent a submission before it learned that the judge takes no more.
constexpr absl::Duration kLastCall = absl::Milliseconds(500);

Packet DescribeRuntime(const LanguageStatus& status) {
  std::vector<int> version;
  const std::string number = VersionNumberIn(status.version);
  for (const absl::string_view part : absl::StrSplit(number, '.')) {
    if (int value = 0; absl::SimpleAtoi(part, &value)) version.push_back(value);
  }
  return Packet::array({Packet::array({status.tool.filename().native(), version})});
}

Packet DescribeProblems(const std::map<std::string, int64_t>& problems) {
  Packet list = Packet::array();
  for (const auto& [code, changed] : problems) list.push_back(Packet::array({code, changed}));
  return list;
}

// One submission, which is judged on a thread of its own. Destroying it abandons the submission.
class GradingThread {
 public:
  GradingThread(const GradingContext& context, const Packet& request)
      : done_(std::async(std::launch::async, Grade, context, request, std::cref(cancellation_))) {}
  ~GradingThread() { Abort(); }

  void Abort() { cancellation_.Cancel(); }
  bool is_done() const {
    return done_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  }

 private:
  Cancellation cancellation_;
  std::future<void> done_;
};

class DmojWorker final : public Worker {
 public:
  DmojWorker(Judge& judge, Library& library, WorkerStatus& status, Options options)
      : judge_(judge),
        status_(status),
        options_(std::move(options)),
        problems_(library, options_.problem_folders) {}
  ~DmojWorker() override { stopping_.Cancel(); }

  bool Drain() override {
    draining_ = true;
    return !is_connected_;
  }

 private:
  absl::Duration Step() {
    if (draining_) return absl::InfiniteDuration();
    const absl::Status end = Connect();
    is_connected_ = false;
    if (!end.ok() && !stopping_.cancelled()) status_.Report("bridge", end);
    return std::exchange(wait_, std::min(2 * wait_, kLongestWait));
  }

  // The languages that pass their self-tests, by DMOJ's names.
  Packet TestLanguages() {
    std::vector<std::pair<Words, std::future<LanguageStatus>>> tests;
    for (const std::string& id : judge_.UsableLanguages()) {
      const Language& language = *judge_.languages().Find(id);
      if (language.On("dmoj").ids.empty()) continue;
      const auto test = [this, &language] {
        if (stopping_.cancelled()) return LanguageStatus();
        return (*judge_.compiler().toolchains())->Test(language);
      };
      tests.emplace_back(language.On("dmoj").ids, Ask<LanguageStatus>([&](const auto& reply) {
                           judge_.scheduler().Post([test, reply] { reply(test()); },
                                                   Priority::kLive, status_.caller());
                         }));
    }
    Packet executors = Packet::object();
    for (auto& [names, test] : tests) {
      const LanguageStatus status = test.get();
      for (const std::string& name : status.available ? names : Words())
        executors[name] = DescribeRuntime(status);
    }
    return executors;
  }

  absl::Status Connect() {
    const PlatformAccess& access = options_.access;
    // A wrong address is told before the languages are tested, which can take minutes.
    if (!has_tested_) {
      JUIZ_RETURN_IF_ERROR(Bridge::Connect(access, options_.uses_tls, stopping_).status());
      spdlog::info("DMOJ: testing the languages");
    }
    const Packet executors = TestLanguages();
    has_tested_ = true;
    problems_.Scan();
    is_connected_ = true;
    if (draining_) return absl::OkStatus();
    JUIZ_ASSIGN_OR_RETURN(const auto bridge, Bridge::Connect(access, options_.uses_tls, stopping_));
    offered_ = problems_.List();
    if (offered_.empty() && !has_warned_)
      spdlog::warn("DMOJ: the folders of --dmoj-problems hold no init.yml that can be read");
    has_warned_ = offered_.empty();
    bridge->Send({{"name", "handshake"},
                  {"id", access.name},
                  {"key", access.secret},
                  {"problems", DescribeProblems(offered_)},
                  {"executors", executors}});
    is_admitted_ = false;
    absl::Status end = Serve(*bridge);
    grading_.reset();
    if (is_admitted_ || !absl::IsAborted(end)) return end;
    return absl::PermissionDeniedError(absl::StrCat(
        "the bridge at ", access.address, " did not admit the judge ", Quoted(access.name),
        "; check its name and key on the site, and whether the bridge needs --dmoj-tls"));
  }

  absl::Status Serve(Bridge& bridge) {
    absl::Time list_at;
    absl::Time needed_until = absl::InfiniteFuture();
    while (!stopping_.cancelled()) {
      JUIZ_ASSIGN_OR_RETURN(const auto packets, bridge.Exchange(absl::Milliseconds(50)));
      for (const Packet& packet : packets) JUIZ_RETURN_IF_ERROR(Answer(bridge, packet));
      const absl::Time now = SteadyNow();
      if (draining_) {
        // The site sends nothing to a judge that has no problems.
        Offer(bridge, {});
        const bool is_busy = (grading_ && !grading_->is_done()) || bridge.has_unsent();
        if (is_busy || needed_until == absl::InfiniteFuture()) needed_until = now + kLastCall;
        if (now > needed_until) break;
      } else if (is_admitted_ && now >= list_at) {
        Offer(bridge, problems_.List());
        list_at = now + kScanEvery / 4;
      }
    }
    return absl::OkStatus();
  }

  void Offer(Bridge& bridge, std::map<std::string, int64_t> problems) {
    if (problems == offered_) return;
    offered_ = std::move(problems);
    bridge.Send({{"name", "supported-problems"}, {"problems", DescribeProblems(offered_)}});
  }

  absl::Status Answer(Bridge& bridge, const Packet& packet) {
    const std::string name = packet["name"];
    if (name == "handshake-success") {
      is_admitted_ = true;
      wait_ = kFirstWait;
      status_.Report("bridge", absl::OkStatus());
    } else if (name == "ping") {
      double load = 0;
      getloadavg(&load, 1);
      bridge.Send({{"name", "ping-response"},
                   {"when", packet.value("when", Packet())},
                   {"time", absl::ToDoubleSeconds(absl::Now() - absl::UnixEpoch())},
                   {"load", load / judge_.slots()}});
    } else if (name == "submission-request") {
      // The one before has sent its last packet, so its thread is about to end.
      grading_.reset();
      bridge.Send({{"name", "submission-acknowledged"},
                   {"submission-id", packet.value("submission-id", Packet())}});
      grading_.emplace(GradingContext{judge_, problems_, bridge, status_}, packet);
    } else if (name == "terminate-submission") {
      if (grading_) grading_->Abort();
    } else if (name == "disconnect") {
      wait_ = kLongestWait;
      return absl::UnavailableError("the site asked the judge to disconnect");
    }
    return absl::OkStatus();
  }

  Judge& judge_;
  WorkerStatus& status_;
  const Options options_;
  ProblemFolders problems_;
  Cancellation stopping_;
  std::atomic<bool> draining_ = false;
  std::atomic<bool> is_connected_ = false;

  // Only the connection's thread uses these.
  bool has_tested_ = false;
  bool has_warned_ = false;
  bool is_admitted_ = false;
  absl::Duration wait_ = kFirstWait;
  std::map<std::string, int64_t> offered_;
  std::optional<GradingThread> grading_;

  Loop scanner_{[this] {
    problems_.Scan();
    return kScanEvery;
  }};
  Loop connection_{[this] { return Step(); }};
};

}  // namespace

std::unique_ptr<Worker> StartWorker(Judge& judge, Library& library, WorkerStatus& status,
                                    Options options) {
  return std::make_unique<DmojWorker>(judge, library, status, std::move(options));
}

}  // namespace juiz::dmoj
