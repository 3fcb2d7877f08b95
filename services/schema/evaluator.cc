#include "services/schema/evaluator.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "services/schema/value.h"

namespace juiz::schema {
namespace {

Number Gcd(Number a, Number b) {
  if (!(std::abs(a) < 0x1p64L && std::abs(b) < 0x1p64L)) return NAN;
  return std::gcd(static_cast<uint64_t>(std::abs(a)), static_cast<uint64_t>(std::abs(b)));
}

bool IsTrue(Number value) { return value != 0 && !std::isnan(value); }

// Two doubles hold all the bits of a Number, and unlike it they have no padding.
std::string KeyOfNumber(Number number) {
  const auto high = static_cast<double>(number);
  if (!std::isfinite(high)) return std::isnan(high) ? "nan" : high > 0 ? "inf" : "-inf";
  const auto bytes = std::bit_cast<std::array<char, 2 * sizeof(double)>>(
      std::array{high, static_cast<double>(number - high)});
  return {bytes.begin(), bytes.end()};
}

}  // namespace

void KeptValues::Hold(const Field& field, Value& value) { held[field.id] = {&value, ++last_stamp}; }

Value& KeptValues::Of(const Field& field) { return *held.at(field.id).value; }

const KeptValues::Choices& KeptValues::ChoicesFor(const Field& field) {
  const auto& [list, member] = *field.among;
  Choices& found = choices[field.id];
  if (found.stamp == held.at(list->id).stamp) return found;
  found = {.stamp = held.at(list->id).stamp};
  for (Value& item : Of(*list).parts()) {
    for (Value* value : ItemsWithin(item, list, member)) {
      if (found.keys.insert(KeyOf(*member, *value)).second) found.values.push_back(value);
    }
  }
  return found;
}

Paths& KeptValues::PathsIn(const Field& list, int64_t key) {
  Graph& known = graphs[key];
  const int64_t stamp = held.at(list.id).stamp;
  if (std::exchange(known.stamp, stamp) == stamp && known.paths) return *known.paths;
  const GraphRule& graph = *list.graph;
  Paths& paths = known.paths.emplace(graph.directed);
  absl::int128 node = graph.first_node;
  for (Value& item : Of(list).parts()) {
    const absl::int128 from =
        graph.from == nullptr ? node++ : IntegerOf(*graph.from, item[*graph.from]);
    for (const Value& to : item.Items(*graph.to)) paths.Add(from, IntegerOf(*graph.to, to));
  }
  return paths;
}

bool Evaluator::Holds(int index) {
  missed_ = false;
  return IsTrue(Evaluate(index)) && !missed_;
}

Number Evaluator::Evaluate(int index) {
  const Node& node = expression_.nodes()[index];
  const auto left = [&] { return Evaluate(node.operands[0]); };
  const auto right = [&] { return Evaluate(node.operands[1]); };
  switch (node.op) {
      // clang-format off
    case kConstant:       return node.value;
    case kVariable:       return registers_[node.slot];
    case kNegate:         return -left();
    case kNot:            return left() == 0;
    case kAbs:            return std::abs(left());
    case kFloor:          return std::floor(left());
    case kRound:          return std::round(left());
    case kMin:            return std::min(left(), right());
    case kMax:            return std::max(left(), right());
    case kGcd:            return Gcd(left(), right());
    case kPower:          return std::pow(left(), right());
    case kTimes:          return left() * right();
    case kOver:           return left() / right();
    case kModulo:         return std::fmod(left(), right());
    case kPlus:           return left() + right();
    case kMinus:          return left() - right();
    case kEqual:          return left() == right();
    case kUnequal:        return left() != right();
    case kLess:           return left() < right();
    case kLessOrEqual:    return left() <= right();
    case kGreater:        return left() > right();
    case kGreaterOrEqual: return left() >= right();
    case kAnd:            return left() != 0 && right() != 0;
    case kOr:             return left() != 0 || right() != 0;
    case kConditional:    return IsTrue(left()) ? right() : Evaluate(node.operands[2]);
    case kTruth:          return IsTrue(left());
    case kCounter:        return places_[node.slot].position;
    case kMatches:        return expression_.pattern(node.slot).Matches(TextOf(node.operands[0]));
    case kReaches:        return Reaches(node);
    case kDistinct:       return CountDistinct(node);
    // clang-format on
    case kOrder: {
      const std::string first = TextOf(node.operands[0]);
      return std::clamp(first.compare(TextOf(node.operands[1])), -1, 1);
    }
    case kLoad:
    case kSize: {
      Number position = 0;
      Value* part = Find(node.operands[0], position);
      if (part == nullptr) return NAN;
      if (node.op == kSize) return part->size();
      if (kept_->reads != nullptr) kept_->reads->push_back({part, node.field, position});
      return NumberOf(*node.field, *part);
    }
    default:
      return EvaluateLoop(index);
  }
}

bool Evaluator::Reaches(const Node& node) {
  const Number from = Evaluate(node.operands[0]);
  const Number to = Evaluate(node.operands[1]);
  const auto is_whole = [](Number end) {
    return std::abs(end) < 0x1p64L && end == std::floor(end);
  };
  missed_ |= kept_->steps_left-- <= 0;
  if (missed_ || !is_whole(from) || !is_whole(to)) return from == to;
  Paths& paths = kept_->PathsIn(*node.field, static_cast<int64_t>(node.value));
  const bool found = paths.Reaches(absl::int128(from), absl::int128(to));
  kept_->steps_left -= paths.TakeSteps();
  return found;
}

KeptValues::Result Evaluator::NewResult(const Node& node) const {
  if (node.value == 0 || kept_->reads != nullptr) return {};
  KeptValues::Result result{.stamp = kept_->held.at(node.field->id).stamp};
  for (const int slot : node.registers) result.inputs.push_back(registers_[slot]);
  return result;
}

const KeptValues::Result* Evaluator::Recall(const Node& node,
                                            const KeptValues::Result& wanted) const {
  if (wanted.stamp == 0) return nullptr;
  const auto found = kept_->results.find(static_cast<int64_t>(node.value));
  if (found == kept_->results.end()) return nullptr;
  const KeptValues::Result& known = found->second;
  const bool fits = known.stamp == wanted.stamp && known.inputs == wanted.inputs &&
                    known.first == wanted.first && known.last <= wanted.last;
  return fits ? &known : nullptr;
}

Number Evaluator::CountDistinct(const Node& node) {
  KeptValues::Result result = NewResult(node);
  if (const KeptValues::Result* known = Recall(node, result)) return known->value;
  absl::flat_hash_set<std::string> keys;
  CollectKeys(node.operands[0], keys);
  result.value = keys.size();
  if (result.stamp != 0 && !missed_) kept_->results[static_cast<int64_t>(node.value)] = result;
  return result.value;
}

void Evaluator::CollectKeys(int index, absl::flat_hash_set<std::string>& keys) {
  const Node& node = expression_.nodes()[index];
  if (node.op != kKey) {
    ForEach(index, [&] {
      CollectKeys(node.operands[1], keys);
      return true;
    });
    return;
  }
  // Adding 0 turns -0 into 0.
  const bool is_new =
      keys.insert(node.field != nullptr ? TextOf(node.operands[0])
                                        : KeyOfNumber(Evaluate(node.operands[0]) + 0))
          .second;
  // This bounds the memory that the keys take.
  constexpr int64_t kStepsOfNewKey = 16;
  if (is_new) kept_->steps_left -= kStepsOfNewKey;
}

Number Evaluator::EvaluateLoop(int index) {
  const Node& node = expression_.nodes()[index];
  Course course = CourseOf(node);
  const auto key = static_cast<int64_t>(node.value);
  KeptValues::Result result = NewResult(node);
  result.first = course.first;
  result.last = std::max(std::floor(course.last), course.first - 1);
  result.value = node.op == kAll        ? 1
                 : node.op == kLeast    ? INFINITY
                 : node.op == kGreatest ? -INFINITY
                                        : 0;
  // A running total goes on from where it last ended.
  if (const KeptValues::Result* known = Recall(node, result)) {
    result.value = known->value;
    course.first = known->last + 1;
  }
  Number& value = result.value;
  const auto is_open = [&] { return node.op == kAll ? value != 0 : node.op != kAny || value == 0; };
  if (!is_open()) return value;
  Follow(node, course, [&] {
    const Number term = Evaluate(node.operands[1]);
    value = node.op == kSum        ? value + term
            : node.op == kLeast    ? std::min(value, term)
            : node.op == kGreatest ? std::max(value, term)
                                   : IsTrue(term);
    return is_open();
  });
  if (result.stamp != 0 && !missed_) kept_->results[key] = result;
  return value;
}

bool Evaluator::ForEach(int loop, absl::FunctionRef<bool()> visit) {
  const Node& node = expression_.nodes()[loop];
  return Follow(node, CourseOf(node), visit);
}

Evaluator::Course Evaluator::CourseOf(const Node& loop) {
  const Node& source = expression_.nodes()[loop.operands[0]];
  places_.resize(expression_.loop_names().size());
  if (source.op == kRange)
    return {nullptr, std::ceil(Evaluate(source.operands[0])), Evaluate(source.operands[1])};
  Number position = 0;
  Value* list = source.op == kLater ? places_[source.slot].list : Find(loop.operands[0], position);
  if (list == nullptr) return {};
  return {list, source.op == kLater ? places_[source.slot].position + 1 : 1,
          static_cast<Number>(list->size())};
}

bool Evaluator::Follow(const Node& loop, const Course& course, absl::FunctionRef<bool()> visit) {
  for (int64_t step = 0; course.first + step <= course.last && !missed_; ++step) {
    const Number position = course.first + step;
    Value* item =
        course.list == nullptr ? nullptr : &course.list->parts()[static_cast<size_t>(position) - 1];
    places_[loop.slot] = {course.list, item, position};
    missed_ = kept_->steps_left-- <= 0;
    if (missed_ || !visit()) return false;
  }
  return !missed_;
}

Value* Evaluator::Find(int index, Number& position) {
  const Node& node = expression_.nodes()[index];
  if (node.op == kField) return &kept_->Of(*node.field);
  if (node.op == kItem) {
    position = places_[node.slot].position;
    return places_[node.slot].item;
  }
  Value* whole = Find(node.operands[0], position);
  if (whole == nullptr) return nullptr;
  if (node.op == kMember) return &(*whole)[*node.field];
  const Number place = Evaluate(node.operands[1]);
  if (position == 0) position = place;
  if (place >= 1 && place <= whole->size() && place == std::floor(place))
    return &whole->parts()[static_cast<size_t>(place) - 1];
  missed_ = true;
  return nullptr;
}

std::string Evaluator::TextOfSlice(const Node& node) {
  Number position = 0;
  Value* word = Find(node.operands[0], position);
  const Number first = Evaluate(node.operands[1]);
  const Number last = Evaluate(node.operands[2]);
  missed_ |= word == nullptr || !(first >= 1 && first <= last + 1 && last <= word->size()) ||
             first != std::floor(first) || last != std::floor(last);
  if (missed_) return "";
  return TextOfLetters(
      absl::MakeSpan(word->parts())
          .subspan(static_cast<size_t>(first) - 1, static_cast<size_t>(last - first + 1)),
      node.field, position);
}

std::string Evaluator::TextOf(int index) {
  const Node& node = expression_.nodes()[index];
  if (node.op == kText) return expression_.literals()[node.slot];
  if (node.op == kSlice) return TextOfSlice(node);
  Number position = 0;
  Value* word = Find(index, position);
  return word == nullptr ? "" : TextOfLetters(absl::MakeSpan(word->parts()), node.field, position);
}

std::string Evaluator::TextOfLetters(absl::Span<Value> letters, const Field* field,
                                     Number position) {
  constexpr int64_t kLettersInStep = 16;
  kept_->steps_left -= std::ssize(letters) / kLettersInStep;
  std::string text;
  for (Value& letter : letters) {
    if (kept_->reads != nullptr && std::ssize(text) < kLettersInStep)
      kept_->reads->push_back({&letter, field, position});
    text.push_back(static_cast<char>(letter.bits));
  }
  return text;
}

}  // namespace juiz::schema
