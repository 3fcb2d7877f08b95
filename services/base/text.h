// Showing users' bytes, sizes and signals to a person.

#ifndef JUIZ_SERVICES_BASE_TEXT_H_
#define JUIZ_SERVICES_BASE_TEXT_H_

#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"

namespace juiz {

inline constexpr absl::string_view kByteOrderMark = "\xEF\xBB\xBF";

bool IsUtf8(absl::string_view bytes);

// One line of UTF-8 that cannot steer a terminal: control characters, and bytes that are not
// UTF-8, become escapes such as \x1b.
std::string Printable(absl::string_view bytes);

// The same, keeping line breaks and tabs.
std::string PrintableLines(absl::string_view bytes);

// Printable, in double quotes, and cut short with "..." past `limit` bytes.
std::string Quoted(absl::string_view bytes, size_t limit = 40);

// "256 MiB", "1.5 KiB", "12 bytes".
std::string FormatBytes(int64_t bytes);

// "SIGSEGV (Segmentation fault)".
std::string DescribeSignal(int signal);

// The order in which people number things: "2" before "10".
bool NaturalLess(absl::string_view a, absl::string_view b);

}  // namespace juiz

#endif  // JUIZ_SERVICES_BASE_TEXT_H_
