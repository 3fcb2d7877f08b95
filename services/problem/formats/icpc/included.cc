// The files that an ICPC package adds to every submission.

#include <algorithm>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "services/problem/formats/icpc/parts.h"
#include "services/problem/formats/programs.h"
#include "services/problem/package_files.h"
#include "services/problem/read_budget.h"
#include "services/testset/naming.h"

namespace juiz {
namespace {

// Names an included file at which Juiz starts a submission, but the format's tools do not.
void NoteOddDriver(const std::string& folder, const std::vector<CodeFile>& files,
                   Problem& problem) {
  for (const std::string stem : {"__main__", "main", "grader"}) {
    const auto driver = std::ranges::find_if(files, [&](const CodeFile& file) {
      return absl::AsciiStrToLower(StemOf(file.name)) == stem &&
             absl::c_linear_search(SplitWords(".py .py3 .java .js"), ExtensionOf(file.name));
    });
    if (driver == files.end()) continue;
    if (stem == "grader" || folder == "include/default/") {
      problem.notices.push_back(absl::StrCat(
          "submissions start at ", folder, driver->name,
          ", although the format's driver is named main, and is in its language's own folder"));
    }
    return;
  }
}

}  // namespace

void ReadIcpcIncluded(const Package& package, const LanguageRegistry& languages, Problem& problem) {
  for (const std::string& folder : EntriesOf(package, "include/")) {
    const std::string id =
        IcpcLanguage(languages, std::string(NameOf(absl::StripSuffix(folder, "/"))));
    const char* why = nullptr;
    if (folder.back() != '/') {
      why = "it is not in the folder of a language";
    } else if (!id.empty() && languages.Find(id) == nullptr) {
      why = "the judge knows no language by that code";
    } else if (problem.included.contains(id)) {
      why = "an earlier folder is for the same language, as the judge sees it";
    }
    if (why != nullptr) {
      problem.notices.push_back(absl::StrCat(folder, " is passed over: ", why));
      continue;
    }
    std::vector<CodeFile>& files = problem.included[id];
    for (const auto& [path, file] : FilesUnder(package, folder)) {
      AddFile(files, {path.substr(folder.size()), file.content});
    }
    NoteOddDriver(folder, files, problem);
  }

  // A language gets the default files too, and its own win.
  const auto defaults = problem.included.find("");
  if (defaults == problem.included.end()) return;
  for (auto& [id, files] : problem.included) {
    for (const CodeFile& file : defaults->second) {
      CheckReadBudget();
      if (std::ranges::count(files, file.name, &CodeFile::name) == 0) AddFile(files, file);
    }
  }
}

}  // namespace juiz
