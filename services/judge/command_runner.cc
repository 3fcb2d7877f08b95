#include "services/judge/command_runner.h"

#include "absl/strings/str_cat.h"
#include "services/base/status.h"

namespace juiz {

absl::StatusOr<CommandRunner> CommandRunner::Open(const Judge& judge,
                                                  const std::vector<Toolchain>& toolchains,
                                                  const Cancellation& cancellation) {
  const Code empty{.language = kBuildScriptLanguage,
                   .files = {{"main.juiz-build",
                              Content("echo '#!/bin/sh' > juiz-start; chmod +x juiz-start\n")}}};
  JUIZ_ASSIGN_OR_RETURN(CodeCompiler::Build build,
                        judge.compiler().Compile(empty, {}, cancellation, {.is_jury_code = true}));
  if (build.program == nullptr) return absl::InternalError(build.result.log());
  CommandRunner runner;
  runner.program_ = std::move(build.program);
  for (const Toolchain& toolchain : toolchains) {
    for (const std::vector<Mount>* mounts : {&toolchain.mounts, &toolchain.extra_mounts})
      runner.mounts_.insert(runner.mounts_.end(), mounts->begin(), mounts->end());
    const std::string folder = toolchain.tool.parent_path();
    if (folder != "/usr/bin") absl::StrAppend(&runner.path_, folder, ":");
  }
  runner.path_ += "/usr/local/bin:/usr/bin:/bin";
  return runner;
}

Invocation CommandRunner::WithToolchains(Invocation call) const {
  call.mounts.insert(call.mounts.end(), mounts_.begin(), mounts_.end());
  call.environment.push_back("PATH=" + path_);
  return call;
}

}  // namespace juiz
