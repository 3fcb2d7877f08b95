#include <sys/sysinfo.h>
#include <sys/utsname.h>

#include <algorithm>
#include <thread>

#include "absl/strings/numbers.h"
#include "absl/time/clock.h"
#include "services/api/judge0/backend.h"
#include "services/api/judge0/origin.h"
#include "services/api/judge0/settings.h"
#include "services/api/judge0/view.h"
#include "services/base/text.h"
#include "services/store/deliveries.h"

namespace juiz::judge0 {
namespace {

// The release whose API this is. Clients choose language ids by it.
constexpr char kApiVersion[] = "1.13.1";
constexpr int kDaysCounted = 30;

HttpResponse DescribeLanguages(const Backend& backend, bool with_missing) {
  Json list = Json::array();
  AvailableLanguages available(backend);
  if (const auto refusal = available.Refusal()) return *refusal;
  backend.languages.AskVersions();
  for (const Alias& alias : backend.languages.aliases()) {
    const bool missing = !available.Has(alias);
    if (missing && !with_missing) continue;
    list.push_back({{"id", alias.id}, {"name", backend.languages.Name(alias)}});
    if (with_missing) list.back()["is_archived"] = missing;
  }
  return Respond(200, list);
}

// Lists the counts, with the largest first.
Json Ranked(const char* kind, const std::map<int64_t, int64_t>& counts,
            absl::FunctionRef<std::string(int64_t)> name) {
  std::multimap<int64_t, int64_t, std::greater<>> ranking;
  for (const auto& [id, count] : counts) ranking.emplace(count, id);
  Json list = Json::array();
  for (const auto& [count, id] : ranking)
    list.push_back({{kind, {{"id", id}, {"name", name(id)}}}, {"count", count}});
  return list;
}

HttpResponse ListLanguages(const Backend& backend, const HttpCall&) {
  return DescribeLanguages(backend, /*with_missing=*/false);
}

HttpResponse ListAllLanguages(const Backend& backend, const HttpCall&) {
  return DescribeLanguages(backend, /*with_missing=*/true);
}

HttpResponse ShowLanguage(const Backend& backend, const HttpCall& call) {
  int64_t id = 0;
  const Alias* alias = absl::SimpleAtoi(call.subject, &id) ? backend.languages.Find(id) : nullptr;
  if (alias == nullptr) return NotFound();
  return Respond(200, {{"id", id},
                       {"name", backend.languages.Name(*alias)},
                       {"is_archived", !AvailableLanguages(backend).Has(*alias)},
                       {"source_file", alias->file},
                       {"compile_cmd", nullptr},
                       {"run_cmd", nullptr}});
}

HttpResponse ListStatuses(const Backend&, const HttpCall&) {
  Json list = Json::array();
  for (int id = 1; id <= static_cast<int>(Status::kExecFormatError); ++id)
    list.push_back(ShowStatus(static_cast<Status>(id)));
  return Respond(200, list);
}

HttpResponse ShowConfig(const Backend& backend, const HttpCall&) {
  Json config = {{"maintenance_mode", false},
                 {"enable_wait_result", true},
                 {"enable_compiler_options", backend.queue.options().compiler_options},
                 {"allowed_languages_for_compile_options", Json::array()},
                 {"enable_command_line_arguments", true},
                 {"enable_submission_delete", true},
                 {"enable_callbacks", backend.queue.options().check_webhook != nullptr},
                 {"callbacks_max_tries", kMostDeliveryTries},
                 {"callbacks_timeout", absl::ToDoubleSeconds(kDeliveryTimeout)},
                 {"enable_additional_files", true},
                 {"max_queue_size", backend.queue.options().caller_limit},
                 {"allow_enable_per_process_and_thread_time_limit", true},
                 {"allow_enable_per_process_and_thread_memory_limit", true},
                 {"max_extract_size", kMaxOwnTestBytes / kKiB},
                 {"enable_batched_submissions", true},
                 {"max_submission_batch_size", kMostInBatch},
                 {"submission_cache_duration", 0.0},
                 {"use_docs_as_homepage", false},
                 {"allow_enable_network", false}};
  for (const NumberSetting& setting : kNumberSettings) {
    const auto show = [&](double value) {
      return setting.is_time ? Json(value) : Json(static_cast<int64_t>(value));
    };
    config[setting.name] = show(setting.usual);
    config[absl::StrCat("max_", setting.name)] = show(setting.most);
  }
  for (const char* name : kSwitches) config[name] = false;
  return Respond(200, config);
}

HttpResponse ShowAbout(const Backend&, const HttpCall&) {
  return Respond(200, {{"version", kApiVersion},
                       {"homepage", ""},
                       {"source_code", ""},
                       {"maintainer", ""},
                       {"server", "Juiz " JUIZ_VERSION}});
}

HttpResponse ShowVersion(const Backend&, const HttpCall&) { return {200, kApiVersion}; }

HttpResponse ShowSandbox(const Backend&, const HttpCall&) {
  return {200, "Juiz " JUIZ_VERSION " runs programs in a sandbox of its own, not in isolate.\n"};
}

HttpResponse ShowLicense(const Backend&, const HttpCall&) {
  return {200, "This server is Juiz " JUIZ_VERSION
               ". It holds none of Judge0's code, so Judge0's license does not cover it.\n"};
}

HttpResponse ShowSystem(const Backend&, const HttpCall&) {
  utsname system{};
  struct sysinfo memory{};
  uname(&system);
  sysinfo(&memory);
  return Respond(200, {{"Architecture", system.machine},
                       {"CPU(s)", absl::StrCat(std::thread::hardware_concurrency())},
                       {"Mem", FormatBytes(memory.totalram * memory.mem_unit)},
                       {"Swap", FormatBytes(memory.totalswap * memory.mem_unit)}});
}

HttpResponse ShowStatistics(const Backend& backend, const HttpCall&) {
  // Counting reads every submission, so one caller does it at a time and the result is cached.
  const std::lock_guard lock(backend.statistics.mutex);
  const absl::Time now = absl::Now();
  if (now < backend.statistics.expiry) return backend.statistics.response;
  absl::StatusOr<OriginCounts> counts = backend.queue.Count(kOriginName);
  if (!counts.ok()) return ErrorFor(counts.status());
  backend.statistics.expiry = now + 100 * (absl::Now() - now);

  int64_t total = 0;
  std::map<int64_t, int64_t> by_status;
  for (const auto& [verdict, count] : counts->by_verdict) {
    total += count;
    by_status[static_cast<int>(StatusOf(static_cast<v1::Verdict>(verdict)))] += count;
  }
  const int64_t today = absl::ToUnixSeconds(now) / 86'400;
  Json days;
  for (int64_t day = today - 1; day >= today - kDaysCounted; --day)
    days[absl::FormatCivilTime(absl::CivilDay(1970) + day)] = counts->by_day[day];
  const auto language_name = [&](int64_t id) {
    return backend.languages.Find(id) ? backend.languages.Name(*backend.languages.Find(id)) : "";
  };
  return backend.statistics.response = Respond(
             200, {{"created_at", ShowTime(now)},
                   {"cached_until", ShowTime(backend.statistics.expiry)},
                   {"submissions",
                    {{"total", total}, {"today", counts->by_day[today]}, {"last_30_days", days}}},
                   {"languages", Ranked("language", counts->by_tag, language_name)},
                   {"statuses",
                    Ranked("status", by_status,
                           [](int64_t id) { return DescriptionOf(static_cast<Status>(id)); })},
                   {"database", {{"size_pretty", nullptr}, {"size_in_bytes", nullptr}}}});
}

HttpResponse ShowWorkers(const Backend& backend, const HttpCall& call) {
  const absl::StatusOr<QueueDepth> depth = backend.queue.Depth();
  if (!depth.ok()) return ErrorFor(depth.status());
  // The slots fill and empty as tests end, which only full feedback may show.
  const int busy = call.caller.feedback == Feedback::kFull
                       ? backend.judge.busy_slots()
                       : static_cast<int>(std::min<int64_t>(depth->judging, backend.judge.slots()));
  const int working_slots = backend.judge.CheckCanRunPrograms().ok() ? backend.judge.slots() : 0;
  return Respond(200, Json::array({{{"queue", kApiVersion},
                                    {"size", depth->live + depth->rejudges},
                                    {"available", working_slots},
                                    {"idle", std::max(0, working_slots - busy)},
                                    {"working", busy},
                                    {"paused", 0},
                                    {"failed", backend.judge.slots() - working_slots}}}));
}

HttpResponse Acknowledge(const Backend&, const HttpCall&) { return {}; }

}  // namespace

std::vector<Route> InfoRoutes() {
  return {
      {"GET", "/languages", ListLanguages},   {"GET", "/languages/all", ListAllLanguages},
      {"GET", "/languages/", ShowLanguage},   {"GET", "/statuses", ListStatuses},
      {"GET", "/config_info", ShowConfig},    {"GET", "/about", ShowAbout},
      {"GET", "/version", ShowVersion},       {"GET", "/isolate", ShowSandbox},
      {"GET", "/license", ShowLicense},       {"GET", "/system_info", ShowSystem},
      {"GET", "/statistics", ShowStatistics}, {"GET", "/workers", ShowWorkers},
      {"POST", "/authenticate", Acknowledge}, {"POST", "/authorize", Acknowledge, Role::kAdmin},
  };
}

}  // namespace juiz::judge0
