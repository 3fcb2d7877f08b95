// Building the tests that a package's plan lists.

#ifndef JUIZ_SERVICES_AUTHORING_TEST_PLAN_BUILD_H_
#define JUIZ_SERVICES_AUTHORING_TEST_PLAN_BUILD_H_

#include "absl/status/statusor.h"
#include "services/authoring/jury_runs.h"
#include "services/authoring/test_plan/changes.h"
#include "services/store/draft.h"

namespace juiz {

struct BuildOptions {
  // Whether to make even the tests that are up to date.
  bool rebuilds = false;
  // Whether each input that is to be written must pass the package's validators and its schema.
  bool validates = false;
};

// Makes the tests of the plan in `package`, which lies in no wrapper folder. What is made is kept
// in `draft`. It blocks its caller, which must not be a slot. The errors are those of the
// BuildTests call.
absl::StatusOr<TestBuild> BuildTests(const Package& package, const BuildOptions& options,
                                     Draft& draft, JuryRuns& runs);

}  // namespace juiz

#endif  // JUIZ_SERVICES_AUTHORING_TEST_PLAN_BUILD_H_
