#include "services/blob/text_reader.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/blob/spool.h"

namespace juiz {

absl::string_view TextReader::Next() {
  while (true) {
    absl::string_view piece = reader_.Next();
    if (piece.empty()) return std::exchange(held_return_, false) ? "\r" : "";
    if (!std::exchange(started_, true)) absl::ConsumePrefix(&piece, kByteOrderMark);
    if (held_return_ || absl::StrContains(piece, '\r')) {
      // A CR at the end of a piece waits to see what follows it.
      const bool lone_return = held_return_ && piece[0] != '\n';
      held_return_ = absl::ConsumeSuffix(&piece, "\r");
      converted_ = absl::StrReplaceAll(piece, {{"\r\n", "\n"}});
      if (lone_return) converted_.insert(0, 1, '\r');
      piece = converted_;
    }
    if (!piece.empty()) return piece;
  }
}

absl::StatusOr<std::optional<Content>> WithWholeLines(const Content& content,
                                                      const std::filesystem::path& spool_folder) {
  ContentReader bytes(content);
  char last = '\n';
  absl::string_view piece = bytes.Next();
  for (; !piece.empty() && !absl::StrContains(piece, '\r'); piece = bytes.Next())
    last = piece.back();
  JUIZ_RETURN_IF_ERROR(bytes.status());
  if (piece.empty() && last == '\n') return std::nullopt;

  TextReader text(content);
  Spool copy(spool_folder, INT64_MAX);
  last = '\n';
  for (std::string lines; !(lines = std::string(text.Next())).empty(); last = lines.back()) {
    std::ranges::replace(lines, '\r', '\n');
    JUIZ_RETURN_IF_ERROR(copy.Write(lines));
  }
  JUIZ_RETURN_IF_ERROR(text.status());
  if (last != '\n') JUIZ_RETURN_IF_ERROR(copy.Write("\n"));
  return copy.Take();
}

absl::Status CheckIsText(const Content& content) {
  ContentReader reader(content);
  const absl::string_view start = reader.Next();
  if (absl::StartsWith(start, "\xFF\xFE") || absl::StartsWith(start, "\xFE\xFF")) {
    return absl::InvalidArgumentError("is saved as UTF-16; save it as UTF-8");
  }
  if (absl::StrContains(absl::StripTrailingAsciiWhitespace(start), '\r') &&
      !absl::StrContains(start, '\n') && reader.Next().empty()) {
    return absl::InvalidArgumentError("ends its lines with CR alone; save it with LF or CRLF");
  }
  return absl::OkStatus();
}

}  // namespace juiz
