// How a problem's outputs are checked, as one program that each format can adapt.

#ifndef JUIZ_SERVICES_AUTHORING_EXPORT_CHECKING_H_
#define JUIZ_SERVICES_AUTHORING_EXPORT_CHECKING_H_

#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "services/authoring/export/subtasks.h"
#include "services/authoring/export/writing.h"

namespace juiz::exporting {

// Whether no test has a checker, and the comparison of each is one that `fits`.
bool OnlyCompares(const Writing& writing, absl::FunctionRef<bool(const Comparison&)> fits);

struct Checking {
  // The problem's checker or, if it has none, a program that makes its comparisons.
  JuryProgram checker;
  // By the index of a test, what the checker is told.
  std::vector<Words> flags;
};

// Refuses a problem that has several checkers.
absl::StatusOr<Checking> FindChecking(const Writing& writing);

// The checker, for a convention that tells it nothing of a test but the files. It is one C++ source
// unless it followed that convention already.
absl::StatusOr<Code> CheckerWithoutFlags(const Writing& writing, const Scoring& scoring,
                                         Convention convention);

}  // namespace juiz::exporting

#endif  // JUIZ_SERVICES_AUTHORING_EXPORT_CHECKING_H_
