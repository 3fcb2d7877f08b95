// What the Judge0 API asks of the submissions that came through it. Each reads them all.

#ifndef JUIZ_SERVICES_STORE_JUDGE0_QUERIES_H_
#define JUIZ_SERVICES_STORE_JUDGE0_QUERIES_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/store/database.h"

namespace juiz {

struct Judge0Page {
  std::vector<std::string> ids;
  int64_t total = 0;
};

// The newest first.
absl::StatusOr<Judge0Page> ReadJudge0Page(Sql& sql, int64_t offset, int64_t count);

struct Judge0Counts {
  std::map<int64_t, int64_t> by_language;
  // Under 0, those that have none.
  std::map<int64_t, int64_t> by_verdict;
  // By days since 1970, in UTC.
  std::map<int64_t, int64_t> by_day;
};

absl::StatusOr<Judge0Counts> CountJudge0Submissions(Sql& sql);

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_JUDGE0_QUERIES_H_
