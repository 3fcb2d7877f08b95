#include "services/problem/formats/icpc/python2.h"

#include <string>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

namespace juiz {
namespace {

bool IsQuote(char c) { return c == '"' || c == '\''; }
bool IsInName(char c) {
  return absl::ascii_isalnum(c) || c == '_' || static_cast<unsigned char>(c) > 127;
}

// The string, comment, name, number or other character with which `text` starts.
absl::string_view FirstToken(absl::string_view text) {
  if (text[0] == '#') return text.substr(0, text.find('\n'));
  if (IsInName(text[0])) return text.substr(0, absl::c_find_if_not(text, IsInName) - text.begin());
  if (!IsQuote(text[0])) return text.substr(0, 1);
  const std::string quote(absl::StartsWith(text, std::string(3, text[0])) ? 3 : 1, text[0]);
  size_t end = quote.size();
  while (end < text.size() && !absl::StartsWith(text.substr(end), quote))
    end += text[end] == '\\' ? 2 : 1;
  return text.substr(0, end + quote.size());
}

// Whether Python 3 allows the token after a name.
bool MayFollowName(absl::string_view token) {
  constexpr absl::string_view kKeywords[] = {"and", "as",     "async", "else", "for", "from",
                                             "if",  "import", "in",    "is",   "not", "or"};
  return !(IsQuote(token[0]) || IsInName(token[0])) || absl::c_linear_search(kKeywords, token);
}

}  // namespace

bool IsPython2(absl::string_view source) {
  const absl::string_view first_line = source.substr(0, source.find('\n'));
  if (absl::StartsWith(first_line, "#!") && absl::StrContains(first_line, "python3")) return false;
  for (bool follows_print = false; !source.empty();) {
    const absl::string_view token = FirstToken(source);
    source.remove_prefix(token.size());
    if (token == " " || token == "\t") continue;
    if (follows_print && !MayFollowName(token)) return true;
    follows_print = token == "print";
  }
  return false;
}

}  // namespace juiz
