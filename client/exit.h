// How a command ends.

#ifndef JUIZ_CLIENT_EXIT_H_
#define JUIZ_CLIENT_EXIT_H_

#include "absl/status/status.h"
#include "juiz/v1/result.pb.h"

namespace juiz::client {

enum class Exit { kDone = 0, kFailed = 1, kWrongCall = 2, kJudgeFailed = 3 };

// `unchecked_will_do` is for a command that only wants the output.
Exit ExitFor(v1::Verdict verdict, bool unchecked_will_do);

// An error is the caller's, or else the judge's or the connection's.
Exit ExitFor(const absl::Status& error);

// A failure to use one of the caller's own files, as the caller's error.
absl::Status Unusable(const absl::Status& status);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_EXIT_H_
