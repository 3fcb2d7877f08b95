#include "services/base/shortage.h"

#include <mutex>

#include "services/base/clock.h"
#include "services/base/status.h"

namespace juiz {
namespace {

struct ShortageRecord {
  std::mutex mutex;
  absl::Status error;
  absl::Time time;
};

ShortageRecord& LastShortage() {
  static auto* const record = new ShortageRecord;
  return *record;
}

}  // namespace

absl::Status ErrnoError(absl::string_view what, int error) {
  absl::Status status = WithFact(absl::ErrnoToStatus(error, what), kErrnoKey, error);
  if (error == ENOSPC || error == EDQUOT || error == EMFILE || error == ENFILE || error == EAGAIN)
    NoteShortage(status);
  return status;
}

void NoteShortage(const absl::Status& status) {
  ShortageRecord& last = LastShortage();
  const std::lock_guard lock(last.mutex);
  last.error =
      absl::IsResourceExhausted(status) ? status : absl::UnavailableError(status.message());
  last.time = SteadyNow();
}

absl::Status ShortageSince(absl::Time time) {
  ShortageRecord& last = LastShortage();
  const std::lock_guard lock(last.mutex);
  return last.time >= time ? last.error : absl::OkStatus();
}

}  // namespace juiz
