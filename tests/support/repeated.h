#ifndef JUIZ_TESTS_SUPPORT_REPEATED_H_
#define JUIZ_TESTS_SUPPORT_REPEATED_H_

#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace juiz {

// `text`, `count` times over. Each "$" in it becomes the number of its copy, from 1.
inline std::string Repeated(absl::string_view text, int count) {
  const bool numbered = text.find('$') != text.npos;
  std::string all;
  for (int i = 1; i <= count; ++i) {
    all += numbered ? absl::StrReplaceAll(text, {{"$", absl::StrCat(i)}}) : std::string(text);
  }
  return all;
}

}  // namespace juiz

#endif  // JUIZ_TESTS_SUPPORT_REPEATED_H_
