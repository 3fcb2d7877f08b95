#include "services/api/jobe/run.h"

#include <csignal>
#include <cstring>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "services/base/api_limits.h"
#include "services/base/status.h"
#include "services/judge/command_runner.h"
#include "services/runner/program/compiler.h"
#include "services/runner/program/toolchains.h"

namespace juiz::jobe {
namespace {

constexpr int64_t kMostListedBytes = 64 * kMiB;
constexpr int kCompilerProcesses = 256;

// One command's outcome, and what it printed.
struct Step {
  Outcome outcome;
  std::string output;
  std::string errors;
};

absl::StatusOr<Step> RunStep(const CommandRunner& runner, Invocation call,
                             const Cancellation& cancellation) {
  call.keeps_errors = call.truncates_output = true;
  Step step{runner.Run(std::move(call), cancellation)};
  if (cancellation.cancelled()) return absl::CancelledError("cancelled");
  if (step.outcome.verdict == v1::VERDICT_JUDGE_ERROR)
    return absl::InternalError(step.outcome.message);
  JUIZ_ASSIGN_OR_RETURN(step.output, step.outcome.output.ReadAll());
  JUIZ_ASSIGN_OR_RETURN(step.errors, step.outcome.all_errors.ReadAll());
  return step;
}

// Empty if the source is to be run.
absl::StatusOr<std::string> CompilerMessages(const RunSpec& spec, const Step& step) {
  const Outcome& outcome = step.outcome;
  if (outcome.lost_files) return "the compiler made too many files, or too large ones";
  if (outcome.ended_well() && (step.errors.empty() || spec.commands->allows_warnings)) return "";
  if (!outcome.exited()) return absl::StrCat(step.errors, "the compiler ", outcome.message);
  const auto log = outcome.files.find(spec.source_name + ".err");
  if (log != outcome.files.end() && log->second.size() > 0) return log->second.ReadAll();
  const std::string printed = step.output + step.errors;
  return printed.empty() ? "the compiler " + outcome.message : printed;
}

// Python names a file by its whole path. CodeRunner takes Jobe's working folder out of all that is
// printed, and its templates count on that, but it does not know ours.
std::string WithPlainNames(const std::string& text, const Files& files) {
  std::vector<std::pair<std::string, std::string>> names;
  const size_t box = text.find("/box/");
  if (box == text.npos) return text;
  const size_t start = text.find_last_of(" \t\n\"'(", box) + 1;
  std::string folder = text.substr(start, box - start);
  if (!absl::StrContains(folder, "/juiz-run-")) folder.clear();
  for (const auto& [name, file] : files)
    names.emplace_back(absl::StrCat(folder, "/box/", name), name);
  return absl::StrReplaceAll(text, names);
}

// Jobe goes by standard error alone, and some of CodeRunner's templates count on that.
Result ResultOf(const RunSpec& spec, const Files& files, const Step& run) {
  Result result{.output = WithPlainNames(run.output, files),
                .errors = TidyErrors(*spec.commands, WithPlainNames(run.errors, files))};
  if (run.outcome.verdict == v1::VERDICT_TIME_LIMIT_EXCEEDED ||
      absl::StrContains(result.errors, "timelimit exceeded") ||
      absl::StrContains(result.errors, "time limit exceeded")) {
    result.outcome = Result::kTimeLimit;
    result.errors.clear();
  } else if (run.outcome.ending == v1::Run::ENDING_MEMORY_LIMIT) {
    result.outcome = Result::kRuntimeError;
    result.errors += "Memory limit exceeded\n";
  } else if (run.outcome.signal != 0 || !result.errors.empty()) {
    result.outcome = Result::kRuntimeError;
    if (run.outcome.signal != 0)
      absl::StrAppend(&result.errors, strsignal(run.outcome.signal), "\n");
  }
  return result;
}

}  // namespace

absl::StatusOr<Files> GatherFiles(const RunSpec& spec, const FileCache& cache,
                                  const std::string& caller) {
  Files files = {{spec.source_name, InputFile::Of(Content(spec.source), /*verbatim=*/true)}};
  int64_t bytes = 0;
  for (const auto& [name, id] : spec.files) {
    std::optional<Content> content = cache.Find(caller, id);
    if (!content)
      return absl::NotFoundError("One or more of the specified files is missing/unavailable");
    bytes += content->size();
    if (bytes > kMostListedBytes) {
      return absl::InvalidArgumentError(absl::StrCat("the files of file_list may have ",
                                                     FormatBytes(kMostListedBytes), " in all"));
    }
    files[name] = InputFile::Of(*std::move(content), /*verbatim=*/true);
  }
  return files;
}

absl::StatusOr<Result> Run(const Judge& judge, const RunSpec& spec, Files files,
                           const Cancellation& cancellation) {
  const Language& language = *spec.language;
  JUIZ_ASSIGN_OR_RETURN(const Toolchain toolchain,
                        (*judge.compiler().toolchains())->Find(language, cancellation));
  JUIZ_ASSIGN_OR_RETURN(const auto runner, CommandRunner::Open(judge, {toolchain}, cancellation));
  const auto command = [&](const Words& words) {
    return toolchain.MakeCommand(words, {}, spec.placeholders).argv;
  };
  if (!spec.commands->compile.empty()) {
    const Invocation call{.limits = {.time = std::max(spec.limits.time, language.compile_time),
                                     .memory_bytes = language.compile_memory_bytes,
                                     .output_bytes = kMiB},
                          .files = files,
                          .collect = {"."},
                          .processes = kCompilerProcesses,
                          .disk_bytes = kMaxProgramBytes + kMostListedBytes,
                          .command = command(spec.commands->compile)};
    JUIZ_ASSIGN_OR_RETURN(const Step compiled, RunStep(runner, call, cancellation));
    JUIZ_ASSIGN_OR_RETURN(std::string messages, CompilerMessages(spec, compiled));
    if (!messages.empty()) return Result{Result::kCompileError, std::move(messages)};
    for (const auto& [name, content] : compiled.outcome.files) {
      files[name] = InputFile::Of(content, /*verbatim=*/true);
      files[name].executable = compiled.outcome.executables.contains(name);
    }
  }
  const Invocation call{.limits = spec.limits,
                        .input = InputFile::Of(Content(spec.input), /*verbatim=*/true),
                        .files = std::move(files),
                        .processes = spec.processes,
                        .disk_bytes = spec.disk_bytes,
                        .command = command(spec.commands->run),
                        // Numerical libraries would start a thread for each core.
                        .environment = {"OMP_NUM_THREADS=1"}};
  if (absl::string_view name = call.command[0]; absl::ConsumePrefix(&name, "./")) {
    const auto program = call.files.find(std::string(name));
    if (program == call.files.end() || !program->second.executable)
      return Result{Result::kCompileError, "the compiler made no program"};
  }
  JUIZ_ASSIGN_OR_RETURN(const Step run, RunStep(runner, call, cancellation));
  return ResultOf(spec, call.files, run);
}

}  // namespace juiz::jobe
