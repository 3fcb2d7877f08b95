// What the file of each convention gives to conventions.cc, and what those files share.

#ifndef JUIZ_SERVICES_JUDGE_CONVENTIONS_PARTS_H_
#define JUIZ_SERVICES_JUDGE_CONVENTIONS_PARTS_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "services/judge/conventions.h"
#include "services/judge/solution_invocation.h"

namespace juiz::conventions {

// A checker or an interactor that has exited by itself.
struct Exited {
  // What the test is worth, if that is known.
  std::optional<double> worth() const { return test.points ? test.points : problem.usual_points; }

  const Problem& problem;
  const JuryProgram& program;
  const Test& test;
  const Outcome& run;
};

// The message of a judge error from a reader is a sentence without its subject.
Invocation CallIcpc(const ReadyTest& test, const InputFile& output);
v1::TestResult ReadIcpc(const Exited& exited);
bool IcpcAccepts(int exit_code);
// The files in which a program of that convention may write to the jury.
inline constexpr char kJudgeMessage[] = "feedback/judgemessage.txt";
inline constexpr char kJudgeError[] = "feedback/judgeerror.txt";

Invocation CallTestlib(const ReadyTest& test, const InputFile& output);
Invocation CallTestlibInteractor(const ReadyTest& test);
v1::TestResult ReadTestlib(const Exited& exited);
bool TestlibMayAccept(int exit_code);
// The number on the line that testlib's quitp prints.
std::optional<double> PointsOfQuitp(const Outcome& run);
inline constexpr char kTestlibOutput[] = "test.out";

Invocation CallBoca(const ReadyTest& test, const InputFile& output);
v1::TestResult ReadBoca(const Exited& exited);

Invocation CallCms(const ReadyTest& test, const InputFile& output);
v1::TestResult ReadCms(const Exited& exited);

Invocation CallBridged(const JuryProgram& checker, const ReadyTest& test, const CheckedRun& run);
Invocation CallBridgedInteractor(const JuryProgram& interactor, const ReadyTest& test);
v1::TestResult ReadBridged(const Exited& exited);
Invocation CallDmojPython(const JuryProgram& checker, const ReadyTest& test, const CheckedRun& run);
v1::TestResult ReadDmojPython(const Exited& exited);

// Adds the path of something in the working folder to the arguments.
inline void PassPath(absl::string_view name, Invocation& call) {
  call.arguments.push_back(absl::StrCat(WorkingFolder(), "/", name));
}

// Puts the file in the working folder, and adds its path to the arguments.
inline void PassFile(const std::string& name, const InputFile& file, Invocation& call) {
  call.files[name] = file;
  PassPath(name, call);
}

inline void PassCheckerArguments(const ReadyTest& test, Invocation& call) {
  const Words& arguments = test.settings.checker_arguments;
  call.arguments.insert(call.arguments.end(), arguments.begin(), arguments.end());
}

// How much is shown of each end of a long message.
inline constexpr size_t kMessageEndBytes = 1024;

inline Excerpt ExcerptOf(const Content& content) {
  ContentReader reader(content);
  Excerpt excerpt;
  Copy(reader, excerpt).IgnoreError();
  return excerpt;
}

inline std::string ShowMessage(const Excerpt& excerpt) {
  return excerpt.Show(kMessageEndBytes, kMessageEndBytes);
}

// Empty if the run left no such file.
inline Excerpt FileOf(const Outcome& run, const std::string& name) {
  return run.files.contains(name) ? ExcerptOf(run.files.at(name)) : Excerpt();
}

inline v1::TestResult Ruled(v1::Verdict verdict) {
  v1::TestResult result;
  result.set_verdict(verdict);
  return result;
}

inline v1::TestResult NoVerdict(const Outcome& run) {
  return JuryFailure(absl::StrCat("exited with status ", run.exit_code, ", which is no verdict"));
}

}  // namespace juiz::conventions

#endif  // JUIZ_SERVICES_JUDGE_CONVENTIONS_PARTS_H_
