#include "services/judge/workshop.h"

#include <spdlog/spdlog.h>
#include <sys/statvfs.h>

#include "services/base/api_limits.h"
#include "services/base/text.h"
#include "services/judge/wire_limits.h"
#include "services/runner/program/languages.h"
#include "services/runner/program/program_runner.h"
#include "services/sandbox/sandbox.h"

namespace juiz {
namespace {

v1::Finding ToWire(const HostFact& fact) {
  v1::Finding finding;
  finding.set_topic(fact.topic);
  finding.set_level(fact.level == HostFact::Level::kOk        ? v1::Finding::LEVEL_OK
                    : fact.level == HostFact::Level::kWarning ? v1::Finding::LEVEL_WARNING
                                                              : v1::Finding::LEVEL_FAILURE);
  finding.set_detail(PrintableLines(fact.detail));
  finding.set_remedy(PrintableLines(fact.remedy));
  return finding;
}

v1::Language ToWire(const LanguageStatus& status) {
  v1::Language language;
  language.set_id(Printable(status.id));
  language.set_name(Printable(status.name));
  for (const std::string& extension : status.extensions) {
    language.add_extensions(Printable(extension));
  }
  language.set_available(status.available);
  language.set_version(Printable(status.version));
  language.set_reason(PrintableLines(status.reason));
  return language;
}

}  // namespace

Workshop::Workshop() = default;
Workshop::~Workshop() = default;

absl::StatusOr<std::unique_ptr<Workshop>> Workshop::Open(
    const Options& options, std::vector<std::filesystem::path> hidden,
    const std::filesystem::path& cache_folder, const std::filesystem::path& spool_folder) {
  std::unique_ptr<Workshop> workshop(new Workshop);
  workshop->sandbox_ =
      Sandbox::Open({.hidden = std::move(hidden), .use_cgroups = options.use_cgroups});
  if (struct statvfs disk{};
      statvfs(spool_folder.c_str(), &disk) == 0 && (disk.f_flag & ST_NOEXEC) != 0) {
    workshop->unusable_cache_ = absl::FailedPreconditionError(
        absl::StrCat("no program can run from ", cache_folder.native(),
                     ", which is mounted noexec; give another --data"));
  }
  if (!workshop->sandbox_.ok()) {
    spdlog::warn("no source will be judged, and plugins run under plain limits: {}",
                 std::string(workshop->sandbox_.status().message()));
    return workshop;
  }
  JUIZ_ASSIGN_OR_RETURN(workshop->languages_,
                        Languages::Open({.sandbox = *workshop->sandbox(),
                                         .cache_folder = cache_folder,
                                         .spool_folder = spool_folder,
                                         .operator_file = options.languages_file,
                                         .cache_bytes = options.cache_bytes}));
  return workshop;
}

absl::Status Workshop::Check(const v1::Source& source) const {
  if (source.files().empty()) return absl::InvalidArgumentError("the source has no file");
  size_t bytes = 0;
  for (const v1::SourceFile& file : source.files()) bytes += file.content().size();
  if (source.files_size() > kMaxSubmittedFiles || bytes > kMaxSubmittedBytes) {
    return absl::ResourceExhaustedError(absl::StrCat("a source may have ", kMaxSubmittedFiles,
                                                     " files, of ", FormatBytes(kMaxSubmittedBytes),
                                                     " in all"));
  }
  if (!sandbox_.ok()) return absl::FailedPreconditionError(sandbox_.status().message());
  JUIZ_RETURN_IF_ERROR(unusable_cache_);
  return languages_->Choose(source.language(), source.files(0).name()).status();
}

absl::StatusOr<Workshop::Build> Workshop::Compile(const v1::Source& source, const Limits& limits,
                                                  const Cancellation& cancellation) const {
  JUIZ_ASSIGN_OR_RETURN(const Language* language,
                        languages_->Choose(source.language(), source.files(0).name()));
  std::vector<SourceFile> files;
  for (const v1::SourceFile& file : source.files()) {
    files.push_back({file.name(), Content(file.content())});
  }
  const absl::StatusOr<Compilation> compilation =
      languages_->Compile(*language, files, cancellation);
  if (absl::IsFailedPrecondition(compilation.status())) return compilation.status();

  Build build;
  v1::CompileResult& result = build.result;
  result.set_language(Printable(language->id));
  *result.mutable_limits() = ToWire(language->allowances.AddTo(limits));
  if (!compilation.ok()) {
    result.set_verdict(v1::VERDICT_JUDGE_ERROR);
    result.set_log(std::string(compilation.status().message()));
    return build;
  }
  result.set_verdict(compilation->program ? v1::VERDICT_ACCEPTED : v1::VERDICT_COMPILE_ERROR);
  result.set_log(compilation->log);
  result.set_toolchain(Printable(compilation->toolchain));
  result.set_cached(compilation->cached);
  result.set_seconds(absl::ToDoubleSeconds(compilation->time));
  if (compilation->program) build.runner = MakeProgramRunner(compilation->program, limits);
  return build;
}

v1::GetCapabilitiesResponse Workshop::Survey() const {
  v1::GetCapabilitiesResponse survey;
  if (!sandbox_.ok()) {
    *survey.add_findings() =
        ToWire(HostFact{.topic = "sandbox",
                        .level = HostFact::Level::kFailure,
                        .detail = "programs cannot be confined, so none is run",
                        .remedy = std::string(sandbox_.status().message())});
    return survey;
  }
  for (const HostFact& fact : sandbox()->Facts()) *survey.add_findings() = ToWire(fact);
  if (!unusable_cache_.ok()) {
    *survey.add_findings() = ToWire(HostFact{.topic = "data folder",
                                             .level = HostFact::Level::kFailure,
                                             .detail = std::string(unusable_cache_.message())});
    return survey;
  }
  for (const LanguageStatus& status : languages_->List()) *survey.add_languages() = ToWire(status);
  return survey;
}

}  // namespace juiz
