// A solution and an interactor, each reading what the other prints.

#ifndef JUIZ_SERVICES_RUNNER_PROGRAM_DIALOGUE_H_
#define JUIZ_SERVICES_RUNNER_PROGRAM_DIALOGUE_H_

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "services/runner/program/invocation.h"

namespace juiz {

struct Dialogue {
  Finished solution;
  Finished interactor;
  // The solution failed, and the interactor went on to wait for more from it. If false, what the
  // interactor decided owes nothing to the way in which the solution ended.
  bool cut_short = false;
};

// Runs both to their ends. Nothing that it reports depends on which of them happens to exit first:
// neither ever gets SIGPIPE or waits to write to one that has ended, and the interactor sees the
// end of a failed solution's output only once it can go no further without.
//
// When the interactor ends and `may_go_on` says no to its exit status, the solution is stopped.
// The solution's wall time counts while neither runs, and the interactor's from the solution's end.
// If either is killed from outside, they start once more. An error is the judge's own, or
// CANCELLED.
absl::StatusOr<Dialogue> Converse(const Program& solution, const Limits& limits,
                                  const Program& interactor, const Invocation& invocation,
                                  absl::FunctionRef<bool(int)> may_go_on,
                                  const Cancellation& cancellation);

}  // namespace juiz

#endif  // JUIZ_SERVICES_RUNNER_PROGRAM_DIALOGUE_H_
