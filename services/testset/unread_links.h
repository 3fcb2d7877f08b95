// Telling which of a package's bad links matter.

#ifndef JUIZ_SERVICES_TESTSET_UNREAD_LINKS_H_
#define JUIZ_SERVICES_TESTSET_UNREAD_LINKS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/testset/file_tree.h"

namespace juiz {

// Gives printable notices of the tree's bad links, if judging would read none of them. Otherwise it
// fails, naming one that it might read. `tree` is a package or bare tests, perhaps in outer
// folders. If `builds_tests`, the links in data/ are not read either.
absl::StatusOr<std::vector<std::string>> PassOverUnreadLinks(const FileTree& tree,
                                                             bool builds_tests = false);

}  // namespace juiz

#endif  // JUIZ_SERVICES_TESTSET_UNREAD_LINKS_H_
