#include "services/judge/input_rules.h"

#include <algorithm>

#include "services/base/status.h"
#include "services/base/text.h"
#include "services/blob/text_reader.h"
#include "services/schema/strict.h"

namespace juiz {
namespace {

Outcome Broke(const schema::Violation& violation) {
  return {.verdict = v1::VERDICT_INVALID_INPUT, .message = ToString(violation)};
}

class RulesExecution final : public Execution {
 public:
  RulesExecution(std::shared_ptr<InputRules> rules, std::unique_ptr<Execution> next)
      : rules_(std::move(rules)), next_(std::move(next)) {}

  v1::TestResult Run(const ReadyTest& test, Content& output) const override {
    const Outcome outcome = rules_->Check(test);
    return outcome.ended_well() ? next_->Run(test, output) : ResultOf(outcome);
  }

 private:
  const std::shared_ptr<InputRules> rules_;
  const std::unique_ptr<Execution> next_;
};

}  // namespace

absl::StatusOr<std::shared_ptr<InputRules>> InputRules::Open(const LoadedProblem& loaded,
                                                             bool strict, bool problem_tests) {
  std::shared_ptr<InputRules> rules(new InputRules);
  if (strict) rules->strict_ = loaded.schema;
  rules->problem_tests_ = problem_tests;
  for (const std::string& name : loaded.schema->input().groups) {
    JUIZ_ASSIGN_OR_RETURN(auto schema, loaded.schema->ForGroup(name));
    rules->groups_.push_back(std::make_unique<GroupRules>(std::move(schema)));
  }
  for (const Group& group : loaded.problem.groups) {
    for (const Member& member : group.members) {
      if (member.test && problem_tests)
        rules->groups_of_tests_[loaded.problem.tests[*member.test].name].insert(group.name);
    }
  }
  return rules;
}

Outcome InputRules::Check(const ReadyTest& test) {
  if (strict_ != nullptr) {
    const absl::StatusOr<std::string> bytes = test.input.ReadAll();
    if (!bytes.ok()) return JudgeError(bytes.status());
    if (const auto violation = schema::CheckStrictly(strict_->input(), *bytes))
      return Broke(*violation);
  }
  std::set<std::string> names = {test.test.group};
  if (const auto own = groups_of_tests_.find(test.test.name); own != groups_of_tests_.end())
    names.insert(own->second.begin(), own->second.end());
  for (const std::unique_ptr<GroupRules>& group : groups_) {
    const schema::Plan& plan = group->schema->input();
    if (std::ranges::none_of(
            names, [&](const std::string& name) { return schema::LiesIn(name, plan.group); }))
      continue;
    schema::Coverage coverage(plan);
    TextReader text(test.input);
    std::string wire;
    const std::optional<schema::Violation> violation = coverage.Add(text, wire);
    const std::lock_guard lock(mutex_);
    group->has_tests = true;
    if (!text.status().ok()) return JudgeError(text.status());
    if (violation) return Broke(*violation);
    group->coverage.Merge(coverage);
  }
  return {};
}

std::vector<std::string> InputRules::Gaps() const {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> gaps;
  for (const std::unique_ptr<GroupRules>& group : groups_) {
    const std::string& name = group->schema->input().group;
    if (!group->has_tests && problem_tests_) gaps.push_back("no test is in the group " + name);
    for (const std::string& gap : group->coverage.Gaps())
      gaps.push_back(absl::StrCat("in the group ", name, ", ", gap));
  }
  return gaps;
}

std::unique_ptr<Execution> MakeRulesExecution(std::shared_ptr<InputRules> rules,
                                              std::unique_ptr<Execution> next) {
  return std::make_unique<RulesExecution>(std::move(rules), std::move(next));
}

}  // namespace juiz
