#include "services/authoring/test_plan/changes.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_cat.h"

namespace juiz {
namespace {

class ChangeLister {
 public:
  ChangeLister(const Package& package, const TestLock& lock, const BuiltFiles& wanted,
               TestBuild& build)
      : package_(package), lock_(lock), wanted_(wanted), build_(build) {}

  void List() {
    std::map<std::string, std::set<std::string>> tests;
    for (const auto& [path, file] : lock_) tests[SplitTestPath(path).first].insert(path);
    for (const auto& [path, file] : wanted_) tests[SplitTestPath(path).first].insert(path);
    for (auto& [stem, paths] : tests) {
      // A new input must not be put beside an old answer, even if the build has no new one.
      const std::string input = Wanted(stem + ".in");
      if (!input.empty() && input != Present(stem + ".in")) paths.insert(stem + ".ans");
      ListForTest(stem, paths);
    }
    Change(kTestLockPath, WriteTestLock(next_lock_));
  }

 private:
  // Each is empty if there is no such file.
  std::string Present(const std::string& path) const {
    return package_.contains(path) ? package_.at(path).digest : "";
  }
  std::string Locked(const std::string& path) const {
    return lock_.contains(path) ? lock_.at(path).digest : "";
  }
  std::string Wanted(const std::string& path) const {
    return wanted_.contains(path) ? wanted_.at(path).file.digest : "";
  }

  void ListForTest(const std::string& stem, const std::set<std::string>& paths) {
    const auto own = std::ranges::find_if(paths, [&](const std::string& path) {
      const std::string digest = Present(path);
      return !digest.empty() && digest != Locked(path) && digest != Wanted(path);
    });
    if (own != paths.end()) {
      // What has left the plan is now the person's own.
      if (std::ranges::none_of(paths, [&](const auto& path) { return wanted_.contains(path); }))
        return;
      build_.summary.set_conflicts(build_.summary.conflicts() + 1);
      build_.notices.push_back(
          absl::StrCat(*own, " differs from the plan and no build wrote it, so ",
                       paths.size() == 1 ? "it" : "its test",
                       " is left as it is; remove or rename the file to have it built"));
      for (const std::string& path : paths) {
        if (lock_.contains(path)) next_lock_[path] = lock_.at(path);
      }
      return;
    }
    NoteDifference(stem);
    for (const std::string& path : paths) {
      const auto built = wanted_.find(path);
      Change(path, built == wanted_.end() ? PackageFile() : built->second.file);
      if (built != wanted_.end())
        next_lock_[path] = {built->second.file.digest, built->second.rule};
    }
  }

  // A new input explains a new answer.
  void NoteDifference(const std::string& stem) {
    for (const std::string& path : {stem + ".in", stem + ".ans"}) {
      if (Locked(path).empty() || Wanted(path).empty() || Locked(path) == Wanted(path)) continue;
      const std::string& rule = wanted_.at(path).rule;
      const bool same_rule = !rule.empty() && rule == lock_.at(path).rule;
      build_.notices.push_back(absl::StrCat(
          path, " differs from the last build",
          same_rule ? ", though nothing that makes it has changed; its program is not repeatable"
                    : ""));
      return;
    }
  }

  // A file with no digest is to be removed.
  void Change(const std::string& path, const PackageFile& file) {
    if (Present(path) == file.digest) return;
    v1::FileChange& change = build_.changes.emplace_back();
    change.set_path(path);
    change.set_old_digest(Present(path));
    change.set_new_digest(file.digest);
    if (!file.digest.empty()) build_.files[path] = file;
  }

  const Package& package_;
  const TestLock& lock_;
  const BuiltFiles& wanted_;
  TestBuild& build_;
  TestLock next_lock_;
};

}  // namespace

void ListChanges(const Package& package, const TestLock& lock, const BuiltFiles& wanted,
                 TestBuild& build) {
  ChangeLister(package, lock, wanted, build).List();
}

}  // namespace juiz
