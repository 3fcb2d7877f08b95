#include "services/api/grpc/request_reader.h"

#include <google/protobuf/io/coded_stream.h>
#include <grpc/byte_buffer.h>
#include <grpcpp/support/proto_buffer_reader.h>
#include <zlib.h>

#include <memory>
#include <type_traits>
#include <vector>

#include "absl/strings/str_cat.h"
#include "services/base/text.h"
#include "services/base/units.h"

namespace juiz {
namespace {

// A message may have this many fields, which is enough for a full batch of tests, and one more for
// every few bytes, which is enough for any list of files with their digests.
constexpr int64_t kFieldsOfAnyMessage = 400'000;
constexpr int64_t kBytesForAnotherField = 16;
// What a parsed field takes beside its contents.
constexpr int64_t kParsedFieldBytes = 64;
// As in protobuf's parser.
constexpr int kDeepestMessage = 100;

absl::Status Unparsable() {
  return absl::InvalidArgumentError(
      "a message could not be parsed; check its type, and that its strings are UTF-8");
}

// Only the C buffer says so, and a ByteBuffer is a pointer to one.
bool IsCompressed(const grpc::ByteBuffer& bytes) {
  static_assert(std::is_standard_layout_v<grpc::ByteBuffer> &&
                sizeof(grpc::ByteBuffer) == sizeof(void*));
  const grpc_byte_buffer* buffer = *reinterpret_cast<grpc_byte_buffer* const*>(&bytes);
  return bytes.Length() > 0 && buffer->data.raw.compression != GRPC_COMPRESS_NONE;
}

// Counts the fields of a message at every depth, known or not.
class FieldCounter {
 public:
  FieldCounter(google::protobuf::io::ZeroCopyInputStream& bytes, int64_t most)
      : input_(&bytes), most_(most) {}

  int64_t count() const { return count_; }

  // False if the bytes are malformed, or the count has passed the most. A group has no `type`.
  bool CountMessage(const google::protobuf::Descriptor* type, int depth) {
    if (depth > kDeepestMessage) return false;
    while (const uint32_t tag = input_.ReadTag()) {
      if ((tag & 7) == kEndGroup) return type == nullptr;
      if (++count_ > most_ || !CountValue(type, tag, depth)) return false;
    }
    return type != nullptr && input_.ConsumedEntireMessage();
  }

 private:
  enum WireType : uint8_t { kVarint, kFixed64, kDelimited, kStartGroup, kEndGroup, kFixed32 };

  bool CountValue(const google::protobuf::Descriptor* type, uint32_t tag, int depth) {
    uint64_t ignored = 0;
    switch (tag & 7) {
      case kVarint:
        return input_.ReadVarint64(&ignored);
      case kFixed64:
        return input_.Skip(8);
      case kFixed32:
        return input_.Skip(4);
      case kStartGroup:
        return CountMessage(nullptr, depth + 1);
      case kDelimited:
        return CountDelimited(
            type == nullptr ? nullptr : type->FindFieldByNumber(static_cast<int>(tag >> 3)), depth);
      default:
        return false;
    }
  }

  bool CountDelimited(const google::protobuf::FieldDescriptor* field, int depth) {
    int size = 0;
    if (!input_.ReadVarintSizeAsInt(&size)) return false;
    if (field == nullptr || field->message_type() == nullptr) {
      if (field != nullptr && field->is_packable()) count_ += size;
      return count_ <= most_ && input_.Skip(size);
    }
    const auto outer = input_.PushLimit(size);
    if (!CountMessage(field->message_type(), depth + 1)) return false;
    input_.PopLimit(outer);
    return true;
  }

  google::protobuf::io::CodedInputStream input_;
  const int64_t most_;
  int64_t count_ = 0;
};

absl::Status TooLarge(int64_t most) {
  return absl::ResourceExhaustedError(
      absl::StrCat("a message may have at most ", FormatBytes(most), ", compressed or not"));
}

}  // namespace

absl::Status InflateRequest(grpc::ByteBuffer& bytes, int64_t most) {
  if (static_cast<int64_t>(bytes.Length()) > most) return TooLarge(most);
  if (!IsCompressed(bytes)) return absl::OkStatus();
  z_stream stream{};
  // The 32 lets the header choose between gzip and deflate.
  if (inflateInit2(&stream, MAX_WBITS + 32) != Z_OK)
    return absl::ResourceExhaustedError("the server has no memory to inflate a message");
  const std::unique_ptr<z_stream, int (*)(z_stream*)> end(&stream, inflateEnd);
  std::vector<grpc::Slice> compressed;
  std::vector<grpc::Slice> inflated;
  int result = bytes.Dump(&compressed).ok() ? Z_OK : Z_DATA_ERROR;
  std::vector<Bytef> piece(64 * kKiB);
  for (auto next = compressed.begin(); result == Z_OK;) {
    for (; stream.avail_in == 0 && next != compressed.end(); ++next) {
      stream.next_in = const_cast<Bytef*>(next->begin());
      stream.avail_in = next->size();
    }
    stream.next_out = piece.data();
    stream.avail_out = piece.size();
    result = inflate(&stream, Z_NO_FLUSH);
    if (static_cast<int64_t>(stream.total_out) > most) return TooLarge(most);
    if (stream.avail_out < piece.size())
      inflated.emplace_back(piece.data(), piece.size() - stream.avail_out);
  }
  if (result != Z_STREAM_END || stream.total_in != bytes.Length())
    return absl::InternalError("a compressed message is damaged");
  grpc::ByteBuffer whole(inflated.data(), inflated.size());
  bytes.Swap(&whole);
  return absl::OkStatus();
}

absl::StatusOr<int64_t> MeasureRequest(grpc::ByteBuffer& bytes,
                                       const google::protobuf::Descriptor& type) {
  const auto size = static_cast<int64_t>(bytes.Length());
  const int64_t most = kFieldsOfAnyMessage + size / kBytesForAnotherField;
  grpc::ProtoBufferReader reader(&bytes);
  FieldCounter counter(reader, most);
  if (counter.CountMessage(&type, 0)) return size + counter.count() * kParsedFieldBytes;
  if (counter.count() <= most) return Unparsable();
  return absl::ResourceExhaustedError(
      absl::StrCat("a message of this size may hold at most ", most,
                   " fields, counting each element of a list; send fewer files or tests in it"));
}

absl::Status ParseRequest(grpc::ByteBuffer& bytes, google::protobuf::Message& request) {
  grpc::ProtoBufferReader reader(&bytes);
  return request.ParseFromZeroCopyStream(&reader) ? absl::OkStatus() : Unparsable();
}

}  // namespace juiz
