#ifndef JUIZ_SERVICES_SCHEMA_GENERATE_PATTERN_WRITER_H_
#define JUIZ_SERVICES_SCHEMA_GENERATE_PATTERN_WRITER_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "services/schema/outline.h"
#include "services/schema/pattern.h"

namespace juiz::schema {

// Makes words of a given length that match a pattern, which must outlive it.
class PatternWriter {
 public:
  PatternWriter(const Pattern& pattern, std::string letters);

  bool HasLength(int64_t length) const { return CanEnd(Pattern::kStart, length); }

  // From the least to the greatest length in `range` that a word can have.
  Range Lengths(Range range) const;

  // The length must be possible. `pick` gives a number from 0 to below its argument.
  std::string Write(int64_t length, absl::FunctionRef<int64_t(int64_t)> pick) const;

 private:
  // Whether just that many more letters can end a word.
  bool CanEnd(int state, int64_t length) const;

  const Pattern& pattern_;
  const std::string letters_;
  // By a length, and then by a state. Past the last, they go round from `cycle_start_`.
  std::vector<std::vector<bool>> can_end_;
  int64_t cycle_start_ = 0;
};

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_GENERATE_PATTERN_WRITER_H_
