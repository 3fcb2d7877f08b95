#ifndef JUIZ_SERVICES_JUDGE_CHECKERS_H_
#define JUIZ_SERVICES_JUDGE_CHECKERS_H_

#include <memory>
#include <vector>

#include "services/judge/conventions.h"
#include "services/judge/executions.h"

namespace juiz {

// Compares the value that a call returned with the answer, both as JSON.
std::shared_ptr<const Checker> MakeValueChecker();

// Runs those of the problem's checkers that apply to a test or, if none does, compares its output
// with the answer. `programs` are the checkers, compiled. A checker's failure is a judge error.
// `problem` must outlive the result.
std::shared_ptr<const Checker> MakeProblemChecker(const Problem& problem,
                                                  std::vector<LimitedProgram> programs,
                                                  CheckedSource source);

// Sets the verdict of `result` and, if the two differ, its message and its difference.
void CompareWithAnswer(const Comparison& comparison, const Content& answer, const Content& output,
                       v1::TestResult& result);

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_CHECKERS_H_
