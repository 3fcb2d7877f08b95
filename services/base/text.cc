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

locale_t Utf8Locale() {
  static locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  return utf8;
}

// The size of the character at the front of `bytes`, or 0 if that is not UTF-8.
size_t Decode(absl::string_view bytes, wchar_t& c) {
  c = static_cast<unsigned char>(bytes[0]);
  if (c < 0x80) return 1;
  locale_t previous = uselocale(Utf8Locale());
  std::mbstate_t state{};
  const size_t size = std::mbrtowc(&c, bytes.data(), bytes.size(), &state);
  uselocale(previous);
  return size <= 4 && c <= 0x10FFFF ? size : 0;
}

std::string Escape(absl::string_view bytes, absl::string_view kept) {
  std::string text;
  while (!bytes.empty()) {
    wchar_t c = 0;
    size_t size = Decode(bytes, c);
    if (size > 0 &&
        ((iswprint_l(c, Utf8Locale()) && !Deceives(c)) || kept.find(bytes[0]) != kept.npos)) {
      text.append(bytes.data(), size);
    } else {
      size = 1;
      absl::StrAppendFormat(&text, "\\x%02x", static_cast<unsigned char>(bytes[0]));
    }
    bytes.remove_prefix(size);
  }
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

bool IsUtf8(absl::string_view bytes) {
  wchar_t c = 0;
  for (size_t size = 1; !bytes.empty() && size > 0; bytes.remove_prefix(size)) {
    size = Decode(bytes, c);
  }
  return bytes.empty();
}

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
