#include "services/runner/program/program.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <csignal>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "services/base/clock.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/runner/outcome.h"

namespace juiz {
namespace {

// The most that a JVM accepts.
constexpr int64_t kMaxRuntimeStackBytes = kGiB;
// A program that crashes on every test should not pay for a check each time.
constexpr absl::Duration kTrustRuntimeFor = absl::Seconds(2);

void WarnOfSlowRuns(const Language& language, const std::string& cause) {
  static std::atomic<int64_t> quiet_until = 0;
  if (absl::ToUnixSeconds(SteadyNow()) < quiet_until) return;
  quiet_until = absl::ToUnixSeconds(SteadyNow() + absl::Hours(1));
  spdlog::warn("{} will be slower, since its started interpreter failed: {}", language.name, cause);
}

}  // namespace

absl::Status Program::CheckRuntime(const Cancellation& cancellation) const {
  if (!check_ || is_native() || absl::ToUnixNanos(SteadyNow()) < trusted_until_)
    return absl::OkStatus();
  JUIZ_RETURN_IF_ERROR(check_(cancellation));
  trusted_until_ = absl::ToUnixNanos(SteadyNow() + kTrustRuntimeFor);
  return absl::OkStatus();
}

absl::Status Program::CheckSupport() const {
  for (const auto& [name, entry] : support_.entries) JUIZ_RETURN_IF_ERROR(entry->Check());
  return absl::OkStatus();
}

Command Program::MakeCommand(const Limits& limits, const Harness* harness) const {
  const std::string folder = MountPoint("program");
  // A runtime's heap gets the problem's limit; the allowance is for the runtime itself.
  const int64_t memory = std::max(limits.memory_bytes, 8 * kMiB);
  Words run =
      Expand(dialect_.Kept(language_.run), {{"{harness}", harness ? harness->words : Words()}});
  run.insert(run.begin() + (run.empty() ? 0 : 1), dialect_.run_flags.begin(),
             dialect_.run_flags.end());
  Command command = toolchain_.MakeCommand(
      run, language_.run_environment,
      {{"{program}", {folder}},
       {"{main}", {absl::StrCat(folder, "/", main_)}},
       {"{memory_mib}", {absl::StrCat(memory / kMiB)}},
       {"{stack_kib}", {absl::StrCat(std::min(memory, kMaxRuntimeStackBytes) / kKiB)}}});
  // A native program has no use for its compiler.
  if (is_native()) command.mounts = toolchain_.extra_mounts;
  command.mounts.push_back({entry_->files, folder});
  support_.AddTo(command);
  for (const CollectedFile& file : data_) command.files.push_back({file.name, file.content.get()});
  const Limits allowed = Allowed(limits);
  command.limits = {.cpu_time = allowed.time * allowed.overtime,
                    .wall_time = allowed.wall_time(),
                    .memory_bytes = allowed.memory_bytes,
                    .processes = language_.processes};
  return command;
}

Outcome Program::Explain(const MemberReport& run, Excerpt errors, const Excerpt& events,
                         const Limits& limits, absl::Duration wall_limit) const {
  const Report& report = run.report;
  const Limits allowed = Allowed(limits);
  const auto reported = [&](const std::string& text) {
    return (language_.separate_reports ? events : errors).Contains(text);
  };
  const bool crashed = report.ending == Ending::kSignaled || report.exit_code != 0;
  const bool lost_thread =
      !dialect_.ignores_dead_threads && std::ranges::any_of(language_.uncaught, reported);

  Outcome outcome{.ending = v1::Run::ENDING_EXITED};
  if (run.overflowed) {
    outcome = OutputLimitExceeded(allowed);
  } else if (report.ending == Ending::kMemoryLimit) {
    outcome = MemoryLimitExceeded(allowed, report.peak_memory_bytes);
  } else if (report.ending == Ending::kCpuLimit) {
    outcome = CpuLimitExceeded(allowed, report.cpu_time);
  } else if (report.ending == Ending::kWallLimit) {
    outcome = WallLimitExceeded(wall_limit, report.cpu_time);
    if (run.flooded) outcome.message = "kept the interactor busy with its queries for too long";
  } else if (report.ending == Ending::kKilled) {
    outcome = JudgeError(absl::AbortedError("the judge stopped the run"));
    outcome.ending = v1::Run::ENDING_STOPPED;
  } else if (crashed || lost_thread) {
    outcome = Crashed(report.signal, report.exit_code);
    if (!crashed) outcome.message = "a thread died of an uncaught exception";
    if (report.disk_full) outcome.message += ", having filled the space for its files";
    const auto mark = std::ranges::find_if(language_.out_of_memory, reported);
    // A runtime that has filled its heap may abort before it can report anything.
    const bool gave_up = report.signal == SIGABRT && report.peak_memory_bytes > limits.memory_bytes;
    if (mark != language_.out_of_memory.end() || report.allocation_refused || gave_up) {
      outcome.verdict = v1::VERDICT_MEMORY_LIMIT_EXCEEDED;
      outcome.message = MemoryLimitExceeded(limits, 0).message;
    }
    if (mark != language_.out_of_memory.end()) {
      absl::StrAppend(&outcome.message, " (", Printable(absl::StripAsciiWhitespace(*mark)), ")");
    } else if (report.allocation_refused) {
      outcome.message += " (it asked for more than the machine has)";
    }
  }
  outcome.cpu_time = report.cpu_time;
  outcome.wall_time = report.wall_time;
  outcome.memory_bytes = report.peak_memory_bytes;
  outcome.signal = report.signal;
  outcome.errors = std::move(errors);
  outcome.cut_short = run.cut_short;
  outcome.interpreter_failure = report.interpreter_failure;
  if (!report.interpreter_failure.empty()) WarnOfSlowRuns(language_, report.interpreter_failure);
  return outcome;
}

}  // namespace juiz
