#include "services/schema/generate/chooser.h"

#include <algorithm>
#include <cmath>

namespace juiz::schema {
namespace {

constexpr int kDraws = 8;
constexpr int kNeighbours = 1024;
constexpr Range kAnyTotal = {absl::MakeInt128(-1, uint64_t{1} << 63), uint64_t{1} << 63};

}  // namespace

absl::int128 LastThat(Range range, absl::FunctionRef<bool(absl::int128)> holds) {
  if (holds(range.high)) return range.high;
  while (range.high - range.low > 1) {
    const absl::int128 middle = range.low + (range.high - range.low) / 2;
    (holds(middle) ? range.low : range.high) = middle;
  }
  return range.low;
}

Range DecimalRange(const Field& field, const Cursor& cursor, int digits, double& per_unit) {
  constexpr double kExact = 9e15;
  const auto bound = [&](const std::optional<Expression>& rule, double otherwise) {
    return rule ? std::clamp(static_cast<double>(cursor.Evaluate(*rule)), -kExact, kExact)
                : otherwise;
  };
  const double min = bound(field.bounds.min, std::min(0.0, bound(field.bounds.max, 0)) - 1e9);
  const double max = bound(field.bounds.max, std::max(0.0, min) + 1e9);
  if (!(min <= max)) return {1, 0};
  for (per_unit = 1; digits > 0 && std::max(-min, max) * per_unit * 10 < kExact; --digits)
    per_unit *= 10;
  const double low = std::round(min * per_unit);
  const double high = std::round(max * per_unit);
  return {static_cast<int64_t>(low) + (low / per_unit < min),
          static_cast<int64_t>(high) - (high / per_unit > max)};
}

Chooser::Chooser(const Outline& outline, Cursor& cursor, Random& random)
    : outline_(outline),
      cursor_(cursor),
      random_(random),
      quotas_(outline.plan().register_count),
      rooms_(outline.sum_bounds().size()) {}

void Chooser::BeginList(const Field& list) {
  const std::vector<int> no_sums;
  for (const int sum : list.resets) {
    Range total = kAnyTotal;
    for (const Expression& condition : outline_[sum].conditions) {
      if (Foreseeable(sum, condition)) total = NarrowBy(condition, {sum, no_sums, nullptr}, total);
    }
    quotas_[sum] = {.total = total,
                    .binds = total.low != kAnyTotal.low || total.high != kAnyTotal.high,
                    .even = random_.OneIn(2)};
    cursor_.Set(sum, 0);
  }
}

void Chooser::BeginItem(const Field& list) {
  for (size_t i = 0; i < rooms_.size(); ++i) {
    const SumBound& bound = outline_.sum_bounds()[i];
    if (bound.list != &list) continue;
    Room& room = rooms_[i];
    const int64_t index = cursor_.index(list);
    if (index == 0) room = {.left = cursor_.Evaluate(bound.total), .even = random_.OneIn(2)};
    const Number later = cursor_[list.count.slot] - index - 1;
    const Number least = LeastTerm(bound, outline_[list].begin);
    room.item = std::max(least, room.even ? room.left / (later + 1) : room.left - later * least);
  }
}

bool Chooser::EndItem(const Field& list) {
  for (size_t i = 0; i < rooms_.size(); ++i) {
    const SumBound& bound = outline_.sum_bounds()[i];
    if (bound.list == &list && cursor_.Evaluate(bound.term) > rooms_[i].left) {
      obstacle_ = &bound.term;
      return false;
    }
  }
  for (size_t i = 0; i < rooms_.size(); ++i) {
    const SumBound& bound = outline_.sum_bounds()[i];
    if (bound.list == &list) rooms_[i].left -= cursor_.Evaluate(bound.term);
  }
  return true;
}

Number Chooser::LeastTerm(const SumBound& bound, int moment) {
  for (const Expression::Variable& variable : bound.term.variables()) {
    const Register& read = outline_[variable.slot];
    if (read.moment > moment) cursor_.Set(variable.slot, read.least);
  }
  return cursor_.Evaluate(bound.term);
}

Range Chooser::Narrow(const Unknown& unknown, Range range) {
  if (unknown.slot >= 0) {
    for (const Expression& condition : outline_[unknown.slot].conditions) {
      if (!range.empty()) range = NarrowBy(condition, unknown, range);
    }
  }
  for (size_t i = 0; i < rooms_.size() && unknown.slot >= 0 && !range.empty(); ++i) {
    const SumBound& bound = outline_.sum_bounds()[i];
    const int moment = outline_[unknown.slot].moment;
    if (!bound.term.Reads(unknown.slot) || moment < outline_[*bound.list].begin) continue;
    range.high = LastThat(range, [&](absl::int128 units) {
      cursor_.Set(unknown.slot, unknown.At(units));
      return LeastTerm(bound, moment) <= rooms_[i].item;
    });
  }
  for (const int sum : unknown.sums) {
    if (quotas_[sum].binds && !range.empty()) range = Share(sum, unknown, range);
  }
  return range;
}

Range Chooser::NarrowBy(const Expression& condition, const Unknown& unknown, Range range) {
  using enum Expression::Operator;
  // Once its case is known, a condition with cases is mostly one comparison.
  const bool has_cases = condition.Has(kConditional) ||
                         std::ranges::any_of(condition.variables(), &Expression::Variable::field);
  const bool is_of_enum = unknown.list != nullptr && unknown.list->kind == Field::Kind::kEnum;
  if ((condition.relation() == Expression::Relation::kNone && !has_cases) || is_of_enum ||
      condition.Has(kModulo) || condition.Has(kGcd))
    return range;
  const bool equality = condition.relation() == Expression::Relation::kEqual;
  const auto side = [&](absl::int128 units) {
    cursor_.Set(unknown.slot, unknown.At(units));
    if (!equality) return cursor_.Holds(condition) ? 0 : 1;
    const Number difference = cursor_.Difference(condition);
    return (difference > 0) - (difference < 0);
  };
  const int first = side(range.low);
  if (first == side(range.high)) return range;
  if (first != 0)
    range.low = LastThat(range, [&](absl::int128 units) { return side(units) == first; }) + 1;
  return {range.low, LastThat(range, [&](absl::int128 units) { return side(units) == 0; })};
}

Range Chooser::Share(int sum, const Unknown& unknown, Range range) {
  const Quota& quota = quotas_[sum];
  const int64_t left = TermsLeft(sum, unknown);
  const auto room = [&](absl::int128 total) {
    return absl::int128(std::clamp((static_cast<Number>(total) - cursor_[sum]) * unknown.per_unit,
                                   -0x1p100L, 0x1p100L));
  };
  const absl::int128 most = room(quota.total.high);
  if (most < range.low && (left == 0 || range.low >= 0)) {
    obstacle_ = &outline_[sum].conditions.front();
    return {1, 0};
  }
  Range share = range;
  share.high = range.Clamp(most - left * range.low);
  if (quota.total.low != kAnyTotal.low)
    share.low = share.Clamp(room(quota.total.low) - left * range.high);
  if (quota.even && left > 0) share.high = share.Clamp(2 * most / (left + 1) - range.low);
  return share;
}

int64_t Chooser::TermsLeft(int sum, const Unknown& unknown) {
  int64_t left = 0;
  for (const Field* list = unknown.list; list != nullptr; list = list->owner->parent) {
    if (list->repeated)
      left += static_cast<int64_t>(cursor_[list->count.slot]) - cursor_.index(*list) - 1;
    if (list == outline_[sum].field) break;
  }
  return left;
}

std::optional<absl::int128> Chooser::Choose(const Unknown& unknown, Range range,
                                            absl::FunctionRef<absl::int128()> draw) {
  if (range.empty()) return std::nullopt;
  absl::int128 units = 0;
  for (int i = 0; i < kDraws; ++i) {
    units = i < kDraws / 2 ? draw() : random_.In(range);
    if (Allows(unknown, units)) return units;
  }
  units = draw();
  for (int step = 0; step <= kNeighbours && step <= range.high - range.low; ++step) {
    for (const absl::int128 near : {units + step, units - step}) {
      if (range.Contains(near) && Allows(unknown, near)) return near;
    }
  }
  wasted_ += kDraws +
             static_cast<int64_t>(std::min<absl::int128>(2 * kNeighbours, range.high - range.low));
  return std::nullopt;
}

bool Chooser::Allows(const Unknown& unknown, absl::int128 units) {
  const auto holds = [&](const Expression& condition) {
    if (cursor_.Holds(condition)) return true;
    obstacle_ = &condition;
    return false;
  };
  if (unknown.slot >= 0 && !outline_[unknown.slot].conditions.empty()) {
    cursor_.Set(unknown.slot, unknown.At(units));
    if (!std::ranges::all_of(outline_[unknown.slot].conditions, holds)) return false;
  }
  // The last term of a sum settles it.
  for (const int sum : unknown.sums) {
    if (TermsLeft(sum, unknown) > 0) continue;
    const Number before = cursor_[sum];
    cursor_.Set(sum, before + unknown.At(units));
    const bool allowed =
        std::ranges::all_of(outline_[sum].conditions, [&](const Expression& condition) {
          return !Foreseeable(sum, condition) || holds(condition);
        });
    cursor_.Set(sum, before);
    if (!allowed) return false;
  }
  obstacle_ = nullptr;
  return true;
}

bool Chooser::Foreseeable(int sum, const Expression& condition) const {
  return outline_.Settled(condition, outline_[*outline_[sum].field].begin, sum);
}

}  // namespace juiz::schema
