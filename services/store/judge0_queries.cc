#include "services/store/judge0_queries.h"

#include "services/base/status.h"

namespace juiz {

absl::StatusOr<Judge0Page> ReadJudge0Page(Sql& sql, int64_t offset, int64_t count) {
  Judge0Page page;
  JUIZ_ASSIGN_OR_RETURN(page.total,
                        sql.Integer("SELECT count(*) FROM submissions WHERE judge0_language > 0"));
  JUIZ_RETURN_IF_ERROR(
      sql.Run("SELECT id FROM submissions WHERE judge0_language > 0 ORDER BY number DESC LIMIT ?1 "
              "OFFSET ?2",
              {count, offset}, [&](const Row& row) { page.ids.push_back(row.Bytes(0)); }));
  return page;
}

absl::StatusOr<Judge0Counts> CountJudge0Submissions(Sql& sql) {
  Judge0Counts counts;
  JUIZ_RETURN_IF_ERROR(
      sql.Run("SELECT judge0_language, verdict, created_at / 86400000, count(*) FROM submissions "
              "WHERE judge0_language > 0 GROUP BY 1, 2, 3",
              {}, [&](const Row& row) {
                counts.by_language[row.Integer(0)] += row.Integer(3);
                counts.by_verdict[row.Integer(1)] += row.Integer(3);
                counts.by_day[row.Integer(2)] += row.Integer(3);
              }));
  return counts;
}

}  // namespace juiz
