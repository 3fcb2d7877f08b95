#ifndef JUIZ_SERVICES_SCHEMA_SCANNER_H_
#define JUIZ_SERVICES_SCHEMA_SCANNER_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "services/base/stream.h"
#include "services/base/units.h"

namespace juiz::schema {

// Splits text into tokens, line by line. Blank lines and the amount of white space mean nothing.
class Scanner {
 public:
  // A longer token is cut to one byte more than this.
  static constexpr size_t kMaxToken = 64 * kMiB;

  static bool IsBlank(char c) {
    return static_cast<unsigned char>(c) <= ' ' &&
           (c == ' ' || c == '\n' || c == '\r' || c == '\t');
  }

  void Reset(ByteSource& source);

  // Whether the current line has another token. Until a line has given one, the current line is
  // the next that is not blank.
  bool More() {
    while (next_ != end_ || Refill()) {
      if (!IsBlank(*next_)) return true;
      if (*next_ == '\n') {
        if (!line_is_fresh_) return false;
        ++line_;
      }
      ++next_;
    }
    return false;
  }

  // The next token of the current line, or nothing. It also ends before any `stop` but a leading
  // one, and after `limit` bytes. Valid until the scanner is next used.
  absl::string_view Token(char stop = ' ', size_t limit = kMaxToken + 1) {
    if (!More()) return {};
    line_is_fresh_ = false;
    token_line_ = line_;
    ++token_count_;
    const char* start = next_++;
    Advance(stop, limit - 1);
    if (next_ == end_) return FinishToken(start, stop, limit);
    return {start, static_cast<size_t>(next_ - start)};
  }

  // The rest of the current line, with no white space at either end. Otherwise as Token().
  absl::string_view RestOfLine();

  // Takes `words` if they are all that is left of the line. Each is followed by one space, and they
  // must outlive the reading.
  bool TakeEnding(absl::string_view words);

  // A quick way through the bulk of a large input. Takes up to `limit` numbers, while each is only
  // digits with one `separator` on either side, and `accept` agrees. Returns how many it took.
  // The separator is a space just after a token, or a line break just after EndLine().
  template <typename Accept>
  int64_t TakeNumbers(char separator, int64_t limit, Accept accept) {
    constexpr int kMaxDigits = 18;  // These cannot overflow.
    const char* next = next_;
    const char* const end = end_;
    int64_t count = 0;
    for (; count < limit && next != end && *next == separator; ++count) {
      const char* after = next + 1;
      uint64_t number = 0;
      for (; after != end && *after >= '0' && *after <= '9'; ++after) {
        number = number * 10 + (*after - '0');
      }
      const ptrdiff_t digits = after - next - 1;
      if (after == end || *after != separator || digits == 0 || digits > kMaxDigits) break;
      if (!accept(number)) break;
      next = after;
    }
    next_ = next;
    token_count_ += count;
    if (separator == '\n' && count > 0) token_line_ = line_ += count;
    return count;
  }

  // Moves on to the next line, unless the current one has tokens left.
  bool EndLine() {
    if (!line_is_fresh_ && More()) return false;
    line_is_fresh_ = true;
    return true;
  }

  bool line_is_fresh() const { return line_is_fresh_; }
  // The line of the last token, from 1.
  int64_t token_line() const { return token_line_; }
  int64_t token_count() const { return token_count_; }

 private:
  void Advance(char stop, size_t limit) {
    const char* last = static_cast<size_t>(end_ - next_) > limit ? next_ + limit : end_;
    const char* next = next_;
    while (next != last && !IsBlank(*next) && *next != stop) ++next;
    next_ = next;
  }

  bool Refill();
  absl::string_view FinishToken(const char* start, char stop, size_t limit);

  ByteSource* source_ = nullptr;
  const char* next_ = nullptr;
  const char* end_ = nullptr;
  std::string joined_;  // A token that spans pieces.
  std::vector<absl::string_view>
      put_back_;  // Pieces that come before the source's, the last first.
  bool line_is_fresh_ = true;
  int64_t line_ = 1;
  int64_t token_line_ = 0;
  int64_t token_count_ = 0;
};

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_SCANNER_H_
