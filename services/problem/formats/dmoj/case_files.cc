// Finding the files of a DMOJ problem's test cases.

#include <filesystem>
#include <variant>

#include "absl/strings/numbers.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/problem/chores.h"
#include "services/problem/formats/dmoj/parts.h"
#include "services/problem/formats/test_pattern.h"
#include "services/problem/package_files.h"

namespace juiz::dmoj {
namespace {

// A name that starts with the word, or has it after a period. Its last number is that of the case,
// and one before it is that of the batch.
std::string UsualPattern(const char* word) {
  return absl::StrCat(R"(^(?=.*?\.)", word, "|", word, R"().*?(?:(?:^|\W)(?P<batch>\d+)[^\d\s]+)?)",
                      R"((?P<case>\d+)[^\d\s]*$)");
}

// Words come before numbers.
using Label = std::variant<std::string, int64_t>;

Label LabelOf(const std::string& text) {
  int64_t number = 0;
  return absl::SimpleAtoi(text, &number) ? Label(number) : Label(text);
}

// A batch, or a case that stands alone.
struct Entry {
  bool is_batch = false;
  // Each has the keys "in" and "out".
  std::map<Label, std::map<std::string, std::string>> cases;
};

absl::Status AddFiles(const Package& package, const std::string& text, const char* key,
                      std::map<Label, Entry>& entries) {
  JUIZ_ASSIGN_OR_RETURN(const NamePattern pattern, NamePattern::Compile(text));
  for (const auto& [path, file] : FilesUnder(package, kArchiveFolder)) {
    const std::string name = path.substr(absl::string_view(kArchiveFolder).size());
    JUIZ_ASSIGN_OR_RETURN(const auto captures, pattern.Match(name));
    if (!captures) continue;
    if (!captures->contains("case"))
      return Refuse("the pattern ", Quoted(text), " finds no group named case in ", Quoted(name));
    const bool is_batch = captures->contains("batch");
    Entry& entry = entries[LabelOf(captures->at(is_batch ? "batch" : "case"))];
    entry.is_batch |= is_batch;
    entry.cases[LabelOf(captures->at("case"))][key] = name;
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<const PackageFile*> NeedDataFile(const Package& package, const std::string& name) {
  const std::string path = std::filesystem::path(name).lexically_normal();
  if (const PackageFile* file = FindFile(package, path)) return file;
  if (const PackageFile* file = FindFile(package, kArchiveFolder + path)) return file;
  return NeedFile(package, name);
}

absl::StatusOr<YAML::Node> MatchCases(const Package& package, const Config& formats) {
  if (formats.Text("archive").empty())
    return Refuse("test_cases must be a list, since there is no archive");
  std::map<Label, Entry> entries;
  for (const char* key : {"in", "out"}) {
    const std::string own = formats.Text(absl::StrCat(key, "put_format"));
    JUIZ_RETURN_IF_ERROR(AddFiles(package, own.empty() ? UsualPattern(key) : own, key, entries));
  }
  const Words points = formats.List("case_points");
  if (!points.empty() && points.size() < entries.size()) {
    return Refuse("case_points has ", points.size(), " numbers, but there are ", entries.size(),
                  " batches and cases");
  }
  YAML::Node list(YAML::NodeType::Sequence);
  size_t position = 0;
  for (const auto& [label, entry] : entries) {
    YAML::Node item = entry.is_batch ? YAML::Node() : YAML::Node(entry.cases.begin()->second);
    for (const auto& [number, files] : entry.cases) {
      if (entry.is_batch) item["batched"].push_back(files);
    }
    if (!points.empty()) item["points"] = points[position++];
    list.push_back(item);
  }
  return list;
}

}  // namespace juiz::dmoj
