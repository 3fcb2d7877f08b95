// Finding a language's compiler or interpreter on the host. Nothing is run to find it.

#ifndef JUIZ_SERVICES_RUNNER_PROGRAM_TOOLCHAIN_H_
#define JUIZ_SERVICES_RUNNER_PROGRAM_TOOLCHAIN_H_

#include <filesystem>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "services/language/language.h"
#include "services/sandbox/command.h"

namespace juiz {

struct Toolchain {
  // The real program, never a version manager's shim. A sandbox sees it at the same path.
  std::filesystem::path tool;
  // Where it is installed: the folder that holds its bin/.
  std::filesystem::path home;
  // What a sandbox needs beyond the system's folders: the parts of `home`, or just `tool` if `home`
  // holds other things too.
  std::vector<Mount> mounts;
  // The paths on this host that match the language's `mounts`.
  std::vector<Mount> extra_mounts;
  // The language's flags for this host.
  Words flags;
  // Changes when the tool is replaced, or the flags or the extra mounts differ.
  std::string identity;

  // A command with all those mounts, and with `placeholders` and those of every command
  // filled in. Nothing of the server's environment is in it.
  Command MakeCommand(const Words& argv, const Words& environment,
                      Placeholders placeholders = {}) const;
};

// Offers each installation, those on PATH first, until `accept` returns true. If the
// server runs in one of the language's environments, only that one is offered.
void FindToolchains(const Language& language, absl::FunctionRef<bool(const Toolchain&)> accept);

}  // namespace juiz

#endif  // JUIZ_SERVICES_RUNNER_PROGRAM_TOOLCHAIN_H_
