#include "client/transfer/output_sender.h"

#include <filesystem>
#include <set>

#include "client/exit.h"
#include "client/report/terminal.h"
#include "client/transfer/input_file.h"
#include "services/base/api_limits.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/testset/file_tree.h"

namespace juiz::client {

absl::StatusOr<std::vector<OutputFile>> ListOutputs(const std::vector<std::string>& paths) {
  std::vector<OutputFile> files;
  std::set<std::string> names;
  int64_t bytes = 0;
  std::error_code error;
  // A file keeps its folders in its name, since they may say which test is meant.
  const auto add = [&](const std::filesystem::path& name, const std::string& path) {
    if (!names.insert(name.lexically_normal()).second) return;
    files.push_back({name.lexically_normal(), path});
    const auto size = static_cast<int64_t>(std::filesystem::file_size(path, error));
    bytes += error ? 0 : size;
  };
  for (const std::string& path : paths) {
    if (!std::filesystem::is_directory(path, error)) {
      if (!std::filesystem::is_regular_file(path, error))
        return absl::InvalidArgumentError(path + " is no file or folder");
      add(path, path);
      continue;
    }
    const absl::StatusOr<FileTree> tree = FileTree::Open(path, {.follow_outside_links = true});
    if (!tree.ok()) return Unusable(tree.status());
    if (tree->files().empty()) return absl::InvalidArgumentError(path + " holds no file");
    for (const std::string& file : tree->files())
      add(std::filesystem::path(path) / file, tree->DiskPath(file));
  }
  if (bytes <= kMaxOutputsBytes && std::ssize(files) <= kMaxOutputFiles) return files;
  return absl::InvalidArgumentError(absl::StrCat(
      "the outputs have ", Counted(files.size(), "file"), " of ", FormatBytes(bytes),
      ", and may have ", kMaxOutputFiles, " of ", FormatBytes(kMaxOutputsBytes), " in all"));
}

absl::Status SendOutputs(const std::vector<OutputFile>& files,
                         absl::FunctionRef<bool(v1::OutputPiece&)> send,
                         const Cancellation& cancellation) {
  for (const OutputFile& file : files) {
    JUIZ_ASSIGN_OR_RETURN(InputFile input, InputFile::Open(file.path, kMaxOutputsBytes));
    do {
      v1::OutputPiece piece;
      piece.set_name(file.name);
      JUIZ_RETURN_IF_ERROR(input.Read(*piece.mutable_content(), cancellation));
      if (!send(piece)) return absl::OkStatus();
    } while (!input.ended());
  }
  return absl::OkStatus();
}

}  // namespace juiz::client
