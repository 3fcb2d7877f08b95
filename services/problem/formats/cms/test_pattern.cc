#include "services/problem/formats/cms/test_pattern.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "services/base/text.h"
#include "services/problem/package_files.h"
#include "services/problem/read_budget.h"

namespace juiz::cms {
namespace {

constexpr size_t kMaxPatternBytes = 2000;
// The matcher recurses once for each state of the automaton.
constexpr double kMaxExpandedPattern = 4000;
// Each lookahead is a search of its own, from every place that the one around it reaches.
constexpr int kMaxLookaheads = 8;

// The matcher compares positions at every step, so through this it keeps to the budget.
struct BudgetedPosition : std::string::const_iterator {
  friend bool operator==(const BudgetedPosition& a, const BudgetedPosition& b) {
    CheckReadBudget();
    return a.base() == b.base();
  }
};

// The largest number in the "{2,5}" that starts at `brace`, or 1.
double RepeatCountAt(const std::string& pattern, size_t brace) {
  double most = 1;
  double number = 0;
  for (size_t i = brace + 1; pattern[i] == ',' || absl::ascii_isdigit(pattern[i]); ++i) {
    number = pattern[i] == ',' ? 0 : 10 * number + (pattern[i] - '0');
    most = std::max(most, number + (pattern[i] == ',' && pattern[i + 1] == '}' ? most + 1 : 0));
  }
  return most;
}

// It errs on the safe side: a count after a group is taken to repeat all that comes before it.
bool IsTooComplex(const std::string& pattern) {
  double size = 0;
  int lookaheads = 0;
  for (size_t i = 0; i < pattern.size(); ++i) {
    ++size;
    lookaheads += pattern.compare(i, 3, "(?=") == 0 || pattern.compare(i, 3, "(?!") == 0;
    if (i == 0 || pattern[i] != '{') continue;
    const double count = RepeatCountAt(pattern, i);
    size = absl::StrContains(")}*+?", pattern[i - 1]) ? size * count : size + count;
  }
  return size > kMaxExpandedPattern || lookaheads > kMaxLookaheads;
}

}  // namespace

absl::StatusOr<std::regex> CompileTestPattern(const std::string& pattern) {
  if (pattern.size() > kMaxPatternBytes) return Refuse(Quoted(pattern), " is too long a pattern");
  if (IsTooComplex(pattern)) {
    return Refuse("the pattern ", Quoted(pattern), " is too complex; list the tests instead");
  }
  try {
    // Only backtracking can match a back-reference.
    if (std::regex_search(pattern, std::regex(R"(\\[1-9])"))) return std::regex(pattern);
    // Without this flag of libstdc++, matching backtracks and may take exponential time.
    return std::regex(
        pattern, std::regex::ECMAScript | std::regex::nosubs | std::regex_constants::__polynomial);
  } catch (const std::regex_error&) {
    return Refuse("the pattern ", Quoted(pattern), " cannot be read");
  }
}

bool MatchesStart(const std::regex& pattern, const std::string& name) {
  return std::regex_search(BudgetedPosition{name.begin()}, BudgetedPosition{name.end()}, pattern,
                           std::regex_constants::match_continuous);
}

}  // namespace juiz::cms
