// The lock of a test plan lists the files that the last build wrote. It tells them from those that
// a person wrote, and shows which of them are up to date.

#ifndef JUIZ_SERVICES_AUTHORING_TEST_PLAN_LOCK_H_
#define JUIZ_SERVICES_AUTHORING_TEST_PLAN_LOCK_H_

#include <map>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "services/problem/package.h"

namespace juiz {

// It lies among the tests, so that version control keeps both or neither.
inline constexpr char kTestLockPath[] = "data/secret/.generators.lock";

struct LockedFile {
  std::string digest;
  // The digest of all that the run which made the file depended on. It is empty if no run did.
  std::string rule;
};

struct TestLock {
  // By path.
  std::map<std::string, LockedFile> files;
  // What DigestOfGenerators and DigestOfInputRules gave.
  std::string generators;
  std::string input_rules;
};

// The digest of the plan and of the files beside it.
std::string DigestOfGenerators(const Package& package);

// The digest of all that decides whether an input is valid.
std::string DigestOfInputRules(const Package& package);

// A line that cannot be read is passed over, so that its file counts as a person's.
absl::StatusOr<TestLock> ReadTestLock(const Package& package);

PackageFile WriteTestLock(const TestLock& lock);

// "data/secret/1" and ".in.statement" for a test's file. Any other path has an empty ending.
std::pair<std::string, std::string> SplitTestPath(const std::string& path);

}  // namespace juiz

#endif  // JUIZ_SERVICES_AUTHORING_TEST_PLAN_LOCK_H_
