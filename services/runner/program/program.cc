#include "services/runner/program/program.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "services/base/text.h"

namespace juiz {
namespace {

constexpr char kProgramFolder[] = "/program";
// The most that a JVM accepts.
constexpr int64_t kMaxRuntimeStackBytes = kGiB;
// A runtime names an error either before its trace or after it.
constexpr size_t kShownHeadBytes = 512;
constexpr size_t kShownTailBytes = 1024;

std::string Seconds(absl::Duration time) { return absl::StrCat(absl::ToDoubleSeconds(time), " s"); }

}  // namespace

Command Program::MakeCommand(const Limits& limits) const {
  // A runtime's heap gets the problem's limit; the allowance is for the runtime itself.
  const int64_t memory = std::max(limits.memory_bytes, 8 * kMiB);
  Command command = toolchain_.MakeCommand(
      language_.run, language_.run_environment,
      {{"{program}", {kProgramFolder}},
       {"{main}", {absl::StrCat(kProgramFolder, "/", main_)}},
       {"{memory_mib}", {absl::StrCat(memory / kMiB)}},
       {"{stack_kib}", {absl::StrCat(std::min(memory, kMaxRuntimeStackBytes) / kKiB)}}});
  // A native program has no use for its compiler.
  if (language_.run.front().starts_with("{program}")) command.mounts.clear();
  command.mounts.push_back({entry_->files, kProgramFolder});
  const Limits allowed = Allowed(limits);
  command.limits = {.cpu_time = allowed.time,
                    .wall_time = allowed.wall_time(),
                    .memory_bytes = allowed.memory_bytes};
  return command;
}

Outcome Program::Explain(const Captured& run, const Excerpt& errors, const Limits& limits) const {
  const Report& report = run.report;
  const Limits allowed = Allowed(limits);
  const auto outcome = [&](v1::Verdict verdict, std::string message) {
    return Outcome{verdict, std::move(message), report.cpu_time, report.peak_memory_bytes};
  };
  if (run.overflowed) {
    return outcome(v1::VERDICT_OUTPUT_LIMIT_EXCEEDED,
                   "printed more than " + FormatBytes(allowed.output_bytes));
  }
  switch (report.ending) {
    case Ending::kMemoryLimit:
      return outcome(v1::VERDICT_MEMORY_LIMIT_EXCEEDED,
                     "used more than " + FormatBytes(allowed.memory_bytes));
    case Ending::kCpuLimit:
      return outcome(v1::VERDICT_TIME_LIMIT_EXCEEDED,
                     absl::StrCat("used more than ", Seconds(allowed.time), " of CPU time"));
    case Ending::kWallLimit:
      return outcome(
          v1::VERDICT_TIME_LIMIT_EXCEEDED,
          absl::StrCat("was still asleep or waiting after ", Seconds(allowed.wall_time())));
    case Ending::kKilled:
      return outcome(v1::VERDICT_JUDGE_ERROR, "the judge stopped the run");
    case Ending::kExited:
      if (report.exit_code == 0) return outcome(v1::VERDICT_UNCHECKED, "");
      break;
    case Ending::kSignaled:
      break;
  }

  for (const std::string& mark : language_.out_of_memory) {
    if (!errors.Contains(mark)) continue;
    return outcome(v1::VERDICT_MEMORY_LIMIT_EXCEEDED,
                   absl::StrCat("ran out of its ", FormatBytes(limits.memory_bytes), ": ", mark));
  }
  std::string message = report.ending == Ending::kSignaled
                            ? "killed by " + DescribeSignal(report.signal)
                            : absl::StrCat("exited with status ", report.exit_code);
  if (report.disk_full) message += ", having filled the space for its files";
  if (const std::string shown = errors.Show(kShownHeadBytes, kShownTailBytes); !shown.empty()) {
    absl::StrAppend(&message, "\n", shown);
  }
  return outcome(v1::VERDICT_RUNTIME_ERROR, std::move(message));
}

}  // namespace juiz
