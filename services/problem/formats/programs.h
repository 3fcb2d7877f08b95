// Making programs of a package's files, and saying what is expected of them.

#ifndef JUIZ_SERVICES_PROBLEM_FORMATS_PROGRAMS_H_
#define JUIZ_SERVICES_PROBLEM_FORMATS_PROGRAMS_H_

#include <set>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "juiz/v1/result.pb.h"
#include "services/problem/code.h"
#include "services/problem/package.h"

namespace juiz {

// The id of the language that the file's extension stands for, whether or not the judge has that
// language. Empty for a header, a binary or anything else.
std::string LanguageOf(absl::string_view path);

// The program that is the file or the folder at `path`. A folder's language is the one with the
// most files in it, and binaries in it are left out. An error says why it is no program.
absl::StatusOr<Code> ReadProgram(const Package& package, const std::string& path);

// If the program is one file in C or C++, adds the headers that stand in the same folder.
void AddHeadersBeside(const Package& package, Code& code);

// A file with no extension that is run as it stands: a shell or Python script, but no binary.
absl::StatusOr<Code> ReadScript(const Package& package, const std::string& path);

// Every verdict with which a solution that compiles can fail.
std::set<v1::Verdict> Failures();

// `verdicts`, and accepted.
std::set<v1::Verdict> OrAccepted(std::set<v1::Verdict> verdicts);

}  // namespace juiz

#endif  // JUIZ_SERVICES_PROBLEM_FORMATS_PROGRAMS_H_
