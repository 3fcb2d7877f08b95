#include "services/judge/scoring_program.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "services/base/status.h"
#include "services/judge/decimal.h"
#include "services/judge/judge.h"
#include "services/problem/package_files.h"

namespace juiz {
namespace {

// The ICPC format's codes. A grader is given only the first four, as it is by problemtools.
constexpr std::pair<const char*, v1::Verdict> kGraderCodes[] = {
    {"AC", v1::VERDICT_ACCEPTED},
    {"WA", v1::VERDICT_WRONG_ANSWER},
    {"TLE", v1::VERDICT_TIME_LIMIT_EXCEEDED},
    {"RTE", v1::VERDICT_RUNTIME_ERROR},
    {"MLE", v1::VERDICT_MEMORY_LIMIT_EXCEEDED},
    {"OLE", v1::VERDICT_OUTPUT_LIMIT_EXCEEDED}};

const char* GraderCodeOf(v1::Verdict verdict) {
  if (verdict == v1::VERDICT_MEMORY_LIMIT_EXCEEDED) return "RTE";
  for (const auto& [code, meant] : absl::MakeSpan(kGraderCodes).first(4)) {
    if (meant == verdict) return code;
  }
  return "WA";
}

std::string GraderInput(absl::Span<const GroupRuling> members) {
  std::string text;
  for (const auto& [verdict, score] : members)
    absl::StrAppendFormat(&text, "%s %.15g\n", GraderCodeOf(verdict), score);
  return text;
}

absl::StatusOr<GroupRuling> ReadGrader(const Words& printed,
                                       absl::Span<const GroupRuling> members) {
  const std::optional<double> score = printed.size() == 2 ? ReadDecimal(printed[1]) : std::nullopt;
  for (const auto& [code, verdict] : kGraderCodes) {
    if (!score || printed[0] != code) continue;
    // Where a member's own verdict is the more exact, it stands.
    const auto* const same = std::ranges::find_if(
        members, [&](const GroupRuling& any) { return printed[0] == GraderCodeOf(any.verdict); });
    return GroupRuling{same == members.end() ? verdict : same->verdict, *score};
  }
  return absl::InternalError("printed no verdict and score");
}

const char* TestlibVerdictOf(const v1::TestResult& result) {
  switch (result.verdict()) {
    case v1::VERDICT_SKIPPED:
      return "SKIPPED";
    case v1::VERDICT_ACCEPTED:
      return "OK";
    case v1::VERDICT_RUNTIME_ERROR:
      return "RUNTIME_ERROR";
    case v1::VERDICT_MEMORY_LIMIT_EXCEEDED:
      return "MEMORY_LIMIT_EXCEEDED";
    case v1::VERDICT_TIME_LIMIT_EXCEEDED:
      return result.solution_run().ending() == v1::Run::ENDING_WALL_LIMIT
                 ? "IDLENESS_LIMIT_EXCEEDED"
                 : "TIME_LIMIT_EXCEEDED";
    default:
      // Polygon calls an output that earns any points correct.
      return result.points() > 0 || result.fraction() > 0 ? "OK" : "WRONG_ANSWER";
  }
}

// A line for each test, in the order of their numbers. It has none of the tests' files or comments.
std::string ScorerInput(const Problem& problem, const Words& testset,
                        absl::Span<const v1::TestResult> results) {
  const auto escaped = [](const std::string& text) {
    return absl::StrReplaceAll(text, {{"\\", "\\\\"}, {";", "\\;"}, {"\n", "\\n"}});
  };
  std::map<int64_t, std::string> lines;
  for (const v1::TestResult& result : results) {
    const Test& test = problem.tests[result.index()];
    const auto number = static_cast<int64_t>(ReadDecimal(test.name).value_or(result.index() + 1));
    const double whole = result.verdict() == v1::VERDICT_ACCEPTED ? 1 : 0;
    const double points =
        result.has_points()
            ? result.points()
            : (result.has_fraction() ? result.fraction() : whole) * test.points.value_or(0);
    lines[number] = absl::StrFormat("%d;%s;%s;%s;%.3f;%.0f;%d;;;;%d;\n", number,
                                    escaped(testset.at(0)), escaped(test.group),
                                    TestlibVerdictOf(result), points, result.cpu_seconds() * 1000,
                                    result.memory_bytes(), result.solution_run().exit_code());
  }
  std::string text;
  for (const auto& [number, line] : lines) text += line;
  return text;
}

absl::StatusOr<GroupRuling> Grade(const Judge& judge, const Problem& problem, const Group& group,
                                  absl::Span<const GroupRuling> members,
                                  absl::Span<const v1::TestResult> tests,
                                  const Cancellation& cancellation) {
  JUIZ_ASSIGN_OR_RETURN(const CodeCompiler::Build build,
                        judge.compiler().Compile(problem.scorer->code, judge.jury_limits(),
                                                 cancellation, {.is_jury_code = true}));
  if (build.program == nullptr)
    return absl::InternalError("could not be compiled\n" + build.result.log());
  const bool is_icpc = problem.scorer->convention == Convention::kIcpc;
  const Words& arguments = *group.scorer_arguments;
  Invocation call{.limits = judge.jury_limits(),
                  .arguments = is_icpc ? arguments : Words(),
                  .input = InputFile::Of(Content(
                      is_icpc ? GraderInput(members) : ScorerInput(problem, arguments, tests)))};
  call.limits.output_bytes = kMiB;
  const Outcome run = Invoke(*build.program, call, cancellation);
  if (!run.ended_well()) return absl::InternalError(run.Explanation());
  JUIZ_ASSIGN_OR_RETURN(const std::string output, run.output.ReadAll());
  const Words printed = SplitWords(output);
  if (is_icpc) return ReadGrader(printed, members);
  const std::optional<double> score = printed.size() == 1 ? ReadDecimal(printed[0]) : std::nullopt;
  if (!score) return absl::InternalError("printed no score");
  return GroupRuling{.score = *score};
}

}  // namespace

GroupGrader MakeGroupGrader(const Judge& judge, const Problem& problem,
                            const Cancellation& cancellation) {
  return [&](const Group& group, absl::Span<const GroupRuling> members,
             absl::Span<const v1::TestResult> tests) -> absl::StatusOr<GroupRuling> {
    absl::StatusOr<GroupRuling> ruling = Grade(judge, problem, group, members, tests, cancellation);
    if (ruling.ok()) return ruling;
    return WithContext("the scoring program " + problem.scorer->code.name, ruling.status());
  };
}

}  // namespace juiz
