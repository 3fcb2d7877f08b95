#include "services/api/judge0/view.h"

#include <google/protobuf/util/time_util.h>

#include <algorithm>

#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "services/api/judge0/settings.h"
#include "services/base/text.h"
#include "services/problem/code.h"

namespace juiz::judge0 {
namespace {

// Every field, in Judge0's order.
constexpr const char* kFields[] = {"source_code",
                                   "language_id",
                                   "stdin",
                                   "expected_output",
                                   "stdout",
                                   "status_id",
                                   "created_at",
                                   "finished_at",
                                   "time",
                                   "memory",
                                   "stderr",
                                   "token",
                                   "number_of_runs",
                                   "cpu_time_limit",
                                   "cpu_extra_time",
                                   "wall_time_limit",
                                   "memory_limit",
                                   "stack_limit",
                                   "max_processes_and_or_threads",
                                   "enable_per_process_and_thread_time_limit",
                                   "enable_per_process_and_thread_memory_limit",
                                   "max_file_size",
                                   "compile_output",
                                   "exit_code",
                                   "exit_signal",
                                   "message",
                                   "wall_time",
                                   "compiler_options",
                                   "command_line_arguments",
                                   "redirect_stderr_to_stdout",
                                   "callback_url",
                                   "additional_files",
                                   "enable_network",
                                   "status",
                                   "language"};
constexpr char kUsualFields[] = "stdout,time,memory,stderr,token,compile_output,message,status";
// The fields that can be shown without reading the request.
constexpr absl::string_view kResultFields[] = {
    "stdout",      "status_id", "created_at", "finished_at",    "time",
    "memory",      "stderr",    "token",      "compile_output", "exit_code",
    "exit_signal", "message",   "wall_time",  "status",         "language"};
constexpr absl::string_view kTexts[] = {
    "source_code", "stdin", "expected_output", "stdout", "stderr", "compile_output", "message"};

// "5.0", "0.012".
std::string ShowSeconds(double seconds) {
  std::string text = absl::StrFormat("%.3f", seconds);
  for (int i = 0; i < 2 && text.ends_with('0'); ++i) text.pop_back();
  return text;
}

std::string ShowMoment(const google::protobuf::Timestamp& moment) {
  return ShowTime(
      absl::FromUnixMillis(google::protobuf::util::TimeUtil::TimestampToMilliseconds(moment)));
}

Json UnlessEmpty(const std::string& text) { return text.empty() ? Json() : Json(text); }

bool RanOutOfWallTime(const v1::TestResult& result, const v1::Limits& limits) {
  // Release 1.0.0 stored no ending.
  if (result.run().ending() == v1::Run::ENDING_UNSPECIFIED)
    return result.cpu_seconds() < limits.time_seconds();
  return result.run().ending() == v1::Run::ENDING_WALL_LIMIT;
}

// The first four messages are those of Judge0's own sandbox, since its callers match them.
std::string MessageOf(const v1::TestResult& result, const v1::Limits& limits) {
  switch (result.verdict()) {
    case v1::VERDICT_TIME_LIMIT_EXCEEDED:
      return RanOutOfWallTime(result, limits) ? "Time limit exceeded (wall clock)"
                                              : "Time limit exceeded";
    case v1::VERDICT_RUNTIME_ERROR:
      if (result.run().signal() != 0)
        return absl::StrCat("Caught fatal signal ", result.run().signal());
      if (result.run().exit_code() != 0)
        return absl::StrCat("Exited with error status ", result.run().exit_code());
      return result.message();
    case v1::VERDICT_MEMORY_LIMIT_EXCEEDED:
      return "Memory limit exceeded: " + result.message();
    case v1::VERDICT_OUTPUT_LIMIT_EXCEEDED:
      return "Output limit exceeded: " + result.message();
    default:
      return result.message();
  }
}

void AddResult(const v1::Submission& submission, const LanguageRegistry& registry, Json& all) {
  const Status status = StatusOf(submission, registry);
  all["token"] = submission.id();
  all["status"] = ShowStatus(status);
  all["status_id"] = static_cast<int>(status);
  all["created_at"] = ShowMoment(submission.create_time());
  if (submission.state() == v1::SUBMISSION_STATE_CANCELLED) all["message"] = "Cancelled";
  if (submission.state() != v1::SUBMISSION_STATE_DONE) return;

  const v1::Judgement& judgement = submission.judgement();
  all["finished_at"] = ShowMoment(judgement.end_time());
  all["message"] = UnlessEmpty(judgement.error());
  const bool script_failed = IsSyntaxErrorOfScript(judgement, registry);
  all[script_failed ? "stderr" : "compile_output"] = UnlessEmpty(judgement.compile().log());
  if (script_failed) {
    all.update({{"message", "Exited with error status 1"},
                {"exit_code", 1},
                {"time", "0.0"},
                {"wall_time", "0.0"},
                {"memory", 0}});
  }
  if (judgement.tests().empty() || !judgement.tests(0).has_run()) return;
  const v1::TestResult& result = judgement.tests(0);
  all["stdout"] = UnlessEmpty(result.output());
  all["stderr"] = UnlessEmpty(result.run().errors());
  all["message"] = UnlessEmpty(MessageOf(result, judgement.compile().limits()));
  all["time"] = ShowSeconds(result.cpu_seconds());
  all["wall_time"] = ShowSeconds(result.wall_seconds());
  all["memory"] = (result.memory_bytes() + kKiB - 1) / kKiB;
  all["exit_code"] = result.run().exit_code();
  if (result.run().signal() != 0) all["exit_signal"] = result.run().signal();
}

// The result also has the stored settings that are not among kFields.
Json DescribeRequest(const v1::CreateSubmissionRequest& request) {
  Json all = Json::parse(request.judge0().settings(), nullptr, /*allow_exceptions=*/false);
  if (!all.is_object()) return Json::object();
  for (const NumberSetting& setting : kNumberSettings) {
    const double value = all.value(setting.name, setting.usual);
    all[setting.name] =
        setting.is_time ? Json(ShowSeconds(value)) : Json(static_cast<int64_t>(value));
  }
  all["language_id"] = request.judge0().language_id();
  if (request.source().language() != kBuildScriptLanguage)
    all["source_code"] = request.source().files(0).content();
  if (all.value("has_stdin", false)) all["stdin"] = request.own_test().input();
  if (request.own_test().has_answer()) all["expected_output"] = request.own_test().answer();
  all["callback_url"] = UnlessEmpty(request.webhook_url());
  all["additional_files"] = UnlessEmpty(absl::Base64Escape(request.judge0().additional_files()));
  return all;
}

}  // namespace

Json ShowStatus(Status status) {
  return {{"id", static_cast<int>(status)}, {"description", DescriptionOf(status)}};
}

std::string ShowTime(absl::Time time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", time, absl::UTCTimeZone());
}

absl::StatusOr<View> View::Parse(const std::string& fields, bool base64) {
  std::vector<std::string> asked = absl::StrSplit(fields, ',', absl::SkipEmpty());
  if (asked.empty()) asked = absl::StrSplit(kUsualFields, ',');
  const bool all = std::erase(asked, "*") > 0;
  View view{.base64 = base64};
  for (const char* name : kFields) {
    if (std::erase(asked, name) > 0 || all) view.fields.emplace_back(name);
  }
  if (asked.empty()) return view;
  return absl::InvalidArgumentError(
      absl::StrCat("invalid fields: [", absl::StrJoin(asked, ", "), "]"));
}

bool View::ShowsRequest() const {
  return std::ranges::any_of(
      fields, [](absl::string_view name) { return std::ranges::count(kResultFields, name) == 0; });
}

std::optional<Json> View::Show(const v1::Submission& submission,
                               const v1::CreateSubmissionRequest& request,
                               const LanguageRegistry& registry, const Languages* languages) const {
  Json all = DescribeRequest(request);
  AddResult(submission, registry, all);
  const bool names_language = std::ranges::count(fields, "language") > 0;
  if (const Alias* alias =
          names_language ? languages->Find(request.judge0().language_id()) : nullptr) {
    all["language"] = {
        {"id", alias->id},
        {"name", languages->Name(*alias, submission.judgement().compile().toolchain())}};
  }
  Json shown = Json::object();
  for (const std::string& name : fields) {
    Json& value = shown[name] = std::move(all[name]);
    if (value.is_null() || std::ranges::count(kTexts, name) == 0) continue;
    if (base64) value = absl::Base64Escape(value.get_ref<std::string&>());
    if (!IsUtf8(value.get_ref<std::string&>())) return std::nullopt;
  }
  return shown;
}

}  // namespace juiz::judge0
