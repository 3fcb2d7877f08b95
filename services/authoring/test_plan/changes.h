// Which files a build of a test plan writes and removes.

#ifndef JUIZ_SERVICES_AUTHORING_TEST_PLAN_CHANGES_H_
#define JUIZ_SERVICES_AUTHORING_TEST_PLAN_CHANGES_H_

#include <map>
#include <string>
#include <vector>

#include "juiz/v1/problem.pb.h"
#include "services/authoring/test_plan/lock.h"
#include "services/problem/package.h"

namespace juiz {

struct BuiltFile {
  PackageFile file;
  // As in a LockedFile.
  std::string rule;
};

// By path, or by ending where they are the files of one test.
using BuiltFiles = std::map<std::string, BuiltFile>;

// What a package must undergo to hold the tests of its plan.
struct TestBuild {
  // The lock comes last.
  std::vector<v1::FileChange> changes;
  // Those that the changes write.
  Package files;
  std::vector<std::string> notices;
  v1::BuildSummary summary;
};

// Adds to `build` the changes that give the package these files, and rid it of the locked ones that
// are not among them. A test is left whole if that would change a file which a person wrote, since
// its input and its answer belong together. `input_rules` goes into the new lock.
void ListChanges(const Package& package, const TestLock& lock, const BuiltFiles& wanted,
                 const std::string& input_rules, TestBuild& build);

}  // namespace juiz

#endif  // JUIZ_SERVICES_AUTHORING_TEST_PLAN_CHANGES_H_
