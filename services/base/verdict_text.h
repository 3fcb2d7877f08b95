// Verdicts in words, the same from the server and the client. A user of this header links the API.

#ifndef JUIZ_SERVICES_BASE_VERDICT_TEXT_H_
#define JUIZ_SERVICES_BASE_VERDICT_TEXT_H_

#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "juiz/v1/result.pb.h"
#include "services/base/text.h"

namespace juiz {

// "wrong answer".
inline std::string VerdictName(v1::Verdict verdict) {
  return absl::AsciiStrToLower(
      absl::StrReplaceAll(v1::Verdict_Name(verdict), {{"VERDICT_", ""}, {"_", " "}}));
}

// "wrong answer on secret/3: line 1 differs from the answer". It holds the jury's message too.
inline std::string DescribeFailure(const v1::TestResult& result) {
  std::string text = absl::StrCat(VerdictName(result.verdict()), " on ", Printable(result.name()));
  for (const std::string& detail : {result.message(), result.jury_message()}) {
    if (!detail.empty()) absl::StrAppend(&text, ": ", detail);
  }
  return text;
}

}  // namespace juiz

#endif  // JUIZ_SERVICES_BASE_VERDICT_TEXT_H_
