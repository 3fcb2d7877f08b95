// Schemas held as text, for the tests and the fuzzers.

#ifndef JUIZ_TESTS_SCHEMA_SCHEMAS_H_
#define JUIZ_TESTS_SCHEMA_SCHEMAS_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "services/schema/schema.h"

namespace juiz::schema {

// Loads the text of a .proto file that imports only the options.
absl::StatusOr<std::shared_ptr<const Schema>> LoadProto(const std::string& name,
                                                        const std::string& text,
                                                        const std::string& service);

// Loads `message Input { <body> }` as both the input and the output. In the body,
//
//   <<"a b", "c">>  is the layout      [{min: "1"}]  is a rule      require = "a < b";
//   [tag = "+"]                        [word = "Lia"]             produce_only = "a > 1";
//   group = {name: "small" require: "a < 9"};
//
// stand for the options.
absl::StatusOr<std::shared_ptr<const Schema>> LoadInput(absl::string_view body);

// The text of the file that LoadInput loads.
std::string InputProto(absl::string_view body);

// A violation is INVALID_ARGUMENT. The parser gets the text in pieces of `piece_size` bytes.
absl::StatusOr<std::string> ParseText(const Plan& plan, absl::string_view text,
                                      size_t piece_size = std::string::npos);

absl::StatusOr<std::string> PrintWire(const Plan& plan, absl::string_view wire);

struct Example {
  const char* name;
  const char* body;     // For LoadInput().
  const char* text;     // As the printer writes it.
  const char* message;  // What the text means, in protobuf's text format.
};

// One for each form of layout.
absl::Span<const Example> Examples();

}  // namespace juiz::schema

#endif  // JUIZ_TESTS_SCHEMA_SCHEMAS_H_
