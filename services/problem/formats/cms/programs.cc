// The programs of a CMS task, which show its kind.

#include "services/problem/formats/programs.h"

#include <cmath>

#include "absl/strings/match.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/problem/formats/cms/parts.h"
#include "services/problem/package_files.h"
#include "services/testset/naming.h"

namespace juiz::cms {
namespace {

constexpr int kMaxProcesses = 64;

// The path of the source that has this stem, or else of the file with no extension, or else empty.
std::string FindProgram(const Package& package, const LanguageRegistry& languages,
                        const std::string& stem) {
  Words paths = EntriesOf(package, std::string(FolderOf(stem)));
  std::ranges::stable_partition(paths, std::not_fn(IsLikelyAuxiliary));
  for (const std::string& path : paths) {
    if (StemOf(path) == NameOf(stem) && !LanguageOf(languages, path).empty()) return path;
  }
  return package.contains(stem) ? stem : "";
}

// The first that there is. NOT_FOUND if there is none.
absl::StatusOr<Code> ReadAnyOf(const Package& package, const LanguageRegistry& languages,
                               const Words& stems) {
  for (const std::string& stem : stems) {
    const std::string path = FindProgram(package, languages, stem);
    if (path.empty()) continue;
    // The binary that is shipped may be for another machine, so its source comes first.
    JUIZ_ASSIGN_OR_RETURN(Code code, path == stem ? ReadScript(package, languages, path)
                                                  : ReadProgram(package, languages, path));
    AddHeadersBeside(package, languages, code);
    return code;
  }
  return absl::NotFoundError(stems[0] + " is missing");
}

absl::Status ReadChecker(const Package& package, const LanguageRegistry& languages,
                         Problem& problem) {
  absl::StatusOr<Code> code = ReadAnyOf(package, languages, {"check/checker", "cor/correttore"});
  if (code.ok()) problem.checkers.push_back({*code, Convention::kCms});
  if (!absl::IsNotFound(code.status())) return code.status();
  // CMS runs the binary, which a checkout often lacks.
  for (const char* folder : {"check/", "cor/"}) {
    for (const std::string& path : EntriesOf(package, folder)) {
      if (LanguageOf(languages, path).empty() || IsLikelyAuxiliary(path)) continue;
      return Refuse(path, ": a checker must be named check/checker or cor/correttore");
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<CommunicationProblem> ReadCommunication(Code manager, bool has_stub,
                                                       const YAML::Node& yaml) {
  const double processes = NumberField(yaml, "num_processes").value_or(1);
  if (processes < 1 || processes > kMaxProcesses || processes != std::floor(processes))
    return Refuse("num_processes must be a whole number from 1 to ", kMaxProcesses);
  const std::string io = TextField(yaml, "user_io").value_or(has_stub ? "fifo_io" : "std_io");
  if (io != "std_io" && io != "fifo_io") return Refuse("user_io must be std_io or fifo_io");
  return CommunicationProblem{
      {std::move(manager), Convention::kCms}, static_cast<int>(processes), io == "std_io"};
}

// A unit that a Pascal grader shares with the submission.
bool IsPascalLibrary(const std::string& path) { return absl::EndsWith(path, "lib.pas"); }

absl::Status ReadGraders(const Package& package, const LanguageRegistry& languages,
                         const std::vector<std::string>& paths, Problem& problem) {
  for (const std::string& path : paths) {
    const Language* language = languages.FindByFile(path);
    if (StemOf(path) != problem.grader_name || language == nullptr) continue;
    // CMS looks only for the language's first extension.
    const std::string usual = "sol/" + problem.grader_name + language->extensions[0];
    if (path != usual && package.contains(usual)) continue;
    JUIZ_ASSIGN_OR_RETURN(Code grader, ReadProgram(package, languages, path));
    AddHeadersBeside(package, languages, grader);
    for (const std::string& other : paths) {
      if (!IsPascalLibrary(other) || LanguageOf(languages, other) != language->id) continue;
      grader.files.push_back({std::string(NameOf(other)), package.at(other).content});
    }
    problem.needs_grader = true;
    problem.included[language->id] = std::move(grader.files);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ReadKind(const Package& package, const LanguageRegistry& languages,
                      const YAML::Node& yaml, Problem& problem) {
  const std::string type = TextField(yaml, "task_type").value_or("Batch");
  const auto has = [&](const char* stem) { return !FindProgram(package, languages, stem).empty(); };
  const auto lists = [&](const char* key) { return !TextField(yaml, key).value_or("").empty(); };
  problem.grader_name = "grader";
  if (Field(yaml, "output_only").as<bool>(false) || type == "OutputOnly") {
    problem.kind = OutputOnlyProblem();
  } else if (has("check/manager") || has("cor/manager") || type == "Communication") {
    absl::StatusOr<Code> manager = ReadAnyOf(package, languages, {"check/manager", "cor/manager"});
    if (!manager.ok()) return Refuse(manager.status().message());
    JUIZ_ASSIGN_OR_RETURN(problem.kind,
                          ReadCommunication(*std::move(manager), has("sol/stub"), yaml));
    problem.grader_name = "stub";
    return absl::OkStatus();
  } else if (has("sol/manager") || type == "TwoSteps") {
    if (!has("sol/manager")) return Refuse("a two-step task needs a sol/manager for each language");
    problem.kind = TwoStepProblem();
    problem.grader_name = "manager";
  } else if (lists("output_only_testcases") || lists("output_optional_testcases")) {
    problem.kind = OutputOnlyProblem{.takes_program = true};
  } else if (type != "Batch") {
    return Unsupported("tasks of type ", Quoted(type), " are not supported");
  }
  for (const std::string key : {"num_processes", "user_io"}) {
    if (Field(yaml, key))
      problem.notices.push_back("task.yaml: " + key +
                                " is passed over: this is no communication task");
  }
  return ReadChecker(package, languages, problem);
}

absl::Status ReadSolutions(const Package& package, const LanguageRegistry& languages,
                           Problem& problem) {
  const std::vector<std::string> paths = EntriesOf(package, "sol/");
  JUIZ_RETURN_IF_ERROR(ReadGraders(package, languages, paths, problem));
  for (const std::string& path : paths) {
    const absl::string_view stem = StemOf(path);
    if (LanguageOf(languages, path).empty() || stem == "grader" || stem == "stub" ||
        stem == problem.grader_name || absl::StartsWith(stem, "template") ||
        IsPascalLibrary(path)) {
      continue;
    }
    if (IsLikelyAuxiliary(path) &&
        FindProgram(package, languages, absl::StrCat("sol/", stem)) != path)
      continue;
    JurySubmission& submission = problem.submissions.emplace_back();
    JUIZ_ASSIGN_OR_RETURN(submission.code, ReadProgram(package, languages, path));
    // The format labels none but the official one.
    const bool official = stem == "solution" || stem == "soluzione";
    submission.label = official ? "official" : "unlabelled";
    submission.permitted = OrAccepted(official ? std::set<v1::Verdict>() : Failures());
    if (official) submission.full_score = true;
  }
  return absl::OkStatus();
}

absl::StatusOr<Code> ReadGenProgram(const Package& package, const LanguageRegistry& languages,
                                    const std::string& name) {
  JUIZ_ASSIGN_OR_RETURN(Code code, ReadAnyOf(package, languages, {"gen/" + name}));
  // The limits of a task are often in a module that its generator and its validator share.
  for (const std::string& path : EntriesOf(package, "gen/")) {
    if (path == code.name || ExtensionOf(path) != ".py" || ExtensionOf(code.files[0].name) != ".py")
      continue;
    AddFile(code.files,
            {std::string(NameOf(path)), package.at(path).content, /*is_companion=*/true});
  }
  return code;
}

}  // namespace juiz::cms
