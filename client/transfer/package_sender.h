// Getting a package from the caller's disk to the server.

#ifndef JUIZ_CLIENT_TRANSFER_PACKAGE_SENDER_H_
#define JUIZ_CLIENT_TRANSFER_PACKAGE_SENDER_H_

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "client/connection.h"
#include "juiz/v1/problem.pb.h"
#include "services/testset/file_tree.h"

namespace juiz::client {

struct Imported {
  v1::Problem problem;
  int64_t files = 0;
  // Those that the server lacked.
  int64_t sent_files = 0;
  int64_t sent_bytes = 0;
};

// The folder's name, or the archive's without its extension.
std::string PackageName(const std::string& path);

// A folder or an archive, under the limits of a package.
absl::StatusOr<FileTree> OpenPackage(const std::string& path);

// Imports the package called `name`, showing progress on standard error. `id` may be empty.
absl::StatusOr<Imported> SendTree(Connection& connection, const FileTree& tree,
                                  const std::string& name, const std::string& id);

// Both of those. It also shows the notices.
absl::StatusOr<Imported> SendPackage(Connection& connection, const std::string& path,
                                     const std::string& id);

// Whether a command's PROBLEM is a path rather than an id.
inline bool IsPath(const std::string& argument) {
  return argument.find_first_of("/.") != argument.npos;
}

// What the server knows a command's PROBLEM by. A path is imported with no id.
absl::StatusOr<std::string> ResolveProblem(Connection& connection, const std::string& argument);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_TRANSFER_PACKAGE_SENDER_H_
