// Writes a package in the ICPC format.

#include "services/authoring/export/icpc.h"

#include <cmath>
#include <numeric>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "services/authoring/export/checking.h"
#include "services/authoring/export/programs.h"
#include "services/authoring/export/solutions.h"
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
  IcpcWriter(Writing& writing, IcpcVersion version, Scoring scoring)
      : writing_(writing),
        problem_(writing.problem),
        version_(version),
        scoring_(std::move(scoring)),
        flags_{std::vector<Words>(problem_.tests.size()),
               std::vector<Words>(problem_.tests.size())} {}

  absl::Status Write() {
    const bool is_draft = version_ == IcpcVersion::kDraft;
    JUIZ_RETURN_IF_ERROR(AddOutputValidator());
    JUIZ_RETURN_IF_ERROR(AddInputValidators());
    JUIZ_RETURN_IF_ERROR(AddIncludedFiles());
    JUIZ_RETURN_IF_ERROR(AddIcpcData(writing_, version_, scoring_, flags_));
    AddSolutions(writing_, "submissions/", is_draft && !scoring_.is_pass_fail);
    AddOutputs();
    if (!writing_.HasFilesIn("submissions/accepted/")) {
      writing_.Note(
          "the format needs a solution in submissions/accepted/, and the problem has none");
    }
    JUIZ_ASSIGN_OR_RETURN(const std::string name, AddIcpcMaterials(writing_, version_));
    writing_.Add("problem.yaml", Settings(name));
    if (!is_draft && (!scoring_.is_pass_fail || problem_.takes_outputs())) {
      writing_.Note("BAPCtools takes no problem that has points, or that is output-only");
    }
    NoteLanguageRules(writing_);
    return absl::OkStatus();
  }

 private:
  // The jury's outputs come only from ICPC packages, so each has a label of this format.
  void AddOutputs() {
    for (const JurySubmission& submission : problem_.submissions) {
      if (submission.outputs.empty()) continue;
      writing_.Keep(submission.code.name);
      writing_.Keep(submission.code.name + "/");
    }
  }

  std::string Settings(const std::string& name) const {
    const auto* passes = std::get_if<MultiPassProblem>(&problem_.kind);
    Words type = {scoring_.is_pass_fail ? "pass-fail" : "scoring"};
    if (PartnerIn(problem_.kind) != nullptr) type.emplace_back("interactive");
    if (passes != nullptr) type.emplace_back("multi-pass");
    if (problem_.takes_outputs()) type.emplace_back("submit-answer");
    const double seconds = absl::ToDoubleSeconds(problem_.limits.time);
    // The format demands its margins, so those that the problem only advises are not written.
    const TimeMargins& margins = problem_.time_margins;
    const Materials& materials = writing_.materials;
    std::string yaml = absl::StrCat(
        "problem_format_version: ", version_ == IcpcVersion::kDraft ? "2023-07-draft" : "2025-09",
        "\ntype: [", absl::StrJoin(type, ", "), "]\nname: ", name,
        "\nuuid: ", materials.uuid.empty() ? UuidOf(problem_) : PlainName(materials.uuid), "\n",
        materials.credits, "limits:\n  time_limit: ", Decimal(seconds),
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
    flags_.checker_is_adapted |= role == Role::kChecker;
    const bool scores = scoring_.partial_credit && role != Role::kValidator;
    if (scores) {
      flags_.checker_takes_worth = true;
      writing_.Note("an output that earns a part of its points is accepted, with that score");
    }
    return Adapt(writing_, program, {.role = role, .partial_credit = scores});
  }

  absl::Status AddOutputValidator() {
    const JuryProgram* interactor = PartnerIn(problem_.kind);
    const auto is_default = [](const Comparison& c) { return c.kind == Comparison::Kind::kTokens; };
    if (interactor == nullptr && OnlyCompares(writing_, is_default)) {
      for (size_t i = 0; i < problem_.tests.size(); ++i) {
        flags_.checker[i] =
            DefaultValidatorFlags(writing_.SettingsOf(problem_.tests[i]).comparison);
      }
      return absl::OkStatus();
    }
    std::vector<Code> programs;
    if (interactor != nullptr) {
      JUIZ_ASSIGN_OR_RETURN(programs.emplace_back(), AsIcpc(*interactor, Role::kInteractor));
      for (size_t i = 0; i < problem_.tests.size(); ++i) {
        flags_.checker[i] = writing_.SettingsOf(problem_.tests[i]).checker_arguments;
      }
    }
    if (interactor == nullptr || !problem_.checkers.empty()) {
      JUIZ_ASSIGN_OR_RETURN(Checking checking, FindChecking(writing_));
      JUIZ_ASSIGN_OR_RETURN(programs.emplace_back(), AsIcpc(checking.checker, Role::kChecker));
      flags_.checker = std::move(checking.flags);
    }
    // To problemtools, each entry of this folder is a program. In 2025-09, the folder is one.
    std::string folder = "output_validator/";
    const bool is_draft = version_ == IcpcVersion::kDraft;
    if (is_draft && programs.size() == 1) {
      writing_.AddProgram(folder, programs[0]);
      return absl::OkStatus();
    }
    if (is_draft) folder += "interactor/";
    for (const Code& program : programs) writing_.AddFolder(folder, program);
    if (programs.size() == 1) return absl::OkStatus();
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
      // An earlier export wrote it, and the schema may have changed since.
      if (writing_.schema != nullptr && validator.code.name == folder + "from_schema.cpp") continue;
      const absl::StatusOr<Code> code = AsIcpc(validator, Role::kValidator);
      const bool takes_flags = validator.convention != Convention::kChecktestdata;
      if (absl::IsInvalidArgument(code.status())) {
        writing_.Note("a validator is left out, since ", code.status().message());
      } else if (!code.ok()) {
        return code.status();
      } else if (takes_flags && has_flags && FlagsOf(validator) != flags_.validator) {
        writing_.Note("the validator ", validator.code.name,
                      " is left out: it needs flags of its own");
      } else {
        if (takes_flags) flags_.validator = FlagsOf(validator);
        has_flags |= takes_flags;
        writing_.AddProgram(folder, *code);
      }
    }
    if (writing_.schema != nullptr) JUIZ_RETURN_IF_ERROR(AddSchemaValidator(folder, !has_flags));
    if (!writing_.HasFilesIn(folder) && problem_.settings.text != TestSettings::Text::kBinary) {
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
          flags_.validator[i].push_back(group);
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
    if (!writing_.HasFilesIn("include/"))
      return writing_.Cannot("a grader that needs the submission renamed");
    writing_.Note("a solution in a language that has no grader is judged without one");
    return absl::OkStatus();
  }

  Writing& writing_;
  const Problem& problem_;
  const IcpcVersion version_;
  const Scoring scoring_;
  IcpcFlags flags_;
};

absl::Status WriteIcpcVersion(Writing& writing, IcpcVersion version) {
  const Problem& problem = writing.problem;
  const bool is_known = problem.is_batch() || !problem.takes_program() ||
                        std::holds_alternative<InteractiveProblem>(problem.kind) ||
                        std::holds_alternative<MultiPassProblem>(problem.kind);
  if (!is_known) return CannotExpressKind(writing);
  JUIZ_RETURN_IF_ERROR(NeedStandardStreams(writing));
  JUIZ_ASSIGN_OR_RETURN(Scoring scoring, FindSubtasks(writing));
  return IcpcWriter(writing, version, std::move(scoring)).Write();
}

}  // namespace

absl::Status WriteIcpc(Writing& writing) { return WriteIcpcVersion(writing, IcpcVersion::kDraft); }

absl::Status WriteIcpc2025(Writing& writing) {
  return WriteIcpcVersion(writing, IcpcVersion::k2025);
}

}  // namespace juiz::exporting
