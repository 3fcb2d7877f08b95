// Finding packages on the caller's disk, and sending them to the server.

#ifndef JUIZ_CLIENT_TRANSFER_PACKAGES_H_
#define JUIZ_CLIENT_TRANSFER_PACKAGES_H_

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/connection.h"
#include "client/report/terminal.h"
#include "juiz/v1/problem.pb.h"
#include "services/testset/file_tree.h"

namespace juiz::client {

struct Imported {
  v1::Problem problem;
  int64_t files = 0;
  // Only the files that the server lacked are sent.
  int64_t sent_files = 0;
  int64_t sent_bytes = 0;
  // They name the links that were passed over, of which the server knows nothing.
  std::vector<std::string> link_notices;
};

// The folder's name, or the archive's without its extension.
std::string PackageName(const std::string& path);

// Opens a folder or an archive, under the limits of a package. `contest_folder` is one that the
// user named and that holds it, or is empty. Links that cannot be followed are left for SendTree.
absl::StatusOr<FileTree> OpenPackage(const std::string& path,
                                     const std::string& contest_folder = "");

// Imports the package called `name`, and clears `progress` afterwards. `id` may be empty. It
// refuses a bad link that judging might read, and warns of the others.
absl::StatusOr<Imported> SendTree(Connection& connection, const FileTree& tree,
                                  const std::string& name, const std::string& id,
                                  ProgressLine& progress);

// Sends the package to have the tests of its plan built, and gives `read` each response.
absl::Status SendTreeToBuild(Connection& connection, const FileTree& tree, const std::string& name,
                             bool rebuild, Reader<v1::BuildTestsResponse> read);

// Opens and imports the package at `path`, and shows the importer's notices.
absl::StatusOr<Imported> SendPackage(Connection& connection, const std::string& path,
                                     const std::string& id);

// Whether a command's PROBLEM is a path rather than an id.
inline bool IsPath(const std::string& argument) {
  return argument.find_first_of("/.") != argument.npos;
}

// The name by which the server knows a command's PROBLEM. A path is first imported with no id.
absl::StatusOr<std::string> ResolveProblem(Connection& connection, const std::string& argument);

// One problem in a folder or an archive that may hold several.
struct ContestProblem {
  // Its path within the contest, which is empty if the contest is just this problem.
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

#endif  // JUIZ_CLIENT_TRANSFER_PACKAGES_H_
