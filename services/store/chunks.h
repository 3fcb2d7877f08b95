// Files' bytes in a database, a chunk to a row. A file's chunks are written from first to last and
// removed from last to first, so it is whole if its last one is there. Each transaction is short,
// and memory holds a few chunks at most.

#ifndef JUIZ_SERVICES_STORE_CHUNKS_H_
#define JUIZ_SERVICES_STORE_CHUNKS_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "absl/time/clock.h"
#include "services/base/cancellation.h"
#include "services/blob/blob_store.h"
#include "services/blob/content.h"
#include "services/store/database.h"
#include "services/store/draft.h"
#include "services/store/manifest.h"

namespace juiz {

// Gives `take` the content's chunks, in order.
absl::Status SplitIntoChunks(
    const Content& content, absl::FunctionRef<absl::Status(int64_t place, std::string bytes)> take);

// The files of one version or draft, which its work keeps from being collected.
class Chunks {
 public:
  // Both references must outlive it.
  Chunks(Database& database, int64_t number, const Cancellation& cancellation)
      : database_(database), number_(number), cancellation_(cancellation) {}

  // Lists `files` as the draft's, and gives the digests of those that the database lacks.
  absl::StatusOr<absl::flat_hash_set<std::string>> List(const FileList& files);

  // `contents` have been listed, and checked against the digests that are their keys.
  absl::Status Upload(const std::map<std::string, Content>& contents);

  // Has `draft` receive each blob. Gives those that the database no longer has intact.
  absl::StatusOr<std::vector<Blob>> Download(const std::vector<Blob>& blobs, Draft& draft);

  // Removes a version that has been withdrawn, and the files that no other lists.
  absl::Status Remove();

 private:
  // A write that fails if the version has been withdrawn.
  absl::Status WriteWhileInUse(Database::Work work);
  absl::Status KeepInUse();

  Database& database_;
  const int64_t number_;
  const Cancellation& cancellation_;
  absl::Time noted_ = absl::Now();
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_CHUNKS_H_
