#include "services/runner/program/sources.h"

#include <algorithm>
#include <climits>
#include <filesystem>
#include <iterator>
#include <set>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/blob/text_reader.h"

namespace juiz {
namespace {

// Compilers add to a source's name for the files that they make of it.
constexpr size_t kMaxOwnNameBytes = 128;

bool IsCode(const Language& language, absl::string_view name) {
  return !language.ExtensionOf(name).empty() || IsHeader(name);
}

// Whether the file is code that the compiler may read, as a source or as a header.
bool IsSource(const Language& language, const CodeFile& file) {
  return !file.is_companion && IsCode(language, file.name);
}

// The main file's own name as far as it can be kept, or nothing.
std::string OwnName(const Language& language, const std::string& given) {
  std::filesystem::path path = given;
  if (!IsPlainPath(given)) path = path.filename();
  if (path.empty()) return "";
  if (language.ExtensionOf(path.native()).empty()) {
    const std::string lower = absl::AsciiStrToLower(path.native());
    const absl::string_view extension = language.ExtensionOf(lower);
    path.replace_extension(extension.empty() ? language.extensions[0] : std::string(extension));
  }
  // Some compilers pass names to a shell, or expand them.
  const std::string& name = path.native();
  const bool safe = IsPlainPath(name) && Printable(name) == name &&
                    name.find_first_of("$\"'\\`*?%:;") == name.npos &&
                    path.filename().native().size() <= kMaxOwnNameBytes;
  const std::string lower = absl::AsciiStrToLower(path.filename().native());
  return safe && !MatchesAny(language.reserved_names, lower) ? name : "";
}

// If a folder of sources stands where the program is to be written, all the sources move down.
void MakeWayForProgram(const Language& language, std::vector<CodeFile>& files) {
  const auto is_in_the_way = [&](const CodeFile& file) {
    const size_t slash = file.name.find('/');
    return IsSource(language, file) && slash != std::string::npos &&
           absl::c_linear_search(language.keep, file.name.substr(0, slash));
  };
  if (std::ranges::none_of(files, is_in_the_way)) return;
  for (CodeFile& file : files) {
    if (IsSource(language, file)) file.name.insert(0, "sources/");
  }
}

absl::StatusOr<std::string> ReadText(const CodeFile& file) {
  if (const absl::Status text = CheckIsText(file.content); !text.ok()) {
    return absl::InvalidArgumentError(absl::StrCat(Quoted(file.name), " ", text.message()));
  }
  TextReader reader(file.content);
  StringSink sink;
  if (const absl::Status read = Copy(reader, sink); !read.ok()) {
    return absl::InternalError(read.message());
  }
  return std::move(sink.bytes);
}

}  // namespace

bool IsPlainPath(absl::string_view name) {
  const Words parts = absl::StrSplit(name, '/');
  return name.size() <= PATH_MAX / 4 && !absl::StrContains(name, '\0') &&
         std::ranges::none_of(parts, [](const std::string& part) {
           return part.empty() || part.size() > NAME_MAX || part == "." || part == "..";
         });
}

bool Clash(const std::string& a, const std::string& b) {
  return a == b || a.starts_with(b + "/") || b.starts_with(a + "/");
}

absl::StatusOr<std::vector<CodeFile>> PlaceSources(const Language& language,
                                                   const std::vector<CodeFile>& files,
                                                   bool rename_main) {
  int64_t size = 0;
  for (const CodeFile& file : files) size += file.content.size();
  if (files.empty()) return absl::InvalidArgumentError("there is no source file");
  if (std::ssize(files) > kMaxSourceFiles || size > kMaxSourceBytes) {
    return absl::InvalidArgumentError(absl::StrCat("the source is over the limit of ",
                                                   FormatBytes(kMaxSourceBytes), " in ",
                                                   kMaxSourceFiles, " files; make it smaller"));
  }

  std::vector<CodeFile> placed(files.size());
  const auto taken = [&](const std::string& name) {
    return std::ranges::any_of(placed, [&](const auto& other) { return Clash(name, other.name); });
  };
  for (size_t i = 1; i < files.size(); ++i) {
    const std::string& name = files[i].name;
    if (!IsPlainPath(name) || taken(name)) {
      return absl::InvalidArgumentError(
          absl::StrCat(Quoted(name),
                       " cannot name a source file: each needs a relative path of "
                       "its own, without \"..\""));
    }
    placed[i] = {.name = name, .is_companion = files[i].is_companion};
  }
  absl::string_view extension = language.ExtensionOf(files[0].name);
  if (extension.empty()) extension = language.extensions.front();
  std::string main = OwnName(language, files[0].name);
  if (rename_main && !main.empty())
    main = std::filesystem::path(main).replace_filename(
        absl::StrCat("solution", language.ExtensionOf(main)));
  if (main.empty() || taken(main)) main = absl::StrCat("solution", extension);
  for (int i = 2; taken(main); ++i) main = absl::StrCat("solution", i, extension);
  placed[0].name = main;
  MakeWayForProgram(language, placed);

  for (size_t i = 0; i < files.size(); ++i) {
    const bool is_text = !files[i].is_companion && IsCode(language, placed[i].name);
    JUIZ_ASSIGN_OR_RETURN(std::string bytes,
                          is_text ? ReadText(files[i]) : files[i].content.ReadAll());
    placed[i].content = Content(std::move(bytes));
  }
  return placed;
}

Placeholders NameSources(const Language& language, const std::vector<CodeFile>& sources) {
  const auto folder_of = [](const CodeFile& file) {
    return (std::filesystem::path(".") / file.name).parent_path().native();
  };
  Words all;
  Words beside_main;
  std::set<std::string> folders;
  for (const CodeFile& file : sources) {
    if (!IsSource(language, file)) continue;
    folders.insert(folder_of(file));
    if (language.ExtensionOf(file.name).empty()) continue;
    // No name may be read as an option, or as a file of options.
    all.push_back(absl::ascii_isalnum(file.name[0]) ? file.name : "./" + file.name);
    if (folder_of(file) == folder_of(sources[0])) beside_main.push_back(all.back());
  }
  if (folders.size() == 1) folders.clear();
  return {{"{main}", {all[0]}},
          {"{sources}", all},
          {"{sources_beside_main}", beside_main},
          {kEachFolder, {folders.begin(), folders.end()}}};
}

std::vector<CodeFile> DataAmong(const Language& language, const std::vector<CodeFile>& files) {
  std::vector<CodeFile> data;
  std::ranges::copy_if(files, std::back_inserter(data), [&](const CodeFile& file) {
    return !file.is_companion && !IsCode(language, file.name);
  });
  // A program that is run from its own folder finds the data beside it by shorter paths.
  const std::string folder = files[0].name.substr(0, files[0].name.rfind('/') + 1);
  for (size_t i = 0, count = data.size(); i < count; ++i) {
    const std::string name(absl::StripPrefix(data[i].name, folder));
    const auto blocks = [&](const CodeFile& other) { return Clash(name, other.name); };
    if (std::ranges::none_of(data, blocks)) data.push_back({name, data[i].content});
  }
  return data;
}

}  // namespace juiz
