#ifndef JUIZ_SERVICES_BLOB_FILE_STAMP_H_
#define JUIZ_SERVICES_BLOB_FILE_STAMP_H_

#include <sys/stat.h>

#include <cstdint>

#include "absl/time/time.h"

namespace juiz {

// A FileStamp is a number that changes when some files do, so that files which were found sound
// need not be read through for every use. It also changes every hour and at each boot, because a
// failing disk or a power cut alters bytes and no times. Every process gets the same number.
class FileStamp {
 public:
  // Make it before the files are examined, and examine them before they are read through.
  FileStamp();

  void Add(const struct stat& file);

  uint64_t value() const { return value_; }
  // False if a file changed so recently that one more change might leave its times as they are.
  // Such a stamp must not be remembered.
  bool is_settled() const { return is_settled_; }

 private:
  absl::Time now_;
  uint64_t value_;
  bool is_settled_ = true;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_BLOB_FILE_STAMP_H_
