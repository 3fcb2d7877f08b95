#include "services/schema/generate/footprint.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace juiz::schema {
namespace {

constexpr int kCountBytes = 8;

int64_t ValueBytes(const Field& field, const Facts& facts) {
  if (field.kind == Field::Kind::kWord || field.record) return 0;
  int64_t bytes = 0;
  for (const EnumWord& word : field.words) bytes = std::max<int64_t>(bytes, word.text.size());
  if (field.kind == Field::Kind::kEnum) return bytes;
  const Number magnitude = std::max(std::abs(facts.least), std::abs(facts.most));
  bytes = 1 + (facts.least < 0);
  for (auto rest = static_cast<uint64_t>(std::min(1e19L, magnitude)); rest > 9; rest /= 10) ++bytes;
  bytes = std::max<int64_t>(bytes, field.digits);
  return field.kind == Field::Kind::kDecimal ? bytes + 1 + field.decimals.value_or(6) : bytes;
}

}  // namespace

Footprint::Footprint(const Outline& outline)
    : outline_(outline),
      own_bytes_(outline.plan().field_count),
      guesses_(outline.plan().register_count),
      sizes_(outline.plan().register_count) {
  AddFixedText(*outline.plan().root);
  for (const Field* field : outline.fields()) {
    own_bytes_[field->id] += ValueBytes(*field, outline[*field]) + 1;
    if (!field->tag.empty()) own_bytes_[field->id] += std::ssize(field->tag) + 1;
    if (field->record) AddFixedText(*field->record);
  }
}

void Footprint::AddFixedText(const Record& record) {
  using enum Item::Kind;
  for (const Line& line : record.lines) {
    const Field* owner = line.each != nullptr ? line.each : record.parent;
    if (owner == nullptr) continue;
    for (const Item& item : line.items) {
      if (item.kind == kLiteral) own_bytes_[owner->id] += std::ssize(item.literal) + 1;
      if (item.kind == kIndex || item.kind == kCount || item.kind == kLength)
        own_bytes_[owner->id] += kCountBytes;
      if (item.kind == kList) own_bytes_[owner->id] += std::ssize(item.field->until);
    }
  }
}

Number Footprint::Rest(const Field* scope, int moment, const Cursor& cursor) {
  moment_ = moment;
  cursor_ = &cursor;
  ++calls_;
  return scope == nullptr ? Rest(*outline_.plan().root) : ItemBytes(*scope);
}

Number Footprint::Largest(const Field& field) const {
  Number bytes = OwnBytes(field);
  if (field.kind == Field::Kind::kWord) bytes += outline_[field.length.slot].most;
  for (const Field& part :
       field.record ? absl::MakeConstSpan(field.record->fields) : absl::Span<const Field>())
    bytes += Largest(part) * (part.repeated ? outline_[part.count.slot].most : 1);
  return bytes;
}

Number Footprint::Rest(const Record& record) {
  Number bytes = 0;
  for (const Field& field : record.fields) {
    if (outline_[field].end <= moment_) continue;
    const Number count = field.repeated ? Size(field.count) : 1;
    if (count > 0) bytes += count * ItemBytes(field);
  }
  return bytes;
}

Number Footprint::ItemBytes(const Field& field) {
  if (field.record) return OwnBytes(field) + Rest(*field.record);
  return OwnBytes(field) + (field.kind == Field::Kind::kWord ? Size(field.length) : 0);
}

Number Footprint::Size(const Extent& extent) {
  if (outline_[extent.slot].moment <= moment_) return (*cursor_)[extent.slot];
  Guess& guess = sizes_[extent.slot];
  if (guess.call != calls_) guess = {calls_, GuessSize(extent)};
  return guess.size;
}

Number Footprint::GuessSize(const Extent& extent) {
  const std::optional<Expression>& rule = extent.exact ? extent.exact : extent.bounds.min;
  const Number size = rule ? std::floor(Evaluate(*rule)) : 1;
  const std::optional<Expression>& max = extent.bounds.max;
  if (rule && max && max->constant() && size > max->Evaluate({}))
    return std::numeric_limits<Number>::infinity();
  return size > 1 ? size : 1;
}

Number Footprint::Evaluate(const Expression& expression) {
  for (const Expression::Variable& variable : expression.variables()) {
    const Register& read = outline_[variable.slot];
    Number guess = std::max<Number>(read.least, 1);
    if (read.moment <= moment_) {
      guess = (*cursor_)[variable.slot];
    } else if (read.kind != Register::Kind::kValue && read.kind != Register::Kind::kSum) {
      guess = Size(ExtentOf(*read.field, read.kind == Register::Kind::kLength));
    }
    guesses_[variable.slot] = guess;
  }
  return expression.Evaluate(guesses_);
}

}  // namespace juiz::schema
