#ifndef JUIZ_SERVICES_SCHEMA_STRICT_H_
#define JUIZ_SERVICES_SCHEMA_STRICT_H_

#include <optional>

#include "absl/strings/string_view.h"
#include "services/schema/list_rules.h"
#include "services/schema/plan.h"

namespace juiz::schema {

// Holds a text to the plan's rules, and to being written just as the printer would write it. Only
// the number of a decimal's digits is left to its rules.
std::optional<Violation> CheckStrictly(const Plan& plan, absl::string_view text);

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_STRICT_H_
