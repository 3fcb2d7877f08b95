#include "services/judge/loaded_problem.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "services/base/text.h"
#include "services/judge/compare.h"
#include "services/judge/wire_limits.h"

namespace juiz {
namespace {

std::string DescribeKind(const ProblemKind& kind) {
  if (const auto* own = std::get_if<MultiPassProblem>(&kind))
    return absl::StrCat(own->interactor ? "interactive, " : "", "up to ", own->most_passes,
                        " passes");
  if (const auto* own = std::get_if<CommunicationProblem>(&kind))
    return own->processes == 1 ? "communication"
                               : absl::StrCat("communication of ", own->processes, " processes");
  if (const auto* own = std::get_if<OutputOnlyProblem>(&kind))
    return own->takes_program ? "a program or outputs" : "output only";
  if (std::holds_alternative<InteractiveProblem>(kind)) return "interactive";
  if (std::holds_alternative<RunTwiceProblem>(kind)) return "run twice";
  return std::holds_alternative<TwoStepProblem>(kind) ? "two steps" : "";
}

std::string DescribeComparison(const Problem& problem) {
  const Comparison& usual = problem.settings.comparison;
  const auto comparison_of = [&](const Test& test) -> const Comparison& {
    return test.settings ? test.settings->comparison : usual;
  };
  const Comparison& last = problem.tests.empty() ? usual : comparison_of(problem.tests.back());
  const bool uniform = std::ranges::all_of(
      problem.tests, [&](const Test& test) { return comparison_of(test) == last; });
  return Describe(last) + (uniform ? "" : "; some tests differ");
}

std::string DescribeChecking(const Problem& problem) {
  Words programs;
  if (const JuryProgram* partner = PartnerIn(problem.kind)) {
    const bool manages = std::holds_alternative<CommunicationProblem>(problem.kind);
    programs.push_back((manages ? "the manager " : "the interactor ") + partner->code.name);
  }
  for (const JuryProgram& checker : problem.checkers)
    programs.push_back("the checker " + checker.code.name);
  const std::string kind = DescribeKind(problem.kind);
  if (programs.empty())
    return absl::StrCat(kind, kind.empty() ? "" : ", ", DescribeComparison(problem));
  return Printable(
      absl::StrCat(kind, kind.empty() ? "" : ", with ", absl::StrJoin(programs, " and ")));
}

}  // namespace

v1::Problem Describe(const LoadedProblem& loaded) {
  const Problem& problem = loaded.problem;
  v1::Problem described;
  described.set_id(problem.id);
  described.set_title(Printable(problem.title));
  *described.mutable_limits() = ToWire(problem.limits);
  described.set_comparison(DescribeChecking(problem));
  described.set_format(Printable(problem.format));
  described.set_version(loaded.version);
  for (const std::string& notice : problem.notices) described.add_notices(Printable(notice));
  described.set_test_count(problem.tests.size());
  described.set_submission_kind(!problem.takes_outputs() ? v1::Problem::SUBMISSION_KIND_PROGRAM
                                : problem.takes_program()
                                    ? v1::Problem::SUBMISSION_KIND_PROGRAM_AND_OUTPUTS
                                    : v1::Problem::SUBMISSION_KIND_OUTPUTS);
  if (loaded.plugin == nullptr) return described;
  for (const std::string& solver : loaded.plugin->offer().solvers) described.add_solvers(solver);
  described.set_service(problem.plugin.service);
  return described;
}

}  // namespace juiz
