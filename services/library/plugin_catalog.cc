#include "services/library/plugin_catalog.h"

#include <spdlog/spdlog.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <future>

#include "services/base/clock.h"
#include "services/base/digest.h"
#include "services/base/files.h"
#include "services/base/package_limits.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/problem/plugin_package.h"

namespace juiz {
namespace {

namespace fs = std::filesystem;

using LibraryResult = absl::StatusOr<std::shared_ptr<PluginLibrary>>;

// A plugin that dies while it loads may have been short of memory or of processes, and nothing
// tells that from a fault of its own. So it is tried again after each of these times.
constexpr absl::Duration kWaitsAfterFailure[] = {absl::Seconds(5), absl::Minutes(1),
                                                 absl::Minutes(10)};
constexpr absl::Duration kWaitAfterPassingError = absl::Milliseconds(500);

bool MeansAbsent(int error) { return error == ENOENT || error == ENOTDIR; }

// Whether the machine is at fault, and not the package.
bool IsPassingError(const absl::Status& status) {
  const std::string number = FactOf(status, kErrnoKey);
  const auto is = [&](int error) { return number == absl::StrCat(error); };
  return absl::IsUnavailable(status) ||
         std::ranges::any_of(
             std::array{EMFILE, ENFILE, ENOMEM, ENOBUFS, ENOSPC, EAGAIN, EINTR, EIO, ESTALE}, is);
}

// Empty for a file that is not there.
absl::StatusOr<std::string> FileSignature(const fs::path& path) {
  struct stat file{};
  if (stat(path.c_str(), &file) != 0) {
    absl::Status error = ErrnoError(path.native());
    if (IsPassingError(error)) return error;
    return "";
  }
  return absl::StrCat(path.native(), " ", file.st_ino, " ", file.st_size, " ", file.st_ctim.tv_sec,
                      ".", file.st_ctim.tv_nsec, "\n");
}

// What is under `folder`, at any depth. Only an error that should pass is reported, since loading
// the package reports the others.
absl::StatusOr<std::vector<fs::path>> PathsUnder(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; entry != end;
       entry.increment(error)) {
    paths.push_back(entry->path());
  }
  absl::Status status = ErrnoError(folder.native(), error.value());
  if (IsPassingError(status)) return status;
  return paths;
}

absl::StatusOr<std::string> FolderSignature(const fs::path& folder) {
  JUIZ_ASSIGN_OR_RETURN(std::vector<fs::path> paths, PathsUnder(folder));
  paths.push_back(folder);
  std::string signature;
  for (const fs::path& path : paths) {
    JUIZ_ASSIGN_OR_RETURN(const std::string part, FileSignature(path));
    signature += part;
  }
  return signature;
}

absl::StatusOr<std::string> DigestPackage(const fs::path& folder, const fs::path& library) {
  std::map<std::string, fs::path> files = {{"", library}};
  JUIZ_ASSIGN_OR_RETURN(const std::vector<fs::path> paths, PathsUnder(folder));
  for (const fs::path& path : paths) {
    if (std::error_code error; fs::is_regular_file(path, error))
      files[path.lexically_relative(folder)] = path;
  }
  Digester digester;
  for (const auto& [name, path] : files) {
    const absl::StatusOr<std::string> bytes = ReadFile(path);
    if (IsPassingError(bytes.status())) return bytes.status();
    digester.Add(absl::StrCat(Digest(bytes.ok() ? *bytes : ""), " ", name, "\n"));
  }
  return digester.Finish();
}

// Adds the packages in `folder`. If it is there but cannot be read, those are the `known` ones.
void ListPackages(const fs::path& folder, const std::vector<fs::path>& known,
                  std::vector<fs::path>& packages, std::vector<PluginCatalog::Skipped>& skipped) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    entries.push_back(entry->path());
  }
  if (error) skipped.push_back({folder, error.message()});
  if (error && !MeansAbsent(error.value())) {
    const auto is_inside = [&](const fs::path& path) { return path == folder / path.filename(); };
    std::ranges::copy_if(known, std::back_inserter(packages), is_inside);
    return;
  }
  std::ranges::sort(entries);
  for (const fs::path& path : entries) {
    const std::string name = path.filename();
    if (name[0] == '.') continue;
    if (!fs::is_directory(path, error)) {
      if (error && !MeansAbsent(error.value()) && std::ranges::count(known, path) > 0)
        packages.push_back(path);
      if (path.extension() != ".so") continue;
      skipped.push_back({path, "a plugin belongs in a problem's folder, named by its juiz.yaml"});
    } else if (const absl::Status id = CheckProblemId(name); id.ok()) {
      packages.push_back(path);
    } else {
      skipped.push_back({path, absl::StrCat(id.message(), "; rename the folder")});
    }
  }
}

absl::StatusOr<std::shared_ptr<const LoadedProblem>> Assemble(const fs::path& folder,
                                                              Problem problem,
                                                              const LibraryResult& library,
                                                              bool digest_now) {
  JUIZ_RETURN_IF_ERROR(library.status());
  JUIZ_ASSIGN_OR_RETURN(auto plugin, Plugin::Open(*library, problem.plugin.service));
  for (const Test& test : problem.tests) {
    if (!test.recipe) continue;
    JUIZ_RETURN_IF_ERROR(
        WithContext("juiz.yaml", plugin->FindGenerator(test.recipe->generator).status()));
  }
  std::shared_ptr<const schema::Schema> schema(plugin, &plugin->schema());
  // An error can be reported only now, but a server for one command seldom needs the digest.
  std::string known;
  if (digest_now) {
    JUIZ_ASSIGN_OR_RETURN(known, DigestPackage(folder, problem.plugin.library));
  }
  auto digest = std::async(std::launch::deferred, [known, folder, file = problem.plugin.library] {
    return known.empty() ? DigestPackage(folder, file).value_or("") : known;
  });
  return std::make_shared<LoadedProblem>(LoadedProblem{.problem = std::move(problem),
                                                       .plugin = std::move(plugin),
                                                       .schema = std::move(schema),
                                                       .digest = digest.share()});
}

absl::Status CheckFits(const LoadedProblem& candidate, const LoadedProblem* replaced,
                       const PluginCatalog::Snapshot& snapshot) {
  if (replaced == nullptr && snapshot.problems.contains(candidate.problem.id)) {
    return absl::AlreadyExistsError(
        "another folder holds a problem of this id; rename one of them");
  }
  for (const auto& [id, other] : snapshot.problems) {
    // Problems that share a library are replaced together, and may change the files that they
    // share.
    const bool shares_library = replaced != nullptr &&
                                other->problem.plugin.library == candidate.problem.plugin.library &&
                                other->problem.plugin.service != candidate.problem.plugin.service;
    if (other.get() == replaced || shares_library) continue;
    const absl::Status status =
        candidate.plugin->schema().CheckCanLiveWith(other->plugin->schema());
    if (!status.ok()) return WithContext("its schema collides with that of " + id, status);
  }
  return absl::OkStatus();
}

}  // namespace

PluginCatalog::PluginCatalog(std::vector<fs::path> folders, const LanguageRegistry& languages,
                             Sandbox* sandbox, Loading loading)
    : folders_(std::move(folders)),
      languages_(languages),
      sandbox_(sandbox),
      digests_ahead_(loading == Loading::kAhead) {
  if (loading == Loading::kAhead) Refresh();
}

void PluginCatalog::Refresh() {
  const std::lock_guard lock(loading_);
  Update(/*all=*/true);
  all_loaded_ = true;
}

absl::StatusOr<std::shared_ptr<const LoadedProblem>> PluginCatalog::Find(const std::string& id) {
  if (!all_loaded_) {
    const std::lock_guard lock(loading_);
    const auto is_due = [](const auto& entry) { return entry.second.next_try <= SteadyNow(); };
    if (wanted_.insert(id).second || std::ranges::any_of(packages_, is_due)) Update(all_loaded_);
  }
  const std::shared_ptr<const Snapshot> now = published();
  if (const auto found = now->problems.find(id); found != now->problems.end()) return found->second;
  for (const Skipped& entry : now->skipped) {
    if (entry.path.filename() != id) continue;
    return absl::Status(
        entry.is_passing ? absl::StatusCode::kUnavailable : absl::StatusCode::kFailedPrecondition,
        absl::StrCat("the problem ", Quoted(id), " could not be loaded: ", entry.reason));
  }
  return absl::NotFoundError("no plugin has the problem " + Quoted(id));
}

absl::StatusOr<fs::path> PluginCatalog::FindFolder(const std::string& id) {
  const std::lock_guard lock(loading_);
  for (const auto& [folder, package] : packages_) {
    if (package.served != nullptr && package.served->problem.id == id) return folder;
  }
  return absl::NotFoundError("no plugin has the problem " + Quoted(id));
}

std::shared_ptr<const PluginCatalog::Snapshot> PluginCatalog::snapshot() {
  if (!all_loaded_) Refresh();
  return published();
}

std::shared_ptr<const PluginCatalog::Snapshot> PluginCatalog::published() const {
  const std::lock_guard lock(mutex_);
  return snapshot_;
}

void PluginCatalog::Update(bool all) {
  std::vector<fs::path> found;
  std::vector<Skipped> skipped;
  std::vector<fs::path> known;
  known.reserve(packages_.size());
  for (const auto& [folder, package] : packages_) known.push_back(folder);
  for (const fs::path& folder : folders_) ListPackages(folder, known, found, skipped);
  std::erase_if(
      found, [&](const fs::path& folder) { return !all && !wanted_.contains(folder.filename()); });
  std::erase_if(packages_,
                [&](const auto& entry) { return !std::ranges::count(found, entry.first); });

  std::vector<fs::path> changed;
  for (const fs::path& folder : found) {
    if (NeedsLoading(folder)) changed.push_back(folder);
  }
  Load(changed);
  for (const fs::path& folder : changed) {
    Package& package = packages_[folder];
    package.next_try = absl::InfiniteFuture();
    if (IsPassingError(package.error)) {
      package.next_try = SteadyNow() + kWaitAfterPassingError;
    } else if (!package.error.ok() && package.failures < std::ssize(kWaitsAfterFailure)) {
      package.next_try = SteadyNow() + kWaitsAfterFailure[package.failures++];
    }
  }
  Publish(found, std::move(skipped));
}

bool PluginCatalog::NeedsLoading(const fs::path& folder) {
  Package& package = packages_[folder];
  const absl::StatusOr<std::string> signature = FolderSignature(folder);
  const absl::StatusOr<std::string> library = FileSignature(package.library);
  if (!signature.ok() || !library.ok()) {
    if (package.signature.empty()) {
      package.error = signature.ok() ? library.status() : signature.status();
      package.next_try = SteadyNow();
    }
    return false;
  }
  if (package.signature == *signature && package.library_signature == *library)
    return package.next_try <= SteadyNow();
  package.signature = *signature;
  package.failures = 0;
  return true;
}

void PluginCatalog::Load(const std::vector<fs::path>& changed) {
  // Libraries load side by side, each once however many problems it serves.
  std::map<fs::path, std::pair<std::string, std::shared_future<LibraryResult>>> libraries;
  std::map<fs::path, Problem> problems;
  for (const fs::path& folder : changed) {
    Package& package = packages_[folder];
    absl::StatusOr<Problem> problem = ReadPluginPackage(folder, languages_);
    package.error = problem.status();
    package.library = problem.ok() ? problem->plugin.library : "";
    package.library_signature.clear();
    if (!problem.ok()) continue;
    auto& [signature, library] = libraries[package.library];
    if (!library.valid()) {
      signature = FileSignature(package.library).value_or("");
      // It is deferred if no thread can be had.
      library = std::async(std::launch::async | std::launch::deferred, PluginLibrary::Load,
                           package.library, sandbox_);
    }
    package.library_signature = signature;
    problems[folder] = *std::move(problem);
  }
  for (auto& [folder, problem] : problems) {
    Package& package = packages_[folder];
    auto loaded = Assemble(folder, std::move(problem), libraries[package.library].second.get(),
                           digests_ahead_);
    package.error = loaded.status();
    if (loaded.ok()) package.loaded = *std::move(loaded);
  }
}

void PluginCatalog::Publish(const std::vector<fs::path>& folders, std::vector<Skipped> skipped) {
  const std::shared_ptr<const Snapshot> previous = published();
  // In a collision the newcomer loses: what is in service stays, and each new version is held to
  // it.
  auto next = std::make_shared<Snapshot>(Snapshot{.skipped = std::move(skipped)});
  for (const auto& [folder, package] : packages_) {
    if (package.served != nullptr) next->problems[package.served->problem.id] = package.served;
  }
  for (const fs::path& folder : folders) {
    Package& package = packages_[folder];
    absl::Status error = package.error;
    if (package.loaded != package.served) {
      const absl::Status fits = CheckFits(*package.loaded, package.served.get(), *next);
      error.Update(fits);
      if (fits.ok()) {
        next->problems[package.loaded->problem.id] = package.served = package.loaded;
        spdlog::info("loaded {}", package.loaded->problem.id);
      }
    }
    const bool served = package.served != nullptr;
    if (!error.ok()) {
      next->skipped.push_back(
          {folder,
           absl::StrCat(Printable(error.message()), served ? "; the version before stays" : ""),
           IsPassingError(error)});
    }
  }
  for (const Skipped& entry : next->skipped) {
    if (std::ranges::count(previous->skipped, entry) > 0) continue;
    spdlog::warn("skipped {}: {}", Printable(entry.path.native()), entry.reason);
  }
  const std::lock_guard lock(mutex_);
  snapshot_ = std::move(next);
}

}  // namespace juiz
