#ifndef JUIZ_SERVICES_WORKERS_DOMJUDGE_TASK_H_
#define JUIZ_SERVICES_WORKERS_DOMJUDGE_TASK_H_

#include <optional>
#include <string>

#include "services/base/limits.h"
#include "services/language/language.h"
#include "services/workers/domjudge/client.h"

namespace juiz::domjudge {

// One of the server's executables.
struct Script {
  // "compile", "run", "compare" or "debug".
  std::string kind;
  // Empty if the task has no such script.
  std::string id;
  std::string hash;
  Limits limits;
  // The most that it may write to files.
  int64_t file_bytes = 0;
};

// One piece of work: most often, one test of one submission.
struct Task {
  enum class Type { kRun, kPrefetch, kDebug };

  int64_t id = 0;
  Type type = Type::kRun;
  std::string submission;
  std::string judging;
  // It tells apart the judgings that have one id, as after the server's database is made anew.
  std::string uuid;
  std::string test;
  std::string test_hash;
  Script compile;
  Script run;
  Script compare;

  Words extensions;
  bool filters_sources = false;
  std::string entry_point;
  Limits limits;
  absl::Duration overshoot;
  int processes = 0;
  int most_passes = 1;
  Words compare_arguments;
  // The run script is then the interactor, and also gives the verdict.
  bool is_interactive = false;
};

absl::StatusOr<Task> ReadTask(const Json& json);

// The server's settings that judging depends on.
struct Settings {
  static absl::StatusOr<Settings> Read(const Json& config);

  // How long past its limit a program may run, so that the jury sees how slow it is.
  absl::Duration OvershootFor(absl::Duration limit) const;

  // How much of each output the server stores. If negative, it stores all.
  int64_t stored_bytes = 0;
  // Such as "1s|10%".
  std::string overshoot;
};

// An error may name what the server is to disable for it. Any other is this judgehost's.
absl::Status Blame(const Script& script, absl::Status error);
absl::Status BlameTest(const Task& task, absl::Status error);
std::optional<Json> BlamedBy(const absl::Status& error);

// An error that another try would not mend. Its first line is the description, and the rest is log.
absl::Status Broken(const std::string& description, absl::string_view log = "");
inline bool IsBroken(const absl::Status& error) { return absl::IsInvalidArgument(error); }

}  // namespace juiz::domjudge

#endif  // JUIZ_SERVICES_WORKERS_DOMJUDGE_TASK_H_
