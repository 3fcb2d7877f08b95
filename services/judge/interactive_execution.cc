#include <utility>
#include <vector>

#include "services/base/api_limits.h"
#include "services/judge/conventions.h"
#include "services/judge/executions.h"
#include "services/judge/solution_invocation.h"
#include "services/judge/transcript.h"

namespace juiz {
namespace {

class InteractiveExecution final : public Execution {
 public:
  InteractiveExecution(const Problem& problem, LimitedProgram solution, LimitedProgram interactor,
                       bool records_transcripts)
      : problem_(problem),
        jury_(*PartnerIn(problem.kind)),
        solution_(std::move(solution)),
        interactor_(std::move(interactor)),
        recorded_bytes_(records_transcripts ? kFailedFileBytes : 0) {}

  v1::TestResult Run(const ReadyTest& test, Content& output) const override {
    const auto may_accept = std::bind_front(MayAccept, jury_.convention);
    Invocation call = CallInteractor(jury_, test);
    call.limits = interactor_.limits;
    Invocation solution_call = InteractiveInvocation(problem_, solution_.limits);
    AddArgumentsAndFiles(test, solution_call);
    const absl::StatusOr<std::vector<Outcome>> outcomes =
        InvokeGroup({{*interactor_.program, call, may_accept}, {*solution_.program, solution_call}},
                    {.pipes = {{.writer = 0, .reader = 1}, {.writer = 1, .reader = 0}},
                     .recorded_bytes = recorded_bytes_},
                    test.cancellation);
    if (!outcomes.ok()) return JuryFailure(outcomes.status().message());
    const Outcome& interactor = (*outcomes)[0];
    const Outcome& solution = (*outcomes)[1];

    // The interactor's failure comes first. Next is its rejection, unless that is only its answer
    // to a solution that had already failed. Last is the solution's failure.
    v1::TestResult ruling = ReadRuling(problem_, jury_, "the interactor", test, interactor);
    v1::TestResult result = ResultOf(test, solution);
    result.set_jury_message(ruling.jury_message());
    if (recorded_bytes_ > 0)
      result.set_transcript(Transcribe(interactor.sent, solution.sent, recorded_bytes_));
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
    if (accepted && !problem_.checkers.empty()) result.set_verdict(v1::VERDICT_UNCHECKED);
    return result;
  }

 private:
  const Problem& problem_;
  const JuryProgram& jury_;
  const LimitedProgram solution_;
  const LimitedProgram interactor_;
  const int64_t recorded_bytes_;
};

}  // namespace

std::unique_ptr<Execution> MakeInteractiveExecution(const Problem& problem, LimitedProgram solution,
                                                    LimitedProgram interactor,
                                                    bool records_transcripts) {
  return std::make_unique<InteractiveExecution>(problem, std::move(solution), std::move(interactor),
                                                records_transcripts);
}

}  // namespace juiz
