#include "services/authoring/limit_finder.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/base/verdict_text.h"

namespace juiz {
namespace {

// What a submission gets on each test while there is no limit yet.
constexpr absl::Duration kTimeWhileTiming = absl::Seconds(60);

// A script prints seconds, repetitions, MiB of memory and KiB of output. BOCA runs a solution that
// many times within those seconds, and Juiz runs it once.
absl::StatusOr<Limits> ParseLimits(const Content& printed, std::vector<std::string>& notices) {
  ContentReader reader(printed);
  const absl::string_view text = reader.Next();
  const std::vector<absl::string_view> words =
      absl::StrSplit(text, absl::ByAnyChar(" \t\r\n"), absl::SkipEmpty());
  double seconds = 0;
  int32_t repetitions = 0;
  int32_t memory = 0;
  int32_t output = 0;
  if (words.size() < 4 || !absl::SimpleAtod(words[0], &seconds) ||
      !absl::SimpleAtoi(words[1], &repetitions) || !absl::SimpleAtoi(words[2], &memory) ||
      !absl::SimpleAtoi(words[3], &output)) {
    return absl::FailedPreconditionError(absl::StrCat(
        "it printed ", Quoted(text), ", not seconds, repetitions, memory and output size"));
  }
  if (seconds != std::floor(seconds)) {
    notices.emplace_back(
        "limits/ gives a fraction of a second, which counts here; BOCA's standard run scripts "
        "would allow 1 s");
  }
  if (output * kKiB > kGiB) notices.emplace_back("the output limit is lowered to 1 GiB");
  // BOCA's run scripts have these defaults.
  const Limits limits = {
      .time = absl::Seconds(seconds <= 0 ? 1 : seconds) / std::max(repetitions, 1),
      .memory_bytes = (memory <= 0 ? 512 : memory) * kMiB,
      .output_bytes = output <= 0 ? kMiB : std::min(output * kKiB, kGiB)};
  JUIZ_RETURN_IF_ERROR(limits.Check());
  return limits;
}

struct Timed {
  const JurySubmission* submission;
  absl::Duration slowest;
  // Why its time is left out, if it is.
  std::string excuse;
};

// The problem with only the tests on which the limit must leave room for the submission.
std::shared_ptr<const LoadedProblem> TestsToTime(const Problem& whole,
                                                 const JurySubmission& submission) {
  Problem problem = whole;
  problem.groups.clear();
  problem.tests.clear();
  for (size_t i = 0; i < whole.tests.size(); ++i) {
    const auto sets_it = [i](const auto& rule) { return rule->sets_time_limit && rule->Covers(i); };
    if (submission.sets_time_limit || std::ranges::any_of(submission.rules, sets_it)) {
      problem.tests.push_back(whole.tests[i]);
    }
  }
  return std::make_shared<LoadedProblem>(LoadedProblem{.problem = std::move(problem)});
}

// The names of the tests that have a say in the group's verdict.
void AddCountedTests(const Problem& problem, const Group& group, std::set<std::string>& names) {
  for (const Member& member : group.members) {
    if (!member.counts) continue;
    if (member.test) names.insert(problem.tests[*member.test].name);
    if (member.group) AddCountedTests(problem, problem.groups[*member.group], names);
  }
}

absl::Status Time(const Problem& problem, JuryRuns& runs, Timed& timed) {
  const JurySubmission& submission = *timed.submission;
  const Code& code = submission.code;
  std::set<std::string> counted;
  if (!problem.groups.empty()) AddCountedTests(problem, problem.groups[0], counted);
  absl::Status broken;
  const auto take = [&](EvaluationEvent& event) {
    if (const auto* compile = std::get_if<v1::CompileResult>(&event);
        compile != nullptr && compile->verdict() != v1::VERDICT_ACCEPTED) {
      if (compile->verdict() == v1::VERDICT_COMPILE_ERROR) {
        return absl::FailedPreconditionError("it does not compile");
      }
      return broken = absl::FailedPreconditionError(compile->log());
    }
    for (const v1::TestResult& result : ResultsIn(event)) {
      timed.slowest = std::max(timed.slowest, absl::Seconds(result.cpu_seconds()));
      // A submission that fails only an ignored sample is still accepted.
      const bool ignored = !problem.groups.empty() && !counted.contains(result.name()) &&
                           result.verdict() != v1::VERDICT_JUDGE_ERROR;
      if (result.verdict() != v1::VERDICT_TIME_LIMIT_EXCEEDED &&
          (ignored || result.verdict() == v1::VERDICT_UNCHECKED ||
           submission.permitted.contains(result.verdict()))) {
        continue;
      }
      absl::Status failure = absl::FailedPreconditionError(DescribeFailure(result));
      if (result.verdict() == v1::VERDICT_JUDGE_ERROR) broken = failure;
      return WithFact(failure, kCauseKey,
                      absl::StrCat(VerdictName(result.verdict()), " on ", result.name()));
    }
    return absl::OkStatus();
  };
  Limits limits = problem.limits;
  limits.time = kTimeWhileTiming;
  const absl::Status status =
      runs.Evaluate({TestsToTime(problem, submission), {code, limits}}, take);
  // Leaving a submission out for the judge's own failure would keep too tight a limit for good.
  const bool its_own_fault =
      broken.ok() && (absl::IsFailedPrecondition(status) || absl::IsInvalidArgument(status));
  if (!its_own_fault) return WithContext("timing " + Printable(code.name), status);

  timed.excuse = absl::StrCat(Printable(code.name), ": ", CauseOf(status));
  return absl::OkStatus();
}

}  // namespace

absl::Status RunLimitScripts(Problem& problem, JuryRuns& runs, std::vector<std::string>& notices) {
  const auto& scripts = problem.chores.limit_scripts;
  if (scripts.empty()) return absl::OkStatus();
  for (const auto& [language, script] : scripts) problem.language_limits[language] = {};
  std::vector<std::vector<std::string>> noted(scripts.size());
  const auto run = [&](size_t i) {
    const auto& [language, script] = *std::next(scripts.begin(), i);
    const absl::StatusOr<Content> printed = runs.Run(script);
    JUIZ_RETURN_IF_ERROR(printed.status());
    const absl::StatusOr<Limits> limits = ParseLimits(*printed, noted[i]);
    if (limits.ok()) problem.language_limits.at(language) = *limits;
    return WithContext(Printable(script.name), limits.status());
  };
  JUIZ_RETURN_IF_ERROR(runs.ForEach("running limit scripts", scripts.size(), run));
  for (const std::vector<std::string>& some : noted) {
    for (const std::string& notice : some) {
      if (std::ranges::count(notices, notice) == 0) notices.push_back(notice);
    }
  }
  problem.limits =
      problem.language_limits[scripts.contains("cpp") ? "cpp" : scripts.begin()->first];
  return absl::OkStatus();
}

absl::Status TimeSubmissions(Problem& problem, JuryRuns& runs, std::vector<std::string>& notices) {
  if (!problem.chores.timing) return absl::OkStatus();
  std::vector<Timed> all;
  for (const JurySubmission& submission : problem.submissions) {
    if (submission.has_say_in_time_limit()) all.push_back({&submission});
  }
  JUIZ_RETURN_IF_ERROR(runs.ForEach("timing submissions", all.size(),
                                    [&](size_t i) { return Time(problem, runs, all[i]); }));

  const Timed* slowest = nullptr;
  std::string excuses;
  for (const Timed& timed : all) {
    if (!timed.excuse.empty()) {
      notices.push_back("the time limit, set at the first import, takes no account of " +
                        timed.excuse);
      absl::StrAppend(&excuses, "\n", timed.excuse);
    } else if (slowest == nullptr || timed.slowest > slowest->slowest) {
      slowest = &timed;
    }
  }
  if (slowest == nullptr) {
    return absl::FailedPreconditionError(
        "it states no time limit, and has no accepted submission that passes here to find one by; "
        "write the seconds in a file named .timelimit" +
        excuses);
  }
  const auto& [multiplier, step] = *problem.chores.timing;
  problem.limits.time = std::max(step, absl::Ceil(slowest->slowest * multiplier, step));
  return WithContext("the time of " + Printable(slowest->submission->code.name),
                     problem.limits.Check());
}

}  // namespace juiz
