// Writes a package for BOCA.

#include <cmath>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "services/authoring/export/checking.h"
#include "services/authoring/export/solutions.h"
#include "services/authoring/export/writing.h"
#include "services/base/digest.h"
#include "services/base/files.h"
#include "services/base/status.h"
#include "services/problem/package_files.h"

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

// How the scripts in compile/ and run/ treat a language.
struct BocaLanguage {
  // BOCA's names for it, with spaces between them.
  const char* names;
  const char* source;
  // The problem's own flags take the place of @FLAGS@.
  const char* compile;
  const char* program;
  // It is null for a static executable.
  const char* run = nullptr;
  // Whether the runtime holds the program to the memory limit. It takes far more address space.
  bool limits_itself = false;
};

constexpr char kRunJar[] = R"(java -XX:+UseSerialGC "-Xmx$5m" -Xss64m -jar program)";

constexpr BocaLanguage kBocaLanguages[] = {
    {"c", "main.c", R"(gcc -O2 -std=gnu17@FLAGS@ -static -o program "$name" -lm)", "program"},
    {"cc cpp", "main.cpp", R"(g++ -O2 -std=gnu++2a@FLAGS@ -static -o program "$name")", "program"},
    {"pas", "main.pas", R"(fpc -O2 -XS@FLAGS@ -oprogram "$name")", "program"},
    {"py2", "main.py", R"(python2 -m py_compile "$name")", "main.py", "python2 program"},
    {"py3", "main.py", R"(python3 -m py_compile "$name")", "main.py", "python3 program"},
    {"java", "$1",
     R"sh(sh -c 'javac -encoding UTF-8 -d classes "$1" && jar cfe main.jar "$2" -C classes .' \
  sh "$name" "${1%.*}")sh",
     "main.jar", kRunJar, true},
    {"kt", "Main.kt", R"(kotlinc "$name" -include-runtime -d main.jar)", "main.jar", kRunJar, true},
};

absl::Status AddCompileAndRun(Writing& writing, const std::string& name,
                              const LanguageRules& rules) {
  const auto* const language = std::ranges::find_if(kBocaLanguages, [&](const BocaLanguage& any) {
    return std::ranges::count(SplitWords(any.names), name) > 0;
  });
  if (language == std::end(kBocaLanguages)) {
    writing.Note("for the language ", name, ", BOCA needs a script in compile/ and one in run/");
    return absl::OkStatus();
  }
  const std::string forms = InstallRoot() / "share/juiz/export_boca_";
  JUIZ_ASSIGN_OR_RETURN(const std::string start, ReadFile(forms + "confine.sh.in"));
  JUIZ_ASSIGN_OR_RETURN(std::string compile, ReadFile(forms + "compile.sh.in"));
  JUIZ_ASSIGN_OR_RETURN(std::string run, ReadFile(forms + "run.sh.in"));
  std::string flags;
  for (const std::string& flag : rules.flags) {
    absl::StrAppend(&flags, " '", absl::StrReplaceAll(flag, {{"'", "'\\''"}}), "'");
  }
  absl::StrReplaceAll({{"@SOURCE@", language->source},
                       {"@COMMAND@", absl::StrReplaceAll(language->compile, {{"@FLAGS@", flags}})},
                       {"@PROGRAM@", language->program}},
                      &compile);
  const bool is_static = language->run == nullptr;
  // safeexec takes 20000000 for no limit, as BOCA's own scripts for Java need it to.
  const std::string command =
      absl::StrCat(language->limits_itself ? "-d20000000 -m20000000" : R"("-d$memory" "-m$memory")",
                   " -- ", is_static ? "./program" : absl::StrCat("/usr/bin/env ", language->run));
  absl::StrReplaceAll({{"@CONFINE@", is_static ? "confine_alone" : "confine"},
                       {"@COMMAND@", command},
                       {"@NONZERO@", rules.ignores_exit_status ? "0" : "2"}},
                      &run);
  writing.Add("compile/" + name, start + compile, /*executable=*/true);
  writing.Add("run/" + name, start + run, /*executable=*/true);
  return absl::OkStatus();
}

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
  AddStatements(writing, "description/");
  const Materials& materials = writing.materials;
  const Statement* shown = materials.Find(materials.main_language, ".pdf");
  for (const Statement& statement : materials.statements) {
    if (shown == nullptr && statement.language == materials.main_language) shown = &statement;
  }
  if (shown != nullptr) {
    const std::string file = PlainName("statement" + shown->extension);
    absl::StrAppend(&info, "descfile=\"", file, "\"\n");
    if (materials.statements.size() + materials.illustrations.size() > 1) {
      writing.Note("of the files in description/, BOCA shows only ", file);
    }
  }
  if (!materials.attachments.empty()) writing.Note("the attachments are left out");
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
    Limits limits = own == problem.language_limits.end() ? problem.limits : own->second;
    const auto found = problem.language_rules.find(language.id);
    const LanguageRules rules =
        found == problem.language_rules.end() ? LanguageRules() : found->second;
    limits.output_bytes = std::max(limits.output_bytes, rules.least_output_bytes);
    for (const std::string& name : language.On("boca").ids) {
      if (writing.files.contains("limits/" + name)) continue;
      writing.Add("limits/" + name, LimitScript(writing, limits), /*executable=*/true);
      writing.Add("compare/" + name, compare, /*executable=*/true);
      JUIZ_RETURN_IF_ERROR(AddCompileAndRun(writing, name, rules));
    }
  }
  if (problem.format == "BOCA") {
    for (const char* folder : {"compile/", "run/", "tests/"}) writing.Keep(folder);
  }
  for (size_t i = 0; i < problem.tests.size(); ++i) {
    const std::string name = Ordinal(i, problem.tests.size());
    writing.AddTest(problem.tests[i], "input/" + name, "output/" + name);
  }
  AddDescription(writing);
  AddSolutions(writing, "solutions/", /*is_scored=*/false);
  NoteIcpcOnlyParts(writing);
  return absl::OkStatus();
}

}  // namespace juiz::exporting
