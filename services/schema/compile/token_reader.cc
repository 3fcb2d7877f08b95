// Reading an expression: numbers, quoted text, names and signs.

#include <charconv>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "services/schema/compile/expression_reader.h"

namespace juiz::schema {

absl::StatusOr<Expression::Reader::Term> Expression::Reader::Numeral() {
  const int begin = Column();
  const absl::string_view text = rest_.substr(0, rest_.find(".."));
  uint64_t integer = 0;
  double decimal = 0;
  const auto as_integer = std::from_chars(text.begin(), text.end(), integer);
  const auto as_decimal = std::from_chars(text.begin(), text.end(), decimal);
  if (as_decimal.ec != std::errc()) return Expected("a number in range");
  rest_.remove_prefix(as_decimal.ptr - text.data());
  const bool whole = as_integer.ec == std::errc() && as_integer.ptr == as_decimal.ptr;
  return Term{
      Add({.op = kConstant, .value = whole ? static_cast<Number>(integer) : decimal}, begin)};
}

absl::StatusOr<Expression::Reader::Term> Expression::Reader::Literal(int begin) {
  const size_t end = rest_.find('\'');
  if (end == rest_.npos) return Wrong("a quote is not closed");
  const int number = static_cast<int>(expression_.literals_.size());
  expression_.literals_.emplace_back(rest_.substr(0, end));
  rest_.remove_prefix(end + 1);
  return Term{Add({.op = kText, .slot = number}, begin), Type::kLiteral};
}

absl::string_view Expression::Reader::Name() {
  size_t size = 0;
  while (size < rest_.size() && (absl::ascii_isalnum(rest_[size]) || rest_[size] == '_')) ++size;
  const absl::string_view name = rest_.substr(0, size);
  rest_.remove_prefix(size);
  return name;
}

absl::string_view Expression::Reader::SecondName() {
  if (!Take(",")) return "";
  SkipSpaces();
  return Name();
}

void Expression::Reader::SkipSpaces() { rest_ = absl::StripLeadingAsciiWhitespace(rest_); }

bool Expression::Reader::Take(absl::string_view text) {
  SkipSpaces();
  return absl::ConsumePrefix(&rest_, text);
}

bool Expression::Reader::TakeWord(absl::string_view word) {
  SkipSpaces();
  return Name() == word;
}

int Expression::Reader::Column() {
  SkipSpaces();
  return static_cast<int>(expression_.text_.size() - rest_.size());
}

absl::Status Expression::Reader::Expected(absl::string_view what) const {
  return Wrong("expected ", what, " at column ", expression_.text_.size() - rest_.size() + 1);
}

}  // namespace juiz::schema
