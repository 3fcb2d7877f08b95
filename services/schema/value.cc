#include "services/schema/value.h"

#include <algorithm>
#include <bit>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/schema/wire.h"

namespace juiz::schema {
namespace {

using Kind = Field::Kind;

bool HoldsItems(const Field& field) { return field.repeated || !field.tag.empty(); }

void EncodeItem(const Field& field, Value& item, std::string& wire) {
  const auto bits = static_cast<uint64_t>(item.bits);
  if (field.kind == Kind::kMessage || field.kind == Kind::kWord) {
    const size_t opened = wire::Open(wire, field);
    if (field.record) {
      Encode(*field.record, item, wire);
    } else {
      for (const Value& character : item.parts()) wire.push_back(static_cast<char>(character.bits));
    }
    wire::Close(wire, opened);
    return;
  }
  if (!field.packed()) wire::PutTag(wire, field, wire::TypeOf(field));
  if (field.kind == Kind::kDecimal) {
    wire::PutFixed64(wire, bits);
  } else if (field.kind == Kind::kEnum) {
    wire::PutVarint(wire, field.words[bits].number);
  } else {
    wire::PutVarint(wire, field.zigzag ? wire::Zigzag(bits) : bits);
  }
}

Value Decode(const Record& record, absl::string_view bytes);

Value DecodeItem(const Field& field, const wire::Value& encoded) {
  if (field.record) return Decode(*field.record, encoded.bytes);
  Value item;
  if (field.kind == Kind::kWord) {
    SetWord(encoded.bytes, item);
  } else if (field.kind == Kind::kEnum) {
    item.bits = std::ranges::find(field.words, static_cast<int>(encoded.bits), &EnumWord::number) -
                field.words.begin();
  } else {
    item.bits = static_cast<int64_t>(field.zigzag ? wire::Unzigzag(encoded.bits) : encoded.bits);
  }
  return item;
}

// The bytes are the parser's own, so they are well formed.
Value Decode(const Record& record, absl::string_view bytes) {
  Value message;
  message.parts().resize(record.fields.size());
  uint64_t number = 0;
  uint64_t type = 0;
  for (wire::Value encoded; wire::TakeField(bytes, number, type, encoded);) {
    const Field& field =
        *std::ranges::find(record.fields, static_cast<int>(number), &Field::number);
    if (field.packed()) {
      for (wire::Value item; wire::TakeValue(encoded.bytes, wire::TypeOf(field), item);) {
        message[field].parts().push_back(DecodeItem(field, item));
      }
    } else if (HoldsItems(field)) {
      message[field].parts().push_back(DecodeItem(field, encoded));
    } else {
      message[field] = DecodeItem(field, encoded);
    }
  }
  return message;
}

}  // namespace

Value::Value(const Value& other)
    : bits(other.bits),
      parts_(other.parts_ ? std::make_unique<std::vector<Value>>(*other.parts_) : nullptr) {}

absl::Span<Value> Value::Items(const Field& field) {
  Value& held = (*this)[field];
  return HoldsItems(field) ? absl::MakeSpan(held.parts()) : absl::MakeSpan(&held, 1);
}

Number NumberOf(const Field& field, const Value& value) {
  if (field.kind == Kind::kDecimal) return std::bit_cast<double>(value.bits);
  return field.is_signed ? static_cast<Number>(value.bits) : static_cast<uint64_t>(value.bits);
}

void SetNumber(const Field& field, Number number, Value& value) {
  value.bits = field.kind == Kind::kDecimal
                   ? std::bit_cast<int64_t>(static_cast<double>(number) + 0)
                   : static_cast<int64_t>(absl::int128(number));
}

std::string WordOf(const Value& word) {
  std::string text;
  for (const Value& character : word.characters())
    text.push_back(static_cast<char>(character.bits));
  return text;
}

void SetWord(absl::string_view text, Value& word) {
  word.parts().reserve(text.size());
  for (const unsigned char byte : text) word.parts().emplace_back().bits = byte;
}

std::string KeyOf(const Field& field, Value& item) {
  if (!field.record) return field.kind == Kind::kWord ? WordOf(item) : absl::StrCat(item.bits);
  std::string key;
  if (!field.strictly) Encode(*field.record, item, key);
  for (const Field* part : field.order_by) absl::StrAppend(&key, KeyOf(*part, item[*part]), "\n");
  return key;
}

int Compare(const Field& field, const Value& a, const Value& b) {
  for (const Field* part : field.order_by) {
    const size_t place = part - field.record->fields.data();
    if (const int order = Compare(*part, a.characters()[place], b.characters()[place]); order != 0)
      return order;
  }
  if (field.record) return 0;
  if (field.kind == Kind::kWord) return WordOf(a).compare(WordOf(b));
  return (NumberOf(field, a) > NumberOf(field, b)) - (NumberOf(field, a) < NumberOf(field, b));
}

std::vector<Value*> ItemsWithin(Value& top, const Field* scope, const Field* field) {
  if (field == scope) return {&top};
  if (field == nullptr) return {};
  std::vector<Value*> items;
  for (Value* message : ItemsWithin(top, scope, field->owner->parent)) {
    for (Value& item : message->Items(*field)) items.push_back(&item);
  }
  return items;
}

void Encode(const Record& record, Value& message, std::string& wire) {
  for (const Field& field : record.fields) {
    const size_t opened = field.packed() ? wire::Open(wire, field) : 0;
    for (Value& item : message.Items(field)) EncodeItem(field, item, wire);
    if (field.packed()) wire::Close(wire, opened);
  }
}

std::string LettersOf(const Field& word, bool follows_pattern) {
  char stop = ' ';
  for (const Line& line : word.owner->lines) {
    for (const Item& item : line.items) {
      if (item.kind == Item::Kind::kValue && item.field == &word) stop = item.stop;
    }
  }
  std::string letters;
  // A lone byte past ASCII is not UTF-8.
  for (int byte = 0; byte < (word.utf8 ? 128 : 256); ++byte) {
    const auto c = static_cast<char>(byte);
    const bool allowed = word.alphabet                     ? (*word.alphabet)[byte]
                         : word.pattern || follows_pattern ? absl::ascii_isprint(c)
                                                           : absl::ascii_islower(c) || c == ' ';
    if (allowed && (c == ' ' ? word.spaces : c != stop && !Scanner::IsBlank(c))) letters += c;
  }
  return letters;
}

ValueCodec::ValueCodec(const Plan& plan) : plan_(plan), printer_(plan) {}

absl::StatusOr<Value> ValueCodec::Parse(absl::string_view text) {
  JUIZ_RETURN_IF_ERROR(ParseToWire(Strictness::kAccepted, absl::StripPrefix(text, kByteOrderMark)));
  return Decode(*plan_.root, wire_);
}

absl::StatusOr<std::string> ValueCodec::Print(Value& input) {
  wire_.clear();
  Encode(*plan_.root, input, wire_);
  StringSink text;
  JUIZ_RETURN_IF_ERROR(printer_.Print(wire_, text));
  return std::move(text.bytes);
}

absl::Status ValueCodec::CheckProduced(absl::string_view text) {
  return ParseToWire(Strictness::kProduced, text);
}

absl::Status ValueCodec::ParseToWire(Strictness strictness, absl::string_view text) {
  StringSource source(text);
  wire_.clear();
  const std::optional<Violation> violation = Parser(plan_, strictness).Parse(source, wire_);
  return violation ? absl::InvalidArgumentError(ToString(*violation)) : absl::OkStatus();
}

}  // namespace juiz::schema
