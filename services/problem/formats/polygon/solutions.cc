// The solutions of a Polygon package, and what their tags expect of them.

#include <algorithm>
#include <map>
#include <memory>
#include <set>

#include "services/base/text.h"
#include "services/problem/formats/polygon/parts.h"
#include "services/problem/formats/programs.h"

namespace juiz::polygon {
namespace {

// Nothing, if the tag says nothing that can be checked.
std::optional<SubmissionRule> RuleOfTag(const std::string& tag) {
  constexpr v1::Verdict kTime = v1::VERDICT_TIME_LIMIT_EXCEEDED;
  constexpr v1::Verdict kMemory = v1::VERDICT_MEMORY_LIMIT_EXCEEDED;
  // Polygon has no such verdict: testlib calls an output that is too long a presentation error.
  constexpr v1::Verdict kOutput = v1::VERDICT_OUTPUT_LIMIT_EXCEEDED;
  const std::map<std::string, std::set<v1::Verdict>> failures = {
      {"main", {}},
      {"accepted", {}},
      {"wrong-answer", {v1::VERDICT_WRONG_ANSWER, v1::VERDICT_PRESENTATION_ERROR, kOutput}},
      {"presentation-error", {v1::VERDICT_PRESENTATION_ERROR, kOutput}},
      {"time-limit-exceeded", {kTime}},
      {"time-limit-exceeded-or-accepted", {kTime}},
      {"time-limit-exceeded-or-memory-limit-exceeded", {kTime, kMemory}},
      {"memory-limit-exceeded", {kMemory}},
      {"runtime-error", {v1::VERDICT_RUNTIME_ERROR}},
      {"rejected", Failures()}};
  const auto found = failures.find(tag);
  if (found == failures.end()) return std::nullopt;
  SubmissionRule rule{.permitted = OrAccepted(found->second)};
  if (!tag.ends_with("-or-accepted")) rule.required = found->second;
  return rule;
}

// The solution's tags for the judged testset, by the name of a group. Under "" is that of the rest.
std::map<std::string, std::string> TagsOf(const Reading& reading, Node solution) {
  std::map<std::string, std::string> tags = {{"", solution.attribute("tag").value()}};
  for (const Node extra : solution.child("extra-tags").children("extra-tag")) {
    CheckReadBudget();
    const absl::string_view testset = extra.attribute("testset").value();
    if (testset.empty() || testset == reading.testset_name()) {
      tags[extra.attribute("group").value()] = extra.attribute("tag").value();
    }
  }
  return tags;
}

// A group's tag replaces the solution's own on the tests of that group.
void AddGroupRules(const Reading& reading, const std::map<std::string, std::string>& tags,
                   TestsByGroup untagged, JurySubmission& submission) {
  SubmissionRule rest{.name = "the other tests", .permitted = submission.permitted};
  for (const auto& [group, tag] : tags) {
    if (group.empty()) continue;
    const std::string where = absl::StrCat(submission.code.name, ": the tag ", Quoted(tag),
                                           " on the group ", Quoted(group));
    auto tests = untagged.extract(group);
    if (!tests) {
      reading.Notice(where, " is ignored, as the group has no tests");
      continue;
    }
    std::optional<SubmissionRule> rule = RuleOfTag(tag);
    if (!rule) {
      reading.Notice(where, " permits any verdict");
      rule = SubmissionRule{.permitted = OrAccepted(Failures())};
    }
    rule->name = "group " + Printable(group);
    rule->tests = std::move(tests.mapped());
    submission.permitted.insert(rule->permitted.begin(), rule->permitted.end());
    submission.rules.push_back(std::make_shared<SubmissionRule>(*std::move(rule)));
  }
  // A rule with no tests would cover them all.
  if (submission.rules.empty() || untagged.empty()) return;
  for (auto& [group, tests] : untagged) rest.tests.merge(tests);
  submission.rules.push_back(std::make_shared<SubmissionRule>(std::move(rest)));
}

// Polygon runs such a solution as a whole program, where Juiz gives it a compile error.
bool LacksGrader(const Reading& reading, const Code& code) {
  const Language& language = *reading.languages.Find(code.language);
  const auto serves_it = [&](const Language& other) {
    return other.family == language.family && reading.problem.included.contains(other.id);
  };
  return reading.problem.needs_grader && language.supported &&
         std::ranges::none_of(reading.languages.known(), serves_it);
}

}  // namespace

std::optional<Code> ReadSolutions(const Reading& reading, const TestsByGroup& groups) {
  std::optional<Code> main;
  for (const Node node : reading.root.child("assets").child("solutions").children("solution")) {
    absl::StatusOr<Code> code = ReadSource(reading, node);
    if (!code.ok()) {
      reading.Notice("a solution is passed over: ", code.status().message());
      continue;
    }
    const std::string label = node.attribute("tag").value();
    if (label == "main" && !main) main = *code;
    const std::map<std::string, std::string> tags = TagsOf(reading, node);
    const std::optional<SubmissionRule> overall = RuleOfTag(tags.at(""));
    if (!overall) {
      reading.Notice(code->name, " is passed over: its tag is ", Quoted(tags.at("")));
    } else if (LacksGrader(reading, *code)) {
      reading.Notice(code->name, " is passed over: there is no grader for its language");
    } else {
      JurySubmission submission{.code = *std::move(code),
                                .label = label,
                                .over_all_tests = true,
                                .permitted = overall->permitted,
                                .required = overall->required};
      SpendMemory(sizeof(JurySubmission));
      if (tags.size() > 1) {
        // The rules share out all the tests among their sets.
        constexpr size_t kBytesPerTest = 48;
        SpendMemory(reading.problem.tests.size() * kBytesPerTest);
        AddGroupRules(reading, tags, groups, submission);
      }
      reading.problem.submissions.push_back(std::move(submission));
    }
  }
  return main;
}

}  // namespace juiz::polygon
