#include "services/problem/formats/group_builder.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "services/problem/read_budget.h"

namespace juiz {
namespace {

// Equal for tests on which a solution must get the same result. Empty if that cannot be told.
std::string IdentityOf(const PackageFile* input, const PackageFile* answer,
                       const TestSettings& settings) {
  if (input == nullptr || input->digest.empty()) return "";
  if (answer != nullptr && answer->digest.empty()) return "";
  const Comparison& comparison = settings.comparison;
  std::string identity = absl::StrFormat(
      "%s %s %d %d %d %a %a", input->digest, answer == nullptr ? "" : answer->digest,
      static_cast<int>(comparison.kind), comparison.ignore_case, comparison.strict_spacing,
      comparison.absolute_tolerance.value_or(-1), comparison.relative_tolerance.value_or(-1));
  for (const auto* arguments : {&settings.checker_arguments, &settings.arguments}) {
    for (const std::string& word : *arguments)
      absl::StrAppend(&identity, " ", word.size(), ":", word);
    identity += ";";
  }
  if (settings.checkers) absl::StrAppend(&identity, "by ", absl::StrJoin(*settings.checkers, " "));
  SpendMemory(identity.size());
  return identity;
}

}  // namespace

GroupBuilder::GroupBuilder(Problem& problem, Group root) : problem_(problem) {
  problem_.groups.push_back(std::move(root));
}

size_t GroupBuilder::AddGroup(size_t parent, Group group) {
  const size_t index = problem_.groups.size();
  problem_.groups.push_back(std::move(group));
  problem_.groups[parent].members.push_back({.group = index});
  return index;
}

size_t GroupBuilder::AddTest(size_t group, Test test, const PackageFile* input,
                             const PackageFile* answer, double points) {
  const auto settings_of = [&](const Test& any) -> const TestSettings& {
    return any.settings ? *any.settings : problem_.settings;
  };
  SpendMemory(sizeof(Test) + test.name.size());
  const size_t next = problem_.tests.size();
  const bool sample = test.sample;
  size_t index = next;
  // Each output that is handed in has its own test's name.
  const bool may_share = test.files.empty() && !problem_.takes_outputs();
  if (std::string identity = may_share ? IdentityOf(input, answer, settings_of(test)) : "";
      !identity.empty()) {
    const size_t first = tests_by_identity_.try_emplace(std::move(identity), next).first->second;
    if (memberships_.insert({group, first}).second) index = first;
  }

  if (index == next) {
    test.group = problem_.groups[group].name;
    if (input != nullptr) test.input = input->content;
    if (answer != nullptr) test.answer = answer->content;
    problem_.tests.push_back(std::move(test));
  } else if (Test& first = problem_.tests[index];
             settings_of(first).validator_arguments != settings_of(test).validator_arguments) {
    first.other_settings.push_back(
        test.settings ? test.settings : std::make_shared<TestSettings>(problem_.settings));
  }
  if (sample) problem_.tests[index].sample = true;
  problem_.groups[group].members.push_back({.test = index, .points = points});
  return index;
}

}  // namespace juiz
