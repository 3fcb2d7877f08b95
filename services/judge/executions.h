// The ways in which a test is run. Each problem that is given must outlive its execution.

#ifndef JUIZ_SERVICES_JUDGE_EXECUTIONS_H_
#define JUIZ_SERVICES_JUDGE_EXECUTIONS_H_

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "services/judge/pipeline.h"
#include "services/judge/validator_bounds.h"
#include "services/runner/program/invocation.h"

namespace juiz {

// Gives each input to a plugin's `runner`. A run that ends well gets `verdict`.
std::unique_ptr<Execution> MakeBatchExecution(std::unique_ptr<Runner> runner,
                                              v1::Verdict verdict = v1::VERDICT_UNCHECKED);

// A compiled program, and the limits for each of its runs.
struct LimitedProgram {
  std::shared_ptr<const Program> program;
  Limits limits;
};

// Runs the program once for each test, as `call` says, with the test's input, arguments and files.
std::unique_ptr<Execution> MakeProgramExecution(std::shared_ptr<const Program> program,
                                                Invocation call);

// Has the solution talk to the problem's interactor. Recording a transcript slows the exchange.
std::unique_ptr<Execution> MakeInteractiveExecution(const Problem& problem, LimitedProgram solution,
                                                    LimitedProgram interactor,
                                                    bool records_transcripts);

// Has copies of the solution talk to the manager of a communication problem.
std::unique_ptr<Execution> MakeCommunicationExecution(const Problem& problem,
                                                      LimitedProgram solution,
                                                      LimitedProgram manager);

// In these three the solution runs several times, and a result has the most that any run used.
//
// Repeats `pass`, and checks its output, for as long as the ICPC jury program writes a next input.
std::unique_ptr<Execution> MakeMultiPassExecution(std::unique_ptr<Execution> pass,
                                                  std::shared_ptr<const Checker> checker,
                                                  int most_passes);
// Gives the output of `first` to `second` as its input.
std::unique_ptr<Execution> MakeChainedExecution(std::unique_ptr<Execution> first,
                                                std::unique_ptr<Execution> second);
// Runs the two steps of a CMS task.
std::unique_ptr<Execution> MakeTwoStepExecution(const LimitedProgram& solution);

// Gives each input to a package's validators, up to the first that does not accept it. If all do,
// the result is `passed`, and `bounds`, if it is set, gets what they report of that input.
using Validators = std::vector<std::pair<const JuryProgram*, LimitedProgram>>;
std::unique_ptr<Execution> MakeValidatorExecution(
    Validators validators, v1::TestResult passed,
    std::shared_ptr<ValidatorBounds> bounds = nullptr);

// Runs nothing, and gives each test's answer as its output.
std::unique_ptr<Execution> MakeAnswerExecution(std::filesystem::path spool_folder);

// Gives the output that is kept under the test's name. A test that has none goes to `program`, if
// that is set and the test allows it, and is otherwise a wrong answer.
std::unique_ptr<Execution> MakeGivenOutputExecution(
    std::shared_ptr<const std::map<std::string, Content>> outputs,
    std::unique_ptr<Execution> program, std::filesystem::path spool_folder);

// Runs nothing, and gives every test the same result.
std::unique_ptr<Execution> MakeFixedExecution(v1::TestResult result);

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_EXECUTIONS_H_
