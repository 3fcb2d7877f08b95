#ifndef JUIZ_SERVICES_SCHEMA_VALIDATOR_VALIDATOR_SOURCE_H_
#define JUIZ_SERVICES_SCHEMA_VALIDATOR_VALIDATOR_SOURCE_H_

#include <string>

#include "absl/status/statusor.h"
#include "services/schema/schema.h"

namespace juiz::schema {

// The part of a standalone C++ validator that follows the text of validator_base.h. It accepts the
// inputs that CheckStrictly does, and the rules of the groups that its arguments name.
absl::StatusOr<std::string> WriteValidator(const Schema& schema);

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_VALIDATOR_VALIDATOR_SOURCE_H_
