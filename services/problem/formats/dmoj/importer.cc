// DMOJ's problems, which an init.yml describes.

#include <cmath>

#include "absl/strings/match.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/problem/chores.h"
#include "services/problem/formats/dmoj/parts.h"
#include "services/problem/formats/formats.h"
#include "services/problem/package_files.h"
#include "services/problem/read_budget.h"

namespace juiz {
namespace dmoj {
namespace {

constexpr char kKnownKeys[] =
    "archive test_cases pretest_test_cases points in out checker interactive signature_grader "
    "generator generator_args generator_in dependencies binary_data unbuffered symlinks hints "
    "wall_time_factor output_limit_length output_prefix_length short_circuit time_limit "
    "memory_limit";

absl::Status ReadLimits(const Config& root, Problem& problem) {
  Limits& limits = problem.limits;
  if (!root["time_limit"] || !root["memory_limit"]) {
    problem.notices.emplace_back(
        "DMOJ keeps a problem's limits on its site, so unless init.yml has time_limit (in seconds) "
        "and memory_limit (in KiB), they are 1 s and 256 MiB");
  }
  limits.time = absl::Seconds(root.Number("time_limit", 1));
  limits.memory_bytes = std::llround(root.Number("memory_limit", 256 * kKiB) * kKiB);
  limits.output_bytes = std::llround(root.Number("output_limit_length", 24 * kMiB));
  problem.wall_time_factor = root.Number("wall_time_factor", 3);
  if (problem.wall_time_factor < 1 || problem.wall_time_factor > 100)
    return Refuse("wall_time_factor must be from 1 to 100");
  return limits.Check();
}

void ReadLinks(const Config& root, Problem& problem) {
  for (const auto& [key, target] : FieldsOf(root["symlinks"])) {
    const std::string& name = key.Scalar();
    std::string* file = target.Scalar() == "/dev/stdin"    ? &problem.stdin_file
                        : target.Scalar() == "/dev/stdout" ? &problem.stdout_file
                                                           : nullptr;
    const bool is_plain =
        !absl::StrContains(name, '/') && !name.starts_with('.') && Printable(name) == name;
    if (file != nullptr && file->empty() && is_plain) {
      *file = name;
    } else {
      AddNotice(problem.notices, absl::StrCat("init.yml: the link ", Quoted(name),
                                              " is passed over: a solution gets one plain name for "
                                              "/dev/stdin, and one for /dev/stdout"));
    }
  }
}

absl::Status Read(const Reading& reading, const YAML::Node& yaml) {
  Problem& problem = reading.problem;
  JUIZ_RETURN_IF_ERROR(CheckHasNoCode(yaml));
  const Config root(yaml);
  if (root["custom_judge"])
    return Unsupported(
        "custom_judge is not supported, since it uses the insides of DMOJ's own judge");
  JUIZ_RETURN_IF_ERROR(ReadLimits(root, problem));
  if (const std::string path = root.Text("archive");
      !path.empty() && !reading.package.contains(kUnpackedMark)) {
    JUIZ_ASSIGN_OR_RETURN(const PackageFile* archive, NeedDataFile(reading.package, path));
    problem.chores.archive = {path, archive->content};
    return absl::OkStatus();
  }
  NoteUnknownKeys(yaml, kKnownKeys, "init.yml", problem.notices);
  if (!root.List("hints").empty())
    problem.notices.emplace_back(
        "init.yml: hints is passed over: a language always runs in the same way");
  ReadLinks(root, problem);
  Programs programs(reading);
  JUIZ_RETURN_IF_ERROR(programs.ReadKind(root));
  return ReadCases(reading, root, programs);
}

}  // namespace
}  // namespace dmoj

absl::Status ImportDmoj(const Package& package, const LanguageRegistry& languages,
                        Problem& problem) {
  problem.format = "DMOJ";
  return ReadYaml(package, "init.yml", [&](const YAML::Node& yaml) {
    return dmoj::Read({package, languages, problem}, yaml);
  });
}

}  // namespace juiz
