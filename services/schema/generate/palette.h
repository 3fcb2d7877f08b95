// Keeps the values of one field within a bound on how much they may differ.

#ifndef JUIZ_SERVICES_SCHEMA_GENERATE_PALETTE_H_
#define JUIZ_SERVICES_SCHEMA_GENERATE_PALETTE_H_

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "services/schema/outline.h"
#include "services/schema/value.h"

namespace juiz::schema {

// A Palette holds the values that a field has had in one message. The bound must outlive it.
class Palette {
 public:
  explicit Palette(const VarietyBound& bound) : bound_(&bound) {}

  // The values so far if there may be no new one, and otherwise none.
  absl::Span<const Value> Choices(const Cursor& cursor) const {
    if (bound_->is_spread || std::ssize(values_) < Most(cursor)) return {};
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
    if (bound_->is_spread) {
      const absl::int128 number = IntegerOf(*bound_->field, value);
      const Range before = spread_.value_or(Range{number, number});
      spread_ = {std::min(before.low, number), std::max(before.high, number)};
    } else if (keys_.insert(KeyOf(*bound_->field, value)).second) {
      values_.push_back(value);
    }
  }

 private:
  Number Most(const Cursor& cursor) const {
    const Number limit = bound_->limit ? cursor.Evaluate(*bound_->limit) : 0;
    return bound_->is_strict ? std::ceil(limit) - 1 : std::floor(limit);
  }

  const VarietyBound* bound_;
  std::vector<Value> values_;
  absl::flat_hash_set<std::string> keys_;
  std::optional<Range> spread_;
};

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_GENERATE_PALETTE_H_
