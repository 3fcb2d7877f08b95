#include "services/store/chunks.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "services/base/status.h"
#include "services/base/units.h"
#include "services/store/version_rows.h"

namespace juiz {
namespace {

// Part of the store's format. Every file ends with a shorter chunk, which may be empty.
constexpr int64_t kStoredChunkBytes = kMiB;

constexpr int64_t kBytesAtOnce = 4 * kMiB;
constexpr int64_t kRowsAtOnce = 500;
constexpr size_t kFilesInQuery = 64;
constexpr int64_t kChunksRemovedAtOnce = 64;

using ByDigest = absl::flat_hash_map<std::string, std::string>;

// One round trip for many small files.
absl::StatusOr<ByDigest> ReadChunks(Database& database, absl::Span<const Blob> blobs,
                                    int64_t place) {
  std::string statement = "SELECT digest, bytes FROM chunks WHERE place = ?1 AND digest IN (?2";
  std::vector<Sql::Parameter> parameters = {place, blobs[0].digest};
  for (size_t i = 1; blobs.size() > 1 && i < kFilesInQuery; ++i) {
    absl::StrAppend(&statement, ", ?", i + 2);
    parameters.emplace_back(blobs[std::min(i, blobs.size() - 1)].digest);
  }
  ByDigest chunks;
  JUIZ_RETURN_IF_ERROR(database.Read([&](Sql& sql) {
    return sql.Run(statement + ")", parameters,
                   [&](const Row& row) { chunks[row.Bytes(0)] = row.Bytes(1); });
  }));
  return chunks;
}

// A file that lacks a chunk comes out short, which its digest shows.
class ChunkSource final : public ByteSource {
 public:
  ChunkSource(Database& database, const Blob& blob, std::string first,
              const Cancellation& cancellation)
      : database_(database), blob_(blob), chunk_(std::move(first)), cancellation_(cancellation) {}

  absl::string_view Next() override {
    const int64_t place = next_++;
    if (place == 0) return chunk_;
    if (place * kStoredChunkBytes >= blob_.size) return {};
    absl::StatusOr<ByDigest> chunks = cancellation_.cancelled()
                                          ? absl::CancelledError()
                                          : ReadChunks(database_, {&blob_, 1}, place);
    status_ = chunks.status();
    chunk_ = chunks.ok() ? std::move((*chunks)[blob_.digest]) : "";
    return chunk_;
  }

  absl::Status status() const override { return status_; }

 private:
  Database& database_;
  const Blob& blob_;
  std::string chunk_;
  const Cancellation& cancellation_;
  int64_t next_ = 0;
  absl::Status status_;
};

// False once nothing of the version is left.
absl::StatusOr<bool> RemoveSome(Sql& sql, int64_t number) {
  JUIZ_RETURN_IF_ERROR(sql.Exclude(kVersionsLock));
  std::string last;
  JUIZ_RETURN_IF_ERROR(sql.Run("SELECT path FROM files WHERE version = ?1 ORDER BY path LIMIT ?2",
                               {number, kChunksRemovedAtOnce},
                               [&](const Row& row) { last = row.Bytes(0); }));
  if (last.empty()) {
    JUIZ_RETURN_IF_ERROR(sql.Run("DELETE FROM versions WHERE number = ?1", {number}));
    return false;
  }
  JUIZ_ASSIGN_OR_RETURN(
      const bool removed,
      sql.Integer(
          "DELETE FROM chunks WHERE (digest, place) IN ("
          "SELECT digest, place FROM files AS own JOIN chunks USING (digest) "
          "WHERE version = ?1 AND path <= ?2 "
          "AND NOT EXISTS (SELECT 1 FROM files WHERE digest = own.digest AND version <> ?1) "
          "ORDER BY place DESC LIMIT ?3) RETURNING 1",
          {number, last, kChunksRemovedAtOnce}));
  if (!removed) {
    JUIZ_RETURN_IF_ERROR(
        sql.Run("DELETE FROM files WHERE version = ?1 AND path <= ?2", {number, last}));
  }
  return true;
}

}  // namespace

absl::Status SplitIntoChunks(
    const Content& content,
    absl::FunctionRef<absl::Status(int64_t place, std::string bytes)> take) {
  ContentReader reader(content);
  int64_t place = 0;
  std::string held;
  for (absl::string_view piece = reader.Next(); !piece.empty(); piece = reader.Next()) {
    held.append(piece.data(), piece.size());
    for (; std::ssize(held) >= kStoredChunkBytes; held.erase(0, kStoredChunkBytes)) {
      JUIZ_RETURN_IF_ERROR(take(place++, held.substr(0, kStoredChunkBytes)));
    }
  }
  JUIZ_RETURN_IF_ERROR(reader.status());
  return take(place, std::move(held));
}

absl::StatusOr<absl::flat_hash_set<std::string>> Chunks::List(const FileList& files) {
  absl::flat_hash_set<std::string> lacking;
  for (auto next = files.begin(); next != files.end();) {
    const auto first = next;
    std::ranges::advance(next, kRowsAtOnce, files.end());
    const FileList some(first, next);
    if (cancellation_.cancelled()) return absl::CancelledError();
    const auto add_files = [&](Sql& sql) {
      JUIZ_RETURN_IF_ERROR(InsertFiles(sql, number_, some));
      return sql.Run(
          "SELECT digest FROM files WHERE version = ?1 AND path BETWEEN ?2 AND ?3 AND size <> "
          "coalesce((SELECT place * ?4 + length(bytes) FROM chunks WHERE digest = files.digest "
          "AND place = size / ?4 AND length(bytes) < ?4), -1)",
          {number_, some.begin()->first, some.rbegin()->first, kStoredChunkBytes},
          [&](const Row& row) { lacking.insert(row.Bytes(0)); });
    };
    JUIZ_RETURN_IF_ERROR(database_.Write(add_files));
  }
  return lacking;
}

absl::Status Chunks::Upload(const std::map<std::string, Content>& contents) {
  struct Chunk {
    absl::string_view digest;
    int64_t place;
    std::string bytes;
  };
  std::vector<Chunk> batch;
  int64_t batch_bytes = 0;
  // All who upload go in the order of digests, so they cannot deadlock. What they overwrite is the
  // same, or damaged.
  const auto insert = [&](Sql& sql) {
    for (const Chunk& chunk : std::exchange(batch, {})) {
      JUIZ_RETURN_IF_ERROR(
          sql.Send("INSERT INTO chunks VALUES (?1, ?2, ?3) "
                   "ON CONFLICT (digest, place) DO UPDATE SET bytes = excluded.bytes",
                   {chunk.digest, chunk.place, chunk.bytes}));
    }
    batch_bytes = 0;
    return absl::OkStatus();
  };
  for (const auto& entry : contents) {
    JUIZ_RETURN_IF_ERROR(SplitIntoChunks(entry.second, [&](int64_t place, std::string bytes) {
      batch_bytes += std::ssize(bytes);
      batch.push_back({entry.first, place, std::move(bytes)});
      const bool full = batch_bytes >= kBytesAtOnce || std::ssize(batch) >= kRowsAtOnce;
      return full ? WriteWhileInUse(insert) : absl::OkStatus();
    }));
  }
  return batch.empty() ? absl::OkStatus() : WriteWhileInUse(insert);
}

absl::StatusOr<std::vector<Blob>> Chunks::Download(const std::vector<Blob>& blobs, Draft& draft) {
  std::vector<Blob> damaged;
  for (absl::Span<const Blob> rest = blobs; !rest.empty();) {
    JUIZ_RETURN_IF_ERROR(KeepInUse());
    size_t count = 0;
    for (int64_t bytes = 0; count < std::min(rest.size(), kFilesInQuery) && bytes < kBytesAtOnce;) {
      bytes += std::min(rest[count++].size, kStoredChunkBytes);
    }
    JUIZ_ASSIGN_OR_RETURN(ByDigest firsts, ReadChunks(database_, rest.first(count), 0));
    for (const Blob& blob : rest.first(count)) {
      ChunkSource source(database_, blob, std::move(firsts[blob.digest]), cancellation_);
      absl::Status status = draft.Receive(blob, source);
      if (absl::IsInvalidArgument(status)) {
        damaged.push_back(blob);
      } else if (!status.ok()) {
        return status;
      }
    }
    rest.remove_prefix(count);
  }
  return damaged;
}

absl::Status Chunks::Remove() {
  for (bool more = true; more;) {
    JUIZ_ASSIGN_OR_RETURN(more, database_.WriteValue(RemoveSome, number_));
  }
  return absl::OkStatus();
}

absl::Status Chunks::WriteWhileInUse(Database::Work work) {
  if (cancellation_.cancelled()) return absl::CancelledError();
  noted_ = absl::Now();
  return database_.Write([&](Sql& sql) {
    JUIZ_RETURN_IF_ERROR(NoteUse(sql, number_));
    return work(sql);
  });
}

absl::Status Chunks::KeepInUse() {
  if (!cancellation_.cancelled() && absl::Now() - noted_ < kUseNotedEvery) return absl::OkStatus();
  return WriteWhileInUse([](Sql&) { return absl::OkStatus(); });
}

}  // namespace juiz
