// Keeps the values of one field within a bound on how much they may differ.

#ifndef JUIZ_SERVICES_SCHEMA_GENERATE_PALETTE_H_
#define JUIZ_SERVICES_SCHEMA_GENERATE_PALETTE_H_

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "services/schema/generate/random.h"
#include "services/schema/outline.h"
#include "services/schema/value.h"

namespace juiz::schema {

// A Palette holds the values that a field has had in one message. The bound must outlive it.
class Palette {
 public:
  explicit Palette(const VarietyBound& bound) : bound_(&bound) {}

  // Call it when a message of the bound's record begins.
  void Clear() { *this = Palette(*bound_); }

  const VarietyBound& bound() const { return *bound_; }

  // Cuts an alphabet down to as many letters as may be used. Half of the time, those are its first.
  void NarrowLetters(std::string& letters, const Cursor& cursor, Random& random) {
    if (bound_->measure != kLetters) return;
    if (letters_.empty()) {
      letters_.assign(letters.begin(), letters.end());
      if (random.OneIn(2)) random.Shuffle(letters_);
    }
    const Number most = Most(cursor);
    std::string kept;
    for (const char letter : letters_) {
      if (kept.size() < most && letters.find(letter) != letters.npos) kept += letter;
    }
    if (kept.find_first_not_of(' ') == kept.npos) return;
    std::ranges::sort(kept);
    letters = kept;
  }

  // The values so far if there may be no new one, and otherwise none.
  absl::Span<const Value> Choices(const Cursor& cursor) const {
    if (bound_->measure != kValues || std::ssize(values_) < Most(cursor)) return {};
    return values_;
  }

  // The part of the range that is near enough to all the values so far.
  Range Narrow(Range range, const Cursor& cursor) const {
    const Number most = Most(cursor);
    if (!spread_ || !(most >= 0 && most < 0x1p64L)) return range;
    return {std::max(range.low, spread_->high - absl::int128(most)),
            std::min(range.high, spread_->low + absl::int128(most))};
  }

  void Add(Value& value) {
    if (bound_->measure == kSpread) {
      const absl::int128 number = IntegerOf(*bound_->field, value);
      const Range before = spread_.value_or(Range{number, number});
      spread_ = {std::min(before.low, number), std::max(before.high, number)};
    } else if (bound_->measure == kValues && keys_.insert(KeyOf(*bound_->field, value)).second) {
      values_.push_back(value);
    }
  }

 private:
  using enum VarietyBound::Measure;

  Number Most(const Cursor& cursor) const {
    const Number limit = bound_->limit ? cursor.Evaluate(*bound_->limit) : 0;
    return bound_->is_strict ? std::ceil(limit) - 1 : std::floor(limit);
  }

  const VarietyBound* bound_;
  std::vector<Value> values_;
  absl::flat_hash_set<std::string> keys_;
  std::optional<Range> spread_;
  // In the order in which they come into use.
  std::vector<char> letters_;
};

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_GENERATE_PALETTE_H_
