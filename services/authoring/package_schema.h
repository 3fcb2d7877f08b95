#ifndef JUIZ_SERVICES_AUTHORING_PACKAGE_SCHEMA_H_
#define JUIZ_SERVICES_AUTHORING_PACKAGE_SCHEMA_H_

#include <memory>

#include "absl/status/statusor.h"
#include "services/problem/package.h"
#include "services/schema/schema.h"

namespace juiz {

// Compiles the package's schema: its outermost schema.proto or, failing that, the outermost .proto
// that imports Juiz's options. Null if it has neither. INVALID_ARGUMENT gives the file, line and
// column at fault.
absl::StatusOr<std::shared_ptr<const schema::Schema>> ReadPackageSchema(const Package& package);

}  // namespace juiz

#endif  // JUIZ_SERVICES_AUTHORING_PACKAGE_SCHEMA_H_
