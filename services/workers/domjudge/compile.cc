#include "services/workers/domjudge/compile.h"

#include <set>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "services/base/status.h"
#include "services/runner/program/toolchains.h"
#include "services/workers/domjudge/test_run.h"

namespace juiz::domjudge {
namespace {

constexpr char kProgramFile[] = "program";
// A shell's statuses for a command that it cannot execute, and for one that it cannot find.
constexpr int kNotExecutable = 126;
constexpr int kNotFound = 127;

Build CompileReport(bool succeeded, const std::string& output, const std::string& metadata = "",
                    const std::string& entry_point = "") {
  const Json report = {{"succeeded", succeeded},
                       {"output", absl::Base64Escape(output)},
                       {"metadata", metadata},
                       {"entry_point", entry_point}};
  return {.succeeded = true, .log = LineOf(report)};
}

// The stock judge has a shell run a program that the kernel does not know.
absl::StatusOr<Fd> SealProgram(const Content& program) {
  JUIZ_ASSIGN_OR_RETURN(std::string bytes, program.ReadAll());
  if (!bytes.starts_with("#!") && !bytes.starts_with("\177ELF")) bytes.insert(0, "#!/bin/sh\n");
  return MakeSealedFile(bytes);
}

// Why no program came of it, or nothing.
std::string CompileFailure(const Task& task, const Outcome& outcome) {
  if (outcome.verdict == v1::VERDICT_TIME_LIMIT_EXCEEDED) {
    return absl::StrCat("The compiler was stopped after ",
                        absl::ToDoubleSeconds(task.compile.limits.time), " s.\n");
  }
  if (!outcome.ended_well()) return absl::StrCat("The compiler ", outcome.message, ".\n");
  if (outcome.lost_files) return "The compiler made too many files, or too large ones.\n";
  return outcome.executables.contains(kProgramFile) ? "" : "The compiler made no program.\n";
}

}  // namespace

absl::StatusOr<CommandRunner> OpenRunner(const Judge& judge, const Task& task,
                                         const Cancellation& cancellation) {
  std::vector<Toolchain> toolchains;
  std::set<Words> seen;
  for (const Language& language : judge.languages().supported()) {
    const auto is_its = [&](const std::string& extension) {
      return std::ranges::count(language.extensions, "." + extension) > 0;
    };
    if (std::ranges::none_of(task.extensions, is_its) || !seen.insert(language.tools).second)
      continue;
    // One that is missing is for the script to find out, since it may use another.
    auto toolchain = (*judge.compiler().toolchains())->Find(language, cancellation);
    if (absl::IsFailedPrecondition(toolchain.status())) continue;
    JUIZ_ASSIGN_OR_RETURN(toolchains.emplace_back(), std::move(toolchain));
  }
  return CommandRunner::Open(judge, toolchains, cancellation);
}

absl::StatusOr<Build> Compile(const CommandRunner& runner, const Program& script, const Task& task,
                              const std::vector<CodeFile>& sources,
                              const Cancellation& cancellation) {
  Invocation call = ScriptInvocation(task.compile);
  call.collect = {"."};
  if (!task.entry_point.empty()) call.environment = {"ENTRY_POINT=" + task.entry_point};
  for (const CodeFile& source : sources) {
    call.files[source.name] = InputFile::Borrow(&source.content, /*verbatim=*/true);
    const auto ends_it = [&](const std::string& ending) { return source.name.ends_with(ending); };
    if (!task.filters_sources || std::ranges::any_of(task.extensions, ends_it))
      call.arguments.push_back(source.name);
  }
  if (call.arguments.empty()) {
    return CompileReport(false, absl::StrCat("No file has one of the language's extensions: ",
                                             absl::StrJoin(task.extensions, ", "), "\n"));
  }
  call.arguments.insert(call.arguments.begin(),
                        {kProgramFile, absl::StrCat(task.limits.memory_bytes / kKiB)});
  const Outcome outcome = Invoke(script, runner.WithToolchains(std::move(call)), cancellation);
  if (outcome.verdict == v1::VERDICT_JUDGE_ERROR) return absl::InternalError(outcome.message);
  JUIZ_ASSIGN_OR_RETURN(const std::string printed, outcome.output.ReadAll());

  std::string output = CompileFailure(task, outcome);
  const bool succeeded = output.empty();
  std::string entry_point;
  for (absl::string_view line : absl::StrSplit(absl::StripSuffix(printed, "\n"), '\n')) {
    constexpr absl::string_view kDetected = "etected entry_point: ";
    if (absl::StartsWithIgnoreCase(line, "internal-error: ")) {
      return Blame(task.compile,
                   Broken(absl::StrCat("the compile script says ", Quoted(line, 200)), printed));
    }
    if (const size_t start = line.find(kDetected); start != line.npos) {
      entry_point = std::string(absl::StripAsciiWhitespace(line.substr(start + kDetected.size())));
    } else if (!printed.empty()) {
      absl::StrAppend(&output, line, "\n");
    }
  }
  // A compiler that is not installed is no fault of a contestant's.
  if (outcome.exited() && (outcome.exit_code == kNotExecutable || outcome.exit_code == kNotFound)) {
    return Blame(task.compile,
                 Broken("the compile script needs a program that the judgehost lacks", printed));
  }
  Build build = CompileReport(succeeded, output, MetadataOf(outcome), entry_point);
  if (!succeeded) return build;
  for (const auto& [name, content] : outcome.files) {
    JUIZ_ASSIGN_OR_RETURN(
        Fd file, name == kProgramFile ? SealProgram(content) : SealAll(ContentReader(content)));
    build.files.push_back({name, std::move(file), outcome.executables.contains(name)});
  }
  return build;
}

std::string AskVersion(const CommandRunner& runner, const Task& task, const std::string& command,
                       const Cancellation& cancellation) {
  Invocation call = ScriptInvocation(task.compile);
  call.files["version"] = InputFile::Of(Content(command));
  call.files["version"].executable = true;
  // The shell runs it even if it has no "#!" line.
  call.command = {"/bin/sh", "-c", "./version"};
  const Outcome outcome = runner.Run(std::move(call), cancellation);
  const std::string printed = outcome.output.ReadAll().value_or("");
  return absl::StrCat(outcome.ended_well() ? "" : "The command " + outcome.message + ".\n",
                      absl::StripAsciiWhitespace(printed));
}

}  // namespace juiz::domjudge
