#include "services/authoring/verify.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/judge/scorer.h"

namespace juiz {
namespace {

using Loaded = std::shared_ptr<const LoadedProblem>;

constexpr int kFailuresShown = 5;
// Keeps a message well within what clients accept.
constexpr int kMaxTimesShown = 100'000;

// A refusal to start means that there is nothing to check with.
absl::StatusOr<v1::DataCheck> CheckData(const char* subject, JuryRuns& runs, JuryRuns::Start start,
                                        absl::FunctionRef<bool(const v1::TestResult&)> matters) {
  v1::DataCheck check;
  check.set_subject(subject);
  check.set_agreement(v1::AGREEMENT_MATCH);
  runs.Report(absl::StrCat("checking the ", subject), 0, 1);
  const absl::Status status = runs.Follow(start, [&](const v1::EvaluateResponse& response) {
    for (const v1::TestResult& result : response.batch().results()) {
      const bool passed = result.verdict() == v1::VERDICT_ACCEPTED;
      check.set_total(check.total() + 1);
      check.set_passed(check.passed() + passed);
      if (!passed && check.failures_size() < kFailuresShown) *check.add_failures() = result;
      if (!passed && matters(result)) check.set_agreement(v1::AGREEMENT_MISMATCH);
    }
    return absl::OkStatus();
  });
  if (!absl::IsFailedPrecondition(status)) JUIZ_RETURN_IF_ERROR(status);
  if (!status.ok()) {
    check.set_agreement(v1::AGREEMENT_SKIPPED);
    check.set_message(PrintableLines(status.message()));
  }
  return check;
}

// The ICPC format lets a secret answer file be anything that the package's own checker can read.
bool MustBeAccepted(const Problem& problem, const v1::TestResult& answer) {
  return !problem.checker || problem.checker->convention != Convention::kIcpc ||
         answer.verdict() != v1::VERDICT_WRONG_ANSWER || absl::StartsWith(answer.name(), "sample");
}

std::string AnyOf(const std::set<v1::Verdict>& verdicts) {
  return absl::StrJoin(verdicts, " or ",
                       [](std::string* out, v1::Verdict verdict) { *out += InWords(verdict); });
}

// How the run departs from the label. Empty if it does not.
std::string Departure(const JurySubmission& expected, const v1::Summary& summary,
                      const std::set<v1::Verdict>& seen) {
  const v1::Verdict overall = summary.verdict();
  const bool ran = overall != v1::VERDICT_COMPILE_ERROR && overall != v1::VERDICT_JUDGE_ERROR;
  for (const v1::Verdict verdict : expected.over_all_tests&& ran ? seen : std::set{overall}) {
    if (expected.permitted.contains(verdict)) continue;
    return absl::StrCat("it got ", InWords(verdict), ", not ", AnyOf(expected.permitted));
  }
  const auto is_seen = [&](v1::Verdict verdict) { return seen.contains(verdict); };
  if (!expected.required.empty() && std::ranges::none_of(expected.required, is_seen)) {
    return "no test got " + AnyOf(expected.required);
  }
  const bool full = summary.score() >= summary.max_score();
  if (expected.full_score.value_or(full) == full) return "";
  return full ? "it earned the full score"
              : absl::StrCat("it earned ", summary.score(), " of ", summary.max_score());
}

absl::Status CheckSubmission(const JurySubmission& expected, JuryRuns& runs, JuryRuns::Start start,
                             v1::SubmissionCheck& check) {
  check.set_name(expected.code.name);
  check.set_label(Printable(expected.label));
  std::set<v1::Verdict> seen;
  std::string log;
  const absl::Status status = runs.Follow(start, [&](const v1::EvaluateResponse& response) {
    if (response.has_started()) {
      check.set_time_limit_seconds(response.started().problem().limits().time_seconds());
    } else if (response.has_compile()) {
      check.set_language(response.compile().language());
      check.set_time_limit_seconds(response.compile().limits().time_seconds());
      if (response.compile().verdict() != v1::VERDICT_ACCEPTED) log = response.compile().log();
    } else if (response.has_summary()) {
      *check.mutable_summary() = response.summary();
    }
    for (const v1::TestResult& result : response.batch().results()) {
      if (result.verdict() == v1::VERDICT_SKIPPED) continue;
      seen.insert(result.verdict());
      check.set_worst_seconds(std::max(check.worst_seconds(), result.cpu_seconds()));
      if (IsFailure(result.verdict()) && !check.has_first_failure()) {
        *check.mutable_first_failure() = result;
      }
      if (check.verdicts_size() == kMaxTimesShown) continue;
      check.add_verdicts(result.verdict());
      check.add_cpu_seconds(result.cpu_seconds());
    }
    return absl::OkStatus();
  });

  // Its language is unknown, or not installed.
  if (absl::IsInvalidArgument(status) || absl::IsFailedPrecondition(status)) {
    check.set_agreement(v1::AGREEMENT_SKIPPED);
    check.set_message(Printable(status.message().substr(0, status.message().find_first_of(";\n"))));
    return absl::OkStatus();
  }
  JUIZ_RETURN_IF_ERROR(status);
  const std::string departure = Departure(expected, check.summary(), seen);
  check.set_agreement(departure.empty() ? v1::AGREEMENT_MATCH : v1::AGREEMENT_MISMATCH);
  if (departure.empty()) return absl::OkStatus();
  check.set_message(PrintableLines(departure + (log.empty() ? "" : "\n") + log.substr(0, 600)));
  return absl::OkStatus();
}

// A plugin's solvers come first, and must be accepted.
absl::StatusOr<std::vector<v1::SubmissionCheck>> CheckSubmissions(const Loaded& loaded,
                                                                  JuryRuns& runs, double& slowest) {
  std::vector<JurySubmission> all;
  const std::vector<std::string> solvers =
      loaded->plugin ? loaded->plugin->offer().solvers : std::vector<std::string>();
  all.reserve(solvers.size());
  for (const std::string& solver : solvers) {
    all.push_back({.code = {.name = "solver " + solver},
                   .label = "accepted",
                   .permitted = {v1::VERDICT_ACCEPTED}});
  }
  all.insert(all.end(), loaded->problem.submissions.begin(), loaded->problem.submissions.end());

  std::vector<v1::SubmissionCheck> checks(all.size());
  JUIZ_RETURN_IF_ERROR(runs.ForEach("judging submissions", all.size(), [&](size_t i) {
    const auto start = [&](Judge& judge, std::function<void()> on_progress) {
      if (i >= solvers.size()) {
        return judge.EvaluateCode(loaded, all[i].code,
                                  judge.LimitsFor(loaded->problem, all[i].code),
                                  all[i].over_all_tests, false, std::move(on_progress));
      }
      v1::EvaluateStart request;
      request.set_solver(solvers[i]);
      request.set_own_tests(true);
      return judge.Evaluate(loaded, request, std::move(on_progress));
    };
    return CheckSubmission(all[i], runs, start, checks[i]);
  }));
  for (size_t i = 0; i < all.size(); ++i) {
    if (IsLabelledAccepted(all[i]) && checks[i].agreement() == v1::AGREEMENT_MATCH) {
      slowest = std::max(slowest, checks[i].worst_seconds());
    }
  }
  return checks;
}

}  // namespace

absl::Status Verify(const Loaded& loaded, JuryRuns& runs,
                    absl::FunctionRef<absl::Status(const v1::VerifyResponse&)> send) {
  v1::VerifyResponse response;
  *response.mutable_problem() = Describe(*loaded);
  JUIZ_RETURN_IF_ERROR(send(response));

  const auto validate = [&](Judge& judge, std::function<void()> on_progress) {
    v1::ValidateStart request;
    request.set_own_tests(true);
    return judge.Validate(loaded, request, std::move(on_progress));
  };
  JUIZ_ASSIGN_OR_RETURN(*response.mutable_data(),
                        CheckData("inputs", runs, validate, [](const auto&) { return true; }));
  bool ok = response.data().agreement() != v1::AGREEMENT_MISMATCH;
  JUIZ_RETURN_IF_ERROR(send(response));

  const auto check_answers = [&](Judge& judge, std::function<void()> on_progress) {
    return judge.CheckAnswers(loaded, std::move(on_progress));
  };
  const auto matters = [&](const auto& result) { return MustBeAccepted(loaded->problem, result); };
  JUIZ_ASSIGN_OR_RETURN(*response.mutable_data(),
                        CheckData("answers", runs, check_answers, matters));
  ok &= response.data().agreement() != v1::AGREEMENT_MISMATCH;
  JUIZ_RETURN_IF_ERROR(send(response));

  double slowest = 0;
  JUIZ_ASSIGN_OR_RETURN(const auto checks, CheckSubmissions(loaded, runs, slowest));
  for (const v1::SubmissionCheck& check : checks) {
    *response.mutable_submission() = check;
    JUIZ_RETURN_IF_ERROR(send(response));
  }

  const auto count = [&](v1::Agreement agreement) {
    return std::ranges::count(checks, agreement, &v1::SubmissionCheck::agreement);
  };
  v1::VerifySummary& summary = *response.mutable_summary();
  summary.set_matched(count(v1::AGREEMENT_MATCH));
  summary.set_mismatched(count(v1::AGREEMENT_MISMATCH));
  summary.set_skipped(count(v1::AGREEMENT_SKIPPED));
  summary.set_ok(ok && summary.mismatched() == 0);
  constexpr double kStep = 0.5;
  summary.set_suggested_time_limit_seconds(std::ceil(2 * slowest / kStep) * kStep);
  return send(response);
}

}  // namespace juiz
