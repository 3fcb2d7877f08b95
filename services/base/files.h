// Whole files, temporary folders, and where Juiz's own files are.

#ifndef JUIZ_SERVICES_BASE_FILES_H_
#define JUIZ_SERVICES_BASE_FILES_H_

#include <filesystem>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace juiz {

absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path);

// From the descriptor's position to its end.
absl::StatusOr<std::string> ReadToEnd(int fd);

// Creates or replaces the file, and the folders that lead to it.
absl::Status WriteFile(const std::filesystem::path& path, absl::string_view bytes);

absl::Status MakeFolders(const std::filesystem::path& path);

// A new folder that only its owner can enter, removed with all that it holds.
class TempDir {
 public:
  static absl::StatusOr<TempDir> Create(const std::filesystem::path& parent);
  // In TMPDIR, or else /tmp.
  static absl::StatusOr<TempDir> Create();

  TempDir(TempDir&& other) noexcept : path_(std::exchange(other.path_, {})) {}
  TempDir& operator=(TempDir&& other) noexcept {
    std::swap(path_, other.path_);
    return *this;
  }
  ~TempDir();

  // For a program that is about to end with no unwinding: removes every one that lives.
  static void RemoveAll();

  const std::filesystem::path& path() const { return path_; }

 private:
  explicit TempDir(std::filesystem::path path) : path_(std::move(path)) {}

  std::filesystem::path path_;
};

// The folder that holds bin/, lib/ and libexec/: the parent of the running program's folder.
std::filesystem::path InstallRoot();

}  // namespace juiz

#endif  // JUIZ_SERVICES_BASE_FILES_H_
