#include "services/authoring/submission_check.h"

#include <algorithm>
#include <optional>
#include <set>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "services/authoring/submission_times.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/base/verdict_text.h"
#include "services/judge/group_scorer.h"
#include "services/judge/reference.h"
#include "services/judge/scorer.h"
#include "services/judge/scoring_program.h"

namespace juiz {
namespace {

using Verdicts = std::set<v1::Verdict>;

constexpr v1::Verdict kTooSlow = v1::VERDICT_TIME_LIMIT_EXCEEDED;
// Keeps a message well within what clients accept.
constexpr int kMaxTimesShown = 100'000;
constexpr size_t kLogBytesShown = 600;

std::string AnyOf(Verdicts verdicts) {
  // The formats' own words cover these.
  if (verdicts.contains(v1::VERDICT_WRONG_ANSWER)) {
    verdicts.erase(v1::VERDICT_PRESENTATION_ERROR);
    verdicts.erase(v1::VERDICT_OUTPUT_LIMIT_EXCEEDED);
  }
  if (verdicts.contains(v1::VERDICT_RUNTIME_ERROR))
    verdicts.erase(v1::VERDICT_MEMORY_LIMIT_EXCEEDED);
  return absl::StrJoin(verdicts, " or ",
                       [](std::string* out, v1::Verdict verdict) { *out += VerdictName(verdict); });
}

// The verdicts of some tests.
struct VerdictsSeen {
  void Add(const v1::TestResult& result) {
    all.insert(result.verdict());
    // Only testlib gives points to a wrong answer, and Polygon permits that under any tag.
    if (result.verdict() != v1::VERDICT_WRONG_ANSWER || result.points() <= 0) {
      to_permit.insert(result.verdict());
    }
  }

  Verdicts all;
  Verdicts to_permit;
};

// Here and below, a departure is how the results differ from what was expected. It is empty if they
// do not.
std::string Departure(const VerdictsSeen& seen, const Verdicts& permitted,
                      const Verdicts& required) {
  for (const v1::Verdict verdict : seen.to_permit) {
    if (permitted.contains(verdict)) continue;
    return absl::StrCat("it got ", VerdictName(verdict), ", not ", AnyOf(permitted));
  }
  const auto is_seen = [&](v1::Verdict verdict) { return seen.all.contains(verdict); };
  if (required.empty() || std::ranges::any_of(required, is_seen)) return "";
  return "no test got " + AnyOf(required);
}

VerdictsSeen OnlyVerdict(v1::Verdict verdict) { return {.all = {verdict}, .to_permit = {verdict}}; }

// No score is full where there is no bound to it.
bool IsFullScore(const Problem& problem, const v1::Summary& summary) {
  if (summary.lower_is_better()) return summary.score() <= problem.groups[0].range.least;
  const bool unbounded = !problem.groups.empty() && problem.groups[0].unbounded;
  return !unbounded && summary.score() >= summary.max_score();
}

// How a submission fares under one time limit.
class LimitCheck {
 public:
  LimitCheck(const Problem& problem, const JurySubmission& expected)
      : problem_(problem),
        expected_(expected),
        scorer_(MakeScorer(problem, expected.over_all_tests ? GroupScorer::Skipping::kNone
                                                            : GroupScorer::Skipping::kByGroups)),
        groups_(dynamic_cast<const GroupScorer*>(scorer_.get())),
        by_rule_(expected.rules.size()) {}

  // Takes each test's result in order, and marks it skipped if it would not have run.
  void Add(v1::TestResult& result) {
    if (!scorer_->Needs(result.index())) {
      result.set_verdict(v1::VERDICT_SKIPPED);
      result.clear_score();
      result.clear_cpu_seconds();
    }
    scorer_->Add(result);
    if (result.verdict() != v1::VERDICT_SKIPPED) seen_.Add(result);
    for (size_t i = 0; i < by_rule_.size(); ++i) {
      const SubmissionRule& rule = *expected_.rules[i];
      if (!rule.Covers(result.index())) continue;
      by_rule_[i].verdicts.Add(result);
      by_rule_[i].message |= absl::StrContains(result.jury_message(), rule.message);
    }
  }

  bool needs_grader() const { return scorer_->needs_grader(); }
  void Regrade(const GroupGrader& grader) { scorer_->Regrade(grader); }

  // Call once, after the last test.
  v1::Summary Finish() { return summary_ = scorer_->Finish(); }

  // The verdict by the package's own rules, which may forgive a failure.
  v1::Verdict Ruling() const { return groups_ ? groups_->Ruling() : summary_.verdict(); }

  // Whether every test was accepted, or earned part of its points.
  bool NoneRejected() const { return Departure(seen_, {v1::VERDICT_ACCEPTED}, {}).empty(); }

  std::string FindDeparture() const {
    std::string departure = FromLabel();
    for (size_t i = 0; i < by_rule_.size() && departure.empty(); ++i) {
      const SubmissionRule& rule = *expected_.rules[i];
      departure = FromRule(rule, by_rule_[i]);
      if (!departure.empty()) absl::StrAppend(&departure, ", under the rule for ", rule.name);
    }
    return departure;
  }

 private:
  struct Seen {
    VerdictsSeen verdicts;
    bool message = false;
  };

  std::string FromLabel() const {
    VerdictsSeen judged = expected_.over_all_tests ? seen_ : OnlyVerdict(summary_.verdict());
    // The older ICPC formats call a partial score accepted.
    if (!expected_.over_all_tests && expected_.permitted.contains(Ruling())) judged.to_permit = {};
    std::string departure = Departure(judged, expected_.permitted, expected_.required);
    const bool full = IsFullScore(problem_, summary_);
    if (!departure.empty() || expected_.full_score.value_or(full) == full) return departure;
    return full ? "it earned the full score"
                : absl::StrCat("it earned ", summary_.score(), " of ", summary_.max_score());
  }

  std::string FromRule(const SubmissionRule& rule, const Seen& seen) const {
    std::string departure = Departure(seen.verdicts, rule.permitted, rule.required);
    if (!departure.empty()) return departure;
    if (!seen.message) return "no message to the jury has " + Quoted(rule.message);
    for (const size_t group : rule.scored_groups) {
      const double score = groups_ ? groups_->ScoreOf(group) : 0;
      if (score >= RoundPoints(rule.least_score) && score <= RoundPoints(rule.most_score)) continue;
      departure = absl::StrCat("it earned ", score, ", not ", rule.least_score);
      if (rule.most_score > rule.least_score) absl::StrAppend(&departure, " to ", rule.most_score);
      break;
    }
    return departure;
  }

  const Problem& problem_;
  const JurySubmission& expected_;
  const std::unique_ptr<Scorer> scorer_;
  // The same scorer, if the problem has groups.
  const GroupScorer* const groups_;
  v1::Summary summary_;
  VerdictsSeen seen_;
  std::vector<Seen> by_rule_;
};

class Tally {
 public:
  Tally(const Judge& judge, const EvaluationRequest& request, const JurySubmission& expected)
      : problem_(request.loaded->problem),
        expected_(expected),
        overtime_(request.pipeline.limits.overtime),
        in_time_(problem_, expected),
        in_overtime_(problem_, expected),
        times_(judge, request, expected) {
    check_.set_name(expected.code.name);
    check_.set_label(Printable(expected.label));
  }

  void Take(const EvaluationEvent& event) {
    if (const auto* started = std::get_if<v1::EvaluateStarted>(&event)) {
      check_.set_time_limit_seconds(started->problem().limits().time_seconds());
    } else if (const auto* compile = std::get_if<v1::CompileResult>(&event)) {
      check_.set_language(compile->language());
      check_.set_time_limit_seconds(compile->limits().time_seconds());
      if (compile->verdict() != v1::VERDICT_ACCEPTED) log_ = compile->log();
    } else if (const auto* summary = std::get_if<v1::Summary>(&event)) {
      *check_.mutable_summary() = *summary;
    }
    for (const v1::TestResult& result : ResultsIn(event)) Add(result);
  }

  CheckedSubmission Skipped(const absl::Status& why) {
    check_.set_agreement(v1::AGREEMENT_SKIPPED);
    check_.set_message(CauseOf(why));
    return {std::move(check_)};
  }

  // Has the problem's scoring program, if there is one, score the results under each time limit.
  absl::Status Regrade(JuryRuns& runs) {
    if (!WasJudged() || !in_time_.needs_grader()) return absl::OkStatus();
    return runs.EachInSlot(2, Priority::kLive, [&](int64_t i, const Cancellation& cancellation) {
      (i == 0 ? in_time_ : in_overtime_)
          .Regrade(MakeGroupGrader(runs.judge(), problem_, cancellation));
      return absl::OkStatus();
    });
  }

  CheckedSubmission Finish() {
    if (!WasJudged()) return Unjudged();
    *check_.mutable_summary() = in_time_.Finish();
    // A score may leave its range only once the limit is applied.
    if (!WasJudged()) return Unjudged();
    const v1::Summary with_overtime = in_overtime_.Finish();
    HoldToLabel();
    if (check_.agreement() == v1::AGREEMENT_MISMATCH) {
      // The time of a wrong solution says nothing of what a right one needs.
      const bool wrong = IsLabelledAccepted(expected_) && failed_otherwise_;
      return {std::move(check_), wrong ? std::vector<BoundingTime>() : times_.Times()};
    }
    HoldToMargins();
    WarnOfOvertime(with_overtime);
    WarnOfScore();
    return {std::move(check_), times_.Times()};
  }

 private:
  bool WasJudged() const {
    const v1::Verdict overall = check_.summary().verdict();
    return overall != v1::VERDICT_COMPILE_ERROR && overall != v1::VERDICT_JUDGE_ERROR;
  }

  CheckedSubmission Unjudged() {
    const v1::Summary& summary = check_.summary();
    std::string departure = Departure(OnlyVerdict(summary.verdict()), expected_.permitted, {});
    const std::string detail = log_.empty() ? summary.message() : log_.substr(0, kLogBytesShown);
    if (!departure.empty() && !detail.empty()) absl::StrAppend(&departure, "\n", detail);
    Conclude(departure.empty(), departure);
    return {std::move(check_)};
  }

  void HoldToLabel() {
    const std::string departure = in_time_.FindDeparture();
    if (departure.empty()) {
      if (!IsLabelledAccepted(expected_) || check_.summary().verdict() == v1::VERDICT_ACCEPTED) {
        return Conclude(true, "");
      }
      return Conclude(true, in_time_.NoneRejected()
                                ? "accepted only because part of a test's points will do"
                                : "accepted only because the grader forgives failures");
    }
    // Whether a wrong solution runs out of time before it goes wrong depends on the machine.
    if (IsLabelledAccepted(expected_) || !in_overtime_.FindDeparture().empty()) {
      return Conclude(false, departure);
    }
    Conclude(true, absl::StrCat("as expected only with ", overtime_,
                                " times the limit; within it, ", departure));
  }

  void HoldToMargins() {
    const TimeMargins& margins = problem_.time_margins;
    for (const BoundingTime& time : times_.Times()) {
      const std::string breach =
          MarginBreach(time, absl::ToDoubleSeconds(problem_.limits.time), margins);
      // A rule often repeats what the label says.
      if (breach.empty() || breach == check_.message() ||
          std::ranges::count(check_.warnings(), breach) > 0) {
        continue;
      }
      const bool binds =
          time.side == BoundingTime::Side::kBelow ? margins.binds_below : margins.binds_above;
      if (binds && check_.agreement() == v1::AGREEMENT_MATCH) {
        Conclude(false, breach);
      } else {
        check_.add_warnings(breach);
      }
    }
  }

  // It finds a partial solution whose result may differ on another machine.
  void WarnOfOvertime(const v1::Summary& with_overtime) {
    if (expected_.ignored_in_timing || !check_.message().empty() || !check_.warnings().empty()) {
      return;
    }
    const double score = check_.summary().score();
    if (in_overtime_.Ruling() == in_time_.Ruling() && with_overtime.score() == score) return;
    check_.add_warnings(
        absl::StrCat("its result depends on the time limit: with ", overtime_, " times as long, ",
                     with_overtime.score() == score
                         ? "it gets " + VerdictName(in_overtime_.Ruling())
                         : absl::StrCat("it earns ", with_overtime.score(), ", not ", score)));
  }

  // Where a checker scores, the best solution known may fall short of the top.
  void WarnOfScore() {
    const v1::Summary& summary = check_.summary();
    const auto states_score = [](const auto& rule) { return !rule->scored_groups.empty(); };
    if (IsLabelledAccepted(expected_) && !summary.lower_is_better() &&
        summary.score() < summary.max_score() &&
        std::ranges::none_of(expected_.rules, states_score)) {
      check_.add_warnings(
          absl::StrCat("it earned only ", summary.score(), " of ", summary.max_score()));
    }
  }

  void Add(v1::TestResult result) {
    times_.Add(result);
    failed_otherwise_ |= IsFailure(result.verdict()) && result.verdict() != kTooSlow;
    const double seconds = result.cpu_seconds();
    const double limit = check_.time_limit_seconds();
    if (result.verdict() != v1::VERDICT_SKIPPED) {
      check_.set_worst_seconds(std::max(check_.worst_seconds(), seconds));
      check_.set_stopped(check_.stopped() || result.verdict() == kTooSlow);
    }
    in_overtime_.Add(result);
    if (overtime_ > 1 && seconds > limit && result.verdict() != kTooSlow &&
        result.verdict() != v1::VERDICT_JUDGE_ERROR) {
      result.set_verdict(kTooSlow);
      result.set_message(absl::StrCat("used over ", limit, " s of CPU time"));
      result.clear_jury_message();
      result.clear_difference();
      result.clear_solution_run();
      result.clear_score();
    }
    if (result.verdict() != v1::VERDICT_SKIPPED && check_.verdicts_size() < kMaxTimesShown) {
      check_.add_verdicts(result.verdict());
      check_.add_cpu_seconds(seconds);
    }
    // A judge error is what must be mended first, wherever it comes.
    const bool outranks = result.verdict() == v1::VERDICT_JUDGE_ERROR &&
                          check_.first_failure().verdict() != v1::VERDICT_JUDGE_ERROR;
    if (outranks || (IsFailure(result.verdict()) && !check_.has_first_failure())) {
      *check_.mutable_first_failure() = result;
    }
    in_time_.Add(result);
  }

  void Conclude(bool matches, const std::string& message) {
    check_.set_agreement(matches ? v1::AGREEMENT_MATCH : v1::AGREEMENT_MISMATCH);
    check_.set_message(PrintableLines(message));
  }

  const Problem& problem_;
  const JurySubmission& expected_;
  const double overtime_;
  LimitCheck in_time_;
  LimitCheck in_overtime_;
  SubmissionTimes times_;
  // Whether a test failed, even with overtime, in some other way than by its time.
  bool failed_otherwise_ = false;
  v1::SubmissionCheck check_;
  std::string log_;
};

}  // namespace

absl::StatusOr<CheckedSubmission> CheckSubmission(EvaluationRequest request,
                                                  const JurySubmission& expected, JuryRuns& runs) {
  const std::shared_ptr<const LoadedProblem> loaded = request.loaded;
  Tally tally(runs.judge(), request, expected);
  const bool host_runs_programs = runs.judge().compiler().LanguageOf(expected.code).ok();
  const absl::Status status = runs.Evaluate(std::move(request), [&](const EvaluationEvent& event) {
    tally.Take(event);
    return absl::OkStatus();
  });
  // Its language is unknown, or is not installed.
  if (absl::IsInvalidArgument(status) || (host_runs_programs && absl::IsFailedPrecondition(status)))
    return tally.Skipped(status);
  JUIZ_RETURN_IF_ERROR(status);
  JUIZ_RETURN_IF_ERROR(tally.Regrade(runs));
  return tally.Finish();
}

}  // namespace juiz
