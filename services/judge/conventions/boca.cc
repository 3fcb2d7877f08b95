// BOCA's compare scripts.

#include <algorithm>
#include <climits>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "services/judge/conventions/parts.h"

namespace juiz::conventions {
namespace {

enum BocaStatus { kBocaAccepted = 4, kBocaPresentation = 5, kBocaWrong = 6 };

// A script may tell tests apart by the name of their files. But a caller's test may have any name,
// and few scripts quote their arguments.
std::string BocaFileName(const Test& test) {
  const std::string name = test.name.substr(test.name.rfind('/') + 1);
  const bool plain = std::ranges::all_of(
      name, [](char c) { return absl::ascii_isalnum(c) || absl::StrContains("._+-", c); });
  const bool only_dots = name.find_first_not_of('.') == name.npos;
  return plain && !only_dots && name.size() <= NAME_MAX ? name : "test";
}

}  // namespace

Invocation CallBoca(const ReadyTest& test, const InputFile& output) {
  const std::string name = BocaFileName(test.test);
  Invocation call;
  PassFile("team/" + name, output, call);
  PassFile("output/" + name, InputFile::Borrow(test.answer), call);
  PassFile("input/" + name, InputFileOf(test), call);
  PassCheckerArguments(test, call);
  return call;
}

v1::TestResult ReadBoca(const Exited& exited) {
  switch (exited.run.exit_code) {
    case kBocaAccepted:
      return Ruled(v1::VERDICT_ACCEPTED);
    case kBocaPresentation:
      return Ruled(v1::VERDICT_PRESENTATION_ERROR);
    case kBocaWrong:
      return Ruled(v1::VERDICT_WRONG_ANSWER);
    default:
      return NoVerdict(exited.run);
  }
}

}  // namespace juiz::conventions
