#include "services/workers/dmoj/problem_folders.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <deque>

#include "services/base/digest.h"
#include "services/base/package_limits.h"
#include "services/base/status.h"
#include "services/blob/file_stamp.h"
#include "services/problem/chores.h"
#include "services/testset/file_tree.h"
#include "services/testset/folder.h"

namespace juiz::dmoj {
namespace {

// Links may make a folder that holds itself.
constexpr int kDeepestProblem = 4;

// Hands the library a folder on this machine.
class LocalOwner final : public PackageOwner {
 public:
  explicit LocalOwner(const Cancellation& cancellation) : cancellation_(cancellation) {}

  absl::StatusOr<Blob> Add(const Content& content) {
    Digester digester;
    ContentReader reader(content);
    for (absl::string_view piece = reader.Next(); !piece.empty(); piece = reader.Next()) {
      if (cancellation_.cancelled()) return absl::CancelledError("cancelled");
      digester.Add(piece);
    }
    JUIZ_RETURN_IF_ERROR(reader.status());
    Blob blob{digester.Finish(), content.size()};
    contents_[blob.digest] = content;
    return blob;
  }

  absl::Status Transfer(Draft* draft) override {
    if (draft == nullptr) return absl::OkStatus();
    for (const Blob& blob : draft->missing()) {
      ContentReader reader(contents_.at(blob.digest));
      JUIZ_RETURN_IF_ERROR(draft->Receive(blob, reader));
    }
    return absl::OkStatus();
  }
  void Report(const std::string& /*progress*/) override {}
  const Cancellation& cancellation() const override { return cancellation_; }

 private:
  const Cancellation& cancellation_;
  std::map<std::string, Content> contents_;
};

Library::Found Import(Library& library, const std::string& code, const Package& package,
                      bool only_pretests, const Cancellation& cancellation) {
  LocalOwner owner(cancellation);
  Manifest checked(code);
  for (const auto& [path, file] : package) {
    JUIZ_ASSIGN_OR_RETURN(const Blob blob, owner.Add(file.content));
    JUIZ_RETURN_IF_ERROR(checked.Add(path, {blob, file.executable}));
  }
  FileList files = checked.files();
  JUIZ_ASSIGN_OR_RETURN(files[kDmojMark].blob, owner.Add(Content(only_pretests ? "pretests" : "")));
  return library.Import("", Manifest(code, std::move(files)), owner);
}

}  // namespace

void ProblemFolders::Scan() {
  std::map<std::string, Folder> found;
  for (const std::filesystem::path& root : roots_) {
    std::deque<std::pair<std::filesystem::path, int>> waiting = {{root, 0}};
    for (; !waiting.empty(); waiting.pop_front()) {
      const auto [path, depth] = waiting.front();
      struct stat facts{};
      if (stat(path.c_str(), &facts) != 0 || !S_ISDIR(facts.st_mode)) continue;
      if (access((path / "init.yml").c_str(), R_OK) == 0) {
        found.try_emplace(path.filename(), Folder{path, facts.st_mtime});
      } else if (depth < kDeepestProblem) {
        auto entries = ListFolder(path).value_or(std::vector<FolderEntry>());
        std::ranges::sort(entries, {}, &FolderEntry::name);
        for (const FolderEntry& entry : entries) {
          if (entry.kind != FolderEntry::Kind::kFile)
            waiting.emplace_back(path / entry.name, depth + 1);
        }
      }
    }
  }
  const std::lock_guard lock(mutex_);
  folders_ = std::move(found);
  std::erase_if(imported_,
                [&](const auto& entry) { return !folders_.contains(entry.first.first); });
}

std::map<std::string, int64_t> ProblemFolders::List() const {
  const std::lock_guard lock(mutex_);
  std::map<std::string, int64_t> list;
  for (const auto& [code, folder] : folders_) list[code] = folder.changed;
  return list;
}

Library::Found ProblemFolders::Load(const std::string& code, bool only_pretests,
                                    const Cancellation& cancellation) {
  std::unique_lock lock(mutex_);
  if (!folders_.contains(code))
    return absl::NotFoundError("no folder holds the problem " + Quoted(code));
  const Folder folder = folders_.at(code);
  const Imported earlier = imported_[{code, only_pretests}];
  lock.unlock();

  // The folders are the operator's own, so their links may lead anywhere.
  JUIZ_ASSIGN_OR_RETURN(const FileTree tree,
                        FileTree::Open(folder.path, {.max_files = kMaxPackageFiles,
                                                     .follow_outside_links = true,
                                                     .list_bad_links = true}));
  FileStamp stamp;
  Package package;
  for (const std::string& path : tree.files()) {
    struct stat facts{};
    // The importer says so if the problem needs a file that cannot be read.
    if (stat(tree.DiskPath(path).c_str(), &facts) != 0 ||
        access(tree.DiskPath(path).c_str(), R_OK) != 0)
      continue;
    stamp.Add(facts);
    package[path] = {.content = Content::AtPath(tree.DiskPath(path), facts.st_size),
                     .executable = tree.executable(path)};
  }
  if (!earlier.version.empty() && earlier.stamp == stamp.value()) {
    Library::Found found = Ask<Library::Found>([&](const auto& reply) {
                             library_.Find("@" + earlier.version, reply);
                           }).get();
    if (found.ok()) return found;
  }
  JUIZ_ASSIGN_OR_RETURN(auto loaded, Import(library_, code, package, only_pretests, cancellation));
  lock.lock();
  imported_[{code, only_pretests}] = {stamp.value(), stamp.is_settled() ? loaded->version : ""};
  return loaded;
}

}  // namespace juiz::dmoj
