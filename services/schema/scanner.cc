#include "services/schema/scanner.h"

namespace juiz::schema {

void Scanner::Reset(ByteSource& source) {
  source_ = &source;
  next_ = end_ = nullptr;
  line_is_fresh_ = true;
  line_ = 1;
  token_line_ = token_count_ = 0;
}

bool Scanner::Refill() {
  const absl::string_view piece = source_->Next();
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
