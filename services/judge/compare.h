#ifndef JUIZ_SERVICES_JUDGE_COMPARE_H_
#define JUIZ_SERVICES_JUDGE_COMPARE_H_

#include <optional>

#include "absl/status/statusor.h"
#include "juiz/v1/result.pb.h"
#include "services/blob/content.h"

namespace juiz {

// Compares tokens line by line, in constant memory. Case counts; the amount of space between tokens
// and blank lines at the end do not, nor a byte-order mark in the answer. Gives the first
// difference, if there is one.
absl::StatusOr<std::optional<v1::Difference>> CompareLines(const Content& answer,
                                                           const Content& output);

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_COMPARE_H_
