#ifndef JUIZ_SERVICES_BASE_CLI_HINTS_H_
#define JUIZ_SERVICES_BASE_CLI_HINTS_H_

#include <utility>

#include "services/base/reasons.h"

namespace juiz {

// The error, with what its reason means for a user of `juiz` or `juizd` added to its message.
inline absl::Status WithHint(const absl::Status& status) {
  constexpr std::pair<const char*, const char*> kHints[] = {
      {reason::kAdminNeeded,
       "; the server's operator makes one with `juizd token add NAME --role admin`"},
      {reason::kAlreadyJudged, "; `juiz status` shows it"},
      {reason::kLandlockNotChosen, " The flag for that is `--sandbox landlock`."},
      {reason::kLanguageUnclear, "; name one with --language"},
      {reason::kNoSlots, "; use `juiz submit`, or a server that judges"},
      {reason::kNoSuchProblem, "; `juiz problems` lists those there are"},
      {reason::kNoSuchSubmission, "; `juiz submissions` lists those there are"},
      {reason::kOutputsNeeded, ", with --outputs"},
      {reason::kSchemaNeeded,
       "; `juiz new example` writes one to start from, and `gen` and `stress` need none with "
       "--generator FILE"},
      {reason::kSourceNeeded, ", with --source"},
      {reason::kTokenNeeded, "; its operator makes one with `juizd token add`"},
      {reason::kUnusableDataFolder, ", with --data"},
      {reason::kUnusableDatabase, ", with --database"},
      {reason::kWebhookNotAllowed, "; its operator lists hosts with --webhook-host"}};
  for (const auto& [name, hint] : kHints) {
    if (FactOf(status, kReasonKey) == name)
      return {status.code(), absl::StrCat(status.message(), hint)};
  }
  return status;
}

}  // namespace juiz

#endif  // JUIZ_SERVICES_BASE_CLI_HINTS_H_
