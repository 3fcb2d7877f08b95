// Comparing values that are written as JSON. A JSON library would round a large integer, and would
// take many times a value's size in memory.

#ifndef JUIZ_SERVICES_JUDGE_JSON_VALUE_H_
#define JUIZ_SERVICES_JUDGE_JSON_VALUE_H_

#include "absl/strings/string_view.h"
#include "services/problem/code.h"

namespace juiz {

// Whether the text is one value, nested at most 1,000 deep. NaN, Infinity and -Infinity count, as
// they do in Python.
bool IsJson(absl::string_view text);

// Both must be JSON. Numbers are compared by value, and the order of an object's keys does not
// matter. The tolerances of `rules` apply to numbers, and its case to strings that are not keys.
bool IsSameJson(const Comparison& rules, absl::string_view expected, absl::string_view actual);

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_JSON_VALUE_H_
