#include "services/authoring/export/checking.h"

#include <numeric>
#include <set>

#include "services/authoring/export/programs.h"
#include "services/base/files.h"
#include "services/base/status.h"

namespace juiz::exporting {
namespace {

std::vector<size_t> CheckersOf(const Writing& writing, const Test& test) {
  std::vector<size_t> all(writing.problem.checkers.size());
  std::iota(all.begin(), all.end(), 0);
  return writing.SettingsOf(test).checkers.value_or(all);
}

// The flags of export_compare.cc.in.
Words FlagsOf(const Comparison& comparison) {
  using enum Comparison::Kind;
  Words flags = {comparison.kind == kLines    ? "lines"
                 : comparison.kind == kTokens ? "tokens"
                 : comparison.kind == kExact  ? "exact"
                                              : "filled_lines"};
  if (comparison.ignore_case) flags.emplace_back("ignore_case");
  if (comparison.strict_spacing) flags.emplace_back("strict_spacing");
  if (const auto& most = comparison.absolute_tolerance)
    flags.push_back("absolute=" + Decimal(*most));
  if (const auto& most = comparison.relative_tolerance)
    flags.push_back("relative=" + Decimal(*most));
  return flags;
}

}  // namespace

bool OnlyCompares(const Writing& writing, absl::FunctionRef<bool(const Comparison&)> fits) {
  return std::ranges::all_of(writing.problem.tests, [&](const Test& test) {
    return CheckersOf(writing, test).empty() && fits(writing.SettingsOf(test).comparison);
  });
}

absl::StatusOr<Checking> FindChecking(const Writing& writing) {
  const Problem& problem = writing.problem;
  const std::vector<size_t> chosen = CheckersOf(writing, problem.tests[0]);
  Checking checking;
  for (const Test& test : problem.tests) {
    if (chosen.size() > 1 || CheckersOf(writing, test) != chosen) {
      return writing.Cannot("several checkers in one problem");
    }
    const TestSettings& settings = writing.SettingsOf(test);
    checking.flags.push_back(chosen.empty() ? FlagsOf(settings.comparison)
                                            : settings.checker_arguments);
  }
  if (!chosen.empty()) {
    checking.checker = problem.checkers[chosen[0]];
    return checking;
  }
  JUIZ_ASSIGN_OR_RETURN(std::string source,
                        ReadFile(InstallRoot() / "share/juiz/export_compare.cc.in"));
  checking.checker = {{"comparison", "cpp", {{"compare.cpp", Content(std::move(source))}}},
                      Convention::kBoca};
  return checking;
}

absl::StatusOr<Code> CheckerWithoutFlags(const Writing& writing, const Scoring& scoring,
                                         Convention convention) {
  JUIZ_ASSIGN_OR_RETURN(const Checking checking, FindChecking(writing));
  const Words& flags = checking.flags[0];
  if (std::ranges::count(checking.flags, flags) != std::ssize(checking.flags)) {
    return writing.Cannot("a comparison or a checker's flags that differ between tests");
  }
  const Convention from = checking.checker.convention;
  if (from == convention && flags.empty()) return AsOneSource(writing, checking.checker.code);

  std::set<double> worths;
  if (scoring.partial_credit && writing.problem.score_rule != ScoreRule::kPercent) {
    for (const Subtask& subtask : scoring.subtasks) worths.insert(subtask.points);
  }
  worths.erase(0);
  if (worths.size() > 1) {
    return writing.Cannot("a checker that gives points to tests of different worths");
  }
  return Adapt(writing, checking.checker,
               {.to = convention,
                .partial_credit = scoring.partial_credit,
                .worth = worths.empty() ? 1 : *worths.begin(),
                .flags = flags});
}

}  // namespace juiz::exporting
