#include "services/runner/program/toolchains.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "services/base/clock.h"
#include "services/base/status.h"
#include "services/base/text.h"

namespace juiz {
namespace {

// How long a failed self-test is remembered. After that, a repaired host is noticed.
constexpr absl::Duration kRetestAfter = absl::Seconds(30);

absl::Status AsJudgesFailure(const absl::Status& status) {
  return absl::IsCancelled(status) ? status : absl::InternalError(status.message());
}

// The start of a message, which goes on with the reason.
std::string Unavailable(const Language& language) {
  Words commands;
  if (!language.package.empty()) commands.push_back("apt install " + language.package);
  if (!language.install.empty()) commands.push_back(language.install);
  return absl::StrCat(language.name, " is unavailable",
                      commands.empty() ? "" : " (" + absl::StrJoin(commands, " && ") + ")", ": ");
}

}  // namespace

Toolchains::Usable Toolchains::FindUsable() {
  Usable usable;
  for (const Language& language : languages_.supported()) {
    FindToolchains(language, [&](const Toolchain& toolchain) {
      const absl::MutexLock lock(&mutex_);
      const auto test = self_tests_.find({language.id, toolchain.identity});
      const bool failed = test != self_tests_.end() && !test->second.compiler.ok();
      if (!failed) usable.ids.push_back(language.id);
      if (failed && SteadyNow() >= test->second.expiry) usable.to_retest.insert(&language);
      return !failed;
    });
    if (!usable.ids.empty() && usable.ids.back() == language.id) usable.to_retest.erase(&language);
  }
  return usable;
}

LanguageStatus Toolchains::Locate(const Language& language) {
  std::filesystem::path untested;
  FindToolchains(language, [&](const Toolchain& toolchain) {
    const absl::MutexLock lock(&mutex_);
    const auto test = self_tests_.find({language.id, toolchain.identity});
    if (test == self_tests_.end()) untested = toolchain.tool;
    return test == self_tests_.end() || test->second.compiler.ok();
  });
  if (untested.empty()) return Test(language);
  return {.id = language.id,
          .name = language.name,
          .extensions = language.extensions,
          .available = true,
          .allowances = language.allowances,
          .tool = untested};
}

LanguageStatus Toolchains::Test(const Language& language) {
  const auto compiler = FindCompiler(language, {});
  return {.id = language.id,
          .name = language.name,
          .extensions = language.extensions,
          .available = compiler.ok(),
          .version = compiler.ok() ? (*compiler)->version() : "",
          .reason = std::string(compiler.status().message()),
          .allowances = language.allowances,
          .tool = compiler.ok() ? (*compiler)->toolchain().tool : ""};
}

LanguageStatus Toolchains::Retest(const Language& language) {
  LanguageStatus status = Test(language);
  if (!status.available) return status;
  const auto compiler = FindCompiler(language, {});
  const absl::StatusOr<Outcome> run = compiler.ok() ? (*compiler)->Retest({}) : compiler.status();
  if (!run.ok()) {
    status.available = false;
    status.version.clear();
    status.reason = absl::StrCat(Unavailable(language),
                                 "it no longer passes its self-test: ", run.status().message());
    return status;
  }
  status.start_time = run->cpu_time;
  if (!run->interpreter_failure.empty())
    status.notice =
        "runs are slower, since its started interpreter failed: " + run->interpreter_failure;
  return status;
}

std::string Toolchains::Version(const Language& language) {
  std::string version;
  FindToolchains(language, [&](const Toolchain& toolchain) {
    if (const absl::MutexLock lock(&mutex_);
        self_tests_.contains({language.id, toolchain.identity}) &&
        !self_tests_[{language.id, toolchain.identity}].compiler.ok())
      return false;
    version = Compiler::AskVersion(context_, cache_, language, toolchain, {}).value_or("");
    return !version.empty();
  });
  return version;
}

absl::StatusOr<Toolchain> Toolchains::Find(const Language& language,
                                           const Cancellation& cancellation) {
  JUIZ_ASSIGN_OR_RETURN(const auto compiler, FindCompiler(language, cancellation));
  return compiler->toolchain();
}

absl::StatusOr<Compilation> Toolchains::Compile(const Language& language,
                                                const std::vector<CodeFile>& files,
                                                const Cancellation& cancellation,
                                                const CompileOptions& options) {
  const absl::Time start = SteadyNow();
  JUIZ_ASSIGN_OR_RETURN(const auto compiler, FindCompiler(language, cancellation));
  absl::StatusOr<Compilation> compilation = compiler->Compile(files, cancellation, options);
  if (!compilation.ok()) return AsJudgesFailure(compilation.status());
  compilation->time = SteadyNow() - start;
  return compilation;
}

absl::StatusOr<std::shared_ptr<Compiler>> Toolchains::FindCompiler(
    const Language& language, const Cancellation& cancellation) {
  absl::StatusOr<std::shared_ptr<Compiler>> found = absl::FailedPreconditionError("");
  std::string first_failure;
  FindToolchains(language, [&](const Toolchain& toolchain) {
    found = OpenCompiler(language, toolchain, cancellation);
    if (!absl::IsFailedPrecondition(found.status())) return true;
    if (first_failure.empty()) {
      first_failure = absl::StrCat(Printable(toolchain.tool.native()),
                                   " failed its self-test: ", found.status().message());
    }
    return false;
  });
  if (found.ok()) return found;
  if (!absl::IsFailedPrecondition(found.status())) return AsJudgesFailure(found.status());
  const std::string message =
      absl::StrCat(Unavailable(language),
                   first_failure.empty() ? absl::StrJoin(language.tools, " or ") + " was not found"
                                         : first_failure);
  // A self-test's log may be long, so the cause holds only its start.
  return WithFact(absl::FailedPreconditionError(message), kCauseKey,
                  message.substr(0, message.find_first_of(";\n")));
}

absl::StatusOr<std::shared_ptr<Compiler>> Toolchains::OpenCompiler(
    const Language& language, const Toolchain& toolchain, const Cancellation& cancellation) {
  const std::pair key(language.id, toolchain.identity);
  {
    const absl::MutexLock lock(&mutex_);
    const auto test = self_tests_.find(key);
    if (test != self_tests_.end() && SteadyNow() < test->second.expiry)
      return test->second.compiler;
  }
  auto compiler = Compiler::Open(context_, cache_, language, toolchain, cancellation);
  if (compiler.ok() || absl::IsFailedPrecondition(compiler.status())) {
    const absl::MutexLock lock(&mutex_);
    self_tests_[key] = {compiler,
                        compiler.ok() ? absl::InfiniteFuture() : SteadyNow() + kRetestAfter};
  }
  return compiler;
}

}  // namespace juiz
