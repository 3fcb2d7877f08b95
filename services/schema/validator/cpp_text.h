// Parts of a schema as C++, for a validator that has validator_base.h.

#ifndef JUIZ_SERVICES_SCHEMA_VALIDATOR_CPP_TEXT_H_
#define JUIZ_SERVICES_SCHEMA_VALIDATOR_CPP_TEXT_H_

#include <string>

#include "absl/strings/string_view.h"
#include "services/schema/plan.h"

namespace juiz::schema {

std::string CppString(absl::string_view text);
std::string CppNumber(Number number);

// The register i is `r[i]`. The kept field whose id is i is `*held[i]`, and `stamps[i]` changes
// when that becomes another message's. If it is a graph, its edges are `graphs[i]`.
std::string CppExpression(const Expression& expression);

// The initializer of an Automaton.
std::string CppPattern(const Pattern& pattern);

// The position of a field among its message's parts.
inline size_t PlaceOf(const Field& field) { return &field - field.owner->fields.data(); }

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_VALIDATOR_CPP_TEXT_H_
