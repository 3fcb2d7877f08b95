// The ICPC format's checkers and interactors, which leave messages and scores in a folder.

#include <cmath>

#include "services/judge/conventions/parts.h"
#include "services/judge/decimal.h"
#include "services/judge/scorer.h"

namespace juiz::conventions {
namespace {

constexpr char kTeamMessage[] = "feedback/teammessage.txt";
constexpr char kScoreFile[] = "feedback/score.txt";
constexpr char kMultiplierFile[] = "feedback/score_multiplier.txt";

constexpr int64_t kMaxFeedbackBytes = 512 * kMiB;

enum IcpcStatus { kIcpcAccepted = 42, kIcpcWrong = 43 };

std::optional<double> NumberIn(const Outcome& run, const std::string& name) {
  return ReadDecimal(FileOf(run, name).Bytes());
}

// Why the score files that the program left, or did not leave, break the rules. Null if they do
// not.
const char* FaultOfScoreFiles(const Exited& exited) {
  const auto& [problem, program, test, run] = exited;
  const bool bounded = problem.score_rule == ScoreRule::kBounded;
  const bool has_score = run.files.contains(kScoreFile);
  const bool has_multiplier = run.files.contains(kMultiplierFile);
  if (run.exit_code == kIcpcWrong) {
    // Checkers of older packages write 0 before they reject, which their judge used to allow.
    const bool scored =
        bounded ? has_score || has_multiplier : has_score && NumberIn(run, kScoreFile) != 0;
    return scored ? "gave a score to an output that it rejected" : nullptr;
  }
  if (!problem.checker_scores) {
    return has_score ? "wrote score.txt, but the problem takes no scores from it" : nullptr;
  }
  if (problem.score_rule == ScoreRule::kRequired) return has_score ? nullptr : "wrote no score.txt";
  if (test.unbounded && !has_score) return "wrote no score.txt for a test that has no maximum";
  if (test.unscored && (has_score || has_multiplier)) {
    return "gave a score to a test whose group only passes or fails";
  }
  return has_score && has_multiplier ? "wrote both score.txt and score_multiplier.txt" : nullptr;
}

// Adds the score that the program gave, if any, to an accepted result.
v1::TestResult WithIcpcScore(const Exited& exited, v1::TestResult result) {
  if (exited.run.files.contains(kScoreFile)) {
    const std::optional<double> points = NumberIn(exited.run, kScoreFile);
    if (!points) return JuryFailure("wrote no number in score.txt");
    // If the test is worth nothing, it is for its group's range to say what may be earned.
    const double most = exited.worth() > 0 ? *exited.worth() : INFINITY;
    if (exited.problem.score_rule == ScoreRule::kBounded &&
        (*points < 0 || RoundPoints(*points) > RoundPoints(most))) {
      return JuryFailure(absl::StrCat("gave ", *points, " points, which the test cannot earn"));
    }
    result.set_points(*points);
  } else if (exited.run.files.contains(kMultiplierFile)) {
    const std::optional<double> fraction = NumberIn(exited.run, kMultiplierFile);
    if (!fraction || *fraction < 0 || *fraction > 1) {
      return JuryFailure("wrote no number from 0 to 1 in score_multiplier.txt");
    }
    result.set_fraction(*fraction);
  }
  return result;
}

}  // namespace

Invocation CallIcpc(const ReadyTest& test, const InputFile& output) {
  Invocation call{.input = output};
  PassFile("test.in", InputFileOf(test), call);
  PassFile("test.ans", InputFile::Borrow(test.answer), call);
  PassPath("feedback/", call);
  PassCheckerArguments(test, call);
  // The folder comes with its first file.
  call.files[kJudgeMessage] = {};
  call.collect = {kJudgeMessage, kJudgeError, kTeamMessage, kScoreFile, kMultiplierFile};
  if (test.feedback_folder == nullptr) return call;
  for (const auto& [name, content] : *test.feedback_folder)
    call.files[name] = InputFile::Of(content, /*verbatim=*/true);
  call.collect = {"feedback"};
  call.disk_bytes = kMaxFeedbackBytes;
  return call;
}

bool IcpcAccepts(int exit_code) { return exit_code == kIcpcAccepted; }

v1::TestResult ReadIcpc(const Exited& exited) {
  const auto& [problem, program, test, run] = exited;
  const bool accepted = IcpcAccepts(run.exit_code);
  if (!accepted && run.exit_code != kIcpcWrong) return NoVerdict(run);
  v1::TestResult result = Ruled(accepted ? v1::VERDICT_ACCEPTED : v1::VERDICT_WRONG_ANSWER);
  result.set_message(ShowMessage(FileOf(run, kTeamMessage)));
  if (std::holds_alternative<MultiPassProblem>(problem.kind)) {
    if (run.lost_files) return JuryFailure("left more in its feedback folder than can be kept");
    // Only the last pass has a score.
    if (run.files.contains(kNextPassInput))
      return accepted ? result : JuryFailure("rejected the output, but wrote nextpass.in");
  }
  // A checker cannot tell a sample from a scored test, so its score for a sample is not looked at.
  const bool only_a_sample = test.sample && !test.unscored && test.points.value_or(0) == 0;
  if (only_a_sample && problem.checker_scores && problem.score_rule == ScoreRule::kBounded) {
    return result;
  }
  if (const char* fault = FaultOfScoreFiles(exited)) return JuryFailure(fault);
  return accepted && problem.checker_scores ? WithIcpcScore(exited, std::move(result)) : result;
}

}  // namespace juiz::conventions
