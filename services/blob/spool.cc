#include "services/blob/spool.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

#include "services/base/status.h"
#include "services/base/text.h"
#include "services/base/units.h"

namespace juiz {
namespace {

constexpr int64_t kMaxInMemory = 256 * kKiB;

}  // namespace

absl::Status Spool::Write(absl::string_view bytes) {
  if (std::ssize(bytes) > limit_ - size_) {
    return absl::OutOfRangeError(absl::StrCat("over the limit of ", FormatBytes(limit_)));
  }
  if (!failure_.ok()) return failure_;
  if (size_ + std::ssize(bytes) <= kMaxInMemory) {
    bytes_.append(bytes.data(), bytes.size());
  } else if (const absl::Status status = WriteToFile(bytes); !status.ok()) {
    const absl::Status failure = WithContext("the server cannot use its temporary files", status);
    failure_ = absl::ResourceExhaustedError(failure.message());
    return failure_;
  }
  size_ += std::ssize(bytes);
  return absl::OkStatus();
}

absl::Status Spool::WriteToFile(absl::string_view bytes) {
  if (!file_.valid()) {
    // Unlike O_TMPFILE, this works on every file system.
    std::string path = *folder_ / "spool-XXXXXX";
    file_ = Fd(mkostemp(path.data(), O_CLOEXEC));
    if (!file_.valid()) return ErrnoError(folder_->native());
    unlink(path.c_str());
    JUIZ_RETURN_IF_ERROR(WriteAll(file_.get(), std::exchange(bytes_, {})));
  }
  return WriteAll(file_.get(), bytes);
}

Content Spool::Take() {
  const int64_t size = std::exchange(size_, 0);
  failure_ = absl::OkStatus();
  return file_.valid() ? Content::OfFile(std::move(file_), size)
                       : Content(std::exchange(bytes_, {}));
}

}  // namespace juiz
