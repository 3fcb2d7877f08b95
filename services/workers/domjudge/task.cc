#include "services/workers/domjudge/task.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/problem/package_files.h"

namespace juiz::domjudge {
namespace {

constexpr absl::string_view kBlameKey = "juiz/domjudge-blame";

// Ids become parts of paths, here and on the server.
std::string IdIn(const Json& task, const std::string& name) {
  std::string id = TextIn(task, name.c_str());
  if (!std::ranges::all_of(id, absl::ascii_isdigit))
    throw std::invalid_argument(name + " is no number");
  return id;
}

// It is JSON inside a string.
Json ConfigIn(const Json& task, const std::string& kind) {
  const std::string text = TextIn(task, (kind + "_config").c_str());
  return text.empty() ? Json::object() : Json::parse(text);
}

int64_t FromKibibytes(double kibibytes, int64_t most) {
  return static_cast<int64_t>(std::clamp<double>(kibibytes * kKiB, 0, most));
}

Script ScriptIn(const Json& task, const std::string& kind) {
  const Json config = ConfigIn(task, kind);
  const absl::Duration time = absl::Seconds(config.value("script_timelimit", 30.0));
  return {
      kind,
      IdIn(task, kind + "_script_id"),
      TextIn(config, "hash"),
      {.time = time,
       .memory_bytes = FromKibibytes(config.value("script_memory_limit", 2.0 * kMiB), 64 * kGiB),
       .output_bytes = kMiB,
       .wall = time},
      FromKibibytes(config.value("script_filesize_limit", 1.0 * kMiB), 64 * kGiB)};
}

void ReadRunConfig(const Json& json, Task& task) {
  const Json compile = ConfigIn(json, "compile");
  const Json run = ConfigIn(json, "run");
  const Json compare = ConfigIn(json, "compare");
  task.extensions = compile.at("language_extensions");
  task.filters_sources = compile.at("filter_compiler_files");
  task.entry_point = TextIn(run, "entry_point");
  task.limits = {.time = absl::Seconds(run.at("time_limit").get<double>()),
                 .memory_bytes = FromKibibytes(run.at("memory_limit"), 64 * kGiB),
                 .output_bytes = FromKibibytes(run.at("output_limit"), kGiB)};
  task.overshoot = absl::Seconds(run.value("overshoot", 0.0));
  task.processes = run.at("process_limit");
  if (const Json passes = run.value("pass_limit", Json()); !passes.is_null())
    task.most_passes = passes;
  task.compare_arguments = SplitWords(TextIn(compare, "compare_args"));
  task.is_interactive = compare.at("combined_run_compare");
  task.run.limits = task.compare.limits;
  task.run.file_bytes = task.compare.file_bytes;
}

// A number of seconds with an s, or a percentage of `limit`.
std::optional<absl::Duration> ReadMargin(absl::string_view text, absl::Duration limit) {
  uint32_t number = 0;
  if (text.empty() || !absl::SimpleAtoi(text.substr(0, text.size() - 1), &number))
    return std::nullopt;
  if (text.back() == 's') return absl::Seconds(number);
  return text.back() == '%' ? std::optional(limit * number / 100) : std::nullopt;
}

// One margin, or two that are joined by + for their sum, | for the greater or & for the lesser.
std::optional<absl::Duration> ReadOvershoot(absl::string_view text, absl::Duration limit) {
  const size_t sign = text.find_first_of("+|&");
  const std::optional<absl::Duration> first = ReadMargin(text.substr(0, sign), limit);
  if (sign == text.npos) return first;
  const std::optional<absl::Duration> second = ReadMargin(text.substr(sign + 1), limit);
  if (!first || !second) return std::nullopt;
  if (text[sign] == '+') return *first + *second;
  return text[sign] == '|' ? std::max(*first, *second) : std::min(*first, *second);
}

}  // namespace

absl::StatusOr<Task> ReadTask(const Json& json) {
  Task task;
  try {
    task = {.id = json.at("judgetaskid"),
            .submission = IdIn(json, "submitid"),
            .judging = IdIn(json, "jobid"),
            .uuid = TextIn(json, "uuid"),
            .test = IdIn(json, "testcase_id"),
            .test_hash = TextIn(json, "testcase_hash"),
            .compile = ScriptIn(json, "compile"),
            .run = ScriptIn(json, "run"),
            .compare = ScriptIn(json, "compare")};
    const std::string type = TextIn(json, "type");
    if (type == "judging_run") {
      ReadRunConfig(json, task);
    } else if (type == "prefetch") {
      task.type = Task::Type::kPrefetch;
    } else if (type == "debug_info") {
      task.type = Task::Type::kDebug;
      task.run.kind = "debug";
    } else {
      return Broken("the server sent a task of the unknown type " + Quoted(type));
    }
  } catch (const std::exception& error) {
    return Broken("the server sent a malformed task", error.what());
  }
  if (const absl::Status limits = task.limits.Check(); !limits.ok()) return BlameTest(task, limits);
  for (const Script* script : {&task.compile, &task.compare}) {
    if (const absl::Status limits = script->limits.Check(); !limits.ok())
      return Blame(*script, WithContext("for scripts", limits));
  }
  return task;
}

absl::StatusOr<Settings> Settings::Read(const Json& config) {
  Settings settings{.overshoot = TextIn(config, "timelimit_overshoot")};
  if (absl::SimpleAtoi(TextIn(config, "output_storage_limit"), &settings.stored_bytes) &&
      ReadOvershoot(settings.overshoot, {}))
    return settings;
  return absl::FailedPreconditionError(
      "the server's configuration lacks a valid timelimit_overshoot or output_storage_limit");
}

absl::Duration Settings::OvershootFor(absl::Duration limit) const {
  return ReadOvershoot(overshoot, limit).value_or(absl::ZeroDuration());
}

absl::Status Blame(const Script& script, absl::Status error) {
  const std::string kind = script.kind + "_script";
  return WithFact(std::move(error), kBlameKey,
                  Json({{"kind", kind}, {kind + "_id", script.id}}).dump());
}

absl::Status BlameTest(const Task& task, absl::Status error) {
  return WithFact(std::move(error), kBlameKey,
                  Json({{"kind", "testcase"}, {"testcaseid", task.test}}).dump());
}

std::optional<Json> BlamedBy(const absl::Status& error) {
  const std::string blamed = FactOf(error, kBlameKey);
  return blamed.empty() ? std::nullopt : std::optional(Json::parse(blamed));
}

absl::Status Broken(const std::string& description, absl::string_view log) {
  return absl::InvalidArgumentError(absl::StrCat(description, "\n", log));
}

}  // namespace juiz::domjudge
