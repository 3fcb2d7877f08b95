#include "client/report/evaluation_report.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <iostream>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "services/base/files.h"
#include "services/base/text.h"

namespace juiz::client {
namespace {

// Past this many, a failure gets no explanation, and a line only if every test does.
constexpr uint64_t kFailuresExplained = 10;
constexpr size_t kWidestName = 40;
// An input is short if it is within both of these.
constexpr size_t kShortInputBytes = 400;
constexpr int kShortInputLines = 12;
constexpr size_t kErrorLinesShown = 20;
constexpr size_t kTranscriptLinesShown = 200;
constexpr size_t kBlockColumns = 400;

std::string Side(bool present, const std::string& line) {
  if (!present) return "(no such line)";
  return line.empty() ? "(an empty line)" : Printable(line);
}

std::string Points(double points) {
  return absl::StrFormat("%.*g", std::abs(points) < 1000 ? 4 : 12, points);
}

// A score from a checker may have no maximum, which is then given as zero.
std::string PointsOutOf(double score, absl::string_view separator, double most) {
  return most == 0 && score != 0 ? Points(score)
                                 : absl::StrCat(Points(score), separator, Points(most));
}

// Prints a text under a test's line. Of too many lines, it leaves out the middle.
void PrintBlock(absl::string_view title, absl::string_view text, size_t most_lines) {
  if (text.empty()) return;
  const std::vector<absl::string_view> lines = absl::StrSplit(absl::StripSuffix(text, "\n"), '\n');
  std::cout << kMargin << title << ":\n";
  for (size_t i = 0; i < lines.size(); ++i) {
    if (lines.size() > most_lines && i == most_lines / 2) {
      std::cout << kMargin << kMargin << "... " << Counted(lines.size() - most_lines, "more line")
                << '\n';
      i += lines.size() - most_lines;
    }
    const absl::string_view line = absl::StripSuffix(lines[i], "\r");
    std::cout << kMargin << kMargin << PrintableLines(line.substr(0, kBlockColumns))
              << (line.size() > kBlockColumns ? " ..." : "") << '\n';
  }
}

// The server sends back only the inputs of the problem's own tests. A pipe cannot be read again.
std::string InputIfShort(const v1::TestResult& result, const std::vector<TestFiles>& tests) {
  std::string input = result.input();
  if (result.index() < tests.size()) {
    const std::string& path = tests[result.index()].input;
    std::error_code error;
    if (std::filesystem::file_size(path, error) <= kShortInputBytes)
      input = ReadFile(path).value_or("");
  }
  const bool is_short =
      input.size() <= kShortInputBytes && std::ranges::count(input, '\n') <= kShortInputLines;
  return is_short ? input : "";
}

void PrintEvidence(const v1::TestResult& result, const std::vector<TestFiles>& tests) {
  PrintBlock("input", InputIfShort(result, tests), SIZE_MAX);
  PrintBlock("transcript", result.transcript(), kTranscriptLinesShown);
  // The message of a runtime error already holds it.
  if (result.verdict() != v1::VERDICT_RUNTIME_ERROR)
    PrintBlock("standard error", result.run().errors(), kErrorLinesShown);
}

}  // namespace

std::string Explain(const v1::TestResult& result) {
  std::vector<std::string> lines;
  if (!result.message().empty()) lines.push_back(PrintableLines(result.message()));
  if (result.has_difference()) {
    const v1::Difference& difference = result.difference();
    lines.push_back("expected: " + Side(difference.has_expected(), difference.expected()));
    lines.push_back("got:      " + Side(difference.has_actual(), difference.actual()));
  }
  if (const absl::string_view text = absl::StripAsciiWhitespace(result.jury_message());
      !text.empty()) {
    lines.push_back("for the jury: " + Indent(PrintableLines(text)));
  }
  return absl::StrJoin(lines, "\n");
}

void PrintCompile(const v1::CompileResult& compile, const v1::Limits& limits) {
  const bool compiled = compile.verdict() == v1::VERDICT_ACCEPTED;
  const bool only_outputs = compile.language().empty();
  std::cout << (only_outputs ? "outputs" : Printable(compile.language())) << ": ";
  if (only_outputs && compiled) {
    std::cout << "read";
  } else if (compiled && compile.cached()) {
    std::cout << "cached";
  } else if (compiled) {
    // A token with less than full feedback is not told the time.
    std::cout << (compile.seconds() == 0 ? "compiled"
                                         : "compiled in " + FormatTime(compile.seconds()));
  } else {
    std::cout << PaintedVerdict(compile.verdict());
  }
  if (!compile.toolchain().empty()) std::cout << ", " << Printable(compile.toolchain());
  if (compiled && !only_outputs && FormatLimits(compile.limits()) != FormatLimits(limits)) {
    std::cout << "; with its allowances, " << FormatLimits(compile.limits());
  }
  std::cout << '\n';
  const absl::string_view log = absl::StripAsciiWhitespace(compile.log());
  if (!log.empty()) std::cout << kMargin << Indent(PrintableLines(log)) << '\n';
}

EvaluationReport::EvaluationReport(const std::vector<TestFiles>& tests, bool every_test)
    : every_test_(every_test), name_width_(tests.empty() ? 32 : 0), total_(tests.size()) {
  for (const TestFiles& test : tests) {
    name_width_ = std::min(kWidestName, std::max(name_width_, test.name.size()));
  }
}

void EvaluationReport::Show(const v1::EvaluateResponse& response) {
  if (!response.has_batch() && !response.has_output()) progress_.Clear();
  if (response.has_started()) Show(response.started());
  if (response.has_compile()) PrintCompile(response.compile(), limits_);
  for (const v1::TestResult& result : response.batch().results()) Show(result);
  if (response.has_summary()) Show(response.summary());
  std::cout.flush();

  if (response.has_started() && response.started().solver().empty()) {
    progress_.Show("compiling");
  } else if (!response.has_summary()) {
    progress_.Show(absl::StrCat(done_, " of ", total_, " judged",
                                failed_ > 0 ? absl::StrCat(", ", failed_, " failed") : ""));
  }
}

void EvaluationReport::Expect(uint64_t tests, const v1::Limits& limits) {
  total_ = tests;
  limits_ = limits;
}

void EvaluationReport::Show(const v1::EvaluateStarted& started) {
  const v1::Problem& problem = started.problem();
  if (total_ == 0) total_ = problem.test_count();
  limits_ = problem.limits();
  const std::string format = problem.version().empty() ? "" : problem.format() + ", ";
  std::cout << Printable(absl::StrCat(ProblemName(problem), ": ", format, Counted(total_, "test"),
                                      ", ", FormatLimits(limits_), ", ", problem.comparison(),
                                      started.solver().empty() ? "" : ", solver ",
                                      started.solver()))
            << '\n';
}

void EvaluationReport::Show(const v1::TestResult& result) {
  ++done_;
  const v1::Verdict verdict = result.verdict();
  if (verdict == v1::VERDICT_SKIPPED) {
    ++skipped_;
    return;
  }
  const bool failed = verdict != v1::VERDICT_ACCEPTED && verdict != v1::VERDICT_UNCHECKED;
  failed_ += failed;
  const bool explained = failed && failed_ <= kFailuresExplained;
  if (!explained && !every_test_) return;

  progress_.Clear();
  if (!std::exchange(listed_any_, true)) std::cout << '\n';
  std::cout << absl::StrFormat("%s  %8s  %10s  %s\n",
                               PadRight(Printable(result.name()), name_width_),
                               FormatTime(result.cpu_seconds()),
                               FormatMemory(result.memory_bytes()), PaintedVerdict(verdict));
  const std::string explanation = explained ? Explain(result) : "";
  if (!explanation.empty()) std::cout << kMargin << Indent(explanation) << '\n';
  if (explained && tests_ != nullptr) PrintEvidence(result, *tests_);
}

void EvaluationReport::Show(const v1::Summary& summary) {
  if (failed_ > kFailuresExplained && !every_test_) {
    std::cout << "and " << failed_ - kFailuresExplained << " more; --verbose lists them all\n";
  }
  if (skipped_ < summary.total()) {
    std::vector<std::vector<std::string>> rows = {
        {"group", "passed", "score", "time", "memory", "verdict"}};
    for (const v1::GroupResult& group : summary.groups()) {
      rows.push_back({group.name().empty() ? "." : Printable(group.name()),
                      absl::StrCat(group.passed(), "/", group.total()),
                      PointsOutOf(group.score(), "/", group.max_score()),
                      FormatTime(group.cpu_seconds()), FormatMemory(group.memory_bytes()),
                      PaintedVerdict(group.verdict())});
    }
    std::cout << '\n';
    PrintTable("lrrrrl", rows);
  }

  std::cout << '\n' << summary.passed() << " of " << summary.total() << " accepted";
  if (summary.unchecked() > 0) std::cout << ", " << summary.unchecked() << " with no answer file";
  if (skipped_ > 0) std::cout << ", " << skipped_ << " skipped";
  std::cout << ", score " << PointsOutOf(summary.score(), " of ", summary.max_score())
            << (summary.lower_is_better() ? " (lower is better): " : ": ")
            << PaintedVerdict(summary.verdict()) << '\n';
  if (!summary.message().empty()) {
    std::cout << kMargin << Indent(PrintableLines(summary.message())) << '\n';
  }
}

}  // namespace juiz::client
