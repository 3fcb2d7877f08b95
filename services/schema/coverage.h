// Which of a schema's bounds a set of tests never reaches.

#ifndef JUIZ_SERVICES_SCHEMA_COVERAGE_H_
#define JUIZ_SERVICES_SCHEMA_COVERAGE_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "services/base/stream.h"
#include "services/schema/list_rules.h"
#include "services/schema/plan.h"

namespace juiz::schema {

// For one thread: give each its own, and merge them. The plan, an input's, must outlive it.
class Coverage {
 public:
  explicit Coverage(const Plan& plan);
  ~Coverage();

  // Does what Parser::Parse does, a little more slowly, and counts the input if it is valid. So it
  // can stand in for a parser, with no second reading.
  std::optional<Violation> Add(ByteSource& text, std::string& wire);

  // Counts the inputs that `other`, which has the same plan, has counted.
  void Merge(const Coverage& other);

  // A sentence for each bound, enum word and oneof member that no input reaches, in the order of
  // the fields: "no test has cities = 10000; the largest is 9999". None if no input was counted.
  // For the plan of a group, only the limits of that group's own conditions count.
  std::vector<std::string> Gaps() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_COVERAGE_H_
