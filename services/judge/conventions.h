// How jury programs of each convention are called, and what their endings mean.

#ifndef JUIZ_SERVICES_JUDGE_CONVENTIONS_H_
#define JUIZ_SERVICES_JUDGE_CONVENTIONS_H_

#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "juiz/v1/result.pb.h"
#include "services/judge/pipeline.h"
#include "services/problem/code.h"
#include "services/runner/program/invocation.h"

namespace juiz {

// The file in its feedback folder with which an ICPC checker or interactor asks for another pass.
inline constexpr char kNextPassInput[] = "feedback/nextpass.in";

// The main file of the program whose output is checked. The language is null if there is none.
struct CheckedSource {
  Content text;
  const Language* language = nullptr;
};

// What a checker may be told of a run.
struct CheckedRun {
  const Problem& problem;
  const Content& output;
  const v1::TestResult& result;
  const CheckedSource& source;
};

// These borrow from their arguments, and leave the limits to the caller.
Invocation CallChecker(const JuryProgram& checker, const ReadyTest& test, const CheckedRun& run);
Invocation CallValidator(Convention convention, const ReadyTest& test, const Words& arguments);
// BOCA and CMS have no interactors. The output of a testlib one is what it leaves for the checker.
Invocation CallInteractor(const JuryProgram& interactor, const ReadyTest& test);
Content OutputOfInteractor(const Outcome& run);

// Whether the solution is left to end by itself after an interactor has exited so.
bool MayAccept(Convention convention, int exit_code);

// The verdict, the score and the messages that a jury's program gave. `role` is "the checker", for
// example. It also keeps the test's feedback folder, if that has one.
v1::TestResult ReadRuling(const Problem& problem, const JuryProgram& program,
                          absl::string_view role, const ReadyTest& test, const Outcome& run);
// The same for a validator.
v1::TestResult ReadValidation(const JuryProgram& validator, const Outcome& run);

void PrependJuryMessage(const std::string& earlier, v1::TestResult& result);

// A judge error. `detail` is for the jury alone.
v1::TestResult JuryFailure(absl::string_view message, absl::string_view detail = "");

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_CONVENTIONS_H_
