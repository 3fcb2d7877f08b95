// Bytes that come or go in pieces, so that no file need be held whole.

#ifndef JUIZ_SERVICES_BASE_STREAM_H_
#define JUIZ_SERVICES_BASE_STREAM_H_

#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace juiz {

class ByteSource {
 public:
  virtual ~ByteSource() = default;

  // The next piece, valid until the next call. Empty at the end, and after a failure.
  virtual absl::string_view Next() = 0;

  // Why the bytes ended early, if they did.
  virtual absl::Status status() const { return absl::OkStatus(); }
};

class ByteSink {
 public:
  virtual ~ByteSink() = default;
  virtual absl::Status Write(absl::string_view bytes) = 0;
};

// `bytes` must outlive the source.
class StringSource final : public ByteSource {
 public:
  explicit StringSource(absl::string_view bytes) : bytes_(bytes) {}
  absl::string_view Next() override { return std::exchange(bytes_, {}); }

 private:
  absl::string_view bytes_;
};

class StringSink final : public ByteSink {
 public:
  absl::Status Write(absl::string_view piece) override {
    bytes.append(piece.data(), piece.size());
    return absl::OkStatus();
  }

  std::string bytes;
};

inline absl::Status Copy(ByteSource& source, ByteSink& sink) {
  for (absl::string_view piece = source.Next(); !piece.empty(); piece = source.Next()) {
    if (absl::Status status = sink.Write(piece); !status.ok()) return status;
  }
  return source.status();
}

}  // namespace juiz

#endif  // JUIZ_SERVICES_BASE_STREAM_H_
