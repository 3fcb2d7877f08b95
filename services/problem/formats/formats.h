// One importer for each format. The package's paths start at the problem's own folder, and the
// problem comes with nothing but the title to keep if the package gives none.

#ifndef JUIZ_SERVICES_PROBLEM_FORMATS_FORMATS_H_
#define JUIZ_SERVICES_PROBLEM_FORMATS_FORMATS_H_

#include "absl/status/status.h"
#include "services/problem/package.h"
#include "services/problem/problem.h"

namespace juiz {

absl::Status ImportBareTests(const Package& package, Problem& problem);
absl::Status ImportBoca(const Package& package, Problem& problem);
absl::Status ImportCms(const Package& package, Problem& problem);
absl::Status ImportIcpc(const Package& package, Problem& problem);
absl::Status ImportPolygon(const Package& package, Problem& problem);

}  // namespace juiz

#endif  // JUIZ_SERVICES_PROBLEM_FORMATS_FORMATS_H_
