#include "services/library/library.h"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "absl/time/clock.h"
#include "services/authoring/finish.h"
#include "services/authoring/package_schema.h"
#include "services/authoring/test_plan/build.h"
#include "services/base/package_limits.h"
#include "services/base/reasons.h"
#include "services/base/spelling.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/problem/importer.h"
#include "services/problem/plugin_package.h"

namespace juiz {
namespace {

constexpr int kStoreThreads = 4;
constexpr size_t kMostRecent = 64;
constexpr absl::Duration kRecentFor = absl::Minutes(1);

std::string NameOf(const std::string& id, const std::string& version) {
  return id.empty() ? "@" + version : id;
}

Library::Found Load(const LanguageRegistry& languages, const std::string& id,
                    const std::string& version, const ProblemStore::Version& stored,
                    const Cancellation& cancellation) {
  absl::StatusOr<Problem> problem =
      ReadFinishedPackage(stored.package, languages, stored.name, cancellation);
  if (absl::IsCancelled(problem.status())) return problem.status();
  auto schema = ReadPackageSchema(stored.package);
  // An importer may take a file that it cannot read for one that says nothing.
  if (stored.hold->read_failed) {
    const absl::Status files = stored.CheckFiles();
    if (files.ok()) return absl::UnavailableError("a stored file could not be read; try again");
    return absl::FailedPreconditionError(
        absl::StrCat("cannot load ", Quoted(NameOf(id, version)), ": ", files.message()));
  }
  if (!problem.ok()) {
    return absl::FailedPreconditionError(
        absl::StrCat("the problem ", Quoted(NameOf(id, version)),
                     " must be imported again: ", problem.status().message()));
  }
  JUIZ_RETURN_IF_ERROR(schema.status());
  problem->id = id;
  return std::make_shared<LoadedProblem>(LoadedProblem{
      .problem = *std::move(problem), .version = version, .schema = *std::move(schema)});
}

}  // namespace

Library::Library(Judge& judge, ProblemStore& store,
                 std::vector<std::filesystem::path> plugin_folders, PluginCatalog::Loading loading)
    : judge_(judge),
      store_(store),
      plugins_(std::move(plugin_folders), judge.languages(), judge.sandbox(), loading),
      store_threads_(kStoreThreads) {}

void Library::Find(const std::string& name, std::function<void(Found)> done) {
  Found plugin = plugins_.Find(name);
  if (plugin.ok()) return done(std::move(plugin));
  Done answer = [this, name, done = std::move(done), no_plugin = plugin.status()](Found imported) {
    if (!absl::IsNotFound(imported.status()) || name.starts_with('@'))
      return done(std::move(imported));
    done(absl::IsNotFound(no_plugin) ? NoSuchProblem(name) : no_plugin);
  };
  store_threads_.Post([this, name, answer = std::move(answer)] { FindImported(name, answer); });
}

// Whoever may name a problem may also list the ids, so the suggestion gives nothing away.
absl::Status Library::NoSuchProblem(const std::string& id) {
  const v1::ListProblemsResponse list = ListNow().value_or(v1::ListProblemsResponse());
  std::vector<std::string> ids;
  for (const v1::Problem& problem : list.problems()) ids.push_back(problem.id());
  if (std::ranges::count(ids, id) > 0) {
    return absl::NotFoundError(
        absl::StrCat("there is no imported problem ", Quoted(id),
                     "; a plugin's problem goes when its folder is removed"));
  }
  return WithReason(
      reason::kNoSuchProblem,
      absl::NotFoundError(absl::StrCat("there is no problem ", Quoted(id), DidYouMean(id, ids))));
}

void Library::FindImported(const std::string& name, Done done) {
  const absl::StatusOr<ProblemStore::Edition> edition = store_.Resolve(name);
  if (!edition.ok()) return done(edition.status());

  std::unique_lock lock(mutex_);
  const auto found = recent_.find(name);
  // Opening a version again mends a cluster node's copy of it.
  if (found != recent_.end() && found->second.edition == edition->number &&
      !found->second.hold->read_failed) {
    found->second.used = absl::Now();
    Found loaded = found->second.loaded;
    lock.unlock();
    ++hits_;
    return done(std::move(loaded));
  }
  std::vector<Done>& waiters = waiters_[{name, edition->number}];
  waiters.push_back(std::move(done));
  if (waiters.size() > 1) return;
  std::erase_if(loaders_, [](const std::future<void>& loader) {
    return loader.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
  loaders_.push_back(
      std::async(std::launch::async, &Library::LoadForWaiters, this, name, *edition));
}

void Library::LoadForWaiters(const std::string& name, const ProblemStore::Edition& edition) {
  // A download may need their room.
  ForgetUnused();
  const std::string id = name.starts_with('@') ? "" : name;
  absl::StatusOr<ProblemStore::Version> stored = store_.Open(edition.version, closing_);
  std::string version = edition.version;
  // The id may have moved on meanwhile.
  while (absl::IsNotFound(stored.status())) {
    const absl::StatusOr<ProblemStore::Edition> now = store_.Resolve(name);
    if (!now.ok()) stored = now.status();
    if (!now.ok() || now->version == version) break;
    version = now->version;
    stored = store_.Open(version, closing_);
  }
  const Found loaded =
      stored.ok() ? Load(judge_.languages(), id, version, *stored, closing_) : stored.status();
  if (loaded.ok()) Remember(name, *stored, *loaded);

  std::unique_lock lock(mutex_);
  const std::vector<Done> waiters = std::move(waiters_.extract({name, edition.number}).mapped());
  lock.unlock();
  if (loaded.ok()) (stored->downloaded ? misses_ : hits_) += std::ssize(waiters);
  for (const Done& done : waiters) done(loaded);
}

void Library::Remember(const std::string& name, const ProblemStore::Version& stored,
                       std::shared_ptr<const LoadedProblem> loaded) {
  const std::lock_guard lock(mutex_);
  recent_[name] = {stored.number, stored.hold, std::move(loaded), absl::Now()};
  if (recent_.size() <= kMostRecent) return;
  recent_.erase(
      std::ranges::min_element(recent_, {}, [](const auto& entry) { return entry.second.used; }));
}

void Library::ForgetUnused() {
  const std::lock_guard lock(mutex_);
  const absl::Time now = absl::Now();
  std::erase_if(recent_, [&](const auto& entry) { return now - entry.second.used > kRecentFor; });
}

void Library::List(std::function<void(absl::StatusOr<v1::ListProblemsResponse>)> done) {
  store_threads_.Post([this, done = std::move(done)] { done(ListNow()); });
}

absl::StatusOr<v1::ListProblemsResponse> Library::ListNow() {
  v1::ListProblemsResponse list;
  const auto skip = [&](const std::string& path, const std::string& reason) {
    v1::SkippedProblem& skipped = *list.add_skipped();
    skipped.set_path(path);
    skipped.set_reason(reason);
  };
  const std::shared_ptr<const PluginCatalog::Snapshot> plugins = plugins_.snapshot();
  for (const auto& [id, loaded] : plugins->problems) *list.add_problems() = Describe(*loaded);
  for (const PluginCatalog::Skipped& entry : plugins->skipped) skip(entry.path, entry.reason);

  JUIZ_ASSIGN_OR_RETURN(const std::vector<ProblemStore::Listed> imported, store_.List());
  for (const ProblemStore::Listed& entry : imported) {
    if (plugins->problems.contains(entry.id)) {
      skip(entry.id, "this imported problem has the id of a plugin's");
      continue;
    }
    v1::Problem& problem = *list.add_problems();
    if (!problem.ParseFromString(entry.summary)) {
      return absl::DataLossError(absl::StrCat("the record of ", entry.id, " is damaged"));
    }
    problem.set_id(entry.id);
    // Release 1.0.0 stored no kind.
    if (problem.submission_kind() == v1::Problem::SUBMISSION_KIND_UNSPECIFIED)
      problem.set_submission_kind(v1::Problem::SUBMISSION_KIND_PROGRAM);
  }
  auto& problems = *list.mutable_problems();
  std::sort(problems.pointer_begin(), problems.pointer_end(),
            [](const v1::Problem* a, const v1::Problem* b) { return a->id() < b->id(); });
  return list;
}

void Library::Delete(const std::string& id, std::function<void(absl::Status)> done) {
  store_threads_.Post([this, id, done = std::move(done)] {
    const absl::Status status = store_.Delete(id);
    if (status.ok()) {
      std::unique_lock lock(mutex_);
      recent_.erase(id);
      lock.unlock();
      Collect();
    }
    done(absl::IsNotFound(status) ? NoSuchProblem(id) : status);
  });
}

Library::Found Library::Import(const std::string& id, const Manifest& manifest,
                               PackageOwner& owner) {
  if (!id.empty()) JUIZ_RETURN_IF_ERROR(CheckProblemId(id));
  if (plugins_.Find(id).ok()) {
    return absl::AlreadyExistsError(absl::StrCat("a plugin's problem has the id ", Quoted(id)));
  }
  const std::string version = manifest.Version();
  absl::StatusOr<ProblemStore::Version> stored = store_.Open(version, owner.cancellation());
  const bool is_new = absl::IsNotFound(stored.status());
  if (!is_new && !absl::IsDataLoss(stored.status())) JUIZ_RETURN_IF_ERROR(stored.status());

  Found loaded = absl::NotFoundError("");
  // Importing again is how a person mends a problem.
  if (stored.ok() && stored->CheckFiles().ok())
    loaded = Load(judge_.languages(), id, version, *stored, owner.cancellation());
  // A caller that has left says nothing of the stored copy.
  if (absl::IsCancelled(loaded.status())) return loaded;
  if (loaded.ok()) {
    JUIZ_RETURN_IF_ERROR(owner.Transfer(nullptr));
  } else {
    JUIZ_RETURN_IF_ERROR(store_.Scrub(manifest));
    JUIZ_ASSIGN_OR_RETURN(stored, Build(manifest, /*replace=*/!is_new, owner));
    JUIZ_ASSIGN_OR_RETURN(loaded,
                          Load(judge_.languages(), id, version, *stored, owner.cancellation()));
  }
  // Contestants can submit to an id, so its package must be finished. One that is not has a notice.
  if (!id.empty() && !(*loaded)->problem.notices.empty()) {
    JUIZ_RETURN_IF_ERROR(ReadPackage(stored->package, judge_.languages(), stored->name,
                                     {.cancellation = &owner.cancellation()})
                             .status());
  }
  if (!id.empty()) JUIZ_RETURN_IF_ERROR(store_.Point(id, version));
  Remember(NameOf(id, version), *stored, *loaded);
  Collect();
  return loaded;
}

absl::StatusOr<Package> Library::ReadFiles(const LoadedProblem& loaded,
                                           const Cancellation& cancellation) {
  if (loaded.plugin != nullptr) {
    JUIZ_ASSIGN_OR_RETURN(const auto folder, plugins_.FindFolder(loaded.problem.id));
    return ReadPluginFiles(folder);
  }
  JUIZ_ASSIGN_OR_RETURN(ProblemStore::Version stored, store_.Open(loaded.version, cancellation));
  return std::move(stored.package);
}

absl::StatusOr<TestBuild> Library::BuildTests(const Manifest& manifest, bool rebuilds,
                                              PackageOwner& owner) {
  JUIZ_ASSIGN_OR_RETURN(const std::unique_ptr<Draft> draft, Receive(manifest, owner));
  JUIZ_ASSIGN_OR_RETURN(const Package package, draft->Commit());
  JuryRuns runs(judge_, owner.cancellation(),
                [&](const std::string& progress) { owner.Report(progress); });
  return juiz::BuildTests(package, {.rebuilds = rebuilds, .validates = true}, *draft, runs);
}

absl::StatusOr<std::unique_ptr<Draft>> Library::Receive(const Manifest& manifest,
                                                        PackageOwner& owner) {
  JUIZ_ASSIGN_OR_RETURN(std::unique_ptr<Draft> draft, store_.Begin(manifest, owner.cancellation()));
  // Not before: the draft keeps the files that it shares with older versions.
  Collect();
  JUIZ_RETURN_IF_ERROR(owner.Transfer(draft.get()));
  return draft;
}

absl::StatusOr<ProblemStore::Version> Library::Build(const Manifest& manifest, bool replace,
                                                     PackageOwner& owner) {
  JUIZ_ASSIGN_OR_RETURN(const std::unique_ptr<Draft> draft, Receive(manifest, owner));
  JuryRuns runs(judge_, owner.cancellation(),
                [&](const std::string& progress) { owner.Report(progress); });
  JUIZ_ASSIGN_OR_RETURN(Problem problem, FinishPackage(*draft, manifest.name(), runs));
  if (owner.cancellation().cancelled()) return absl::CancelledError();
  const std::string version = manifest.Version();
  const v1::Problem summary = Describe({.problem = std::move(problem), .version = version});
  JUIZ_RETURN_IF_ERROR(draft->Finish(summary.SerializeAsString(), replace));

  // Another import of the same package may have finished first, with other timings.
  return store_.Open(version, owner.cancellation());
}

void Library::Collect() {
  ForgetUnused();
  if (const absl::Status status = store_.Collect(); !status.ok()) {
    spdlog::error("cannot remove unused files: {}", Printable(status.message()));
  }
}

}  // namespace juiz
