#ifndef JUIZ_SERVICES_SCHEMA_COMPILE_COMPILER_H_
#define JUIZ_SERVICES_SCHEMA_COMPILE_COMPILER_H_

#include "absl/status/statusor.h"
#include "services/schema/plan.h"

namespace juiz::schema {

// Compiles a message type by its options. An error names the message or field at fault. The
// descriptor must outlive the plan.
absl::StatusOr<Plan> Compile(const google::protobuf::Descriptor& message, Role role);

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_COMPILE_COMPILER_H_
