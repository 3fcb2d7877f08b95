#ifndef JUIZ_SERVICES_STORE_DRAFT_H_
#define JUIZ_SERVICES_STORE_DRAFT_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/blob/blob_store.h"
#include "services/problem/package.h"

namespace juiz {

// A version on its way into a store, which must outlive it. Nobody else can see it until it is
// finished. If it is abandoned, the files that it committed serve the next attempt, until their
// room is needed.
class Draft {
 public:
  virtual ~Draft() = default;

  // The manifest's files that the store lacked at the beginning, each once, by the order of paths.
  virtual const std::vector<Blob>& missing() const = 0;

  // Takes one of those. INVALID_ARGUMENT if the bytes are not the blob's.
  virtual absl::Status Receive(const Blob& blob, ByteSource& bytes) = 0;

  // Adds a file that is not in the manifest. Thread-safe.
  virtual absl::Status Add(const std::string& path, const Content& content) = 0;

  // Puts all that came so far on disk for good, and gives the whole package.
  virtual absl::StatusOr<Package> Commit() = 0;

  // Makes what was committed the manifest's version. If the store has that version already, it
  // stays, unless `replace`. `summary` is for ProblemStore::List.
  virtual absl::Status Finish(const std::string& summary, bool replace) = 0;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_DRAFT_H_
