#include "services/judge/capabilities.h"

#include "services/base/cli/hints.h"
#include "services/base/text.h"
#include "services/runner/program/toolchains.h"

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

}  // namespace

std::string FindVersion(const CodeCompiler& compiler, const Language& language) {
  return Printable((*compiler.toolchains())->Version(language));
}

v1::Language SurveyLanguage(const CodeCompiler& compiler, const Language& surveyed, bool tests) {
  Toolchains& toolchains = **compiler.toolchains();
  const LanguageStatus status = tests ? toolchains.Retest(surveyed) : toolchains.Locate(surveyed);
  v1::Language language;
  language.set_untested(!tests);
  language.set_id(Printable(status.id));
  language.set_name(Printable(status.name));
  for (const std::string& extension : status.extensions) {
    language.add_extensions(Printable(extension));
  }
  language.set_available(status.available);
  language.set_version(Printable(status.version));
  language.set_reason(PrintableLines(status.reason));
  language.set_path(Printable(status.tool.native()));
  language.set_start_seconds(absl::ToDoubleSeconds(status.start_time));
  language.set_notice(PrintableLines(status.notice));
  return language;
}

v1::GetCapabilitiesResponse SurveyHost(const CodeCompiler& compiler) {
  v1::GetCapabilitiesResponse survey;
  const auto add = [&](const HostFact& fact) { *survey.add_findings() = ToWire(fact); };
  const std::string obstacle(WithHint(compiler.toolchains().status()).message());
  if (compiler.sandbox() == nullptr) {
    survey.set_sandbox_mode(v1::SANDBOX_MODE_NONE);
    add({.topic = "sandbox",
         .level = HostFact::Level::kFailure,
         .detail = "programs cannot be confined, so none is run",
         .remedy = obstacle});
    return survey;
  }
  survey.set_sandbox_mode(compiler.sandbox()->mode() == SandboxMode::kLandlock
                              ? v1::SANDBOX_MODE_LANDLOCK
                              : v1::SANDBOX_MODE_NAMESPACES);
  for (const HostFact& fact : compiler.sandbox()->Facts()) add(fact);
  if (!compiler.toolchains().ok()) {
    add({.topic = "data folder", .level = HostFact::Level::kFailure, .detail = obstacle});
  }
  return survey;
}

}  // namespace juiz
