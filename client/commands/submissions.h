// `juiz submissions`, `juiz cancel` and `juiz rejudge`.

#ifndef JUIZ_CLIENT_COMMANDS_SUBMISSIONS_H_
#define JUIZ_CLIENT_COMMANDS_SUBMISSIONS_H_

#include <cstdint>
#include <string>

#include "client/session.h"

namespace juiz::client {

struct SubmissionsArguments {
  v1::SubmissionFilter filter;
  // 0 is all.
  int64_t most_listed = 50;
};

absl::StatusOr<Exit> Submissions(const Session& session, const SubmissionsArguments& arguments);

struct CancelArguments {
  std::string id;
};

absl::StatusOr<Exit> Cancel(const Session& session, const CancelArguments& arguments);

struct RejudgeArguments {
  // One of the three.
  std::string id;
  v1::SubmissionFilter filter;
  bool all = false;
};

absl::StatusOr<Exit> Rejudge(const Session& session, const RejudgeArguments& arguments);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_COMMANDS_SUBMISSIONS_H_
