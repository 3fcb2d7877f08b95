#ifndef JUIZ_SERVICES_JUDGE_INPUT_RULES_H_
#define JUIZ_SERVICES_JUDGE_INPUT_RULES_H_

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/judge/loaded_problem.h"
#include "services/judge/pipeline.h"
#include "services/schema/coverage.h"

namespace juiz {

// What a validation asks of an input beyond the schema's common rules: those of its test's groups
// and, if it is strict, the plain form. Thread-safe.
class InputRules {
 public:
  // The problem has a schema.
  static absl::StatusOr<std::shared_ptr<InputRules>> Open(const LoadedProblem& loaded, bool strict,
                                                          bool problem_tests);

  // It ends well, or says why the input is invalid.
  Outcome Check(const ReadyTest& test);

  // A sentence for each limit of a group that none of its tests reaches.
  std::vector<std::string> Gaps() const;

 private:
  struct GroupRules {
    explicit GroupRules(std::shared_ptr<const schema::Schema> own)
        : schema(std::move(own)), coverage(schema->input()) {}

    const std::shared_ptr<const schema::Schema> schema;
    schema::Coverage coverage;
    bool has_tests = false;
  };

  InputRules() = default;

  // Null unless the validation is strict.
  std::shared_ptr<const schema::Schema> strict_;
  bool problem_tests_ = false;
  // By the name of one of the problem's own tests. A test may stand in several groups.
  std::map<std::string, std::set<std::string>> groups_of_tests_;
  mutable std::mutex mutex_;
  std::vector<std::unique_ptr<GroupRules>> groups_;
};

// Gives `next` the inputs that meet the rules.
std::unique_ptr<Execution> MakeRulesExecution(std::shared_ptr<InputRules> rules,
                                              std::unique_ptr<Execution> next);

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_INPUT_RULES_H_
