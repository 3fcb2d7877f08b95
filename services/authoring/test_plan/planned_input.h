// Making the input of one planned test.

#ifndef JUIZ_SERVICES_AUTHORING_TEST_PLAN_PLANNED_INPUT_H_
#define JUIZ_SERVICES_AUTHORING_TEST_PLAN_PLANNED_INPUT_H_

#include <map>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "services/authoring/jury_runs.h"
#include "services/problem/test_plan.h"

namespace juiz {

struct MadeFiles {
  // By ending. The input is among them.
  std::map<std::string, Content> files;
  // Whether the limit on bytes kept the schema's input smaller than its size asks for.
  bool capped = false;
};

// Both block their caller, which must not be a slot. FAILED_PRECONDITION if no input comes of it.
absl::StatusOr<MadeFiles> RunPlannedGenerator(const Code& generator, const PlannedTest& test,
                                              JuryRuns& runs);
absl::StatusOr<MadeFiles> MakeFromSchema(std::shared_ptr<const LoadedProblem> loaded,
                                         const v1::Inputs& inputs, JuryRuns& runs);

// The test's command, with its seed filled in.
std::string DescribeCommand(const PlannedTest& test);

}  // namespace juiz

#endif  // JUIZ_SERVICES_AUTHORING_TEST_PLAN_PLANNED_INPUT_H_
