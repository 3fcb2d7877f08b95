#include "services/store/table_copy.h"

#include <optional>

#include "absl/strings/str_join.h"
#include "services/base/digest.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/base/units.h"
#include "services/store/chunks.h"

namespace juiz {
namespace {

constexpr int64_t kMostUnconfirmedBytes = 4 * kMiB;
// The server must digest this many of the largest rows within one statement's time.
constexpr int64_t kRowsInFetch = 32;

// One value of a row. In a column of bytes, `integer` is their number.
struct Cell {
  bool is_null = false;
  int64_t integer = 0;
  std::string bytes;
};

using Cells = std::vector<Cell>;
using RowTaker = absl::FunctionRef<absl::Status(Cells)>;

// `cells` hold the digests of their bytes, in place of the bytes.
void AddRow(const Table& table, const Cells& cells, TableChecksum& checksum) {
  std::string text;
  for (size_t i = 0; i < cells.size(); ++i) {
    if (!cells[i].is_null) absl::StrAppend(&text, cells[i].integer, " ", cells[i].bytes);
    text += ',';
    if (!table.columns[i].is_integer) checksum.bytes += cells[i].integer;
  }
  ++checksum.rows;
  checksum.sum_of_digests += std::stoull(Digest(text).substr(0, 16), nullptr, 16);
}

absl::Status ForEachRow(Sql& sqlite, const Table& table, RowTaker take) {
  std::vector<std::string> values;
  values.reserve(table.columns.size());
  for (const Table::Column& column : table.columns) {
    values.push_back(absl::StrCat(column.name, " IS NULL, ", column.name));
  }
  absl::Status taken;
  const auto visit = [&](const Row& row) {
    if (!taken.ok()) return;
    Cells cells(table.columns.size());
    for (int i = 0; i < std::ssize(cells); ++i) {
      Cell& cell = cells[i];
      cell.is_null = row.Integer(2 * i) != 0;
      if (!table.columns[i].is_integer) cell.bytes = row.Bytes(2 * i + 1);
      cell.integer = table.columns[i].is_integer ? row.Integer(2 * i + 1) : std::ssize(cell.bytes);
    }
    taken = take(std::move(cells));
  };
  JUIZ_RETURN_IF_ERROR(sqlite.Run(
      absl::StrCat("SELECT ", absl::StrJoin(values, ", "), " FROM ", table.name), {}, visit));
  return taken;
}

absl::Status ForEachChunkOfFile(const BlobStore& blobs, const Blob& blob, const std::string& name,
                                RowTaker take) {
  absl::Status taken;
  const absl::Status read =
      !IsDigest(blob.digest)
          ? absl::DataLossError("its digest is damaged")
          : SplitIntoChunks(blobs.ContentOf(blob, std::make_shared<BlobHold>()),
                            [&](int64_t place, std::string bytes) {
                              Cells cells = {{false, std::ssize(blob.digest), blob.digest},
                                             {false, place, ""}};
                              cells.push_back({false, std::ssize(bytes), std::move(bytes)});
                              return taken = take(std::move(cells));
                            });
  if (!taken.ok() || read.ok()) return taken;
  return absl::DataLossError(absl::StrCat("cannot copy ", name, ": ", read.message()));
}

// Drafts are left out, since their files need not have come. So is a damaged file that no problem
// uses now, since importing again would not mend it.
absl::Status ForEachChunk(Sql& sqlite, const std::filesystem::path& files, RowTaker take) {
  std::optional<absl::StatusOr<BlobStore>> blobs;
  std::string last_digest;
  absl::Status taken;
  const auto visit = [&](const Row& row) {
    const Blob blob{row.Bytes(0), row.Integer(1)};
    if (!taken.ok() || std::exchange(last_digest, blob.digest) == blob.digest) return;
    if (!blobs) blobs = BlobStore::Open(files);
    if (blobs->ok() && row.Integer(4) == 0 && IsDigest(blob.digest) &&
        absl::IsDataLoss(CheckStored((*blobs)->ContentOf(blob, std::make_shared<BlobHold>())))) {
      return;
    }
    const std::string name =
        absl::StrCat(Quoted(row.Bytes(2), 200), " of the package ", Quoted(row.Bytes(3)));
    taken = blobs->ok() ? ForEachChunkOfFile(**blobs, blob, name, take) : blobs->status();
  };
  // CROSS JOIN keeps the order of the index, so that nothing is sorted in memory.
  JUIZ_RETURN_IF_ERROR(sqlite.Run(
      "SELECT files.digest, size, path, name, EXISTS (SELECT 1 FROM files AS same "
      "JOIN versions AS v ON v.number = same.version JOIN problems ON version_digest = v.digest "
      "WHERE same.digest = files.digest) FROM files CROSS JOIN versions ON number = version "
      "WHERE versions.digest NOTNULL ORDER BY files.digest",
      {}, visit));
  return taken;
}

// A parameter cannot be NULL, so each value comes after one that says whether it is.
std::string InsertStatement(const Table& table) {
  std::vector<std::string> names;
  std::vector<std::string> values;
  for (const Table::Column& column : table.columns) {
    names.push_back(column.name);
    values.push_back(
        absl::StrCat("CASE WHEN ?", 2 * names.size() - 1, " = 0 THEN ?", 2 * names.size(), " END"));
  }
  return absl::StrCat("INSERT INTO ", table.name, " (", absl::StrJoin(names, ", "), ") VALUES (",
                      absl::StrJoin(values, ", "), ")");
}

std::vector<Sql::Parameter> InsertParameters(const Table& table, const Cells& cells) {
  std::vector<Sql::Parameter> parameters;
  for (size_t i = 0; i < cells.size(); ++i) {
    parameters.emplace_back(int64_t{cells[i].is_null});
    parameters.push_back(table.columns[i].is_integer ? Sql::Parameter(cells[i].integer)
                                                     : Sql::Parameter(cells[i].bytes));
  }
  return parameters;
}

}  // namespace

absl::StatusOr<std::vector<Table>> ListTables(Sql& sqlite, Sql& postgres) {
  std::vector<Table> all;
  JUIZ_RETURN_IF_ERROR(sqlite.Run(
      "SELECT t.name, c.name, c.type = 'INTEGER', c.pk, "
      "(SELECT seq FROM sqlite_sequence WHERE name = t.name) "
      "FROM sqlite_master AS t, pragma_table_info(t.name) AS c "
      "WHERE t.type = 'table' AND t.name <> 'nodes' ORDER BY t.name, c.cid",
      {}, [&](const Row& row) {
        if (all.empty() || all.back().name != row.Bytes(0)) all.push_back({.name = row.Bytes(0)});
        Table& table = all.back();
        table.columns.push_back({absl::StrCat("\"", row.Bytes(1), "\""), row.Integer(2) != 0});
        table.last_serial = row.Integer(4);
        if (table.last_serial > 0 && row.Integer(3) != 0) table.serial = row.Bytes(1);
      }));
  // The rest are SQLite's own, or were added by an operator's tools.
  std::vector<Table> shared;
  for (Table& table : all) {
    JUIZ_ASSIGN_OR_RETURN(
        const bool exists,
        postgres.Integer("SELECT to_regclass(quote_ident(convert_from(?1, 'UTF8'))) NOTNULL",
                         {table.name}));
    if (exists) shared.push_back(std::move(table));
  }
  return shared;
}

absl::StatusOr<TableChecksum> ReadSourceTable(Sql& sqlite, const std::filesystem::path& files,
                                              const Table& table, Sql* postgres) {
  const std::string insert = InsertStatement(table);
  TableChecksum checksum;
  int64_t confirmed_bytes = 0;
  const auto take = [&](Cells cells) -> absl::Status {
    if (postgres != nullptr) {
      JUIZ_RETURN_IF_ERROR(postgres->Send(insert, InsertParameters(table, cells)));
    }
    for (size_t i = 0; i < cells.size(); ++i) {
      if (!table.columns[i].is_integer) cells[i].bytes = Digest(cells[i].bytes);
    }
    AddRow(table, cells, checksum);
    if (postgres == nullptr || checksum.bytes - confirmed_bytes < kMostUnconfirmedBytes) {
      return absl::OkStatus();
    }
    // What the server has not taken yet is held in memory.
    confirmed_bytes = checksum.bytes;
    return postgres->Run("SELECT 1");
  };
  JUIZ_RETURN_IF_ERROR(table.name == "chunks" ? ForEachChunk(sqlite, files, take)
                                              : ForEachRow(sqlite, table, take));
  return checksum;
}

absl::StatusOr<TableChecksum> ReadTargetTable(Sql& postgres, const Table& table) {
  std::vector<std::string> values;
  values.reserve(table.columns.size());
  for (const auto& [name, is_integer] : table.columns) {
    values.push_back(is_integer ? absl::StrCat(name, " IS NULL, ", name, ", ''")
                                : absl::StrCat(name, " IS NULL, length(", name, "), encode(sha256(",
                                               name, "), 'hex')"));
  }
  const std::string cursor = "all_of_" + table.name;
  JUIZ_RETURN_IF_ERROR(
      postgres.Run(absl::StrCat("DECLARE ", cursor, " NO SCROLL CURSOR FOR SELECT ",
                                absl::StrJoin(values, ", "), " FROM ", table.name)));
  TableChecksum checksum;
  const auto visit = [&](const Row& row) {
    Cells cells(table.columns.size());
    for (int i = 0; i < std::ssize(cells); ++i) {
      cells[i] = {row.Integer(3 * i) != 0, row.Integer(3 * i + 1), row.Bytes(3 * i + 2)};
    }
    AddRow(table, cells, checksum);
  };
  for (int64_t asked = 0; asked == checksum.rows; asked += kRowsInFetch) {
    JUIZ_RETURN_IF_ERROR(
        postgres.Run(absl::StrCat("FETCH ", kRowsInFetch, " FROM ", cursor), {}, visit));
  }
  JUIZ_RETURN_IF_ERROR(postgres.Run("CLOSE " + cursor));
  return checksum;
}

}  // namespace juiz
