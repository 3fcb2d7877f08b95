#include <algorithm>
#include <cmath>
#include <vector>

#include "services/schema/shrink/passes.h"

namespace juiz::schema {
namespace {

// Keeps a neighbour only if it lists the node too.
void DropOneSidedEdges(const GraphRule& graph, std::vector<Value>& nodes) {
  absl::flat_hash_map<std::pair<int64_t, int64_t>, int64_t> listed;
  int64_t node = graph.first_node;
  for (Value& item : nodes) {
    for (const Value& other : item.Items(*graph.to)) ++listed[{node, other.bits}];
    ++node;
  }
  node = graph.first_node;
  for (Value& item : nodes) {
    std::erase_if(item[*graph.to].parts(),
                  [&](const Value& other) { return --listed[{other.bits, node}] < 0; });
    ++node;
  }
}

class Repairer {
 public:
  explicit Repairer(const Outline& outline)
      : outline_(outline), cursor_(outline.plan()), holders_(outline.plan().register_count) {}

  bool FixRecord(const Record& record, Value& message) {
    if (record.keeps) cursor_.Keep(record, message);
    const bool fixed = ForEachItem(
        record, [&](const Item& item) { return Announce(item, message); },
        [&](const Item& item) {
          return std::ranges::all_of(
              item.fields, [&](const Field* member) { return FixField(*member, message); });
        },
        [&](const Field& field) { return FixField(field, message); });
    if (!fixed) return false;
    for (const Expression& condition : record.requirements) {
      if (!condition.reads_lists() && !cursor_.Holds(condition) &&
          std::ranges::none_of(condition.Conjuncts(),
                               [&](const Expression& part) { return Meet(part); })) {
        return false;
      }
    }
    return true;
  }

 private:
  // As the printer does, it takes the first list or word on the item's path to speak for all.
  bool Announce(const Item& item, Value& message) {
    const bool word = item.kind == Item::Kind::kLength;
    const Extent& extent = ExtentOf(*item.field, word);
    Value* first = &message;
    for (const Field* step : item.fields) {
      if (first != nullptr)
        first = first->Items(*step).empty() ? nullptr : first->Items(*step).data();
    }
    int64_t size = 0;
    if (first != nullptr) {
      const absl::Span<Value> items = first->Items(*item.field);
      size = word && !items.empty() ? items[0].size() : std::ssize(items);
    }
    if (!Limit(extent, size)) return false;
    cursor_.Announce(extent, size);
    return true;
  }

  // Lowers `size` to what the extent's rules allow.
  bool Limit(const Extent& extent, int64_t& size) const {
    if (extent.exact) {
      const Number exact = std::floor(cursor_.Evaluate(*extent.exact));
      if (!(exact >= 0 && exact <= size)) return false;
      size = static_cast<int64_t>(exact);
    }
    const Range sizes = Within({0, size}, extent.bounds, cursor_);
    size = static_cast<int64_t>(sizes.high);
    return !sizes.empty();
  }

  bool Trim(const Extent& extent, Value& items) {
    int64_t size = extent.stated ? static_cast<int64_t>(cursor_[extent.slot]) : items.size();
    if (extent.stated ? size > items.size() : !Limit(extent, size)) return false;
    items.parts().resize(size);
    cursor_.SetExtent(extent, size);
    return true;
  }

  bool FixField(const Field& field, Value& message) {
    cursor_.BeginList(field);
    if (field.repeated && !Trim(field.count, message[field])) return false;
    if (field.graph && field.graph->form == GraphRule::Form::kNeighbors && !field.graph->directed)
      DropOneSidedEdges(*field.graph, message[field].parts());
    int64_t position = 0;
    for (Value& item : message.Items(field)) {
      cursor_.BeginItem(field, position++);
      if (!FixValue(field, item)) return false;
    }
    return true;
  }

  bool FixValue(const Field& field, Value& value) {
    if (field.record) return FixRecord(*field.record, value);
    if (field.among) {
      const KeptValues::Choices& choices = cursor_.kept().ChoicesFor(field);
      if (choices.values.empty()) return false;
      if (!choices.keys.contains(KeyOf(field, value))) value = Value(*choices.values[0]);
    }
    if (field.kind == Field::Kind::kWord) return Trim(field.length, value);
    if (field.kind == Field::Kind::kDecimal) {
      Number number = NumberOf(field, value);
      if (field.bounds.min) number = std::max(number, cursor_.Evaluate(*field.bounds.min));
      if (field.bounds.max) number = std::min(number, cursor_.Evaluate(*field.bounds.max));
      SetNumber(field, number, value);
    } else if (field.kind == Field::Kind::kInteger) {
      Range range = {field.low, field.high};
      if (field.bounds_vary) range = Within(range, field.bounds, cursor_);
      if (range.empty()) return false;
      value.bits = static_cast<int64_t>(range.Clamp(IntegerOf(field, value)));
    }
    if (field.slot >= 0) {
      cursor_.SetValue(field, NumberOf(field, value));
      holders_[field.slot] = &value;
    }
    return true;
  }

  // Closes the gap of a broken comparison by moving one number that it reads. False if it moved
  // none.
  bool Meet(const Expression& condition) {
    if (condition.relation() == Expression::Relation::kNone || cursor_.Holds(condition))
      return false;
    const Number gap = std::abs(cursor_.Difference(condition)) +
                       (condition.relation() == Expression::Relation::kStrict);
    if (!(gap < 0x1p64L)) return false;
    for (const Number change : {-gap, gap}) {
      for (const Expression::Variable& variable : condition.variables()) {
        const Register& read = outline_[variable.slot];
        if (read.kind != Register::Kind::kValue || read.is_size) continue;
        const Number before = cursor_[variable.slot];
        cursor_.Set(variable.slot, before + change);
        if (before + change >= read.least && before + change <= read.most &&
            cursor_.Holds(condition)) {
          SetNumber(*read.field, before + change, *holders_[variable.slot]);
          return true;
        }
        cursor_.Set(variable.slot, before);
      }
    }
    return false;
  }

  const Outline& outline_;
  Cursor cursor_;
  std::vector<Value*> holders_;  // Of the registers that hold a number.
};

}  // namespace

bool Repair(const Outline& outline, Value& input) {
  return Repairer(outline).FixRecord(*outline.plan().root, input);
}

}  // namespace juiz::schema
