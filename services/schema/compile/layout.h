// The syntax of one entry of a layout's `lines`. What its names mean is the compiler's business.

#ifndef JUIZ_SERVICES_SCHEMA_COMPILE_LAYOUT_H_
#define JUIZ_SERVICES_SCHEMA_COMPILE_LAYOUT_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace juiz::schema {

struct Term {
  enum class Kind {
    kName,     // name, name[] or name...
    kLength,   // #name, #name[] or #name.sub
    kLiteral,  // 'text'
    kIndex,    // @
  };

  Kind kind;
  std::vector<std::string> path;
  std::string literal;
  bool each = false;    // Ends with [].
  bool spread = false;  // Ends with "...".
  bool glued = false;   // No space comes before it.
};

absl::StatusOr<std::vector<Term>> ParseLayoutLine(absl::string_view line);

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_COMPILE_LAYOUT_H_
