// The regular expressions by which a CMS subtask chooses its tests.

#ifndef JUIZ_SERVICES_PROBLEM_FORMATS_CMS_TEST_PATTERN_H_
#define JUIZ_SERVICES_PROBLEM_FORMATS_CMS_TEST_PATTERN_H_

#include <regex>
#include <string>

#include "absl/status/statusor.h"

namespace juiz::cms {

// Gives an expression that takes little stack on a test's name, or refuses the pattern.
absl::StatusOr<std::regex> CompileTestPattern(const std::string& pattern);

// Its time counts against the ReadBudget.
bool MatchesStart(const std::regex& pattern, const std::string& name);

}  // namespace juiz::cms

#endif  // JUIZ_SERVICES_PROBLEM_FORMATS_CMS_TEST_PATTERN_H_
