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

// The error in `errno`, as "<what>: <reason>".
inline absl::Status ErrnoError(absl::string_view what) { return absl::ErrnoToStatus(errno, what); }

// `status` with "<context>: " before its message.
inline absl::Status WithContext(absl::string_view context, const absl::Status& status) {
  if (status.ok()) return status;
  return {status.code(), absl::StrCat(context, ": ", status.message())};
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
