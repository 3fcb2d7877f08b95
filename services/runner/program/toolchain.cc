#include "services/runner/program/toolchain.h"

#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <set>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "services/base/files.h"
#include "services/base/text.h"

namespace juiz {
namespace {

namespace fs = std::filesystem;

std::string Variable(const char* name, const std::string& fallback = "") {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : fallback;
}

// Empty if there is no such file.
fs::path RealPath(const fs::path& path) {
  std::error_code error;
  return fs::canonical(path, error);
}

bool IsWithin(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

bool EverySandboxSees(const fs::path& path) {
  return IsWithin(path, "/usr") || IsWithin(path, "/bin") || IsWithin(path, "/lib");
}

// The highest version comes first.
Words Glob(const std::string& pattern) {
  glob_t found{};
  glob(pattern.c_str(), GLOB_TILDE | GLOB_NOSORT, nullptr, &found);
  Words paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  std::ranges::sort(paths, [](const auto& a, const auto& b) { return NaturalLess(b, a); });
  return paths;
}

// The program that a shim of pyenv, or of a copy such as rbenv, would run. Empty if the shim would
// pass the call on to the system's program.
fs::path BehindShim(const fs::path& shim) {
  const fs::path root = shim.parent_path().parent_path();
  std::string chosen = ReadFile(root / "version").value_or("");
  if (absl::StrContains(root.filename().native(), "pyenv") || root == Variable("PYENV_ROOT")) {
    chosen = Variable("PYENV_VERSION", chosen);
  }
  for (const absl::string_view version :
       absl::StrSplit(chosen, absl::ByAnyChar(": \t\r\n"), absl::SkipEmpty())) {
    // "3.11" means the latest 3.11.x.
    for (const char* rest : {"", ".*"}) {
      const Words tools =
          Glob(root / "versions" / absl::StrCat(version, rest) / "bin" / shim.filename());
      if (!tools.empty()) return RealPath(tools.front());
    }
  }
  return {};
}

fs::path BehindRustup(const fs::path& proxy) {
  const fs::path root = Variable("RUSTUP_HOME", Variable("HOME") + "/.rustup");
  std::string chosen = Variable("RUSTUP_TOOLCHAIN");
  const std::string settings = ReadFile(root / "settings.toml").value_or("");
  for (const absl::string_view line : absl::StrSplit(settings, '\n')) {
    const Words parts = absl::StrSplit(line, '"');
    if (chosen.empty() && parts.size() == 3 && parts[0].starts_with("default_toolchain")) {
      chosen = parts[1];
    }
  }
  // "stable" is short for "stable-" and the host's triple.
  const Words tools = Glob(root / "toolchains" / (chosen + "*") / "bin" / proxy.filename());
  return tools.empty() ? fs::path() : RealPath(tools.front());
}

// The program that does the work when `found` is run, or nothing.
fs::path Resolve(const fs::path& found) {
  const fs::path folder = found.parent_path();
  std::error_code error;
  if (folder.filename() == "shims" && fs::is_directory(folder / "../versions", error))
    return BehindShim(found);
  if (fs::equivalent(found, folder / "rustup", error)) return BehindRustup(found);
  const fs::path real = RealPath(found);
  // The compiler that ccache stands in for is further along PATH.
  return real.filename() == "ccache" ? fs::path() : real;
}

// Whether the folder above `tool`'s holds the toolchain and nothing private, unlike the folders
// above ~/bin, ~/.local/bin and /opt/bin.
bool HasOwnFolder(const fs::path& tool) {
  const fs::path folder = tool.parent_path().parent_path();
  return tool.parent_path().filename() == "bin" && folder.parent_path() != "/" &&
         folder.parent_path() != "/home" && !folder.filename().native().starts_with('.') &&
         !IsWithin(RealPath(Variable("HOME")), folder);
}

// The entries of `home` that make up a toolchain. The rest stay hidden, because the folder may be a
// project's, with tests beside its bin/.
std::vector<Mount> PartsOf(const Language& language, const fs::path& home) {
  const std::set<std::string> usual = {"bin",        "lib",      "lib64",     "libexec",
                                       "lib-python", "lib_pypy", "include",   "share",
                                       "conf",       "release",  "pyvenv.cfg"};
  std::vector<Mount> parts;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(home, error)) {
    const std::string name = entry.path().filename();
    // A GCC keeps its system's headers and libraries under the name of its target.
    if (entry.exists(error) && (usual.contains(name) || name.ends_with("-linux-gnu") ||
                                language.home_parts.contains(name))) {
      parts.push_back({entry.path(), entry.path()});
    }
  }
  return parts;
}

// Python knows its virtual environment only by the path that it is called by. The environment has
// the packages, and names the installation that has the rest.
void EnterVirtualEnvironment(const Language& language, const fs::path& found,
                             Toolchain& toolchain) {
  const fs::path folder = RealPath(found.parent_path().parent_path());
  const absl::StatusOr<std::string> settings = ReadFile(folder / "pyvenv.cfg");
  if (!settings.ok()) return;
  std::set<fs::path> homes = {folder, toolchain.home};
  for (absl::string_view line : absl::StrSplit(*settings, '\n')) {
    if (!absl::ConsumePrefix(&line, "home = ")) continue;
    const fs::path programs = std::string(line);
    if (HasOwnFolder(programs / "python")) homes.insert(programs.parent_path());
  }
  toolchain.tool = folder / "bin" / found.filename();
  toolchain.home = folder;
  toolchain.mounts.clear();
  for (const fs::path& home : homes) {
    if (!EverySandboxSees(home / "bin"))
      std::ranges::move(PartsOf(language, home), std::back_inserter(toolchain.mounts));
  }
}

// `is_named` says that the operator named the folder above its bin/ as an environment.
std::optional<Toolchain> Examine(const Language& language, const fs::path& found,
                                 bool is_named = false) {
  if (!found.is_absolute() || access(found.c_str(), X_OK) != 0) return std::nullopt;
  const fs::path real = Resolve(found);
  struct stat file{};
  if (stat(real.c_str(), &file) != 0 || !S_ISREG(file.st_mode)) return std::nullopt;

  Toolchain toolchain{
      .tool = real, .home = real.parent_path().parent_path(), .flags = language.flags};
  if (!EverySandboxSees(real)) {
    toolchain.mounts = is_named || HasOwnFolder(real) ? PartsOf(language, toolchain.home)
                                                      : std::vector<Mount>{{real, real}};
  } else if (EverySandboxSees(found) && RealPath(found) == real) {
    // Some tools go by the name that they are called by: clang++ is a link to clang.
    toolchain.tool = RealPath(found.parent_path()) / found.filename();
  }
  const fs::path installed = toolchain.tool;
  if (!language.home_variables.empty()) EnterVirtualEnvironment(language, found, toolchain);
  for (const auto& [path, flags] : language.flags_if_present) {
    if (access(path.c_str(), F_OK) != 0) continue;
    toolchain.flags.insert(toolchain.flags.end(), flags.begin(), flags.end());
  }
  toolchain.identity =
      absl::StrCat(real.native(), "\n", file.st_size, "\n", file.st_mtim.tv_sec, ".",
                   file.st_mtim.tv_nsec, "\n", absl::StrJoin(toolchain.flags, "\n"));
  if (toolchain.tool != installed)
    absl::StrAppend(&toolchain.identity, "\n", toolchain.home.native());
  for (const std::string& pattern : language.mounts) {
    for (const std::string& path : Glob(pattern)) {
      if (RealPath(path).empty()) continue;
      toolchain.extra_mounts.push_back({path, path});
      absl::StrAppend(&toolchain.identity, "\n", path);
    }
  }
  return toolchain;
}

}  // namespace

Command Toolchain::MakeCommand(const Words& argv, const Words& environment,
                               Placeholders placeholders) const {
  placeholders.insert({{"{tool}", {tool}},
                       {"{home}", {home}},
                       {"{flags}", flags},
                       {"{support}", {MountPoint("support")}},
                       {"{prepared}", {MountPoint("prepared")}},
                       {"{work}", {WorkingFolder()}},
                       {"{temp}", {TemporaryFolder()}}});
  Command command{.argv = Expand(argv, placeholders),
                  .environment = Expand(environment, placeholders),
                  .mounts = mounts};
  command.mounts.insert(command.mounts.end(), extra_mounts.begin(), extra_mounts.end());
  for (const std::string& usual :
       {absl::StrCat("PATH=", tool.parent_path().native(), ":/usr/bin:/bin"),
        absl::StrCat("HOME=", WorkingFolder()), absl::StrCat("TMPDIR=", TemporaryFolder()),
        std::string("LANG=C.UTF-8"), std::string("USER=nobody")}) {
    const std::string name = usual.substr(0, usual.find('=') + 1);
    const auto sets_it = [&](const std::string& given) { return given.starts_with(name); };
    if (std::ranges::none_of(environment, sets_it)) command.environment.push_back(usual);
  }
  return command;
}

void FindToolchains(const Language& language, absl::FunctionRef<bool(const Toolchain&)> accept) {
  for (const std::string& variable : language.home_variables) {
    for (const std::string& name : language.tools) {
      const fs::path tool = fs::path(Variable(variable.c_str())) / "bin" / name;
      std::error_code error;
      if (!tool.is_absolute() || !fs::exists(fs::symlink_status(tool, error))) continue;
      // One that is broken fails its self-test, which tells the operator.
      accept(Examine(language, tool, /*is_named=*/true)
                 .value_or(Toolchain{.tool = tool, .identity = tool}));
      return;
    }
  }
  std::set<std::string> offered;
  const auto search = [&](const Words& folders) {
    for (const std::string& name : language.tools) {
      for (const std::string& folder : folders) {
        const std::optional<Toolchain> toolchain = Examine(language, fs::path(folder) / name);
        if (toolchain && offered.insert(toolchain->identity).second && accept(*toolchain)) {
          return true;
        }
      }
    }
    return false;
  };
  if (search(absl::StrSplit(Variable("PATH") + ":/usr/local/bin:/usr/bin", ':'))) return;
  for (const std::string& place : language.places) {
    if (search(Glob(place))) return;
  }
}

}  // namespace juiz
