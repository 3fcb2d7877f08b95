// An input as a tree that is cheap to build and to edit, for the generator and the shrinker.

#ifndef JUIZ_SERVICES_SCHEMA_VALUE_H_
#define JUIZ_SERVICES_SCHEMA_VALUE_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/numeric/int128.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "services/schema/parser.h"
#include "services/schema/plan.h"
#include "services/schema/printer.h"

namespace juiz::schema {

// Only its Field says which of these it is:
//   a number               `bits`, through NumberOf() and SetNumber()
//   an enum, a character   `bits`: the index of the word, the byte
//   a message              a part for each field
//   a list, a word         a part for each item or character
//   a member of a oneof    a list, of one item if it is the one chosen
class Value {
 public:
  Value() = default;
  Value(const Value& other);
  Value(Value&&) = default;
  Value& operator=(Value&&) = default;

  std::vector<Value>& parts() {
    if (!parts_) parts_ = std::make_unique<std::vector<Value>>();
    return *parts_;
  }
  int64_t size() const { return parts_ ? std::ssize(*parts_) : 0; }
  absl::Span<const Value> characters() const {
    return parts_ ? *parts_ : absl::Span<const Value>();
  }

  // Of a message: what it holds for `field`, and the same as items, of which a plain field has one.
  Value& operator[](const Field& field) { return parts()[&field - field.owner->fields.data()]; }
  absl::Span<Value> Items(const Field& field);

  int64_t bits = 0;

 private:
  std::unique_ptr<std::vector<Value>> parts_;  // Behind a pointer, since most values have none.
};

Number NumberOf(const Field& field, const Value& value);
inline absl::int128 IntegerOf(const Field& field, const Value& value) {
  return field.is_signed ? absl::int128(value.bits) : static_cast<uint64_t>(value.bits);
}
void SetNumber(const Field& field, Number number, Value& value);

std::string WordOf(const Value& word);
void SetWord(absl::string_view text, Value& word);

// Bytes that are equal for two items of the field only if the items are.
std::string KeyOf(const Field& field, Value& item);

// Less than, equal to or greater than zero. Messages are compared by the field's `order_by`.
int Compare(const Field& field, const Value& a, const Value& b);

// The items of `field` within `top`, an item of `scope`, in the order of the text. Null stands for
// the whole input.
std::vector<Value*> ItemsWithin(Value& top, const Field* scope, const Field* field);

// Appends a message's wire form.
void Encode(const Record& record, Value& message, std::string& wire);

// The characters from which a word is made, in byte order. None would end it.
std::string LettersOf(const Field& word, bool follows_pattern = false);

// Goes between values and texts. The plan must outlive it.
class ValueCodec {
 public:
  explicit ValueCodec(const Plan& plan);

  // Each fails with INVALID_ARGUMENT.
  absl::StatusOr<Value> Parse(absl::string_view text);
  absl::StatusOr<std::string> Print(Value& input);
  // Holds a text to every rule, `produce_only` included.
  absl::Status CheckProduced(absl::string_view text);

 private:
  absl::Status ParseToWire(Strictness strictness, absl::string_view text);

  const Plan& plan_;
  Printer printer_;
  std::string wire_;
};

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_VALUE_H_
