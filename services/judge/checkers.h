#ifndef JUIZ_SERVICES_JUDGE_CHECKERS_H_
#define JUIZ_SERVICES_JUDGE_CHECKERS_H_

#include <memory>

#include "services/judge/executions.h"

namespace juiz {

// Compares an output with the answer, by the comparison in the test's settings.
std::shared_ptr<const Checker> MakeComparingChecker();

// Compares the value that a call returned with the answer, both as JSON.
std::shared_ptr<const Checker> MakeValueChecker();

// Runs the problem's checker, whose failure is a judge error. `problem` must outlive the result.
std::shared_ptr<const Checker> MakeProgramChecker(const Problem& problem, LimitedProgram checker);

// Sets the verdict of `result` and, if the two differ, its message and its difference.
void CompareWithAnswer(const Comparison& comparison, const Content& answer, const Content& output,
                       v1::TestResult& result);

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_CHECKERS_H_
