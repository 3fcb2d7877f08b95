#include "services/schema/scanner.h"

namespace juiz::schema {

void Scanner::Reset(ByteSource& source) {
  source_ = &source;
  next_ = end_ = nullptr;
  line_is_fresh_ = true;
  put_back_.clear();
  line_ = 1;
  token_line_ = token_count_ = 0;
}

absl::string_view Scanner::RestOfLine() {
  std::string line(Token());
  while (!line.empty() && line.size() <= kMaxToken && (next_ != end_ || Refill()) &&
         *next_ != '\n') {
    line.push_back(*next_++);
  }
  while (!line.empty() && line.size() <= kMaxToken && IsBlank(line.back())) line.pop_back();
  joined_ = std::move(line);
  return joined_;
}

bool Scanner::TakeEnding(absl::string_view words) {
  if (!More()) return false;
  size_t matched = 0;
  bool line_ended = true;
  for (; (next_ != end_ || Refill()) && *next_ != '\n'; ++next_) {
    const char c = IsBlank(*next_) ? ' ' : *next_;
    if (c == ' ' && words[matched - 1] == ' ') continue;
    line_ended = matched < words.size() && words[matched] == c;
    if (!line_ended) break;
    ++matched;
  }
  if (line_ended && matched + 1 >= words.size()) {
    line_is_fresh_ = false;
    token_line_ = line_;
    ++token_count_;
    return true;
  }
  // What was passed may lie in pieces that are gone, but it reads the same as the start of `words`.
  if (matched > 0) {
    if (next_ != end_) put_back_.emplace_back(next_, end_ - next_);
    next_ = words.data();
    end_ = next_ + matched;
  }
  return false;
}

bool Scanner::Refill() {
  const absl::string_view piece = put_back_.empty() ? source_->Next() : put_back_.back();
  if (!put_back_.empty()) put_back_.pop_back();
  next_ = piece.data();
  end_ = next_ + piece.size();
  return !piece.empty();
}

absl::string_view Scanner::FinishToken(const char* start, char stop, size_t limit) {
  joined_.assign(start, next_);
  while (next_ == end_ && Refill()) {
    start = next_;
    Advance(stop, limit - joined_.size());
    joined_.append(start, next_);
  }
  return joined_;
}

}  // namespace juiz::schema
