#include "services/schema/strict.h"

#include <algorithm>
#include <charconv>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "services/base/text.h"
#include "services/schema/parser.h"
#include "services/schema/printer.h"

namespace juiz::schema {
namespace {

bool IsOfNumber(char c) { return absl::ascii_isdigit(c) || c == '.' || c == '-'; }

// The length of the decimal with which the text starts.
size_t DecimalLength(absl::string_view text, double& value) {
  return std::from_chars(text.begin(), text.end(), value, std::chars_format::fixed).ptr -
         text.begin();
}

// If the texts differ only in how many digits a decimal has, which ends at or after their starts,
// this passes over it. Their first `matched` bytes before that were the same.
bool SkipDecimal(absl::string_view& given, absl::string_view& printed, size_t matched) {
  size_t back = 0;
  const char* const start = given.data();
  while (back < matched && IsOfNumber(*(start - back - 1)) && (back == 0 || *(start - back) != '-'))
    ++back;
  const absl::string_view ours(start - back, given.size() + back);
  const absl::string_view theirs(printed.data() - back, printed.size() + back);
  double our_value = 0;
  double their_value = 0;
  const absl::string_view our_text = ours.substr(0, DecimalLength(ours, our_value));
  const absl::string_view their_text = theirs.substr(0, DecimalLength(theirs, their_value));
  const absl::string_view digits = absl::StripPrefix(our_text, "-");
  const bool is_padded = (digits.size() > 1 && digits[0] == '0' && digits[1] != '.') ||
                         (our_value == 0 && digits != our_text);
  if (our_text == their_text || our_value != their_value || is_padded ||
      std::min(our_text.size(), their_text.size()) < std::max<size_t>(back, 1))
    return false;
  given = ours.substr(our_text.size());
  printed = theirs.substr(their_text.size());
  return true;
}

const char* Difference(absl::string_view given, absl::string_view printed, bool starts_line) {
  if (given.empty())
    return starts_line ? "a blank line is missing" : "the last line has no line end";
  if (given[0] == '\r') return "it has a carriage return; save the file with LF line ends";
  if (given[0] == '\t') return "it has a tab";
  if (given[0] == ' ') return "it has an extra space";
  if (given[0] == '\n' && absl::StartsWith(printed, " "))
    return "a space is missing, as beside an empty word";
  if (given[0] == '\n') return "it is an extra blank line";
  if (starts_line && absl::StartsWith(printed, "\n"))
    return "a blank line is missing, as for an empty list";
  if (absl::StartsWith(printed, " ") && !IsOfNumber(given[0])) return "a space is missing";
  return given[0] == '-' ? "a zero has a minus sign" : "a number has a leading zero";
}

}  // namespace

std::optional<Violation> CheckStrictly(const Plan& plan, absl::string_view text) {
  if (absl::StartsWith(text, kByteOrderMark))
    return Violation{1, "it starts with a byte-order mark"};
  StringSource source(text);
  std::string wire;
  if (std::optional<Violation> violation = Parser(plan).Parse(source, wire)) return violation;
  StringSink sink;
  if (const absl::Status status = Printer(plan).Print(wire, sink); !status.ok())
    return Violation{1, std::string(status.message())};

  absl::string_view given = text;
  absl::string_view printed = sink.bytes;
  size_t matched = 0;
  do {
    matched = std::ranges::mismatch(given, printed).in1 - given.begin();
    given.remove_prefix(matched);
    printed.remove_prefix(matched);
    if (given.empty() && printed.empty()) return std::nullopt;
  } while (SkipDecimal(given, printed, matched));
  const absl::string_view before = text.substr(0, text.size() - given.size());
  return Violation{1 + std::ranges::count(before, '\n'),
                   Difference(given, printed, before.empty() || before.back() == '\n')};
}

}  // namespace juiz::schema
