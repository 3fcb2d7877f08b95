#ifndef JUIZ_SERVICES_JUDGE_SOLUTION_INVOCATION_H_
#define JUIZ_SERVICES_JUDGE_SOLUTION_INVOCATION_H_

#include <string>

#include "services/base/limits.h"
#include "services/judge/pipeline.h"
#include "services/problem/problem.h"
#include "services/runner/program/invocation.h"

namespace juiz {

// How a batch problem runs a solution in the language with this id. The caller adds the input.
Invocation SolutionInvocation(const Problem& problem, const std::string& language,
                              const Limits& limits);

// The same for a solution whose standard streams lead to an interactor.
Invocation InteractiveInvocation(const Problem& problem, const Limits& limits);

// Adds those of the test to a solution's invocation. They are borrowed.
void AddArgumentsAndFiles(const ReadyTest& test, Invocation& call);

inline InputFile InputFileOf(const ReadyTest& test) {
  return InputFile::Borrow(&test.input, /*verbatim=*/test.is_later_pass || test.is_binary());
}

// A launcher under which Python, and any program that loads the C library, prints without a buffer.
inline Words UnbufferedLauncher() {
  return {"/usr/bin/env", "PYTHONUNBUFFERED=1", "stdbuf", "-o0"};
}

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_SOLUTION_INVOCATION_H_
