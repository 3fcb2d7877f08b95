#include "services/problem/formats/programs.h"

#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/blob/text_reader.h"
#include "services/problem/package_files.h"
#include "services/problem/read_budget.h"
#include "services/testset/naming.h"

namespace juiz {
namespace {

// The words of a command are matched against the names of files.
constexpr size_t kMaxCommandBytes = 16 * kKiB;

bool IsOneOf(absl::string_view word, absl::string_view words) {
  return absl::c_linear_search(SplitWords(words), word);
}

std::string FirstLine(const Content& content) {
  CheckReadBudget();
  ContentReader reader(content);
  const absl::string_view start = absl::StripPrefix(reader.Next(), kByteOrderMark).substr(0, 256);
  return std::string(start.substr(0, start.find('\n')));
}

bool IsBinary(const CodeFile& file) {
  return IsOneOf(ExtensionOf(file.name), ".exe .o .class .pyc .gch") ||
         absl::StartsWith(FirstLine(file.content), "\177ELF");
}

// The words of the line, if it starts with "#!".
Words InterpreterWords(const std::string& first_line) {
  return first_line.starts_with("#!") ? SplitWords(first_line.substr(2)) : Words();
}

// The patterns of the sources that `script` compiles into "run". None if it does anything else, or
// has a flag that could change what the program does. The standard that it names goes into `flags`.
std::vector<std::string> PlainlyCompiled(const LanguageRegistry& languages,
                                         absl::string_view script, Words& flags) {
  std::vector<std::string> command;
  for (const absl::string_view line : absl::StrSplit(script, '\n')) {
    std::vector<std::string> words = SplitWords(line);
    if (words.empty() || words[0][0] == '#') continue;
    if (line.size() > kMaxCommandBytes || line.find_first_of(";|&$`<>") != line.npos) return {};
    if (IsOneOf(words[0], "set chmod exit")) continue;
    if (!command.empty() || !IsOneOf(words[0], "gcc g++ cc c++ clang clang++")) return {};
    command = std::move(words);
  }
  std::vector<std::string> sources;
  bool makes_run = false;
  for (size_t i = 1; i < command.size(); ++i) {
    const absl::string_view word = absl::StripPrefix(command[i], "./");
    if (word == "-o" && i + 1 < command.size()) {
      makes_run = IsOneOf(command[++i], "run ./run");
    } else if (IsCOrCpp(languages, LanguageOf(languages, word))) {
      sources.emplace_back(word);
    } else if (absl::StartsWith(word, "-std=")) {
      flags.emplace_back(word);
    } else if (!absl::StartsWith(word, "-O") &&
               !IsOneOf(word, "-g -s -static -pipe -pedantic -lm -I. -Wall -Wextra -Wshadow")) {
      return {};
    }
  }
  return makes_run ? sources : std::vector<std::string>();
}

// Leaves only the sources that the folder's build script names.
absl::Status FollowBuildScript(const Package& package, const LanguageRegistry& languages,
                               const std::string& folder, Code& code) {
  std::vector<std::string> sources;
  if (package.contains(folder + "build")) {
    JUIZ_ASSIGN_OR_RETURN(const std::string script, ReadText(package, folder + "build"));
    sources = PlainlyCompiled(languages, script, code.flags);
    SpendMemory(code.flags);
  }
  if (sources.empty()) {
    return Refuse(code.name, ": a program with its own build or run script is not supported; ",
                  "remove the script, and Juiz builds the sources");
  }
  std::erase_if(code.files, [&](const CodeFile& file) {
    const auto names_it = [&](const std::string& pattern) {
      CheckReadBudget();
      return fnmatch(pattern.c_str(), file.name.c_str(), FNM_PATHNAME) == 0;
    };
    return IsOneOf(file.name, "build run") ||
           (!LanguageOf(languages, file.name).empty() && std::ranges::none_of(sources, names_it));
  });
  return absl::OkStatus();
}

}  // namespace

std::string LanguageOf(const LanguageRegistry& languages, absl::string_view path) {
  CheckReadBudget();
  const Language* language = languages.FindByFile(path);
  return language == nullptr ? "" : language->id;
}

bool IsCOrCpp(const LanguageRegistry& languages, const std::string& id) {
  const Language* language = languages.Find(id);
  return language != nullptr && IsOneOf(language->family, "c cpp");
}

absl::StatusOr<Code> ReadProgram(const Package& package, const LanguageRegistry& languages,
                                 const std::string& path) {
  Code code{.name = std::string(absl::StripSuffix(path, "/"))};
  if (code.name == path) {
    JUIZ_ASSIGN_OR_RETURN(const PackageFile* file, NeedFile(package, path));
    AddFile(code.files, {std::string(NameOf(path)), file->content});
  } else {
    for (const auto& [inner, file] : FilesUnder(package, path)) {
      AddFile(code.files, {inner.substr(path.size()), file.content});
    }
    std::erase_if(code.files, IsBinary);
    const auto is_script = [](const CodeFile& file) { return IsOneOf(file.name, "build run"); };
    if (std::ranges::any_of(code.files, is_script)) {
      JUIZ_RETURN_IF_ERROR(FollowBuildScript(package, languages, path, code));
    }
  }

  // A shell script beside other sources only builds or tries them.
  std::map<std::string, int> weights;
  for (const CodeFile& file : code.files) {
    const std::string language = LanguageOf(languages, file.name);
    if (!language.empty())
      weights[language] += file.name.ends_with(".sh") || file.name.ends_with(".bash") ? 0 : 1;
  }
  if (weights.empty()) return Refuse(code.name, ": it is not source code in a known language");
  // A tie is broken as problemtools breaks it.
  const Words preferred = {"cpp", "c", "python2", "python", "java"};
  code.language =
      std::ranges::max_element(weights, {}, [&](const auto& entry) {
        return std::pair(entry.second, preferred.end() - absl::c_find(preferred, entry.first));
      })->first;
  PutMainFileFirst(languages, code);

  // Languages that share an extension, as Python 2 and 3 do, are told apart by the "#!" line.
  const CodeFile& main = code.files[0];
  const Language* named =
      languages.FindByInterpreter(InterpreterWords(FirstLine(main.content)), main.name);
  if (named != nullptr) code.language = named->id;
  return code;
}

void AddFile(std::vector<CodeFile>& files, CodeFile file) {
  const std::string* bytes = file.content.in_memory();
  SpendMemory(sizeof(CodeFile) + file.name.size() + (bytes == nullptr ? 0 : bytes->size()));
  files.push_back(std::move(file));
}

void PutMainFileFirst(const LanguageRegistry& languages, Code& code) {
  const Language* language = languages.Find(code.language);
  std::ranges::stable_sort(code.files, {}, [&](const CodeFile& file) {
    if (language == nullptr || language->ExtensionOf(file.name).empty()) return 3;
    if (StemOf(file.name) == "__main__") return 0;
    return absl::EqualsIgnoreCase(StemOf(file.name), "main") ? 1 : 2;
  });
}

void AddHeadersBeside(const Package& package, const LanguageRegistry& languages, Code& code) {
  if (!package.contains(code.name) || !IsCOrCpp(languages, code.language)) return;
  for (const std::string& path : EntriesOf(package, std::string(FolderOf(code.name)))) {
    if (IsHeader(path)) AddFile(code.files, {std::string(NameOf(path)), package.at(path).content});
  }
}

absl::StatusOr<Code> ReadScript(const Package& package, const LanguageRegistry& languages,
                                const std::string& path) {
  JUIZ_ASSIGN_OR_RETURN(const PackageFile* file, NeedFile(package, path));
  const std::string first_line = FirstLine(file->content);
  if (absl::StartsWith(first_line, "\177ELF") || absl::StartsWith(first_line, "MZ") ||
      (absl::StrContains(first_line, '\0') && CheckIsText(file->content).ok())) {
    return Refuse(path, ": a compiled program without its source is not supported; add the source");
  }
  JUIZ_ASSIGN_OR_RETURN(std::string text, ReadText(package, path));
  SpendMemory(text.size());
  const Language* language = languages.FindByInterpreter(
      first_line.starts_with("#!") ? InterpreterWords(first_line) : Words{"sh"});
  if (language == nullptr)
    return Unsupported(path, ": a script for ", Quoted(first_line), " is not supported");
  return Code{.name = path,
              .language = language->id,
              .files = {{"script" + language->extensions[0], Content(std::move(text))}}};
}

std::set<v1::Verdict> Failures() {
  return {v1::VERDICT_WRONG_ANSWER,          v1::VERDICT_PRESENTATION_ERROR,
          v1::VERDICT_TIME_LIMIT_EXCEEDED,   v1::VERDICT_MEMORY_LIMIT_EXCEEDED,
          v1::VERDICT_OUTPUT_LIMIT_EXCEEDED, v1::VERDICT_RUNTIME_ERROR};
}

std::set<v1::Verdict> OrAccepted(std::set<v1::Verdict> verdicts) {
  verdicts.insert(v1::VERDICT_ACCEPTED);
  return verdicts;
}

}  // namespace juiz
