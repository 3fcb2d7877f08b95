// CMS's checkers, which print a score on standard output and a message on standard error.

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "services/base/text.h"
#include "services/judge/conventions/parts.h"
#include "services/judge/decimal.h"

namespace juiz::conventions {
namespace {

std::string StrippedFirstLine(const Excerpt& excerpt) {
  const std::string text = excerpt.Bytes(kMessageEndBytes, kMessageEndBytes);
  return std::string(absl::StripAsciiWhitespace(text.substr(0, text.find('\n'))));
}

// Whether the message only names one of CMS's own sentences, for which Juiz has its own.
bool IsStockMessage(absl::string_view message) {
  if (!absl::ConsumePrefix(&message, "translate:")) return false;
  message = absl::StripAsciiWhitespace(message);
  return message == "success" || message == "partial" || message == "wrong";
}

}  // namespace

// A checker may ignore its arguments and open the files by these names.
Invocation CallCms(const ReadyTest& test, const InputFile& output) {
  Invocation call;
  PassFile("input.txt", InputFileOf(test), call);
  PassFile("correct_output.txt", InputFile::Borrow(test.answer), call);
  PassFile("user_output.txt", output, call);
  PassCheckerArguments(test, call);
  return call;
}

v1::TestResult ReadCms(const Exited& exited) {
  const Outcome& run = exited.run;
  if (run.exit_code != 0) return NoVerdict(run);
  // CMS counts a score below 0 or above 1 as it is.
  const std::optional<double> fraction = ReadDecimal(StrippedFirstLine(ExcerptOf(run.output)));
  if (!fraction) return JuryFailure("printed no score");
  const std::optional<double>& threshold = exited.test.threshold;
  const bool passes = threshold ? *fraction > 0 && *fraction <= *threshold : *fraction >= 1;
  v1::TestResult result = Ruled(passes ? v1::VERDICT_ACCEPTED : v1::VERDICT_WRONG_ANSWER);
  result.set_fraction(*fraction);
  const std::string message = StrippedFirstLine(run.errors);
  if (!IsStockMessage(message)) result.set_message(PrintableLines(message));
  return result;
}

}  // namespace juiz::conventions
