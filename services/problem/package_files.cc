#include "services/problem/package_files.h"

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/base/units.h"
#include "services/blob/text_reader.h"
#include "services/problem/read_budget.h"
#include "services/testset/naming.h"

namespace juiz {
namespace {

constexpr int64_t kMaxTextBytes = 8 * kMiB;
// No real file has this path, since all of theirs are relative.
constexpr char kLenientMark[] = "/lenient";

}  // namespace

void MakeLenient(Package& package) { package.try_emplace(kLenientMark); }

bool IsLenient(const Package& package) { return package.contains(kLenientMark); }

const PackageFile* FindFile(const Package& package, const std::string& path) {
  CheckReadBudget();
  const auto found = package.find(path);
  return found == package.end() ? nullptr : &found->second;
}

absl::StatusOr<const PackageFile*> NeedFile(const Package& package, const std::string& path) {
  if (const PackageFile* file = FindFile(package, path)) return file;
  return Refuse(path, " is missing; add it to the package");
}

std::ranges::subrange<Package::const_iterator> FilesUnder(const Package& package,
                                                          const std::string& folder) {
  CheckReadBudget();
  if (folder.empty()) return {package.begin(), package.end()};
  std::string past = folder;
  ++past.back();
  return {package.lower_bound(folder), package.lower_bound(past)};
}

std::vector<std::string> EntriesOf(const Package& package, const std::string& folder) {
  std::vector<std::string> entries;
  for (const auto& [path, file] : FilesUnder(package, folder)) {
    const size_t slash = path.find('/', folder.size());
    std::string entry = slash == std::string::npos ? path : path.substr(0, slash + 1);
    if (entries.empty() || entries.back() != entry) entries.push_back(std::move(entry));
  }
  return entries;
}

absl::StatusOr<std::string> ReadText(const Package& package, const std::string& path) {
  JUIZ_ASSIGN_OR_RETURN(const PackageFile* file, NeedFile(package, path));
  if (file->content.size() > kMaxTextBytes) {
    return Refuse(path, " is larger than ", FormatBytes(kMaxTextBytes));
  }
  if (const absl::Status is_text = CheckIsText(file->content); absl::IsInvalidArgument(is_text)) {
    return Refuse(path, " ", is_text.message());
  }
  JUIZ_ASSIGN_OR_RETURN(std::string text, file->content.ReadAll());
  if (absl::StartsWith(text, kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  return absl::StrReplaceAll(text, {{"\r\n", "\n"}});
}

std::string ReadIfShort(const Content& content, int64_t least, int64_t most) {
  CheckReadBudget();
  return content.size() < least || content.size() > most ? "" : content.ReadAll().value_or("");
}

std::vector<std::string> SplitWords(absl::string_view text) {
  CheckReadBudget();
  return absl::StrSplit(text, absl::ByAnyChar(" \t\r\n"), absl::SkipEmpty());
}

absl::string_view ExtensionOf(absl::string_view path) {
  const absl::string_view name = NameOf(path);
  const size_t dot = name.rfind('.');
  return dot == absl::string_view::npos || dot == 0 ? "" : name.substr(dot);
}

absl::string_view StemOf(absl::string_view path) {
  return absl::StripSuffix(NameOf(path), ExtensionOf(path));
}

}  // namespace juiz
