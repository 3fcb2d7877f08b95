#include "services/problem/unpack.h"

#include <fcntl.h>

#include "services/base/files.h"
#include "services/base/status.h"

namespace juiz {

absl::StatusOr<UnpackedFiles> Unpack(const Content& archive, const TreeOptions& options) {
  JUIZ_ASSIGN_OR_RETURN(const TempDir folder, TempDir::Create());
  const std::filesystem::path path = folder.path() / "archive";
  JUIZ_ASSIGN_OR_RETURN(const Fd copy, Open(path, O_WRONLY | O_CREAT));
  ContentReader reader(archive);
  for (absl::string_view piece = reader.Next(); !piece.empty(); piece = reader.Next())
    JUIZ_RETURN_IF_ERROR(WriteAll(copy.get(), piece));
  JUIZ_RETURN_IF_ERROR(reader.status());

  JUIZ_ASSIGN_OR_RETURN(FileTree tree, FileTree::OpenArchive(path, options));
  std::vector<CodeFile> files;
  for (const std::string& name : tree.files()) {
    std::error_code error;
    const auto size = static_cast<int64_t>(std::filesystem::file_size(tree.DiskPath(name), error));
    if (error) return absl::InternalError("an unpacked file is gone: " + error.message());
    files.push_back({name, Content::AtPath(tree.DiskPath(name), size)});
  }
  return UnpackedFiles{std::move(tree), std::move(files)};
}

}  // namespace juiz
