#include "services/judge/output_files.h"

#include <fcntl.h>

#include "absl/strings/str_cat.h"
#include "services/base/api_limits.h"
#include "services/base/digest.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/testset/tree_limits.h"

namespace juiz {

absl::Status OutputFiles::Append(const std::string& name, absl::string_view bytes) {
  const bool is_new = files_.empty() || files_.back().name != name;
  if (name.empty() || name.size() > kMaxTreePathBytes) {
    return absl::InvalidArgumentError(
        absl::StrCat("an output needs a name, of at most ", kMaxTreePathBytes, " bytes"));
  }
  content_bytes_ += std::ssize(bytes);
  if (content_bytes_ > kMaxOutputsBytes || std::ssize(files_) + is_new > kMaxOutputFiles) {
    return absl::ResourceExhaustedError(absl::StrCat("the outputs may have ", kMaxOutputFiles,
                                                     " files, of ", FormatBytes(kMaxOutputsBytes),
                                                     " in all; send fewer or smaller ones"));
  }
  if (!folder_) {
    JUIZ_ASSIGN_OR_RETURN(folder_, TempDir::Create());
  }
  if (is_new) files_.push_back({name});
  const std::filesystem::path path = folder_->path() / absl::StrCat(files_.size());
  if (is_new) {
    JUIZ_ASSIGN_OR_RETURN(last_file_, Open(path, O_WRONLY | O_CREAT | O_EXCL));
  }
  JUIZ_RETURN_IF_ERROR(WriteAll(last_file_.get(), bytes));
  Content& content = files_.back().content;
  content = Content::AtPath(path, content.size() + std::ssize(bytes));
  bytes_ += std::ssize(bytes) + (is_new ? std::ssize(name) : 0);
  return absl::OkStatus();
}

absl::StatusOr<std::string> OutputFiles::Digest() const {
  Digester digester;
  for (const CodeFile& file : files_) {
    digester.Add(absl::StrCat(file.name.size(), " ", file.content.size(), " ", file.name));
    ContentReader reader(file.content);
    for (absl::string_view piece = reader.Next(); !piece.empty(); piece = reader.Next())
      digester.Add(piece);
    JUIZ_RETURN_IF_ERROR(reader.status());
  }
  return digester.Finish();
}

}  // namespace juiz
