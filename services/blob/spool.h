#ifndef JUIZ_SERVICES_BLOB_SPOOL_H_
#define JUIZ_SERVICES_BLOB_SPOOL_H_

#include <cstdint>
#include <filesystem>
#include <string>

#include "services/base/fd.h"
#include "services/base/stream.h"
#include "services/blob/content.h"

namespace juiz {

// Gathers a content: in memory while it is small, then in a file with no name, which a crash cannot
// leave behind.
class Spool final : public ByteSink {
 public:
  // `folder` must outlive the spool.
  Spool(const std::filesystem::path& folder, int64_t limit) : folder_(&folder), limit_(limit) {}

  // OUT_OF_RANGE, and only that, means that the bytes would pass the limit. None of them are kept
  // then. Any other error is final: bytes have been lost, and every write fails until Take().
  absl::Status Write(absl::string_view bytes) override;

  int64_t size() const { return size_; }

  // Leaves the spool empty.
  Content Take();

 private:
  absl::Status WriteToFile(absl::string_view bytes);

  const std::filesystem::path* folder_;
  int64_t limit_;
  int64_t size_ = 0;
  std::string bytes_;
  Fd file_;
  absl::Status failure_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_BLOB_SPOOL_H_
