// DMOJ's bridged checkers and interactors, and its checkers in Python.

#include <nlohmann/json.hpp>

#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "services/base/text.h"
#include "services/judge/conventions/parts.h"
#include "services/judge/decimal.h"
#include "services/judge/dmoj_status.h"
#include "services/judge/scorer.h"

namespace juiz::conventions {
namespace {

enum BridgedStatus {
  kBridgedAccepted = 0,
  kBridgedWrong = 1,
  kBridgedSpacing = 2,
  kBridgedPartial = 7
};

// The program that runs a Python checker leaves these. The first holds 1 or 0, and the points.
constexpr char kPythonRuling[] = "ruling";
constexpr char kPythonFeedback[] = "feedback";
constexpr char kPythonExtendedFeedback[] = "extended_feedback";

// A caller's own test is worth one point, unless the problem's tests agree on something else.
double WorthOf(const Problem& problem, const Test& test) {
  return test.points.value_or(problem.usual_points.value_or(1));
}

Invocation WithTestFiles(const ReadyTest& test) {
  return {.files = {{"input", InputFileOf(test)},
                    {"answer", InputFile::Borrow(test.answer, test.is_binary())}}};
}

Invocation WithBridgedArguments(const JuryProgram& program, const ReadyTest& test,
                                const std::string& output_path) {
  Invocation call = WithTestFiles(test);
  for (const std::string& argument : program.arguments) {
    call.arguments.push_back(
        absl::StrReplaceAll(argument, {{"{input_file}", WorkingFolder() + "/input"},
                                       {"{answer_file}", WorkingFolder() + "/answer"},
                                       {"{output_file}", output_path}}));
  }
  return call;
}

v1::TestResult WithFraction(double fraction) {
  v1::TestResult result = Ruled(v1::VERDICT_ACCEPTED);
  result.set_fraction(fraction);
  return result;
}

v1::TestResult ReadBridgedPoints(const Exited& exited) {
  const std::optional<double> points = PointsOfQuitp(exited.run);
  if (!points) return JuryFailure("gave points, but did not say how many");
  if (*points < 0 || RoundPoints(*points) > RoundPoints(WorthOf(exited.problem, exited.test)))
    return JuryFailure(absl::StrCat("gave ", *points, " points, which the test cannot earn"));
  v1::TestResult result = Ruled(v1::VERDICT_ACCEPTED);
  result.set_points(*points);
  return result;
}

// It prints a line such as "partial 3/4".
v1::TestResult ReadCociFraction(const Outcome& run) {
  const std::string errors = run.errors.Bytes();
  for (absl::string_view line : absl::StrSplit(errors, '\n')) {
    if (!absl::ConsumePrefix(&line, "partial ")) continue;
    const std::pair<absl::string_view, absl::string_view> sides =
        absl::StrSplit(line, absl::MaxSplits('/', 1));
    uint64_t part = 0;
    uint64_t whole = 0;
    if (!absl::SimpleAtoi(sides.first, &part) || !absl::SimpleAtoi(sides.second, &whole) ||
        whole == 0)
      continue;
    if (part > whole) return JuryFailure("gave more than all of the test's points");
    return WithFraction(static_cast<double>(part) / static_cast<double>(whole));
  }
  return JuryFailure("gave partial credit, but did not say how much");
}

// Whatever its status, it may print what was earned and the most, each on a line.
std::optional<double> PegFraction(const std::string& printed) {
  std::optional<double> earned;
  for (const absl::string_view line : absl::StrSplit(printed, '\n')) {
    const std::optional<double> most = ReadDecimal(absl::StripAsciiWhitespace(line));
    if (earned && most && *most != 0 && *earned / *most > 0) return *earned / *most;
    earned = most;
  }
  return std::nullopt;
}

v1::TestResult ReadBridgedStatus(const Exited& exited, const std::string& printed) {
  const Convention type = exited.program.convention;
  const int status = exited.run.exit_code;
  const bool like_testlib = type == Convention::kDmojTestlib || type == Convention::kDmojCoci;
  if (status == kBridgedAccepted || status == kBridgedWrong) {
    if (const auto fraction = type == Convention::kDmojPeg ? PegFraction(printed) : std::nullopt)
      return WithFraction(*fraction);
    return Ruled(status == kBridgedAccepted ? v1::VERDICT_ACCEPTED : v1::VERDICT_WRONG_ANSWER);
  }
  if (like_testlib && status == kBridgedSpacing) return Ruled(v1::VERDICT_PRESENTATION_ERROR);
  if (!like_testlib || status != kBridgedPartial) return NoVerdict(exited.run);
  return type == Convention::kDmojCoci ? ReadCociFraction(exited.run) : ReadBridgedPoints(exited);
}

std::string ToldTheContestant(const Excerpt& text) {
  return PrintableLines(text.Bytes(kMessageEndBytes, kMessageEndBytes));
}

v1::TestResult WithFeedback(const Excerpt& feedback, v1::TestResult result) {
  if (result.verdict() == v1::VERDICT_JUDGE_ERROR) return result;
  result.set_feedback(ToldTheContestant(feedback));
  result.set_message(std::string(absl::StripAsciiWhitespace(result.feedback())));
  return result;
}

}  // namespace

Invocation CallBridged(const JuryProgram& checker, const ReadyTest& test, const CheckedRun& run) {
  Invocation call = WithBridgedArguments(checker, test, WorkingFolder() + "/output");
  call.files["output"] = InputFile::Borrow(&run.output, /*verbatim=*/true);
  return call;
}

Invocation CallBridgedInteractor(const JuryProgram& interactor, const ReadyTest& test) {
  Invocation call = WithBridgedArguments(interactor, test, "/dev/null");
  if (interactor.unbuffered) call.launcher = UnbufferedLauncher();
  return call;
}

v1::TestResult ReadBridged(const Exited& exited) {
  const bool is_interactor = &exited.program == PartnerIn(exited.problem.kind);
  const Excerpt printed = is_interactor ? exited.run.errors : ExcerptOf(exited.run.output);
  v1::TestResult result = ReadBridgedStatus(exited, printed.Bytes());
  const bool shows =
      exited.program.gives_feedback && exited.program.convention != Convention::kDmojPeg;
  if (shows) result = WithFeedback(printed, std::move(result));
  if (result.verdict() == v1::VERDICT_PRESENTATION_ERROR && result.feedback().empty())
    result.set_feedback("Presentation Error");
  return result;
}

Invocation CallDmojPython(const JuryProgram& /*checker*/, const ReadyTest& test,
                          const CheckedRun& run) {
  Invocation call = WithTestFiles(test);
  call.files["output"] = InputFile::Borrow(&run.output, /*verbatim=*/true);
  call.files["source"] = InputFile::Borrow(&run.source.text, /*verbatim=*/true);
  call.collect = {kPythonRuling, kPythonFeedback, kPythonExtendedFeedback};
  const Words names = run.source.language ? run.source.language->On("dmoj").ids : Words();
  const nlohmann::json facts = {{"point_value", WorthOf(run.problem, test.test)},
                                {"submission_language", names.empty() ? "" : names[0]},
                                {"binary_data", test.is_binary()},
                                {"execution_time", run.result.cpu_seconds()},
                                {"result_flag", DmojStatusOf(run.result)},
                                {"max_memory", run.result.memory_bytes() / kKiB},
                                {"problem_id", Printable(run.problem.id)}};
  call.arguments = {facts.dump()};
  PassCheckerArguments(test, call);
  return call;
}

v1::TestResult ReadDmojPython(const Exited& exited) {
  const Outcome& run = exited.run;
  if (run.exit_code != 0) return JuryFailure(absl::StrCat("failed, with status ", run.exit_code));
  const std::pair<std::string, std::string> ruling =
      absl::StrSplit(FileOf(run, kPythonRuling).Bytes(), absl::MaxSplits(' ', 1));
  const std::optional<double> points = ReadDecimal(ruling.second);
  if (!points) return JuryFailure("gave no verdict");
  v1::TestResult result =
      Ruled(ruling.first == "1" ? v1::VERDICT_ACCEPTED : v1::VERDICT_WRONG_ANSWER);
  result.set_points(*points);
  result.set_extended_feedback(ToldTheContestant(FileOf(run, kPythonExtendedFeedback)));
  return WithFeedback(FileOf(run, kPythonFeedback), std::move(result));
}

}  // namespace juiz::conventions
