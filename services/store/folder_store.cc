#include "services/store/folder_store.h"

#include <algorithm>

#include "services/base/status.h"
#include "services/store/collector.h"
#include "services/store/folder_draft.h"
#include "services/store/version_rows.h"

namespace juiz {

absl::StatusOr<std::unique_ptr<Draft>> FolderStore::Begin(const Manifest& manifest,
                                                          const Cancellation& /*cancellation*/) {
  return FolderDraft::Begin(storage_, manifest);
}

absl::StatusOr<ProblemStore::Version> FolderStore::Open(const std::string& version,
                                                        const Cancellation& cancellation) {
  JUIZ_ASSIGN_OR_RETURN(const Edition edition, Resolve("@" + version));
  JUIZ_ASSIGN_OR_RETURN(Fd pin, storage_.pins.Pin(edition.number));
  JUIZ_ASSIGN_OR_RETURN(const auto listing, ReadListing(database(), edition.number));
  // It was collected or replaced before the pin took hold.
  if (!listing) return Open(version, cancellation);
  return Version{edition.number, listing->name(),
                 ToPackage(listing->files(), storage_.blobs, std::make_shared<Fd>(std::move(pin)))};
}

bool FolderStore::IsWhole(const Version& version) const {
  return std::ranges::all_of(version.package, [&](const auto& entry) {
    return storage_.blobs.Has({entry.second.digest, entry.second.content.size()});
  });
}

absl::Status FolderStore::Scrub(const Manifest& manifest) {
  JUIZ_ASSIGN_OR_RETURN(const auto listing, FindListing(manifest.Version()));
  for (const auto& [path, file] : (listing ? *listing : manifest).files()) {
    JUIZ_RETURN_IF_ERROR(storage_.blobs.RemoveIfDamaged(file.blob));
  }
  return absl::OkStatus();
}

absl::Status FolderStore::Collect() { return CollectVersions(storage_, spare_bytes_); }

}  // namespace juiz
