// The bytes are "<text of a .proto file>|||<an input for it>".

#include "absl/strings/str_split.h"
#include "services/base/text.h"
#include "services/schema/compile/proto_source.h"
#include "tests/fuzz/oracles.h"

namespace juiz::schema {

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::pair<absl::string_view, absl::string_view> parts =
      absl::StrSplit(AsBytes(data, size), absl::MaxSplits("|||", 1));
  const google::protobuf::LogSilencer quiet;
  const auto schema = CompileProto("input.proto", parts.first);
  const absl::string_view message = schema.status().message();
  Require(Printable(message) == message, "a refusal is printable");
  if (schema.ok()) CheckText((*schema)->input(), parts.second);
  return 0;
}

}  // namespace juiz::schema
