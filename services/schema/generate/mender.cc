#include "services/schema/generate/mender.h"

#include <algorithm>
#include <cmath>

#include "services/schema/generate/chooser.h"
#include "services/schema/value.h"

namespace juiz::schema {
namespace {

using Node = Expression::Node;

// Meeting one condition may break another.
constexpr int kRounds = 32;
constexpr int kRedraws = 48;
// After this many places in a row that no draw mends, the fault lies elsewhere.
constexpr int kMaxUnmended = 32;
// Each draw counts the distinct values anew, so on a long list a new attempt is cheaper.
constexpr int64_t kStepsForDistinct = 200'000;

bool Compares(Expression::Operator op, Number a, Number b) {
  using enum Expression::Operator;
  return op == kEqual         ? a == b
         : op == kUnequal     ? a != b
         : op == kLess        ? a < b
         : op == kLessOrEqual ? a <= b
         : op == kGreater     ? a > b
                              : a >= b;
}

// Works on one condition. The references must outlive it.
class Mender {
 public:
  // `named` holds the constants of all the message's conditions.
  Mender(const Expression& condition, const std::vector<Number>& named, const Outline& outline,
         Cursor& cursor, Random& random)
      : nodes_(condition.nodes()),
        named_(named),
        outline_(outline),
        cursor_(cursor),
        random_(random),
        evaluator_(cursor.EvaluatorOf(condition)) {}

  // Tries to give the node that truth.
  void Make(int index, bool wanted) {
    const Node& node = nodes_[index];
    if (node.op == kNot || node.op == kTruth)
      return Make(node.operands[0], wanted == (node.op == kTruth));
    if (node.op == (wanted ? kAnd : kOr)) {
      Make(node.operands[0], wanted);
      return Make(node.operands[1], wanted);
    }
    if (node.op == (wanted ? kAll : kAny))
      return ForEachCase(index, [&](int body) { Make(body, wanted); });
    if (evaluator_.Holds(index) == wanted || evaluator_.missed()) return;
    if (node.op == kAll || node.op == kAny) return Turn(index, 1, wanted);
    for (const int side : {0, 1}) {
      if (node.is_comparison() && IsCount(node.operands.at(side)))
        return MakeCount(node, side, wanted);
    }
    Redraw(index, wanted);
  }

  bool changed() const { return changed_; }

 private:
  using enum Expression::Operator;

  bool IsCount(int index) const {
    if (nodes_[index].op != kSum) return false;
    const int body = nodes_[index].operands[1];
    return nodes_[body].op == kTruth || IsCount(body);
  }

  // Goes through the loop, and through those of its kind that are its body.
  void ForEachCase(int loop, absl::FunctionRef<void(int body)> visit) {
    const int body = nodes_[loop].operands[1];
    evaluator_.ForEach(loop, [&] {
      nodes_[body].op == nodes_[loop].op ? ForEachCase(body, visit) : visit(body);
      return unmended_ < kMaxUnmended;
    });
  }

  void MakeCount(const Node& comparison, int side, bool wanted) {
    const Number count = evaluator_.Evaluate(comparison.operands.at(side));
    const Number other = evaluator_.Evaluate(comparison.operands.at(1 - side));
    for (const int step : {0, 1, -1}) {
      const Number target = std::floor(other) + step;
      if (!(target >= 0 && target < 0x1p62L) ||
          (side == 0 ? Compares(comparison.op, target, other)
                     : Compares(comparison.op, other, target)) != wanted)
        continue;
      return Turn(comparison.operands.at(side), static_cast<int64_t>(std::abs(target - count)),
                  target > count);
    }
  }

  // Gives the body that truth in `count` more of the loop's cases, which are picked at random.
  void Turn(int loop, int64_t count, bool wanted) {
    int64_t others = 0;
    ForEachCase(loop, [&](int body) { others += evaluator_.Holds(body) != wanted; });
    ForEachCase(loop, [&](int body) {
      if (count == 0 || others == 0 || evaluator_.Holds(body) == wanted) return;
      if (random_.Below(others--) >= count) return;
      Make(body, wanted);
      --count;
    });
  }

  // A change to any other would break a rule that is not a condition.
  bool IsFree(const Field& field) const {
    const Field* list = field.repeated ? &field : field.owner->parent;
    const auto names = [&](const auto& fields) { return std::ranges::count(fields, &field) > 0; };
    if (list != nullptr && (list == &field ? list->ordered : names(list->order_by))) return false;
    if (list != nullptr && list->graph && names(std::array{list->graph->from, list->graph->to}))
      return false;
    return !field.among && !outline_[field].pattern && field.sums.empty() &&
           (field.slot < 0 || !outline_[field.slot].is_size);
  }

  void Redraw(int index, bool wanted) {
    KeptValues& kept = cursor_.kept();
    reads_.clear();
    kept.reads = &reads_;
    evaluator_.Holds(index);
    kept.reads = nullptr;
    std::erase_if(reads_, [&](const KeptValues::Read& read) { return !IsFree(*read.field); });
    if (reads_.empty()) return;
    ++unmended_;
    // The later item gives way first, so that what is already met stays so.
    const Number last = std::ranges::max(reads_, {}, &KeptValues::Read::position).position;
    const auto is_last = [&](const KeptValues::Read& read) { return read.position == last; };
    const int64_t latest = std::ranges::stable_partition(reads_, is_last).begin() - reads_.begin();
    const Node& node = nodes_[index];
    const Number gap = node.is_comparison() ? std::abs(evaluator_.Evaluate(node.operands[0]) -
                                                       evaluator_.Evaluate(node.operands[1]))
                                            : 0;
    for (int draws = 0; draws < kRedraws && kept.steps_left > 0; ++draws) {
      const bool is_early = draws < kRedraws / 2;
      const KeptValues::Read& read = reads_[random_.Below(is_early ? latest : std::ssize(reads_))];
      const int64_t before = read.value->bits;
      read.value->bits = Draw(*read.field, *read.value, gap, is_early && !wanted);
      kept.Forget();
      if (evaluator_.Holds(index) == wanted && !evaluator_.missed()) {
        changed_ = true;
        unmended_ = 0;
        return;
      }
      read.value->bits = before;
      --kept.steps_left;
    }
    kept.Forget();
  }

  // The list may be one of an item that is gone, so such a bound is left for the parser to check.
  static bool HasBoundInList(const Field& field) {
    const auto& [min, max] = field.bounds;
    return (min && min->reads_lists()) || (max && max->reads_lists());
  }

  int64_t DrawDecimal(const Field& field, const Value& value) {
    double per_unit = 1;
    if (HasBoundInList(field)) return value.bits;
    const Range range = DecimalRange(field, cursor_, field.decimals.value_or(6), per_unit);
    if (range.empty()) return value.bits;
    // Half of the draws are low, since a size or a radius is the likeliest thing in the way.
    const absl::int128 high =
        range.low + ((range.high - range.low) >> (random_.OneIn(2) ? random_.Below(24) : 0));
    Value drawn;
    SetNumber(field, static_cast<double>(random_.In({range.low, high})) / per_unit, drawn);
    return drawn.bits;
  }

  // A value of the field: one that closes the gap, one nearby, or any.
  int64_t Draw(const Field& field, const Value& value, Number gap, bool avoids_named) {
    if (field.kind == Field::Kind::kDecimal) return DrawDecimal(field, value);
    Range range = {field.low, field.high};
    if (!HasBoundInList(field)) range = Within(range, field.bounds, cursor_);
    if (field.kind == Field::Kind::kEnum) range = {0, std::ssize(field.words) - 1};
    if (field.kind == Field::Kind::kWord) range = {0, 255};
    if (range.empty()) return value.bits;
    const int64_t choice = random_.Below(4);
    absl::int128 step = choice < 2 && gap < 0x1p64L ? absl::int128(std::ceil(gap)) : 0;
    if (choice % 2 == 1)
      step += random_.In({0, absl::int128(1) << random_.Below(1 + 4 * choice * choice)});
    if (random_.OneIn(2)) step = -step;
    const absl::int128 drawn =
        choice == 2 ? random_.In(range) : range.Clamp(IntegerOf(field, value) + step);
    if (field.kind != Field::Kind::kWord) return static_cast<int64_t>(drawn);

    if (std::exchange(letters_of_, &field) != &field) letters_ = LettersOf(field);
    if (choice == 0 && letters_.find(static_cast<char>(drawn)) != letters_.npos)
      return static_cast<int64_t>(drawn);
    const int64_t letter =
        static_cast<unsigned char>(letters_[random_.Below(std::ssize(letters_))]);
    // A letter that a condition names is most likely counted too.
    return avoids_named && std::ranges::count(named_, letter) > 0 ? value.bits : letter;
  }

  const std::vector<Node>& nodes_;
  const std::vector<Number>& named_;
  const Outline& outline_;
  Cursor& cursor_;
  Random& random_;
  Evaluator evaluator_;
  std::vector<KeptValues::Read> reads_;
  const Field* letters_of_ = nullptr;
  std::string letters_;
  bool changed_ = false;
  int unmended_ = 0;
};

}  // namespace

bool Mend(const Record& record, const Outline& outline, Cursor& cursor, Random& random) {
  std::vector<const Expression*> conditions;
  std::vector<Number> named;
  for (const auto* kind : {&record.requirements, &record.produce_only}) {
    for (const Expression& condition : *kind) {
      conditions.push_back(&condition);
      for (const Node& node : condition.nodes()) {
        if (node.op == Expression::Operator::kConstant) named.push_back(node.value);
      }
    }
  }
  for (int round = 0; round < kRounds; ++round) {
    bool all_hold = true;
    bool changed = false;
    for (const Expression* condition : conditions) {
      if (cursor.Holds(*condition)) continue;
      all_hold = false;
      Mender mender(*condition, named, outline, cursor, random);
      int64_t& steps = cursor.kept().steps_left;
      const int64_t withheld = condition->Has(Expression::Operator::kDistinct)
                                   ? std::max<int64_t>(steps - kStepsForDistinct, 0)
                                   : 0;
      steps -= withheld;
      if (condition->reads_lists()) mender.Make(condition->root(), true);
      steps += withheld;
      if (withheld > 0 && steps <= withheld) return false;
      changed |= mender.changed();
    }
    if (all_hold || !changed) return all_hold;
  }
  return false;
}

}  // namespace juiz::schema
