#include "services/judge/output_matching.h"

#include <algorithm>
#include <optional>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/numbers.h"
#include "services/base/api_limits.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/problem/package_files.h"
#include "services/problem/unpack.h"
#include "services/testset/naming.h"

namespace juiz {
namespace {

constexpr size_t kMostStraysNamed = 10;
constexpr char kDigits[] = "0123456789";

std::optional<int64_t> NumberOfName(absl::string_view name) {
  int64_t number = 0;
  if (name.find_first_not_of(kDigits) != name.npos || !absl::SimpleAtoi(name, &number)) return {};
  return number;
}

absl::string_view WithoutFirstStep(absl::string_view path) {
  const size_t slash = path.find('/');
  return slash == path.npos ? "" : path.substr(slash + 1);
}

// The tests that take an output, under each name by which a file may mean them.
class TestIndex {
 public:
  explicit TestIndex(const Problem& problem) {
    for (const Test& test : problem.tests) {
      if (test.output == Test::Output::kProgram) continue;
      if (example_.empty() || !test.sample) example_ = test.name;
      for (absl::string_view rest = test.name; !rest.empty(); rest = WithoutFirstStep(rest))
        by_ending_[rest].push_back(&test);
      if (const auto number = NumberOfName(NameOf(test.name))) by_number_[*number].push_back(&test);
    }
  }

  // The file may mean any of them.
  std::vector<const Test*> Find(absl::string_view path, bool is_source) const {
    const absl::string_view name = NameOf(path);
    const FileRole role = FileName::Parse(name, TestNames::kAll).role;
    if ((role == FileRole::kInput || is_source) && !by_ending_.contains(name)) return {};
    for (absl::string_view rest = path; !rest.empty(); rest = WithoutFirstStep(rest)) {
      // "1.out.txt" is how Windows saves "1.out".
      for (const absl::string_view step : {name, StemOf(name), StemOf(StemOf(name))}) {
        const absl::string_view ending = rest.substr(0, rest.size() - name.size() + step.size());
        const auto found = by_ending_.find(ending);
        if (found == by_ending_.end()) continue;
        const auto whole = std::ranges::find(found->second, ending, &Test::name);
        return whole == found->second.end() ? Secret(found->second) : Tests{*whole};
      }
    }
    Words numbers = {std::string(StemOf(name))};
    if (role == FileRole::kAnswer) {
      std::string spaced(name);
      std::ranges::replace_if(spaced, std::not_fn(absl::ascii_isdigit), ' ');
      numbers = SplitWords(spaced);
    }
    Tests tests;
    for (const std::string& digits : numbers) {
      const auto found = by_number_.find(NumberOfName(digits).value_or(-1));
      for (const Test* test : found == by_number_.end() ? Tests() : found->second) {
        if (std::ranges::count(tests, test) == 0) tests.push_back(test);
      }
    }
    return Secret(std::move(tests));
  }

  std::string Advice() const {
    return absl::StrCat("; name each after its test, such as ", Quoted(example_ + ".out", 200));
  }

 private:
  using Tests = std::vector<const Test*>;

  // A sample often has the name of a secret test, and matters less.
  static Tests Secret(Tests tests) {
    if (!std::ranges::all_of(tests, &Test::sample))
      std::erase_if(tests, [](const Test* test) { return test->sample; });
    return tests;
  }

  // By the last steps of their paths: one, two and so on.
  absl::flat_hash_map<absl::string_view, Tests> by_ending_;
  absl::flat_hash_map<int64_t, Tests> by_number_;
  std::string example_;
};

// The files, with those of each archive in its place. `archives` gets what keeps them on disk.
absl::StatusOr<std::vector<CodeFile>> UnpackAll(const std::vector<CodeFile>& given,
                                                std::vector<FileTree>& archives) {
  std::vector<CodeFile> files;
  int64_t bytes = 0;
  const auto add = [&](const CodeFile& file) {
    files.push_back(file);
    bytes += file.content.size();
    if (bytes <= kMaxOutputsBytes && std::ssize(files) <= kMaxOutputFiles) return absl::OkStatus();
    return Refuse("the outputs unpack to more than ", FormatBytes(kMaxOutputsBytes), " or ",
                  kMaxOutputFiles, " files");
  };
  // What is unpacked and not kept costs time too, so the archives share the limits. Folders and
  // litter are entries.
  const int64_t count =
      std::max<int64_t>(std::ranges::count_if(given, IsArchiveName, &CodeFile::name), 1);
  const TreeOptions share{.max_bytes = std::min(kMaxOutputsBytes, 4 * kMaxOutputsBytes / count),
                          .max_files = 4 * int64_t{kMaxOutputFiles} / count};
  for (const CodeFile& file : given) {
    if (!IsArchiveName(file.name)) {
      JUIZ_RETURN_IF_ERROR(add(file));
      continue;
    }
    absl::StatusOr<UnpackedFiles> unpacked = Unpack(file.content, share);
    JUIZ_RETURN_IF_ERROR(WithContext(Quoted(file.name, 200), unpacked.status()));
    for (const CodeFile& inner : unpacked->files) JUIZ_RETURN_IF_ERROR(add(inner));
    archives.push_back(std::move(unpacked->tree));
  }
  return files;
}

}  // namespace

absl::StatusOr<MatchedOutputs> MatchOutputs(const Problem& problem,
                                            const LanguageRegistry& languages,
                                            std::shared_ptr<const OutputFiles> given) {
  MatchedOutputs matched{.given = std::move(given)};
  JUIZ_ASSIGN_OR_RETURN(const std::vector<CodeFile> files,
                        UnpackAll(matched.given->files(), matched.archives));
  const TestIndex index(problem);
  absl::flat_hash_map<const Test*, const CodeFile*> taken;
  size_t strays = 0;
  for (const CodeFile& file : files) {
    const std::vector<const Test*> tests =
        index.Find(file.name, languages.FindByFile(file.name) != nullptr);
    const std::string name = Quoted(file.name, 200);
    if (tests.empty()) {
      if (++strays <= kMostStraysNamed)
        absl::StrAppend(&matched.warnings, name, " is the output of no test, and is passed over\n");
      continue;
    }
    if (tests.size() > 1) {
      return Refuse(name, " may be the output of ", Printable(tests[0]->name), " or of ",
                    Printable(tests[1]->name), "; give it the name and the folders of its test");
    }
    if (const auto [other, is_new] = taken.try_emplace(tests[0], &file); !is_new) {
      return Refuse("both ", Quoted(other->second->name, 200), " and ", name, " are the output of ",
                    Printable(tests[0]->name), "; hand in one of them");
    }
    matched.by_test[tests[0]->name] = file.content;
  }
  if (strays > kMostStraysNamed)
    absl::StrAppend(&matched.warnings, "so are ", strays - kMostStraysNamed, " more files\n");
  if (taken.empty() && !matched.given->files().empty())
    return Refuse(matched.warnings, "no file is the output of a test", index.Advice());
  return matched;
}

}  // namespace juiz
