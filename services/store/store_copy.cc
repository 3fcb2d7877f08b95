#include "services/store/store_copy.h"

#include <vector>

#include "services/base/status.h"
#include "services/store/faults.h"
#include "services/store/nodes.h"
#include "services/store/postgres.h"
#include "services/store/sqlite.h"
#include "services/store/table_copy.h"

namespace juiz {
namespace {

// Checking a large file keeps the transaction idle for far longer than a node's ever is.
constexpr char kAllowPauses[] = "SET LOCAL idle_in_transaction_session_timeout = '5min'";

// Rows in any other table belong to one of these.
absl::StatusOr<bool> HoldsData(Sql& sql) {
  return sql.Integer(
      "SELECT EXISTS (SELECT FROM versions) OR EXISTS (SELECT FROM problems) "
      "OR EXISTS (SELECT FROM submissions) OR EXISTS (SELECT FROM tokens)");
}

// Marks an empty database as an unfinished copy. Gives false if it is not empty.
absl::StatusOr<bool> Reserve(Sql& sql) {
  JUIZ_RETURN_IF_ERROR(sql.Exclude("copy"));
  JUIZ_ASSIGN_OR_RETURN(bool holds_data, HoldsData(sql));
  if (holds_data) return false;
  JUIZ_ASSIGN_OR_RETURN(const RunningNodes nodes, RunningNodes::Read(sql));
  if (!nodes.empty()) {
    return absl::FailedPreconditionError("a server is using the database; stop it first");
  }
  // Every transaction reads this table first, so the lock waits for those that are under way.
  JUIZ_RETURN_IF_ERROR(sql.Run("LOCK TABLE juiz_format"));
  JUIZ_ASSIGN_OR_RETURN(holds_data, HoldsData(sql));
  if (holds_data) return false;
  JUIZ_RETURN_IF_ERROR(sql.Run("UPDATE juiz_format SET format = -abs(format)"));
  return true;
}

class Copier {
 public:
  Copier(Sql& source, std::filesystem::path files,
         absl::FunctionRef<void(const CheckedTable&)> report)
      : source_(source), files_(std::move(files)), report_(report) {}

  absl::Status Copy(Sql& target) {
    JUIZ_RETURN_IF_ERROR(target.Exclude("copy"));
    JUIZ_ASSIGN_OR_RETURN(const bool is_reserved,
                          target.Integer("SELECT format < 0 FROM juiz_format"));
    if (!is_reserved) {
      return absl::FailedPreconditionError("another copy has just filled the database");
    }
    JUIZ_RETURN_IF_ERROR(target.Run(kAllowPauses));
    JUIZ_ASSIGN_OR_RETURN(const std::vector<Table> tables, ListTables(source_, target));
    for (const Table& table : tables) {
      // This frees the room that an interrupted copy took.
      JUIZ_RETURN_IF_ERROR(target.RunScript("TRUNCATE " + table.name));
      JUIZ_ASSIGN_OR_RETURN(const TableChecksum sent,
                            ReadSourceTable(source_, files_, table, &target));
      JUIZ_ASSIGN_OR_RETURN(const TableChecksum stored, ReadTargetTable(target, table));
      if (stored != sent) {
        return absl::DataLossError(absl::StrCat("the copy of the table ", table.name,
                                                " differs from its source, so nothing was kept"));
      }
      report_({table.name, sent.rows, sent.bytes});
      if (table.serial.empty()) continue;
      JUIZ_RETURN_IF_ERROR(target.Run(absl::StrCat("SELECT setval(pg_get_serial_sequence('",
                                                   table.name, "', '", table.serial, "'), ?1)"),
                                      {table.last_serial}));
    }
    return target.Run("UPDATE juiz_format SET format = abs(format)");
  }

  absl::Status Compare(Sql& target) {
    JUIZ_RETURN_IF_ERROR(target.Run(kAllowPauses));
    JUIZ_ASSIGN_OR_RETURN(const std::vector<Table> tables, ListTables(source_, target));
    std::vector<CheckedTable> checked;
    for (const Table& table : tables) {
      JUIZ_ASSIGN_OR_RETURN(const TableChecksum expected,
                            ReadSourceTable(source_, files_, table, nullptr));
      JUIZ_ASSIGN_OR_RETURN(const TableChecksum stored, ReadTargetTable(target, table));
      if (stored != expected) {
        return absl::FailedPreconditionError(absl::StrCat(
            "the database already holds other data (its table ", table.name,
            " differs), so nothing was copied. If servers have been using an earlier copy there, "
            "nothing is left to do; otherwise choose an empty database"));
      }
      checked.push_back({table.name, stored.rows, stored.bytes});
    }
    for (const CheckedTable& table : checked) report_(table);
    return absl::OkStatus();
  }

 private:
  Sql& source_;
  const std::filesystem::path files_;
  const absl::FunctionRef<void(const CheckedTable&)> report_;
};

absl::StatusOr<StoreCopy> CountContents(Sql& sql) {
  StoreCopy copy;
  JUIZ_RETURN_IF_ERROR(
      sql.Run("SELECT (SELECT count(*) FROM problems), (SELECT count(digest) FROM versions), "
              "(SELECT count(*) FROM submissions), (SELECT count(*) FROM queue), "
              "(SELECT count(*) FROM tokens)",
              {}, [&](const Row& row) {
                copy = {.problems = row.Integer(0),
                        .versions = row.Integer(1),
                        .submissions = row.Integer(2),
                        .pending = row.Integer(3),
                        .tokens = row.Integer(4)};
              }));
  return copy;
}

}  // namespace

absl::StatusOr<StoreCopy> CopyStore(const std::filesystem::path& folder, const std::string& url,
                                    absl::FunctionRef<void(const CheckedTable&)> report) {
  const std::filesystem::path file = folder / "juiz.db";
  std::error_code error;
  if (std::filesystem::file_size(file, error) == 0 || error) {
    return absl::NotFoundError(absl::StrCat("there is no store to copy: ", file.native(), ": ",
                                            error ? error.message() : "it is empty"));
  }
  // The database is tried first, so that a mistyped URL does not upgrade the source.
  JUIZ_ASSIGN_OR_RETURN(const auto target, OpenPostgres(url, {.receives_copy = true}));
  JUIZ_RETURN_IF_ERROR(target->ReadValue(HoldsData).status());

  const std::unique_ptr<Database> source = OpenSqliteExclusively(file);
  absl::StatusOr<StoreCopy> copy = source->ReadValue(CountContents);
  if (HasFault(copy.status(), StoreFault::kLocked)) {
    return absl::FailedPreconditionError(
        absl::StrCat("a server or another program is using ", file.native(), "; stop it first"));
  }
  JUIZ_RETURN_IF_ERROR(copy.status());
  JUIZ_ASSIGN_OR_RETURN(const bool is_reserved, target->WriteValue(Reserve));
  copy->was_there = !is_reserved;
  JUIZ_RETURN_IF_ERROR(source->Read([&](Sql& from) {
    Copier copier(from, folder / "files", report);
    return is_reserved ? target->Write([&](Sql& to) { return copier.Copy(to); })
                       : target->Read([&](Sql& to) { return copier.Compare(to); });
  }));
  return copy;
}

}  // namespace juiz
