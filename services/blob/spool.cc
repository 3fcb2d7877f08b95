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

absl::Status CannotSpool(const absl::Status& status) {
  return absl::ResourceExhaustedError(
      absl::StrCat("the server cannot use its temporary files: ", status.message()));
}

}  // namespace

absl::Status Spool::Write(absl::string_view bytes) {
  if (std::ssize(bytes) > limit_ - size_) {
    return absl::OutOfRangeError(absl::StrCat("over the limit of ", FormatBytes(limit_)));
  }
  size_ += std::ssize(bytes);
  if (size_ <= kMaxInMemory) {
    bytes_.append(bytes.data(), bytes.size());
    return absl::OkStatus();
  }
  absl::Status status;
  if (!file_.valid()) {
    // Unlike O_TMPFILE, this works on every file system.
    std::string path = *folder_ / "spool-XXXXXX";
    file_ = Fd(mkostemp(path.data(), O_CLOEXEC));
    if (!file_.valid()) return CannotSpool(ErrnoError(folder_->native()));
    unlink(path.c_str());
    status = WriteAll(file_.get(), std::exchange(bytes_, {}));
  }
  if (status.ok()) status = WriteAll(file_.get(), bytes);
  return status.ok() ? status : CannotSpool(status);
}

Content Spool::Take() {
  const int64_t size = std::exchange(size_, 0);
  return file_.valid() ? Content::OfFile(std::move(file_), size)
                       : Content(std::exchange(bytes_, {}));
}

}  // namespace juiz
