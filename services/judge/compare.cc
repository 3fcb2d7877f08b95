#include "services/judge/compare.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "services/base/status.h"
#include "services/blob/text_reader.h"
#include "services/judge/decimal.h"

namespace juiz {
namespace {

constexpr int kEnd = -1;
// How much of a long line is shown on each side of a difference.
constexpr int64_t kContext = 60;
// Tokens are read in parts of this size.
constexpr size_t kTokenPart = 4096;

bool IsSpace(int c) { return c != kEnd && absl::ascii_isspace(c); }
bool InToken(int c) { return c != kEnd && !absl::ascii_isspace(c); }

class Cursor {
 public:
  explicit Cursor(ByteSource& source) : source_(source) {}

  // The bytes at hand; empty only at the end.
  absl::string_view Piece() { return piece_.empty() ? piece_ = source_.Next() : piece_; }
  int Peek() { return Piece().empty() ? kEnd : static_cast<unsigned char>(piece_[0]); }
  int64_t offset() const { return offset_; }

  void Skip(size_t size) {
    piece_.remove_prefix(size);
    offset_ += size;
  }
  void SkipSpaceInLine() {
    while (IsSpace(Peek()) && Peek() != '\n') Skip(1);
  }
  void SkipSpace() {
    while (IsSpace(Peek())) Skip(1);
  }
  // The next part of the token at hand, in `part`.
  void ReadToken(std::string& part) {
    part.clear();
    while (part.size() < kTokenPart && InToken(Peek())) {
      const absl::string_view piece = piece_.substr(0, kTokenPart - part.size());
      const auto* end = std::ranges::find_if(piece, absl::ascii_isspace);
      part.append(piece.begin(), end);
      Skip(end - piece.begin());
    }
  }

 private:
  ByteSource& source_;
  absl::string_view piece_;
  int64_t offset_ = 0;
};

// Skips the bytes that are the same in both, and says whether they end inside a token.
bool SkipCommon(Cursor& a, Cursor& b) {
  bool in_token = false;
  while (true) {
    const absl::string_view x = a.Piece();
    const absl::string_view y = b.Piece();
    const size_t size = std::min(x.size(), y.size());
    if (size == 0) return in_token;
    const size_t same = std::memcmp(x.data(), y.data(), size) == 0
                            ? size
                            : std::mismatch(x.begin(), x.end(), y.begin()).first - x.begin();
    if (same > 0) in_token = InToken(static_cast<unsigned char>(x[same - 1]));
    a.Skip(same);
    b.Skip(same);
    if (same < size) return in_token;
  }
}

// If they do not match, each of these leaves the cursors where they part.
bool MatchLines(Cursor& a, Cursor& b) {
  while (true) {
    const bool in_token = SkipCommon(a, b);
    if (in_token && (InToken(a.Peek()) || InToken(b.Peek()))) return false;
    a.SkipSpaceInLine();
    b.SkipSpaceInLine();
    if (a.Peek() == kEnd || b.Peek() == kEnd) {
      a.SkipSpace();
      b.SkipSpace();
      return a.Peek() == b.Peek();
    }
    if (a.Peek() != b.Peek()) return false;
  }
}

// Skips up to the next token, and says whether a line ended on the way.
bool SkipToToken(Cursor& cursor) {
  bool line_ended = false;
  for (; IsSpace(cursor.Peek()); cursor.Skip(1))
    line_ended |= cursor.Peek() == '\n' || cursor.Peek() == '\r';
  return line_ended;
}

bool MatchFilledLines(Cursor& a, Cursor& b) {
  SkipToToken(a);
  SkipToToken(b);
  while (InToken(a.Peek()) && a.Peek() == b.Peek()) {
    // It stops before any space, since each run of space must be seen whole.
    const absl::string_view x = a.Piece();
    size_t same = std::ranges::mismatch(x, b.Piece()).in1 - x.begin();
    while (absl::ascii_isspace(x[same - 1])) --same;
    a.Skip(same);
    b.Skip(same);
    if (InToken(a.Peek()) != InToken(b.Peek())) return false;
    const bool breaks_differ = SkipToToken(a) != SkipToToken(b);
    if (breaks_differ && a.Peek() != kEnd) return false;
  }
  return a.Peek() == kEnd && b.Peek() == kEnd;
}

bool MatchBytes(Cursor& a, Cursor& b) {
  SkipCommon(a, b);
  return a.Peek() == b.Peek();
}

// Sees only the lines that are not blank, with no spaces and no case, as `diff -iwB` does.
bool MatchLoosely(Cursor& a, Cursor& b) {
  for (a.SkipSpace(), b.SkipSpace(); a.Peek() != kEnd || b.Peek() != kEnd;) {
    if (InToken(a.Peek()) != InToken(b.Peek())) return false;
    if (InToken(a.Peek())) {
      if (absl::ascii_tolower(a.Peek()) != absl::ascii_tolower(b.Peek())) return false;
      a.Skip(1);
      b.Skip(1);
      a.SkipSpaceInLine();
      b.SkipSpaceInLine();
    } else {
      a.SkipSpace();
      b.SkipSpace();
    }
  }
  return true;
}

class TokenMatcher {
 public:
  TokenMatcher(const Comparison& rules, Cursor& answer, Cursor& output)
      : rules_(rules), answer_(answer), output_(output) {}

  bool Match() {
    while (true) {
      SkipCommonTokens();
      if (!MatchSpace()) return false;
      if (answer_.Peek() == kEnd || output_.Peek() == kEnd) return answer_.Peek() == output_.Peek();
      if (!MatchToken()) return false;
    }
  }

 private:
  void SkipCommonTokens() {
    const absl::string_view x = answer_.Piece();
    const absl::string_view y = output_.Piece();
    size_t same = std::ranges::mismatch(x, y).in1 - x.begin();
    while (same > 0 && !absl::ascii_isspace(x[same - 1])) --same;
    Skip(same);
  }

  // Up to the next token of each, or its end.
  bool MatchSpace() {
    if (rules_.strict_spacing) {
      while (IsSpace(answer_.Peek()) && answer_.Peek() == output_.Peek()) Skip(1);
      return !IsSpace(answer_.Peek()) && !IsSpace(output_.Peek());
    }
    while (rules_.kind == Comparison::Kind::kLines) {
      answer_.SkipSpaceInLine();
      output_.SkipSpaceInLine();
      if (answer_.Peek() == kEnd || output_.Peek() == kEnd) break;
      if (answer_.Peek() != '\n' || output_.Peek() != '\n') {
        return InToken(answer_.Peek()) && InToken(output_.Peek());
      }
      Skip(1);
    }
    answer_.SkipSpace();
    output_.SkipSpace();
    return true;
  }

  bool MatchToken() {
    if (ReadParts()) {
      if (SameParts()) return true;
      const std::optional<double> expected = ReadDecimal(expected_);
      const std::optional<double> actual = ReadDecimal(actual_);
      if (expected && actual) return AreClose(*expected, *actual);
    }
    return MatchRestOfToken();
  }

  // For tokens that are long, or are not both doubles. Their first parts have been read.
  bool MatchRestOfToken() {
    const bool tolerant = rules_.absolute_tolerance || rules_.relative_tolerance;
    LongDecimal expected;
    LongDecimal actual;
    for (bool same = true;; ReadParts()) {
      same = same && SameParts();
      if (tolerant) {
        expected.Append(expected_);
        actual.Append(actual_);
      }
      if (!same && !(tolerant && expected.may_be_number() && actual.may_be_number())) return false;
      if (AreLastParts()) return same || AreClose(expected, actual);
    }
  }

  // Says whether both tokens have ended.
  bool ReadParts() {
    answer_.ReadToken(expected_);
    output_.ReadToken(actual_);
    return AreLastParts();
  }
  bool AreLastParts() const { return expected_.size() < kTokenPart && actual_.size() < kTokenPart; }
  bool SameParts() const {
    return rules_.ignore_case ? absl::EqualsIgnoreCase(expected_, actual_) : expected_ == actual_;
  }

  bool AreClose(double expected, double actual) const {
    const double error = std::abs(expected - actual);
    return WithinAbsolute(error) || WithinRelative(error, expected);
  }
  bool AreClose(const LongDecimal& expected, const LongDecimal& actual) const {
    if (!expected.is_number() || !actual.is_number()) return false;
    if (const double x = expected.ToDouble(), y = actual.ToDouble();
        std::isfinite(x) && std::isfinite(y)) {
      return AreClose(x, y);
    }
    const int64_t scale = expected.magnitude();
    return WithinAbsolute(expected.DistanceTo(actual)) ||
           WithinRelative(expected.DistanceTo(actual, scale), expected.ToDouble(scale));
  }
  bool WithinAbsolute(double error) const {
    return rules_.absolute_tolerance && error <= *rules_.absolute_tolerance;
  }
  bool WithinRelative(double error, double expected) const {
    return rules_.relative_tolerance && error <= *rules_.relative_tolerance * std::abs(expected);
  }

  void Skip(size_t size) {
    answer_.Skip(size);
    output_.Skip(size);
  }

  const Comparison& rules_;
  Cursor& answer_;
  Cursor& output_;
  std::string expected_;
  std::string actual_;
};

bool Match(const Comparison& rules, Cursor& answer, Cursor& output) {
  if (rules.kind == Comparison::Kind::kExact) return MatchBytes(answer, output);
  if (rules.kind == Comparison::Kind::kFilledLines) return MatchFilledLines(answer, output);
  if (rules == Comparison()) return MatchLines(answer, output);
  return TokenMatcher(rules, answer, output).Match();
}

absl::StatusOr<v1::Verdict> VerdictOfInexact(const Content& answer, const Content& output) {
  TextReader answer_text(answer);
  ContentReader output_text(output);
  Cursor in_answer(answer_text);
  Cursor in_output(output_text);
  const bool matched = MatchLoosely(in_answer, in_output);
  JUIZ_RETURN_IF_ERROR(answer_text.status());
  JUIZ_RETURN_IF_ERROR(output_text.status());
  return matched ? v1::VERDICT_PRESENTATION_ERROR : v1::VERDICT_WRONG_ANSWER;
}

struct Quotation {
  uint64_t line = 1;
  std::optional<std::string> text;  // Absent past the last line.
};

// Reads a text again for the line around `offset`, so that matching need not keep track.
Quotation Quote(ByteSource& source, int64_t offset, bool spacing_counts) {
  Cursor cursor(source);
  Quotation quotation;
  std::string text;
  bool cut = false;
  while (cursor.offset() < offset && cursor.Peek() != kEnd) {
    const absl::string_view piece = cursor.Piece().substr(0, offset - cursor.offset());
    quotation.line += std::ranges::count(piece, '\n');
    const size_t line_start = piece.rfind('\n') + 1;
    if (line_start > 0) text.clear();
    text.append(piece.begin() + line_start, piece.end());
    cut = (cut && line_start == 0) || std::ssize(text) > kContext;
    if (std::ssize(text) > kContext) text.erase(0, text.size() - kContext);
    cursor.Skip(piece.size());
  }
  if (text.empty() && cursor.Peek() == kEnd) return quotation;
  for (; cursor.Peek() != kEnd && cursor.Peek() != '\n'; cursor.Skip(1)) {
    if (cursor.offset() == offset + kContext) {
      text += "...";
      break;
    }
    text.push_back(static_cast<char>(cursor.Peek()));
  }
  const absl::string_view visible = absl::StripTrailingAsciiWhitespace(text);
  quotation.text = absl::StrCat(cut ? "..." : "", visible);
  // What differs may be what cannot be seen.
  for (size_t i = visible.size(); spacing_counts && i < text.size(); ++i) {
    absl::StrAppend(&*quotation.text, "\\x", absl::Hex(text[i], absl::kZeroPad2));
  }
  return quotation;
}

}  // namespace

absl::StatusOr<std::optional<Mismatch>> Compare(const Comparison& comparison, const Content& answer,
                                                const Content& output) {
  TextReader answer_text(answer);
  ContentReader output_text(output);
  Cursor in_answer(answer_text);
  Cursor in_output(output_text);
  const bool matched = Match(comparison, in_answer, in_output);
  JUIZ_RETURN_IF_ERROR(answer_text.status());
  JUIZ_RETURN_IF_ERROR(output_text.status());
  if (matched) return std::nullopt;

  TextReader answer_again(answer);
  ContentReader output_again(output);
  const bool spacing_counts =
      comparison.strict_spacing || comparison.kind == Comparison::Kind::kExact;
  const Quotation expected = Quote(answer_again, in_answer.offset(), spacing_counts);
  const Quotation actual = Quote(output_again, in_output.offset(), spacing_counts);
  // Where line breaks do not count, the two may part on lines of different numbers.
  const bool in_step =
      comparison.kind == Comparison::Kind::kLines || comparison.kind == Comparison::Kind::kExact;
  Mismatch mismatch{v1::VERDICT_WRONG_ANSWER};
  v1::Difference& difference = mismatch.difference;
  difference.set_line(in_step ? std::max(expected.line, actual.line) : actual.line);
  if (expected.text && (!in_step || expected.line == difference.line())) {
    difference.set_expected(*expected.text);
  }
  if (actual.text && actual.line == difference.line()) difference.set_actual(*actual.text);
  if (comparison.kind == Comparison::Kind::kExact) {
    JUIZ_ASSIGN_OR_RETURN(mismatch.verdict, VerdictOfInexact(answer, output));
  }
  return mismatch;
}

std::string Describe(const Comparison& comparison) {
  if (comparison.kind == Comparison::Kind::kExact) return "exact";
  if (comparison.kind == Comparison::Kind::kFilledLines)
    return "tokens line by line, ignoring blank lines";
  std::string words =
      comparison.kind == Comparison::Kind::kLines ? "tokens line by line" : "tokens";
  if (comparison.ignore_case) words += ", ignoring case";
  if (comparison.strict_spacing) words += ", with exact spacing";
  const auto& absolute = comparison.absolute_tolerance;
  const auto& relative = comparison.relative_tolerance;
  if (absolute || relative) words += ", numbers within ";
  if (absolute) absl::StrAppend(&words, *absolute, " absolute", relative ? " or " : "");
  if (relative) absl::StrAppend(&words, *relative, " relative");
  return words;
}

}  // namespace juiz
