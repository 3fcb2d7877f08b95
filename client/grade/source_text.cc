#include "client/grade/source_text.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"

namespace juiz::client {
namespace {

constexpr size_t kNowhere = absl::string_view::npos;

size_t FindWord(absl::string_view text, absl::string_view word, size_t from = 0) {
  const auto is_in_name = [&](size_t at) {
    return at < text.size() && (absl::ascii_isalnum(text[at]) || text[at] == '_');
  };
  size_t at = text.find(word, from);
  while (at != kNowhere && (is_in_name(at - 1) || is_in_name(at + word.size())))
    at = text.find(word, at + 1);
  return at;
}

// For the languages that write them as C does.
std::string WithoutCommentsAndStrings(absl::string_view text) {
  std::string code;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text.substr(at, 2) == "//") {
      at = std::min(text.find('\n', at), text.size());
    } else if (text.substr(at, 2) == "/*") {
      at = std::min(text.find("*/", at + 2), text.size()) + 1;
    } else if (text[at] == '"') {
      for (++at; at < text.size() && text[at] != '"' && text[at] != '\n'; ++at)
        at += text[at] == '\\';
    } else {
      code += text[at];
      continue;
    }
    code += ' ';
  }
  return code;
}

}  // namespace

SourceKind KindOfSource(const std::string& path) {
  using enum SourceKind;
  constexpr std::pair<absl::string_view, SourceKind> kEndings[] = {
      {".c", kC},           {".c++", kCpp},        {".cc", kCpp},     {".cpp", kCpp},
      {".cxx", kCpp},       {".go", kGo},          {".java", kJava},  {".cjs", kJavaScript},
      {".js", kJavaScript}, {".mjs", kJavaScript}, {".dpr", kPascal}, {".pas", kPascal},
      {".pp", kPascal},     {".py", kPython},      {".py3", kPython}, {".rs", kRust}};
  for (const auto& [ending, kind] : kEndings) {
    if (absl::EndsWithIgnoreCase(path, ending)) return kind;
  }
  return kOther;
}

bool IsLinked(SourceKind kind) {
  return kind != SourceKind::kOther && kind != SourceKind::kJavaScript &&
         kind != SourceKind::kPython;
}

bool HasEntryPoint(SourceKind kind, absl::string_view text) {
  if (kind == SourceKind::kPascal)
    return !MentionsWord(absl::AsciiStrToLower(text), "implementation");
  const std::string code = WithoutCommentsAndStrings(text);
  for (size_t at = FindWord(code, "main"); at != kNowhere; at = FindWord(code, "main", at + 1)) {
    const size_t next = code.find_first_not_of(" \t\r\n", at + 4);
    if (next != kNowhere && code[next] == '(' && (at == 0 || code[at - 1] != '.')) return true;
  }
  return false;
}

bool MentionsWord(absl::string_view text, absl::string_view word) {
  return FindWord(text, word) != kNowhere;
}

bool ImportsModule(absl::string_view text, absl::string_view module) {
  for (absl::string_view line : absl::StrSplit(text, '\n')) {
    line = line.substr(0, std::min(line.find('#'), line.find("//")));
    const size_t keyword = std::min(FindWord(line, "import"), FindWord(line, "require"));
    if (keyword == kNowhere) continue;
    // In "from helper import solve", the last name is seldom a module.
    if (absl::StartsWith(line, "from ")) line = line.substr(0, keyword);
    if (MentionsWord(line, module)) return true;
  }
  return false;
}

bool IncludesFile(absl::string_view text, const std::string& name) {
  for (absl::string_view line : absl::StrSplit(text, '\n')) {
    line = absl::StripLeadingAsciiWhitespace(line.substr(0, line.find("//")));
    if (absl::StartsWith(line, "#") &&
        (absl::StrContains(line, "\"" + name + "\"") || absl::StrContains(line, "/" + name + "\"")))
      return true;
  }
  return false;
}

}  // namespace juiz::client
