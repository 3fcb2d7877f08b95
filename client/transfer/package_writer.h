// Writing the packages that the server sends to the caller's disk.

#ifndef JUIZ_CLIENT_TRANSFER_PACKAGE_WRITER_H_
#define JUIZ_CLIENT_TRANSFER_PACKAGE_WRITER_H_

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "juiz/v1/problem.pb.h"
#include "services/base/fd.h"
#include "services/base/files.h"

namespace juiz::client {

// A PackageWriter makes a new folder, or a new zip if the path ends in .zip. The result appears
// whole or not at all, and never replaces anything. It can also update a folder, file by file.
class PackageWriter {
 public:
  static absl::StatusOr<PackageWriter> Create(const std::string& path);
  static absl::StatusOr<PackageWriter> Update(const std::filesystem::path& folder);

  // Puts the piece under `folder`, which is a plain name or is empty.
  absl::Status Add(const std::string& folder, const v1::PackagePiece& piece);
  // Forgets the pieces that were put under `folder`.
  void Discard(const std::string& folder);

  // One of these ends the work: the first after Create, and the second after Update. Nothing is
  // changed unless every file still has its old digest.
  absl::Status Finish();
  absl::Status Apply(const std::vector<v1::FileChange>& changes);

 private:
  PackageWriter(std::filesystem::path path, TempDir scratch)
      : path_(std::move(path)), scratch_(std::move(scratch)) {}

  std::filesystem::path files() const { return scratch_.path() / "files"; }

  std::filesystem::path path_;
  // It is beside `path_`, or in it, so that the result can be moved into place.
  TempDir scratch_;
  std::filesystem::path open_path_;
  Fd open_file_;
};

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_TRANSFER_PACKAGE_WRITER_H_
