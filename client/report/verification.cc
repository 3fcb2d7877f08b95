#include "client/report/verification.h"

#include <algorithm>
#include <map>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "client/report/terminal.h"

namespace juiz::client {

void Verification::Add(const v1::VerifyResponse& response) {
  if (response.has_problem()) problem = response.problem();
  if (response.has_data()) data.push_back(response.data());
  if (response.has_submission()) submissions.push_back(response.submission());
  if (response.has_summary()) summary = response.summary();
}

std::vector<std::string> Verification::Groups() const {
  std::vector<std::string> groups;
  absl::flat_hash_set<std::string> seen;
  for (const v1::SubmissionCheck& submission : submissions) {
    for (const v1::GroupResult& group : submission.summary().groups()) {
      if (seen.insert(group.name()).second) groups.push_back(group.name());
    }
  }
  return groups;
}

const v1::GroupResult* FindGroup(const v1::SubmissionCheck& submission, const std::string& group) {
  for (const v1::GroupResult& result : submission.summary().groups()) {
    if (result.name() == group) return &result;
  }
  return nullptr;
}

std::string ShortGroupName(const std::string& group) {
  return group.empty() ? "tests" : std::string(absl::StripPrefix(group, "secret/"));
}

std::string Abbreviation(v1::Verdict verdict) {
  static const std::map<v1::Verdict, std::string> kShort = {
      {v1::VERDICT_ACCEPTED, "AC"},
      {v1::VERDICT_WRONG_ANSWER, "WA"},
      {v1::VERDICT_PRESENTATION_ERROR, "PE"},
      {v1::VERDICT_TIME_LIMIT_EXCEEDED, "TLE"},
      {v1::VERDICT_MEMORY_LIMIT_EXCEEDED, "MLE"},
      {v1::VERDICT_OUTPUT_LIMIT_EXCEEDED, "OLE"},
      {v1::VERDICT_RUNTIME_ERROR, "RTE"},
      {v1::VERDICT_COMPILE_ERROR, "CE"},
      {v1::VERDICT_JUDGE_ERROR, "JE"},
      {v1::VERDICT_SKIPPED, "-"}};
  const auto found = kShort.find(verdict);
  return found == kShort.end() ? VerdictName(verdict) : found->second;
}

std::string WorstTime(const v1::SubmissionCheck& submission) {
  return (submission.stopped() ? ">" : "") + FormatTime(submission.worst_seconds());
}

std::string Margin(const v1::SubmissionCheck& submission) {
  if (submission.worst_seconds() <= 0) return "";
  const double margin = submission.time_limit_seconds() / submission.worst_seconds();
  if (submission.stopped() && margin > 1) return "";
  return absl::StrFormat("%s%.*fx", submission.stopped() ? "<" : "", (margin < 1) + (margin < 10),
                         margin);
}

std::string Describe(const v1::DataCheck& check) {
  if (check.agreement() == v1::AGREEMENT_SKIPPED) {
    return absl::StrCat(check.subject(), ": not checked, since ", check.message());
  }
  return absl::StrCat(check.subject(), ": ", check.passed(), " of ", check.total(),
                      check.subject().ends_with(" tests") ? " as expected" : " valid",
                      check.message().empty() ? "" : "; ", check.message());
}

std::string Headline(const v1::Problem& problem) {
  return absl::StrCat(problem.format(), ", ", Counted(problem.test_count(), "test"), ", ",
                      FormatLimits(problem.limits()), ", ", problem.comparison());
}

std::string Conclusion(const v1::VerifySummary& summary) {
  std::string text = absl::StrCat(
      "submissions: ", summary.matched(), " as expected, ", summary.mismatched(),
      summary.mismatched() == 1 ? " mismatch, " : " mismatches, ", summary.skipped(), " skipped");
  if (summary.matched() + summary.mismatched() == 0) {
    text += summary.skipped() > 0 ? "; nothing was checked, since every submission was skipped"
                                  : "; there was no submission to check";
  } else if (summary.no_time_limit_fits()) {
    text += "; no time limit fits";
  } else if (const double suggested = summary.suggested_time_limit_seconds(); suggested > 0) {
    absl::StrAppend(&text, "; suggested time limit ", suggested, " s");
  }
  return text;
}

std::string Conclusion(const std::vector<Verification>& all) {
  const auto unchecked = std::ranges::count_if(all, &Verification::all_skipped);
  return absl::StrCat(
      std::ranges::count_if(all, &Verification::ok), " of ", Counted(all.size(), "problem"),
      " verified",
      unchecked > 0 ? absl::StrCat(", ", unchecked, " with every submission skipped") : "", "; ",
      Conclusion(Total(all)));
}

v1::VerifySummary Total(const std::vector<Verification>& all) {
  v1::VerifySummary total;
  total.set_ok(std::ranges::all_of(all, &Verification::ok));
  for (const Verification& one : all) {
    total.set_matched(total.matched() + one.summary.matched());
    total.set_mismatched(total.mismatched() + one.summary.mismatched());
    total.set_skipped(total.skipped() + one.summary.skipped());
    total.set_judge_errors(total.judge_errors() + one.summary.judge_errors());
  }
  return total;
}

}  // namespace juiz::client
