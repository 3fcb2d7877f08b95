#include "services/schema/evaluator.h"

#include <algorithm>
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

Number Evaluator::EvaluateLoop(int index) {
  const Node& node = expression_.nodes()[index];
  Course course = CourseOf(node);
  const auto key = static_cast<int64_t>(node.value);
  KeptValues::Result result{
      .stamp = key == 0 || kept_->reads ? 0 : kept_->held.at(node.field->id).stamp,
      .first = course.first,
      .last = std::max(std::floor(course.last), course.first - 1),
      .value = node.op == kAll        ? 1
               : node.op == kLeast    ? INFINITY
               : node.op == kGreatest ? -INFINITY
                                      : 0};
  // A running total goes on from where it last ended.
  if (const auto known = kept_->results.find(key);
      result.stamp != 0 && known != kept_->results.end() && known->second.stamp == result.stamp &&
      known->second.first == result.first && known->second.last <= result.last) {
    result.value = known->second.value;
    course.first = known->second.last + 1;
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

std::string Evaluator::TextOf(int index) {
  const Node& node = expression_.nodes()[index];
  if (node.op == kText) return expression_.literals()[node.slot];
  Number position = 0;
  Value* word = Find(index, position);
  if (word == nullptr) return "";
  constexpr int64_t kLettersInStep = 16;
  kept_->steps_left -= word->size() / kLettersInStep;
  for (int64_t i = 0; kept_->reads != nullptr && i < std::min(word->size(), kLettersInStep); ++i)
    kept_->reads->push_back({&word->parts()[i], node.field, position});
  return WordOf(*word);
}

}  // namespace juiz::schema
