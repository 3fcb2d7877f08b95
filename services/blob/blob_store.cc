#include "services/blob/blob_store.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "services/base/digest.h"
#include "services/base/fd.h"
#include "services/base/file_lock.h"
#include "services/base/random.h"
#include "services/base/status.h"

namespace juiz {
namespace {

// Syncing the whole file system also waits for what others have written, so it pays only when it
// stands in for many syncs.
constexpr size_t kMostSyncedOneByOne = 64;

absl::Status Sync(const std::string& path, int (*sync)(int)) {
  JUIZ_ASSIGN_OR_RETURN(const Fd file, Open(path, O_RDONLY));
  return sync(file.get()) == 0 ? absl::OkStatus() : ErrnoError("cannot sync " + path);
}

absl::Status Rename(const std::string& from, const std::string& to) {
  return std::rename(from.c_str(), to.c_str()) == 0 ? absl::OkStatus()
                                                    : ErrnoError("cannot create " + to);
}

std::set<std::string> NamesIn(const std::filesystem::path& folder) {
  std::set<std::string> names;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; entry != end;
       entry.increment(error))
    names.insert(entry->path().filename());
  return names;
}

bool IsSecretName(const std::string& name) { return IsDigest(name + name); }

}  // namespace

bool IsDigest(absl::string_view text) {
  return text.size() == 64 && text.find_first_not_of("0123456789abcdef") == text.npos;
}

absl::Status CheckStored(const Content& content) {
  ContentReader reader(content);
  reader.Next();
  return reader.status();
}

absl::StatusOr<BlobStore> BlobStore::Open(const std::filesystem::path& parent) {
  std::set<std::string> names = NamesIn(parent);
  if (names.size() == 1 && IsSecretName(*names.begin())) return BlobStore(parent / *names.begin());

  JUIZ_RETURN_IF_ERROR(MakeFolders(parent));
  JUIZ_ASSIGN_OR_RETURN(const Fd lock, juiz::Open(parent, O_RDONLY | O_DIRECTORY));
  if (fchmod(lock.get(), 0700) != 0) return ErrnoError(parent.native());
  JUIZ_RETURN_IF_ERROR(WithContext(parent.native(), LockWithin(lock, LOCK_EX, absl::Seconds(10))));
  names = NamesIn(parent);
  const auto found = std::ranges::find_if(names, IsSecretName);
  BlobStore store(parent / (found == names.end() ? RandomHex(16) : *found));
  JUIZ_RETURN_IF_ERROR(MakeFolders(store.folder()));
  JUIZ_RETURN_IF_ERROR(Sync(parent, fsync));
  // If this is cut short, the next call goes on with it.
  for (const std::string& name : names) {
    if (IsDigest(name)) JUIZ_RETURN_IF_ERROR(Rename(parent / name, store.PathOf(name)));
  }
  return store;
}

bool BlobStore::Has(const Blob& blob) const {
  struct stat file{};
  return stat(PathOf(blob.digest).c_str(), &file) == 0 && file.st_size == blob.size;
}

absl::Status BlobStore::Remove(const std::string& digest) const {
  const std::string path = PathOf(digest);
  if (unlink(path.c_str()) == 0 || errno == ENOENT) return absl::OkStatus();
  return ErrnoError("cannot remove " + path);
}

absl::Status BlobStore::RemoveIfDamaged(const Blob& blob) const {
  if (!Has(blob)) return absl::OkStatus();
  const absl::Status checked = CheckStored(ContentOf(blob, std::make_shared<BlobHold>()));
  // It may have been collected meanwhile.
  if (!Has(blob)) return absl::OkStatus();
  return absl::IsDataLoss(checked) ? Remove(blob.digest) : checked;
}

std::string BlobBatch::StagedPath(absl::string_view name) const {
  return absl::StrCat(staging_.path().native(), "/", name);
}

absl::StatusOr<Blob> BlobBatch::Add(ByteSource& source, absl::string_view expected) {
  std::unique_lock lock(mutex_);
  const std::string path = StagedPath(absl::StrCat(++begun_));
  lock.unlock();

  JUIZ_ASSIGN_OR_RETURN(const Fd file, Open(path, O_WRONLY | O_CREAT | O_EXCL, 0444));
  Digester digester;
  Blob blob;
  for (absl::string_view piece = source.Next(); !piece.empty(); piece = source.Next()) {
    digester.Add(piece);
    blob.size += std::ssize(piece);
    JUIZ_RETURN_IF_ERROR(WithContext(path, WriteAll(file.get(), piece)));
  }
  JUIZ_RETURN_IF_ERROR(source.status());
  blob.digest = digester.Finish();
  if (!expected.empty() && blob.digest != expected) {
    return absl::InvalidArgumentError("its bytes do not have the digest that was given for them");
  }

  lock.lock();
  JUIZ_RETURN_IF_ERROR(Rename(path, StagedPath(blob.digest)));
  waiting_.insert(blob.digest);
  return blob;
}

absl::Status BlobBatch::Commit() {
  const std::lock_guard lock(mutex_);
  const std::set<std::string> digests = std::exchange(waiting_, {});
  if (digests.size() > kMostSyncedOneByOne) {
    JUIZ_RETURN_IF_ERROR(Sync(staging_.path(), syncfs));
  } else {
    for (const std::string& digest : digests) JUIZ_RETURN_IF_ERROR(Sync(StagedPath(digest), fsync));
  }
  for (const std::string& digest : digests) {
    JUIZ_RETURN_IF_ERROR(Rename(StagedPath(digest), store_.PathOf(digest)));
  }
  // Even with nothing new: a file that the caller found here may have been named a moment ago.
  return Sync(store_.folder(), fsync);
}

}  // namespace juiz
