// Writes a package in version 2023-07-draft of the ICPC format. That is the newest that
// problemtools reads, and BAPCtools upgrades it.

#include <cmath>
#include <numeric>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "services/authoring/export/checking.h"
#include "services/authoring/export/programs.h"
#include "services/authoring/export/writing.h"
#include "services/base/digest.h"
#include "services/base/files.h"
#include "services/base/status.h"
#include "services/blob/text_reader.h"
#include "services/problem/package_files.h"
#include "services/schema/parser.h"
#include "services/schema/strict.h"
#include "services/schema/validator/validator_source.h"
#include "services/testset/naming.h"

namespace juiz::exporting {
namespace {

using Role = Adaptation::Role;
using Tests = std::vector<size_t>;

constexpr char kBuildBoth[] = R"(#!/bin/sh
set -e
g++ -O2 -std=gnu++2a -o interactor interactor.cpp
g++ -O2 -std=gnu++2a -o checker checker.cpp
)";

constexpr char kRunBoth[] = R"(#!/bin/sh
# Runs the interactor and, if that accepts the solution in full, the checker on what it wrote.
here=$(dirname "$0")
"$here/interactor" "$@"
status=$?
if [ "$status" != 42 ] || [ -e "$3/score.txt" ]; then exit "$status"; fi
exec "$here/checker" "$@" < "$3/@OUTPUT@"
)";

constexpr char kTextValidator[] = R"(#!/usr/bin/env python3
"""Accepts an input that is text, with no control characters but spacing."""

import re
import sys

if re.search(rb"[\x00-\x08\x0e-\x1f]", sys.stdin.buffer.read()):
    print("the input holds a control character", file=sys.stderr)
    sys.exit(43)
sys.exit(42)
)";

// The flags of the format's default output validator.
Words DefaultValidatorFlags(const Comparison& comparison) {
  Words flags;
  if (!comparison.ignore_case) flags.emplace_back("case_sensitive");
  if (comparison.strict_spacing) flags.emplace_back("space_change_sensitive");
  if (const auto& most = comparison.absolute_tolerance) {
    flags.insert(flags.end(), {"float_absolute_tolerance", Decimal(*most)});
  }
  if (const auto& most = comparison.relative_tolerance) {
    flags.insert(flags.end(), {"float_relative_tolerance", Decimal(*most)});
  }
  return flags;
}

// Polygon gives a test that has no group an empty one, which testlib also assumes.
Words WithoutEmptyGroup(Words flags) {
  const auto pair = std::ranges::search(flags, Words{"--group", ""});
  flags.erase(pair.begin(), pair.end());
  return flags;
}

// The same problem always gets the same one.
std::string UuidOf(const Problem& problem) {
  std::string identity = problem.title;
  for (const Test& test : problem.tests)
    absl::StrAppend(&identity, "\n", test.name, " ", test.input.size());
  const std::string hex = Digest(identity);
  return absl::StrCat(hex.substr(0, 8), "-", hex.substr(8, 4), "-8", hex.substr(12, 3), "-8",
                      hex.substr(15, 3), "-", hex.substr(18, 12));
}

class IcpcWriter {
 public:
  IcpcWriter(Writing& writing, Scoring scoring)
      : writing_(writing),
        problem_(writing.problem),
        scoring_(std::move(scoring)),
        checker_flags_(problem_.tests.size()),
        validator_flags_(problem_.tests.size()) {}

  absl::Status Write() {
    JUIZ_RETURN_IF_ERROR(AddOutputValidator());
    JUIZ_RETURN_IF_ERROR(AddInputValidators());
    JUIZ_RETURN_IF_ERROR(AddIncludedFiles());
    JUIZ_RETURN_IF_ERROR(AddData());
    AddSolutions(writing_, "submissions/", !scoring_.is_pass_fail);
    if (!HasFilesIn("submissions/accepted/")) {
      writing_.Note(
          "the format needs a solution in submissions/accepted/, and the problem has none");
    }
    writing_.Add("statement/problem.en.md", problem_.statement);
    writing_.Add("problem.yaml", Settings());
    if (problem_.format.starts_with("ICPC")) {
      writing_.Note("the credits, the source and the license are left out, and the uuid is new");
    }
    NoteLanguageRules(writing_);
    return absl::OkStatus();
  }

 private:
  bool HasFilesIn(const std::string& folder) const {
    const auto next = writing_.files.lower_bound(folder);
    return next != writing_.files.end() && next->first.starts_with(folder);
  }

  std::string Settings() const {
    const auto* passes = std::get_if<MultiPassProblem>(&problem_.kind);
    Words type = {scoring_.is_pass_fail ? "pass-fail" : "scoring"};
    if (PartnerIn(problem_.kind) != nullptr) type.emplace_back("interactive");
    if (passes != nullptr) type.emplace_back("multi-pass");
    if (problem_.takes_outputs()) type.emplace_back("submit-answer");
    const double seconds = absl::ToDoubleSeconds(problem_.limits.time);
    // The format demands its margins, so those that the problem only advises are not written.
    const TimeMargins& margins = problem_.time_margins;
    std::string yaml =
        absl::StrCat("problem_format_version: 2023-07-draft\ntype: [", absl::StrJoin(type, ", "),
                     "]\nname: ", YamlString(problem_.title), "\nuuid: ", UuidOf(problem_),
                     "\nlimits:\n  time_limit: ", Decimal(seconds),
                     "\n  time_resolution: ", Decimal(seconds == std::floor(seconds) ? 1 : seconds),
                     "\n  time_multipliers:\n    ac_to_time_limit: ",
                     Decimal(margins.binds_below ? margins.below : 1),
                     "\n    time_limit_to_tle: ", Decimal(margins.binds_above ? margins.above : 1),
                     "\n  memory: ", UnitsFor(problem_.limits.memory_bytes, kMiB),
                     "\n  output: ", UnitsFor(problem_.limits.output_bytes, kMiB), "\n");
    if (passes != nullptr)
      absl::StrAppend(&yaml, "  validation_passes: ", passes->most_passes, "\n");
    return yaml;
  }

  absl::StatusOr<Code> AsIcpc(const JuryProgram& program, Role role) {
    if (program.convention == Convention::kIcpc ||
        program.convention == Convention::kChecktestdata) {
      return AsOneSource(writing_, program.code);
    }
    const bool scores = scoring_.partial_credit && role != Role::kValidator;
    if (scores) {
      checker_takes_worth_ = true;
      writing_.Note("an output that earns a part of its points is accepted, with that score");
    }
    return Adapt(writing_, program, {.role = role, .partial_credit = scores});
  }

  absl::Status AddOutputValidator() {
    const JuryProgram* interactor = PartnerIn(problem_.kind);
    const auto is_default = [](const Comparison& c) { return c.kind == Comparison::Kind::kTokens; };
    if (interactor == nullptr && OnlyCompares(writing_, is_default)) {
      for (size_t i = 0; i < problem_.tests.size(); ++i) {
        checker_flags_[i] =
            DefaultValidatorFlags(writing_.SettingsOf(problem_.tests[i]).comparison);
      }
      return absl::OkStatus();
    }
    std::vector<Code> programs;
    if (interactor != nullptr) {
      JUIZ_ASSIGN_OR_RETURN(programs.emplace_back(), AsIcpc(*interactor, Role::kInteractor));
      for (size_t i = 0; i < problem_.tests.size(); ++i) {
        checker_flags_[i] = writing_.SettingsOf(problem_.tests[i]).checker_arguments;
      }
    }
    if (interactor == nullptr || !problem_.checkers.empty()) {
      JUIZ_ASSIGN_OR_RETURN(Checking checking, FindChecking(writing_));
      JUIZ_ASSIGN_OR_RETURN(programs.emplace_back(), AsIcpc(checking.checker, Role::kChecker));
      checker_flags_ = std::move(checking.flags);
    }
    if (programs.size() == 1) {
      writing_.AddProgram("output_validator/", programs[0]);
      return absl::OkStatus();
    }
    const std::string folder = "output_validator/interactor/";
    for (const Code& program : programs) writing_.AddFolder(folder, program);
    writing_.Add(folder + "build", kBuildBoth, /*executable=*/true);
    writing_.Add(folder + "run", absl::StrReplaceAll(kRunBoth, {{"@OUTPUT@", kInteractorOutput}}),
                 /*executable=*/true);
    return absl::OkStatus();
  }

  // What a validator is told of each test.
  std::vector<Words> FlagsOf(const JuryProgram& validator) const {
    std::vector<Words> flags(problem_.tests.size());
    for (size_t i = 0; i < flags.size(); ++i) {
      const auto& by_name = writing_.SettingsOf(problem_.tests[i]).validator_arguments;
      auto own = by_name.find(validator.code.name);
      if (own == by_name.end()) own = by_name.find("");
      if (own != by_name.end()) flags[i] = own->second;
    }
    return flags;
  }

  // All that goes into input_validators/ is added here. The validators share their flags.
  absl::Status AddInputValidators() {
    const std::string folder = "input_validators/";
    bool has_flags = false;
    for (const JuryProgram& validator : problem_.validators) {
      const absl::StatusOr<Code> code = AsIcpc(validator, Role::kValidator);
      const bool takes_flags = validator.convention != Convention::kChecktestdata;
      if (absl::IsInvalidArgument(code.status())) {
        writing_.Note("a validator is left out, since ", code.status().message());
      } else if (!code.ok()) {
        return code.status();
      } else if (takes_flags && has_flags && FlagsOf(validator) != validator_flags_) {
        writing_.Note("the validator ", validator.code.name,
                      " is left out: it needs flags of its own");
      } else {
        if (takes_flags) validator_flags_ = FlagsOf(validator);
        has_flags |= takes_flags;
        writing_.AddProgram(folder, *code);
      }
    }
    if (writing_.schema != nullptr) JUIZ_RETURN_IF_ERROR(AddSchemaValidator(folder, !has_flags));
    if (!HasFilesIn(folder) && problem_.settings.text != TestSettings::Text::kBinary) {
      writing_.Add(folder + "text.py", kTextValidator);
      writing_.Note(
          "the format needs an input validator, so one is added that only checks for text");
    }
    return absl::OkStatus();
  }

  absl::Status AddSchemaValidator(const std::string& folder, bool may_have_flags) {
    const schema::Plan& plan = writing_.schema->input();
    JUIZ_ASSIGN_OR_RETURN(const std::string base,
                          ReadFile(InstallRoot() / "share/juiz/validator/validator_base.h"));
    JUIZ_ASSIGN_OR_RETURN(const std::string own, schema::WriteValidator(*writing_.schema));
    writing_.Add(folder + "from_schema.cpp", base + "\n" + own);
    if (!may_have_flags && !plan.groups.empty())
      writing_.Note(
          "from_schema.cpp is not told the tests' groups, since validators share their flags");
    bool all_are_strict = true;
    for (size_t i = 0; i < problem_.tests.size(); ++i) {
      const Test& test = problem_.tests[i];
      for (const std::string& group : plan.groups) {
        if (may_have_flags && schema::LiesIn(test.group, group))
          validator_flags_[i].push_back(group);
      }
      if (!all_are_strict) continue;
      TextReader reader(test.input);
      StringSink text;
      JUIZ_RETURN_IF_ERROR(Copy(reader, text));
      if (const auto violation = schema::CheckStrictly(plan, text.bytes)) {
        writing_.Note("from_schema.cpp will refuse ", test.name,
                      ", and perhaps other tests: ", ToString(*violation));
        all_are_strict = false;
      }
    }
    return absl::OkStatus();
  }

  // The format cannot rename a submission, as a grader outside C and C++ may need.
  absl::Status AddIncludedFiles() {
    for (const auto& [id, files] : problem_.included) {
      const std::string family = writing_.FamilyOf(id);
      if (!problem_.submission_name.empty() && family != "c" && family != "cpp") {
        writing_.Note("the grader and the solutions in ", id,
                      " are left out, since that grader needs the submission renamed");
        std::erase_if(writing_.problem.submissions, [&](const JurySubmission& submission) {
          return writing_.FamilyOf(submission.code.language) == family;
        });
        continue;
      }
      const Language* language = writing_.languages.Find(id);
      const Words codes = language == nullptr ? Words() : language->On("icpc").ids;
      std::string code = codes.empty() ? id : codes[0].substr(0, codes[0].find('*'));
      if (id == "python") code = "python3";
      writing_.AddFolder(absl::StrCat("include/", id.empty() ? "default" : code, "/"),
                         {.files = files});
    }
    if (!problem_.needs_grader) return absl::OkStatus();
    if (!HasFilesIn("include/"))
      return writing_.Cannot("a grader that needs the submission renamed");
    writing_.Note("a solution in a language that has no grader is judged without one");
    return absl::OkStatus();
  }

  // The lines of testdata.yaml that give a test its flags.
  absl::StatusOr<std::string> FlagSettings(size_t test, double worth) const {
    Words checker = WithoutEmptyGroup(checker_flags_[test]);
    if (checker_takes_worth_) checker.insert(checker.begin(), Decimal(worth));
    std::string yaml;
    for (const auto& [key, flags] :
         {std::pair("output_validator_flags", checker),
          std::pair("input_validator_flags", WithoutEmptyGroup(validator_flags_[test]))}) {
      for (const std::string& flag : flags) {
        if (SplitWords(flag) != Words{flag}) return writing_.Cannot("the flag ", Quoted(flag));
      }
      if (!flags.empty())
        absl::StrAppend(&yaml, key, ": ", YamlString(absl::StrJoin(flags, " ")), "\n");
    }
    return yaml;
  }

  // Adds a folder of tests with the given testdata.yaml. The flags belong to a folder, so tests
  // whose flags differ go into subfolders. So do those of different groups, if `keeps_groups`.
  absl::Status AddTests(const std::string& folder, std::string yaml, const Tests& tests,
                        double worth, bool keeps_groups = false) {
    struct Run {
      std::string flags;
      std::string group;
      Tests tests;
    };
    std::vector<Run> runs;
    for (const size_t test : tests) {
      JUIZ_ASSIGN_OR_RETURN(const std::string flags, FlagSettings(test, worth));
      const std::string& group = problem_.tests[test].group;
      if (runs.empty() || runs.back().flags != flags ||
          (keeps_groups && runs.back().group != group)) {
        runs.push_back({flags, group});
      }
      runs.back().tests.push_back(test);
    }
    for (size_t i = 0; i < runs.size(); ++i) {
      const Run& run = runs[i];
      const std::string inner =
          runs.size() == 1 ? folder : folder + Numbered(i, runs.size(), run.group) + "/";
      if (runs.size() == 1) {
        yaml += run.flags;
      } else if (!run.flags.empty()) {
        writing_.Add(inner + "testdata.yaml", run.flags);
      }
      for (size_t j = 0; j < run.tests.size(); ++j) {
        const Test& test = problem_.tests[run.tests[j]];
        const std::string stem = inner + Numbered(j, run.tests.size(), test.name);
        writing_.AddTest(test, stem + ".in", stem + ".ans");
      }
    }
    if (!yaml.empty()) writing_.Add(folder + "testdata.yaml", yaml);
    return absl::OkStatus();
  }

  // The format judges in the order of names, so each starts with its place instead of any number
  // that it had.
  static std::string Numbered(size_t index, size_t count, const std::string& name) {
    absl::string_view own = NameOf(name);
    own.remove_prefix(std::min(own.find_first_not_of("0123456789-_"), own.size()));
    return Ordinal(index, count) +
           (own.empty() ? "" : "-" + absl::StrReplaceAll(PlainName(own), {{".", "_"}}));
  }

  absl::Status AddData() {
    Tests samples;
    Tests secret;
    for (size_t i = 0; i < problem_.tests.size(); ++i) {
      (problem_.tests[i].sample ? samples : secret).push_back(i);
    }
    if (scoring_.is_pass_fail) {
      JUIZ_RETURN_IF_ERROR(AddTests("data/sample/", "", samples, 0));
      return AddTests("data/secret/", "", secret.empty() ? samples : secret, 0,
                      /*keeps_groups=*/true);
    }
    if (!samples.empty()) {
      JUIZ_RETURN_IF_ERROR(
          AddTests("data/sample/", "grader_flags: first_error\naccept_score: 0\nrange: -inf +inf\n",
                   samples, 0));
    }
    return AddSubtasks(/*has_samples=*/!samples.empty());
  }

  absl::Status AddSubtasks(bool has_samples) {
    std::vector<Subtask> subtasks = scoring_.subtasks;
    const auto is_only_samples = [&](const Subtask& subtask) {
      return subtask.points == 0 &&
             std::ranges::all_of(subtask.tests, [&](size_t i) { return problem_.tests[i].sample; });
    };
    if (!std::ranges::all_of(subtasks, is_only_samples)) std::erase_if(subtasks, is_only_samples);
    // The default grader rounds what each group earns, which could take a sum past its range.
    const bool states_ranges = std::ranges::all_of(
        subtasks, [](const Subtask& subtask) { return std::fmod(subtask.points, 1.0 / 64) == 0; });
    const auto range = [&](double most) {
      return states_ranges ? absl::StrCat("range: 0 ", Decimal(most), "\n") : "";
    };
    if (const auto digits = problem_.groups[0].score_digits;
        digits && (scoring_.partial_credit || !states_ranges)) {
      writing_.Note("scores are no longer rounded to ", *digits, " decimal places");
    }

    double total = 0;
    for (size_t i = 0; i < subtasks.size(); ++i) {
      const Subtask& subtask = subtasks[i];
      if (subtask.threshold) return writing_.Cannot("the threshold of ", subtask.name);
      if (subtask.rule == Subtask::Rule::kProduct) {
        return writing_.Cannot("the product of partial scores in ", subtask.name);
      }
      const std::string yaml = absl::StrCat(
          subtask.rule == Subtask::Rule::kEach
              ? "on_reject: continue\ngrader_flags: sum first_error accept_if_any_accepted\n"
              : "on_reject: break\ngrader_flags: min first_error\n",
          "accept_score: ", Decimal(subtask.points), "\n", range(subtask.most()));
      const std::string folder = "data/secret/" + Numbered(i, subtasks.size(), subtask.name) + "/";
      JUIZ_RETURN_IF_ERROR(AddTests(folder, yaml, subtask.tests, subtask.points));
      total += subtask.most();
    }
    const std::string sum = "on_reject: continue\ngrader_flags: sum first_error";
    writing_.Add("data/testdata.yaml",
                 absl::StrCat(sum, has_samples ? " ignore_sample\n" : "\n", range(total)));
    writing_.Add("data/secret/testdata.yaml", sum + " accept_if_any_accepted\n");
    return absl::OkStatus();
  }

  Writing& writing_;
  const Problem& problem_;
  const Scoring scoring_;
  // By the index of a test.
  std::vector<Words> checker_flags_;
  std::vector<Words> validator_flags_;
  bool checker_takes_worth_ = false;
};

}  // namespace

absl::Status WriteIcpc(Writing& writing) {
  const Problem& problem = writing.problem;
  const bool is_known = problem.is_batch() || !problem.takes_program() ||
                        std::holds_alternative<InteractiveProblem>(problem.kind) ||
                        std::holds_alternative<MultiPassProblem>(problem.kind);
  if (!is_known) return CannotExpressKind(writing);
  JUIZ_RETURN_IF_ERROR(NeedStandardStreams(writing));
  JUIZ_ASSIGN_OR_RETURN(Scoring scoring, FindSubtasks(writing));
  return IcpcWriter(writing, std::move(scoring)).Write();
}

}  // namespace juiz::exporting
