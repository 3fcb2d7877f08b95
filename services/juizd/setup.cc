#include "services/juizd/setup.h"

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

#include "services/base/cli/hints.h"
#include "services/base/files.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/store/folder_store.h"
#include "services/store/sqlite.h"

namespace juiz {

std::vector<std::filesystem::path> PluginFolders(const Flags& flags) {
  if (flags.plugins.empty()) return {InstallRoot() / "lib/juiz/plugins"};
  std::vector<std::filesystem::path> folders(flags.plugins.begin(), flags.plugins.end());
  for (auto& folder : folders) folder = std::filesystem::absolute(folder).lexically_normal();
  return folders;
}

absl::StatusOr<std::unique_ptr<Judge>> OpenJudge(const Flags& flags, bool is_local) {
  std::signal(SIGPIPE, SIG_IGN);
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
  absl::Status usable = MakeFolders(flags.data);
  if (access(flags.data.c_str(), W_OK) != 0) usable.Update(ErrnoError(flags.data));
  if (!usable.ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat(usable.message(), "; choose another data folder with --data"));
  }
  for (const std::string& folder : flags.plugins) {
    if (std::error_code error; !std::filesystem::is_directory(folder, error)) {
      return absl::InvalidArgumentError(absl::StrCat("--plugins: ", folder, " is not a folder"));
    }
  }
  std::vector<std::filesystem::path> hidden = PluginFolders(flags);
  hidden.insert(hidden.end(), flags.dmoj_problems.begin(), flags.dmoj_problems.end());
  for (const std::string& secret : {flags.tls_key, flags.webhook_secret_file,
                                    flags.domjudge_password_file, flags.dmoj_key_file}) {
    if (!secret.empty()) hidden.emplace_back(secret);
  }
  return Judge::Open(
      {.data_folder = flags.data,
       .hidden_folders = std::move(hidden),
       .slots = flags.slots,
       .caller_slots = flags.caller_slots,
       .compiler = {.languages_file = flags.languages,
                    .cache_bytes = flags.cache_mib * kMiB,
                    .use_cgroups = !flags.no_cgroups,
                    .sandbox = flags.sandbox == "landlock" ? SandboxMode::kLandlock
                                                           : SandboxMode::kNamespaces,
                    .may_fall_back = flags.sandbox == "auto" && is_local,
                    .starts_interpreters = !flags.no_started_python,
                    .modules = flags.python_modules}});
}

Stores OpenFolderStores(const Flags& flags) {
  const std::filesystem::path folder = std::filesystem::path(flags.data) / "store";
  Stores stores{OpenSqlite(folder / "juiz.db")};
  stores.problems = std::make_unique<FolderStore>(*stores.database, folder, flags.spare_mib * kMiB);
  return stores;
}

int Conclude(const absl::Status& status) {
  if (status.ok()) return 0;
  std::cerr << "juizd: " << PrintableLines(WithHint(status).message()) << "\n";
  return absl::IsInvalidArgument(status) || absl::IsNotFound(status) ? 2 : 3;
}

}  // namespace juiz
