// The validators and the grader of an ICPC package.

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "services/base/status.h"
#include "services/problem/formats/icpc/parts.h"
#include "services/problem/formats/programs.h"
#include "services/problem/package_files.h"
#include "services/testset/naming.h"

namespace juiz {
namespace {

// The files and folders in `folder` that may be programs.
std::vector<std::string> ProgramsIn(const Package& package, const IcpcPlan& plan,
                                    const std::string& folder) {
  std::vector<std::string> paths = EntriesOf(package, folder);
  std::erase_if(paths, [&](const std::string& path) {
    return path.back() != '/' && LanguageOf(plan.languages, path).empty();
  });
  if (!std::ranges::all_of(paths, IsLikelyAuxiliary)) std::erase_if(paths, IsLikelyAuxiliary);
  return paths;
}

absl::StatusOr<JuryProgram> ReadIcpcProgram(const Package& package, const IcpcPlan& plan,
                                            const std::string& path, const Problem& problem) {
  JUIZ_ASSIGN_OR_RETURN(Code code, ReadProgram(package, plan.languages, path));
  code.dialect = problem.dialect;
  AddHeadersBeside(package, plan.languages, code);
  return JuryProgram{std::move(code), Convention::kIcpc};
}

// The Checktestdata script that is at `path`, or that is all that a folder there holds.
std::optional<JuryProgram> ReadChecktestdata(const Package& package, const std::string& path) {
  const std::vector<std::string> files =
      path.ends_with('/') ? EntriesOf(package, path) : Words{path};
  if (files.size() != 1 || !files[0].ends_with(".ctd")) return std::nullopt;
  Code code{.name = std::string(absl::StripSuffix(path, "/")), .language = "checktestdata"};
  AddFile(code.files, {std::string(NameOf(files[0])), package.at(files[0]).content});
  return JuryProgram{std::move(code), Convention::kChecktestdata};
}

// The paths of the output validators that are used.
absl::StatusOr<std::vector<std::string>> FindOutputValidators(const Package& package,
                                                              const IcpcPlan& plan,
                                                              Problem& problem) {
  const bool legacy = plan.version == IcpcPlan::Version::kLegacy;
  const bool needed = plan.custom_validation || plan.interactive || plan.multi_pass;
  std::vector<std::string> paths = ProgramsIn(package, plan, "output_validators/");
  if (const auto inner = EntriesOf(package, "output_validator/"); !inner.empty()) {
    const bool is_script =
        inner[0] == "output_validator/run" || inner[0] == "output_validator/build";
    paths = {inner.size() == 1 && !is_script ? inner[0] : "output_validator/"};
  }
  if (paths.empty() && needed) {
    return Refuse("problem.yaml calls for an output validator, but there is none; ",
                  "add it, or take the key out");
  }
  if (paths.empty()) return paths;
  if (legacy && !needed) {
    problem.notices.push_back(paths[0] + " is passed over: validation is not \"custom\"");
    return std::vector<std::string>();
  }
  if (paths.size() > 1 && (plan.interactive || plan.multi_pass)) {
    return Refuse("an interactive or multi-pass problem has one output validator; remove ",
                  paths[0], " or ", paths[1]);
  }
  const char* const other = legacy ? "output_validator/" : "output_validators/";
  if (HasFolder(package, "output_validator/") && HasFolder(package, "output_validators/")) {
    problem.notices.emplace_back("output_validators/ is passed over: output_validator/ is used");
  } else if (plan.version != IcpcPlan::Version::kDraft && paths[0].starts_with(other)) {
    problem.notices.push_back(
        absl::StrCat(other, " is used, although ", problem.format, " has no such folder"));
  }
  return paths;
}

absl::Status ReadOutputValidators(const Package& package, const IcpcPlan& plan, Problem& problem) {
  JUIZ_ASSIGN_OR_RETURN(const auto paths, FindOutputValidators(package, plan, problem));
  for (const std::string& path : paths) {
    JUIZ_ASSIGN_OR_RETURN(JuryProgram program, ReadIcpcProgram(package, plan, path, problem));
    const Code& code = program.code;
    if (code.language == "python" && code.files.size() > 1 &&
        LanguageOf(plan.languages, code.files[1].name) == "python" &&
        !absl::StrContains(code.files[0].name, "main")) {
      problem.notices.push_back(
          absl::StrCat(code.name, " has no __main__.py, so it starts at ", code.files[0].name));
    }
    problem.checkers.push_back(std::move(program));
    if (plan.version != IcpcPlan::Version::kLegacy) problem.checker_scores = plan.scoring;
  }

  std::optional<JuryProgram> interactor;
  if (plan.interactive) interactor = std::exchange(problem.checkers, {})[0];
  if (plan.multi_pass) {
    problem.kind = MultiPassProblem{plan.most_passes, std::move(interactor)};
  } else if (interactor) {
    problem.kind = InteractiveProblem{*std::move(interactor)};
  } else if (plan.submit_answer) {
    problem.kind = OutputOnlyProblem();
  }
  return absl::OkStatus();
}

void ReadInputValidators(const Package& package, const IcpcPlan& plan, Problem& problem) {
  for (const char* folder : {"input_validators/", "input_format_validators/"}) {
    for (const std::string& path : EntriesOf(package, folder)) {
      if (IsHeader(path) || absl::StartsWith(NameOf(path), ".")) continue;
      if (ExtensionOf(path) == ".viva") {
        problem.notices.push_back("passed over " + path + ": VIVA is not run");
      } else if (std::optional<JuryProgram> script = ReadChecktestdata(package, path)) {
        problem.validators.push_back(*std::move(script));
      } else if (auto program = ReadIcpcProgram(package, plan, path, problem); program.ok()) {
        problem.validators.push_back(*std::move(program));
      } else {
        problem.notices.push_back(absl::StrCat("passed over ", program.status().message()));
      }
    }
  }
}

}  // namespace

absl::Status ReadIcpcValidators(const Package& package, const IcpcPlan& plan, Problem& problem) {
  JUIZ_RETURN_IF_ERROR(ReadOutputValidators(package, plan, problem));
  ReadInputValidators(package, plan, problem);
  return absl::OkStatus();
}

absl::Status ReadIcpcGrader(const Package& package, const IcpcPlan& plan, Problem& problem) {
  const auto is_graded = [](const Group& group) { return group.scorer_arguments.has_value(); };
  if (std::ranges::none_of(problem.groups, is_graded)) {
    if (HasFolder(package, "graders/"))
      problem.notices.emplace_back("graders/ is passed over: no group has \"grading: custom\"");
    return absl::OkStatus();
  }
  const std::vector<std::string> paths = ProgramsIn(package, plan, "graders/");
  if (paths.size() != 1) {
    return Refuse("a group has \"grading: custom\", so graders/ must hold one program; it holds ",
                  paths.size());
  }
  JUIZ_ASSIGN_OR_RETURN(problem.scorer, ReadIcpcProgram(package, plan, paths[0], problem));
  return absl::OkStatus();
}

}  // namespace juiz
