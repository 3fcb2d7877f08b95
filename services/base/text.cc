#include "services/base/text.h"

#include <algorithm>
#include <clocale>
#include <cstring>
#include <cwchar>
#include <cwctype>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "services/base/units.h"

namespace juiz {
namespace {

// Printable by the locale's account, yet invisible or able to reorder the text around them.
bool Deceives(wchar_t c) {
  return c == 0xA0 || c == 0xFEFF || (c >= 0x200B && c <= 0x200F) || (c >= 0x202A && c <= 0x202E) ||
         (c >= 0x2066 && c <= 0x2069);
}

std::string Escape(absl::string_view bytes, absl::string_view kept) {
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t previous = uselocale(utf8);
  std::string text;
  while (!bytes.empty()) {
    wchar_t c = 0;
    std::mbstate_t state{};
    size_t size = std::mbrtowc(&c, bytes.data(), bytes.size(), &state);
    const bool decoded = size >= 1 && size <= 4;
    if (decoded && ((std::iswprint(c) && !Deceives(c)) || kept.find(bytes[0]) != kept.npos)) {
      text.append(bytes.data(), size);
    } else {
      size = 1;
      absl::StrAppendFormat(&text, "\\x%02x", static_cast<unsigned char>(bytes[0]));
    }
    bytes.remove_prefix(size);
  }
  uselocale(previous);
  return text;
}

// Takes the run of digits at the front of `text`, and returns it without leading zeros.
absl::string_view TakeNumber(absl::string_view& text) {
  size_t end = 0;
  while (end < text.size() && absl::ascii_isdigit(text[end])) ++end;
  absl::string_view number = text.substr(0, end);
  text.remove_prefix(end);
  number.remove_prefix(std::min(number.find_first_not_of('0'), number.size()));
  return number;
}

}  // namespace

std::string Printable(absl::string_view bytes) { return Escape(bytes, ""); }

std::string PrintableLines(absl::string_view bytes) { return Escape(bytes, "\n\t"); }

std::string Quoted(absl::string_view bytes, size_t limit) {
  return absl::StrCat("\"", Printable(bytes.substr(0, limit)), bytes.size() > limit ? "..." : "",
                      "\"");
}

std::string FormatBytes(int64_t bytes) {
  const auto in = [bytes](int64_t unit, const char* name) {
    const double amount = static_cast<double>(bytes) / static_cast<double>(unit);
    return absl::StrFormat("%.*f %s", bytes % unit == 0 ? 0 : 1, amount, name);
  };
  if (bytes >= kGiB) return in(kGiB, "GiB");
  if (bytes >= kMiB) return in(kMiB, "MiB");
  if (bytes >= kKiB) return in(kKiB, "KiB");
  return absl::StrCat(bytes, " bytes");
}

std::string DescribeSignal(int signal) {
  const char* name = sigabbrev_np(signal);
  if (name == nullptr) return absl::StrCat("signal ", signal);
  return absl::StrCat("SIG", name, " (", sigdescr_np(signal), ")");
}

// strverscmp would put "010" before "9".
bool NaturalLess(absl::string_view a, absl::string_view b) {
  absl::string_view left = a;
  absl::string_view right = b;
  while (!left.empty() && !right.empty()) {
    if (absl::ascii_isdigit(left[0]) && absl::ascii_isdigit(right[0])) {
      const absl::string_view x = TakeNumber(left);
      const absl::string_view y = TakeNumber(right);
      if (x != y) return x.size() != y.size() ? x.size() < y.size() : x < y;
    } else if (left[0] != right[0]) {
      return left < right;
    } else {
      left.remove_prefix(1);
      right.remove_prefix(1);
    }
  }
  return left.empty() != right.empty() ? left.empty() : a < b;
}

}  // namespace juiz
