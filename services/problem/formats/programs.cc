#include "services/problem/formats/programs.h"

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

// It runs the program's own script, and gives what that leaves the name that the language starts.
// A shell would run a script that has no "#!" line, but the kernel does not.
constexpr char kBuildProgram[] = R"(if [ -f build ]; then ./build; fi
[ -f run ] || { echo 'the build script made no file named run' >&2; exit 1; }
case $(head -c 2 run) in
  '#!' | ?E) cp -L run juiz-start ;;
  *) { echo '#!/bin/sh'; cat run; } > juiz-start ;;
esac
chmod +x juiz-start
)";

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

bool IsBuildOrRun(const CodeFile& file) { return file.name == "build" || file.name == "run"; }

// Makes a program that its own scripts build and start. Only a script is changed on the way, since
// CRLF would break it.
absl::Status UseOwnScripts(const Package& package, const std::string& folder, Code& code) {
  // It was built for another machine, and might keep `make` from building it again.
  std::erase_if(code.files,
                [](const CodeFile& file) { return IsBuildOrRun(file) && IsBinary(file); });
  for (CodeFile& file : code.files) {
    file.is_companion = true;
    if (!IsBuildOrRun(file) && !FirstLine(file.content).starts_with("#!")) continue;
    JUIZ_ASSIGN_OR_RETURN(std::string text, ReadText(package, folder + file.name));
    SpendMemory(text.size());
    file.content = Content(std::move(text));
  }
  code.language = kBuildScriptLanguage;
  code.files.insert(code.files.begin(), {"main.juiz-build", Content(std::string(kBuildProgram))});
  return absl::OkStatus();
}

}  // namespace

std::string LanguageOf(const LanguageRegistry& languages, absl::string_view path) {
  CheckReadBudget();
  const Language* language = languages.FindByJuryFile(path);
  return language == nullptr ? "" : language->id;
}

bool IsLikelyAuxiliary(absl::string_view path) {
  return IsOneOf(ExtensionOf(path), ".asm .awk .d .pm .pro .r .R .sql .tcl");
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
    const auto is_script = [](const CodeFile& file) {
      return IsBuildOrRun(file) && !IsBinary(file);
    };
    if (std::ranges::any_of(code.files, is_script)) {
      JUIZ_RETURN_IF_ERROR(UseOwnScripts(package, path, code));
      return code;
    }
    std::erase_if(code.files, IsBinary);
  }

  // A shell script beside other sources only builds or tries them, and matters least.
  std::map<std::string, int> weights;
  for (const CodeFile& file : code.files) {
    const std::string language = LanguageOf(languages, file.name);
    if (language.empty()) continue;
    int& weight = weights[language];
    if (IsLikelyAuxiliary(file.name)) {
      weight = 1;
    } else if (!IsOneOf(ExtensionOf(file.name), ".sh .bash")) {
      weight += 2;
    }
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
