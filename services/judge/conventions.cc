#include "services/judge/conventions.h"

#include <csignal>
#include <cstdlib>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "services/base/text.h"
#include "services/judge/conventions/parts.h"

namespace juiz {
namespace {

struct CheckerRules {
  Invocation (*call)(const JuryProgram& checker, const ReadyTest& test, const CheckedRun& run);
  v1::TestResult (*read)(const conventions::Exited& exited);
};

// Most conventions tell a checker nothing of the run but its output.
template <Invocation (*call)(const ReadyTest& test, const InputFile& output)>
Invocation WithOutput(const JuryProgram& /*checker*/, const ReadyTest& test,
                      const CheckedRun& run) {
  return call(test, InputFile::Borrow(&run.output, /*verbatim=*/true));
}

CheckerRules CheckerRulesOf(Convention convention) {
  switch (convention) {
    case Convention::kIcpc:
      return {WithOutput<conventions::CallIcpc>, conventions::ReadIcpc};
    case Convention::kTestlib:
      return {WithOutput<conventions::CallTestlib>, conventions::ReadTestlib};
    case Convention::kBoca:
      return {WithOutput<conventions::CallBoca>, conventions::ReadBoca};
    case Convention::kCms:
      return {WithOutput<conventions::CallCms>, conventions::ReadCms};
    case Convention::kDmoj:
    case Convention::kDmojTestlib:
    case Convention::kDmojCoci:
    case Convention::kDmojPeg:
      return {conventions::CallBridged, conventions::ReadBridged};
    case Convention::kDmojPython:
      return {conventions::CallDmojPython, conventions::ReadDmojPython};
    case Convention::kChecktestdata:
      break;
  }
  std::abort();
}

std::string ToldTheJury(const Outcome& run) {
  using conventions::FileOf, conventions::ShowMessage;
  std::vector<std::string> parts = {ShowMessage(FileOf(run, conventions::kJudgeMessage)),
                                    ShowMessage(FileOf(run, conventions::kJudgeError)),
                                    ShowMessage(conventions::ExcerptOf(run.output)),
                                    ShowMessage(run.errors)};
  std::erase(parts, "");
  return absl::StrJoin(parts, "\n");
}

}  // namespace

Invocation CallChecker(const JuryProgram& checker, const ReadyTest& test, const CheckedRun& run) {
  return CheckerRulesOf(checker.convention).call(checker, test, run);
}

Invocation CallValidator(Convention convention, const ReadyTest& test, const Words& arguments) {
  Invocation call{.input = InputFileOf(test)};
  if (convention == Convention::kChecktestdata) return call;
  if (convention == Convention::kCms) {
    call.stdin_file = "input.txt";
    conventions::PassPath(call.stdin_file, call);
  }
  call.arguments.insert(call.arguments.end(), arguments.begin(), arguments.end());
  AddArgumentsAndFiles(test, call);
  return call;
}

Invocation CallInteractor(const JuryProgram& interactor, const ReadyTest& test) {
  if (IsDmoj(interactor.convention)) return conventions::CallBridgedInteractor(interactor, test);
  return interactor.convention == Convention::kIcpc ? conventions::CallIcpc(test, /*output=*/{})
                                                    : conventions::CallTestlibInteractor(test);
}

Content OutputOfInteractor(const Outcome& run) {
  const auto output = run.files.find(conventions::kTestlibOutput);
  return output != run.files.end() ? output->second : Content();
}

bool MayAccept(Convention convention, int exit_code) {
  // On DMOJ, a solution's failure stands even after the interactor has rejected it.
  if (IsDmoj(convention)) return true;
  return convention == Convention::kIcpc ? conventions::IcpcAccepts(exit_code)
                                         : conventions::TestlibMayAccept(exit_code);
}

v1::TestResult ReadRuling(const Problem& problem, const JuryProgram& program,
                          absl::string_view role, const ReadyTest& test, const Outcome& run) {
  if (test.feedback_folder != nullptr) *test.feedback_folder = run.files;
  v1::TestResult result =
      run.exited() ? CheckerRulesOf(program.convention).read({problem, program, test.test, run})
                   : JuryFailure("failed: " + run.message);
  if (result.verdict() == v1::VERDICT_JUDGE_ERROR) {
    result.set_message(absl::StrCat(role, " ", result.message()));
  } else if (result.verdict() == v1::VERDICT_ACCEPTED) {
    result.clear_message();
  } else if (result.message().empty()) {
    const bool partial = result.fraction() > 0 || result.points() > 0;
    result.set_message(
        absl::StrCat(role, partial ? " gave part of the points" : " rejected the output"));
  }
  result.set_jury_message(ToldTheJury(run));
  return result;
}

v1::TestResult ReadValidation(const JuryProgram& validator, const Outcome& run) {
  const std::string name = "the validator " + Printable(validator.code.name);
  const bool is_script = validator.convention == Convention::kChecktestdata;
  // Many validators in C and C++ state their rules with assert.
  const bool aborted =
      !is_script && run.signal == SIGABRT && run.verdict == v1::VERDICT_RUNTIME_ERROR;
  // Checktestdata exits with 2 if it cannot read its own script.
  if (!aborted && (!run.exited() || (is_script && run.exit_code > 1))) {
    return JuryFailure(absl::StrCat(name, " failed: ", run.message), ToldTheJury(run));
  }
  const bool valid = validator.convention == Convention::kIcpc
                         ? conventions::IcpcAccepts(run.exit_code)
                         : run.exit_code == 0;
  if (valid && !aborted) return conventions::Ruled(v1::VERDICT_ACCEPTED);
  v1::TestResult result = conventions::Ruled(v1::VERDICT_INVALID_INPUT);
  result.set_message(
      absl::StrCat(name, " rejected the input, ",
                   aborted ? "by aborting" : absl::StrCat("with status ", run.exit_code)));
  result.set_jury_message(ToldTheJury(run));
  return result;
}

void PrependJuryMessage(const std::string& earlier, v1::TestResult& result) {
  const char* const between = earlier.empty() || result.jury_message().empty() ? "" : "\n";
  result.set_jury_message(absl::StrCat(earlier, between, result.jury_message()));
}

v1::TestResult JuryFailure(absl::string_view message, absl::string_view detail) {
  v1::TestResult result = conventions::Ruled(v1::VERDICT_JUDGE_ERROR);
  result.set_message(PrintableLines(message));
  result.set_jury_message(PrintableLines(detail));
  return result;
}

}  // namespace juiz
