#ifndef JUIZ_SERVICES_PROBLEM_IMPORTER_H_
#define JUIZ_SERVICES_PROBLEM_IMPORTER_H_

#include <string>

#include "absl/status/statusor.h"
#include "services/language/registry.h"
#include "services/problem/package.h"
#include "services/problem/problem.h"
#include "services/problem/read_budget.h"

namespace juiz {

// Finds which of the formats in docs/packages.md the package has, and reads it. The problem may lie
// in a wrapper folder. `name`, that of the package's folder or archive, is the title if the package
// gives none; the id is left empty. Nothing is run, and no test is read: what must be run is listed
// in the problem's chores, less those whose results the package holds (see chores.h).
//
// INVALID_ARGUMENT names the file at fault, or the kind of problem that is not supported. The
// other errors are those of ReadWithin.
absl::StatusOr<Problem> ReadPackage(const Package& package, const LanguageRegistry& languages,
                                    const std::string& name, const ReadBudget& budget = {});

// The same, but it also takes a package whose author is still at work: one with no tests, or with
// an empty group or a missing answer. A notice then says why ReadPackage refuses it.
absl::StatusOr<Problem> ReadUnfinishedPackage(const Package& package,
                                              const LanguageRegistry& languages,
                                              const std::string& name,
                                              const ReadBudget& budget = {});

// The files of an ICPC package, out of any wrapper folder. Any other package gives none.
Package UnwrapIcpcPackage(const Package& package);

// An importer finds this file in a package whose tests may be unfinished.
inline constexpr char kUnfinishedMark[] = ".juiz/unfinished";

}  // namespace juiz

#endif  // JUIZ_SERVICES_PROBLEM_IMPORTER_H_
