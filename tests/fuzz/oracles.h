// What must hold for any bytes. Each check aborts when it does not.

#ifndef JUIZ_TESTS_FUZZ_ORACLES_H_
#define JUIZ_TESTS_FUZZ_ORACLES_H_

#include <cstddef>
#include <cstdint>

#include "absl/strings/string_view.h"
#include "services/schema/schema.h"

namespace juiz::schema {

inline absl::string_view AsBytes(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

void Require(bool holds, absl::string_view what);

// The schema of the example with this index, which wraps around.
const Schema& ExampleSchema(size_t index);

// The outcome does not depend on how the text is cut, a violation is fit to show, and what is
// parsed comes back the same after printing.
void CheckText(const Plan& plan, absl::string_view text);

// The first candidates that a valid text gives pass CheckText(), and the parser.
void CheckShrinking(const Plan& plan, absl::string_view text);

}  // namespace juiz::schema

#endif  // JUIZ_TESTS_FUZZ_ORACLES_H_
