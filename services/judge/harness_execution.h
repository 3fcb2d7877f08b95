// Tests that are a call of a function, or assertions. A language's harness runs them.

#ifndef JUIZ_SERVICES_JUDGE_HARNESS_EXECUTION_H_
#define JUIZ_SERVICES_JUDGE_HARNESS_EXECUTION_H_

#include <memory>
#include <string>

#include "services/judge/code_compiler.h"
#include "services/judge/executions.h"

namespace juiz {

struct HarnessSpec {
  const Harness* harness = nullptr;
  // It is empty for assertions.
  std::string function;
};

// `code` with the test as its main file, if that is how the harness takes one.
Code WithTest(Code code, const Harness& harness, const std::string& test);

// The output of a call is its value as JSON, and is left for the checker. `solution` is `code`,
// compiled with the harness's empty test. `compiler` and `problem` must outlive the execution.
std::unique_ptr<Execution> MakeHarnessExecution(const CodeCompiler& compiler,
                                                const Problem& problem, HarnessSpec spec, Code code,
                                                LimitedProgram solution);

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_HARNESS_EXECUTION_H_
