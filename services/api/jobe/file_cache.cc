#include "services/api/jobe/file_cache.h"

#include <fcntl.h>
#include <unistd.h>

#include "services/base/digest.h"
#include "services/base/status.h"
#include "services/runner/program/build_step.h"

namespace juiz::jobe {
namespace {

constexpr char kStoredName[] = "file";

std::string KeyOf(const std::string& caller, const std::string& id) {
  return Digest(caller + "/" + id);
}

}  // namespace

// An entry's log is the digest of its file.
absl::Status FileCache::Put(const std::string& caller, const std::string& id,
                            const std::string& bytes) const {
  const std::string key = KeyOf(caller, id);
  const std::string digest = Digest(bytes);
  if (const auto old = cache_.Find(key); old && old->log != digest) cache_.Forget(key);
  const auto copy = [&]() -> absl::StatusOr<Build> {
    JUIZ_ASSIGN_OR_RETURN(auto files, SealSources({{kStoredName, Content(bytes)}}));
    return Build{.succeeded = true, .log = digest, .files = std::move(files)};
  };
  return cache_.Get(key, {}, copy).status();
}

std::optional<Content> FileCache::Find(const std::string& caller, const std::string& id) const {
  const std::optional<BuildCache::Result> found = cache_.Find(KeyOf(caller, id));
  if (!found) return std::nullopt;
  absl::StatusOr<Fd> file = Open(found->entry->files / kStoredName, O_RDONLY);
  if (!file.ok()) return std::nullopt;
  const off_t size = lseek(file->get(), 0, SEEK_END);
  return Content::OfFile(*std::move(file), size);
}

}  // namespace juiz::jobe
