// The first byte chooses an example's schema, and the rest is its text.

#include "tests/fuzz/oracles.h"

namespace juiz::schema {

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size == 0) return 0;
  const Plan& plan = ExampleSchema(data[0]).input();
  CheckText(plan, AsBytes(data + 1, size - 1));
  CheckShrinking(plan, AsBytes(data + 1, size - 1));
  return 0;
}

}  // namespace juiz::schema
