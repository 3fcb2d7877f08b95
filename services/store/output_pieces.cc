#include "services/store/output_pieces.h"

#include "services/base/status.h"

namespace juiz {
namespace {

absl::Status CheckUploadStands(const absl::StatusOr<int64_t>& found) {
  if (!found.ok() || *found != 0) return found.status();
  return absl::UnavailableError("storing the outputs took too long; try again");
}

absl::StatusOr<int64_t> EndUpload(Sql& sql, const std::string& id) {
  return sql.Integer("DELETE FROM uploads WHERE submission_id = ?1 RETURNING 1", {id});
}

}  // namespace

absl::Status WritePieces(Sql& sql, const std::string& id, int64_t first,
                         const std::vector<StoredPiece>& pieces) {
  JUIZ_RETURN_IF_ERROR(CheckUploadStands(sql.Integer(
      first == 0 ? "INSERT INTO uploads VALUES (?1, {now}) RETURNING 1"
                 : "UPDATE uploads SET written_at = {now} WHERE submission_id = ?1 RETURNING 1",
      {id})));
  for (const auto& [name, content] : pieces) {
    JUIZ_RETURN_IF_ERROR(sql.Send("INSERT INTO output_pieces VALUES (?1, ?2, ?3, ?4)",
                                  {id, first++, name, content}));
  }
  return absl::OkStatus();
}

absl::Status KeepUpload(Sql& sql, const std::string& id) {
  return CheckUploadStands(EndUpload(sql, id));
}

absl::Status AbandonUpload(Sql& sql, const std::string& id) {
  JUIZ_ASSIGN_OR_RETURN(const int64_t was_open, EndUpload(sql, id));
  return was_open != 0 ? DeletePieces(sql, id) : absl::OkStatus();
}

absl::Status SweepUploads(Sql& sql) {
  std::vector<std::string> stale;
  JUIZ_RETURN_IF_ERROR(sql.Run(
      "SELECT submission_id FROM uploads WHERE written_at < {now} - 3600000 LIMIT 1 {skip locked}",
      {}, [&](const Row& row) { stale.push_back(row.Bytes(0)); }));
  return stale.empty() ? absl::OkStatus() : AbandonUpload(sql, stale[0]);
}

absl::StatusOr<std::vector<StoredPiece>> ReadPieces(Sql& sql, const std::string& id,
                                                    int64_t first) {
  std::vector<StoredPiece> pieces;
  JUIZ_RETURN_IF_ERROR(sql.Run(
      "SELECT name, content FROM output_pieces WHERE submission_id = ?1 AND piece >= ?2 "
      "ORDER BY piece LIMIT 8",
      {id, first}, [&](const Row& row) { pieces.push_back({row.Bytes(0), row.Bytes(1)}); }));
  return pieces;
}

absl::Status DeletePieces(Sql& sql, const std::string& id) {
  return sql.Send("DELETE FROM output_pieces WHERE submission_id = ?1", {id});
}

}  // namespace juiz
