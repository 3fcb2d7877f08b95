// The problems in a folder or an archive of several.

#ifndef JUIZ_CLIENT_TRANSFER_CONTEST_H_
#define JUIZ_CLIENT_TRANSFER_CONTEST_H_

#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/testset/file_tree.h"

namespace juiz::client {

struct ContestProblem {
  // From the contest's top. Empty if the whole of it is this one problem.
  std::string path;
  // What its package is called.
  std::string name;
  // Null if `name` is an id on the server.
  std::function<absl::StatusOr<FileTree>()> open;
};

// The outermost packages at `path`, and the archives and folders of tests beside them, in natural
// order. Where there are none, `path` itself is the one problem, as bare tests are.
absl::StatusOr<std::vector<ContestProblem>> ListContest(const std::string& path);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_TRANSFER_CONTEST_H_
