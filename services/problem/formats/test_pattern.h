// The regular expressions by which a package chooses its tests.

#ifndef JUIZ_SERVICES_PROBLEM_FORMATS_TEST_PATTERN_H_
#define JUIZ_SERVICES_PROBLEM_FORMATS_TEST_PATTERN_H_

#include <map>
#include <optional>
#include <regex>
#include <string>

#include "absl/status/statusor.h"

namespace juiz {

// Gives an expression that takes little stack on a test's name, or refuses the pattern.
absl::StatusOr<std::regex> CompileTestPattern(const std::string& pattern);

// Its time counts against the ReadBudget.
bool MatchesStart(const std::regex& pattern, const std::string& name);

// A pattern with Python's named groups, which ignores case.
class NamePattern {
 public:
  // The text of each named group that took part in a match.
  using Captures = std::map<std::string, std::string>;

  static absl::StatusOr<NamePattern> Compile(const std::string& pattern);

  // Nothing, unless it matches the start of `name`. Its time counts against the ReadBudget. It
  // refuses a name that would take too much stack.
  absl::StatusOr<std::optional<Captures>> Match(const std::string& name) const;

 private:
  std::regex regex_;
  std::map<std::string, size_t> groups_;
  double states_ = 0;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_PROBLEM_FORMATS_TEST_PATTERN_H_
