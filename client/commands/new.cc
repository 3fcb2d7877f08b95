#include <filesystem>
#include <iostream>
#include <map>

#include "absl/strings/str_replace.h"
#include "client/commands/commands.h"
#include "client/report/terminal.h"
#include "services/base/files.h"
#include "services/base/package_limits.h"
#include "services/base/random.h"
#include "services/base/status.h"
#include "services/base/text.h"

namespace juiz::client {
namespace {

namespace fs = std::filesystem;

using Files = std::map<fs::path, std::string>;

// Adds the files of one part of the starter. Each inner folder of the part, such as data/secret,
// takes the place of the one that is there.
absl::Status ReadStarter(const std::string& part, const std::string& id, Files& files) {
  const std::map<std::string, std::string> names = {
      {"@ID@", id},
      // With the prefix, no id is a keyword or starts with a digit.
      {"@PACKAGE@", "problem_" + absl::StrReplaceAll(id, {{"-", "_"}})},
      {"@UUID@", RandomUuid()},
      {"@PREFIX@", InstallRoot()}};
  const fs::path folder = InstallRoot() / "share/juiz/starter" / part;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; entry != end;
       entry.increment(error)) {
    fs::path name = entry->path().lexically_relative(folder);
    if (entry->is_directory(error)) {
      if (name.has_parent_path())
        std::erase_if(files, [&](const auto& file) { return file.first.parent_path() == name; });
      continue;
    }
    JUIZ_ASSIGN_OR_RETURN(std::string text, ReadFile(entry->path()));
    if (name.extension() == ".tmpl") {
      name.replace_extension();
      absl::StrReplaceAll(names, &text);
    }
    files[name] = std::move(text);
  }
  if (!error) return absl::OkStatus();
  return absl::InternalError(
      absl::StrCat(folder.native(), ": ", error.message(), "; install Juiz again"));
}

void PrintNextSteps(const fs::path& folder, const Files& files, bool with_plugin) {
  const fs::path parent = folder.has_parent_path() ? folder.parent_path() : ".";
  const fs::path path = parent / folder.filename();
  std::string problem = ShellWord(path);
  std::cout << "started " << Printable(path.native()) << ". Next:\n\n";
  if (with_plugin) {
    const std::string build = ShellWord(path / ".build");
    std::cout << "    cmake -S " << problem << " -B " << build << " && cmake --build " << build
              << " -j\n    export JUIZ_PLUGINS=" << ShellWord(parent) << '\n';
    problem = folder.filename();
  }
  std::cout << "    juiz verify " << problem << '\n';
  for (const auto& [name, text] : files) {
    if (name.parent_path() != "submissions/wrong_answer") continue;
    std::cout << "    juiz stress " << problem << " --source " << ShellWord(path / name) << '\n';
  }
}

}  // namespace

absl::StatusOr<Exit> New(const CommonArguments& common, const NewArguments& arguments) {
  fs::path folder = arguments.path;
  if (!folder.has_filename()) folder = folder.parent_path();
  const std::string id = folder.filename();
  if (const absl::Status status = CheckProblemId(id); !status.ok()) {
    return absl::InvalidArgumentError(absl::StrCat(status.message(), "; choose another"));
  }
  Files files;
  JUIZ_RETURN_IF_ERROR(ReadStarter("problem", id, files));
  if (arguments.with_plugin) JUIZ_RETURN_IF_ERROR(ReadStarter("plugin", id, files));
  if (!arguments.variant.empty()) JUIZ_RETURN_IF_ERROR(ReadStarter(arguments.variant, id, files));

  std::error_code error;
  if (!fs::create_directories(folder, error)) {
    return absl::InvalidArgumentError(absl::StrCat(
        folder.native(), ": ", error ? error.message() : "it exists, and is left as it is",
        "; choose another id or folder"));
  }
  for (const auto& [name, text] : files) {
    JUIZ_RETURN_IF_ERROR(Unusable(WriteFile(folder / name, text)));
  }
  if (!common.json) PrintNextSteps(folder, files, arguments.with_plugin);
  return Exit::kDone;
}

}  // namespace juiz::client
