#ifndef JUIZ_SERVICES_PROBLEM_PLUGIN_PACKAGE_H_
#define JUIZ_SERVICES_PROBLEM_PLUGIN_PACKAGE_H_

#include <filesystem>

#include "absl/status/statusor.h"
#include "services/language/registry.h"
#include "services/problem/package.h"
#include "services/problem/problem.h"

namespace juiz {

// Copies of the files in a plugin's folder, but for its libraries.
absl::StatusOr<Package> ReadPluginFiles(const std::filesystem::path& folder);

// Reads a folder in the ICPC layout that has a juiz.yaml, as docs/plugins.md describes it. The
// folder's name is the id. The problem does not change when the folder's files are replaced. An
// error names the file at fault.
absl::StatusOr<Problem> ReadPluginPackage(const std::filesystem::path& folder,
                                          const LanguageRegistry& languages);

}  // namespace juiz

#endif  // JUIZ_SERVICES_PROBLEM_PLUGIN_PACKAGE_H_
