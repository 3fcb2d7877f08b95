#include "services/blob/content.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "services/base/status.h"
#include "services/base/units.h"

namespace juiz {

Content Content::OfFile(Fd file, int64_t size) {
  Content content;
  content.file_ = std::make_shared<File>(File{.fd = std::move(file), .size = size});
  return content;
}

Content Content::AtPath(std::string path, int64_t size, std::shared_ptr<const void> keep) {
  Content content;
  content.file_ =
      std::make_shared<File>(File{.path = std::move(path), .size = size, .keep = std::move(keep)});
  return content;
}

absl::StatusOr<std::string> Content::ReadAll() const {
  ContentReader reader(*this);
  StringSink sink;
  JUIZ_RETURN_IF_ERROR(Copy(reader, sink));
  return std::move(sink.bytes);
}

absl::string_view ContentReader::Next() {
  if (offset_ == content_.size() || !status_.ok()) return {};
  if (!content_.file_) {
    offset_ = content_.size();
    return content_.bytes_;
  }
  status_ = ReadFile();
  if (!status_.ok()) return {};
  offset_ += std::ssize(piece_);
  return piece_;
}

std::string ContentReader::TakeNext() {
  const absl::string_view piece = Next();
  return content_.file_ && !piece.empty() ? std::exchange(piece_, {}) : std::string(piece);
}

absl::Status ContentReader::ReadFile() {
  const Content::File& file = *content_.file_;
  if (!file.fd.valid() && !opened_.valid()) {
    JUIZ_ASSIGN_OR_RETURN(opened_, Open(file.path, O_RDONLY));
  }
  const int fd = file.fd.valid() ? file.fd.get() : opened_.get();
  piece_.resize(std::min(256 * kKiB, file.size - offset_));
  const ssize_t count = TEMP_FAILURE_RETRY(pread(fd, piece_.data(), piece_.size(), offset_));
  if (count < 0) return ErrnoError("cannot read a stored file");
  if (count == 0) return absl::DataLossError("a stored file has been cut short");
  piece_.resize(count);
  return absl::OkStatus();
}

}  // namespace juiz
