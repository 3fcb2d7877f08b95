// Checkers and interactors that follow testlib, as Polygon's do.

#include <algorithm>
#include <cmath>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "services/judge/conventions/parts.h"
#include "services/judge/decimal.h"
#include "services/judge/scorer.h"

namespace juiz::conventions {
namespace {

enum TestlibStatus {
  kTestlibAccepted = 0,
  kTestlibWrong = 1,
  kTestlibPresentation = 2,
  kTestlibDirt = 4,
  kTestlibPoints = 7,
  kTestlibEarlyEnd = 8,
};

// The number that testlib's _pc was given. Its exit status alone may be that of any verdict.
std::optional<double> PointsOfPc(const Outcome& run) {
  const std::string errors = run.errors.Bytes();
  for (absl::string_view line : absl::StrSplit(errors, '\n')) {
    // A comment may quote the solution's output, and follows the verdict.
    for (const char* verdict : {"ok ", "wrong ", "points ", "FAIL ", "unexpected eof "}) {
      if (absl::StartsWith(line, verdict)) return std::nullopt;
    }
    if (absl::ConsumePrefix(&line, "partially correct ("))
      return ReadDecimal(line.substr(0, line.find(')')));
  }
  return std::nullopt;
}

v1::TestResult ReadTestlibPoints(const Exited& exited, std::optional<double> points) {
  if (!points) return JuryFailure("gave points, but did not say how many");
  if (*points < 0) return JuryFailure("gave fewer than 0 points");
  const std::optional<double> worth = exited.worth();
  if (exited.problem.score_rule == ScoreRule::kPercent) {
    v1::TestResult result = Ruled(*points >= 100 ? v1::VERDICT_ACCEPTED : v1::VERDICT_WRONG_ANSWER);
    result.set_fraction(std::min(*points / 100, 1.0));
    return result;
  }
  // Points mark a partly right output, and there is nothing here of which to earn a part.
  if (!worth && exited.problem.score_rule == ScoreRule::kBounded) {
    return Ruled(v1::VERDICT_WRONG_ANSWER);
  }
  if (*points > 0 && !worth && exited.problem.score_rule != ScoreRule::kUnstated) {
    return JuryFailure(absl::StrCat("gave ", *points, " points, but nothing says of how many"));
  }
  // On a test that is worth nothing, such as a sample, 0 is the full score.
  const bool full = worth ? RoundPoints(*points) >= RoundPoints(*worth) : *points > 0;
  v1::TestResult result = Ruled(full ? v1::VERDICT_ACCEPTED : v1::VERDICT_WRONG_ANSWER);
  result.set_points(std::min(*points, worth.value_or(*points)));
  return result;
}

}  // namespace

// quitp prints "points", the number, and then a comment. The comment may quote the solution's
// output, so only the first such line is believed.
std::optional<double> PointsOfQuitp(const Outcome& run) {
  const std::string errors = run.errors.Bytes();
  for (absl::string_view line : absl::StrSplit(errors, '\n')) {
    if (!absl::ConsumePrefix(&line, "points ")) continue;
    if (const auto points = ReadDecimal(line.substr(0, line.find(' ')))) return points;
  }
  return std::nullopt;
}

Invocation CallTestlib(const ReadyTest& test, const InputFile& output) {
  Invocation call;
  PassCheckerArguments(test, call);
  PassFile("test.in", InputFileOf(test), call);
  PassFile(kTestlibOutput, output, call);
  PassFile("test.ans", InputFile::Borrow(test.answer), call);
  return call;
}

// It would take any other argument for a file.
Invocation CallTestlibInteractor(const ReadyTest& test) {
  Invocation call{.collect = {kTestlibOutput}};
  PassFile("test.in", InputFileOf(test), call);
  PassPath(kTestlibOutput, call);
  PassFile("test.ans", InputFile::Borrow(test.answer), call);
  return call;
}

bool TestlibMayAccept(int exit_code) {
  return exit_code == kTestlibAccepted || exit_code == kTestlibPoints ||
         exit_code >= kTestlibPcBase;
}

v1::TestResult ReadTestlib(const Exited& exited) {
  if (const std::optional<double> points = PointsOfPc(exited.run)) {
    const int status = exited.run.exit_code;
    if (status == std::fmod(*points, 256) || status == std::fmod(*points + kTestlibPcBase, 256))
      return ReadTestlibPoints(exited, points);
  }
  switch (exited.run.exit_code) {
    case kTestlibAccepted:
      return Ruled(v1::VERDICT_ACCEPTED);
    case kTestlibWrong:
      return Ruled(v1::VERDICT_WRONG_ANSWER);
    case kTestlibPresentation:
    case kTestlibDirt:
    case kTestlibEarlyEnd:
      return Ruled(v1::VERDICT_PRESENTATION_ERROR);
    case kTestlibPoints:
      return ReadTestlibPoints(exited, PointsOfQuitp(exited.run));
    default:
      return NoVerdict(exited.run);
  }
}

}  // namespace juiz::conventions
