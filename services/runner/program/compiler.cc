#include "services/runner/program/compiler.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "services/base/clock.h"
#include "services/base/digest.h"
#include "services/base/files.h"
#include "services/base/shortage.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/runner/program/build_step.h"
#include "services/runner/program/invocation.h"

namespace juiz {
namespace {

constexpr StepLimits kPreparationLimits = {
    .time = absl::Minutes(5), .memory_bytes = 4 * kGiB, .kept_bytes = 512 * kMiB};

// A cache key: a digest that differs for any two different lists of lists, or of files.
std::string Key(const std::vector<Words>& lists, const std::vector<CodeFile>& files = {}) {
  Digester digester;
  const auto add = [&](absl::string_view text) {
    digester.Add(absl::StrCat(text.size(), ":"));
    digester.Add(text);
  };
  for (const Words& list : lists) {
    std::ranges::for_each(list, add);
    digester.Add(";");
  }
  for (const CodeFile& file : files) {
    add(file.name);
    add(*file.content.in_memory());
    if (file.is_companion) digester.Add("+");
  }
  return digester.Finish();
}

std::string PreparationKey(const Language& language, const Toolchain& toolchain,
                           const std::vector<CodeFile>& files) {
  if (!language.prepare) return "";
  return Key({{"prepare", toolchain.identity},
              language.prepare->command,
              language.prepare->keep,
              language.compile_environment},
             files);
}

absl::StatusOr<std::vector<CodeFile>> ReadOwnFiles(
    const std::vector<std::filesystem::path>& paths) {
  std::vector<CodeFile> files;
  for (const std::filesystem::path& path : paths) {
    absl::StatusOr<std::string> text = ReadFile(path);
    if (!text.ok()) return absl::FailedPreconditionError(text.status().message());
    files.push_back({path.filename(), Content(*std::move(text))});
  }
  return files;
}

Words Concatenated(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

bool Mentions(const Words& command, absl::string_view placeholder) {
  return std::ranges::any_of(
      command, [&](const std::string& word) { return absl::StrContains(word, placeholder); });
}

// Whether the build made the executable that the language runs, if it runs one. Go and Rust write
// an archive under that name when the source is a library.
bool HasProgram(const Language& language, const Build& build) {
  absl::string_view name = language.run.front();
  return !absl::ConsumePrefix(&name, "{program}/") ||
         std::ranges::any_of(build.files, [&](const CollectedFile& file) {
           return file.name == name && file.executable;
         });
}

}  // namespace

absl::StatusOr<std::shared_ptr<Compiler>> Compiler::Open(const RunContext& context,
                                                         const BuildCache& cache,
                                                         const Language& language,
                                                         const Toolchain& toolchain,
                                                         const Cancellation& cancellation) {
  JUIZ_ASSIGN_OR_RETURN(auto files, ReadOwnFiles(language.prepare.value_or(Preparation()).files));
  JUIZ_ASSIGN_OR_RETURN(auto support, ReadOwnFiles(language.support_files));
  // If this fails, the self-test usually gives the better reason.
  const absl::StatusOr<std::string> version =
      AskVersion(context, cache, language, toolchain, cancellation);
  Toolchain used = toolchain;
  for (const auto& [major, flags] : language.flags_from_version) {
    if (std::strtol(VersionNumberIn(version.value_or("")).c_str(), nullptr, 10) >= major)
      used.flags.insert(used.flags.end(), flags.begin(), flags.end());
  }
  // What passes or fails in one sandbox says nothing of the other.
  used.identity =
      Key({{used.identity, absl::StrCat(static_cast<int>(context.sandbox.mode()))}, used.flags});
  auto compiler = std::make_shared<Compiler>(context, cache, language, std::move(used),
                                             std::move(files), std::move(support));
  const std::string key = Key({{"self-test", compiler->recipe_key_, language.self_test},
                               language.run,
                               language.run_environment});
  JUIZ_ASSIGN_OR_RETURN(BuildCache::Result tested, cache.Get(key, cancellation, [&] {
    return compiler->SelfTest(cancellation);
  }));
  if (tested.entry == nullptr) return absl::FailedPreconditionError(tested.log);
  JUIZ_ASSIGN_OR_RETURN(compiler->version_, version);
  compiler->passed_self_test_ = true;
  return compiler;
}

absl::StatusOr<std::string> Compiler::AskVersion(const RunContext& context, const BuildCache& cache,
                                                 const Language& language,
                                                 const Toolchain& toolchain,
                                                 const Cancellation& cancellation) {
  if (language.version.empty()) return language.name;
  const std::string key =
      Key({{"version", toolchain.identity}, language.version, language.compile_environment});
  const auto ask = [&]() -> absl::StatusOr<Build> {
    absl::StatusOr<Build> build = RunBuildStep(
        context.sandbox, toolchain.MakeCommand(language.version, language.compile_environment), {},
        kPreparationLimits, cancellation);
    // A tool that cannot be started is the toolchain's failure.
    return absl::IsInternal(build.status()) ? Build{.log = std::string(build.status().message())}
                                            : std::move(build);
  };
  JUIZ_ASSIGN_OR_RETURN(const BuildCache::Result asked, cache.Get(key, cancellation, ask));
  if (asked.entry == nullptr) return absl::FailedPreconditionError(asked.log);
  return asked.log.substr(0, asked.log.find('\n'));
}

Compiler::Compiler(const RunContext& context, const BuildCache& cache, const Language& language,
                   Toolchain toolchain, std::vector<CodeFile> preparation_files,
                   std::vector<CodeFile> support_files)
    : context_(context),
      cache_(cache),
      language_(language),
      toolchain_(std::move(toolchain)),
      preparation_files_(std::move(preparation_files)),
      support_files_(std::move(support_files)),
      preparation_key_(PreparationKey(language, toolchain_, preparation_files_)),
      support_key_(Key({{"support"}}, support_files_)),
      recipe_key_(Key({{toolchain_.identity, preparation_key_, support_key_},
                       language.extensions,
                       language.compile,
                       language.compile_environment,
                       language.keep})) {}

absl::StatusOr<Compilation> Compiler::Compile(const std::vector<CodeFile>& files,
                                              const Cancellation& cancellation,
                                              const CompileOptions& options) {
  bool passed_limit = false;
  JUIZ_ASSIGN_OR_RETURN(Compilation first, CompileOnce(files, /*rename_main=*/false, options,
                                                       cancellation, passed_limit));
  if (first.program != nullptr || passed_limit || !passed_self_test_) return first;
  // The host may have caused the failure, or the main file's name may have.
  JUIZ_ASSIGN_OR_RETURN(Compilation second, CompileOnce(files, /*rename_main=*/true, options,
                                                        cancellation, passed_limit));
  if (second.program != nullptr) return second;
  JUIZ_ASSIGN_OR_RETURN(const Build sound,
                        BuildSelfTest(language_.DialectFor(options.dialect, ""), cancellation));
  if (!sound.succeeded) return Broken(sound.log);
  return first;
}

absl::Status Compiler::Broken(const std::string& log) const {
  return absl::InternalError(
      absl::StrCat("the toolchain of ", language_.name, " is broken: ", log));
}

absl::StatusOr<Compilation> Compiler::CompileOnce(const std::vector<CodeFile>& files,
                                                  bool rename_main, const CompileOptions& options,
                                                  const Cancellation& cancellation,
                                                  bool& passed_limit) {
  const absl::StatusOr<std::vector<CodeFile>> sources = PlaceSources(language_, files, rename_main);
  if (absl::IsInvalidArgument(sources.status())) {
    passed_limit = true;
    return Compilation{.log = std::string(sources.status().message()), .toolchain = version_};
  }
  JUIZ_RETURN_IF_ERROR(sources.status());
  const Dialect dialect = language_.DialectFor(options.dialect, sources->front().name);
  JUIZ_ASSIGN_OR_RETURN(Support support, FindSupport(cancellation));
  const auto build = [&]() -> absl::StatusOr<Build> {
    JUIZ_ASSIGN_OR_RETURN(Build own,
                          BuildProgram(*sources, dialect, options, support, cancellation));
    passed_limit = own.passed_limit;
    return own;
  };
  const std::string key = Key({{"compile", recipe_key_, options.entry_point},
                               dialect.Kept(toolchain_.flags),
                               dialect.flags,
                               options.flags},
                              *sources);
  JUIZ_ASSIGN_OR_RETURN(BuildCache::Result built, cache_.Get(key, cancellation, build));
  Compilation compilation{
      .log = std::move(built.log), .cached = built.reused, .toolchain = version_};
  if (built.entry != nullptr) {
    JUIZ_ASSIGN_OR_RETURN(std::vector<CollectedFile> data,
                          SealSources(DataAmong(language_, *sources)));
    RuntimeCheck check;
    if (options.suspects_runtime) {
      check = [self = shared_from_this()](const Cancellation& stop) -> absl::Status {
        JUIZ_ASSIGN_OR_RETURN(const Build tested, self->SelfTest(stop));
        return tested.succeeded ? absl::OkStatus() : self->Broken(tested.log);
      };
    }
    if (Mentions(language_.run, "{prepared}")) {
      JUIZ_ASSIGN_OR_RETURN(auto prepared, Prepared(*sources, FlagsFor(dialect), cancellation));
      if (prepared != nullptr) support.entries["prepared"] = std::move(prepared);
    }
    compilation.program = std::make_shared<Program>(
        context_, language_, dialect, toolchain_, std::move(support), std::move(built.entry),
        sources->front().name, std::move(data), std::move(check));
  }
  return compilation;
}

absl::StatusOr<Outcome> Compiler::Retest(const Cancellation& cancellation) {
  Outcome run;
  JUIZ_ASSIGN_OR_RETURN(Build tested, BuildSelfTest({}, cancellation));
  if (tested.succeeded) {
    JUIZ_ASSIGN_OR_RETURN(tested, SelfTest(cancellation, &run));
  }
  if (!tested.succeeded) return absl::FailedPreconditionError(tested.log);
  return run;
}

absl::StatusOr<Build> Compiler::BuildSelfTest(const Dialect& dialect,
                                              const Cancellation& cancellation) {
  JUIZ_ASSIGN_OR_RETURN(auto sources,
                        PlaceSources(language_, {{"", Content(language_.self_test)}}));
  JUIZ_ASSIGN_OR_RETURN(Support support, FindSupport(cancellation));
  return BuildProgram(sources, dialect, {}, std::move(support), cancellation);
}

absl::StatusOr<Build> Compiler::SelfTest(const Cancellation& cancellation, Outcome* run) {
  const absl::Time start = SteadyNow();
  const absl::StatusOr<Compilation> compiled =
      Compile({{"", Content(language_.self_test)}}, cancellation);
  // The host's shortages say nothing of the toolchain.
  if (!compiled.ok()) JUIZ_RETURN_IF_ERROR(ShortageSince(start));
  if (absl::IsCancelled(compiled.status()) || absl::IsResourceExhausted(compiled.status())) {
    return compiled.status();
  }
  if (!compiled.ok()) return Build{.log = std::string(compiled.status().message())};
  if (compiled->program == nullptr) return Build{.log = compiled->log};

  const Outcome outcome =
      Invoke(*compiled->program,
             {.limits = {.time = absl::Seconds(10)}, .input = InputFile::Of(Content("20 22\n"))},
             cancellation);
  if (cancellation.cancelled()) return absl::CancelledError("cancelled");
  if (run != nullptr) *run = outcome;
  if (!outcome.ended_well()) {
    JUIZ_RETURN_IF_ERROR(ShortageSince(start));
    return Build{.log = outcome.Explanation()};
  }
  JUIZ_ASSIGN_OR_RETURN(const std::string output, outcome.output.ReadAll());
  if (absl::StripAsciiWhitespace(output) != language_.self_test_output) {
    return Build{.log = absl::StrCat("it gave ", Quoted(output), " as the sum of 20 and 22")};
  }
  return Build{.succeeded = true};
}

Words Compiler::FlagsFor(const Dialect& dialect) const {
  return Concatenated(dialect.Kept(toolchain_.flags), dialect.flags);
}

// The files go through the cache because a program may be unable to read the installation.
absl::StatusOr<Support> Compiler::FindSupport(const Cancellation& cancellation) const {
  Support support;
  if (!support_files_.empty()) {
    const auto copy = [&]() -> absl::StatusOr<Build> {
      JUIZ_ASSIGN_OR_RETURN(std::vector<CollectedFile> files, SealSources(support_files_));
      return Build{.succeeded = true, .files = std::move(files)};
    };
    JUIZ_ASSIGN_OR_RETURN(BuildCache::Result copied, cache_.Get(support_key_, cancellation, copy));
    support.entries["support"] = std::move(copied.entry);
  }
  if (language_.start.empty() || !context_.interpreters.enabled) return support;
  Command start = toolchain_.MakeCommand(language_.start, language_.run_environment,
                                         {{"{fork_library}", {ForkLibrary()}},
                                          {"{modules}", context_.interpreters.modules},
                                          {"{program}", {""}},
                                          {"{main}", {""}}});
  support.AddTo(start);
  support.interpreter = {std::move(start.argv), std::move(start.environment),
                         std::move(start.mounts), cache_.folder()};
  return support;
}

absl::StatusOr<Build> Compiler::BuildProgram(const std::vector<CodeFile>& sources,
                                             const Dialect& dialect, const CompileOptions& options,
                                             Support support, const Cancellation& cancellation) {
  Placeholders placeholders = NameSources(language_, sources);
  if (language_.compile.empty()) {
    JUIZ_ASSIGN_OR_RETURN(std::vector<CollectedFile> files, SealSources(sources));
    return Build{.succeeded = true, .files = std::move(files)};
  }
  const Words flags = FlagsFor(dialect);
  placeholders.insert(
      {{"{flags}", Concatenated(flags, options.flags)}, {"{entry_point}", {options.entry_point}}});
  // The address sanitizer cannot be linked statically, and its reports need the symbols.
  const bool sanitizes = std::ranges::any_of(options.flags, [](const std::string& flag) {
    return MatchesAny({"-fsanitize=*address*"}, flag);
  });
  const Words compile =
      sanitizes ? Dialect{.drop = {"-static", "-s"}}.Kept(language_.compile) : language_.compile;
  Command command = toolchain_.MakeCommand(compile, language_.compile_environment, placeholders);
  command.collect = language_.keep;
  // A sanitized compile cannot use a precompiled header, so it gets more time instead.
  if (!sanitizes || !language_.prepare || language_.prepare->only_for.empty()) {
    JUIZ_ASSIGN_OR_RETURN(const auto prepared, Prepared(sources, flags, cancellation));
    if (prepared != nullptr) support.entries["prepared"] = prepared;
  }
  support.AddTo(command);
  const StepLimits limits{language_.compile_time * options.time_factor * (sanitizes ? 4 : 1),
                          language_.compile_memory_bytes, kMaxProgramBytes};
  JUIZ_ASSIGN_OR_RETURN(Build build, RunBuildStep(context_.sandbox, std::move(command), sources,
                                                  limits, cancellation));
  for (const auto& [name, entry] : support.entries) JUIZ_RETURN_IF_ERROR(entry->Check());
  if (!build.succeeded || HasProgram(language_, build)) return build;
  return Build{.log = absl::StrCat("the compiler made no program", build.log.empty() ? "" : "\n",
                                   build.log)};
}

absl::StatusOr<std::shared_ptr<const CacheEntry>> Compiler::Prepared(
    const std::vector<CodeFile>& sources, const Words& flags, const Cancellation& cancellation) {
  if (!language_.prepare) return nullptr;
  const Preparation& preparation = *language_.prepare;
  const bool needed = preparation.only_for.empty();
  if (!needed) {
    const auto benefits = [&](const CodeFile& source) {
      return absl::StrContains(*source.content.in_memory(), preparation.only_for);
    };
    const absl::MutexLock lock(&mutex_);
    if (std::ranges::none_of(sources, benefits) || SteadyNow() < prepare_again_at_) return nullptr;
  }

  // The request waits for this build. A server that lives for one command would never finish one
  // in the background.
  const Placeholders placeholders = {{"{flags}", Dialect{preparation.drop}.Kept(flags)}};
  const std::string key = Key({{preparation_key_}, Expand(preparation.command, placeholders)});
  const absl::StatusOr<BuildCache::Result> built = cache_.Get(key, cancellation, [&] {
    Command command =
        toolchain_.MakeCommand(preparation.command, language_.compile_environment, placeholders);
    command.collect = preparation.keep;
    return RunBuildStep(context_.sandbox, std::move(command), preparation_files_,
                        kPreparationLimits, cancellation);
  });
  if (absl::IsCancelled(built.status())) return built.status();
  const absl::MutexLock lock(&mutex_);
  if (built.ok() && built->entry != nullptr) return prepared_[key] = built->entry;
  const std::string failure = absl::StrCat("cannot prepare ", language_.name, ": ",
                                           built.ok() ? built->log : built.status().message());
  if (needed) return absl::InternalError(failure);
  spdlog::warn("compiles will be slower: {}", failure);
  prepare_again_at_ = SteadyNow() + absl::Minutes(10);
  return nullptr;
}

}  // namespace juiz
