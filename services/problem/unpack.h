#ifndef JUIZ_SERVICES_PROBLEM_UNPACK_H_
#define JUIZ_SERVICES_PROBLEM_UNPACK_H_

#include <vector>

#include "absl/status/statusor.h"
#include "services/problem/code.h"
#include "services/testset/file_tree.h"

namespace juiz {

struct UnpackedFiles {
  // The files can be read for as long as this lives.
  FileTree tree;
  std::vector<CodeFile> files;
};

// Unpacks a zip or tar archive into a temporary folder. INVALID_ARGUMENT says what is wrong with
// it.
absl::StatusOr<UnpackedFiles> Unpack(const Content& archive, const TreeOptions& options);

}  // namespace juiz

#endif  // JUIZ_SERVICES_PROBLEM_UNPACK_H_
