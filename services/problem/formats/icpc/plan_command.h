// The commands in a generators.yaml.

#ifndef JUIZ_SERVICES_PROBLEM_FORMATS_ICPC_PLAN_COMMAND_H_
#define JUIZ_SERVICES_PROBLEM_FORMATS_ICPC_PLAN_COMMAND_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "services/problem/test_plan.h"

namespace juiz {

// One of the tests that an entry of a test plan stands for.
struct PlanRepetition {
  // What "{count}" stands for. It is unset if the entry has no `count`.
  std::optional<int64_t> count;
  size_t index = 0;
  size_t total = 1;
};

// Sets the test's generator, arguments and seed from a command such as "tree.py {seed} 100".
absl::Status ReadPlanCommand(std::string command, const std::string& salt,
                             const PlanRepetition& repetition, PlannedTest& test);

// Takes the test's arguments as flags of `juiz gen`, and has the schema make it.
absl::Status ReadSchemaArguments(const PlanRepetition& repetition, PlannedTest& test);

}  // namespace juiz

#endif  // JUIZ_SERVICES_PROBLEM_FORMATS_ICPC_PLAN_COMMAND_H_
