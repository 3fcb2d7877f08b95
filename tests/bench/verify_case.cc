// `juiz verify` beside Kattis's verifyproblem.

#include "absl/strings/ascii.h"
#include "tests/bench/cases.h"
#include "tests/bench/race.h"
#include "tests/bench/table.h"
#include "tests/bench/workload.h"
#include "tests/support/support.h"

namespace juiz::bench {

void VerifyContest(const Options& options) {
  if (options.verifyproblem.empty() || options.contest.empty()) {
    return Detail("  left out: it needs --verifyproblem and --contest\n");
  }
  // The languages are tested, and no submission is compiled.
  const TempDir data = Must(TempDir::Create());
  Require(RunJuiz({"doctor", "--data", data.path()}).status == 0, "no source can be judged");

  const auto time = [](const std::function<Finished()>& verify) {
    const double start = Now();
    const Finished run = verify();
    // Either tool may find fault with a package.
    Require(run.status <= 1, run.out + run.err);
    return Now() - start;
  };
  double ours = 0;
  double theirs = 0;
  for (const std::filesystem::path& problem : FilesIn({options.contest})) {
    if (!std::filesystem::exists(problem / "problem.yaml")) continue;
    const std::string limit(absl::StripAsciiWhitespace(Must(ReadFile(problem / ".timelimit"))));
    const double juiz = time([&] { return RunJuiz({"verify", problem, "--data", data.path()}); });
    const double peer = time([&] {
      return RunProgram({options.verifyproblem, problem, "-j" + std::to_string(Cores()), "-t",
                         limit, "-p", "data", "submissions"});
    });
    Detail("  %-20s %6.1f s against %.1f s\n", problem.filename().native(), juiz, peer);
    ours += juiz;
    theirs += peer;
  }
  Require(ours > 0, "the contest holds no ICPC package");
  AtLeast("speed of juiz verify / verifyproblem", theirs / ours, 1.5);
}

}  // namespace juiz::bench
