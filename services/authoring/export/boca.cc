// Writes a package for BOCA.

#include <cmath>

#include "absl/strings/str_replace.h"
#include "services/authoring/export/checking.h"
#include "services/authoring/export/writing.h"
#include "services/base/digest.h"
#include "services/base/status.h"

namespace juiz::exporting {
namespace {

constexpr int kMostRepetitions = 10;

constexpr char kExactCompare[] = R"script(#!/bin/bash
# Accepts the output $1 if it is the answer $2. Other spacing or case is a presentation error.
cmp -s "$1" "$2" && exit 4
loosely() { LC_ALL=C tr -d ' \t\r\v\f' < "$1" | LC_ALL=C tr A-Z a-z | grep -av '^$'; }
[ "$(loosely "$1" | sha256sum)" = "$(loosely "$2" | sha256sum)" ] && exit 5
exit 6
)script";

// BOCA unpacks only the script itself, so the script holds the source.
constexpr char kBuildAndCompare[] = R"script(#!/bin/bash
# Builds the checker below and runs it. The build is kept beside this script, if it can be.
checker=$0.checker
if [ ! -x "$checker" ]; then
  if ! : 2> /dev/null > "$checker"; then
    checker=$(mktemp) || exit 43
    trap 'rm -f "$checker"' EXIT
  fi
  g++ -O1 -std=gnu++2a -x c++ -o "$checker" - << '@END@' || exit 43
@SOURCE@@END@
  chmod +x "$checker"
fi
"$checker" "$@"
)script";

absl::StatusOr<std::string> CompareScript(Writing& writing, const Scoring& scoring) {
  if (OnlyCompares(writing,
                   [](const Comparison& c) { return c.kind == Comparison::Kind::kExact; })) {
    return kExactCompare;
  }
  JUIZ_ASSIGN_OR_RETURN(const Code code, CheckerWithoutFlags(writing, scoring, Convention::kBoca));
  if (code.files.size() > 1) return writing.Cannot("the files beside the script ", code.name);
  JUIZ_ASSIGN_OR_RETURN(std::string text, code.files[0].content.ReadAll());
  if (writing.FamilyOf(code.language) != "cpp") return text;
  writing.Note("the scripts in compare/ build the checker, so the judge's machine needs g++");
  return absl::StrReplaceAll(kBuildAndCompare,
                             {{"@END@", "END_" + Digest(text).substr(0, 16)}, {"@SOURCE@", text}});
}

// BOCA counts whole seconds, so a fraction is written as the time of several repetitions.
std::string LimitScript(Writing& writing, const Limits& limits) {
  const absl::Duration second = absl::Seconds(1);
  const absl::Duration time =
      absl::Trunc(limits.time + absl::Microseconds(500), absl::Milliseconds(1));
  int repetitions = 1;
  while (repetitions <= kMostRepetitions && time * repetitions % second != absl::ZeroDuration()) {
    ++repetitions;
  }
  if (repetitions > kMostRepetitions) {
    repetitions = 1;
    writing.Note("the time limit of ", absl::ToDoubleSeconds(time),
                 " s is rounded up to a whole second");
  }
  return absl::StrCat(
      "#!/bin/bash\n# The seconds for all repetitions, the repetitions, MiB of memory and KiB of "
      "output.\n",
      "echo ", absl::ToInt64Seconds(absl::Ceil(time * repetitions, second)), "\necho ", repetitions,
      "\necho ", UnitsFor(limits.memory_bytes, kMiB), "\necho ",
      UnitsFor(limits.output_bytes, kKiB), "\n");
}

void AddDescription(Writing& writing) {
  const Problem& problem = writing.problem;
  // Between double quotes, PHP gives these a meaning.
  const std::string title =
      absl::StrReplaceAll(Printable(problem.title), {{"\"", "'"}, {"\\", "/"}, {"${", "$ {"}});
  const std::string name =
      problem.submission_name.empty() ? ShortName(problem) : PlainName(problem.submission_name);
  std::string info = absl::StrCat("basename=\"", name, "\"\nfullname=\"", title, "\"\n");
  if (!problem.statement.empty()) {
    info += "descfile=\"statement.md\"\n";
    writing.Add("description/statement.md", problem.statement);
  }
  writing.Add("description/problem.info", info);
}

}  // namespace

absl::Status WriteBoca(Writing& writing) {
  const Problem& problem = writing.problem;
  if (!problem.is_batch()) return CannotExpressKind(writing);
  JUIZ_RETURN_IF_ERROR(NeedStandardStreams(writing));
  if (!problem.included.empty())
    return writing.Cannot("a grader, or files that go with each submission");
  Scoring scoring;
  if (!problem.groups_share_evenly) {
    JUIZ_ASSIGN_OR_RETURN(scoring, FindSubtasks(writing));
    if (!scoring.is_pass_fail) return writing.Cannot("points for subtasks or for single tests");
  } else if (problem.groups.size() > 2) {
    writing.Note("the groups are left out, so a solution earns all or nothing");
  }

  JUIZ_ASSIGN_OR_RETURN(const std::string compare, CompareScript(writing, scoring));
  for (const Language& language : writing.languages.known()) {
    const auto own = problem.language_limits.find(language.id);
    const Limits& limits = own == problem.language_limits.end() ? problem.limits : own->second;
    for (const std::string& name : language.On("boca").ids) {
      if (writing.files.contains("limits/" + name)) continue;
      writing.Add("limits/" + name, LimitScript(writing, limits), /*executable=*/true);
      writing.Add("compare/" + name, compare, /*executable=*/true);
    }
  }
  for (size_t i = 0; i < problem.tests.size(); ++i) {
    const std::string name = Ordinal(i, problem.tests.size());
    writing.AddTest(problem.tests[i], "input/" + name, "output/" + name);
  }
  AddDescription(writing);
  AddSolutions(writing, "solutions/", /*is_scored=*/false);
  if (!problem.validators.empty()) writing.Note("the input validators are left out");
  writing.Note("BOCA also needs compile/, run/ and tests/; copy them from its problem template");
  writing.Note("BOCA's standard run scripts ignore a nonzero exit status in C and C++");
  return absl::OkStatus();
}

}  // namespace juiz::exporting
