#include "services/schema/parser.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>
#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "services/base/text.h"
#include "services/schema/circumstances.h"
#include "services/schema/value.h"
#include "services/schema/wire.h"

namespace juiz::schema {
namespace {

constexpr int64_t kMaxWire = kGiB;
// Rows of width 0 take no text, so the text's size does not bound their number.
constexpr int64_t kMaxEmptyItems = 1'000'000;
// Nor does it bound the work on an item, whose message may have thousands of parts with no text.
constexpr int64_t kFreeSteps = 16'000'000;
constexpr int64_t kStepsPerToken = 256;
// The numbers, letters and messages that rules look into. Each takes at least 16 bytes.
constexpr int64_t kMaxKeptValues = 40'000'000;
constexpr int64_t kMaxLoopSteps = 200'000'000;

bool AllDigits(absl::string_view text) {
  return !text.empty() && std::ranges::all_of(text, absl::ascii_isdigit);
}

// Past 64 bits, it gives a value that is out of every range.
std::optional<absl::int128> ParseInteger(absl::string_view token) {
  const bool negative = token[0] == '-';
  token.remove_prefix(negative);
  uint64_t magnitude = 0;
  const auto [end, error] = std::from_chars(token.begin(), token.end(), magnitude);
  if (end != token.end() || token.empty()) return std::nullopt;
  const absl::int128 value = error == std::errc() ? magnitude : absl::MakeInt128(1, 0);
  return negative ? -value : value;
}

std::string Shown(absl::string_view number) {
  constexpr size_t kLimit = 40;
  return absl::StrCat(number.substr(0, kLimit), number.size() > kLimit ? "..." : "");
}

}  // namespace

std::string ToString(const Violation& violation) {
  return absl::StrCat("line ", violation.line, ": ", violation.message);
}

std::optional<Violation> Parser::Parse(ByteSource& text, std::string& wire) {
  const size_t start = wire.size();
  scanner_.Reset(text);
  wire_ = &wire;
  wire_limit_ = start + kMaxWire;
  empty_items_ = steps_ = kept_values_ = 0;
  cursor_.kept().steps_left = kMaxLoopSteps;
  if (ReadRecord(*plan_.root, nullptr)) {
    const absl::string_view extra = scanner_.Token();
    if (extra.empty()) return std::nullopt;
    Fail(absl::StrCat("found ", Quoted(extra), " where the input should have ended"));
  }
  wire.resize(start);
  return std::move(violation_);
}

std::optional<int64_t> Parser::Locate(ByteSource& text, absl::string_view path) {
  if (path.empty()) return std::nullopt;
  sought_ = path;
  std::string wire;
  const std::optional<Violation> found = Parse(text, wire);
  sought_ = {};
  return found ? std::optional(found->line) : std::nullopt;
}

bool Parser::ReadRecord(const Record& record, Value* message) {
  Value own;
  if (record.keeps) cursor_.Keep(record, message != nullptr ? *message : own);
  steps_ +=
      1 + std::ssize(record.lines) + std::ssize(record.fields) + std::ssize(record.requirements);
  if (steps_ > kFreeSteps + kStepsPerToken * scanner_.token_count()) {
    return Fail("the input has too many empty parts for its size");
  }
  for (const Line& line : record.lines) {
    const auto read_line = [&] { return ReadLine(record, line); };
    const char separator = line.items.size() == 1 ? '\n' : 0;
    if (!(line.each ? ReadList(*line.each, separator, read_line) : read_line())) return false;
  }
  for (const Expression& condition : record.requirements) {
    if (!Check(condition, record)) return false;
  }
  if (observer_) observer_->OnRecord(record, cursor_);
  return strictness_ == Strictness::kAccepted ||
         std::ranges::all_of(record.produce_only,
                             [&](const Expression& condition) { return Check(condition, record); });
}

bool Parser::ReadLine(const Record& record, const Line& line) {
  const Field* last = nullptr;
  for (const Item& item : line.items) {
    if (!ReadItem(item, last)) return false;
  }
  if (record.is_inline || scanner_.EndLine()) return true;

  std::string message =
      absl::StrCat("found ", Quoted(scanner_.Token()), " where the line should end");
  if (last != nullptr && last == line.each) {
    absl::StrAppend(&message, ", after ", cursor_.ItemPath(*last));
  } else if (last != nullptr) {
    absl::StrAppend(&message, ", after ",
                    last->repeated ? absl::StrCat("the ", cursor_.index(*last), " items of ") : "",
                    cursor_.Path(*last));
  } else if (!line.items.empty() && line.items.back().kind == Item::Kind::kCount) {
    absl::StrAppend(&message, ", after ", DescribeExtentItem(cursor_, line.items.back()));
  }
  return Fail(std::move(message));
}

bool Parser::ReadItem(const Item& item, const Field*& last) {
  last = nullptr;
  switch (item.kind) {
    case Item::Kind::kLiteral:
      return ReadLiteral(item);
    case Item::Kind::kIndex:
      return ReadIndex(item);
    case Item::Kind::kValue:
      last = item.field;
      return ReadValue(*item.field, item.stop);
    case Item::Kind::kList:
      last = item.field;
      return ReadList(*item.field, ' ', [&] { return ReadValue(*item.field, ' '); });
    case Item::Kind::kCount:
    case Item::Kind::kLength:
      return ReadExtent(item);
    case Item::Kind::kChoice:
      return ReadChoice(item, last);
  }
  return true;
}

bool Parser::ReadLiteral(const Item& item) {
  for (const absl::string_view word : absl::StrSplit(item.literal, ' ', absl::SkipEmpty())) {
    const bool glued = item.stop != ' ' && word.end() == absl::string_view(item.literal).end();
    const absl::string_view token = glued ? scanner_.Token(' ', word.size()) : scanner_.Token();
    if (token.empty()) return Missing(Quoted(word));
    if (token != word) return Fail(absl::StrCat("found ", Quoted(token), ", not ", Quoted(word)));
  }
  return true;
}

bool Parser::ReadIndex(const Item& item) {
  const int64_t position = cursor_.index(*item.field) + 1;
  const absl::string_view token = scanner_.Token(item.stop);
  if (!token.empty() && ParseInteger(token) == position) return true;
  const std::string subject = absl::StrCat("the number of ", cursor_.ItemPath(*item.field));
  if (token.empty()) return Missing(subject);
  return Fail(absl::StrCat(subject, " is ", Quoted(token), ", not ", position));
}

bool Parser::ReadExtent(const Item& item) {
  const Extent& extent = item.kind == Item::Kind::kCount ? item.field->count : item.field->length;
  const auto name = [&] { return DescribeExtentItem(cursor_, item); };
  const absl::string_view token = scanner_.Token(item.stop);
  if (token.empty()) return Missing(name());
  const auto subject = [&] { return absl::StrCat(name(), " is ", Shown(token)); };
  const std::optional<absl::int128> size = ParseInteger(token);
  if (!size) return Fail(absl::StrCat(name(), " is ", Quoted(token), ", not an integer"));
  if (!CheckBounds(extent.bounds, static_cast<Number>(*size), subject)) return false;
  if (*size < 0) return Fail(absl::StrCat(subject(), ", at least 0"));
  if (*size > kMaxWire) return Fail(absl::StrCat(subject(), ", more than any input can hold"));
  if (extent.exact && static_cast<Number>(*size) != std::floor(cursor_.Evaluate(*extent.exact))) {
    return Fail(absl::StrCat(subject(), ", not ", cursor_.Describe(*extent.exact)));
  }
  cursor_.Announce(extent, static_cast<int64_t>(*size));
  if (observer_) observer_->OnSize(*item.field, extent, static_cast<int64_t>(*size), cursor_);
  return true;
}

bool Parser::ReadChoice(const Item& item, const Field*& chosen) {
  const absl::string_view token = scanner_.Token();
  for (const Field* member : item.fields) {
    if (member->tag != token) continue;
    chosen = member;
    if (observer_) observer_->OnChoice(*member);
    return ReadValue(*member, ' ');
  }
  const Field* parent = item.fields[0]->owner->parent;
  const std::string subject = parent ? "the tag of " + cursor_.ItemPath(*parent) : "the tag";
  if (token.empty()) return Missing(subject);
  std::string message = absl::StrCat(subject, " is ", Quoted(token), ", not one of");
  for (const Field* member : item.fields) absl::StrAppend(&message, " ", Quoted(member->tag));
  return Fail(std::move(message));
}

template <typename ReadOne>
bool Parser::ReadList(const Field& list, char separator, ReadOne read_one) {
  const Extent& count = list.count;
  const bool counted = count.known_ahead();
  int64_t expected = std::numeric_limits<int64_t>::max();
  if (counted) {
    const Number size = cursor_.Expected(count);
    const auto subject = [&] {
      return absl::StrCat("the count of ", cursor_.Path(list), " is ",
                          cursor_.DescribeExpected(count));
    };
    if (!count.stated && !CheckBounds(count.bounds, size, subject)) return false;
    if (!(size >= 0 && size <= kMaxWire)) return Fail(subject() + ", which no list can have");
    expected = static_cast<int64_t>(size);
  }

  cursor_.BeginList(list);
  std::optional<ListRules> rules;
  if (ListRules::Apply(list)) rules.emplace(list, cursor_);
  const bool plain = separator != 0 && list.kind == Field::Kind::kInteger && !list.bounds_vary &&
                     list.slot < 0 && !list.kept && list.digits == 0 && !rules && sought_.empty() &&
                     list.until.empty() && !observer_;
  const size_t opened = list.packed() ? wire::Open(*wire_, list) : 0;
  int64_t& index = cursor_.index(list);
  bool closed = list.until.empty();
  for (index = 0; counted ? index < expected : HasItem(list, closed); ++index) {
    cursor_.BeginItem(list, index);
    const size_t start = wire_->size();
    const int64_t tokens = scanner_.token_count();
    if (!read_one()) return false;
    if (scanner_.token_count() == tokens) {
      if (!counted) break;  // No number of such items would take the text that is left.
      if (++empty_items_ > kMaxEmptyItems) {
        return Fail(cursor_.Path(list) + " has over a million empty items");
      }
    }
    if (plain) index += ReadPlainIntegers(list, separator, expected - index - 1);
    if (wire_->size() > wire_limit_) return Fail("the input takes over 1 GiB as a message");
    if (!rules) continue;
    wire::Value item{.bytes = absl::string_view(*wire_).substr(start)};
    if (!list.packed()) {
      absl::string_view field = item.bytes;
      uint64_t number = 0;
      uint64_t type = 0;
      wire::TakeField(field, number, type, item);
    }
    if (!Pass(rules->Add(item.bytes, scanner_.token_line()))) return false;
  }
  if (!closed) {
    return Missing(absl::StrCat("the ", Quoted(absl::StripSuffix(list.until, " ")), " that ends ",
                                cursor_.Path(list)));
  }
  if (!list.until.empty() && separator != ' ') scanner_.EndLine();
  if (list.packed()) wire::Close(*wire_, opened);

  const int64_t size = index;
  cursor_.SetExtent(count, size);
  const auto subject = [&] { return absl::StrCat(cursor_.Path(list), " has ", size, " items"); };
  if (!counted && !CheckBounds(count.bounds, size, subject)) return false;
  if (rules && !Pass(rules->Finish(scanner_.token_line()))) return false;
  if (observer_ && !count.stated) observer_->OnSize(list, count, size, cursor_);
  index = size;
  return true;
}

bool Parser::HasItem(const Field& list, bool& closed) {
  if (list.until.empty()) return scanner_.More();
  closed = scanner_.TakeEnding(list.until);
  return !closed && scanner_.More();
}

int64_t Parser::ReadPlainIntegers(const Field& list, char separator, int64_t limit) {
  return scanner_.TakeNumbers(separator, limit, [&](uint64_t number) {
    if (number < list.low || number > list.high) return false;
    wire::PutVarint(*wire_, list.zigzag ? number << 1 : number);
    return true;
  });
}

bool Parser::ReadValue(const Field& field, char stop) {
  if (!sought_.empty() && (sought_ == cursor_.ItemPath(field) || sought_ == cursor_.Path(field))) {
    scanner_.Token();
    return Fail("found");
  }
  Value* kept = field.kept ? &cursor_.kept().Of(field) : nullptr;
  if (kept != nullptr && (field.repeated || !field.tag.empty()))
    kept = &kept->parts().emplace_back();
  if (kept != nullptr && ++kept_values_ > kMaxKeptValues)
    return Fail("the schema's rules look into over 40,000,000 values of the input");
  if (field.record) {
    const size_t opened = wire::Open(*wire_, field);
    if (!ReadRecord(*field.record, kept)) return false;
    wire::Close(*wire_, opened);
    return true;
  }
  const bool is_empty =
      field.allow_empty &&
      (field.length.known_ahead() ? cursor_.Expected(field.length) == 0 : !scanner_.More());
  const absl::string_view token = is_empty       ? ""
                                  : field.spaces ? scanner_.RestOfLine()
                                                 : scanner_.Token(stop);
  if (token.empty() && !is_empty) return Missing(cursor_.ItemPath(field));
  if (token.size() > Scanner::kMaxToken) {
    return Fail(cursor_.ItemPath(field) + " is over 64 MiB long");
  }
  if (!field.packed()) wire::PutTag(*wire_, field, wire::TypeOf(field));
  const bool is_valid = field.kind == Field::Kind::kInteger   ? ReadInteger(field, token)
                        : field.kind == Field::Kind::kDecimal ? ReadDecimal(field, token)
                        : field.kind == Field::Kind::kWord    ? ReadWord(field, token)
                                                              : ReadEnum(field, token);
  return is_valid && (kept == nullptr || Keep(field, token, *kept));
}

bool Parser::Keep(const Field& field, absl::string_view token, Value& kept) {
  if (field.kind == Field::Kind::kWord) {
    kept_values_ += std::ssize(token);
    SetWord(token, kept);
  } else {
    kept.bits = bits_;
  }
  if (!field.among || cursor_.kept().ChoicesFor(field).keys.contains(KeyOf(field, kept)))
    return true;
  return Fail(absl::StrCat(cursor_.ItemPath(field), " is ", Quoted(token), ", which is not among ",
                           cursor_.Path(*field.among->first)));
}

bool Parser::ReadInteger(const Field& field, absl::string_view token) {
  const std::optional<absl::int128> value = ParseInteger(token);
  if (!value) {
    return Fail(absl::StrCat(cursor_.ItemPath(field), " is ", Quoted(token), ", not an integer"));
  }
  const auto bits = static_cast<uint64_t>(*value);
  const auto number = [&] {
    return field.is_signed ? static_cast<Number>(static_cast<int64_t>(bits)) : bits;
  };
  const auto subject = [&] { return absl::StrCat(cursor_.ItemPath(field), " is ", Shown(token)); };
  if (*value < field.low || *value > field.high) {
    const bool low = *value < field.low;
    return CheckBounds(field.bounds, static_cast<Number>(*value), subject) &&
           Fail(absl::StrCat(subject(), low ? ", at least " : ", at most ",
                             FormatNumber(static_cast<Number>(low ? field.low : field.high))));
  }
  if (field.bounds_vary && !CheckBounds(field.bounds, number(), subject)) return false;
  if (std::ssize(token) - (token[0] == '-') < field.digits)
    return Fail(absl::StrCat(subject(), ", with fewer than ", field.digits, " digits"));
  bits_ = static_cast<int64_t>(bits);
  if (field.slot >= 0) cursor_.SetValue(field, number());
  if (observer_) observer_->OnValue(field, number(), cursor_);
  wire::PutVarint(*wire_, field.zigzag ? wire::Zigzag(bits) : bits);
  return true;
}

bool Parser::ReadDecimal(const Field& field, absl::string_view token) {
  const size_t point = token.find('.');
  const absl::string_view fraction = point == token.npos ? "" : token.substr(point + 1);
  double value = 0;
  if (!AllDigits(absl::StripPrefix(token.substr(0, point), "-")) ||
      (point != token.npos && !AllDigits(fraction)) ||
      std::from_chars(token.begin(), token.end(), value).ec != std::errc()) {
    return Fail(absl::StrCat(cursor_.ItemPath(field), " is ", Quoted(token),
                             ", not a decimal such as -1.25"));
  }
  const auto subject = [&] { return absl::StrCat(cursor_.ItemPath(field), " is ", Shown(token)); };
  if (field.decimals && std::ssize(fraction) > *field.decimals) {
    return Fail(absl::StrCat(subject(), ", with more than ", *field.decimals, " decimals"));
  }
  if (field.exact_decimals && std::ssize(fraction) < *field.decimals) {
    return Fail(absl::StrCat(subject(), ", with fewer than ", *field.decimals, " decimals"));
  }
  if (!CheckBounds(field.bounds, value, subject)) return false;
  bits_ = std::bit_cast<int64_t>(value + 0);
  if (field.slot >= 0) cursor_.SetValue(field, value);
  if (observer_) observer_->OnValue(field, value, cursor_);
  wire::PutFixed64(*wire_, std::bit_cast<uint64_t>(value + 0));  // Adding 0 turns -0 into 0.
  return true;
}

bool Parser::ReadWord(const Field& field, absl::string_view token) {
  const auto size = std::ssize(token);
  const auto subject = [&] { return absl::StrCat(cursor_.ItemPath(field), " has length ", size); };
  if (field.length.known_ahead() && cursor_.Expected(field.length) != size) {
    return Fail(absl::StrCat(subject(), ", not ", cursor_.DescribeExpected(field.length)));
  }
  if (!field.length.stated && !CheckBounds(field.length.bounds, size, subject)) return false;
  for (int64_t i = 0; field.alphabet && i < size; ++i) {
    if (!(*field.alphabet)[static_cast<unsigned char>(token[i])]) {
      return Fail(absl::StrCat(cursor_.ItemPath(field), " has ", Quoted(token.substr(i, 1)),
                               " at position ", i + 1, ", not one of ",
                               Quoted(field.alphabet_text)));
    }
  }
  if (field.pattern && !field.pattern->Matches(token)) {
    return Fail(absl::StrCat(cursor_.ItemPath(field), " is ", Quoted(token),
                             ", which does not match ", Quoted(field.pattern->text, 200)));
  }
  if (field.utf8 && !IsUtf8(token)) {
    return Fail(
        absl::StrCat(cursor_.ItemPath(field), " is ", Quoted(token), ", which is not UTF-8"));
  }
  cursor_.SetExtent(field.length, size);
  if (observer_ && !field.length.stated) observer_->OnSize(field, field.length, size, cursor_);
  wire::PutVarint(*wire_, size);
  wire_->append(token.data(), size);
  return true;
}

bool Parser::ReadEnum(const Field& field, absl::string_view token) {
  for (const EnumWord& word : field.words) {
    if (word.text != token) continue;
    bits_ = &word - field.words.data();
    if (field.slot >= 0) cursor_.SetValue(field, bits_);
    if (observer_) observer_->OnValue(field, bits_, cursor_);
    wire::PutVarint(*wire_, word.number);
    return true;
  }
  std::string message =
      absl::StrCat(cursor_.ItemPath(field), " is ", Quoted(token), ", not one of");
  for (const EnumWord& word : field.words) absl::StrAppend(&message, " ", Quoted(word.text));
  return Fail(std::move(message));
}

bool Parser::CheckBounds(const Bounds& bounds, Number value, Subject subject) {
  if (bounds.min && !(value >= cursor_.Evaluate(*bounds.min))) {
    return Fail(absl::StrCat(subject(), ", at least ", cursor_.Describe(*bounds.min)));
  }
  if (bounds.max && !(value <= cursor_.Evaluate(*bounds.max))) {
    return Fail(absl::StrCat(subject(), ", at most ", cursor_.Describe(*bounds.max)));
  }
  return true;
}

bool Parser::Check(const Expression& requirement, const Record& record) {
  if (cursor_.Holds(requirement)) return true;
  if (cursor_.kept().steps_left < 0)
    return Fail("the input is too large for the rule " + requirement.text());
  const std::span of_group = std::span(record.requirements).last(record.group_rules);
  const auto is_it = [&](const Expression& any) { return &any == &requirement; };
  return Fail(
      absl::StrCat(record.parent ? cursor_.ItemPath(*record.parent) : "the input",
                   " breaks the rule ", requirement.text(),
                   std::ranges::any_of(of_group, is_it) ? " of the group " + plan_.group : "",
                   Circumstances(requirement, cursor_)));
}

bool Parser::Missing(absl::string_view what) {
  const bool file_ended = scanner_.line_is_fresh();
  return Pass(Violation{
      scanner_.token_line() + file_ended,
      absl::StrCat(what, " is missing: the ", file_ended ? "file" : "line", " ends too soon")});
}

bool Parser::Fail(std::string message) {
  return Pass(Violation{std::max<int64_t>(scanner_.token_line(), 1), std::move(message)});
}

bool Parser::Pass(std::optional<Violation> violation) {
  violation_ = std::move(violation);
  return !violation_;
}

}  // namespace juiz::schema
