#include "services/judge/solution_invocation.h"

#include <algorithm>

namespace juiz {
namespace {

// Only BOCA ignores exit statuses. Its safeexec exits with the status plus 10, so a higher one,
// such as that of `return -1`, wraps around to one of its own codes for a failure.
constexpr int kHighestIgnoredStatus = 246;

absl::Duration ExtraWallTime(const Problem& problem, const Limits& limits) {
  return std::max(problem.extra_wall_time, (problem.wall_time_factor - 1) * limits.time);
}

}  // namespace

Invocation SolutionInvocation(const Problem& problem, const std::string& language,
                              const Limits& limits) {
  const auto rules = problem.language_rules.find(language);
  const bool ignores = rules != problem.language_rules.end() && rules->second.ignores_exit_status;
  return {.limits = limits,
          .output_file = problem.output_file,
          .input_file = problem.input_file,
          .output_file_is_optional = problem.output_file_is_optional,
          .stdin_file = problem.stdin_file,
          .stdout_file = problem.stdout_file,
          .highest_good_status = ignores ? kHighestIgnoredStatus : 0,
          .extra_wall_time = ExtraWallTime(problem, limits)};
}

Invocation InteractiveInvocation(const Problem& problem, const Limits& limits) {
  return {.limits = limits,
          .extra_wall_time = ExtraWallTime(problem, limits),
          .launcher = problem.unbuffered ? UnbufferedLauncher() : Words()};
}

void AddArgumentsAndFiles(const ReadyTest& test, Invocation& call) {
  const Words& arguments = test.settings.arguments;
  call.arguments.insert(call.arguments.end(), arguments.begin(), arguments.end());
  for (const CodeFile& file : test.test.files)
    call.files[file.name] = InputFile::Borrow(&file.content, /*verbatim=*/true);
}

}  // namespace juiz
