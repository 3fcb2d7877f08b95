#ifndef JUIZ_SERVICES_RUNNER_PROGRAM_PROGRAM_RUNNER_H_
#define JUIZ_SERVICES_RUNNER_PROGRAM_PROGRAM_RUNNER_H_

#include <memory>

#include "services/problem/limits.h"
#include "services/runner/program/program.h"
#include "services/runner/runner.h"

namespace juiz {

// Runs the program afresh for each input, which it reads on standard input, under
// program->Allowed(limits). A run that fails still has the output that it printed.
std::unique_ptr<Runner> MakeProgramRunner(std::shared_ptr<const Program> program,
                                          const Limits& limits);

}  // namespace juiz

#endif  // JUIZ_SERVICES_RUNNER_PROGRAM_PROGRAM_RUNNER_H_
