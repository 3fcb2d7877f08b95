// The reasons that tell one error from another of the same code. They travel in the gRPC trailer
// juiz-reason, so their names are part of the API. A program adds the hint that suits its own
// users.

#ifndef JUIZ_SERVICES_BASE_REASONS_H_
#define JUIZ_SERVICES_BASE_REASONS_H_

#include <utility>

#include "services/base/status.h"

namespace juiz {

inline constexpr char kReasonTrailer[] = "juiz-reason";

namespace reason {
inline constexpr char kAlreadyJudged[] = "ALREADY_JUDGED";
inline constexpr char kLandlockNotChosen[] = "LANDLOCK_NOT_CHOSEN";
inline constexpr char kLanguageUnclear[] = "LANGUAGE_UNCLEAR";
inline constexpr char kNoSlots[] = "NO_SLOTS";
inline constexpr char kNoSuchProblem[] = "NO_SUCH_PROBLEM";
inline constexpr char kNoSuchSubmission[] = "NO_SUCH_SUBMISSION";
inline constexpr char kOutputsNeeded[] = "OUTPUTS_NEEDED";
inline constexpr char kSchemaNeeded[] = "SCHEMA_NEEDED";
inline constexpr char kSourceNeeded[] = "SOURCE_NEEDED";
inline constexpr char kAdminNeeded[] = "ADMIN_NEEDED";
inline constexpr char kTokenNeeded[] = "TOKEN_NEEDED";
inline constexpr char kUnusableDataFolder[] = "UNUSABLE_DATA_FOLDER";
inline constexpr char kUnusableDatabase[] = "UNUSABLE_DATABASE";
inline constexpr char kWebhookNotAllowed[] = "WEBHOOK_NOT_ALLOWED";
}  // namespace reason

inline absl::Status WithReason(absl::string_view name, absl::Status status) {
  return WithFact(std::move(status), kReasonKey, name);
}

}  // namespace juiz

#endif  // JUIZ_SERVICES_BASE_REASONS_H_
