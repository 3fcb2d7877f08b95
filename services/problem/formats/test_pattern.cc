#include "services/problem/formats/test_pattern.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/problem/package_files.h"
#include "services/problem/read_budget.h"

namespace juiz {
namespace {

constexpr size_t kMaxPatternBytes = 2000;
// The matcher recurses once for each state of the automaton.
constexpr double kMaxExpandedPattern = 4000;
// One that captures recurses so for each character of the name.
constexpr double kMaxCapturingDepth = 20'000;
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
double CountStates(const std::string& pattern) {
  double size = 0;
  int lookaheads = 0;
  for (size_t i = 0; i < pattern.size(); ++i) {
    ++size;
    lookaheads += pattern.compare(i, 3, "(?=") == 0 || pattern.compare(i, 3, "(?!") == 0;
    if (i == 0 || pattern[i] != '{') continue;
    const double count = RepeatCountAt(pattern, i);
    size = absl::StrContains(")}*+?", pattern[i - 1]) ? size * count : size + count;
  }
  return lookaheads > kMaxLookaheads ? INFINITY : size;
}

absl::Status CheckIsSimple(const std::string& pattern) {
  if (pattern.size() > kMaxPatternBytes) return Refuse(Quoted(pattern), " is too long a pattern");
  if (CountStates(pattern) <= kMaxExpandedPattern) return absl::OkStatus();
  return Refuse("the pattern ", Quoted(pattern), " is too complex; list the tests instead");
}

// The pattern with plain groups in place of the named ones, whose numbers go into `groups`.
std::string WithoutNames(absl::string_view pattern, std::map<std::string, size_t>& groups) {
  std::string plain;
  size_t count = 0;
  bool in_set = false;
  while (!pattern.empty()) {
    const absl::string_view step = pattern.substr(0, pattern[0] == '\\' ? 2 : 1);
    absl::StrAppend(&plain, step);
    pattern.remove_prefix(step.size());
    in_set = step == "[" || (in_set && step != "]");
    if (step != "(" || in_set) continue;
    if (const size_t end = pattern.find('>');
        absl::StartsWith(pattern, "?P<") && end != pattern.npos) {
      groups[std::string(pattern.substr(3, end - 3))] = ++count;
      pattern.remove_prefix(end + 1);
    } else if (!absl::StartsWith(pattern, "?")) {
      ++count;
    }
  }
  return plain;
}

}  // namespace

absl::StatusOr<std::regex> CompileTestPattern(const std::string& pattern) {
  JUIZ_RETURN_IF_ERROR(CheckIsSimple(pattern));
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

absl::StatusOr<NamePattern> NamePattern::Compile(const std::string& pattern) {
  JUIZ_RETURN_IF_ERROR(CheckIsSimple(pattern));
  NamePattern compiled;
  const std::string plain = WithoutNames(pattern, compiled.groups_);
  compiled.states_ = CountStates(plain);
  try {
    compiled.regex_ = std::regex(plain, std::regex::ECMAScript | std::regex::icase);
  } catch (const std::regex_error&) {
    return Refuse("the pattern ", Quoted(pattern), " cannot be read");
  }
  return compiled;
}

absl::StatusOr<std::optional<NamePattern::Captures>> NamePattern::Match(
    const std::string& name) const {
  if (states_ * static_cast<double>(name.size()) > kMaxCapturingDepth)
    return Refuse(Quoted(name), " is too long a name for the pattern; list the tests instead");
  std::match_results<BudgetedPosition> match;
  if (!std::regex_search(BudgetedPosition{name.begin()}, BudgetedPosition{name.end()}, match,
                         regex_, std::regex_constants::match_continuous)) {
    return std::nullopt;
  }
  Captures captures;
  for (const auto& [group, number] : groups_) {
    const auto& part = match[number];
    if (part.matched) captures[group].assign(part.first.base(), part.second.base());
  }
  return captures;
}

}  // namespace juiz
