#ifndef JUIZ_SERVICES_BASE_SPELLING_H_
#define JUIZ_SERVICES_BASE_SPELLING_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace juiz {

// ` (did you mean "bits"?)`, to follow a name that is unknown.
std::string DidYouMean(absl::string_view meant);

// The same for the closest of `known`, or nothing if none is close. Close is a slip of a letter or
// two, another case, or a name cut short.
std::string DidYouMean(absl::string_view name, const std::vector<std::string>& known);

}  // namespace juiz

#endif  // JUIZ_SERVICES_BASE_SPELLING_H_
