#include "services/judge/reference.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/match.h"
#include "services/base/reasons.h"
#include "services/base/status.h"
#include "services/judge/judge.h"
#include "services/judge/wire_limits.h"
#include "services/runner/program/toolchains.h"

namespace juiz {
namespace {

absl::StatusOr<Code> ChooseSubmission(const Judge& judge, const Problem& problem) {
  if (std::optional<Code> chosen = ChooseReference(judge, problem)) return *std::move(chosen);
  return WithReason(
      reason::kSourceNeeded,
      absl::InvalidArgumentError(
          "the problem has no accepted submission to give the answer; name a program that does"));
}

}  // namespace

std::optional<Code> ChooseReference(const Judge& judge, const Problem& problem) {
  const std::vector<Code> accepted = AcceptedSubmissions(problem);
  if (accepted.empty()) return std::nullopt;
  const auto& toolchains = judge.compiler().toolchains();
  if (accepted.size() == 1 || !toolchains.ok()) return accepted[0];
  const std::vector<std::string> usable = (*toolchains)->FindUsable().ids;
  const auto chosen = std::ranges::find_if(accepted, [&](const Code& code) {
    return std::ranges::count(usable, judge.NameLanguage(code).value_or("")) > 0;
  });
  return chosen == accepted.end() ? accepted[0] : *chosen;
}

bool IsLabelledAccepted(const JurySubmission& submission) {
  return submission.permitted == std::set{v1::VERDICT_ACCEPTED} &&
         submission.full_score.value_or(true);
}

std::vector<Code> AcceptedSubmissions(const Problem& problem) {
  std::vector<Code> all;
  for (const JurySubmission& submission : problem.submissions) {
    if (IsLabelledAccepted(submission) && submission.outputs.empty())
      all.push_back(submission.code);
  }
  std::ranges::stable_partition(all, [](const Code& code) {
    return std::ranges::any_of(std::array{".c", ".cc", ".cpp", ".cxx", ".c++"}, [&](auto* ending) {
      return !code.files.empty() && absl::EndsWithIgnoreCase(code.files[0].name, ending);
    });
  });
  return all;
}

absl::StatusOr<EvaluationRequest> PlanSolving(const Judge& judge,
                                              std::shared_ptr<const LoadedProblem> loaded,
                                              const v1::SolveRequest& request) {
  const bool names_solver = !request.solver().empty();
  if (request.has_source() && names_solver)
    return absl::InvalidArgumentError("give either a source or a solver");
  // Only testlib's interactors write an output, which is then the answer.
  const JuryProgram* partner = PartnerIn(loaded->problem.kind);
  if (!loaded->problem.has_plain_outputs() &&
      (partner == nullptr || partner->convention != Convention::kTestlib)) {
    return absl::InvalidArgumentError(
        "the problem is interactive or has passes, so a solution's output is not its answer; give "
        "each input an answer file, which may be empty");
  }
  const bool has_solver = loaded->plugin != nullptr && loaded->problem.is_batch();
  PipelineSpec spec{.limits = loaded->problem.limits};
  if (!request.has_source() && (names_solver || has_solver)) {
    JUIZ_ASSIGN_OR_RETURN(const uint32_t solver, FindSolver(*loaded, request.solver()));
    spec.subject = PipelineSpec::Solver{solver};
  } else {
    JUIZ_ASSIGN_OR_RETURN(Code code, request.has_source()
                                         ? CodeCompiler::Admit(request.source())
                                         : ChooseSubmission(judge, loaded->problem));
    spec = SpecFor(judge, *loaded, std::move(code));
    spec.answering_solver.reset();
    // Otherwise a mistyped input would get an answer, and become a test.
    if (loaded->schema != nullptr) spec.validation = {loaded->schema, loaded->plugin};
  }
  JUIZ_ASSIGN_OR_RETURN(spec.limits, FromWire(request.limits(), spec.limits));
  return EvaluationRequest{.loaded = std::move(loaded),
                           .pipeline = std::move(spec),
                           .problem_tests = false,
                           .return_outputs = true};
}

}  // namespace juiz
