#include "services/testset/testset.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "services/base/text.h"
#include "services/testset/naming.h"

namespace juiz {
namespace {

constexpr int kMaxWarningsOfAKind = 20;
constexpr size_t kMaxRivalsNamed = 10;

// A folder's path, cut around the last step that gives its files a role: "a/" "input" "b/". With no
// such step, `outer` is all of it.
struct Folder {
  static Folder Parse(absl::string_view path, TestNames names) {
    for (absl::string_view head = path; !head.empty(); head = FolderOf(head)) {
      head.remove_suffix(1);
      if (const FileRole role = FolderRole(NameOf(head), names); role != FileRole::kNone) {
        return {role, FolderOf(head), NameOf(head), path.substr(head.size() + 1)};
      }
    }
    return {.outer = path};
  }

  FileRole role = FileRole::kNone;
  absl::string_view outer;
  absl::string_view marker;
  absl::string_view inner;
};

struct File {
  std::string Key() const { return absl::StrCat(folder.outer, folder.inner, name.Key()); }

  absl::string_view path;
  Folder folder;
  FileName name;
  FileRole role = FileRole::kNone;
  // The next file of the same test.
  File* sibling = nullptr;
};

// The files that share a key, in the order given.
struct Candidates {
  int Count(FileRole role) const {
    int total = 0;
    for (File* file = first; file; file = file->sibling) total += file->role == role;
    return total;
  }

  bool HasInput() const { return Count(FileRole::kInput) > 0; }
  bool HasBothRoles() const { return HasInput() && Count(FileRole::kAnswer) > 0; }

  File* first = nullptr;
  File* last = nullptr;
};

// Files by their keys. It points into itself, so it stays where it is.
struct Grouping {
  std::vector<File> files;
  std::vector<Candidates> groups;
  absl::flat_hash_map<std::string, size_t> places;
};

class Warnings {
 public:
  explicit Warnings(absl::string_view rest) : rest_(rest) {}

  void Add(absl::string_view path, absl::string_view complaint) {
    if (++count_ <= kMaxWarningsOfAKind) lines_.push_back(Printable(absl::StrCat(path, complaint)));
  }

  void AppendTo(std::vector<std::string>& lines) const {
    lines.insert(lines.end(), lines_.begin(), lines_.end());
    if (count_ > kMaxWarningsOfAKind) {
      lines.push_back(absl::StrCat("and ", count_ - kMaxWarningsOfAKind, " more ", rest_));
    }
  }

 private:
  absl::string_view rest_;
  std::vector<std::string> lines_;
  int64_t count_ = 0;
};

class Pairer {
 public:
  // If there are `named` files, they are the inputs, and the other files can only be answers.
  Pairer(const absl::flat_hash_set<std::string>* named, bool names_answers)
      : named_(named), names_answers_(names_answers) {}

  Pairing Pair(const std::vector<std::string>& paths) {
    common_.files = Parse({paths.begin(), paths.end()}, TestNames::kCommon);
    GroupByKey(common_);
    TryRarerNames();
    for (const Candidates& candidates : common_.groups) Match(candidates);
    Pairing pairing;
    pairing.tests.reserve(matches_.size());
    const size_t wrapper = named_ == nullptr ? Wrapper().size() : 0;
    for (const auto& [input, answer] : matches_) {
      pairing.tests.push_back(Describe(*input, answer, wrapper));
    }
    SortTests(pairing.tests);
    for (const Warnings* kind : {&ambiguous_, &orphans_, &strays_})
      kind->AppendTo(pairing.warnings);
    return pairing;
  }

 private:
  static FileRole RoleOf(const File& file) {
    if (absl::StartsWith(NameOf(file.path), ".")) return FileRole::kNone;
    // "input/a.in" may pair with "output/a.in", but also with "input/a.out".
    if (file.folder.role == FileRole::kAnswer || file.name.role == FileRole::kNone)
      return file.folder.role;
    return file.name.role;
  }

  std::vector<File> Parse(const std::vector<absl::string_view>& paths, TestNames names) {
    std::vector<File> files;
    files.reserve(paths.size());
    for (const absl::string_view path : paths) {
      const File& file = files.emplace_back(
          File{path, Folder::Parse(FolderOf(path), names), FileName::Parse(NameOf(path), names)});
      if (file.folder.role == FileRole::kInput) holding_inputs_.insert(file.folder.outer);
    }
    for (File& file : files) {
      // With no inputs beside it, "out" is a folder like any other.
      if (file.folder.role == FileRole::kAnswer && !holding_inputs_.contains(file.folder.outer)) {
        file.folder = {.outer = FolderOf(file.path)};
      }
      file.role = RoleOf(file);
      if (named_ == nullptr) continue;
      const bool answer = file.role == FileRole::kAnswer;
      if (named_->contains(file.path) && !(answer && names_answers_)) {
        file.role = FileRole::kInput;
      } else if (!answer) {
        file.role = FileRole::kNone;
      }
    }
    return files;
  }

  void GroupByKey(Grouping& grouping) const {
    auto& [files, groups, places] = grouping;
    places.reserve(files.size() / 2);
    for (File& file : files) {
      const auto [place, added] = places.try_emplace(file.Key(), groups.size());
      if (added) {
        groups.push_back({&file, &file});
      } else {
        Candidates& group = groups[place->second];
        group.last = group.last->sibling = &file;
      }
    }
    // A bare number is an input only if an answer says so: "01" with "01.a".
    for (const Candidates& group : groups) {
      if (named_ != nullptr || group.HasInput() || group.Count(FileRole::kAnswer) == 0) continue;
      for (File* file = group.first; file; file = file->sibling) {
        if (file->role == FileRole::kNone && IsNumber(file->name.before))
          file->role = FileRole::kInput;
      }
    }
  }

  // Reads again, with all names, the files that the common ones left unpaired. That reading stands
  // if it pairs any of them, or if there would be no test otherwise.
  void TryRarerNames() {
    std::vector<absl::string_view> unpaired;
    for (const Candidates& group : common_.groups) {
      if (group.HasBothRoles()) continue;
      for (File* file = group.first; file; file = file->sibling) unpaired.push_back(file->path);
    }
    rare_.files = Parse(unpaired, TestNames::kAll);
    for (File& file : rare_.files) {
      // Beside "1.in" and "1.out", a "1.dat" is no second test.
      if (file.folder.role != FileRole::kNone) continue;
      const auto place = common_.places.find(file.Key());
      if (place == common_.places.end() || !common_.groups[place->second].HasBothRoles()) continue;
      file = Parse({file.path}, TestNames::kCommon)[0];
    }
    GroupByKey(rare_);
    const bool pairs = std::ranges::any_of(rare_.groups, &Candidates::HasBothRoles);
    if (!pairs && std::ranges::any_of(common_.groups, &Candidates::HasInput)) return;

    std::erase_if(common_.groups, std::not_fn(&Candidates::HasBothRoles));
    for (const Candidates& group : rare_.groups) {
      if (named_ == nullptr && !group.HasBothRoles()) DropOtherData(group, pairs);
      common_.groups.push_back(group);
    }
  }

  // With no answer, "3.dat" is still a test, and so is "t3.dat" among others. "table.dat" is not.
  static void DropOtherData(const Candidates& group, bool among_pairs) {
    for (File* file = group.first; file; file = file->sibling) {
      const absl::string_view stem = file->name.before;
      if (!file->name.may_be_other_data() || file->folder.role != FileRole::kNone) continue;
      const bool ends_in_digit = !stem.empty() && absl::ascii_isdigit(stem.back());
      if (!IsNumber(stem) && !(among_pairs && ends_in_digit)) file->role = FileRole::kNone;
    }
  }

  static bool IsNumber(absl::string_view text) {
    return std::ranges::all_of(text, absl::ascii_isdigit);
  }

  void Match(const Candidates& candidates) {
    const int inputs = candidates.Count(FileRole::kInput);
    const int answers = candidates.Count(FileRole::kAnswer);
    const File* answer = nullptr;
    std::vector<absl::string_view> rivals;
    const bool ambiguous = inputs > 0 && answers > 0 && inputs + answers > 2;
    for (File* file = candidates.first; file; file = file->sibling) {
      if (file->role == FileRole::kAnswer && !ambiguous) answer = file;
      if (file->role == FileRole::kAnswer && ambiguous && rivals.size() < kMaxRivalsNamed)
        rivals.push_back(file->path);
    }
    if (inputs > 0 && answer != nullptr) Learn(*answer);

    for (File* file = candidates.first; file; file = file->sibling) {
      if (file->role == FileRole::kInput) {
        matches_.emplace_back(file, answer);
        if (!ambiguous) continue;
        ambiguous_.Add(
            file->path,
            absl::StrCat(" is not checked: its answer could be ", absl::StrJoin(rivals, " or "),
                         inputs > 1 ? ", which another input claims too" : ""));
      } else if (named_ != nullptr && !named_->contains(file->path)) {
        continue;
      } else if (file->role == FileRole::kNone) {
        if (absl::EndsWith(file->path, ".proto")) continue;  // The schema.
        strays_.Add(file->path, " is not named like an input or an answer, and is ignored");
      } else if (inputs == 0) {
        orphans_.Add(file->path, " is an answer with no input");
      }
    }
  }

  // An input with no answer gets one named like the others.
  void Learn(const File& answer) {
    if (answer.name.role == FileRole::kAnswer && answer.name.has_role_extension()) {
      answer_extension_ = answer.name.marker;
    }
    if (answer.folder.role == FileRole::kAnswer) answer_folder_ = answer.folder.marker;
  }

  absl::string_view Wrapper() const {
    if (matches_.empty()) return "";
    absl::string_view wrapper = matches_[0].first->folder.outer;
    for (const auto& [input, answer] : matches_) {
      wrapper = CommonFolder(wrapper, input->folder.outer);
      if (answer != nullptr) wrapper = CommonFolder(wrapper, answer->path);
    }
    return wrapper;
  }

  std::string AnswerPathFor(const File& input) const {
    const Folder& folder = input.folder;
    if (folder.role != FileRole::kInput) {
      return absl::StrCat(FolderOf(input.path), input.name.AnswerName(answer_extension_));
    }
    return absl::StrCat(
        folder.outer,
        answer_folder_.empty() ? AnswerWordFor(folder.marker) : std::string(answer_folder_), "/",
        folder.inner,
        input.name.role == FileRole::kInput ? input.name.AnswerName(answer_extension_)
                                            : std::string(NameOf(input.path)));
  }

  TestFiles Describe(const File& input, const File* answer, size_t wrapper) const {
    TestFiles test = {.name = std::string(input.path.substr(wrapper)),
                      .group = absl::StrCat(input.folder.outer.substr(wrapper), input.folder.inner),
                      .input = std::string(input.path)};
    if (!test.group.empty()) test.group.pop_back();
    if (answer != nullptr) test.answer = std::string(answer->path);
    test.answer_name = (answer != nullptr ? *test.answer : AnswerPathFor(input)).substr(wrapper);
    return test;
  }

  const absl::flat_hash_set<std::string>* const named_;
  const bool names_answers_;
  absl::flat_hash_set<absl::string_view> holding_inputs_;
  Grouping common_;
  Grouping rare_;
  // Each input, and its answer or null.
  std::vector<std::pair<const File*, const File*>> matches_;
  absl::string_view answer_extension_;
  absl::string_view answer_folder_;
  Warnings ambiguous_{"inputs whose answer is in doubt"};
  Warnings orphans_{"answers with no input"};
  Warnings strays_{"files that are ignored"};
};

}  // namespace

Pairing PairTests(const std::vector<std::string>& files) {
  return Pairer(nullptr, false).Pair(files);
}

Pairing PairNamedTests(const std::vector<std::string>& files,
                       const absl::flat_hash_set<std::string>& named, bool names_answers) {
  return Pairer(&named, names_answers).Pair(files);
}

void SortTests(std::vector<TestFiles>& tests) {
  const auto less = [](const TestFiles& a, const TestFiles& b) {
    return a.group != b.group ? NaturalLess(a.group, b.group) : NaturalLess(a.name, b.name);
  };
  if (!std::ranges::is_sorted(tests, less)) std::ranges::sort(tests, less);
}

}  // namespace juiz
