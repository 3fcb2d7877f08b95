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
      : package_(package), lock_(lock.files), wanted_(wanted), build_(build) {}

  void List(const std::string& input_rules) {
    std::map<std::string, std::set<std::string>> tests;
    for (const auto& [path, file] : lock_) tests[SplitTestPath(path).first].insert(path);
    for (const auto& [path, file] : wanted_) tests[SplitTestPath(path).first].insert(path);
    for (auto& [stem, paths] : tests) {
      // A new input must not be put beside an old answer, even if the build has no new one.
      const std::string input = Wanted(stem + ".in");
      if (!input.empty() && input != Present(stem + ".in")) paths.insert(stem + ".ans");
      ListForTest(stem, paths);
    }
    next_lock_.generators = DigestOfGenerators(package_);
    next_lock_.input_rules = input_rules;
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

  // A test that a person edited, and that has left the plan, is now that person's own.
  void Abandon(const std::string& stem, const std::string& edited) {
    const std::string answer = stem + ".ans";
    const bool is_outdated = !Locked(answer).empty() && Present(answer) == Locked(answer) &&
                             Present(stem + ".in") != Locked(stem + ".in");
    if (is_outdated) Change(answer, {});
    build_.notices.push_back(absl::StrCat(edited,
                                          " has left the plan, but is kept since it was edited",
                                          is_outdated ? "; its old answer is removed" : ""));
  }

  void ListForTest(const std::string& stem, const std::set<std::string>& paths) {
    const auto own = std::ranges::find_if(paths, [&](const std::string& path) {
      const std::string digest = Present(path);
      return !digest.empty() && digest != Locked(path) && digest != Wanted(path);
    });
    if (own != paths.end()) {
      if (std::ranges::none_of(paths, [&](const auto& path) { return wanted_.contains(path); }))
        return Abandon(stem, *own);
      build_.summary.set_conflicts(build_.summary.conflicts() + 1);
      build_.notices.push_back(
          absl::StrCat(*own, " differs from the plan and no build wrote it, so ",
                       paths.size() == 1 ? "it" : "its test",
                       " is left as it is; remove or rename the file to have it built"));
      for (const std::string& path : paths) {
        if (lock_.contains(path)) next_lock_.files[path] = lock_.at(path);
      }
      return;
    }
    NoteDifference(stem);
    // A file that is already there may be a person's, unless it equals what a generator made.
    const bool is_generated =
        wanted_.contains(stem + ".in") && !wanted_.at(stem + ".in").rule.empty();
    for (const std::string& path : paths) {
      const auto built = wanted_.find(path);
      Change(path, built == wanted_.end() ? PackageFile() : built->second.file);
      const bool is_built = is_generated || Present(path).empty() || Present(path) == Locked(path);
      if (built != wanted_.end() && is_built)
        next_lock_.files[path] = {built->second.file.digest, built->second.rule};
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
  const std::map<std::string, LockedFile>& lock_;
  const BuiltFiles& wanted_;
  TestBuild& build_;
  TestLock next_lock_;
};

}  // namespace

void ListChanges(const Package& package, const TestLock& lock, const BuiltFiles& wanted,
                 const std::string& input_rules, TestBuild& build) {
  ChangeLister(package, lock, wanted, build).List(input_rules);
}

}  // namespace juiz
