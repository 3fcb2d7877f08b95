// "Run with my test": a source on the caller's own input. Judge::RunOwnTest is here too.

#ifndef JUIZ_SERVICES_JUDGE_OWN_TEST_H_
#define JUIZ_SERVICES_JUDGE_OWN_TEST_H_

#include "absl/status/status.h"
#include "juiz/v1/submission.pb.h"

namespace juiz {

// RESOURCE_EXHAUSTED if it is too large, and INVALID_ARGUMENT if it asks for too much.
absl::Status CheckOwnTest(const v1::OwnTest& test);

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_OWN_TEST_H_
