// CMS's tasks, in the format that it calls italy_yaml.

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/problem/formats/cms/parts.h"
#include "services/problem/formats/formats.h"
#include "services/problem/formats/yaml.h"
#include "services/problem/package_files.h"
#include "services/testset/naming.h"

namespace juiz::cms {
namespace {

constexpr char kFollowedKeys[] =
    "name nome_breve title nome time_limit timeout memory_limit memlimit infile outfile n_input "
    "total_value score_type score_type_parameters score_precision task_type output_only "
    "output_only_testcases output_optional_testcases num_processes user_io";

// The keys that CMS reads and Juiz does not follow.
constexpr struct {
  const char* keys;
  const char* reason;
} kUnfollowedKeys[] = {
    {"public_testcases risultati feedback_level",
     "a submitter sees every test's verdict, and no test's data"},
    {"score_mode", "each submission is scored alone"},
    {"token_mode token_max_number token_min_interval token_gen_initial token_gen_number "
     "token_gen_interval token_gen_max token_initial token_total token_gen_time token_max "
     "max_submission_number max_user_test_number min_submission_interval min_user_test_interval "
     "primary_language version",
     "Juiz does not run the contest"}};

void NoteKeys(const YAML::Node& yaml, std::vector<std::string>& notices) {
  std::string known = kFollowedKeys;
  for (const auto& [keys, reason] : kUnfollowedKeys) {
    absl::StrAppend(&known, " ", keys);
    std::vector<std::string> present = SplitWords(keys);
    std::erase_if(present, [&](const std::string& key) { return !Field(yaml, key); });
    if (present.empty()) continue;
    notices.push_back(absl::StrCat("task.yaml: ", absl::StrJoin(present, ", "),
                                   present.size() == 1 ? " is" : " are", " passed over: ", reason));
  }
  NoteUnknownKeys(yaml, known, "task.yaml", notices);
}

absl::StatusOr<std::string> StreamFile(const YAML::Node& yaml, const std::string& key,
                                       const std::string& otherwise) {
  std::string name = Field(yaml, key) ? TextField(yaml, key).value_or("") : otherwise;
  if (absl::StrContains(name, '/') || absl::StartsWith(name, ".") || Printable(name) != name) {
    return Refuse(key, " must be a plain file name");
  }
  return name;
}

absl::Status ReadSettings(const YAML::Node& yaml, Problem& problem) {
  // Each key has an older name too.
  const auto either = [&](const char* key, const char* older) {
    return Field(yaml, key) ? key : older;
  };
  // The parts of a two-step submission keep their own names.
  if (!std::holds_alternative<TwoStepProblem>(problem.kind)) {
    problem.submission_name =
        std::string(NameOf(TextField(yaml, either("name", "nome_breve")).value_or("")));
  }
  problem.title = TextField(yaml, either("title", "nome")).value_or(problem.title);
  const std::optional<double> seconds = NumberField(yaml, either("time_limit", "timeout"));
  const std::optional<double> mib = NumberField(yaml, either("memory_limit", "memlimit"));
  if ((!seconds || !mib) && problem.takes_program())
    return Refuse(seconds ? "memory_limit" : "time_limit", " is missing; add it");
  problem.limits.time = seconds ? absl::Seconds(*seconds) : kOutputOnlyTime;
  problem.limits.memory_bytes = mib ? std::llround(*mib * kMiB) : kOutputOnlyMemoryBytes;
  problem.limits.output_bytes = kGiB;
  if (!problem.is_batch() && !problem.takes_outputs()) return problem.limits.Check();
  JUIZ_ASSIGN_OR_RETURN(problem.input_file, StreamFile(yaml, "infile", "input.txt"));
  JUIZ_ASSIGN_OR_RETURN(problem.output_file, StreamFile(yaml, "outfile", "output.txt"));
  // CMS redirects the standard streams to these files, so a solution may also open them by name.
  if (problem.input_file.empty() && problem.output_file != "input.txt")
    problem.stdin_file = "input.txt";
  if (problem.output_file.empty() && problem.input_file != "output.txt")
    problem.stdout_file = "output.txt";
  return problem.limits.Check();
}

bool HasBlankAnswer(const Test& test) {
  constexpr int64_t kMaxBlankBytes = 16;
  return test.answer && test.answer->size() <= kMaxBlankBytes &&
         absl::StripAsciiWhitespace(ReadIfShort(*test.answer, 1, kMaxBlankBytes)).empty();
}

absl::Status ReadTask(const Package& package, const LanguageRegistry& languages, Problem& problem) {
  Scoring scoring;
  YAML::Node settings;
  const auto read = [&](const YAML::Node& yaml) -> absl::Status {
    settings.reset(yaml);
    JUIZ_RETURN_IF_ERROR(ReadKind(package, languages, yaml, problem));
    JUIZ_RETURN_IF_ERROR(ReadSettings(yaml, problem));
    JUIZ_ASSIGN_OR_RETURN(scoring, ReadScoring(package, yaml, problem));
    NoteKeys(yaml, problem.notices);
    return absl::OkStatus();
  };
  JUIZ_RETURN_IF_ERROR(ReadYaml(package, "task.yaml", read));
  JUIZ_RETURN_IF_ERROR(ReadSolutions(package, languages, problem));
  JUIZ_RETURN_IF_ERROR(AddTests(package, languages, settings, scoring, problem));
  // CMS makes the output file before the run. Where an empty one is wrong anyway, it is more useful
  // to say that the solution wrote none.
  problem.output_file_is_optional =
      !problem.output_file.empty() && std::ranges::any_of(problem.tests, HasBlankAnswer);
  for (const char* folder : {"att/", "statement/", "testo/"}) {
    if (!HasFolder(package, folder)) continue;
    problem.notices.push_back(
        absl::StrCat(folder, " is passed over: it is not shown to submitters"));
  }
  if (absl::StatusOr<Code> code = ReadGenProgram(package, languages, "valida"); code.ok()) {
    problem.validators.push_back({*std::move(code), Convention::kCms});
  } else if (!absl::IsNotFound(code.status())) {
    problem.notices.push_back(absl::StrCat("passed over ", code.status().message()));
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace juiz::cms

namespace juiz {

absl::Status ImportCms(const Package& package, const LanguageRegistry& languages,
                       Problem& problem) {
  problem.format = "CMS";
  problem.dialect = "cms";
  return cms::ReadTask(package, languages, problem);
}

}  // namespace juiz
