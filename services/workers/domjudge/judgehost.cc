#include "services/workers/domjudge/judgehost.h"

#include <spdlog/spdlog.h>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "services/base/status.h"
#include "services/queue/events.h"

namespace juiz::domjudge {
namespace {

constexpr absl::Duration kShortestWait = absl::Milliseconds(100);
constexpr absl::Duration kLongestWait = absl::Seconds(10);
// A task that fails this often is given up, as an internal error. The waits between come to 6 s.
constexpr int kMostFailures = 6;
// A server that is overloaded or slow gets ten minutes.
constexpr int kMostOutages = 66;
constexpr absl::Duration kAskEnabledEvery = absl::Seconds(10);

std::string SubmissionOf(const Json& task) { return "domjudge/" + TextIn(task, "submitid"); }

std::string AsSeconds(int64_t milliseconds) {
  // The server rounds a time down to milliseconds, after it has been a floating-point number.
  return absl::StrFormat("%d.%03d5", milliseconds / 1000, milliseconds % 1000);
}

bool IsRunOf(const Json& run, const Journal::Post& post) {
  absl::Time end;
  double seconds = 0;
  return absl::ParseTime(absl::RFC3339_full, TextIn(run, "time"), &end, nullptr) &&
         absl::ToUnixMillis(end) == post.end_milliseconds &&
         absl::SimpleAtod(TextIn(run, "run_time"), &seconds) &&
         std::abs(seconds - post.seconds) < 0.0015;
}

}  // namespace

Judgehost::Judgehost(Shared& shared, Options options)
    : shared_(shared),
      options_(std::move(options)),
      client_(shared.access, shared.stopping),
      wait_(kShortestWait),
      loop_([this] { return Step(); }) {}

void Judgehost::Wake() {
  if (!is_failing_ || shared_.draining) loop_.Wake();
}

absl::Duration Judgehost::Step() {
  if (is_done_) return absl::InfiniteDuration();
  const absl::StatusOr<bool> has_more = Poll();
  if (is_done_ || shared_.stopping.cancelled()) return absl::InfiniteDuration();
  if (is_failing_.exchange(!has_more.ok()) == has_more.ok() || has_more.value_or(false))
    wait_ = kShortestWait;
  shared_.status.Report(options_.hostname, has_more.status());
  if (!has_more.ok()) {
    is_connected_ = is_registered_ = false;
    judging_.reset();
    if (journal_ != nullptr && journal_->is_broken()) journal_.reset();
    return wait_ = std::min(2 * wait_, kLongestWait);
  }
  if (*has_more) return absl::ZeroDuration();
  return std::exchange(wait_, std::min(2 * wait_, options_.idle_wait));
}

absl::StatusOr<bool> Judgehost::Poll() {
  if (journal_ == nullptr) {
    JUIZ_ASSIGN_OR_RETURN(journal_, Journal::Open(JournalPath(shared_, options_.hostname),
                                                  shared_.access, shared_.stopping));
  }
  if (journal_->tasks().empty() && (shared_.draining || options_.is_retired)) {
    journal_.reset();
    is_done_ = true;
    return false;
  }
  if (!is_connected_) JUIZ_RETURN_IF_ERROR(Connect());
  if (journal_->tasks().empty()) {
    if (options_.is_retired) return true;
    if (!is_registered_) JUIZ_RETURN_IF_ERROR(Register());
    absl::StatusOr<bool> has_more = journal_->Fetch(options_.hostname);
    if (journal_->tasks().empty()) {
      judging_.reset();
      if (has_more.ok() && SteadyNow() >= ask_enabled_at_) AskEnabled();
      return has_more;
    }
    shared_.SetEnabled(options_.hostname, true);
    options_.on_work();
  }
  if (failures_ == 0) shared_.status.Report(options_.hostname, absl::OkStatus());
  JUIZ_RETURN_IF_ERROR(FinishTasks());
  failures_ = 0;
  JUIZ_RETURN_IF_ERROR(journal_->Clear());
  return true;
}

absl::Status Judgehost::Connect() {
  const absl::StatusOr<Json> info = client_.Call({"GET", "info"});
  if (!info.ok() && !absl::IsNotFound(info.status())) return info.status();
  const std::string version =
      info.ok() && info->contains("domjudge") ? TextIn(info->at("domjudge"), "version") : "";
  if (!version.starts_with("9.")) {
    return absl::FailedPreconditionError(absl::StrCat(
        "the server at ", shared_.access.address,
        version.empty()
            ? " is no DOMjudge 9; give the address of DOMjudge's own pages"
            : absl::StrCat(" is DOMjudge ", Quoted(version), ", and only version 9 is supported")));
  }
  if (!journal_->tasks().empty()) {
    // If the server does not know this host, the journal is from a database that is gone, and its
    // ids may now be those of other tasks.
    JUIZ_ASSIGN_OR_RETURN(const Json hosts,
                          client_.Call({"GET", "judgehosts?hostname=" + options_.hostname}));
    if (hosts == Json::array()) JUIZ_RETURN_IF_ERROR(journal_->Clear());
  }
  is_connected_ = true;
  return absl::OkStatus();
}

// The server gives a judgehost that is disabled no work, and no sign.
void Judgehost::AskEnabled() {
  ask_enabled_at_ = SteadyNow() + kAskEnabledEvery;
  const Json hosts =
      client_.Call({"GET", "judgehosts?hostname=" + options_.hostname}).value_or(Json());
  for (const Json& host : hosts)
    shared_.SetEnabled(options_.hostname, !host.contains("enabled") || host["enabled"] != false);
}

// This also gives back the host's tasks of each judging that has a verdict.
absl::Status Judgehost::Register() {
  JUIZ_RETURN_IF_ERROR(
      client_.Call({"POST", "judgehosts", {{"hostname", options_.hostname}}}).status());
  is_registered_ = true;
  return absl::OkStatus();
}

absl::Status Judgehost::FinishTasks() {
  ++shared_.status.held;
  const absl::Cleanup let_go = [this] { --shared_.status.held; };
  for (const Json& task : journal_->tasks()) {
    const absl::StatusOr<bool> goes_on = DoTask(task);
    if (shared_.stopping.cancelled()) return absl::CancelledError("cancelled");
    if (goes_on.value_or(false)) continue;
    if (!goes_on.ok()) {
      const absl::Status& error = goes_on.status();
      const int most = absl::IsUnavailable(error) ? kMostOutages : kMostFailures;
      if (!IsBroken(error) && ++failures_ < most) return error;
      JUIZ_RETURN_IF_ERROR(GiveUp(task, error));
      judging_.reset();
      if (TextIn(task, "type") != "judging_run") continue;
    }
    return &task == &journal_->tasks().back() ? absl::OkStatus() : Register();
  }
  return absl::OkStatus();
}

absl::Status Judgehost::GiveUp(const Json& task, const absl::Status& error) {
  const absl::StatusOr<bool> was_taken = ReportError(task, error);
  if (was_taken.value_or(false)) return absl::OkStatus();
  // A server that takes other writes, but not even this, has most likely lost the submission.
  if (!was_taken.ok() && (absl::IsUnavailable(was_taken.status()) ||
                          ++failures_ < 2 * kMostFailures || !Register().ok()))
    return was_taken.status();
  LogEvent("platform_abandoned", SubmissionOf(task),
           {{"reason", "the server took no internal error for it; rejudge it if it stays pending"}},
           /*is_warning=*/true);
  return absl::OkStatus();
}

absl::StatusOr<bool> Judgehost::DoTask(const Json& json) {
  JUIZ_ASSIGN_OR_RETURN(const Task task, ReadTask(json));
  if (!judging_ || !judging_->Has(task))
    judging_.emplace(shared_, client_, options_.hostname, task);
  if (task.type == Task::Type::kRun) return DoTest(task);
  if (task.type == Task::Type::kPrefetch) {
    // What could not be had is tried again when a submission needs it.
    if (absl::Status fetched = judging_->Prefetch(task); IsBroken(fetched)) return fetched;
  } else if (const absl::Status sent = judging_->SendDebugInfo(task); !sent.ok()) {
    spdlog::warn("DOMjudge: no debug information for judging {}: {}", task.judging,
                 Printable(sent.message()));
  }
  return true;
}

absl::StatusOr<bool> Judgehost::DoTest(const Task& task) {
  const std::vector<Journal::Post>& posts = journal_->PostsFor(task.id);
  if (posts.empty() || posts.back().reply.status != 200) {
    JUIZ_ASSIGN_OR_RETURN(const bool was_stored, posts.empty() ? false : WasStored(task));
    if (was_stored) return true;
    const std::string submission = "domjudge/" + task.submission;
    JUIZ_ASSIGN_OR_RETURN(const bool compiled, judging_->Prepare(task));
    if (!compiled) {
      LogEvent("platform_judged", submission, {{"verdict", "compiler-error"}});
      return false;
    }
    const int64_t start = absl::ToUnixMillis(absl::Now());
    JUIZ_ASSIGN_OR_RETURN(const TestReport report, judging_->Run(task));
    const Journal::Post post{shared_.NextEndTime(), absl::ToDoubleSeconds(report.cpu_time)};
    Form form = judging_->FormOf(report);
    form.insert({{"runtime", absl::StrFormat("%.3f", post.seconds)},
                 {"start_time", AsSeconds(start)},
                 {"end_time", AsSeconds(post.end_milliseconds)}});
    const std::string path =
        absl::StrCat("judgehosts/add-judging-run/", options_.hostname, "/", task.id);
    JUIZ_RETURN_IF_ERROR(journal_->PostResult(task.id, post, {"POST", path, std::move(form)}));
    failures_ = 0;
    ++shared_.status.results;
    if (report.result != "correct" || posts.back().reply.body == "0")
      LogEvent("platform_judged", submission, {{"test", task.test}, {"verdict", report.result}});
  }
  return posts.back().reply.body != "0";
}

// A post that got no reply, or an error, may still have been stored.
absl::StatusOr<bool> Judgehost::WasStored(const Task& task) {
  const std::vector<Journal::Post>& posts = journal_->PostsFor(task.id);
  JUIZ_ASSIGN_OR_RETURN(const Json contests, client_.Call({"GET", "contests"}));
  for (const Json& contest : contests) {
    const std::string id = TextIn(contest, "id");
    if (!MatchesAny({"+([-_.a-zA-Z0-9])"}, id)) continue;
    JUIZ_ASSIGN_OR_RETURN(
        const Json runs,
        client_.Call({"GET", absl::StrCat("contests/", id, "/runs?judging_id=", task.judging)}));
    if (!runs.is_array() || runs.empty()) {
      JUIZ_ASSIGN_OR_RETURN(
          const Json judgings,
          client_.Call({"GET", absl::StrCat("contests/", id,
                                            "/judgements?submission_id=", task.submission)}));
      // The server shows the runs of each judging that it lists.
      const auto is_ours = [&](const Json& any) { return TextIn(any, "id") == task.judging; };
      if (std::ranges::any_of(judgings, is_ours)) return false;
      continue;
    }
    return std::ranges::any_of(runs, [&](const Json& run) {
      return std::ranges::any_of(posts, std::bind_front(IsRunOf, std::cref(run)));
    });
  }
  // The runs of a rejudging cannot be seen. There, the only sign is the status that the server
  // gives a second result, after a first whose reply was lost.
  const auto was_lost = [](const Journal::Post& post) {
    return post.reply.status != 500 && post.reply.status / 100 != 4;
  };
  if (posts.back().reply.status != 500 || std::ranges::none_of(posts, was_lost)) return false;
  LogEvent("platform_unconfirmed", "domjudge/" + task.submission,
           {{"reason", "a result is taken as stored; rejudge the submission if it stays pending"}},
           /*is_warning=*/true);
  return true;
}

absl::StatusOr<bool> Judgehost::ReportError(const Json& task, const absl::Status& error) {
  const absl::string_view message = error.message();
  // The server ignores an error that reads like an open one, and would then keep the tasks claimed.
  const std::string description =
      absl::StrCat(Printable(message.substr(0, std::min<size_t>(message.find('\n'), 200))),
                   " (task ", TextIn(task, "judgetaskid"), ")");
  const Json disabled =
      BlamedBy(error).value_or(Json{{"kind", "judgehost"}, {"hostname", options_.hostname}});
  const Form form = {{"description", description},
                     {"judgehostlog", absl::Base64Escape(PrintableLines(message))},
                     {"disabled", disabled.dump()},
                     {"hostname", options_.hostname},
                     {"judgetaskid", TextIn(task, "judgetaskid")}};
  JUIZ_ASSIGN_OR_RETURN(const Json id, client_.Call({"POST", "judgehosts/internal-error", form}));
  // The jury has replaced the script in the meantime.
  if (id.is_null()) return false;
  ask_enabled_at_ = absl::InfinitePast();
  LogEvent("platform_error", SubmissionOf(task),
           {{"disabled", TextIn(disabled, "kind")}, {"reason", description}},
           /*is_warning=*/true);
  ++shared_.status.errors;
  return true;
}

}  // namespace juiz::domjudge
