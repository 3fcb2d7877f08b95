// Passing errors up, and saying where they happened.

#ifndef JUIZ_SERVICES_BASE_STATUS_H_
#define JUIZ_SERVICES_BASE_STATUS_H_

#include <cerrno>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"

namespace juiz {

// An error may carry facts beside its message, so that no code has to read its words.
//
// The reason is one of the names in base/reasons.h.
inline constexpr absl::string_view kReasonKey = "juiz/reason";
// The cause is the start of a message that goes on with advice or a log.
inline constexpr absl::string_view kCauseKey = "juiz/cause";
inline constexpr absl::string_view kErrnoKey = "juiz/errno";

inline absl::Status WithFact(absl::Status status, absl::string_view key,
                             const absl::AlphaNum& fact) {
  status.SetPayload(key, absl::Cord(fact.Piece()));
  return status;
}

// Empty if the error has no such fact.
inline std::string FactOf(const absl::Status& status, absl::string_view key) {
  return std::string(status.GetPayload(key).value_or(absl::Cord()));
}

// A system error, as "<what>: <reason>". One that tells of a shortage is noted in base/shortage.h.
absl::Status ErrnoError(absl::string_view what, int error = errno);

// `status` with "<context>: " before its message, and the same facts.
inline absl::Status WithContext(absl::string_view context, const absl::Status& status) {
  if (status.ok()) return status;
  absl::Status longer(status.code(), absl::StrCat(context, ": ", status.message()));
  status.ForEachPayload([&](auto key, const auto& fact) { longer.SetPayload(key, fact); });
  return longer;
}

}  // namespace juiz

#define JUIZ_RETURN_IF_ERROR(expression)                              \
  do {                                                                \
    if (absl::Status juiz_status = (expression); !juiz_status.ok()) { \
      return juiz_status;                                             \
    }                                                                 \
  } while (false)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define JUIZ_ASSIGN_OR_RETURN(target, expression) \
  JUIZ_ASSIGN_OR_RETURN_AS(JUIZ_PASTE(juiz_result_, __LINE__), target, expression)
#define JUIZ_ASSIGN_OR_RETURN_AS(result, target, expression) \
  auto result = (expression);                                \
  if (!result.ok()) return std::move(result).status();       \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)

#define JUIZ_PASTE(a, b) JUIZ_PASTE_EXPANDED(a, b)
#define JUIZ_PASTE_EXPANDED(a, b) a##b

#endif  // JUIZ_SERVICES_BASE_STATUS_H_
