#include "services/schema/generate/pattern_writer.h"

#include <algorithm>
#include <map>

namespace juiz::schema {

PatternWriter::PatternWriter(const Pattern& pattern, std::string letters)
    : pattern_(pattern), letters_(std::move(letters)) {
  constexpr size_t kLongestTable = 1024;
  std::map<std::vector<bool>, int64_t> seen;
  std::vector<bool> states = pattern.accepts;
  while (seen.try_emplace(states, can_end_.size()).second) {
    can_end_.push_back(states);
    for (int state = 0; state < std::ssize(states); ++state) {
      // Where the table finds no cycle in time, it ends as if no word were longer.
      states[state] =
          can_end_.size() < kLongestTable &&
          std::ranges::any_of(
              letters_, [&](char letter) { return can_end_.back()[pattern.Next(state, letter)]; });
    }
  }
  cycle_start_ = seen[states];
}

bool PatternWriter::CanEnd(int state, int64_t length) const {
  const int64_t period = std::ssize(can_end_) - cycle_start_;
  return can_end_[length < cycle_start_ ? length : cycle_start_ + (length - cycle_start_) % period]
                 [state];
}

Range PatternWriter::Lengths(Range range) const {
  auto low = static_cast<int64_t>(range.low);
  auto high = static_cast<int64_t>(range.high);
  const int64_t table = std::ssize(can_end_);
  while (low <= high && low <= range.low + table && !HasLength(low)) ++low;
  if (low > high || !HasLength(low)) return {1, 0};
  // If a whole cycle has no length, only those before the cycle are left.
  for (int64_t steps = 0; !HasLength(high); ++steps)
    high = steps == table ? std::min(high, table) : high - 1;
  return {low, high};
}

std::string PatternWriter::Write(int64_t length, absl::FunctionRef<int64_t(int64_t)> pick) const {
  std::string word;
  std::string choices;
  for (int state = Pattern::kStart; length-- > 0; state = pattern_.Next(state, word.back())) {
    choices.clear();
    for (const char letter : letters_) {
      if (CanEnd(pattern_.Next(state, letter), length)) choices += letter;
    }
    word += choices[pick(std::ssize(choices))];
  }
  return word;
}

}  // namespace juiz::schema
