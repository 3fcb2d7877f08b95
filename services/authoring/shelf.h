#ifndef JUIZ_SERVICES_AUTHORING_SHELF_H_
#define JUIZ_SERVICES_AUTHORING_SHELF_H_

#include <string>

#include "absl/status/statusor.h"
#include "services/problem/package.h"

namespace juiz {

// Where a package is kept while files are added to it.
class Shelf {
 public:
  virtual ~Shelf() = default;

  // Thread-safe. Each path comes once.
  virtual absl::Status Add(const std::string& path, const Content& content) = 0;

  // The package, with all that has been added.
  virtual absl::StatusOr<Package> Commit() = 0;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_AUTHORING_SHELF_H_
