#include "services/testset/decompressor.h"

#include <unistd.h>

#include <cerrno>
#include <string_view>

#include "services/base/units.h"

namespace juiz {
namespace {

constexpr size_t kFileBlockBytes = 64 * kKiB;

int CompressionOf(int file) {
  using std::string_view_literals::operator""sv;
  char bytes[10] = {};
  if (pread(file, bytes, sizeof bytes, 0) < 0) return ARCHIVE_FILTER_NONE;
  const std::string_view start(bytes, sizeof bytes);
  if (start.starts_with("\x1F\x8B\x08")) return ARCHIVE_FILTER_GZIP;
  if (start.starts_with("BZh") && start.ends_with("1AY&SY")) return ARCHIVE_FILTER_BZIP2;
  if (start.starts_with("\3757zXZ\0"sv)) return ARCHIVE_FILTER_XZ;
  // The second is a frame to skip, with which pzstd starts.
  if (start.starts_with("\x28\xB5\x2F\xFD") || start.substr(1).starts_with("\x2A\x4D\x18")) {
    return ARCHIVE_FILTER_ZSTD;
  }
  return ARCHIVE_FILTER_NONE;
}

}  // namespace

int Decompressor::Open(archive* reader) {
  const int compression = CompressionOf(file_);
  if (compression == ARCHIVE_FILTER_NONE)
    return archive_read_open_fd(reader, file_, kFileBlockBytes);
  raw_.reset(archive_read_new());
  archive_read_support_format_raw(raw_.get());
  archive_entry* whole = nullptr;
  if (archive_read_append_filter(raw_.get(), compression) < ARCHIVE_WARN ||
      archive_read_open_fd(raw_.get(), file_, kFileBlockBytes) != ARCHIVE_OK ||
      archive_read_next_header(raw_.get(), &whole) != ARCHIVE_OK) {
    archive_copy_error(reader, raw_.get());
    return ARCHIVE_FATAL;
  }
  return archive_read_open(reader, this, nullptr, Read, nullptr);
}

la_ssize_t Decompressor::Read(archive* reader, void* decompressor, const void** block) {
  Decompressor& self = *static_cast<Decompressor*>(decompressor);
  if (self.past_limit()) {
    archive_set_error(reader, EFBIG, "it is too large");
    return ARCHIVE_FATAL;
  }
  size_t size = 0;
  la_int64_t offset = 0;
  const int result = archive_read_data_block(self.raw_.get(), block, &size, &offset);
  if (result == ARCHIVE_EOF) return 0;
  if (result != ARCHIVE_OK) {
    archive_copy_error(reader, self.raw_.get());
    return ARCHIVE_FATAL;
  }
  self.left_ -= static_cast<int64_t>(size);
  return static_cast<la_ssize_t>(size);
}

}  // namespace juiz
