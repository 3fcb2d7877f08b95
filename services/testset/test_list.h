#ifndef JUIZ_SERVICES_TESTSET_TEST_LIST_H_
#define JUIZ_SERVICES_TESTSET_TEST_LIST_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/testset/file_tree.h"
#include "services/testset/testset.h"

namespace juiz {

// The tests that a command line names.
struct TestList {
  // `arguments` is any mix of files, folders and archives. A file is an input whatever its name, a
  // pipe too, and its answer is looked for beside it; but files named like answers are answers when
  // inputs are named with them, as by a shell's "*". Links may leave a folder. Finding no test is
  // an error.
  static absl::StatusOr<TestList> Find(const std::vector<std::string>& arguments);

  // In natural order, by group and then by name; a test named twice is here once. `input` and
  // `answer` are paths on disk, valid while the list lives. Each `name` is distinct, and so is each
  // `answer_name`, which is relative and has no "..".
  std::vector<TestFiles> tests;
  // Printable lines.
  std::vector<std::string> warnings;
  // Keeps unpacked archives on disk.
  std::vector<FileTree> trees;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_TESTSET_TEST_LIST_H_
