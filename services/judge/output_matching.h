// Finding which test each of a contestant's outputs belongs to.

#ifndef JUIZ_SERVICES_JUDGE_OUTPUT_MATCHING_H_
#define JUIZ_SERVICES_JUDGE_OUTPUT_MATCHING_H_

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/judge/output_files.h"
#include "services/language/registry.h"
#include "services/problem/problem.h"
#include "services/testset/file_tree.h"

namespace juiz {

struct MatchedOutputs {
  // By the name of a test.
  std::map<std::string, Content> by_test;
  // Lines for the contestant, which name the files that belong to no test.
  std::string warnings;
  // These keep the files on disk.
  std::shared_ptr<const OutputFiles> given;
  std::vector<FileTree> archives;
};

// Unpacks the archives among the files, and matches names as docs/kinds.md says. INVALID_ARGUMENT
// is the contestant's fault, and says how to mend it.
absl::StatusOr<MatchedOutputs> MatchOutputs(const Problem& problem,
                                            const LanguageRegistry& languages,
                                            std::shared_ptr<const OutputFiles> given);

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_OUTPUT_MATCHING_H_
