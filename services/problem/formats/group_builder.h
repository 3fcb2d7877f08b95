#ifndef JUIZ_SERVICES_PROBLEM_FORMATS_GROUP_BUILDER_H_
#define JUIZ_SERVICES_PROBLEM_FORMATS_GROUP_BUILDER_H_

#include <cstddef>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "services/problem/package.h"
#include "services/problem/problem.h"

namespace juiz {

// The score of a solution that is accepted, where a format gives none.
inline constexpr double kFullScore = 100;

// Fills a problem's groups and tests, in the order in which they are to be judged.
class GroupBuilder {
 public:
  static constexpr size_t kRoot = 0;

  // `problem`, which has no groups yet, must outlive it.
  GroupBuilder(Problem& problem, Group root);

  // Returns the index of the new group.
  size_t AddGroup(size_t parent, Group group);

  // Makes `test`, with these files, a member of the group, and returns its index. Either file may
  // be null. If another group has a test with the same digests that is judged the same way, that
  // one is the member instead.
  size_t AddTest(size_t group, Test test, const PackageFile* input, const PackageFile* answer,
                 double points = 0);

 private:
  Problem& problem_;
  absl::flat_hash_map<std::string, size_t> tests_by_identity_;
  // Each is a group and a test.
  absl::flat_hash_set<std::pair<size_t, size_t>> memberships_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_PROBLEM_FORMATS_GROUP_BUILDER_H_
