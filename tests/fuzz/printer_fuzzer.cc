// The first byte chooses an example's schema, and the rest may be a serialized message.

#include "tests/fuzz/oracles.h"
#include "tests/schema/schemas.h"

namespace juiz::schema {

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size == 0) return 0;
  const Schema& schema = ExampleSchema(data[0]);
  const absl::string_view wire = AsBytes(data + 1, size - 1);
  const absl::StatusOr<std::string> text = PrintWire(schema.output(), wire);
  const absl::StatusOr<std::string> checked = schema.CheckInput(wire);
  if (checked.ok()) {
    Require(PrintWire(schema.output(), *checked) == text, "checking an input keeps its text");
    Require(schema.CheckInput(*checked) == checked, "checking it again changes nothing");
  }
  return 0;
}

}  // namespace juiz::schema
