#ifndef JUIZ_SERVICES_TESTSET_DECOMPRESSOR_H_
#define JUIZ_SERVICES_TESTSET_DECOMPRESSOR_H_

#include <archive.h>

#include <cstdint>
#include <memory>

namespace juiz {

// A Decompressor feeds a file to one of libarchive's readers, and undoes one layer of gzip, bzip2,
// xz or zstd on the way. Left to itself, libarchive undoes any number of layers, and reads headers
// of any size, before its caller can count a byte.
class Decompressor {
 public:
  // `file` must outlive it. It gives up after `max_bytes` of decompressed data.
  Decompressor(int file, int64_t max_bytes) : file_(file), left_(max_bytes) {}

  // Does what archive_read_open_fd does. `reader` has no filters, and is freed before this is.
  int Open(archive* reader);

  bool past_limit() const { return left_ < 0; }

 private:
  static la_ssize_t Read(archive* reader, void* decompressor, const void** block);

  const int file_;
  int64_t left_;
  std::unique_ptr<archive, int (*)(archive*)> raw_{nullptr, archive_read_free};
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_TESTSET_DECOMPRESSOR_H_
