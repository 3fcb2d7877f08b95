#ifndef JUIZ_SERVICES_BASE_ARGUMENTS_H_
#define JUIZ_SERVICES_BASE_ARGUMENTS_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace juiz {

// Splits at spaces, honouring quotes and backslashes as a shell does, and expanding nothing. Gives
// nothing if a quote is left open.
std::optional<std::vector<std::string>> SplitArguments(absl::string_view text);

}  // namespace juiz

#endif  // JUIZ_SERVICES_BASE_ARGUMENTS_H_
