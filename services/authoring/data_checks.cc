#include "services/authoring/data_checks.h"

#include <map>

#include "absl/strings/match.h"
#include "services/base/status.h"
#include "services/base/text.h"

namespace juiz {
namespace {

using Loaded = std::shared_ptr<const LoadedProblem>;

constexpr int kFailuresShown = 5;

// The check is skipped if there is no request, since there is then nothing to check with.
// `excuse` says why a failure is no mismatch, or gives the empty string. `expected` has an entry
// for each test, or else is empty if all must be accepted.
absl::StatusOr<v1::DataCheck> CheckData(
    const char* subject, JuryRuns& runs, absl::StatusOr<EvaluationRequest> request,
    absl::FunctionRef<std::string(const v1::TestResult&)> excuse,
    const std::vector<const SelfTest*>& expected = {}) {
  v1::DataCheck check;
  check.set_subject(subject);
  check.set_agreement(request.ok() ? v1::AGREEMENT_MATCH : v1::AGREEMENT_SKIPPED);
  check.set_message(PrintableLines(request.status().message()));
  if (!request.ok()) return check;
  JUIZ_RETURN_IF_ERROR(runs.Evaluate(*std::move(request), [&](const EvaluationEvent& event) {
    if (const auto* summary = std::get_if<v1::Summary>(&event)) {
      *check.mutable_unreached() = summary->unreached();
    }
    for (const v1::TestResult& result : ResultsIn(event)) {
      const bool passed = expected.empty()
                              ? result.verdict() == v1::VERDICT_ACCEPTED
                              : expected[result.index()]->permitted.contains(result.verdict());
      check.set_total(check.total() + 1);
      check.set_passed(check.passed() + passed);
      const bool unchecked = result.verdict() == v1::VERDICT_UNCHECKED;
      if (unchecked) check.set_agreement(v1::AGREEMENT_SKIPPED);
      const bool remarks = unchecked || (passed && result.verdict() == v1::VERDICT_ACCEPTED);
      if (remarks && !result.message().empty()) check.set_message(result.message());
      if (passed || unchecked) continue;
      if (const std::string why = excuse(result); !why.empty()) {
        check.set_message(why);
        continue;
      }
      check.set_agreement(v1::AGREEMENT_MISMATCH);
      check.set_judge_errors(check.judge_errors() + (result.verdict() == v1::VERDICT_JUDGE_ERROR));
      if (check.failures_size() == kFailuresShown) continue;
      v1::TestResult& failure = *check.add_failures() = result;
      if (result.verdict() == v1::VERDICT_ACCEPTED)
        failure.set_message("it should have been rejected");
    }
    return absl::OkStatus();
  }));
  return check;
}

absl::StatusOr<v1::DataCheck> CheckInputs(const Loaded& loaded, JuryRuns& runs) {
  return CheckData("inputs", runs, PlanValidation(loaded, /*problem_tests=*/true),
                   [](const v1::TestResult&) { return ""; });
}

std::string ExcuseForAnswer(const Problem& problem, const v1::TestResult& answer) {
  if (problem.checkers.empty() || answer.verdict() != v1::VERDICT_WRONG_ANSWER) return "";
  const Convention convention = problem.checkers[0].convention;
  const bool earns_part = answer.has_points() || answer.fraction() > 0;
  if (earns_part && (convention == Convention::kTestlib || problem.takes_outputs())) {
    return "an answer file need not earn all of its test's points";
  }
  // The ICPC format lets an answer file that contestants never see be anything that the package's
  // own checker can read.
  const auto shown = problem.shown.find(answer.index());
  const bool secret = !absl::StartsWith(answer.name(), "sample") ||
                      (shown != problem.shown.end() && shown->second.answer);
  if (IsDmoj(convention)) return "an answer file need not pass the package's checker";
  return convention == Convention::kIcpc && secret
             ? "a secret answer file need not pass the package's checker"
             : "";
}

absl::StatusOr<v1::DataCheck> CheckAnswers(const Loaded& loaded, JuryRuns& runs) {
  absl::StatusOr<EvaluationRequest> request = absl::FailedPreconditionError(
      PartnerIn(loaded->problem.kind) != nullptr ? "the problem is interactive"
                                                 : "the problem is multi-pass");
  if (loaded->problem.has_plain_outputs()) {
    request = EvaluationRequest{
        loaded, {.subject = PipelineSpec::Answers(), .limits = loaded->problem.limits}};
    if (loaded->plugin != nullptr) request->pipeline.answering_solver = kReferenceSolver;
  }
  return CheckData("answers", runs, std::move(request), [&](const v1::TestResult& answer) {
    return ExcuseForAnswer(loaded->problem, answer);
  });
}

// Tries the checkers if `of_outputs`, and otherwise the validators, on the package's tests for
// them.
absl::StatusOr<v1::DataCheck> CheckSelfTests(const Loaded& loaded, bool of_outputs,
                                             JuryRuns& runs) {
  const auto trial = std::make_shared<LoadedProblem>(*loaded);
  trial->problem.groups.clear();
  trial->problem.tests.clear();
  const auto outputs = std::make_shared<std::map<std::string, Content>>();
  std::vector<const SelfTest*> expected;
  for (const SelfTest& own : loaded->problem.self_tests) {
    if (own.output.has_value() != of_outputs) continue;
    expected.push_back(&own);
    trial->problem.tests.push_back(own.test);
    if (of_outputs) (*outputs)[own.test.name] = *own.output;
  }
  absl::StatusOr<EvaluationRequest> request =
      of_outputs ? EvaluationRequest{trial,
                                     {.subject = PipelineSpec::Answers{outputs},
                                      .limits = trial->problem.limits}}
                 : PlanValidation(trial, /*problem_tests=*/true);
  // The validator that cannot run may be the one that would reject the input.
  const auto excuse = [](const v1::TestResult& result) {
    return result.verdict() == v1::VERDICT_ACCEPTED ? result.message() : "";
  };
  JUIZ_ASSIGN_OR_RETURN(v1::DataCheck check,
                        CheckData(of_outputs ? "checker tests" : "validator tests", runs,
                                  std::move(request), excuse, expected));
  check.clear_unreached();
  return check;
}

}  // namespace

std::vector<DataChecker> ListDataChecks(const Loaded& loaded) {
  std::vector<DataChecker> checks = {[=](JuryRuns& runs) { return CheckInputs(loaded, runs); },
                                     [=](JuryRuns& runs) { return CheckAnswers(loaded, runs); }};
  for (const bool of_outputs : {false, true}) {
    const auto is_one = [&](const SelfTest& own) { return own.output.has_value() == of_outputs; };
    if (std::ranges::none_of(loaded->problem.self_tests, is_one)) continue;
    checks.emplace_back([=](JuryRuns& runs) { return CheckSelfTests(loaded, of_outputs, runs); });
  }
  return checks;
}

}  // namespace juiz
