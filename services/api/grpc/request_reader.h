// From the bytes of a request, as they came, to its message. gRPC would inflate and parse them with
// no regard to what they grow to.

#ifndef JUIZ_SERVICES_API_GRPC_REQUEST_READER_H_
#define JUIZ_SERVICES_API_GRPC_REQUEST_READER_H_

#include <google/protobuf/message.h>
#include <grpcpp/support/byte_buffer.h>

#include <cstdint>

#include "absl/status/statusor.h"

namespace juiz {

// Inflates `bytes` if they are compressed. RESOURCE_EXHAUSTED as soon as they pass `most`.
absl::Status InflateRequest(grpc::ByteBuffer& bytes, int64_t most);

// About how much memory `bytes` would take as a message of `type`, found without parsing them.
// RESOURCE_EXHAUSTED if they hold more fields than any valid request, and INVALID_ARGUMENT if they
// are no message.
absl::StatusOr<int64_t> MeasureRequest(grpc::ByteBuffer& bytes,
                                       const google::protobuf::Descriptor& type);

absl::Status ParseRequest(grpc::ByteBuffer& bytes, google::protobuf::Message& request);

}  // namespace juiz

#endif  // JUIZ_SERVICES_API_GRPC_REQUEST_READER_H_
