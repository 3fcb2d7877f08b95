#include "services/workers/domjudge/kept_outputs.h"

#include "absl/strings/str_cat.h"
#include "services/base/digest.h"
#include "services/base/files.h"

namespace juiz::domjudge {
namespace {

namespace fs = std::filesystem;

// What a file takes on disk, apart from its content.
constexpr int64_t kFileOverheadBytes = 4 * kKiB;

KeptOutputs::Files FilesIn(const fs::path& folder) {
  KeptOutputs::Files files;
  std::error_code error;
  for (fs::recursive_directory_iterator item(folder, error); !error && item != end(item);
       item.increment(error)) {
    std::error_code not_a_file;
    const auto size = static_cast<int64_t>(item->file_size(not_a_file));
    if (!not_a_file)
      files[item->path().lexically_relative(folder)] = Content::AtPath(item->path(), size);
  }
  return files;
}

int64_t SizeOf(const KeptOutputs::Files& files) {
  int64_t bytes = 0;
  for (const auto& [name, content] : files) bytes += content.size() + kFileOverheadBytes;
  return bytes;
}

}  // namespace

fs::path KeptOutputs::FolderOf(const Task& task) const {
  return folder_ / absl::StrCat(task.judging, "-", Digest(task.uuid).substr(0, 16));
}

void KeptOutputs::Keep(const Task& task, const Files& files) {
  {
    const std::lock_guard lock(mutex_);
    if (used_bytes_ + SizeOf(files) > max_bytes_) Trim();
    used_bytes_ += SizeOf(files);
  }
  for (const auto& [name, content] : files) {
    if (const auto bytes = content.ReadAll(); bytes.ok())
      WriteFile(FolderOf(task) / name, *bytes).IgnoreError();
  }
}

KeptOutputs::Files KeptOutputs::Find(const Task& task) const { return FilesIn(FolderOf(task)); }

void KeptOutputs::Trim() {
  std::multimap<fs::file_time_type, fs::path, std::greater<>> newest_first;
  std::error_code error;
  for (fs::directory_iterator item(folder_, error); !error && item != end(item);
       item.increment(error))
    newest_first.emplace(item->last_write_time(error), item->path());
  used_bytes_ = 0;
  int64_t seen_bytes = 0;
  for (const auto& [time, path] : newest_first) {
    seen_bytes += SizeOf(FilesIn(path));
    if (seen_bytes <= max_bytes_ / 2) {
      used_bytes_ = seen_bytes;
    } else {
      fs::remove_all(path, error);
    }
  }
}

}  // namespace juiz::domjudge
