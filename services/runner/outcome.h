// How a run ended, and the words for each way of failing, which every runner shares.

#ifndef JUIZ_SERVICES_RUNNER_OUTCOME_H_
#define JUIZ_SERVICES_RUNNER_OUTCOME_H_

#include <map>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "juiz/v1/result.pb.h"
#include "services/base/limits.h"
#include "services/base/text.h"
#include "services/blob/content.h"
#include "services/blob/excerpt.h"

namespace juiz {

// How much standard error is shown. A runtime names an error either before its trace or after it.
inline constexpr size_t kShownHeadBytes = 512;
inline constexpr size_t kShownTailBytes = 1024;

// What a program wrote to another at one time.
struct SentBytes {
  // A SteadyNow.
  absl::Time time;
  std::string bytes;
};

struct Outcome {
  bool ended_well() const { return verdict == v1::VERDICT_UNCHECKED; }
  // Whether it ended by itself, within its limits.
  bool exited() const { return ending == v1::Run::ENDING_EXITED; }

  // The message and, after a runtime error, some of the standard error.
  std::string Explanation() const {
    const std::string shown = errors.Show(kShownHeadBytes, kShownTailBytes);
    return verdict != v1::VERDICT_RUNTIME_ERROR || shown.empty() ? message : message + "\n" + shown;
  }

  // It is unchecked when the run ended well. The judge's own failure is always a judge error.
  v1::Verdict verdict = v1::VERDICT_UNCHECKED;
  // Why it did not end well, in printable UTF-8. It quotes nothing that the program printed.
  std::string message;
  absl::Duration cpu_time;
  absl::Duration wall_time;
  int64_t memory_bytes = 0;
  Content output;
  // It is unspecified if no process ended, as when a plugin's solver returns.
  v1::Run::Ending ending = v1::Run::ENDING_UNSPECIFIED;
  int exit_code = 0;
  // Zero unless a signal that the sandbox did not send ended it.
  int signal = 0;
  Excerpt errors;
  // The files that it was asked for, and left.
  std::map<std::string, Content> files;
  // The names of those that are executable.
  std::set<std::string> executables;
  // It failed, and a process that read from it went on to wait for more. If this is false, what
  // that process decided owes nothing to the failure.
  bool cut_short = false;
  // Why it could not be forked from its language's started interpreter.
  std::string interpreter_failure;
  // It is empty unless it was asked for.
  Content all_errors;
  // It filled the room for its files, so some of `files` may be missing or cut short.
  bool lost_files = false;
  // What it printed past the output limit, where that does not end a run.
  int64_t dropped_output_bytes = 0;
  // The start of what it wrote to the others of its group, if that was asked for.
  std::vector<SentBytes> sent;
};

inline Outcome JudgeError(const absl::Status& status) {
  return {.verdict = v1::VERDICT_JUDGE_ERROR, .message = PrintableLines(status.message())};
}

// Makes a failure of the problem's own code a judge error, since it is never the solution's fault.
inline void BlameJudge(absl::string_view what_ran, Outcome& outcome) {
  if (outcome.ended_well()) return;
  outcome = {.verdict = v1::VERDICT_JUDGE_ERROR,
             .message = absl::StrCat(what_ran, ": ", outcome.Explanation())};
}

inline Outcome Crashed(int signal, int exit_code) {
  return {.verdict = v1::VERDICT_RUNTIME_ERROR,
          .message = signal != 0 ? "killed by " + DescribeSignal(signal)
                                 : absl::StrCat("exited with status ", exit_code),
          .ending = signal != 0 ? v1::Run::ENDING_SIGNALED : v1::Run::ENDING_EXITED,
          .exit_code = exit_code,
          .signal = signal};
}

inline Outcome CpuLimitExceeded(const Limits& limits, absl::Duration cpu_time) {
  return {
      .verdict = v1::VERDICT_TIME_LIMIT_EXCEEDED,
      .message = absl::StrCat("used over ", absl::ToDoubleSeconds(limits.time), " s of CPU time"),
      .cpu_time = cpu_time,
      .ending = v1::Run::ENDING_CPU_LIMIT};
}

inline Outcome WallLimitExceeded(absl::Duration limit, absl::Duration cpu_time) {
  return {.verdict = v1::VERDICT_TIME_LIMIT_EXCEEDED,
          .message = absl::StrCat("was still asleep or waiting after ",
                                  absl::ToDoubleSeconds(limit), " s"),
          .cpu_time = cpu_time,
          .ending = v1::Run::ENDING_WALL_LIMIT};
}

inline Outcome MemoryLimitExceeded(const Limits& limits, int64_t memory_bytes) {
  return {.verdict = v1::VERDICT_MEMORY_LIMIT_EXCEEDED,
          .message = absl::StrCat("needed over ", FormatBytes(limits.memory_bytes), " of memory"),
          .memory_bytes = memory_bytes,
          .ending = v1::Run::ENDING_MEMORY_LIMIT};
}

inline Outcome OutputLimitExceeded(const Limits& limits) {
  return {.verdict = v1::VERDICT_OUTPUT_LIMIT_EXCEEDED,
          .message = absl::StrCat("wrote over ", FormatBytes(limits.output_bytes)),
          .ending = v1::Run::ENDING_OUTPUT_LIMIT};
}

}  // namespace juiz

#endif  // JUIZ_SERVICES_RUNNER_OUTCOME_H_
