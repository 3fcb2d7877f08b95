// One importer for each format. The package's paths start at the problem's own folder. The problem
// is empty but for a title, which stays if the package gives none.

#ifndef JUIZ_SERVICES_PROBLEM_FORMATS_FORMATS_H_
#define JUIZ_SERVICES_PROBLEM_FORMATS_FORMATS_H_

#include "absl/status/status.h"
#include "services/language/registry.h"
#include "services/problem/package.h"
#include "services/problem/problem.h"

namespace juiz {

absl::Status ImportBareTests(const Package& package, const LanguageRegistry& languages,
                             Problem& problem);
absl::Status ImportBoca(const Package& package, const LanguageRegistry& languages,
                        Problem& problem);
absl::Status ImportCms(const Package& package, const LanguageRegistry& languages, Problem& problem);
absl::Status ImportDmoj(const Package& package, const LanguageRegistry& languages,
                        Problem& problem);
absl::Status ImportIcpc(const Package& package, const LanguageRegistry& languages,
                        Problem& problem);
absl::Status ImportPolygon(const Package& package, const LanguageRegistry& languages,
                           Problem& problem);

}  // namespace juiz

#endif  // JUIZ_SERVICES_PROBLEM_FORMATS_FORMATS_H_
