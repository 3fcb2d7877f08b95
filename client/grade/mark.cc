#include "client/grade/mark.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "services/base/text.h"
#include "services/base/verdict_text.h"

namespace juiz::client {
namespace {

constexpr size_t kLongestCause = 300;

void TakeResult(const v1::TestResult& result, StudentMark& mark) {
  switch (result.verdict()) {
    case v1::VERDICT_ACCEPTED:
    case v1::VERDICT_SKIPPED:
      return;
    case v1::VERDICT_JUDGE_ERROR:
      return mark.Withhold(Exit::kJudgeFailed, DescribeFailure(result));
    case v1::VERDICT_INVALID_INPUT:
      return mark.Withhold(Exit::kWrongCall, "the test is faulty: " + DescribeFailure(result));
    case v1::VERDICT_UNCHECKED:
      return mark.Withhold(Exit::kWrongCall, "the test " + result.name() + " has no answer");
    default:
      if (!mark.first_failure) mark.first_failure = result;
  }
}

// The first line that speaks of an error, or else the log's start. For a file that is not readable
// as text, the log is one line that says why.
std::string CompileErrorNote(absl::string_view log) {
  for (const absl::string_view line : absl::StrSplit(log, '\n')) {
    if (!absl::StrContains(absl::AsciiStrToLower(line), "error:")) continue;
    log = line;
    break;
  }
  log = absl::StripAsciiWhitespace(log);
  return absl::StrCat("compile error", log.empty() ? "" : ": ",
                      Printable(log.substr(0, std::min(log.find('\n'), kLongestCause))));
}

}  // namespace

void StudentMark::Take(const v1::EvaluateResponse& response) {
  if (response.has_compile()) compile = response.compile();
  if (compile.verdict() == v1::VERDICT_JUDGE_ERROR) Withhold(Exit::kJudgeFailed, compile.log());
  for (const v1::TestResult& result : response.batch().results()) TakeResult(result, *this);
  if (!response.has_summary()) return;
  if (response.summary().verdict() == v1::VERDICT_JUDGE_ERROR)
    Withhold(Exit::kJudgeFailed, response.summary().message());
  if (exit != Exit::kDone) return;
  summary = response.summary();
  verdict = summary->verdict();
  if (summary->max_score() > 0 && summary->score() >= summary->max_score()) doubt.clear();
  if (verdict == v1::VERDICT_COMPILE_ERROR) note = CompileErrorNote(compile.log());
  if (!first_failure) return;
  note =
      absl::StrCat(VerdictName(first_failure->verdict()), " on ", Printable(first_failure->name()));
}

void StudentMark::Withhold(Exit blame, absl::string_view why) {
  if (blame <= exit) return;
  exit = blame;
  doubt.clear();
  verdict = blame == Exit::kJudgeFailed ? v1::VERDICT_JUDGE_ERROR : v1::VERDICT_UNSPECIFIED;
  note = Printable(absl::StrReplaceAll(absl::StripAsciiWhitespace(why), {{"\n", " "}}));
}

std::string StudentMark::WholeNote() const {
  return absl::StrCat(note, note.empty() || doubt.empty() ? "" : "; ", doubt);
}

std::string StudentMark::ScoreText() const {
  const v1::Summary& scored = summary.value();
  const std::string score = FormatScore(scored.score());
  return scored.max_score() == 0 ? score : score + " of " + FormatScore(scored.max_score());
}

std::string FormatScore(double score) {
  std::string text = absl::StrFormat("%.6f", score);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

}  // namespace juiz::client
