// The outputs that come with a submission. They are too large for one transaction, so an upload
// writes them in pieces before the submission is stored.

#ifndef JUIZ_SERVICES_STORE_OUTPUT_PIECES_H_
#define JUIZ_SERVICES_STORE_OUTPUT_PIECES_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/store/database.h"

namespace juiz {

struct StoredPiece {
  std::string name;
  std::string content;
};

// Here and below, `id` is that of the submission. Piece 0 begins the upload. UNAVAILABLE if the
// upload has been swept away.
absl::Status WritePieces(Sql& sql, const std::string& id, int64_t first,
                         const std::vector<StoredPiece>& pieces);

// Ends the upload, in the transaction that stores its submission. Its error is as above.
absl::Status KeepUpload(Sql& sql, const std::string& id);

// Deletes the pieces, unless the upload was kept.
absl::Status AbandonUpload(Sql& sql, const std::string& id);

// Abandons the uploads of servers that died.
absl::Status SweepUploads(Sql& sql);

// Gives a few pieces from `first` on, or none past the last.
absl::StatusOr<std::vector<StoredPiece>> ReadPieces(Sql& sql, const std::string& id, int64_t first);

absl::Status DeletePieces(Sql& sql, const std::string& id);

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_OUTPUT_PIECES_H_
