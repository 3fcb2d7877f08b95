#include "client/report/stress_report.h"

#include <iostream>

#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "client/report/evaluation_report.h"
#include "services/base/text.h"

namespace juiz::client {
namespace {

constexpr size_t kLinesShown = 30;
constexpr size_t kColumnsShown = 160;

// Says whether it left anything out.
bool PrintText(absl::string_view title, absl::string_view text) {
  std::cout << '\n' << title << (text.empty() ? ": (nothing)\n" : ":\n");
  if (text.empty()) return false;
  size_t lines = 0;
  bool cut = false;
  for (const absl::string_view line : absl::StrSplit(absl::StripSuffix(text, "\n"), '\n')) {
    if (++lines > kLinesShown) continue;
    const bool long_line = line.size() > kColumnsShown;
    cut |= long_line;
    std::cout << kMargin << PrintableLines(absl::StripSuffix(line, "\r").substr(0, kColumnsShown))
              << (long_line ? " ..." : "") << '\n';
  }
  if (lines <= kLinesShown) return cut;
  std::cout << kMargin << "... and " << Counted(lines - kLinesShown, "more line") << ", "
            << FormatBytes(text.size()) << " in all\n";
  return true;
}

}  // namespace

void NotePassedOver(const v1::PassedOver& passed_over) {
  if (passed_over.count() == 0) return;
  std::cerr << "passed over " << Counted(passed_over.count(), "invalid input")
            << "; the first: " << Indent(PrintableLines(passed_over.reason())) << '\n';
}

void NoteCapped() {
  Warn("the limit on an input's size kept some counts below their bounds; --input-limit raises it");
}

bool IsUndecided(const v1::StressSummary& summary) {
  return summary.verdict() == v1::VERDICT_ACCEPTED &&
         summary.doubtful_timeouts() == summary.tests();
}

StressReport::StressReport(Kind kind) : kind_(kind) { progress_.Show("compiling"); }

void StressReport::Show(const v1::StressEvent& event) {
  if (event.has_progress()) {
    const v1::StressProgress& progress = event.progress();
    progress_.Show(progress.verdict() == v1::VERDICT_UNSPECIFIED
                       ? Counted(progress.tests(), "test") + " passed"
                       : absl::StrCat(VerdictName(progress.verdict()), "; shrinking, at ",
                                      FormatBytes(progress.input_bytes())));
    return;
  }
  progress_.Clear();
  if (event.has_started() && kind_ != Kind::kAfterTest) {
    const v1::StressStarted& started = event.started();
    limits_ = started.problem().limits();
    std::cout << Printable(absl::StrCat(ProblemName(started.problem()), ": ", FormatLimits(limits_),
                                        ", ", started.problem().comparison(),
                                        started.solver().empty() ? "" : ", solver ",
                                        started.solver(), ", against ", started.reference()))
              << '\n';
  }
  if (event.has_compile() && kind_ != Kind::kAfterTest) PrintCompile(event.compile(), limits_);
  if (event.has_summary()) Show(event.summary());
  std::cout.flush();
}

std::string StressReport::Headline(const v1::StressSummary& summary) const {
  const std::string verdict = PaintedVerdict(summary.verdict());
  const std::string tests = Counted(summary.tests(), "test");
  if (summary.verdict() == v1::VERDICT_ACCEPTED) {
    if (kind_ == Kind::kSearch && IsUndecided(summary))
      return "undecided: no run of " + tests + " ended in time";
    if (kind_ == Kind::kSearch) {
      return absl::StrFormat("%s in %s, %.1f s", Paint(Colour::kGreen, "no failure"), tests,
                             summary.seconds());
    }
    return summary.doubtful_timeouts() > 0
               ? "nothing to shrink: the solution does not clearly time out on this input"
               : "nothing to shrink: the solution agrees with the reference on this input";
  }
  const std::string found = kind_ == Kind::kSearch ? verdict + " after " + tests : verdict;
  if (summary.verdict() == v1::VERDICT_INVALID_INPUT) return found + ", so it cannot be shrunk:";
  if (summary.verdict() == v1::VERDICT_JUDGE_ERROR) {
    return found + ", which says nothing of the solution:";
  }
  if (summary.text().input().size() >= summary.original_bytes()) return found + ":";
  return absl::StrCat(found, "; shrunk from ", FormatBytes(summary.original_bytes()), " to ",
                      FormatBytes(summary.text().input().size()), ":");
}

void StressReport::Show(const v1::StressSummary& summary) const {
  // The source did not compile, and the compiler's log has already been shown.
  if (summary.verdict() != v1::VERDICT_ACCEPTED && !summary.has_result()) return;
  std::cout.flush();
  NotePassedOver(summary.passed_over());
  if (summary.capped() && summary.verdict() == v1::VERDICT_ACCEPTED) NoteCapped();
  if (summary.doubtful_timeouts() > 0 && kind_ == Kind::kSearch) {
    Warn(Counted(summary.doubtful_timeouts(), "run") +
         " went over the time limit, but only just, or where the accepted submission did too");
  }
  std::cout << '\n' << Headline(summary) << '\n';
  if (!summary.has_result()) return;
  const std::string explanation = Explain(summary.result());
  if (!explanation.empty()) std::cout << kMargin << Indent(explanation) << '\n';
  if (summary.verdict() == v1::VERDICT_INVALID_INPUT || summary.text().input().empty()) return;

  const v1::TestText& text = summary.text();
  const bool input_is_cut = PrintText("input", text.input());
  if (!text.answer().empty()) PrintText("expected", text.answer());
  if (!text.output().empty()) PrintText("yours", text.output());
  if (input_is_cut) std::cout << "\n--save FILE writes the whole input\n";
  if (!summary.unfinished().empty()) {
    std::cout << "\nshrinking stopped early: " << Printable(summary.unfinished()) << '\n';
  }
}

}  // namespace juiz::client
