// Writes a task for CMS, in the format that it calls italy_yaml.

#include <cmath>
#include <set>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "services/authoring/export/checking.h"
#include "services/authoring/export/language_codes.h"
#include "services/authoring/export/programs.h"
#include "services/authoring/export/writing.h"
#include "services/base/status.h"
#include "services/problem/package_files.h"
#include "services/testset/naming.h"

namespace juiz::exporting {
namespace {

using Rule = Subtask::Rule;

// Past this many tests, CMS's order of their names is no longer that of their numbers.
constexpr size_t kMostCountedTests = 1000;

// Gives each test that earns its own points a subtask, and puts the tests that have none in one
// that is worth nothing.
std::vector<Subtask> AsCmsSubtasks(const Scoring& scoring, size_t test_count) {
  std::vector<Subtask> subtasks;
  std::vector<bool> is_placed(test_count);
  for (const Subtask& subtask : scoring.subtasks) {
    if (subtask.rule != Rule::kEach) subtasks.push_back(subtask);
    for (const size_t test : subtask.tests) {
      is_placed[test] = true;
      if (subtask.rule == Rule::kEach)
        subtasks.push_back({.points = subtask.points, .tests = {test}});
    }
  }
  Subtask rest;
  for (size_t test = 0; test < test_count; ++test) {
    if (!is_placed[test]) rest.tests.push_back(test);
  }
  if (!rest.tests.empty()) subtasks.insert(subtasks.begin(), std::move(rest));
  return subtasks;
}

std::string ScoreSettings(const Problem& problem, const Scoring& scoring) {
  const size_t count = problem.tests.size();
  const std::vector<Subtask> subtasks = AsCmsSubtasks(scoring, count);
  size_t next = 0;
  bool in_order = true;
  bool is_sum = !subtasks[0].threshold;
  bool is_whole = !scoring.partial_credit;
  std::string type = subtasks[0].threshold ? "GroupThreshold" : "GroupMin";
  for (const Subtask& subtask : subtasks) {
    for (const size_t test : subtask.tests) in_order &= test == next++;
    is_sum &= subtask.tests.size() == 1 && subtask.points == subtasks[0].points;
    is_whole &= subtask.points == std::floor(subtask.points);
    if (subtask.rule == Rule::kProduct) type = "GroupMul";
  }
  std::string yaml = absl::StrCat("n_input: ", count, "\nscore_precision: ",
                                  problem.groups[0].score_digits.value_or(is_whole ? 0 : 6), "\n");
  if (is_sum && in_order) {
    return absl::StrCat(
        yaml, "score_type: Sum\nscore_type_parameters: ", Decimal(subtasks[0].points), "\n");
  }
  absl::StrAppend(&yaml, "score_type: ", type, "\nscore_type_parameters:\n");
  const auto name = [](std::string* out, size_t test) {
    absl::StrAppendFormat(out, "'%03d'", test);
  };
  for (const Subtask& subtask : subtasks) {
    absl::StrAppend(&yaml, "  - [", Decimal(subtask.points), ", ",
                    in_order && count <= kMostCountedTests
                        ? absl::StrCat(subtask.tests.size())
                        : absl::StrCat("[", absl::StrJoin(subtask.tests, ", ", name), "]"),
                    type == "GroupThreshold" ? ", " + Decimal(subtask.threshold.value_or(1)) : "",
                    "]\n");
  }
  return yaml;
}

// CMS runs the file check/`stem`, which is "checker" or "manager".
absl::Status AddJuryProgram(Writing& writing, Code code, const std::string& stem) {
  const std::string path = "check/" + stem;
  const std::string family = writing.FamilyOf(code.language);
  const bool is_script =
      ExtensionOf(code.name).empty() && code.files[0].name.starts_with("script.");
  code.files[0].name = absl::StrCat(stem, is_script ? "" : ExtensionOf(code.files[0].name));
  writing.AddFolder("check/", code);
  if (is_script) {
    writing.files.at(path).executable = true;
  } else if (family == "c" || family == "cpp") {
    code.dialect = "cms";
    writing.executables[path] = std::move(code);
  } else if (code.files.size() == 1 && (family == "python" || family == "bash")) {
    JUIZ_ASSIGN_OR_RETURN(const std::string text, code.files[0].content.ReadAll());
    const bool is_python3 = family == "python" && code.language != "python2";
    writing.Add(path,
                absl::StrCat("#!/usr/bin/env ", is_python3 ? "python3" : code.language, "\n",
                             absl::StripPrefix(text, kByteOrderMark)),
                /*executable=*/true);
  } else {
    writing.Note("CMS runs ", path, ", so build that from its source, as a static executable");
  }
  return absl::OkStatus();
}

// CMS shows only PDFs: either statement.pdf, or one that is named for each language. It gives the
// language that is shown first.
std::string AddCmsStatements(Writing& writing) {
  Materials& materials = writing.materials;
  std::vector<const Statement*> pdfs;
  for (const Statement& statement : materials.statements) {
    if (statement.extension == ".pdf") pdfs.push_back(&statement);
  }
  if (pdfs.empty()) {
    writing.Note("CMS needs statement/statement.pdf; add it, or import with --no-statement");
  } else if (materials.Find(materials.main_language, ".pdf") == nullptr) {
    materials.main_language = pdfs[0]->language;
  }
  AddStatements(writing, "statement/");
  if (pdfs.size() < 2) return materials.main_language;
  if (NameOfLanguage(materials.main_language).empty()) {
    writing.Note("CMS shows only the statement in ", materials.main_language);
    return materials.main_language;
  }
  writing.files.erase("statement/statement.pdf");
  for (const Statement* pdf : pdfs) {
    const std::string name = NameOfLanguage(pdf->language);
    if (name.empty()) {
      writing.Note("CMS does not show the statement in ", pdf->language);
      continue;
    }
    writing.files.erase(absl::StrCat("statement/statement.", pdf->language, ".pdf"));
    writing.files[absl::StrCat("statement/", name, ".pdf")] = {pdf->content};
  }
  return materials.main_language;
}

// `stem` is what CMS calls the file at which a submission starts.
absl::Status AddGraders(Writing& writing, const std::string& stem) {
  const Problem& problem = writing.problem;
  for (const auto& [id, included] : problem.included) {
    const Language* language = writing.languages.Find(id);
    const bool is_c = writing.FamilyOf(id) == "c" || writing.FamilyOf(id) == "cpp";
    bool has_grader = false;
    for (const CodeFile& file : included) {
      const bool is_source = language != nullptr && !language->ExtensionOf(file.name).empty();
      const bool is_grader = is_source && !has_grader && (is_c || StemOf(file.name) == stem);
      const bool is_shared = IsHeader(file.name) || file.name.ends_with("lib.pas");
      if ((!is_grader && !is_shared) || file.name != NameOf(file.name)) {
        return writing.Cannot("the file ", file.name, " that goes with each submission");
      }
      has_grader |= is_grader;
      writing.files["sol/" + (is_grader ? stem + language->extensions[0] : file.name)] = {
          file.content};
    }
    if (!has_grader) return writing.Cannot("files that go with each submission, but no grader");
    if (!problem.needs_grader) writing.Note("a language that has no grader can no longer be used");
  }
  return absl::OkStatus();
}

// CMS labels no solution but the official one, and tells each file's role by its name.
void AddCmsSolutions(Writing& writing) {
  bool has_official = false;
  std::set<std::string> stems = {"solution", "soluzione", "grader", "stub", "manager"};
  for (const JurySubmission& submission : writing.problem.submissions) {
    Code code = submission.code;
    if (code.files.size() > 1)
      writing.Note("the solution ", code.name, " is left out: it has several files");
    if (code.files.size() != 1) continue;
    const bool is_official = !has_official && submission.full_score != false &&
                             submission.permitted == std::set{v1::VERDICT_ACCEPTED};
    has_official |= is_official;
    std::string own = PlainName(StemOf(code.files[0].name));
    if (own.starts_with("template")) own.insert(0, "_");
    std::string stem = is_official ? "solution" : own;
    for (int number = 2; !is_official && !stems.insert(stem).second; ++number) {
      stem = absl::StrCat(own, "_", number);
    }
    code.files[0].name = absl::StrCat(stem, ExtensionOf(code.files[0].name));
    writing.AddFolder("sol/", code);
  }
}

}  // namespace

absl::Status WriteCms(Writing& writing) {
  const Problem& problem = writing.problem;
  const auto* communication = std::get_if<CommunicationProblem>(&problem.kind);
  if (!problem.is_batch() && problem.takes_program() && communication == nullptr) {
    return CannotExpressKind(writing);
  }
  JUIZ_ASSIGN_OR_RETURN(const Scoring scoring, FindSubtasks(writing));
  const bool keeps_name =
      !problem.submission_name.empty() && (!problem.included.empty() || problem.dialect == "cms");
  std::string yaml = absl::StrCat(
      "name: ", YamlString(keeps_name ? problem.submission_name : ShortName(problem)),
      "\ntitle: ", YamlString(problem.title),
      "\ntime_limit: ", Decimal(absl::ToDoubleSeconds(problem.limits.time)),
      "\nmemory_limit: ", UnitsFor(problem.limits.memory_bytes, kMiB),
      "\ninfile: ", YamlString(problem.input_file), "\noutfile: ", YamlString(problem.output_file),
      "\ntoken_mode: disabled\n", problem.takes_outputs() ? "output_only: true\n" : "");

  if (communication != nullptr) {
    absl::StrAppend(&yaml, "num_processes: ", communication->processes,
                    "\nuser_io: ", communication->uses_standard_streams ? "std_io" : "fifo_io",
                    "\n");
    JUIZ_ASSIGN_OR_RETURN(Code manager, AsOneSource(writing, communication->manager.code));
    JUIZ_RETURN_IF_ERROR(AddJuryProgram(writing, std::move(manager), "manager"));
  } else if (!OnlyCompares(writing, [](const Comparison& c) { return c == Comparison(); })) {
    JUIZ_ASSIGN_OR_RETURN(Code checker, CheckerWithoutFlags(writing, scoring, Convention::kCms));
    JUIZ_RETURN_IF_ERROR(AddJuryProgram(writing, std::move(checker), "checker"));
  }
  JUIZ_RETURN_IF_ERROR(AddGraders(writing, communication != nullptr ? "stub" : "grader"));
  AddCmsSolutions(writing);
  for (size_t i = 0; i < problem.tests.size(); ++i) {
    writing.AddTest(problem.tests[i], absl::StrCat("input/input", i, ".txt"),
                    absl::StrCat("output/output", i, ".txt"));
  }
  absl::StrAppend(&yaml, "primary_language: ", YamlString(AddCmsStatements(writing)), "\n");
  writing.AddAttachments("att/", /*keeps_folders=*/false);
  writing.Add("task.yaml", yaml + ScoreSettings(problem, scoring));

  NoteIcpcOnlyParts(writing);
  if (problem.limits.output_bytes != kGiB) writing.Note("the output limit is left out");
  NoteLanguageRules(writing);
  return absl::OkStatus();
}

}  // namespace juiz::exporting
