// A submission's files, as a compiler is given them.

#ifndef JUIZ_SERVICES_RUNNER_PROGRAM_SOURCES_H_
#define JUIZ_SERVICES_RUNNER_PROGRAM_SOURCES_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "services/base/api_limits.h"
#include "services/language/language.h"
#include "services/problem/code.h"

namespace juiz {

// The limits of one compile. They are above those of a submission, to leave room for jury code and
// for the files that a problem includes.
inline constexpr int64_t kMaxSourceBytes = 16 * kMaxSubmittedBytes;
inline constexpr int kMaxSourceFiles = 4 * kMaxSubmittedFiles;

// Whether a source may have this path: a relative one, not too long, with no empty part, . or ..
bool IsPlainPath(absl::string_view name);

// Whether the two paths are the same, or one is a folder that leads to the other.
bool Clash(const std::string& a, const std::string& b);

// Gives the files as a compiler is to see them, with their contents in memory. Sources and headers
// lose their byte-order marks and CRs. The main file, which is first, gets one of the language's
// extensions. It is renamed "solution" if `rename_main`, or if a tool could misread its name.
// INVALID_ARGUMENT is the submitter's fault, and says why.
absl::StatusOr<std::vector<CodeFile>> PlaceSources(const Language& language,
                                                   const std::vector<CodeFile>& files,
                                                   bool rename_main = false);

// What the placeholders for the sources stand for in a compile command.
Placeholders NameSources(const Language& language, const std::vector<CodeFile>& sources);

// The files that are there to be read at run time: all but sources, headers and companions. Those
// under the main file's folder are also there by their paths from it.
std::vector<CodeFile> DataAmong(const Language& language, const std::vector<CodeFile>& files);

}  // namespace juiz

#endif  // JUIZ_SERVICES_RUNNER_PROGRAM_SOURCES_H_
