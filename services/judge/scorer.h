#ifndef JUIZ_SERVICES_JUDGE_SCORER_H_
#define JUIZ_SERVICES_JUDGE_SCORER_H_

#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "juiz/v1/result.pb.h"

namespace juiz {

// Whether the verdict counts against the solution or the test, as unchecked and skipped do not.
bool IsFailure(v1::Verdict verdict);

// To six places, so that thirds of 100 add up to 100.
double RoundPoints(double points);

// Adds a test to the group's counts, worst verdict, time and memory.
void CountInGroup(const v1::TestResult& result, v1::GroupResult& group);

// Sums up results, given in the order of their tests. Groups share 100 points evenly, and one earns
// its share when all its tests are accepted. Memory grows with groups, not with tests.
class Scorer {
 public:
  // RESOURCE_EXHAUSTED past the limit on groups.
  absl::Status Add(const v1::TestResult& result);

  v1::Summary Finish();

 private:
  v1::Summary summary_;
  absl::flat_hash_map<std::string, v1::GroupResult*> groups_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_SCORER_H_
