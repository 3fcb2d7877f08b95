#include "services/judge/compare.h"

#include <algorithm>
#include <cstring>

#include "absl/strings/ascii.h"
#include "services/base/status.h"
#include "services/blob/text_reader.h"

namespace juiz {
namespace {

constexpr int kEnd = -1;
// How much of a long line is shown on each side of a difference.
constexpr int64_t kContext = 60;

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

// If they do not match, leaves the cursors where they part.
bool Match(Cursor& a, Cursor& b) {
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

struct Excerpt {
  uint64_t line = 1;
  std::optional<std::string> text;  // Absent past the last line.
};

// Reads a text again for the line around `offset`, so that matching need not keep track.
Excerpt Quote(ByteSource& source, int64_t offset) {
  Cursor cursor(source);
  Excerpt excerpt;
  std::string text;
  bool cut = false;
  while (cursor.offset() < offset && cursor.Peek() != kEnd) {
    const absl::string_view piece = cursor.Piece().substr(0, offset - cursor.offset());
    excerpt.line += std::ranges::count(piece, '\n');
    const size_t line_start = piece.rfind('\n') + 1;
    if (line_start > 0) text.clear();
    text.append(piece.begin() + line_start, piece.end());
    cut = (cut && line_start == 0) || std::ssize(text) > kContext;
    if (std::ssize(text) > kContext) text.erase(0, text.size() - kContext);
    cursor.Skip(piece.size());
  }
  if (text.empty() && cursor.Peek() == kEnd) return excerpt;
  for (; cursor.Peek() != kEnd && cursor.Peek() != '\n'; cursor.Skip(1)) {
    if (cursor.offset() == offset + kContext) {
      text += "...";
      break;
    }
    text.push_back(static_cast<char>(cursor.Peek()));
  }
  excerpt.text = absl::StrCat(cut ? "..." : "", absl::StripTrailingAsciiWhitespace(text));
  return excerpt;
}

}  // namespace

absl::StatusOr<std::optional<v1::Difference>> CompareLines(const Content& answer,
                                                           const Content& output) {
  TextReader answer_text(answer);
  ContentReader output_text(output);
  Cursor in_answer(answer_text);
  Cursor in_output(output_text);
  const bool matched = Match(in_answer, in_output);
  JUIZ_RETURN_IF_ERROR(answer_text.status());
  JUIZ_RETURN_IF_ERROR(output_text.status());
  if (matched) return std::nullopt;

  TextReader answer_again(answer);
  ContentReader output_again(output);
  const Excerpt expected = Quote(answer_again, in_answer.offset());
  const Excerpt actual = Quote(output_again, in_output.offset());
  v1::Difference difference;
  difference.set_line(std::max(expected.line, actual.line));
  if (expected.text && expected.line == difference.line()) difference.set_expected(*expected.text);
  if (actual.text && actual.line == difference.line()) difference.set_actual(*actual.text);
  return difference;
}

}  // namespace juiz
