// BOCA's scripts that print limits and compare outputs.

#include <algorithm>
#include <climits>
#include <optional>
#include <set>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "services/base/api_limits.h"
#include "services/base/digest.h"
#include "services/base/status.h"
#include "services/problem/formats/boca/parts.h"
#include "services/problem/formats/programs.h"
#include "services/problem/package_files.h"
#include "services/problem/read_budget.h"
#include "services/testset/naming.h"

namespace juiz::boca {
namespace {

// The Fingerprint of the script that BOCA ships, which only tries diff with looser and looser
// flags.
constexpr char kStockCompare[] = "125f5be4be00d47d68d9d1d44df90b8d9fff64884a46900c21189fd0b80cedca";

// These are well within what one program may hold.
constexpr int kMaxFilesBeside = 2 * kMaxSubmittedFiles;
constexpr int64_t kMaxBytesBeside = 8 * kMaxSubmittedBytes;

// A digest that is the same for scripts that differ only in comment lines and in spacing.
std::string Fingerprint(const Code& script) {
  std::vector<std::string> kept;
  for (const absl::string_view line : absl::StrSplit(*script.files[0].content.in_memory(), '\n')) {
    const std::vector<std::string> words = SplitWords(line);
    if (!words.empty() && words[0][0] != '#') kept.insert(kept.end(), words.begin(), words.end());
  }
  return Digest(absl::StrJoin(kept, " "));
}

// The paths in `folder` of the scripts that are named for a language.
std::set<std::string> ScriptsIn(const Package& package, const LanguageRegistry& languages,
                                const std::string& folder) {
  std::set<std::string> paths;
  for (const Language& language : languages.known()) {
    for (const std::string& name : language.On("boca").ids) {
      if (package.contains(folder + name)) paths.insert(folder + name);
    }
  }
  return paths;
}

// The paths of the other files under `folder`.
Words FilesBeside(const Package& package, const LanguageRegistry& languages,
                  const std::string& folder) {
  const std::set<std::string> scripts = ScriptsIn(package, languages, folder);
  Words paths;
  for (const auto& [path, file] : FilesUnder(package, folder)) {
    if (!scripts.contains(path) && !IsLitter(NameOf(path))) paths.push_back(path);
  }
  return paths;
}

// Whether there are other files under `folder` that its scripts are to be given.
bool NeedsFolder(const Package& package, const LanguageRegistry& languages,
                 const std::string& folder, std::vector<std::string>& notices) {
  const Words beside = FilesBeside(package, languages, folder);
  if (beside.empty()) return false;
  const auto files = FilesUnder(package, folder);
  int64_t bytes = 0;
  for (const auto& [path, file] : files) bytes += file.content.size();
  if (std::ranges::distance(files) > kMaxFilesBeside || bytes > kMaxBytesBeside) {
    notices.push_back(folder + " holds too much, so each script runs without the files beside it");
    return false;
  }
  notices.push_back(
      absl::StrCat("these are named for no known language, and only stand beside the scripts: ",
                   absl::StrJoin(beside, " "),
                   folder == "compare/"
                       ? "; BOCA itself unpacks only the script, and whatever the script builds "
                         "is built again for each test"
                       : ""));
  return true;
}

// Puts the other files of the script's folder beside it.
void AddFolder(const Package& package, Code& script) {
  const std::string folder(FolderOf(script.name));
  const bool is_shell = script.language == "bash";
  for (const auto& [path, file] : FilesUnder(package, folder)) {
    script.files.push_back({is_shell ? path : path.substr(folder.size()),
                            path == script.name ? script.files[0].content : file.content,
                            /*is_companion=*/true});
  }
  if (!is_shell) return;
  // A program's own folder is read-only, and a script may build in it, so a copy is run. BOCA runs
  // a limit script from its folder, and a compare script from the one above.
  script.files[0].content =
      Content(absl::StrCat("cp -r --no-preserve=mode \"${0%/*}/", folder, "\" . || exit\n",  //
                           "chmod -R +x ", folder, "\n",                                     //
                           "script=$PWD/", script.name, "\n",                                //
                           folder == "limits/" ? "cd limits\n" : "",                         //
                           "exec \"$BASH\" \"$script\" \"$@\"\n"));
}

absl::Status ReadLimitScripts(const Package& package, const LanguageRegistry& languages,
                              Problem& problem) {
  const bool needs_folder = NeedsFolder(package, languages, "limits/", problem.notices);
  std::set<std::string> used;
  for (const Language& language : languages.known()) {
    const std::string path = "limits/" + ScriptName(package, language);
    if (!package.contains(path)) continue;
    JUIZ_ASSIGN_OR_RETURN(Code script, ReadScript(package, languages, path));
    for (const std::string& name : language.On("boca").ids) {
      const std::string other = "limits/" + name;
      if (package.contains(other) && CommandsOf(package, other) != CommandsOf(package, path))
        problem.notices.push_back(absl::StrCat(other, " is passed over for ", path));
    }
    if (needs_folder) AddFolder(package, script);
    problem.chores.limit_scripts.emplace(language.id, std::move(script));
    used.emplace(NameOf(path));
  }
  const auto& scripts = problem.chores.limit_scripts;
  if (scripts.empty())
    return Refuse("limits/ holds no script for a known language; add limits/cpp");
  problem.notices.push_back(
      absl::StrCat("limits/ has scripts for ", absl::StrJoin(used, ", "),
                   "; other languages, which BOCA would not judge, get the limits of ",
                   (scripts.contains("cpp") ? scripts.at("cpp") : scripts.begin()->second).name));
  return absl::OkStatus();
}

// Some packages have their compile scripts build the checker, and Juiz does not run those.
void NoteMissingChecker(const Package& package, const std::string& path,
                        std::vector<std::string>& notices) {
  std::set<std::string> called;
  for (const Words& command : CommandsOf(package, path)) {
    if (!command.empty() && command[0].starts_with("./"))
      called.emplace(NameOf(command[0]).substr(0, NAME_MAX));
  }
  for (const auto& [compile, file] : FilesUnder(package, "compile/")) {
    const std::string text = ReadText(package, compile).value_or("");
    for (const std::string& name : called) {
      CheckReadBudget();
      if (package.contains("compare/" + name) || !absl::StrContains(text, name)) continue;
      notices.push_back(absl::StrCat(path, " runs ./", name, ", which ", compile,
                                     " seems to build; it will be missing, since that is not run"));
      return;
    }
  }
}

absl::Status ReadCompareScripts(const Package& package, const LanguageRegistry& languages,
                                Problem& problem) {
  std::optional<Code> compare;
  for (const std::string& path : ScriptsIn(package, languages, "compare/")) {
    JUIZ_ASSIGN_OR_RETURN(const Code script, ReadScript(package, languages, path));
    if (!compare) compare = script;
    if (Fingerprint(script) != Fingerprint(*compare)) {
      return Unsupported(compare->name, " and ", path,
                         " differ, and a checker for each language is not supported");
    }
  }
  if (!compare) return Refuse("compare/ holds no script for a known language; add compare/cpp");
  problem.settings.comparison.kind = Comparison::Kind::kExact;
  if (Fingerprint(*compare) != kStockCompare) {
    NoteMissingChecker(package, compare->name, problem.notices);
    if (NeedsFolder(package, languages, "compare/", problem.notices)) AddFolder(package, *compare);
    problem.checkers = {{*std::move(compare), Convention::kBoca}};
  } else if (const Words beside = FilesBeside(package, languages, "compare/"); !beside.empty()) {
    problem.notices.push_back("these are named for no known language, and are passed over: " +
                              absl::StrJoin(beside, " "));
  }
  return absl::OkStatus();
}

}  // namespace

std::string ScriptName(const Package& package, const Language& language) {
  const Words names = language.On("boca").ids;
  for (const char* folder : {"limits/", "run/", "compile/"}) {
    for (const std::string& name : names) {
      if (package.contains(folder + name)) return name;
    }
  }
  return names.empty() ? "" : names[0];
}

absl::Status ReadScripts(const Package& package, const LanguageRegistry& languages,
                         Problem& problem) {
  JUIZ_RETURN_IF_ERROR(ReadCompareScripts(package, languages, problem));
  return ReadLimitScripts(package, languages, problem);
}

}  // namespace juiz::boca
