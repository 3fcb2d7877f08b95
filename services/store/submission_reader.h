// Reading submissions. A caller that is not an admin finds only its own, but finds them whole: what
// it may not see is for the layer above to take out.

#ifndef JUIZ_SERVICES_STORE_SUBMISSION_READER_H_
#define JUIZ_SERVICES_STORE_SUBMISSION_READER_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "juiz/v1/submission.pb.h"
#include "services/base/caller.h"
#include "services/store/database.h"
#include "services/store/nodes.h"
#include "services/store/submission_rows.h"

namespace juiz {

// The part of a submission that is cheap to read, and enough to tell whether it has changed.
struct SubmissionHead {
  int64_t number = 0;
  // It has no judgements or deliveries.
  v1::Submission submission;
  // The last attempt that was begun.
  uint32_t attempt = 0;
  // Its data is not read.
  Origin origin;
  // Differs whenever its state, its attempt or its obstacle does.
  std::string revision;
  // How many times the attempt under way has stored its progress.
  int64_t reports = 0;
};

// NOT_FOUND if the caller has no such submission.
absl::StatusOr<SubmissionHead> ReadHead(Sql& sql, const RunningNodes& nodes, const Caller& caller,
                                        const std::string& id);

// Gives the submission with its judgements and deliveries, but no tests.
absl::StatusOr<v1::Submission> ReadSubmission(Sql& sql, const SubmissionHead& head);

// Adds the judgement's tests from `first` on, as many as fit a message.
absl::Status ReadTests(Sql& sql, int64_t number, uint32_t first, v1::Judgement& judgement);

// If `origin` is given, its data is read too.
absl::StatusOr<v1::CreateSubmissionRequest> ReadRequest(Sql& sql, int64_t number,
                                                        Origin* origin = nullptr);

// Gives at most `count` of those that match and are numbered below `before`, the newest first. Each
// that is done has its judgement, with no tests.
absl::StatusOr<std::vector<SubmissionHead>> FindSubmissions(Sql& sql, const RunningNodes& nodes,
                                                            const v1::SubmissionFilter& filter,
                                                            int64_t before, int64_t count);

struct OriginPage {
  // The newest comes first.
  std::vector<std::string> ids;
  int64_t total = 0;
};

struct OriginCounts {
  std::map<int64_t, int64_t> by_tag;
  // Submissions with no verdict are under 0.
  std::map<int64_t, int64_t> by_verdict;
  // The key is the days since 1970, in UTC.
  std::map<int64_t, int64_t> by_day;
};

// These two go through all the submissions of the origin with that name.
absl::StatusOr<OriginPage> ListOrigin(Sql& sql, const std::string& name, int64_t offset,
                                      int64_t count);
absl::StatusOr<OriginCounts> CountOrigin(Sql& sql, const std::string& name);

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_SUBMISSION_READER_H_
