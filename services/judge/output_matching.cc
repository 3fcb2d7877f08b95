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

// The tests that take an output, under each name by which a file may mean them.
class TestIndex {
 public:
  explicit TestIndex(const Problem& problem) {
    for (const Test& test : problem.tests) {
      if (test.output == Test::Output::kProgram) continue;
      if (example_.empty() || !test.sample) example_ = test.name;
      by_path_[test.name].push_back(&test);
      by_last_step_[NameOf(test.name)].push_back(&test);
      if (const auto number = NumberOfName(NameOf(test.name))) by_number_[*number].push_back(&test);
    }
  }

  // The file may mean any of them.
  std::vector<const Test*> Find(absl::string_view path) const {
    const absl::string_view name = NameOf(path);
    const FileRole role = FileName::Parse(name, TestNames::kAll).role;
    if (role == FileRole::kInput && !by_last_step_.contains(name)) return {};
    const absl::string_view bare = path.substr(0, path.size() - ExtensionOf(name).size());
    for (absl::string_view rest : {path, bare}) {
      for (; !by_path_.contains(rest) && rest != NameOf(rest);)
        rest.remove_prefix(rest.find('/') + 1);
      if (by_path_.contains(rest)) return by_path_.at(rest);
    }
    // "1.out.txt" is how Windows saves "1.out".
    for (const absl::string_view step : {name, StemOf(name), StemOf(StemOf(name))}) {
      if (by_last_step_.contains(step)) return Secret(by_last_step_.at(step));
    }
    absl::string_view digits = StemOf(name);
    if (role == FileRole::kAnswer) {
      digits = name.substr(0, name.find_last_of(kDigits) + 1);
      digits.remove_prefix(digits.find_last_not_of(kDigits) + 1);
    }
    const auto found = by_number_.find(NumberOfName(digits).value_or(-1));
    return found == by_number_.end() ? Tests() : Secret(found->second);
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

  absl::flat_hash_map<absl::string_view, Tests> by_path_;
  absl::flat_hash_map<absl::string_view, Tests> by_last_step_;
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
    if ((bytes += file.content.size()) <= kMaxOutputsBytes && std::ssize(files) <= kMaxOutputFiles)
      return absl::OkStatus();
    return Refuse("the outputs unpack to more than ", FormatBytes(kMaxOutputsBytes), " or ",
                  kMaxOutputFiles, " files");
  };
  for (const CodeFile& file : given) {
    if (!IsArchiveName(file.name)) {
      JUIZ_RETURN_IF_ERROR(add(file));
      continue;
    }
    // Folders and litter are entries too.
    absl::StatusOr<UnpackedFiles> unpacked =
        Unpack(file.content, {.max_bytes = kMaxOutputsBytes, .max_files = 4 * kMaxOutputFiles});
    JUIZ_RETURN_IF_ERROR(WithContext(Quoted(file.name, 200), unpacked.status()));
    for (const CodeFile& inner : unpacked->files) JUIZ_RETURN_IF_ERROR(add(inner));
    archives.push_back(std::move(unpacked->tree));
  }
  return files;
}

}  // namespace

absl::StatusOr<MatchedOutputs> MatchOutputs(const Problem& problem,
                                            std::shared_ptr<const OutputFiles> given) {
  MatchedOutputs matched{.given = std::move(given)};
  JUIZ_ASSIGN_OR_RETURN(const std::vector<CodeFile> files,
                        UnpackAll(matched.given->files(), matched.archives));
  const TestIndex index(problem);
  absl::flat_hash_map<const Test*, const CodeFile*> taken;
  size_t strays = 0;
  for (const CodeFile& file : files) {
    const std::vector<const Test*> tests = index.Find(file.name);
    const std::string name = Quoted(file.name, 200);
    if (tests.empty()) {
      if (++strays <= kMostStraysNamed)
        absl::StrAppend(&matched.warnings, name, " is the output of no test, and is passed over\n");
      continue;
    }
    if (tests.size() > 1) {
      return Refuse(name, " may be the output of ", Printable(tests[0]->name), " or of ",
                    Printable(tests[1]->name), "; put it in folders as its test is");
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
