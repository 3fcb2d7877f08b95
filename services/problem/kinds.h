// The kinds of problem. Each has an Execution, which judge/pipeline_builder.cc picks.

#ifndef JUIZ_SERVICES_PROBLEM_KINDS_H_
#define JUIZ_SERVICES_PROBLEM_KINDS_H_

#include <array>
#include <optional>
#include <variant>

#include "absl/time/time.h"
#include "services/base/units.h"
#include "services/problem/code.h"

namespace juiz {

// The solution reads an input and writes an output.
struct BatchProblem {};

// The solution talks to an interactor. Where there is no checker, the interactor's word is final.
struct InteractiveProblem {
  JuryProgram interactor;
};

// The solution runs again for as long as the ICPC checker or interactor writes a next input.
struct MultiPassProblem {
  int most_passes = 2;
  std::optional<JuryProgram> interactor;
};

// The solution runs twice, and the output of the first run is the input of the second. The output
// of an interactive run is what the interactor wrote.
struct RunTwiceProblem {
  std::optional<JuryProgram> interactor;
  std::array<bool, 2> is_interactive = {false, false};
};

// The solution, with its grader, runs once to write a message and once more to read it.
struct TwoStepProblem {};

// Copies of the solution talk to a manager, which gives the score. Each has two named pipes to it.
struct CommunicationProblem {
  JuryProgram manager;
  int processes = 1;
  // Whether a copy gets its pipes as standard input and output, rather than as arguments.
  bool uses_standard_streams = true;
};

// The contestant hands in the outputs themselves. The jury's own programs run as in a batch
// problem.
struct OutputOnlyProblem {
  // Whether a contestant may also hand in a program, for the tests that allow one.
  bool takes_program = false;
};

// Unless the package says otherwise, these bound the programs with which a jury makes its outputs.
inline constexpr absl::Duration kOutputOnlyTime = absl::Seconds(60);
inline constexpr int64_t kOutputOnlyMemoryBytes = 2 * kGiB;

using ProblemKind =
    std::variant<BatchProblem, InteractiveProblem, MultiPassProblem, RunTwiceProblem,
                 TwoStepProblem, CommunicationProblem, OutputOnlyProblem>;

// The interactor or the manager that the solution talks to, or null.
inline const JuryProgram* PartnerIn(const ProblemKind& kind) {
  const auto or_null = [](const auto& program) { return program ? &*program : nullptr; };
  if (const auto* own = std::get_if<InteractiveProblem>(&kind)) return &own->interactor;
  if (const auto* own = std::get_if<MultiPassProblem>(&kind)) return or_null(own->interactor);
  if (const auto* own = std::get_if<RunTwiceProblem>(&kind)) return or_null(own->interactor);
  if (const auto* own = std::get_if<CommunicationProblem>(&kind)) return &own->manager;
  return nullptr;
}

}  // namespace juiz

#endif  // JUIZ_SERVICES_PROBLEM_KINDS_H_
