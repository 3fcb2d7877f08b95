// What a source's name and text say of its part in a program. This only sorts a student's files:
// the server decides the language, and may know more of them.

#ifndef JUIZ_CLIENT_GRADE_SOURCE_TEXT_H_
#define JUIZ_CLIENT_GRADE_SOURCE_TEXT_H_

#include <string>

#include "absl/strings/string_view.h"

namespace juiz::client {

enum class SourceKind { kOther, kC, kCpp, kGo, kJava, kJavaScript, kPascal, kPython, kRust };

SourceKind KindOfSource(const std::string& path);

// Whether a program of this kind is made of all its sources, and not of those that it imports.
bool IsLinked(SourceKind kind);

// For a kind that is linked: whether the text has a main function, or is a Pascal program.
bool HasEntryPoint(SourceKind kind, absl::string_view text);

// Whether `word` is in the text, and is not part of a longer name there.
bool MentionsWord(absl::string_view text, absl::string_view word);

// Whether a line of Python or JavaScript imports the module.
bool ImportsModule(absl::string_view text, absl::string_view module);

// Whether C or C++ text has an #include, in quotes, of a file with this name.
bool IncludesFile(absl::string_view text, const std::string& name);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_GRADE_SOURCE_TEXT_H_
