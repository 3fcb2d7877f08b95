#ifndef JUIZ_SERVICES_STORE_MANIFEST_H_
#define JUIZ_SERVICES_STORE_MANIFEST_H_

#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "services/blob/blob_store.h"

namespace juiz {

struct ListedFile {
  Blob blob;
  bool executable = false;
};

using FileList = std::map<std::string, ListedFile>;

// A caller's list of a package's files, checked.
class Manifest {
 public:
  // `name` is that of the package's folder or archive.
  explicit Manifest(std::string name) : name_(std::move(name)) {}
  // A finished version's, with the files that its import made. Nothing may be added to it.
  Manifest(std::string name, FileList files) : name_(std::move(name)), files_(std::move(files)) {}

  // INVALID_ARGUMENT for a wrong path or digest, RESOURCE_EXHAUSTED past a limit. Both name the
  // file.
  absl::Status Add(const std::string& path, const ListedFile& file);

  const std::string& name() const { return name_; }
  const FileList& files() const { return files_; }

  // The digest of the name and the files, in whatever order they were added.
  std::string Version() const;

 private:
  absl::Status Check(const std::string& path, const ListedFile& file);

  std::string name_;
  FileList files_;
  absl::flat_hash_map<std::string, int64_t> sizes_;  // By digest.
  int64_t bytes_ = 0;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_MANIFEST_H_
