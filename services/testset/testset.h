// Pairing inputs with answers by their names. docs/tests.md lists the layouts.

#ifndef JUIZ_SERVICES_TESTSET_TESTSET_H_
#define JUIZ_SERVICES_TESTSET_TESTSET_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"

namespace juiz {

struct TestFiles {
  // The input's path less the wrapper folders that hold every test: "2/10.in". Any bytes.
  std::string name;
  // The folders of `name`, less one such as "input": "2". Empty when the tests are flat.
  std::string group;
  // Paths, as they were given.
  std::string input;
  std::optional<std::string> answer;
  // Where the layout has the answer, or would have it, less the same wrapper folders.
  std::string answer_name;
};

struct Pairing {
  // In natural order, by group and then by name.
  std::vector<TestFiles> tests;
  // Printable lines that name answers with no input, stray files, and inputs left with no answer
  // because there are several to choose from. Past twenty of a kind, the rest are counted.
  std::vector<std::string> warnings;
};

// `files` are relative paths, in any order. Touches no disk.
Pairing PairTests(const std::vector<std::string>& files);

// Gives only those tests that the user asked for by name. Each of `named` must be among `files`,
// and is an input whatever it is called, unless it is called like an answer and `names_answers`.
// The other files serve only as answers, and no wrapper folder is taken off.
Pairing PairNamedTests(const std::vector<std::string>& files,
                       const absl::flat_hash_set<std::string>& named, bool names_answers);

// Puts tests in the order that Pairing has.
void SortTests(std::vector<TestFiles>& tests);

}  // namespace juiz

#endif  // JUIZ_SERVICES_TESTSET_TESTSET_H_
