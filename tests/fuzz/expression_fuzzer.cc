// The bytes are an expression, in which every name is known.

#include "absl/strings/str_cat.h"
#include "services/schema/expression.h"
#include "tests/fuzz/oracles.h"

namespace juiz::schema {
namespace {

absl::StatusOr<std::string> Evaluate(absl::string_view text) {
  const auto expression = Expression::Parse(text, [](const Reference& reference) {
    return reference.path.empty() ? 0 : reference.path[0][0] % 4;
  });
  if (!expression.ok()) return expression.status();
  return FormatNumber(expression->Evaluate({0, -1, 0.5, 1e18}));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const absl::string_view text = AsBytes(data, size);
  const absl::StatusOr<std::string> value = Evaluate(text);
  // A longer one may have no term to spare.
  if (value.ok() && size < 256) {
    Require(Evaluate(absl::StrCat("( ", text, " )")) == value, "parentheses change nothing");
  }
  return 0;
}

}  // namespace juiz::schema
