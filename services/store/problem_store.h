#ifndef JUIZ_SERVICES_STORE_PROBLEM_STORE_H_
#define JUIZ_SERVICES_STORE_PROBLEM_STORE_H_

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/problem/package.h"
#include "services/store/database.h"
#include "services/store/draft.h"
#include "services/store/manifest.h"

namespace juiz {

// Packages in a folder that any number of threads and processes use at once. A version of a package
// is named by the digest of its manifest and never changes; an id points to one. A process may die
// at any moment without harm to either. Every method may wait for the disk.
class ProblemStore {
 public:
  struct Version {
    // That of the package's folder or archive.
    std::string name;
    // While a copy of any of its contents lives, no process collects the version.
    Package package;
  };

  struct Listed {
    std::string id;
    std::string version;
    // As Draft::Finish took it.
    std::string summary;
  };

  // Touches no disk, and nothing is created until something is stored. `spare_bytes` is the room
  // for versions that no id points to.
  ProblemStore(Database& database, const std::filesystem::path& folder, int64_t spare_bytes);
  ~ProblemStore();

  absl::StatusOr<std::unique_ptr<Draft>> Begin(const Manifest& manifest);

  // NOT_FOUND unless it is finished and has not been collected.
  absl::StatusOr<Version> Open(const std::string& version);

  // Whether each of the files is still on disk, at its size.
  bool IsWhole(const Version& version) const;

  // In order of id.
  absl::StatusOr<std::vector<Listed>> List();

  // These say NOT_FOUND if there is no such id or version.
  absl::StatusOr<std::string> VersionOf(const std::string& id);
  absl::Status Point(const std::string& id, const std::string& version);
  absl::Status Delete(const std::string& id);

  // Removes what interrupted imports were receiving. Then, until the versions with no id fit their
  // room, removes those not in use: abandoned drafts first, then the least recently opened.
  absl::Status Collect();

 private:
  const std::unique_ptr<Storage> storage_;
  const int64_t spare_bytes_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_PROBLEM_STORE_H_
