// Making programs of a package's files, and saying what is expected of them.

#ifndef JUIZ_SERVICES_PROBLEM_FORMATS_PROGRAMS_H_
#define JUIZ_SERVICES_PROBLEM_FORMATS_PROGRAMS_H_

#include <set>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "juiz/v1/result.pb.h"
#include "services/language/registry.h"
#include "services/problem/code.h"
#include "services/problem/package.h"

namespace juiz {

// The id of the language that the file's extension stands for, whether or not the judge has that
// language. Empty for a header, a binary or anything else.
std::string LanguageOf(const LanguageRegistry& languages, absl::string_view path);

// Whether the extension, though a language's, is more often that of a file which serves other
// sources, such as make's list of dependencies or a plot.
bool IsLikelyAuxiliary(absl::string_view path);

// Whether the language with this id is in the family of C or of C++.
bool IsCOrCpp(const LanguageRegistry& languages, const std::string& id);

// The program that is the file or the folder at `path`. A folder's language is the one with the
// most files in it, and binaries in it are left out. But a folder with a script named build or run
// is built and started by those. An error says why it is no program.
absl::StatusOr<Code> ReadProgram(const Package& package, const LanguageRegistry& languages,
                                 const std::string& path);

// Adds a file to those of a program, and counts its memory against the budget for reading.
void AddFile(std::vector<CodeFile>& files, CodeFile file);

// Puts first the file at which a program in `code.language` starts: __main__, or else main in any
// case, or else the first of that language.
void PutMainFileFirst(const LanguageRegistry& languages, Code& code);

// If the program is one file in C or C++, adds the headers that stand in the same folder.
void AddHeadersBeside(const Package& package, const LanguageRegistry& languages, Code& code);

// The script at `path`, in the language that its `#!` line names, or else in the shell's. A binary
// is refused.
absl::StatusOr<Code> ReadScript(const Package& package, const LanguageRegistry& languages,
                                const std::string& path);

// Every verdict with which a solution that compiles can fail.
std::set<v1::Verdict> Failures();

// `verdicts`, and accepted.
std::set<v1::Verdict> OrAccepted(std::set<v1::Verdict> verdicts);

}  // namespace juiz

#endif  // JUIZ_SERVICES_PROBLEM_FORMATS_PROGRAMS_H_
