// Adding, cancelling, rejudging and deleting submissions. Each function needs a transaction that
// writes, and its error is the database's.

#ifndef JUIZ_SERVICES_STORE_SUBMISSION_WRITER_H_
#define JUIZ_SERVICES_STORE_SUBMISSION_WRITER_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "services/base/caller.h"
#include "services/store/database.h"
#include "services/store/nodes.h"
#include "services/store/submission_rows.h"

namespace juiz {

struct NewSubmission {
  std::string id;
  std::string owner;
  std::string idempotency_key;
  std::string problem;
  std::string language;
  bool own_test = false;
  AbilitySet needs;
  std::string webhook_url;
  Origin origin;
  Feedback feedback = Feedback::kFull;

  // A serialized CreateSubmissionRequest.
  std::string request;
  // If it is not zero, an upload under this id holds outputs of this size.
  int64_t output_bytes = 0;

  // What it counts for among its owner's stored bytes before it is judged.
  int64_t bytes() const;
};

struct KeyedSubmission {
  std::string id;
  std::string request;
};

// Until the transaction ends, no other adds a submission for this owner. Call it before the next
// five, which all rely on that.
absl::Status ExcludeOwner(Sql& sql, const std::string& owner);

absl::StatusOr<std::optional<KeyedSubmission>> FindByKey(Sql& sql, const std::string& owner,
                                                         const std::string& idempotency_key);

// What an owner has in the store. Each of its live submissions has the turn after its last.
struct OwnerUsage {
  int64_t next_turn = 0;
  // The number of turns from its first that waits to its last. It has at most this many waiting.
  int64_t span = 0;
  // What its submissions of the last 24 hours take, and how long until the oldest hour drops out.
  int64_t bytes = 0;
  absl::Duration rest_of_hour;
};
absl::StatusOr<OwnerUsage> ReadOwnerUsage(Sql& sql, const std::string& owner);

struct Backlog {
  int64_t count = 0;
  absl::Duration longest_wait;
};
// It takes time in proportion to the backlog.
absl::StatusOr<Backlog> CountBacklog(Sql& sql, const std::string& owner);

// Gives the time of its creation.
absl::StatusOr<absl::Time> InsertSubmission(Sql& sql, const NewSubmission& submission,
                                            int64_t turn);

// Adds the bytes of the submissions that this transaction has inserted to their owner's.
absl::Status CountNewBytes(Sql& sql, const std::string& owner, int64_t bytes);
// Adds what a program or its compiler wrote to the bytes of its submission, and of its owner.
absl::Status CountOutputBytes(Sql& sql, int64_t number, const std::string& node, int64_t bytes);
// Removes the counts of the hours that no longer matter.
absl::Status ForgetOldBytes(Sql& sql);

// Which pending submissions a caller may cancel. Each includes those before it.
enum class MayCancel { kUnclaimed, kLive, kRejudges };
enum class Cancelled { kYes, kNotPending, kWasClaimed, kIsRejudge };
absl::StatusOr<Cancelled> CancelSubmission(Sql& sql, int64_t number, MayCancel may_cancel);

// Queues it behind the live ones. If it is being judged, it starts over.
absl::Status RejudgeSubmission(Sql& sql, int64_t number);

// Gives false if the submission is pending, or already gone.
absl::StatusOr<bool> DeleteSubmission(Sql& sql, int64_t number);

// Deletes at most `count` of those that ended over `age` ago and have no delivery pending, and says
// how many.
absl::StatusOr<int64_t> DeleteOldSubmissions(Sql& sql, absl::Duration age, int64_t count);

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_SUBMISSION_WRITER_H_
