#include <utility>
#include <vector>

#include "services/judge/conventions.h"
#include "services/judge/executions.h"

namespace juiz {
namespace {

class InteractiveExecution final : public Execution {
 public:
  InteractiveExecution(const Problem& problem, LimitedProgram solution, LimitedProgram interactor)
      : problem_(problem),
        convention_(std::get<InteractiveProblem>(problem.kind).interactor.convention),
        solution_(std::move(solution)),
        interactor_(std::move(interactor)) {}

  v1::TestResult Run(const ReadyTest& test, Content& output) const override {
    const auto may_accept = std::bind_front(MayAccept, convention_);
    Invocation call = CallInteractor(convention_, test);
    call.limits = interactor_.limits;
    const absl::StatusOr<std::vector<Outcome>> outcomes = InvokeGroup(
        {{*interactor_.program, call, may_accept}, {*solution_.program, {solution_.limits}}},
        {{.writer = 0, .reader = 1}, {.writer = 1, .reader = 0}}, test.cancellation);
    if (!outcomes.ok()) return JuryFailure(outcomes.status().message());
    const Outcome& interactor = (*outcomes)[0];
    const Outcome& solution = (*outcomes)[1];

    // The interactor's failure comes first. Next is its rejection, unless that is only its answer
    // to a solution that had already failed. Last is the solution's failure.
    v1::TestResult ruling =
        ReadRuling(problem_, convention_, "the interactor", test.test, interactor);
    v1::TestResult result = ResultOf(test, solution);
    result.set_jury_message(ruling.jury_message());
    // The interactor was stopped before it got through all that a failed solution had sent.
    if (solution.cut_short && interactor.ending == v1::Run::ENDING_STOPPED) return result;
    const bool rejected = !interactor.exited() || !may_accept(interactor.exit_code);
    if (ruling.verdict() == v1::VERDICT_JUDGE_ERROR || solution.ended_well() ||
        (rejected && !solution.cut_short)) {
      result.clear_message();
      result.MergeFrom(ruling);
    }
    const bool accepted = result.verdict() == v1::VERDICT_ACCEPTED;
    if (accepted || result.has_points()) output = OutputOfInteractor(interactor);
    if (accepted && problem_.checker) result.set_verdict(v1::VERDICT_UNCHECKED);
    return result;
  }

 private:
  const Problem& problem_;
  const Convention convention_;
  const LimitedProgram solution_;
  const LimitedProgram interactor_;
};

}  // namespace

std::unique_ptr<Execution> MakeInteractiveExecution(const Problem& problem, LimitedProgram solution,
                                                    LimitedProgram interactor) {
  return std::make_unique<InteractiveExecution>(problem, std::move(solution),
                                                std::move(interactor));
}

}  // namespace juiz
