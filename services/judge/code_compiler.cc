#include "services/judge/code_compiler.h"

#include <sys/statvfs.h>

#include <algorithm>
#include <future>

#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "services/base/api_limits.h"
#include "services/base/reasons.h"
#include "services/base/text.h"
#include "services/blob/text_reader.h"
#include "services/judge/scheduler.h"
#include "services/judge/wire_limits.h"
#include "services/runner/program/toolchains.h"
#include "services/sandbox/sandbox.h"

namespace juiz {
namespace {

// Jury code gets this many times a submission's compile time, because testlib.h is slow to compile.
constexpr int kJuryCompileTimeFactor = 8;

// The problem's files for the language, or else for another of its family, or else for any
// language.
const std::vector<CodeFile>* IncludedFor(const Problem& problem, const Language& language,
                                         const LanguageRegistry& languages) {
  if (problem.included.empty()) return nullptr;
  Words ids = {language.id};
  for (const Language& other : languages.known()) {
    if (other.family == language.family) ids.push_back(other.id);
  }
  ids.emplace_back();
  for (const std::string& id : ids) {
    if (problem.included.contains(id)) return &problem.included.at(id);
  }
  return nullptr;
}

// The code, with what the problem says of compiling wherever the code itself says nothing.
Code UnderRulesOf(const Problem& problem, const Language& language, Code code) {
  if (code.dialect.empty()) code.dialect = problem.dialect;
  if (code.entry_point.empty()) code.entry_point = problem.submission_name;
  const auto rules = problem.language_rules.find(language.id);
  if (rules != problem.language_rules.end())
    code.flags.insert(code.flags.begin(), rules->second.flags.begin(), rules->second.flags.end());
  return code;
}

absl::Status Prepend(const std::string& prefix, CodeFile& file) {
  // The compiler is then to say what is wrong with it.
  if (!CheckIsText(file.content).ok()) return absl::OkStatus();
  JUIZ_ASSIGN_OR_RETURN(const std::string text, file.content.ReadAll());
  file.content = Content(absl::StrCat(prefix, absl::StripPrefix(text, kByteOrderMark)));
  return absl::OkStatus();
}

// The included file at which the program starts, if there is one.
auto FindGrader(const std::vector<CodeFile>& included, const Language& language,
                const std::string& grader_name) {
  for (const std::string& stem : Words{grader_name, "__main__", "main", "grader"}) {
    const auto grader = std::ranges::find_if(included, [&](const CodeFile& file) {
      return !language.ExtensionOf(file.name).empty() &&
             absl::EqualsIgnoreCase(std::filesystem::path(file.name).stem().native(), stem);
    });
    if (grader != included.end()) return grader;
  }
  return included.end();
}

// Adds the included files to a submission's. If a grader is among them, it becomes the main file,
// and may call the submission by its name.
void Include(const std::vector<CodeFile>& included, const Language& language,
             const Problem& problem, Code& code) {
  const std::string& submission_name = problem.submission_name;
  std::vector<CodeFile>& files = code.files;
  const auto grader = FindGrader(included, language, problem.grader_name);
  if (grader != included.end()) code.entry_point.clear();
  const bool would_be_replaced = std::ranges::count(included, files[0].name, &CodeFile::name) > 0;
  if (grader != included.end() || (would_be_replaced && !submission_name.empty())) {
    std::filesystem::path name = std::filesystem::path(files[0].name).filename();
    if (language.ExtensionOf(name.native()).empty()) name.replace_extension(language.extensions[0]);
    // A grader's `import task` would not find task.py3.
    files[0].name =
        submission_name.empty() ? name.native() : submission_name + language.extensions[0];
  }
  for (auto file = included.begin(); file != included.end(); ++file) {
    auto place = std::ranges::find(files, file->name, &CodeFile::name);
    if (place == files.end()) place = files.insert(place, {file->name});
    place->content = file->content;
    if (file == grader) std::rotate(files.begin(), place, place + 1);
  }
}

}  // namespace

CodeCompiler::CodeCompiler(LanguageRegistry languages) : languages_(std::move(languages)) {}
CodeCompiler::~CodeCompiler() = default;

absl::StatusOr<std::unique_ptr<CodeCompiler>> CodeCompiler::Open(
    const Options& options, std::vector<std::filesystem::path> hidden,
    const std::filesystem::path& cache_folder, const std::filesystem::path& spool_folder) {
  // Opening the sandbox is mostly waiting, so the languages are read meanwhile.
  auto reading = std::async([&] { return LanguageRegistry::Load(options.languages_file); });
  auto sandbox = Sandbox::Open({.hidden = std::move(hidden),
                                .use_cgroups = options.use_cgroups,
                                .mode = options.sandbox,
                                .may_fall_back = options.may_fall_back});
  JUIZ_ASSIGN_OR_RETURN(LanguageRegistry languages, reading.get());
  std::unique_ptr<CodeCompiler> compiler(new CodeCompiler(std::move(languages)));
  if (!sandbox.ok()) {
    compiler->toolchains_ = WithReason(FactOf(sandbox.status(), kReasonKey),
                                       absl::FailedPreconditionError(sandbox.status().message()));
    return compiler;
  }
  compiler->sandbox_ = *std::move(sandbox);
  if (struct statvfs disk{};
      statvfs(spool_folder.c_str(), &disk) == 0 && (disk.f_flag & ST_NOEXEC) != 0) {
    compiler->toolchains_ = WithReason(
        reason::kUnusableDataFolder, absl::FailedPreconditionError(absl::StrCat(
                                         "no program can run from ", cache_folder.native(),
                                         ", which is mounted noexec; choose another data folder")));
    return compiler;
  }
  compiler->toolchains_ = std::make_unique<Toolchains>(
      compiler->languages_, Toolchains::Options{*compiler->sandbox_,
                                                cache_folder,
                                                spool_folder,
                                                options.cache_bytes,
                                                {options.starts_interpreters, options.modules}});
  return compiler;
}

absl::StatusOr<Code> CodeCompiler::Admit(const v1::Source& source) {
  size_t bytes = 0;
  for (const v1::SourceFile& file : source.files()) {
    bytes += file.name().size() + file.content().size();
  }
  if (source.files_size() > kMaxSubmittedFiles || bytes > kMaxSubmittedBytes) {
    return absl::ResourceExhaustedError(absl::StrCat("a source may have ", kMaxSubmittedFiles,
                                                     " files, of ", FormatBytes(kMaxSubmittedBytes),
                                                     " in all; send fewer or smaller ones"));
  }
  Code code{.language = source.language()};
  for (const v1::SourceFile& file : source.files()) {
    code.files.push_back({file.name(), Content(file.content())});
  }
  return code;
}

absl::StatusOr<const Language*> CodeCompiler::Choose(const Code& code) const {
  if (code.files.empty()) return absl::InvalidArgumentError("the source has no file");
  JUIZ_RETURN_IF_ERROR(toolchains_.status());
  return languages_.Choose(code.language, code.files[0].name);
}

absl::StatusOr<std::string> CodeCompiler::LanguageOf(const Code& code) const {
  JUIZ_ASSIGN_OR_RETURN(const Language* language, Choose(code));
  return language->id;
}

absl::StatusOr<std::string> CodeCompiler::NameLanguage(const Code& code) const {
  if (code.files.empty()) return absl::InvalidArgumentError("the source has no file");
  JUIZ_ASSIGN_OR_RETURN(const Language* language,
                        languages_.Choose(code.language, code.files[0].name));
  return language->id;
}

std::vector<std::string> CodeCompiler::UsableLanguages(Scheduler& scheduler) const {
  if (!toolchains_.ok()) return {};
  Toolchains::Usable usable = (*toolchains_)->FindUsable();
  if (retests_ > 0) return usable.ids;
  for (const Language* language : usable.to_retest) {
    ++retests_;
    scheduler.Post([this, language] {
      (*toolchains_)->Test(*language);
      --retests_;
    });
  }
  return usable.ids;
}

absl::StatusOr<CodeCompiler::Build> CodeCompiler::Compile(const Code& code, const Limits& limits,
                                                          const Cancellation& cancellation,
                                                          const Extras& extras) const {
  JUIZ_ASSIGN_OR_RETURN(const Language* language, Choose(code));
  Build build;
  v1::CompileResult& result = build.result;
  result.set_language(Printable(language->id));
  *result.mutable_limits() = ToWire(language->allowances.AddTo(limits));
  const Problem* problem = extras.problem;
  Code whole = problem == nullptr ? code : UnderRulesOf(*problem, *language, code);
  if (const auto* included = problem ? IncludedFor(*problem, *language, languages_) : nullptr) {
    if (!problem->source_prefix.empty())
      JUIZ_RETURN_IF_ERROR(Prepend(problem->source_prefix, whole.files[0]));
    Include(*included, *language, *problem, whole);
  } else if (problem != nullptr && problem->needs_grader) {
    result.set_verdict(v1::VERDICT_COMPILE_ERROR);
    result.set_log(absl::StrCat("the problem has graders, but none for ", Printable(language->name),
                                "; use another language"));
    return build;
  }
  for (const CodeFile& file : extras.companions)
    whole.files.push_back({file.name, file.content, /*is_companion=*/true});
  const absl::StatusOr<Compilation> compilation =
      (*toolchains_)
          ->Compile(*language, whole.files, cancellation,
                    {extras.is_jury_code ? kJuryCompileTimeFactor : 1, whole.dialect, whole.flags,
                     whole.entry_point, /*suspects_runtime=*/!extras.is_jury_code});
  if (absl::IsFailedPrecondition(compilation.status())) return compilation.status();

  if (!compilation.ok()) {
    result.set_verdict(v1::VERDICT_JUDGE_ERROR);
    result.set_log(std::string(compilation.status().message()));
    return build;
  }
  // Jury code may need a newer standard than its package states, which is no fault of a contestant.
  if (!compilation->program && extras.is_jury_code && !code.dialect.empty()) {
    Code plain = code;
    plain.dialect.clear();
    absl::StatusOr<Build> second = Compile(plain, limits, cancellation, extras);
    if (!second.ok() || second->result.verdict() != v1::VERDICT_COMPILE_ERROR) return second;
  }
  result.set_verdict(compilation->program ? v1::VERDICT_ACCEPTED : v1::VERDICT_COMPILE_ERROR);
  result.set_log(compilation->log);
  result.set_toolchain(Printable(compilation->toolchain));
  result.set_cached(compilation->cached);
  result.set_seconds(absl::ToDoubleSeconds(compilation->time));
  build.program = compilation->program;
  return build;
}

}  // namespace juiz
