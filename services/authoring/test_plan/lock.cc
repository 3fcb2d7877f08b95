#include "services/authoring/test_plan/lock.h"

#include "absl/functional/function_ref.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "services/base/digest.h"
#include "services/base/status.h"
#include "services/base/units.h"
#include "services/blob/blob_store.h"
#include "services/problem/package_files.h"
#include "services/problem/test_plan.h"

namespace juiz {
namespace {

constexpr char kNoRule[] = "-";
constexpr int64_t kMaxLockBytes = 64 * kMiB;

constexpr char kGeneratorsKey[] = "generators";
constexpr char kInputRulesKey[] = "input-rules";

std::string DigestOfFiles(const Package& package,
                          absl::FunctionRef<bool(const std::string& path)> counts) {
  Digester digester;
  for (const auto& [path, file] : package) {
    if (counts(path)) digester.Add(absl::StrCat(file.digest, path, "\n"));
  }
  return digester.Finish();
}

}  // namespace

std::string DigestOfGenerators(const Package& package) {
  return DigestOfFiles(package, [](const std::string& path) {
    return path.starts_with("generators/") && !absl::StrContains(path, "/__pycache__/") &&
           !absl::StrContains(path, "/.");
  });
}

std::string DigestOfInputRules(const Package& package) {
  return DigestOfFiles(package, [](const std::string& path) {
    return path.starts_with("input_") || path.ends_with(".proto") ||
           (path.ends_with(".yaml") && path != kTestPlanPath);
  });
}

absl::StatusOr<TestLock> ReadTestLock(const Package& package) {
  TestLock lock;
  const PackageFile* file = FindFile(package, kTestLockPath);
  if (file == nullptr) return lock;
  if (file->content.size() > kMaxLockBytes)
    return Refuse(kTestLockPath, " is too large; remove it");
  JUIZ_ASSIGN_OR_RETURN(const std::string text, file->content.ReadAll());
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    const Words words = SplitWords(line);
    if (words.size() == 2 && words[0] == kGeneratorsKey) lock.generators = words[1];
    if (words.size() == 2 && words[0] == kInputRulesKey) lock.input_rules = words[1];
    if (words.size() != 3 || !words[0].starts_with("data/") || !IsDigest(words[1])) continue;
    lock.files[words[0]] = {words[1], words[2] == kNoRule ? "" : words[2]};
  }
  return lock;
}

PackageFile WriteTestLock(const TestLock& lock) {
  std::string text = absl::StrCat(
      "# The files that `juiz build` wrote. Commit this list only if you commit them.\n",
      kGeneratorsKey, " ", lock.generators, "\n", kInputRulesKey, " ", lock.input_rules, "\n");
  for (const auto& [path, file] : lock.files)
    absl::StrAppend(&text, path, " ", file.digest, " ", file.rule.empty() ? kNoRule : file.rule,
                    "\n");
  std::string digest = Digest(text);
  return {Content(std::move(text)), std::move(digest)};
}

std::pair<std::string, std::string> SplitTestPath(const std::string& path) {
  for (const std::string ending : kTestFileEndings) {
    if (path.ends_with(ending)) return {path.substr(0, path.size() - ending.size()), ending};
  }
  return {path, ""};
}

}  // namespace juiz
