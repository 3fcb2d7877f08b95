#include "services/queue/stored_outputs.h"

#include <mutex>
#include <utility>

#include "services/base/status.h"
#include "services/base/units.h"
#include "services/store/output_pieces.h"

namespace juiz {
namespace {

constexpr size_t kPieceBytes = 512 * kKiB;
constexpr size_t kTransactionBytes = 4 * kMiB;
constexpr size_t kTransactionPieces = 500;

}  // namespace

absl::Status UploadOutputs(Database& database, const std::string& id, const OutputFiles& outputs) {
  JUIZ_RETURN_IF_ERROR(database.Write([](Sql& sql) { return SweepUploads(sql); }));
  std::vector<StoredPiece> pieces;
  int64_t written = 0;
  size_t bytes = 0;
  const auto write = [&] {
    absl::Status status =
        database.Write([&](Sql& sql) { return WritePieces(sql, id, written, pieces); });
    written += std::ssize(std::exchange(pieces, {}));
    bytes = 0;
    return status;
  };
  const auto add = [&](const std::string& name, absl::string_view content) {
    pieces.push_back({name, std::string(content)});
    bytes += content.size();
    return bytes >= kTransactionBytes || pieces.size() >= kTransactionPieces ? write()
                                                                             : absl::OkStatus();
  };
  for (const CodeFile& file : outputs.files()) {
    if (file.content.size() == 0) JUIZ_RETURN_IF_ERROR(add(file.name, ""));
    ContentReader reader(file.content);
    for (absl::string_view rest = reader.Next(); !rest.empty(); rest = reader.Next()) {
      for (size_t at = 0; at < rest.size(); at += kPieceBytes)
        JUIZ_RETURN_IF_ERROR(add(file.name, rest.substr(at, kPieceBytes)));
    }
    JUIZ_RETURN_IF_ERROR(reader.status());
  }
  return write();
}

struct StoredOutputs::Reader {
  absl::StatusOr<std::vector<StoredPiece>> ReadFrom(int64_t first) {
    const std::lock_guard lock(mutex);
    if (database == nullptr) return absl::CancelledError();
    return database->ReadValue(ReadPieces, id, first);
  }

  absl::StatusOr<std::shared_ptr<const OutputFiles>> ReadAll() {
    auto files = std::make_shared<OutputFiles>();
    for (int64_t next = 0;;) {
      JUIZ_ASSIGN_OR_RETURN(const std::vector<StoredPiece> pieces, ReadFrom(next));
      if (pieces.empty()) break;
      next += std::ssize(pieces);
      for (const auto& [name, content] : pieces) JUIZ_RETURN_IF_ERROR(files->Append(name, content));
    }
    JUIZ_ASSIGN_OR_RETURN(const std::string found, files->Digest());
    if (found != digest) return absl::DataLossError("the stored outputs are damaged");
    return files;
  }

  Database* database;
  const std::string id;
  const std::string digest;
  std::mutex mutex;
};

StoredOutputs::StoredOutputs(Database& database, std::string id, std::string digest)
    : reader_(new Reader{&database, std::move(id), std::move(digest)}) {}

StoredOutputs::~StoredOutputs() {
  const std::lock_guard lock(reader_->mutex);
  reader_->database = nullptr;
}

OutputSource StoredOutputs::source() const {
  return [reader = reader_] { return reader->ReadAll(); };
}

}  // namespace juiz
