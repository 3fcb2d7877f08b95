#include "services/schema/printer.h"

#include <google/protobuf/descriptor.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "services/base/text.h"
#include "services/base/units.h"
#include "services/schema/scanner.h"

namespace juiz::schema {
namespace {

// Text leaves in whole blocks, which a file takes in half the time of pieces of odd sizes.
constexpr size_t kBlockSize = 256 * kKiB;
// The buffer has this much room past a block: no token, and no stencil's line, needs more.
constexpr size_t kSlack = 64 * kKiB;
constexpr absl::string_view kMalformed = "the bytes are not a protobuf message of this type";

bool EndsWithWholeItem(const Field& field, absl::string_view packed) {
  if (field.kind == Field::Kind::kDecimal) return packed.size() % 8 == 0;
  return packed.empty() || (packed.back() & 0x80) == 0;
}

int64_t CountPacked(const Field& field, absl::string_view bytes) {
  if (field.kind == Field::Kind::kDecimal) return std::ssize(bytes) / 8;
  return std::ranges::count_if(bytes, [](char byte) { return (byte & 0x80) == 0; });
}

bool ReadsBack(const Field& field, absl::string_view word) {
  if (word.empty()) return field.allow_empty;
  if (!field.spaces) return std::ranges::none_of(word, Scanner::IsBlank);
  return !Scanner::IsBlank(word.front()) && !Scanner::IsBlank(word.back()) &&
         !absl::StrContains(word, '\n');
}

}  // namespace

Printer::Printer(const Plan& plan)
    : plan_(plan),
      cursor_(plan),
      values_(plan.field_count),
      buffer_(std::make_unique_for_overwrite<char[]>(kBlockSize + kSlack)) {}

absl::Status Printer::Print(absl::string_view wire, ByteSink& sink) {
  sink_ = &sink;
  status_ = absl::OkStatus();
  next_ = buffer_.get();
  space_due_ = false;
  if (PrintRecord(*plan_.root, wire)) Flush(next_ - buffer_.get());
  return status_;
}

bool Printer::Scan(const Record& record, absl::string_view bytes) {
  for (const Field& field : record.fields) values_[field.id] = {};
  while (!bytes.empty()) {
    const absl::string_view from_here = bytes;
    uint64_t number = 0;
    uint64_t type = 0;
    wire::Value value;
    if (!wire::TakeField(bytes, number, type, value)) return Fail(kMalformed);
    const auto field = std::ranges::find_if(
        record.fields, [&](const Field& f) { return static_cast<uint64_t>(f.number) == number; });
    if (field == record.fields.end()) continue;

    Values& values = values_[field->id];
    const bool packed = field->packed() && type == wire::kDelimited;
    if (packed ? !EndsWithWholeItem(*field, value.bytes) : type != wire::TypeOf(*field)) {
      return Fail(kMalformed);
    }
    if (field->record && !field->repeated && values.count > 0) {
      return Fail(cursor_.Path(*field) + " is given twice");
    }
    if (values.count == 0) values.rest = from_here;
    values.count += packed ? CountPacked(*field, value.bytes) : 1;
    values.value = value;
  }
  return true;
}

inline bool Printer::Next(const Field& field, wire::Value& value) {
  Values& values = values_[field.id];
  if (!field.repeated) {
    value = values.value;
    return true;
  }
  while (values.packed.empty()) {
    uint64_t number = 0;
    uint64_t type = 0;
    if (!wire::TakeField(values.rest, number, type, value)) return Fail(kMalformed);
    if (number != static_cast<uint64_t>(field.number)) continue;
    if (!field.packed() || type != wire::kDelimited) return true;
    values.packed = value.bytes;
  }
  return wire::TakeValue(values.packed, wire::TypeOf(field), value) || Fail(kMalformed);
}

bool Printer::PrintRecord(const Record& record, absl::string_view bytes) {
  if (!Scan(record, bytes)) return false;
  return std::ranges::all_of(record.lines, [&](const Line& line) {
    const auto print_line = [&] { return PrintLine(record, line); };
    if (line.each == nullptr) return print_line();
    const bool printed = line.stencil ? PrintList(*line.each, [&] { return PrintStencil(line); })
                                      : PrintList(*line.each, print_line);
    if (!line.each->until.empty()) EndLine();
    return printed;
  });
}

bool Printer::PrintLine(const Record& record, const Line& line) {
  const Field* last = nullptr;
  for (const Item& item : line.items) {
    if (item.glued) space_due_ = false;
    last = nullptr;
    bool printed = true;
    switch (item.kind) {
      case Item::Kind::kLiteral:
        Put(item.literal);
        break;
      case Item::Kind::kIndex:
        PutInteger(cursor_.index(*item.field) + 1);
        break;
      case Item::Kind::kValue:
        last = item.field;
        printed = PrintValue(*item.field, item.stop);
        break;
      case Item::Kind::kList:
        printed = PrintList(*item.field, [&] { return PrintValue(*item.field); });
        break;
      case Item::Kind::kCount:
      case Item::Kind::kLength:
        printed = PrintExtent(item);
        break;
      case Item::Kind::kChoice:
        printed = PrintChoice(item, last);
        break;
    }
    if (!printed) return false;
  }
  const bool ended_by_last = last != nullptr && last->record && !last->record->is_inline;
  if (!record.is_inline && !ended_by_last) EndLine();
  return true;
}

// Prints the list's current item, and goes on through its packed run until the block is full. The
// loop works on copies: any byte written might be a member, for all that the compiler knows.
[[gnu::flatten]] bool Printer::PrintStencil(const Line& line) {
  const Field& list = *line.each;
  wire::Value first;
  if (!Next(list, first)) return false;
  MakeRoom();
  const char* const full = buffer_.get() + kBlockSize;
  absl::string_view packed = values_[list.id].packed;
  int64_t index = cursor_.index(list);
  char* next = next_;
  for (uint64_t bits = first.bits;; ++index) {
    Decode(list, bits, [&](auto integer) { next = line.stencil->Fill(next, index + 1, integer); });
    if (packed.empty() || next >= full) break;
    if (!wire::TakeVarint(packed, bits)) return Fail(kMalformed);
  }
  values_[list.id].packed = packed;
  cursor_.index(list) = index;
  next_ = next;
  ++token_count_;
  return true;
}

// Measures the first list or word on the item's path; the others are held to it as they come.
bool Printer::PrintExtent(const Item& item) {
  const auto peek = [&](const Field& field, wire::Value& value) {
    const Values saved = values_[field.id];
    cursor_.index(field) = 0;
    const bool taken = saved.count == 0 || Next(field, value);
    values_[field.id] = saved;
    return taken;
  };
  for (const Field* step : item.fields) {
    wire::Value first;
    if (!peek(*step, first) || !Scan(*step->record, first.bytes)) return false;
  }
  int64_t size = values_[item.field->id].count;
  if (item.kind == Item::Kind::kLength) {
    wire::Value first;
    if (!peek(*item.field, first)) return false;
    size = std::ssize(first.bytes);
  }
  cursor_.Announce(item.kind == Item::Kind::kCount ? item.field->count : item.field->length, size);
  PutInteger(size);
  return true;
}

bool Printer::PrintChoice(const Item& item, const Field*& chosen) {
  int set = 0;
  for (const Field* member : item.fields) {
    if (values_[member->id].count == 0) continue;
    chosen = member;
    ++set;
  }
  if (set != 1) {
    const Field* parent = item.fields[0]->owner->parent;
    return Fail(absl::StrCat(parent ? cursor_.ItemPath(*parent) + "." : "",
                             item.fields[0]->descriptor->containing_oneof()->name(),
                             " must have one member set"));
  }
  Put(chosen->tag);
  return PrintValue(*chosen);
}

template <typename PrintOne>
bool Printer::PrintList(const Field& list, PrintOne print_one) {
  const int64_t count = values_[list.id].count;
  if (list.count.known_ahead() && cursor_.Expected(list.count) != count) {
    return Fail(absl::StrCat(cursor_.Path(list), " has ", count, " items, not ",
                             cursor_.DescribeExpected(list.count)));
  }
  // Read back, blank lines are skipped: only a count can vouch for what has no text.
  const bool needs_text = plan_.role == Role::kInput && !list.count.known_ahead();
  if (needs_text && count == 0 && list.count.bounds.min &&
      cursor_.Evaluate(*list.count.bounds.min) > 0) {
    return Fail(absl::StrCat(cursor_.Path(list), " has 0 items, at least ",
                             cursor_.Describe(*list.count.bounds.min)));
  }
  cursor_.BeginList(list);
  for (int64_t& index = cursor_.index(list) = 0; index < count; ++index) {
    const int64_t tokens = token_count_;
    cursor_.BeginItem(list, index);
    if (!print_one() || !status_.ok()) return false;
    if (needs_text && token_count_ == tokens) return Fail(cursor_.ItemPath(list) + " is empty");
  }
  if (!list.until.empty()) Put(absl::StripSuffix(list.until, " "));
  cursor_.SetExtent(list.count, count);
  return true;
}

bool Printer::PrintValue(const Field& field, char stop) {
  wire::Value value;
  if (!Next(field, value)) return false;
  switch (field.kind) {
    case Field::Kind::kInteger:
      Decode(field, value.bits, [&](auto integer) {
        if (field.digits == 0) return PutInteger(integer);
        Put(absl::StrFormat("%0*d", field.digits + std::cmp_less(integer, 0), integer));
      });
      return true;
    case Field::Kind::kDecimal:
      return PrintDecimal(field, std::bit_cast<double>(value.bits));
    case Field::Kind::kWord:
      return PrintWord(field, value.bytes, stop);
    case Field::Kind::kEnum: {
      const auto number = static_cast<int>(value.bits);
      const auto word = std::ranges::find(field.words, number, &EnumWord::number);
      if (word == field.words.end()) {
        return Fail(absl::StrCat(cursor_.ItemPath(field), " is ", number, ", which has no word"));
      }
      if (field.slot >= 0) cursor_.SetValue(field, word - field.words.begin());
      Put(word->text);
      return true;
    }
    case Field::Kind::kMessage:
      return PrintRecord(*field.record, value.bytes);
  }
  return true;
}

template <typename PrintNumber>
void Printer::Decode(const Field& field, uint64_t bits, PrintNumber print) {
  const auto pass = [&](auto integer) {
    if (field.slot >= 0) cursor_.SetValue(field, integer);
    print(integer);
  };
  if (field.is_signed) {
    pass(static_cast<int64_t>(field.zigzag ? wire::Unzigzag(bits) : bits));
  } else {
    pass(bits);
  }
}

bool Printer::PrintDecimal(const Field& field, double value) {
  if (!std::isfinite(value)) return Fail(cursor_.ItemPath(field) + " is not a finite number");
  char text[400];
  constexpr auto kFixed = std::chars_format::fixed;
  const char* end = field.decimals
                        ? std::to_chars(text, std::end(text), value, kFixed, *field.decimals).ptr
                        : std::to_chars(text, std::end(text), value, kFixed).ptr;
  double printed = 0;
  std::from_chars(text, end, printed);
  if (plan_.role == Role::kInput && printed != value) {
    return Fail(absl::StrCat(cursor_.ItemPath(field), " is ", FormatNumber(value),
                             ", with more than ", *field.decimals, " decimals"));
  }
  if (field.slot >= 0) cursor_.SetValue(field, value);
  const char* start = text + (printed == 0 && text[0] == '-');  // Never "-0.00".
  Put({start, static_cast<size_t>(end - start)});
  return true;
}

bool Printer::PrintWord(const Field& field, absl::string_view word, char stop) {
  // An output may hold a whole phrase; an input has to be read back.
  if (plan_.role == Role::kInput && !ReadsBack(field, word)) {
    return Fail(
        absl::StrCat(cursor_.ItemPath(field), " is ", Quoted(word),
                     field.spaces ? ", not one line with no space at its ends" : ", not one word"));
  }
  if (plan_.role == Role::kInput && !field.spaces && word.find(stop, 1) != word.npos) {
    return Fail(absl::StrCat(cursor_.ItemPath(field), " is ", Quoted(word), ", but ",
                             Quoted({&stop, 1}), " would end it"));
  }
  if (field.length.known_ahead() && cursor_.Expected(field.length) != std::ssize(word)) {
    return Fail(absl::StrCat(cursor_.ItemPath(field), " has length ", word.size(), ", not ",
                             cursor_.DescribeExpected(field.length)));
  }
  cursor_.SetExtent(field.length, std::ssize(word));
  if (word.empty() && field.allow_empty) {
    // It has its spaces, but is no token to the parser.
    Put("");
    --token_count_;
  }
  while (!word.empty()) {
    const absl::string_view part = word.substr(0, kSlack / 2);
    word.remove_prefix(part.size());
    Put(part);
    space_due_ = word.empty();
  }
  return true;
}

bool Printer::Fail(absl::string_view message) {
  status_ = absl::InvalidArgumentError(message);
  return false;
}

template <typename Integer>
void Printer::PutInteger(Integer value) {
  next_ = WriteInteger(BeginToken(), value);
}

inline void Printer::Put(absl::string_view token) {
  char* start = BeginToken();
  next_ = start + token.size();
  std::memcpy(start, token.data(), token.size());
}

inline char* Printer::BeginToken() {
  MakeRoom();
  char* start = next_ + space_due_;
  space_due_ = true;
  ++token_count_;
  *next_ = ' ';
  return start;
}

inline void Printer::EndLine() {
  MakeRoom();
  space_due_ = false;
  *next_++ = '\n';
}

inline void Printer::MakeRoom() {
  if (next_ >= buffer_.get() + kBlockSize) Flush(kBlockSize);
}

void Printer::Flush(size_t size) {
  if (status_.ok()) status_ = sink_->Write({buffer_.get(), size});
  next_ = std::copy(buffer_.get() + size, next_, buffer_.get());
}

}  // namespace juiz::schema
